package format

import "math/bits"

// PowersOfTen has those that sixteen digits need.
var PowersOfTen = [...]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16}

// LeadingDigits returns the digits at the start of eight bytes as the last of eight digits, and how many they are.
func LeadingDigits(word uint64) (aligned uint64, count int) {
	const ones, highBits = 0x0101010101010101, 0x8080808080808080
	word ^= '0' * ones
	count = bits.TrailingZeros64((word+(0x80-10)*ones|word)&highBits) >> 3
	return word << (64 - 8*uint(count)), count
}

// ValueOfDigits adds eight digits up: in pairs, fours and eights.
func ValueOfDigits(word uint64) uint64 {
	word = word * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	word = word * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return word * (10000<<32 + 1) >> 32
}
