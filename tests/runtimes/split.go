// split MILLISECONDS: heavy takes three parts of that CPU time and light one, each through burn.
// With a second argument, they make garbage instead of adding numbers.
package main

import (
	"os"
	"runtime"
	"strconv"
	"syscall"
)

var sink int
var garbage []*[64]int

func cpuMs() int64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_THREAD, &usage)
	return (usage.Utime.Nano() + usage.Stime.Nano()) / 1e6
}

//go:noinline
func add() {
	for i := 0; i < 200000; i++ {
		sink += i // the hot line
	}
}

//go:noinline
func burn(ms int64) {
	for end := cpuMs() + ms; cpuMs() < end; {
		if len(os.Args) < 3 {
			add()
			continue
		}
		for garbage = nil; len(garbage) < 20000; {
			garbage = append(garbage, new([64]int))
		}
	}
}

//go:noinline
func heavy(ms int64) { burn(ms * 3 / 4) }

//go:noinline
func light(ms int64) { burn(ms / 4) }

func main() {
	runtime.LockOSThread()
	ms, _ := strconv.ParseInt(os.Args[1], 10, 64)
	heavy(ms)
	light(ms)
}
