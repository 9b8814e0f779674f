// Package feed writes the Atom feed: one entry for each recent update of an incident or of maintenance.
package feed

import (
	"crypto/sha256"
	"encoding/xml"
	"fmt"
	"html"
	"slices"
	"time"

	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/domain/markdown"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/views"
)

// ContentType is that of what [Render] returns.
const ContentType = "application/atom+xml; charset=utf-8"

// The oldest entries are left out past the first two limits.
const (
	maxEntries      = 200
	maxContentBytes = 256 << 10
	// entryLength is in characters. A longer update ends in a link to its page.
	entryLength = 5000
)

type document struct {
	XMLName xml.Name  `xml:"http://www.w3.org/2005/Atom feed"`
	ID      string    `xml:"id"`
	Title   text      `xml:"title"`
	Updated time.Time `xml:"updated"`
	Author  string    `xml:"author>name"`
	Links   []link    `xml:"link"`
	Entries []entry   `xml:"entry"`
}

type entry struct {
	ID        string    `xml:"id"`
	Title     text      `xml:"title"`
	Published time.Time `xml:"published"`
	Updated   time.Time `xml:"updated"`
	Link      link      `xml:"link"`
	Category  category  `xml:"category"`
	Content   text      `xml:"content"`
}

type text struct {
	Type  string `xml:"type,attr"`
	Value string `xml:",chardata"`
}

type link struct {
	Rel  string `xml:"rel,attr"`
	Type string `xml:"type,attr"`
	Href string `xml:"href,attr"`
}

type category struct {
	Term incident.Kind `xml:"term,attr"`
}

// Render returns the feed of a situation, newest first.
func Render(site *views.Site, situation *status.Situation) ([]byte, error) {
	feed := document{
		ID: site.URL(views.FeedRoute), Title: text{"text", site.Title}, Author: site.Title,
		Updated: lastChange(situation.Recent),
		Links:   []link{{"self", "application/atom+xml", site.URL(views.FeedRoute)}, {"alternate", "text/html", site.URL("/")}},
	}
	size := 0
	for _, post := range newestPosts(situation.Recent) {
		next := newEntry(site, post)
		if size += len(next.Content.Value); size > maxContentBytes && len(feed.Entries) > 0 {
			break
		}
		feed.Entries = append(feed.Entries, next)
	}
	body, err := xml.MarshalIndent(feed, "", " ")
	return slices.Concat([]byte(xml.Header), body, []byte("\n")), err
}

// lastChange is 1970 for an empty feed, which then does not change with the status.
func lastChange(recent []*incident.Incident) time.Time {
	last := time.Unix(0, 0)
	for _, one := range recent {
		last = later(last, one.UpdatedAt)
	}
	return last.UTC()
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

func newestPosts(recent []*incident.Incident) []incident.Post {
	var posts []incident.Post
	for _, one := range recent {
		for _, update := range one.Updates {
			posts = append(posts, incident.Post{Incident: one, Update: update})
		}
	}
	slices.SortStableFunc(posts, func(a, b incident.Post) int { return b.Update.At.Compare(a.Update.At) })
	return posts[:min(len(posts), maxEntries)]
}

func newEntry(site *views.Site, post incident.Post) entry {
	update := post.Update
	page := site.URL(views.IncidentRoute(post.Incident.ID)) + "#" + views.UpdateAnchor(update)
	content, isCut := markdown.Excerpt(update.Message, entryLength)
	if isCut {
		content += `<p><a href="` + html.EscapeString(page) + `">Read the whole update</a></p>`
	}
	if one := post.Incident; one.Kind == incident.Maintenance && update.Status.IsOpen() {
		content += "<p>" + html.EscapeString(site.Plan(one)) + "</p>"
	}
	return entry{
		ID:        entryID(post),
		Title:     text{"text", views.StageName(update.Status) + ": " + views.PublicTitle(post.Incident)},
		Published: update.At.UTC(), Updated: later(update.At, update.UpdatedAt).UTC(),
		Link:     link{"alternate", "text/html", page},
		Category: category{post.Incident.Kind},
		Content:  text{"html", content},
	}
}

// entryID is a UUID of version 8 made of the two ids alone. Changing this would
// show every entry again in every reader.
func entryID(post incident.Post) string {
	sum := sha256.Sum256([]byte(post.Incident.ID + "/" + post.Update.ID))
	sum[6], sum[8] = sum[6]&0x0F|0x80, sum[8]&0x3F|0x80
	return fmt.Sprintf("urn:uuid:%x-%x-%x-%x-%x", sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16])
}
