package main

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"time"
)

const day = 24 * time.Hour

var errNotADuration = errors.New("must be a duration above zero with its unit, such as 30m, 720h or 30d")

// A duration is a flag's positive time span, which may also be in whole days.
// It is zero while the flag is not given.
type duration time.Duration

func (d *duration) Set(text string) error {
	span, err := parseDuration(strings.ToLower(strings.TrimSpace(text)))
	if err != nil || span <= 0 {
		return errNotADuration
	}
	*d = duration(span)
	return nil
}

func (d *duration) String() string {
	if *d == 0 {
		return ""
	}
	return time.Duration(*d).String()
}

func (*duration) Type() string { return "duration" }

func parseDuration(text string) (time.Duration, error) {
	number, inDays := strings.CutSuffix(text, "d")
	if !inDays {
		return time.ParseDuration(text)
	}
	days, err := strconv.ParseInt(number, 10, 64)
	if err != nil || days < 0 || days > int64(math.MaxInt64/day) {
		return 0, errNotADuration
	}
	return time.Duration(days) * day, nil
}
