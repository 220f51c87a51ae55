#define _GNU_SOURCE
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/*
 * Go's runtime grows its heap through mmap, and has no setting that asks for huge pages. This mmap, which only the library
 * sees, does ask. Touching fresh memory is then up to ten times cheaper, and that is most of what a first run adds.
 * The heap alone is mapped at a fixed place, several megabytes at a time. GODEBUG=disablethp=1 takes the advice back.
 */
__attribute__((visibility("hidden"))) void *mmap(void *at, size_t size, int access, int flags, int file, off_t offset) {
	void *mapped = (void *)syscall(SYS_mmap, at, size, (long)access, (long)flags, (long)file, offset);
	if (mapped != MAP_FAILED && flags == (MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED) && (access & PROT_WRITE) && size >= 4 << 20) {
		madvise(mapped, size, MADV_HUGEPAGE);
	}
	return mapped;
}
