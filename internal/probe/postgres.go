package probe

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"maps"
	"net"
	"net/url"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

func (c *check) query(ctx context.Context) error {
	config, err := postgresConfig(c.target)
	if err != nil {
		// The error would quote the URL. The options were valid before, so a file has changed.
		return &failure{"a file that the target names cannot be used", hintTarget}
	}
	// pgx closes the connection itself, and dials again to cancel a query that takes too long.
	config.DialFunc = (&net.Dialer{KeepAlive: -1}).DialContext
	config.LookupFunc = c.resolver.LookupHost
	conn, err := pgconn.ConnectConfig(ctx, config)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)

	// The simple protocol prepares nothing, so it passes through any pooler.
	found, err := scanResults(conn.Exec(ctx, cmp.Or(c.spec.Query, "SELECT 1")), []byte(c.spec.Expect.Contains))
	if err == nil && !found {
		return missingText("the result")
	}
	return err
}

// scanResults looks for text in the values of the first [maxAnswer] bytes of rows.
func scanResults(results *pgconn.MultiResultReader, text []byte) (found bool, err error) {
	const rowHeader, valueHeader = 7, 4
	found, size := len(text) == 0, 0
	for results.NextResult() {
		for rows := results.ResultReader(); rows.NextRow(); {
			for _, value := range rows.Values() {
				found = found || bytes.Contains(value, text)
				size += valueHeader + len(value)
			}
			if size += rowHeader; size > maxAnswer {
				return found, nil
			}
		}
	}
	return found, results.Close()
}

// postgresConfig gives every option that the URL leaves out its default. pgx
// would fill them in from the PG* variables and ~/.pgpass, and so send the
// portal's own password to another server.
func postgresConfig(target *url.URL) (*pgconn.Config, error) {
	password, _ := target.User.Password()
	defaults := map[string]string{
		"user": cmp.Or(target.User.Username(), "postgres"), "password": password, "passfile": "",
		"dbname": strings.TrimPrefix(target.Path, "/"), "application_name": "status-portal-probe",
		"sslmode": "prefer", "sslrootcert": "", "sslcert": "", "sslkey": "", "sslpassword": "",
		"sslcertmode": "allow", "sslsni": "1", "sslnegotiation": "postgres",
		"channel_binding": "prefer", "require_auth": "", "target_session_attrs": "any",
		"min_protocol_version": "", "max_protocol_version": "", "connect_timeout": "0",
	}
	if target.Port() == "" && !strings.Contains(target.Host, ",") {
		defaults["port"] = "5432"
	}
	given, complete := target.Query(), *target
	var options []string
	for name, value := range defaults {
		// pgx reads + as itself, like libpq.
		options = append(options, name+"="+strings.ReplaceAll(url.QueryEscape(value), "+", "%20"))
	}
	// The last of two options wins.
	complete.RawQuery = strings.TrimSuffix(strings.Join(append(options, target.RawQuery), "&"), "&")

	config, err := pgx.ParseConfig(complete.String())
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(config.RuntimeParams, func(name, _ string) bool {
		// An application's URL may size its pool, which the server would take for a setting.
		return strings.HasPrefix(name, "pool_") || !given.Has(name) && name != "application_name"
	})
	// Another protocol's greeting can read as the length of a huge message.
	config.MaxProtocolMessageBodyLen = maxAnswer
	return &config.Config, nil
}

// ExplainPostgres turns an error of the PostgreSQL driver, which must not be nil,
// into a short cause and what to try. The cause may quote the server, so it still needs redacting.
func ExplainPostgres(err error) (cause, hint string) {
	known := answeredFailure(err)
	if known == nil && (pgconn.Timeout(err) || errors.Is(err, context.DeadlineExceeded)) {
		return "no answer in time", hintTimeout
	}
	known = cmp.Or(known, tlsFailure(err), networkFailure(err))
	return known.problem, known.hint
}

func postgresFailure(refusal *pgconn.PgError) *failure {
	hint := hintQuery
	switch refusal.Code {
	case "28000", "28P01": // invalid_authorization_specification, invalid_password
		hint = hintAuthentication
	case "25006": // read_only_sql_transaction
		hint = hintReadOnly
	case "3D000": // invalid_catalog_name
		hint = hintNoDatabase
	case "53300": // too_many_connections
		hint = hintConnections
	case "57P01", "57P02", "57P03": // admin_shutdown, crash_shutdown, cannot_connect_now
		hint = hintStarting
	default:
		if refusal.SeverityUnlocalized == "FATAL" {
			hint = hintUnknown
		}
	}
	return &failure{refusal.Message + " (SQLSTATE " + refusal.Code + ")", hint}
}
