package recurrence

import (
	"errors"
	"path"
	"strings"
	"time"
)

// A Zone is a time zone that is stored by its name.
type Zone struct{ *time.Location }

// LoadZone takes a name such as Europe/Berlin or UTC.
func LoadZone(name string) (Zone, error) {
	if strings.EqualFold(name, "UTC") {
		return Zone{time.UTC}, nil
	}
	// A host also answers to names such as localtime, which another replica would read differently or not at all.
	if name == "" || name == "Local" || name[0] < 'A' || name[0] > 'Z' || path.Clean(name) != name {
		return Zone{}, errors.New("not the name of a time zone")
	}
	location, err := time.LoadLocation(name)
	return Zone{location}, err
}

// MarshalText implements [encoding.TextMarshaler].
func (z Zone) MarshalText() ([]byte, error) { return []byte(z.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (z *Zone) UnmarshalText(name []byte) (err error) {
	*z, err = LoadZone(string(name))
	return err
}

// Date returns the date that the zone's calendars show at a time.
func (z Zone) Date(at time.Time) time.Time { return at.UTC().Add(z.offset(at)).Truncate(day) }

// instant returns when the zone's clocks show a reading, which is given as if in UTC.
// As in RFC 5545, a reading that comes twice means the first, and one that is
// skipped goes by the offset from before. [time.Date] promises neither.
func (z Zone) instant(reading time.Time) time.Time {
	before, after := z.offset(reading.Add(-day)), z.offset(reading.Add(day))
	if z.offset(reading.Add(-before)) != before && z.offset(reading.Add(-after)) == after {
		return reading.Add(-after)
	}
	return reading.Add(-before)
}

func (z Zone) offset(at time.Time) time.Duration {
	_, seconds := at.In(z.Location).Zone()
	return time.Duration(seconds) * time.Second
}
