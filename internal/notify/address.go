package notify

import (
	"regexp"
	"strings"

	"golang.org/x/net/idna"

	"github.com/statusportal/portal/domain/fault"
)

const maxAddress, maxLocalPart = 254, 64

// Quotes, % and ! are left out: with them, one mailbox has endless spellings.
var localPart = regexp.MustCompile("^[A-Za-z0-9#$&'*+/=?^_`{|}~-]+(\\.[A-Za-z0-9#$&'*+/=?^_`{|}~-]+)*$")

// domains turns a name into the ASCII that DNS has for it.
var domains = idna.New(idna.MapForLookup(), idna.BidiRule(), idna.VerifyDNSLength(true))

// parseAddress returns an address in the form in which mail is sent to it.
func parseAddress(typed string) (string, error) {
	local, domain, _ := strings.Cut(strings.TrimSpace(typed), "@")
	domain, err := domains.ToASCII(domain)
	address := local + "@" + domain
	if err != nil || !strings.Contains(domain, ".") || strings.HasSuffix(domain, ".") ||
		len(local) > maxLocalPart || len(address) > maxAddress || !localPart.MatchString(local) || strings.Contains(local, "=?") {
		return "", fault.Field("email", "must be an address such as name@example.com, of at most %d characters", maxAddress)
	}
	return address, nil
}

// mailbox returns what is common to the spellings that may reach one person.
func mailbox(address string) string {
	local, domain, _ := strings.Cut(strings.ToLower(address), "@")
	local, _, _ = strings.Cut(local, "+")
	if domain == "googlemail.com" {
		domain = "gmail.com"
	}
	return strings.ReplaceAll(local, ".", "") + "@" + domain
}
