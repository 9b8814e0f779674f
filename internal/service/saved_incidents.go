package service

import (
	"strings"

	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/domain/redact"
)

const (
	// savedTextBytes is how much of the recent incidents' updates is kept on disk.
	savedTextBytes = 512 << 10
	// savedStretches is how many of the newest phases of incidents are kept on disk for the uptime.
	savedStretches = 500
	// updateOverhead and componentOverhead are about what JSON takes for an update and for a component in it.
	updateOverhead, componentOverhead = 200, 80
)

// abridge returns the incidents whole, if their updates fit in [savedTextBytes].
// Otherwise the longest lose their oldest updates, down to an equal share.
func abridge(recent []*incident.Incident) []*incident.Incident {
	sizes, total := make([]int, len(recent)), 0
	for i, one := range recent {
		for _, update := range one.Updates {
			sizes[i] += savedSize(update)
		}
		total += sizes[i]
	}
	if total <= savedTextBytes {
		return recent
	}

	// What the short ones leave of their share goes to the long ones.
	room, long := savedTextBytes, len(recent)
	for _, size := range sizes {
		if size <= savedTextBytes/len(recent) {
			room, long = room-size, long-1
		}
	}
	abridged := make([]*incident.Incident, len(recent))
	for i, one := range recent {
		abridged[i] = withNewestUpdates(one, room/long)
	}
	return abridged
}

func savedSize(update incident.Update) int {
	return len(update.Message.String()) + updateOverhead + componentOverhead*(len(update.Shifts)+len(update.Components))
}

// withNewestUpdates always keeps the newest, if need be only its beginning.
func withNewestUpdates(whole *incident.Incident, room int) *incident.Incident {
	short := *whole
	for i, update := range whole.Updates {
		if size := savedSize(update); size <= room {
			room -= size
			continue
		}
		if short.Updates = whole.Updates[:i]; i == 0 {
			if text := update.Message.String(); len(text) > room {
				update.Message = redact.New(redact.Known{}).RedactMarkdown(strings.ToValidUTF8(text[:room], "") + "…")
			}
			update.Shifts, update.Components = nil, nil
			short.Updates = []incident.Update{update}
		}
		break
	}
	return &short
}
