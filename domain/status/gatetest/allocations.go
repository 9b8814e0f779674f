package gatetest

import "testing"

// FewestAllocations takes the best of several runs, as a sync.Pool drops
// buffers at random under the race detector.
func FewestAllocations(run func()) float64 {
	fewest := testing.AllocsPerRun(1, run)
	for try := 0; fewest > 0 && try < 50; try++ {
		fewest = min(fewest, testing.AllocsPerRun(1, run))
	}
	return fewest
}
