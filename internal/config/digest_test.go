package config_test

import (
	"maps"
	"strings"
	"testing"
)

func TestTheDigestFollowsWhatTakesEffect(t *testing.T) {
	const file = `
page: {timezone: Europe/Berlin}
dependencies: [{id: site, target: "${SITE_URL}"}]
notify: [{type: slack, url: "https://chat.example/hooks/one"}]
`
	digest := func(content, key string, changed vars) string {
		t.Helper()
		env := vars{"SITE_URL": "https://site.example"}
		maps.Copy(env, changed)
		got, err := mustLoadSettings(t, nil, env).Digest(mustLoad(t, content, env), []byte(key))
		if err != nil {
			t.Fatal(err)
		}
		return got
	}

	usual := digest(file, "key", nil)
	if got := digest("# A comment.\n"+file, "key", vars{"PORTAL_LISTEN": ":1", "PORTAL_DATA": "elsewhere"}); got != usual {
		t.Errorf("what is each replica's own changes the digest from %s to %s", usual, got)
	}
	for what, got := range map[string]string{
		"the key":      digest(file, "another", nil),
		"a variable":   digest(file, "key", vars{"SITE_URL": "https://other.example"}),
		"the base URL": digest(file, "key", vars{"PORTAL_BASE_URL": "https://status.example"}),
		"the zone":     digest(strings.Replace(file, "Berlin", "Lisbon", 1), "key", nil),
		"a secret":     digest(strings.Replace(file, "hooks/one", "hooks/two", 1), "key", nil),
	} {
		if got == usual {
			t.Errorf("%s does not change the digest", what)
		}
	}
}
