package plainjson_test

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/statusportal/portal/internal/plainjson"
)

type item struct {
	Text  string `json:"text,omitempty"`
	Count int    `json:"count"`
}

// awkwardText is one that JSON escapes, or that looks like the member which is to be filled.
func awkwardText(random *rand.Rand) string {
	texts := []string{"", "a", "é<&>", `"`, `\`, "items", `"items":null`, `\"items":null`, `"items`}
	return texts[random.IntN(len(texts))]
}

func someItems(random *rand.Rand) map[string]item {
	items := make(map[string]item)
	for range random.IntN(25) {
		items[awkwardText(random)] = item{awkwardText(random), random.IntN(2)}
	}
	return items
}

func TestAnObjectEncodesEachVersionAsMarshalDoes(t *testing.T) {
	var object plainjson.Object[item]
	random := rand.New(rand.NewPCG(1, 0))
	for range 2000 {
		version := someItems(random)
		want, _ := plainjson.Marshal(version)
		if got, err := object.Marshal(version); err != nil || !bytes.Equal(got, want) {
			t.Fatalf("got %s and %v, want %s", got, err, want)
		}
	}
}

func TestNoTextIsTakenForTheMemberToFill(t *testing.T) {
	type document struct {
		Before string          `json:"before"`
		Items  map[string]item `json:"items"`
		After  string          `json:"after"`
	}
	random := rand.New(rand.NewPCG(1, 0))
	for range 200 {
		whole := document{awkwardText(random), someItems(random), awkwardText(random)}
		want, _ := plainjson.Marshal(whole)
		part, _ := plainjson.Marshal(whole.Items)
		got, err := plainjson.MarshalAround(document{whole.Before, nil, whole.After}, "items", part)
		if err != nil || !bytes.Equal(got, want) {
			t.Fatalf("got %s and %v, want %s", got, err, want)
		}
		if _, err := plainjson.MarshalAround(whole, "items", part); err == nil {
			t.Fatalf("the items of %s were replaced, though they are not null", want)
		}
	}
}

func TestTheMemberToFillIsNeverGuessed(t *testing.T) {
	twice := map[string]any{"inner": map[string]any{"items": nil}, "items": nil}
	if got, err := plainjson.MarshalAround(twice, "items", []byte("{}")); err == nil {
		t.Errorf("got %s, want an error", got)
	}
}
