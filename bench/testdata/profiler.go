package main

import (
	"bytes"
	"cmp"
	"log"
	"os"
	"os/signal"
	"runtime"
	"runtime/pprof"
	"syscall"
)

// This file joins cmd/portal only through the overlay of "bench -profile".
// SIGUSR1 starts the CPU profile afresh, and SIGUSR2 writes it and the heap's.
func init() {
	path := os.Getenv("BENCH_PROFILE")
	if path == "" {
		return
	}
	must := func(err error) {
		if err != nil {
			log.Fatal("profile: ", err)
		}
	}
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, syscall.SIGUSR1, syscall.SIGUSR2)

	var cpu, heap bytes.Buffer
	must(pprof.StartCPUProfile(&cpu))
	go func() {
		for <-signals == syscall.SIGUSR1 {
			pprof.StopCPUProfile()
			cpu.Reset()
			must(pprof.StartCPUProfile(&cpu))
		}
		pprof.StopCPUProfile()
		runtime.GC()
		must(cmp.Or(
			pprof.WriteHeapProfile(&heap),
			os.WriteFile(path+".cpu.prof", cpu.Bytes(), 0o600),
			os.WriteFile(path+".draft", heap.Bytes(), 0o600),
			os.Rename(path+".draft", path+".heap.prof")))
	}()
}
