// avo has no arm64, so these are written out. The macros encode the instructions that Go's assembler lacks.

#include "textflag.h"

#define FADD4S(m, n, d) WORD $(0x4e20d400 | (m<<16) | (n<<5) | d)
#define FSUB4S(m, n, d) WORD $(0x4ea0d400 | (m<<16) | (n<<5) | d)
#define FADDP4S(m, n, d) WORD $(0x6e20d400 | (m<<16) | (n<<5) | d)
#define SMULL8H(m, n, d) WORD $(0x0e20c000 | (m<<16) | (n<<5) | d)
#define SMLAL28H(m, n, d) WORD $(0x4e208000 | (m<<16) | (n<<5) | d)
#define SADALP4S(n, d) WORD $(0x4e606800 | (n<<5) | d)

// The sums are V0 and V1. Each step loads 32 bytes of a into V2 and V3, and of b into V4 and V5.
#define CLEAR \
	VEOR V0.B16, V0.B16, V0.B16; \
	VEOR V1.B16, V1.B16, V1.B16

#define LOAD \
	VLD1.P 32(R0), [V2.B16, V3.B16]; \
	VLD1.P 32(R1), [V4.B16, V5.B16]

#define TOTAL \
	FADD4S(1, 0, 0); \
	FADDP4S(0, 0, 0); \
	FADDP4S(0, 0, 0)

// func dotBlocks(a, b *float32, n int) float32
TEXT ·dotBlocks(SB), NOSPLIT, $0-28
	MOVD a+0(FP), R0
	MOVD b+8(FP), R1
	MOVD n+16(FP), R2
	CLEAR

blocks:
	LOAD
	VFMLA V2.S4, V4.S4, V0.S4
	VFMLA V3.S4, V5.S4, V1.S4
	SUBS  $8, R2
	BGT   blocks
	TOTAL
	FMOVS F0, ret+24(FP)
	RET

// func squaredDistanceBlocks(a, b *float32, n int) float32
TEXT ·squaredDistanceBlocks(SB), NOSPLIT, $0-28
	MOVD a+0(FP), R0
	MOVD b+8(FP), R1
	MOVD n+16(FP), R2
	CLEAR

blocks:
	LOAD
	FSUB4S(4, 2, 2)
	FSUB4S(5, 3, 3)
	VFMLA V2.S4, V2.S4, V0.S4
	VFMLA V3.S4, V3.S4, V1.S4
	SUBS  $8, R2
	BGT   blocks
	TOTAL
	FMOVS F0, ret+24(FP)
	RET

// func dotInt8NEON(a, b *int8, n int) int32
TEXT ·dotInt8NEON(SB), NOSPLIT, $0-28
	MOVD a+0(FP), R0
	MOVD b+8(FP), R1
	MOVD n+16(FP), R2
	CLEAR

blocks:
	LOAD
	SMULL8H(4, 2, 6)
	SMULL8H(5, 3, 7)
	SMLAL28H(4, 2, 6)
	SMLAL28H(5, 3, 7)
	SADALP4S(6, 0)
	SADALP4S(7, 1)
	SUBS  $32, R2
	BGT   blocks
	VADD  V1.S4, V0.S4, V0.S4
	VADDV V0.S4, V0
	VMOV  V0.S[0], R0
	MOVW  R0, ret+24(FP)
	RET

// func prefetch(a *byte, n int)
TEXT ·prefetch(SB), NOSPLIT, $0-16
	MOVD a+0(FP), R0
	MOVD n+8(FP), R1

lines:
	PRFM (R0), PLDL1KEEP
	ADD  $64, R0
	SUBS $64, R1
	BGT  lines
	RET
