package service

import (
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/wake"
)

// SetOthers takes the setups of the other replicas. Each replica shows its own,
// and all store changes under one that joins them, so none undoes another's work.
func (s *Service) SetOthers(others []Setup) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.others = others
	s.rejoinLocked()
}

func (s *Service) rejoinLocked() {
	if joint := join(append([]Setup{*s.setup}, s.others...)); !reflect.DeepEqual(joint, *s.joint) {
		s.joint = &joint
		s.hurry.Store(true)
		wake.Nudge(s.syncSooner)
	}
}

// join returns a setup with all that any of these has. It is the same on every
// replica, as neither their order nor repeats matter.
func join(setups []Setup) Setup {
	distinct := map[string]Setup{}
	for _, setup := range setups {
		distinct[setup.Encode()] = setup
	}
	if len(distinct) == 1 {
		return setups[0]
	}

	var (
		all  status.Catalog
		zone *time.Location
	)
	for _, key := range slices.Sorted(maps.Keys(distinct)) {
		catalog := distinct[key].Catalog
		all.Scopes = append(all.Scopes, catalog.Scopes...)
		all.Components = append(all.Components, catalog.Components...)
		all.Groups = append(all.Groups, catalog.Groups...)
		all.Dependencies = append(all.Dependencies, catalog.Dependencies...)
		all.StoreComponent = cmp.Or(all.StoreComponent, catalog.StoreComponent)
		all.Environment = cmp.Or(all.Environment, catalog.Environment)
		zone = cmp.Or(zone, distinct[key].Zone)
	}
	all.Scopes = firstOfEach(all.Scopes, func(scope status.Scope) string { return scope.ID })
	all.Components = firstOfEach(all.Components, func(component status.Component) string { return component.ID })
	all.Groups = firstOfEach(all.Groups, func(group status.Group) string { return group.ID })
	all.Dependencies = firstOfEach(all.Dependencies, func(dependency status.Dependency) string { return dependency.ID })
	return Setup{Catalog: &all, Zone: zone}
}

func firstOfEach[T any](items []T, id func(T) string) []T {
	seen := map[string]bool{}
	return slices.DeleteFunc(items, func(item T) (isRepeat bool) {
		isRepeat, seen[id(item)] = seen[id(item)], true
		return isRepeat
	})
}

type encodedSetup struct {
	Catalog *status.Catalog
	Zone    string
}

// Encode returns the setup as [DecodeSetup] reads it.
func (s Setup) Encode() string {
	encoded, _ := json.Marshal(encodedSetup{s.Catalog, s.Zone.String()}) //nolint:errchkjson // It is all text.
	return string(encoded)
}

// DecodeSetup reads another replica's setup.
func DecodeSetup(text string) (Setup, error) {
	encoded := encodedSetup{Catalog: new(status.Catalog)}
	if err := json.Unmarshal([]byte(text), &encoded); err != nil {
		return Setup{}, err
	}
	zone, err := time.LoadLocation(encoded.Zone)
	return Setup{Catalog: encoded.Catalog, Zone: zone}, err
}
