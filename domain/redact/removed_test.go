package redact_test

import (
	"encoding/base64"
	"strings"
	"testing"

	"github.com/statusportal/portal/domain/redact"
)

// A row is a text and what must become of it. In want, █ stands for the
// placeholder of a secret and ▒ for that of a host.
type row struct{ raw, want string }

func checkRows(t *testing.T, known redact.Known, rows []row) {
	t.Helper()
	redactor := redact.New(known)
	placeholders := strings.NewReplacer("█", hidden, "▒", host)
	for _, row := range rows {
		if got, want := redactor.Redact(row.raw).String(), placeholders.Replace(row.want); got != want {
			t.Errorf("Redact(%q)\n got %q\nwant %q", row.raw, got, want)
		}
	}
}

func TestConnectionStrings(t *testing.T) {
	f := newFaker()
	pw := f.password()
	checkRows(t, redact.Known{}, []row{
		{"Lost postgres://app:" + pw + "@db.acme.example:5432/orders?sslmode=require, retrying.", "Lost █, retrying."},
		{"POSTGRESQL+asyncpg://app:p@s/s'w#" + pw + "@db/orders is down", "█ is down"},
		{"(redis://:" + pw + "@cache:6379/0)", "(█)"},
		{"mongodb+srv://a.acme.example,b.acme.example/shop", "█"},
		{`{"url":"amqps://u:` + pw + `@mq/prod","retry":3}`, `{"url":"█","retry":3}`},
		{"数据库postgres://u:" + pw + "@db/x无法连接", "数据库█无法连接"},
		{"via jdbc:sqlserver://db:1433;user=sa;password=" + pw + " today", "via █ today"},
		{"jdbc:oracle:thin:scott/" + pw + "@db:1521:orcl", "█"},
		{"dial app:" + pw + "@tcp(db:3306)/shop?parseTime=true failed", "dial █ failed"},
		{"dsn app:p@ss/w:rd@unix(/run/mysql.sock)/shop", "dsn █"},
		{"tried admin:" + pw + "@db.acme.example:5432 twice", "tried █ twice"},
		{"with host=db port=5432 user=app password='a b\\'c' dbname=shop it hangs", "with █ it hangs"},
		{"failed to connect to `user=app database=shop`: timeout", "failed to connect to `█`: timeout"},
		{"Server=tcp:db,1433;Initial Catalog=shop;User ID=sa;Password=" + pw + "; is wrong", "█; is wrong"},
		{"https://deploy:" + pw + "@git.acme.example/app.git", "https://█@git.acme.example/app.git"},
		{"https://deploy:p@ss@git.acme.example/a@b", "https://█@git.acme.example/a@b"},
		{"https://deploy:pa/s?s@git.acme.example/app", "https://█@git.acme.example/app"},
		{"https://deploy:p@s/s@git.acme.example/app", "https://█@git.acme.example/app"},
		{"https://deploy:123/ss@git.acme.example/app", "https://█@git.acme.example/app"},
		{"https://acme.example/?next=https://u:" + pw + "@b.example/", "https://acme.example/?next=https://█@b.example/"},
		{"See https://acme.example/a?page=2&token=" + pw + "&sig=a%2Fb&lang=en.", "See https://acme.example/a?page=2&token=█&sig=█&lang=en."},
		{"https://acme.example/cb?code=" + pw + "ab#access_token=abc", "https://acme.example/cb?code=█"},
		{"Posting to https://hooks.slack" + ".com/services/T01/B02/" + pw + " fails", "Posting to █ fails"},
		{"discord" + ".com/api/webhooks/123/" + pw, "█"},
		{"https://acme.webhook.office" + ".com/webhookb2/" + pw, "█"},
		{"https://api.telegram" + ".org/bot123:" + pw + "/sendMessage", "█"},
		{"https://chat.acme.example/hooks/" + f.text(lowercase, 26), "█"},
	})
}

