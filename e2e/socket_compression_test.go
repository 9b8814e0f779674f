package e2e

import (
	"crypto/rand"
	"fmt"
	"strings"
	"testing"

	"github.com/statusportal/portal/internal/testenv"
)

func TestChromiumReadsCompressedPushes(t *testing.T) {
	t.Parallel()
	p := startPortal(t, setup{})
	visitor := p.openPage()
	visitor.Eval(fmt.Sprintf(`{
		window.pushes = [];
		window.socket = new WebSocket(%q);
		socket.onmessage = event => pushes.push(JSON.parse(event.data));
		void 0;
	}`, "ws://"+p.address+"/ws/status"), nil)
	hears := func(text string) {
		t.Helper()
		testenv.WaitUntil(t, "the browser has the push", func() (has bool) {
			visitor.Eval(fmt.Sprintf(`JSON.stringify(pushes).includes(%q)`, text), &has)
			return has
		})
	}
	hears("operational")
	var extensions string
	visitor.Eval(`socket.extensions`, &extensions)
	wantText(t, "the extensions", extensions, "permessage-deflate")

	// The browser compresses what it sends, too.
	visitor.Eval(`void socket.send("keep-alive")`, nil)
	// Random words compress so poorly that the push takes several frames.
	var reason strings.Builder
	for reason.Len() < 9000 {
		reason.WriteString(strings.ToLower(rand.Text()[:5]) + " ")
	}
	p.change("/pause-control/activate", fields{"scope": "trading", "reason": "A long story. " + reason.String()})
	hears("A long story.")
	p.change("/pause-control/activate", fields{"scope": "trading", "reason": "A short one."})
	hears("A short one.")
}
