package testenv

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
)

// A Disk is a small file system of its own, which a test can fill.
type Disk struct {
	// Path is where it is mounted.
	Path string

	tb testing.TB
}

// MountDisk returns an empty Disk of 16 MB. Without the right to mount one, the test ends as in [Missing].
func MountDisk(tb testing.TB) Disk {
	tb.Helper()
	disk := Disk{Path: tb.TempDir(), tb: tb}
	if err := exec.Command(Program(tb, "mount"), "-t", "tmpfs", "-o", "size=16m", "tmpfs", disk.Path).Run(); err != nil {
		Missing(tb, "a mount that this user may run")
	}
	tb.Cleanup(func() {
		if output, err := exec.Command("umount", disk.Path).CombinedOutput(); err != nil {
			tb.Errorf("unmount the disk: %v: %s", err, output)
		}
	})
	return disk
}

// Fill takes up all the space that is left.
func (d Disk) Fill() {
	d.tb.Helper()
	filler, err := os.OpenFile(d.filler(), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err == nil {
		defer filler.Close()
		_, err = filler.Write(make([]byte, 17<<20))
	}
	if !errors.Is(err, syscall.ENOSPC) {
		d.tb.Fatalf("fill the disk: %v", err)
	}
}

// Free gives back what [Disk.Fill] took.
func (d Disk) Free() {
	d.tb.Helper()
	if err := os.Remove(d.filler()); err != nil {
		d.tb.Fatal(err)
	}
}

func (d Disk) filler() string { return filepath.Join(d.Path, "filler") }
