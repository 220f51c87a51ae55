#include "textflag.h"

TEXT ·unpackEights(SB), NOSPLIT, $0-56
	MOVQ         dst+0(FP), DI
	MOVQ         eights+8(FP), CX
	MOVQ         data+16(FP), SI
	MOVQ         width+24(FP), DX
	MOVQ         l+32(FP), AX
	VPBROADCASTQ mask+40(FP), Y6
	VPBROADCASTQ base+48(FP), Y7
	VMOVDQU      (AX), Y2
	VMOVDQU      32(AX), Y3
	VMOVDQU      64(AX), Y4
	VMOVDQU      96(AX), Y5
	MOVQ         136(AX), R8
	MOVQ         144(AX), R9
	MOVQ         152(AX), R10

loop:
	VMOVDQU     (SI), X0
	VINSERTI128 $1, (SI)(R8*1), Y0, Y0
	VMOVDQU     (SI)(R9*1), X1
	VINSERTI128 $1, (SI)(R10*1), Y1, Y1
	VPSHUFB     Y2, Y0, Y0
	VPSHUFB     Y3, Y1, Y1
	VPSRLVQ     Y4, Y0, Y0
	VPSRLVQ     Y5, Y1, Y1
	VPAND       Y6, Y0, Y0
	VPAND       Y6, Y1, Y1
	VPADDQ      Y7, Y0, Y0
	VPADDQ      Y7, Y1, Y1
	VMOVDQU     Y0, (DI)
	VMOVDQU     Y1, 32(DI)
	ADDQ        DX, SI
	ADDQ        $64, DI
	DECQ        CX
	JNZ         loop
	VZEROUPPER
	RET

// Each word is stride more than the one four before it.
TEXT ·fillEights(SB), NOSPLIT, $0-32
	MOVQ         dst+0(FP), DI
	MOVQ         eights+8(FP), CX
	MOVQ         first+16(FP), AX
	VPBROADCASTQ stride+24(FP), Y2
	VMOVDQU      (AX), Y0
	VPADDQ       Y2, Y0, Y1
	VPADDQ       Y2, Y2, Y2

loop:
	VMOVDQU Y0, (DI)
	VMOVDQU Y1, 32(DI)
	VPADDQ  Y2, Y0, Y0
	VPADDQ  Y2, Y1, Y1
	ADDQ    $64, DI
	DECQ    CX
	JNZ     loop
	VZEROUPPER
	RET

// Y8 is the constant. Y12 is the result where no comparison holds, and Y9 to Y11 are how the others differ from it.
#define BEGIN_COMPARING \
	SHLQ         $1, CX        \
	VPBROADCASTQ (AX), Y9      \
	VPBROADCASTQ 8(AX), Y10    \
	VPBROADCASTQ 16(AX), Y11   \
	VPBROADCASTQ 24(AX), Y12   \
	VPXOR        Y12, Y9, Y9   \
	VPXOR        Y12, Y10, Y10 \
	VPXOR        Y12, Y11, Y11

// Y1 to Y3 are all ones where a value is less, the same and greater.
#define STORE_RESULTS \
	VPAND   Y9, Y1, Y1  \
	VPAND   Y10, Y2, Y2 \
	VPAND   Y11, Y3, Y3 \
	VPXOR   Y12, Y1, Y1 \
	VPXOR   Y2, Y3, Y3  \
	VPXOR   Y1, Y3, Y3  \
	VMOVDQU Y3, (DI)    \
	ADDQ    $32, SI     \
	ADDQ    $32, DI     \
	DECQ    CX

TEXT ·compareIntEights(SB), NOSPLIT, $0-40
	MOVQ         out+0(FP), DI
	MOVQ         values+8(FP), SI
	MOVQ         eights+16(FP), CX
	VPBROADCASTQ c+24(FP), Y8
	MOVQ         results+32(FP), AX
	BEGIN_COMPARING

loop:
	VMOVDQU  (SI), Y0
	VPCMPGTQ Y0, Y8, Y1
	VPCMPEQQ Y8, Y0, Y2
	VPCMPGTQ Y8, Y0, Y3
	STORE_RESULTS
	JNZ      loop
	VZEROUPPER
	RET

TEXT ·compareFloatEights(SB), NOSPLIT, $0-40
	MOVQ         out+0(FP), DI
	MOVQ         values+8(FP), SI
	MOVQ         eights+16(FP), CX
	VBROADCASTSD c+24(FP), Y8
	MOVQ         results+32(FP), AX
	BEGIN_COMPARING

loop:
	VMOVUPD (SI), Y0
	VCMPPD  $0x11, Y8, Y0, Y1
	VCMPPD  $0x00, Y8, Y0, Y2
	VCMPPD  $0x1e, Y8, Y0, Y3
	STORE_RESULTS
	JNZ     loop
	VZEROUPPER
	RET

// An integer added to the bits of 2^52 + 2^51 is that float plus the integer.
TEXT ·unscaleEights(SB), NOSPLIT, $0-24
	MOVQ         items+0(FP), DI
	MOVQ         eights+8(FP), CX
	VBROADCASTSD power+16(FP), Y2
	MOVQ         $0x4338000000000000, AX
	VMOVQ        AX, X3
	VPBROADCASTQ X3, Y3

loop:
	VPADDQ  (DI), Y3, Y0
	VPADDQ  32(DI), Y3, Y1
	VSUBPD  Y3, Y0, Y0
	VSUBPD  Y3, Y1, Y1
	VDIVPD  Y2, Y0, Y0
	VDIVPD  Y2, Y1, Y1
	VMOVUPD Y0, (DI)
	VMOVUPD Y1, 32(DI)
	ADDQ    $64, DI
	DECQ    CX
	JNZ     loop
	VZEROUPPER
	RET

TEXT ·andEights(SB), NOSPLIT, $0-32
	MOVQ out+0(FP), DI
	MOVQ a+8(FP), SI
	MOVQ b+16(FP), DX
	MOVQ eights+24(FP), CX

loop:
	VMOVDQU (SI), Y0
	VMOVDQU 32(SI), Y1
	VPAND   (DX), Y0, Y0
	VPAND   32(DX), Y1, Y1
	VMOVDQU Y0, (DI)
	VMOVDQU Y1, 32(DI)
	ADDQ    $64, SI
	ADDQ    $64, DX
	ADDQ    $64, DI
	DECQ    CX
	JNZ     loop
	VZEROUPPER
	RET

TEXT ·sumEights(SB), NOSPLIT, $0-24
	MOVQ  sums+0(FP), DI
	MOVQ  words+8(FP), SI
	MOVQ  eights+16(FP), CX
	VPXOR Y0, Y0, Y0
	VPXOR Y1, Y1, Y1

loop:
	VPADDQ  (SI), Y0, Y0
	VPADDQ  32(SI), Y1, Y1
	ADDQ    $64, SI
	DECQ    CX
	JNZ     loop
	VPADDQ  Y1, Y0, Y0
	VMOVDQU Y0, (DI)
	VZEROUPPER
	RET
