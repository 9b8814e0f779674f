package handlers_test

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"
)

func (r response) elements(tb testing.TB, tags ...string) []*html.Node {
	tb.Helper()
	root, err := html.Parse(strings.NewReader(r.body))
	must(tb, err)
	return elementsIn(root, tags...)
}

func elementsIn(root *html.Node, tags ...string) []*html.Node {
	return slices.DeleteFunc(slices.Collect(root.Descendants()), func(node *html.Node) bool {
		return node.Type != html.ElementNode || !slices.Contains(tags, node.Data)
	})
}

func attributesOf(node *html.Node) url.Values {
	all := url.Values{}
	for _, attribute := range node.Attr {
		all.Set(attribute.Key, attribute.Val)
	}
	return all
}

func textOf(node *html.Node) string {
	var text strings.Builder
	for child := range node.Descendants() {
		if child.Type == html.TextNode {
			text.WriteString(child.Data)
		}
	}
	return text.String()
}

// addresses returns all that these elements point to.
func (r response) addresses(tb testing.TB, tags ...string) []string {
	tb.Helper()
	var all []string
	for _, node := range r.elements(tb, tags...) {
		for _, name := range texts("href", "src", "action", "data-source", "data-socket") {
			all = append(all, attributesOf(node)[name]...)
		}
	}
	return all
}

func (r response) assets(tb testing.TB) []string {
	tb.Helper()
	return r.addresses(tb, "link", "script", "img")
}

// linkNamed returns the address of the first link whose text starts so, or nothing.
func (r response) linkNamed(tb testing.TB, text string) string {
	tb.Helper()
	for _, link := range r.elements(tb, "a") {
		if strings.HasPrefix(strings.TrimSpace(textOf(link)), text) {
			return attributesOf(link).Get("href")
		}
	}
	return ""
}

// submission returns what a browser without scripts sends when the button with
// this text is pressed, after the controls in typed have been changed.
func (r response) submission(tb testing.TB, button string, typed url.Values, jar http.CookieJar) request {
	tb.Helper()
	for _, form := range r.elements(tb, "form") {
		for _, pressed := range elementsIn(form, "button") {
			if !strings.HasPrefix(textOf(pressed), button) {
				continue
			}
			values := controlValues(form)
			for name := range typed {
				if _, ok := values[name]; !ok {
					tb.Fatalf("the form has no control %q\n%s", name, r.body)
				}
				values[name] = typed[name]
			}
			if own := attributesOf(pressed); own.Has("name") {
				values.Set(own.Get("name"), own.Get("value"))
			}
			return request{path: attributesOf(form).Get("action"), form: values, jar: jar}
		}
	}
	tb.Fatalf("there is no button %q\n%s", button, r.body)
	return request{}
}

// controlValues has a key for every control, with no value for one that is not ticked.
func controlValues(form *html.Node) url.Values {
	values := url.Values{}
	for _, control := range elementsIn(form, "input", "textarea", "select") {
		own := attributesOf(control)
		name, kind := own.Get("name"), own.Get("type")
		if !values.Has(name) {
			values[name] = nil
		}
		switch {
		case control.Data == "textarea":
			values.Add(name, strings.ReplaceAll(textOf(control), "\n", "\r\n"))
		case control.Data == "select":
			options := elementsIn(control, "option")
			selected := slices.IndexFunc(options, func(option *html.Node) bool { return attributesOf(option).Has("selected") })
			values.Add(name, attributesOf(options[max(selected, 0)]).Get("value"))
		case own.Has("checked") || (kind != "radio" && kind != "checkbox"):
			values.Add(name, own.Get("value"))
		}
	}
	return values
}
