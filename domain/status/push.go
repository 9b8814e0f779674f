package status

// UpdateEvent names the message that sockets get.
const UpdateEvent = "system:status:update"

// StateChanged is raised by every change to what the public sees, also one
// that leaves the state alone.
type StateChanged struct {
	PreviousState State       `json:"previousState"`
	CurrentState  State       `json:"currentState"`
	PublicStatus  *PublicView `json:"publicStatus"`
	UIContract    Banner      `json:"uiContract"`
}

// An Update is a [StateChanged] as a socket carries it.
type Update struct {
	Event   string       `json:"event"`
	Payload StateChanged `json:"payload"`
}

// Update returns the message that tells of this view.
func (v *PublicView) Update(previous State) Update {
	return Update{
		Event:   UpdateEvent,
		Payload: StateChanged{PreviousState: previous, CurrentState: v.State, PublicStatus: v, UIContract: v.Banner()},
	}
}