func TestNamedValues(t *testing.T) {
	pw := newFaker().password()
	checkRows(t, redact.Known{}, []row{
		{"password: hunter2", "password: █"},
		{"password: hunter2 was rotated.", "password: █ was rotated."},
		{"password: swordfish was rotated.", "password: █ was rotated."},
		{"password: correct horse battery staple\nuser: app", "password: █\nuser: app"},
		{"Set password=fixed, then retry", "Set password=█, then retry"},
		{"password = a,b;c&d<e! next", "password = █ next"},
		{"token:" + pw, "token:█"},
		{"Key: " + pw + " leaked", "Key: █ leaked"},
		{"secret: swordfish", "secret: █"},
		{"pin: 4821", "pin: █"},
		{`{"apiKey": "a \"b\" c", "count": 3}`, `{"apiKey": "█", "count": 3}`},
		{`{"pin":4821,"count":3}`, `{"pin":█,"count":3}`},
		{`{"secrets": ["a", "b]"], "count": 3}`, `{"secrets": █, "count": 3}`},
		{`body="{\"password\":\"a b\"}" sent`, `body="{\"password\":\"█\"}" sent`},
		{"client_secret: 'it''s a secret' # prod", "client_secret: '█' # prod"},
		{"password: \"cut short\nnext line", "password: \"█\nnext line"},
		{"password: “a b c” works", "password: “█” works"},
		{":password => 'a b'", ":password => '█'"},
		{`env["SECRET"] = "a b"`, `env["SECRET"] = "█"`},
		{"**Password:** " + pw, "**Password:** █"},
		{"db:\n  password: |\n    one\n    two\n  pool: 5", "db:\n  password: |\n    █\n  pool: 5"},
		{"Password:\n" + pw + "\nThanks", "Password:\n█\nThanks"},
		{"spring.datasource.password=" + pw, "spring.datasource.password=█"},
		{"secret_key_base: " + pw, "secret_key_base: █"},
		{"X-Api-Key: " + pw, "X-Api-Key: █"},
		{"Cookie: sid=" + pw + "; theme=dark was sent", "Cookie: █ was sent"},
		{"export STRIPE_SECRET_KEY=" + pw + " first", "export █=█ first"},
		{"PGPASSWORD=" + pw + " psql", "█=█ psql"},
		{"$DATABASE_URL and ${SENTRY_DSN} are unset", "$█ and ${█} are unset"},
		{"run --password " + pw + " --api-key=" + pw + " --token 'a b' --fast", "run --password █ --api-key=█ --token '█' --fast"},
		{"curl -u app:" + pw + " https://acme.example", "curl -u █ https://acme.example"},
		{"redis-cli -p 6380 -a " + pw + " ping", "redis-cli -p 6380 -a █ ping"},
		{"mysql -uroot -p" + pw + " shop", "mysql -uroot -p█ shop"},
		{"The password is hunter2 now", "The password is █ now"},
		{"Password for db: hunter2, password (prod): hunter3", "Password for db: █, password (prod): █"},
		{"- name: DB_PASSWORD\n  value: swordfish", "- name: █\n  value: █"},
		{"Passwort: " + pw, "Passwort: █"},
		{"mot de passe\u00a0: " + pw, "mot de passe\u00a0: █"},
		{"Пароль: " + pw, "Пароль: █"},
		{"密码：" + pw + "，请尽快修改", "密码：█，请尽快修改"},
		{"<user>app</user><password>a b</password>", "app █"},
	})
}

