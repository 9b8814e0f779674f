// Package archive serves the pages of past incidents from a bounded cache.
package archive

// An Archive renders each page once for as long as it stays true.
type Archive struct{}
