//go:build linux

package main

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"golang.org/x/net/html"
)

func (in *installation) visitJobs() []job {
	return []job{single(in.row("first-visit"), in.measureVisit)}
}

func (in *installation) measureVisit(ctx context.Context) (figure, error) {
	p, err := in.serve(ctx, "")
	if err != nil {
		return figure{}, err
	}
	defer p.stop()
	page, err := p.ask(ctx, request{path: "/"})
	if err != nil {
		return figure{}, err
	}
	assets, err := assetsOf(page.Body)
	if err != nil {
		return figure{}, err
	}
	var total float64
	for _, path := range append(assets, "/") {
		got, err := p.ask(ctx, request{path: path, headers: gzipped()})
		if err != nil {
			return figure{}, err
		}
		total += float64(len(got.Body))
	}
	return figure{unit: "KB", portal: []float64{total / 1000}, target: atMost(20), note: fmt.Sprintf("the page and %d assets, gzipped", len(assets))}, nil
}

// assetsOf returns what a browser fetches for a page.
func assetsOf(page []byte) (paths []string, err error) {
	document, err := html.Parse(bytes.NewReader(page))
	if err != nil {
		return nil, err
	}
	for node := range document.Descendants() {
		attributes := make(map[string]string)
		for _, attribute := range node.Attr {
			attributes[attribute.Key] = attribute.Val
		}
		if source := attributes["src"]; source != "" {
			paths = append(paths, source)
		} else if node.Data == "link" && slices.Contains([]string{"stylesheet", "icon", "preload", "modulepreload"}, attributes["rel"]) {
			paths = append(paths, attributes["href"])
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths), nil
}