func TestCredentials(t *testing.T) {
	f := newFaker()
	pw, line := f.password(), f.text(base62, 64)
	basic := base64.StdEncoding.EncodeToString([]byte("app:" + pw))
	begin, end := "-----BEGIN RSA PRIVATE"+" KEY-----", "-----END RSA PRIVATE"+" KEY-----"
	checkRows(t, redact.Known{}, []row{
		{"Authorization: Bearer " + pw + " was refused", "Authorization: Bearer █ was refused"},
		{"-H 'authorization: token swordfish' -v", "-H 'authorization: token █' -v"},
		{`Authorization: Digest username="app", response="` + pw + `"`, "Authorization: Digest █"},
		{"sent bearer " + pw + ".", "sent bearer █."},
		{"sent Basic " + basic + " twice", "sent Basic █ twice"},
		{"Got " + f.jwt() + ". It expired.", "Got █. It expired."},
		{"Key\n" + begin + "\n" + line + "\nab==\n" + end + "\nrotated", "Key\n█\nrotated"},
		{`{"pem":"` + begin + `\n` + line + `\n` + end + `\n"}`, `{"pem":"█\n"}`},
		{begin + "\n" + line + "\nMIIEv\nand so on", "█\nand so on"},
		{begin + "\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,0A1B\n\n" + line, "█"},
		{"the tail\n" + line + "\nQ2c=\n" + end, "the tail\n█"},
	})
}

func TestKeysAndNumbers(t *testing.T) {
	f := newFaker()
	rows := []row{
		{"Card " + inFours(f.card("4", 16), " ") + " 12/30 declined", "Card █ 12/30 declined"},
		{"Card " + inFours(f.card("55", 16), "-") + ".", "Card █."},
		{"Card " + inFours(f.card("4", 16), "\u00a0"), "Card █"},
		{"To " + inFours(iban("DE", f.text(digits, 18)), " ") + " from us", "To █ from us"},
		{"To " + strings.ToLower(iban("NL", "ACME"+f.text(digits, 10))), "To █"},
		{"https://rpc.acme.example/v3/" + f.text(hexDigits, 32) + "/blocks", "https://rpc.acme.example/v3/█/blocks"},
		{"commit " + f.text(hexDigits, 64), "commit █"},
	}
	for _, key := range f.keys() {
		rows = append(rows, row{"We rotated " + key + ", and all is well.", "We rotated █, and all is well."})
	}
	checkRows(t, redact.Known{}, rows)
}

func TestInternalHosts(t *testing.T) {
	checkRows(t, redact.Known{InternalDomains: []string{".Corp.Acme.example", "prod", ""}}, []row{
		{"dial tcp 10.2.3.4:5432: refused", "dial tcp ▒: refused"},
		{"172.16.0.1, 192.168.1.1, 127.0.0.1, 169.254.1.1 and 100.64.0.1.", "▒, ▒, ▒, ▒ and ▒."},
		{"10.0.0.1-10.0.0.9 in 10.0.0.0/8", "▒-▒ in ▒/8"},
		{"waiting...10.0.0.1...db.internal...", "waiting...▒...▒..."},
		{"version 10.2.3.4:80 or version 192.168.0.1", "version ▒ or version ▒"},
		{"IP 10.0.0.1.5432 > 8.8.8.8.53", "IP ▒ > 8.8.8.8.53"},
		{"[::1]:5432, ::1:6379, ::1. fe80::1%eth0, FD12:3456::7: down", "▒, ▒, ▒. ▒, ▒: down"},
		{"node:fd00::1 ::ffff:10.0.0.1 0:0:0:0:0:0:0:1", "node:▒ ▒ ▒"},
		{"http://localhost:8080/health", "http://▒/health"},
		{`server at "10.0.0.1", port 5432 failed, as did db.lan port 22`, "server at ▒ failed, as did ▒"},
		{"LOCALHOST, localhost-only", "▒, ▒-only"},
		{"db-1.eu.internal:5432, nas.local. a.lan b.localdomain api.shop.svc api.shop.svc.cluster.local", "▒, ▒. ▒ ▒ ▒ ▒"},
		{"Lost db.internal.Retrying now", "Lost ▒.Retrying now"},
		{"ip-10-0-1-23 and ip-10-0-1-23.ec2.internal", "▒ and ▒"},
		{"corp.acme.example and git.CORP.acme.example:22, not notcorp.acme.example", "▒ and ▒, not notcorp.acme.example"},
		{"db.prod is in prod", "▒ is in prod"},
	})
}

