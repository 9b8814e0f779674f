package redact

import "strings"

// A secrecy is how strongly a name suggests that its value is secret.
type secrecy int

const (
	notSecret secrecy = iota
	// maybeSecret names also head sentences: "Key: we are on it".
	maybeSecret
	surelySecret
)

// secrecyOf judges a name such as "password", "apiKey" or "X-Auth-Token" by its
// last word, so "token_count" and "password_reset" are not secret.
func secrecyOf(name string) secrecy {
	const maxNameLen = 48
	if len(name) < len("pw") {
		return notSecret
	}
	name = behind(name, len(name), maxNameLen)
	for {
		end := (^letter).skipBack(name, len(name))
		start := lower.skipBack(name, end)
		if start == end {
			start = upper.skipBack(name, end)
		} else if upper.at(name, start-1) {
			start--
		}
		word := lowerASCII(name[start:end])
		name = name[:start]
		if isQualifier(word) {
			continue
		}
		found := secrecyOfWord(word)
		if found == maybeSecret && classesIn(name).has(letter) {
			return surelySecret // prose has no compounds such as "api_key"
		}
		return found
	}
}

func secrecyOfWord(word string) secrecy {
	switch word {
	case "auth", "authorization", "cookie", "credential", "credentials", "creds", "key", "otp", "pass", "pin",
		"secret", "secrets", "token",
		"clave", "kennwort", "passwort", "senha", "wachtwoord":
		return maybeSecret
	case "accesskey", "accountkey", "apikey", "appkey", "authkey", "connectionstring", "cvc", "cvv", "dsn",
		"jsessionid", "jwt", "licensekey", "masterauth", "masterkey", "mnemonic", "passcode", "passphrase",
		"passwords", "pgpass", "phpsessid", "privatekey", "privkey", "psk", "pw", "pwd", "requirepass", "secretkey",
		"sessionid", "signingkey", "sshpass":
		return surelySecret
	}
	if len(word) >= len("token") && hasAnySuffix(word, "password", "passwd", "secret", "token") {
		return surelySecret
	}
	return notSecret
}

// isQualifier reports the words that may follow the telling one: "secret_key_base".
func isQualifier(word string) bool {
	switch word {
	case "base", "confirmation", "data", "dev", "digest", "hash", "hex", "live", "new", "old", "prod", "production",
		"raw", "staging", "test", "value":
		return true
	}
	return false
}

// endsInForeignPassword knows the word for a password where it is not one
// ASCII word.
func endsInForeignPassword(lowered string) bool {
	if !classesIn(behind(lowered, len(lowered), len("şifre"))).has(nonASCII) {
		return strings.HasSuffix(lowered, "mot de passe")
	}
	return hasAnySuffix(lowered, "contraseña", "hasło", "şifre", "Şifre", "пароль", "Пароль",
		"токен", "Токен", "密码", "密碼", "密钥", "パスワード", "비밀번호")
}

// isSecretParameter reports the names that bear secrets in a URL's query alone.
func isSecretParameter(name string) bool {
	switch name {
	case "hmac", "sas", "session", "sid", "sig", "ticket":
		return true
	}
	return strings.HasSuffix(name, "signature")
}

// isSecretVariable reports whether name looks like an environment variable that
// holds a secret, rather than like an error code such as ERR_INVALID_URL.
func isSecretVariable(name string) bool {
	if name == "PGPASSWORD" {
		return true
	}
	return isConstantName(name) && hasAnySuffix(name,
		"_KEY", "_SECRET", "_TOKEN", "_PASSWORD", "_URL", "_DSN",
		"_APIKEY", "_CREDENTIALS", "_KEY_BASE", "_KEY_ID", "_PASS", "_PASSPHRASE", "_PASSWD", "_PWD", "_URI",
	) && !isErrorCode(name)
}

func isConstantName(name string) bool {
	return upper.at(name, 0) && (upper | digit | underscore).spans(name) && strings.Contains(name, "_")
}

func isErrorCode(name string) bool {
	if !isConstantName(name) {
		return false
	}
	for word := range strings.SplitSeq(name, "_") {
		switch word {
		case "BAD", "DUP", "DUPLICATE", "ERR", "EXPIRED", "INCORRECT", "INVALID", "MALFORMED", "MISSING", "NO",
			"REVOKED", "UNEXPECTED", "UNKNOWN", "WEAK", "WRONG":
			return true
		}
	}
	return false
}
