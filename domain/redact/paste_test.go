package redact_test

import (
	"net/url"
	"strings"
	"testing"

	"github.com/statusportal/portal/domain/redact"
)

// checkHidden puts each secret in the place of █, which must then hide it.
func checkHidden(t *testing.T, forms []string, secrets ...string) {
	t.Helper()
	var rows []row
	for _, form := range forms {
		for _, secret := range secrets {
			rows = append(rows, row{strings.ReplaceAll(form, "█", secret), form})
		}
	}
	checkRows(t, redact.Known{}, rows)
}

func TestQuotedValuesAfterNames(t *testing.T) {
	checkHidden(t, []string{
		`login with password "█" failed`, "the secret `█` leaked", "the password is '█' now", "set the password to “█”",
		"SET PASSWORD FOR a = '█'", "set password for 'app'@'%'='█';", "… IDENTIFIED BY '█'",
		"… identified with caching_sha2 by '█';", "… IDENTIFIED BY PASSWORD '█'", `{"msg":"bad password \"█\""}`,
	}, newFaker().password(), "swordfish", "a b c d", "battery station", strings.Repeat("long ", 100))
}

func TestBareValuesAfterNames(t *testing.T) {
	f := newFaker()
	checkHidden(t, []string{
		"login with password █ failed", "requirepass █", "aws configure set aws_secret_access_key █", "AUTH █",
		"AUTH default █", "machine acme.example login app password █", "Use API key █, please.", "the API key is █",
		"changed the password to █.", "… IDENTIFIED BY █;", "the password for the db is now █", "| password | █ |",
		`setPassword("█")`, `"AUTH" "█"`, `["--requirepass", "█"]`,
	}, f.password(), "hunter2", "P@ssw0rd", "Summer2026!", f.text(base62, 8)+"/"+f.text(base62, 8))
	checkRows(t, redact.Known{}, []row{
		{"ENV DB_PASSWORD " + f.password(), "ENV █ █"},
		{"ENV DB_PASSWORD swordfish\nRUN make", "ENV █ █\nRUN make"},
		{"token " + f.password(), "token █"},
		{"password " + f.text(digits, 8), "password █"},
		{"define('DB_PASSWORD', '" + f.password() + "');", "define('█', '█');"},
		{"requirepass swordfish", "requirepass █"},
		{"DB_PASSWORD was rotated, so set DB_PASSWORD again", "█ was rotated, so set █ again"},
	})
}

func TestPasswordStatements(t *testing.T) {
	pw := newFaker().password()
	var rows []row
	for _, statement := range []string{
		"ALTER USER app WITH PASSWORD '%';", "CREATE USER app WITH PASSWORD '%';", "ALTER ROLE app PASSWORD '%'",
		"create user app with encrypted password '%';", "CREATE ROLE app WITH LOGIN ENCRYPTED PASSWORD '%';",
		"create role app with login password '%'", "alter user app identified by '%';", "ALTER USER app WITH PASSWORD E'%'",
	} {
		rows = append(rows, row{strings.Replace(statement, "%", pw, 1), "█"})
	}
	checkRows(t, redact.Known{}, rows)
}

func TestPercentEncoding(t *testing.T) {
	pw, escape := newFaker().password(), url.QueryEscape
	dsn := "postgres://app:" + pw + "@db/shop"
	checkRows(t, redact.Known{}, []row{
		{"Lost " + escape(dsn) + ", retrying", "Lost █, retrying"},
		{"https://acme.example/?db=" + escape(escape(dsn)) + "&page=2", "https://acme.example/?db=█&page=2"},
		{"next=" + escape("/a?token="+pw+"&b=1"), "next=%2Fa%3Ftoken%3D█%26b%3D1"},
		{escape(`{"password":"` + pw + `"}`), "%7B%22password%22%3A%22█%22%7D"},
		{"Bearer%20" + pw, "Bearer%20█"},
		{escape("http://10.0.0.1:80/a"), "http%3A%2F%2F▒%2Fa"},
	})
}

func TestPrefixedStackFrames(t *testing.T) {
	// The lines that start with "-" must go.
	traces := [][]string{
		{
			"-Traceback (most recent call last):", `-  File "/app/a.py", line 3, in run`, "-    x = a | b[0]", "-    ^^^^^",
			"-  [Previous line repeated 9 more times]", "NameError: no a",
		},
		{
			"panic: boom", "-goroutine 1 [running]:", "-main.(*T).run(0x1, {0x2, 0x3})", "-\t/app/main.go:12 +0x1d",
			"-created by main.main in goroutine 1", "-#011/app/main.go:5 +0x2", "exit status 2",
		},
		{"-/app/a.js:1", "-throw e", "-^", "Error: boom", "-    at run (/app/db.js:10:5)", "-at /app/a.js:1:2", "Done"},
		{"java.io.IOException: boom", "-\tat com.acme.A.run(A.java:12) ~[app.jar:1.0]", "-\t... 12 more", "Caused by: disk"},
	}
	var rows []row
	for _, prefix := range []string{
		"api-1  | ", "Jan 02 10:00:00 h app[1]: ", "Jan  2 10:00:00 h app: ", "2026-01-15T10:30:00.123456789Z ", "> ",
		"> > ", "> api-1  | 2026-01-15T10:30:00Z ", "[pod/api-7d9/app] ", "2026-01-15T10:30:00+00:00 app[web.1]: ",
		"2026-01-15T10:30:00Z stderr F ", "2026-01-15 10:30:00,123 ERROR ", "0|api  | ", "[2026-01-15 10:30:00] [8] ",
	} {
		for _, trace := range traces {
			var raw, want []string
			for _, line := range trace {
				line, goes := strings.CutPrefix(line, "-")
				if raw = append(raw, prefix+line); !goes {
					want = append(want, prefix+line)
				}
			}
			rows = append(rows, row{strings.Join(raw, "\n"), strings.Join(want, "\n")})
		}
	}
	checkRows(t, redact.Known{}, rows)
}

func TestFramesBehindUnknownPrefixes(t *testing.T) {
	checkRows(t, redact.Known{}, []row{
		{"pod app   File \"/a.py\", line 3, in x\npod app     run(x)\npod app ValueError: x", "pod app ValueError: x"},
		{"pod app panic: x\npod app main.main()\npod app \t/app/main.go:1 +0x1\nSorry", "pod app panic: x\nSorry"},
	})
}