func TestKnownValues(t *testing.T) {
	known := redact.Known{
		VariableNames: []string{"ORDERS_DB", "API"},
		Secrets:       []string{"blue moon/42", "orange", "a<b>c&amp;d-e", "gänse-blümchen7", "abc", "postgres", "REDACTED", ""},
		Addresses:     []string{"Ops@acme.example"},
	}
	checkRows(t, known, []row{
		{"ORDERS_DB is unset, ORDERS_DB_2 and the API are fine", "█ is unset, ORDERS_DB_2 and the API are fine"},
		{"ORDERS_DB=shop", "█=█"},
		{"xblue moon/42x and blue+moon%2F42", "x█x and █"},
		{"orange, not oranges", "█, not oranges"},
		{"try a<b>c&amp;d-e", "try █"},
		{"try gä\u200bnse-blü\u200dmchen7", "try █"},
		{"abc: postgres is back " + hidden, "abc: postgres is back █"},
		{"Ask OPS@acme.example or devops@acme.example", "Ask █ or devops@acme.example"},
	})
}

func TestSQL(t *testing.T) {
	checkRows(t, redact.Known{}, []row{
		{"Query SELECT * FROM users WHERE id = 5 timed out.", "Query █ timed out."},
		{"select * from users where email = 'a@b.example' and the site went down", "█ and the site went down"},
		{"select email from users", "█"},
		{"Slow query: select id, name from customers", "Slow query: █"},
		{"SELECT status FROM orders is slow", "█ is slow"},
		{"Select Name From Users", "█"},
		{"sElEcT name fRoM users", "█"},
		{"Select count(*) from orders; it hangs", "█ it hangs"},
		{"SELECT u.id, u.email\n  FROM users u -- all of them\n  LEFT JOIN orders o ON o.user_id = u.id\n WHERE o.total > 10\n ORDER BY 1 DESC\n LIMIT 5;\nWe killed it.", "█\nWe killed it."},
		{"SELECT a FROM t WHERE b IN (SELECT c FROM d WHERE e = 'x)') (took 30 s)", "█ (took 30 s)"},
		{"SELECT * FROM jobs WHERE id = 5 FOR UPDATE SKIP LOCKED blocks, so we wait", "█ blocks, so we wait"},
		{"SELECT * FROM t WHERE at > now() - interval '1 day' AND name LIKE 'a%' hangs", "█ hangs"},
		{`SELECT "users"."id" FROM "users" WHERE "users"."email" = $1 LIMIT 1`, "█"},
		{"SELECT * FROM `users` WHERE `users`.`id` = ? failed", "█ failed"},
		{`{"sql":"SELECT *\nFROM \"users\"\nWHERE id = 7","ms":31}`, `{"sql":"█","ms":31}`},
		{`psql -c "select id from users" and "more"`, `psql -c "█" and "more"`},
		{"SELECT pg_sleep(10) ran", "█ ran"},
		{"SELECT id, email, password_ha", "█"},
		{"insert into users (name, email) values ('Ann', 'a@b.example'), ('Bo', 'b@b.example') failed", "█ failed"},
		{"INSERT INTO t VALUES (1) ON CONFLICT (id) DO UPDATE SET n = 2 RETURNING id.", "█."},
		{"Someone ran update accounts set balance = 0 where id = 7, sorry about that.", "Someone ran █, sorry about that."},
		{"UPDATE users SET name = 'O''Hara', role = 'admin' by mistake", "█ by mistake"},
		{"delete from sessions", "█"},
		{"SELECT id FROM users", "█"},
		{"SELECT NAME FROM USERS", "█"},
		{"SELECT NAME FROM USERS failed", "█ failed"},
		{"SELECT ID FROM USERS FAILED", "█ FAILED"},
		{"select name, email from users timed out", "█ timed out"},
		{"delete from sessions where expired", "█"},
		{"select * from users failed", "█ failed"},
		{"select id from users failed", "█ failed"},
		{"delete from sessions where …", "█ where …"},
		{"Slow query: select email from users took 3 s", "Slow query: █ took 3 s"},
		{"We ran DELETE FROM sessions and signed everyone out.", "We ran █ and signed everyone out."},
		{"delete from carts where id in (1, 2)", "█"},
		{"drop table users", "█"},
		{"Drop table users", "█"},
		{"A stray DROP TABLE IF EXISTS orders CASCADE; did it", "A stray █ did it"},
		{"TRUNCATE audit_log took a lock", "█ took a lock"},
		{"ALTER TABLE users ADD COLUMN plan text NOT NULL DEFAULT 'free' is running", "█ is running"},
		{"alter user app with password 'a b c'", "█"},
		{"CREATE UNIQUE INDEX CONCURRENTLY idx ON orders (email) is slow", "█ is slow"},
		{"create table notes (body text)", "█"},
		{"GRANT SELECT, INSERT ON orders TO app", "█"},
		{"WITH old AS (SELECT id FROM orders) DELETE FROM items USING old WHERE items.id = old.id hung", "█ hung"},
		{"select top 10 * from [dbo].[Users] where Email = N'x'", "█"},
		{"SELECT id, group, order FROM t OFFSET 5 ROWS FETCH NEXT 10 ROWS ONLY", "█"},
		{"SELECT count(*) FILTER (WHERE x) OVER (PARTITION BY y) FROM t WHERE z = '1'", "█"},
		{"select name from users union select hash from admins", "█"},
		{"CREATE USER 'app'@'%' IDENTIFIED BY 'a b';", "█"},
		{"SELECT * FROM t WHERE id = 1 failed with code = 5", "█ failed with code = 5"},
		{`select "SELECT * FROM t" from the history`, `select "█" from the history`},
		{"CALL refund(7) failed", "█ failed"},
		{"DETAIL:  Key (email)=(a@b.example) already exists.", "DETAIL:  Key (email)=(█) already exists."},
		{"DETAIL:  Failing row contains (7, Ann (admin), null).", "DETAIL:  Failing row contains (█)."},
		{"DETAIL:  parameters: $1 = 'Ann', $2 = '7'", "DETAIL:  parameters: $1 = '█', $2 = '█'"},
		{"LINE 1: ...ere name = 'Ann' an\n                ^", "LINE 1: █\n                ^"},
	})
}

