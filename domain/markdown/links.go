package markdown

import (
	"bytes"
	"net/url"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/util"
)

// schemes are those that a link may have. A relative address would lead
// somewhere else from each page, and nowhere from a mail.
var schemes = []string{"http", "https", "mailto"}

// vetLinks turns each image into a link, and each link that cannot be followed into its text.
func vetLinks(document ast.Node, source []byte) {
	// A definition can be used many times, which must not multiply the size of the result.
	budget := 4*len(source) + 16<<10
	for _, node := range descendants(document, ast.KindLink, ast.KindImage) {
		link := asLink(node)
		if budget -= len(link.Destination) + len(link.Title); budget < 0 || isInLink(link) {
			unwrap(link)
			continue
		}
		address := string(util.UnescapePunctuations(link.Destination))
		label := words(link, source)
		if strings.TrimSpace(label) == "" {
			label = address
			link.AppendChild(link, literal(address))
		}
		if bytes.ContainsAny(link.Title, standIns.all) {
			link.Title = nil
		}
		if !canFollow(address) || strings.ContainsAny(label+address, standIns.all) {
			link.AppendChild(link, literal(addressAfter(label, address)))
			unwrap(link)
		}
	}
}

func asLink(node ast.Node) *ast.Link {
	image, ok := node.(*ast.Image)
	if !ok {
		return node.(*ast.Link)
	}
	link := ast.NewLink()
	link.Destination, link.Title = image.Destination, image.Title
	for image.HasChildren() {
		link.AppendChild(link, image.FirstChild())
	}
	image.Parent().ReplaceChild(image.Parent(), image, link)
	return link
}

func isInLink(node ast.Node) bool {
	for node = node.Parent(); node != nil; node = node.Parent() {
		if node.Kind() == ast.KindLink {
			return true
		}
	}
	return false
}

// unwrap puts a node's children in its place.
func unwrap(node ast.Node) {
	parent := node.Parent()
	for node.HasChildren() {
		parent.InsertBefore(parent, node, node.FirstChild())
	}
	parent.RemoveChild(parent, node)
}

func canFollow(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && slices.Contains(schemes, parsed.Scheme) && parsed.Host+parsed.Opaque != ""
}

// addressAfter returns what spells out a link's address, unless its label does.
func addressAfter(label, address string) string {
	if address == "" || label == strings.TrimPrefix(address, "mailto:") || label == address {
		return ""
	}
	return " (" + address + ")"
}

// literal returns a node that shows the text as it is.
func literal(text string) ast.Node {
	node := ast.NewString([]byte(text))
	node.SetRaw(true)
	return node
}
