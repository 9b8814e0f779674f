package config

import (
	"cmp"
	"net/mail"
	"strings"
	"unicode"
)

// Email says how to send mail.
type Email struct {
	// URL is as it was given, and the next fields are its parts.
	URL        Secret
	Host, Port string
	// ImplicitTLS is set by smtps://. Without it, STARTTLS is used if the server offers it.
	ImplicitTLS bool
	// User is empty for a server that needs no sign-in.
	User     string
	Password Secret
	From     mail.Address
}

func readEmail(v value) *Email {
	fields := v.mapping()
	email := readSMTPURL(fields.required("url"))
	email.From = parsed(fields.required("from"), mail.Address{}, "an address such as status@example.com or Acme <status@example.com>", parseSender)
	if !fields.given() {
		return nil
	}
	return &email
}

func readSMTPURL(v value) Email {
	text, ok := v.scalar("text")
	if !ok {
		return Email{}
	}
	server, ok := parseServerURL(text)
	if !ok || (server.Scheme != "smtp" && server.Scheme != "smtps") ||
		strings.Trim(server.Path, "/")+server.RawQuery+server.Fragment != "" {
		v.report("must have the form smtp://user:password@host:port or smtps://user:password@host:port, " +
			"with special characters in the user and the password percent-encoded")
		return Email{}
	}
	password, _ := server.User.Password()
	if (server.User.Username() == "") != (password == "") {
		v.report("must have both a user and a password, or neither")
	}
	return Email{
		URL:         NewSecret(text),
		Host:        server.Hostname(),
		Port:        cmp.Or(server.Port(), map[string]string{"smtp": "587", "smtps": "465"}[server.Scheme]),
		ImplicitTLS: server.Scheme == "smtps",
		User:        server.User.Username(),
		Password:    NewSecret(password),
	}
}

func parseSender(text string) (mail.Address, bool) {
	sender, err := mail.ParseAddress(text)
	if err != nil {
		return mail.Address{}, false
	}
	return *sender, !strings.ContainsFunc(sender.Address, func(char rune) bool { return char <= ' ' || char > unicode.MaxASCII })
}
