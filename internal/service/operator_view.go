package service

import (
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/plainjson"
)

// OperatorView returns the operator view of a situation.
func (s *Service) OperatorView(situation *status.Situation) *status.OperatorView {
	return s.Diagnose(situation).Operator(s.options.BaseURL)
}

// EncodeOperatorView returns a view's JSON. It encodes only the components that have changed since the last.
func (s *Service) EncodeOperatorView(view *status.OperatorView) ([]byte, error) {
	components, err := s.components.Marshal(view.Components)
	if err != nil {
		return nil, err
	}
	rest := *view
	rest.PublicView = new(*view.PublicView)
	rest.Components = nil
	return plainjson.MarshalAround(rest, "components", components)
}
