// Command generate writes the amd64 kernels of package vector. It is a module of its own, so that the engine does not
// depend on avo. Each kernel takes two pointers and a length, which is a positive multiple of its block.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func main() {
	floats("dotBlocks", func(sum, a reg.VecVirtual, b Mem) { VFMADD231PS(b, a, sum) })
	floats("squaredDistanceBlocks", func(sum, a reg.VecVirtual, b Mem) {
		VSUBPS(b, a, a)
		VFMADD231PS(a, a, sum)
	})
	bytesAVX2()
	bytesVNNI()
	prefetch()
	Generate()
}

type operands struct {
	a, b Mem
	n    reg.Register
}

func begin(name, signature string) operands {
	TEXT(name, NOSPLIT, signature)
	return operands{Mem{Base: Load(Param("a"), GP64())}, Mem{Base: Load(Param("b"), GP64())}, Load(Param("n"), GP64())}
}

// loop repeats body while a whole step of items is left.
func (o operands) loop(label string, step, itemBytes int, body func()) {
	CMPQ(o.n, U32(step))
	JL(LabelRef(label + "Done"))
	Label(label)
	body()
	ADDQ(U32(step*itemBytes), o.a.Base)
	ADDQ(U32(step*itemBytes), o.b.Base)
	SUBQ(U32(step), o.n)
	CMPQ(o.n, U32(step))
	JGE(LabelRef(label))
	Label(label + "Done")
}

func zero(r reg.VecVirtual) reg.VecVirtual {
	VPXOR(r.AsX(), r.AsX(), r.AsX())
	return r
}

// floats keeps four sums, since each step waits for the one before it on the same sum.
func floats(name string, step func(sum, a reg.VecVirtual, b Mem)) {
	o := begin(name, "func(a, b *float32, n int) float32")
	sums := []reg.VecVirtual{zero(YMM()), zero(YMM()), zero(YMM()), zero(YMM())}
	steps := func(n int) func() {
		return func() {
			for i, sum := range sums[:n] {
				a := YMM()
				VMOVUPS(o.a.Offset(32*i), a)
				step(sum, a, o.b.Offset(32*i))
			}
		}
	}
	o.loop("wide", 32, 4, steps(4))
	o.loop("narrow", 8, 4, steps(1))
	VADDPS(sums[1], sums[0], sums[0])
	VADDPS(sums[3], sums[2], sums[2])
	VADDPS(sums[2], sums[0], sums[0])
	total := XMM()
	VEXTRACTF128(U8(1), sums[0], total)
	VADDPS(sums[0].AsX(), total, total)
	VHADDPS(total, total, total)
	VHADDPS(total, total, total)
	VZEROUPPER()
	Store(total, ReturnIndex(0))
	RET()
}

// bytesAVX2 moves the sign of one side to the other, since the instruction multiplies unsigned by signed bytes.
func bytesAVX2() {
	o := begin("dotInt8AVX2", "func(a, b *int8, n int) int32")
	sum, ones := zero(YMM()), YMM()
	VPCMPEQW(sum, sum, ones)
	VPSRLW(U8(15), ones, ones)
	o.loop("blocks", 32, 1, func() {
		a, b := YMM(), YMM()
		VMOVDQU(o.a, a)
		VMOVDQU(o.b, b)
		VPSIGNB(a, b, b)
		VPABSB(a, a)
		VPMADDUBSW(b, a, a)
		VPMADDWD(ones, a, a)
		VPADDD(a, sum, sum)
	})
	returnSum(sum)
}

// bytesVNNI adds 128 to one side for the same reason, and takes off what that added.
func bytesVNNI() {
	o := begin("dotInt8VNNI", "func(a, b *int8, n int) int32")
	sum, excess, bias, word := zero(ZMM()), zero(ZMM()), ZMM(), GP32()
	MOVL(U32(0x80808080), word)
	VPBROADCASTD(word, bias)
	o.loop("blocks", 64, 1, func() {
		a, b := ZMM(), ZMM()
		VMOVDQU64(o.a, a)
		VPXORD(o.b, bias, b)
		VPDPBUSD(a, b, sum)
		VPDPBUSD(a, bias, excess)
	})
	VPSUBD(excess, sum, sum)
	half := YMM()
	VEXTRACTI64X4(U8(1), sum, half)
	VPADDD(sum.AsY(), half, half)
	returnSum(half)
}

func returnSum(sum reg.VecVirtual) {
	total, other, result := XMM(), XMM(), GP32()
	VEXTRACTI128(U8(1), sum, total)
	VPADDD(sum.AsX(), total, total)
	for _, order := range []uint8{0x4e, 0xb1} {
		VPSHUFD(U8(order), total, other)
		VPADDD(other, total, total)
	}
	VMOVD(total, result)
	VZEROUPPER()
	Store(result, ReturnIndex(0))
	RET()
}

func prefetch() {
	TEXT("prefetch", NOSPLIT, "func(a *byte, n int)")
	a, n := Load(Param("a"), GP64()), Load(Param("n"), GP64())
	Label("lines")
	PREFETCHT0(Mem{Base: a})
	ADDQ(U8(64), a)
	SUBQ(U8(64), n)
	JG(LabelRef("lines"))
	RET()
}
