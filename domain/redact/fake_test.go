package redact_test

import (
	"encoding/base64"
	"fmt"
	"math/big"
	"math/rand/v2"
	"strconv"
	"strings"
)

const (
	hidden = "[REDACTED]"
	host   = "[internal-host]"

	digits    = "0123456789"
	lowercase = "abcdefghijklmnopqrstuvwxyz"
	uppercase = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	hexDigits = digits + "abcdef"
	base32    = uppercase + "234567"
	base62    = digits + lowercase + uppercase
)

// A faker makes up secrets, so that none that looks real is committed.
type faker struct{ *rand.Rand }

func newFaker() faker { return faker{rand.New(rand.NewPCG(1, 2))} }

func (f faker) text(alphabet string, n int) string {
	b := make([]byte, n)
	for i := range b {
		b[i] = alphabet[f.IntN(len(alphabet))]
	}
	return string(b)
}

func (f faker) pick(choices ...string) string { return choices[f.IntN(len(choices))] }

func (f faker) password() string { return f.text(base62, 5) + f.text(digits, 1) + f.text(base62, 6) }

func (f faker) jwt() string {
	encode := base64.RawURLEncoding.EncodeToString
	return encode([]byte(`{"alg":"HS256"}`)) + "." + encode(fmt.Appendf(nil, `{"sub":%d}`, f.Int())) + "." +
		f.text(base62+"-_", 42) + "A"
}

// card returns a number of n digits whose Luhn digit holds.
func (f faker) card(issuer string, n int) string {
	number := issuer + f.text(digits, n-len(issuer)-1)
	sum := 0
	for i := range number {
		d := int(number[len(number)-1-i] - '0')
		if i%2 == 0 {
			d = d*2/10 + d*2%10
		}
		sum += d
	}
	return number + strconv.Itoa((10-sum%10)%10)
}

// iban returns an IBAN whose check digits hold.
func iban(country, account string) string {
	var numeric strings.Builder
	for _, r := range account + country + "00" {
		numeric.WriteString(strconv.Itoa(strings.IndexRune(digits+uppercase, r)))
	}
	n, _ := new(big.Int).SetString(numeric.String(), 10)
	return fmt.Sprintf("%s%02d%s", country, 98-n.Mod(n, big.NewInt(97)).Int64(), account)
}

func inFours(s, separator string) string {
	if len(s) <= 4 {
		return s
	}
	return s[:4] + separator + inFours(s[4:], separator)
}

// keys returns one of each kind of secret that its shape alone gives away.
func (f faker) keys() []string {
	return []string{
		"sk" + "-" + f.text(base62, 48),
		"sk" + "-proj-" + f.text(base62+"-_", 60) + "A",
		"sk" + "_live_" + f.text(base62, 24),
		"pk" + "_test_" + f.text(base62, 8),
		"whsec" + "_" + f.text(base62, 32),
		"AK" + "IA" + f.text(base32, 16),
		"AI" + "za" + f.text(base62+"-_", 34) + "A",
		"gh" + "p_" + f.text(base62, 36),
		"github" + "_pat_" + f.text(base62, 22) + "_" + f.text(base62, 59),
		"gl" + "pat-" + f.text(base62, 20),
		"xo" + "xb-" + f.text(digits, 12) + "-" + f.text(base62, 24),
		"SG" + "." + f.text(base62, 22) + "." + f.text(base62, 43),
		"npm" + "_" + f.text(base62, 36),
		"portal" + "_api_" + f.text(base32, 26),
		"portal" + "_session_" + f.text(lowercase, 26),
		f.jwt(),
		"S" + f.text(base32, 55),
		f.text(hexDigits, 64),
		"0x" + f.text(hexDigits, 64),
		f.text(hexDigits, 32),
		f.text(base62, 40),
		f.text(digits+lowercase, 48),
		f.text(base62, 18) + "/" + f.text(base62, 9) + "+" + f.text(base62, 14) + "=",
		f.card("4", 16),
		f.card("37", 15),
		iban("DE", f.text(digits, 18)),
		iban("GB", f.text(uppercase, 4)+f.text(digits, 14)),
	}
}