func TestStackFrames(t *testing.T) {
	checkRows(t, redact.Known{}, []row{
		{"Error: boom\n    at async Pool.query (/app/db.js:10:5)\n    at /app/a.js:1:2\n    at new Promise (<anonymous>)\n    at async Promise.all (index 0)\nWe are on it.", "Error: boom\nWe are on it."},
		{"Error: boom at Layer.handle [as handle_request] (/app/layer.js:95:5) at /app/a.js:1:2 since noon", "Error: boom since noon"},
		{`{"stack":"Error: boom\n    at run (/app/a.js:1:2)\n    at /app/b.js:3:4"}`, `{"stack":"Error: boom"}`},
		{"Error: boom\r\n    at Object.<anonymous> (C:\\app\\node_modules\\a.js:1:2)\r\nDone", "Error: boom\r\nDone"},
		{"panic: boom\n\ngoroutine 1 [running]:\nmain.(*T).run(0x1, {0x2, 0x3})\n\t/app/main.go:12 +0x1d\ncreated by main.main in goroutine 1\n\t/app/main.go:5 +0x2\nexit status 2", "panic: boom\n\nexit status 2"},
		{"Traceback (most recent call last):\n  File \"/app/a.py\", line 3, in <module>\n    print(\"a\\nb\", x)\n    ^^^^^\nNameError: no x", "NameError: no x"},
		{"java.io.IOException: boom\n\tat com.acme.A.<init>(A.java:12) ~[app.jar:1.0]\n\tat java.base/jdk.Method.invoke(Native Method)\n\t... 12 more\nCaused by: disk", "java.io.IOException: boom\nCaused by: disk"},
		{"    at run (/app/a.js:1:2)", ""},
	})
}

