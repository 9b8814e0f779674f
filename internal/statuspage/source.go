package statuspage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/statusportal/portal/domain/incident"
)

// A Source is what a page's API answered, checked and ready to convert.
type Source struct {
	// documents run from the newest.
	documents []*document
	// firstName is that of the first document with a page id, which is pageID.
	firstName, pageID string

	progress func(line string)
}

// Read reads a page's URL, a folder of its saved answers, or one such file. It
// fails if any answer cannot be used, and gives progress a line for each.
func Read(ctx context.Context, location string, progress func(line string)) (*Source, error) {
	source := &Source{progress: progress}
	read := source.readPath
	if strings.Contains(location, "://") {
		read = source.fetchPage
	}
	if err := read(ctx, location); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(source.documents, (*document).hasContent) {
		return nil, errors.New("found no components, incidents or maintenance; they are in a page's " +
			prefix + "summary.json, incidents.json and scheduled-maintenances.json")
	}
	slices.SortStableFunc(source.documents, func(a, b *document) int { return b.Page.UpdatedAt.Compare(a.Page.UpdatedAt.Time) })
	return source, nil
}

func (s *Source) add(name string, doc *document) error {
	if s.pageID == "" {
		s.firstName, s.pageID = name, doc.Page.ID
	}
	if doc.Page.ID != "" && doc.Page.ID != s.pageID {
		return fmt.Errorf("is of another page, %.80q, than %s; import one page at a time", cmp.Or(doc.Page.Name, doc.Page.ID), s.firstName)
	}
	s.documents = append(s.documents, doc)
	s.progress("Read " + name)
	return nil
}

func (d *document) hasContent() bool {
	return len(d.Components)+len(d.Incidents)+len(d.Maintenances) > 0
}

func (d *document) events() iter.Seq2[incident.Kind, *event] {
	return func(yield func(incident.Kind, *event) bool) {
		for i := range d.Incidents {
			if !yield(incident.Unplanned, &d.Incidents[i]) {
				return
			}
		}
		for i := range d.Maintenances {
			if !yield(incident.Maintenance, &d.Maintenances[i]) {
				return
			}
		}
	}
}

// A kindedEvent is an event that is no longer in the list which told its kind.
type kindedEvent struct {
	*event

	kind incident.Kind
}

// events returns each event once, at its newest, with the one that started last first.
func (s *Source) events() []kindedEvent {
	var all []kindedEvent
	for _, doc := range s.documents {
		for kind, found := range doc.events() {
			all = append(all, kindedEvent{found, kind})
		}
	}
	slices.SortStableFunc(all, func(a, b kindedEvent) int {
		return cmp.Or(strings.Compare(a.ID, b.ID), b.UpdatedAt.Compare(a.UpdatedAt.Time), len(b.Updates)-len(a.Updates))
	})
	all = slices.CompactFunc(all, func(a, b kindedEvent) bool { return a.ID == b.ID })
	slices.SortStableFunc(all, func(a, b kindedEvent) int { return b.StartedAt.Compare(a.StartedAt.Time) })
	return all
}
