// Package sample has a test for each way in which a test can end.
package sample

import (
	"testing"
	"time"
)

func TestPass(t *testing.T) { t.Log("chatter") }

func TestFail(t *testing.T) { t.Error("planted failure") }

func TestHang(*testing.T) { time.Sleep(time.Minute) }

func TestSkip(t *testing.T) {
	for _, name := range []string{"first", "second"} {
		t.Run(name, func(t *testing.T) {
			t.Log("chatter")
			t.Skip("frobnicator is not installed")
		})
	}
}