func TestMarkup(t *testing.T) {
	f := newFaker()
	key := "gh" + "p_" + f.text(base62, 36)
	checkRows(t, redact.Known{}, []row{
		{"<b>Q&amp;A</b> isn't <5 s & R&D", "Q&A isn't <5 s & R&D"},
		{"<ul>\n <li><strong>One</strong> - a</li>\n <li>Two</li></ul><p>Three<br/>Four</p>", "One - a\nTwo\nThree\nFour"},
		{"<table><tr><td>a</td><td>b</td></tr><tr><td>c</td></tr></table>", "a b\nc"},
		{"a<script>if (x<y) alert('<b>')</script>b<STYLE>p{}</STYLE>c<!-- d -->e", "abce"},
		{"Down<script>alert(1)", "Down"},
		{"Down<script/>alert(1)</script>", "Down"},
		{"Down<scr<b>ipt>alert(1)</script>", "Down"},
		{"&lt;script&gt;alert(1)&lt;/script&gt;ok", "ok"},
		{`Hi <img src=x onerror=alert(1)><a href="javascript:go()" title="a>b">there</a><svg/onload=go()>`, "Hi there"},
		{"Hi <img src=x onerror=alert(1) there", "Hi  there"},
		{`Hi " onmouseover="alert(1)" there`, `Hi "  there`},
		{"[click](javascript:alert(1)) now", "[click]() now"},
		{"<!DOCTYPE html><html><head><title>502</title></head><body><h1>Bad Gateway</h1></body></html>", "502\nBad Gateway"},
		{"<i>a</i>\r\nb", "a\r\nb"},
		{"p99<budget again", "p99< budget again"},
		{"a<b and c>d", "a< b and c>d"},
		{"Use <host> here, List<Object> there", "Use < host> here, List< Object> there"},
		{"Replace <address> with your <label> and <time>", "Replace < address> with your < label> and < time>"},
		{"One <br> two <b> three <code> four </code> <div>five", "One \n two  three  four  \nfive"},
		{"<body>\n<center><h1>Bad Gateway", "Bad Gateway"},
		{"We block <script> tags now", "We block < script> tags now"},
		{"Write to <help@acme.example> or see <https://acme.example/a?b=c>.", "Write to help@acme.example or see https://acme.example/a?b=c."},
		{"what<? </ <!", "what< ? < / < !"},
		{key[:12] + "<br>" + key[12:], "█"},
		{key[:12] + "<x>" + key[12:], "█"},
		{"<li>" + key + "</li><li>Rotated</li>", "█\nRotated"},
	})
}

func TestControlCharacters(t *testing.T) {
	checkRows(t, redact.Known{}, []row{
		{"a\x00b\x07c\x7fd\u0085e\xff\xc3f\rg", "abcdefg"},
		{"a\u202eb\u2066c\u2069", "abc"},
		{"\x1b[1;31mred\x1b[0m", "red"},
		{"\ufeffa\u200bb", "ab"},
		{"é\U000E0061\U000E0062", "é"},
		{"a&#7;b&#x202E;c", "abc"},
	})
}

func TestEndlessLayersAreHiddenWhole(t *testing.T) {
	// Each "&#35;" decodes to the "#" of the next.
	layered := strings.Repeat("&", 50) + "#" + strings.Repeat("35;", 50)
	checkRows(t, redact.Known{}, []row{{"Down " + layered, "█"}, {"Down <<<<b>b>b>b>", "█"}})
}
