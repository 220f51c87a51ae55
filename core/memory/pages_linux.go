package memory

import "golang.org/x/sys/unix"

func adviseHuge(block []byte) { _ = unix.Madvise(block, unix.MADV_HUGEPAGE) } // it is only advice

func populate(block []byte) { _ = unix.Madvise(block, unix.MADV_POPULATE_WRITE) } // likewise
