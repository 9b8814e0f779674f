package main

import (
	"embed"
	"html/template"
	"net/http"
	"strings"
)

//go:embed page
var files embed.FS

// page serves the shop's front, which loads the widget from the portal.
func page(portalURL string) http.Handler {
	index := template.Must(template.ParseFS(files, "page/index.html"))
	routes := http.NewServeMux()
	routes.Handle("/page/", http.FileServerFS(files))
	routes.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		_ = index.Execute(w, strings.TrimSuffix(portalURL, "/")) // It fails only if the customer has left.
	})
	return routes
}
