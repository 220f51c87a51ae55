//go:build !amd64

package memory

import (
	"runtime"
	"unsafe"
)

func prefetchRows(base unsafe.Pointer, size uintptr, rows []int32) {
	var sum byte
	for _, row := range rows {
		sum += *(*byte)(unsafe.Add(base, uintptr(max(row, 0))*size))
	}
	runtime.KeepAlive(sum)
}

func prefetchTexts(texts []string, rows []int32) {
	var sum byte
	for _, row := range rows {
		if text := texts[max(row, 0)]; text != "" {
			sum += text[0] + text[len(text)-1]
		}
	}
	runtime.KeepAlive(sum)
}
