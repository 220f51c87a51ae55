package memory

import "unsafe"

//go:noescape
func prefetchRows(base unsafe.Pointer, size uintptr, rows []int32)

//go:noescape
func prefetchTexts(texts []string, rows []int32)
