#include "textflag.h"

// func prefetchRows(base unsafe.Pointer, size uintptr, rows []int32)
TEXT ·prefetchRows(SB), NOSPLIT, $0-40
	MOVQ base+0(FP), SI
	MOVQ size+8(FP), DX
	MOVQ rows_base+16(FP), DI
	MOVQ rows_len+24(FP), CX
	LEAQ (DI)(CX*4), CX
	JMP  test

next:
	MOVLQSX    (DI), AX
	IMULQ      DX, AX
	PREFETCHT0 (SI)(AX*1)
	ADDQ       $4, DI

test:
	CMPQ DI, CX
	JB   next
	RET

// func prefetchTexts(texts []string, rows []int32)
TEXT ·prefetchTexts(SB), NOSPLIT, $0-48
	MOVQ texts_base+0(FP), SI
	MOVQ texts_len+8(FP), DX
	MOVQ rows_base+24(FP), DI
	MOVQ rows_len+32(FP), CX
	LEAQ (DI)(CX*4), CX
	XORL R8, R8
	JMP  test

next:
	MOVLQSX    (DI), AX
	CMPQ       AX, DX
	CMOVQCC    R8, AX         // a row out of range reads the first
	SHLQ       $4, AX
	MOVQ       (SI)(AX*1), BX
	MOVQ       8(SI)(AX*1), AX
	PREFETCHT0 (BX)
	PREFETCHT0 -1(BX)(AX*1)
	ADDQ       $4, DI

test:
	CMPQ DI, CX
	JB   next
	RET
