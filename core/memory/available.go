package memory

import (
	"os"
	"strconv"
	"strings"

	machine "github.com/pbnjay/memory"
)

// Available returns the machine's memory, or the container's if that is less.
func Available() int64 {
	total := int64(machine.TotalMemory())
	for _, file := range []string{"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"} {
		text, _ := os.ReadFile(file) // absent outside a container
		if limit, err := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64); err == nil {
			total = min(total, limit)
		}
	}
	return total
}
