package sigreport

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/statusportal/portal/domain/fault"
)

// DecodeBatch reads a batch as [DecodeEvent] reads an event. One bad event refuses
// it, with a field such as "events[17].outcome".
func DecodeBatch(data []byte) (Batch, error) {
	s := &scanner{text: string(data)}
	if !s.take("{") {
		return Batch{}, fault.New(fault.Malformed, "A batch must be a JSON object.")
	}
	var batch Batch
	err := s.members(func(key string) (err error) {
		switch key {
		case "source":
			err = readText(s, key, &batch.Source)
		case "events":
			batch.Events, err = readEvents(s)
		default:
			err = fault.New(fault.Invalid, "A batch has only the fields source and events.")
		}
		return err
	})
	if err == nil {
		err = s.end()
	}
	if err == nil && batch.Events == nil {
		err = badEvents()
	}
	if err != nil {
		return Batch{}, err
	}
	return batch, nil
}

// DecodeEvent reads and validates an event, and puts its principal in lower case.
// What is no JSON is a [fault.Malformed] error; a bad or unknown field is a
// [fault.Invalid] one that says what is allowed and repeats nothing of the input.
//
// The strings of the result share one copy of data: clone any that is kept for long.
func DecodeEvent(data []byte) (Event, error) {
	s := &scanner{text: string(data)}
	var e Event
	if err := readEvent(s, &e); err != nil {
		if bad, ok := errors.AsType[*fault.Error](err); ok && bad.Code == fault.Invalid && bad.Field == "" {
			bad.Field = "event"
		}
		return Event{}, err
	}
	if err := s.end(); err != nil {
		return Event{}, err
	}
	return e, nil
}

func badEvents() error { return fault.Field("events", "must be a list of at most %d events", MaxBatch) }

func readEvents(s *scanner) ([]Event, error) {
	if !s.take("[") {
		return nil, badEvents()
	}
	events := make([]Event, 0, min(strings.Count(s.text, "{"), MaxBatch))
	err := s.list("]", func() error {
		i := len(events)
		if i == MaxBatch {
			return badEvents()
		}
		events = append(events, Event{})
		err := readEvent(s, &events[i])
		if bad, ok := errors.AsType[*fault.Error](err); ok && bad.Code == fault.Invalid {
			bad.Field = strings.TrimSuffix(fmt.Sprintf("events[%d].%s", i, bad.Field), ".")
		}
		return err
	})
	return events, err
}

// readEvent leaves the field of an error empty if the event as a whole is at fault.
func readEvent(s *scanner, e *Event) error {
	if !s.take("{") {
		if s.peek() == 0 {
			return s.malformed()
		}
		return fault.Field("", "must be a JSON object")
	}
	if err := s.members(func(key string) error { return readField(s, key, e) }); err != nil {
		return err
	}
	var err error
	if e.Principal, err = ParsePrincipal(e.Principal); err != nil {
		return err
	}
	return e.validateRest()
}

func readField(s *scanner, key string, e *Event) error {
	switch key {
	case "op":
		return readText(s, key, &e.Op)
	case "principal":
		return readText(s, key, &e.Principal)
	case "role":
		return readText(s, key, &e.Role)
	case "outcome":
		return readText(s, key, &e.Outcome)
	case "path":
		return readText(s, key, &e.Path)
	case "cache":
		return readText(s, key, &e.Cache)
	case "err":
		return readText(s, key, &e.Err)
	case "time":
		return readTime(s, &e.Time)
	case "durationMs":
		return readDuration(s, &e.DurationMs)
	case "metered":
		return readMetered(s, &e.Metered)
	default:
		return fault.Field("", "may have only the fields op, principal, role, outcome, durationMs, metered, time, path, cache and err")
	}
}

// readText, like the other readers, takes null for a field that was left out.
func readText[T ~string](s *scanner, key string, into *T) error {
	if s.peek() != '"' {
		if s.take("null") {
			return nil
		}
		return fault.Field(key, "must be a string")
	}
	text, ok := s.string()
	if !ok {
		return s.malformed()
	}
	*into = T(text)
	return nil
}

func readTime(s *scanner, into *time.Time) error {
	if s.take("null") {
		return nil
	}
	var text string
	err := readText(s, "time", &text)
	if fault.CodeOf(err) == fault.Malformed {
		return err
	}
	// RFC 3339 allows a space for the T, and Python and PostgreSQL write one.
	if *into, err = time.Parse(time.RFC3339, strings.Replace(text, " ", "T", 1)); err != nil {
		return fault.Field("time", "must be an RFC 3339 time with an offset, such as 2026-01-02T15:04:05Z")
	}
	return nil
}

func readDuration(s *scanner, into *float64) (err error) {
	if s.take("null") {
		return nil
	}
	if *into, err = strconv.ParseFloat(s.number(), 64); err != nil {
		return badDuration()
	}
	return nil
}

func readMetered(s *scanner, into *bool) error {
	switch {
	case s.take("true"):
		*into = true
	case s.take("false"):
		*into = false
	case !s.take("null"):
		return fault.Field("metered", "must be true or false")
	}
	return nil
}
