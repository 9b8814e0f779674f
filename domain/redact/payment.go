package redact

// findPaymentNumbers hides card numbers and IBANs whose check digits hold.
func (s *scan) findPaymentNumbers() {
	resume := 0
	for start, end := range digit.longRuns(s.text, len("00")) {
		switch size := end - start; {
		case start < resume:
		case letter.at(s.text, start-1):
			resume = s.hideIBAN(start - len("DE"))
		case size >= len("0000"):
			resume = s.hideCard(start, end)
		}
	}
}

// hideCard hides the card number whose first group of digits ends at end.
func (s *scan) hideCard(start, end int) int {
	const minDigits, maxDigits, minGroup, maxGroup = 13, 19, 4, 6
	isFraction := dot.at(s.text, start-1) && digit.at(s.text, start-2)
	if isFraction || end-start > maxDigits || !oneOf(s.text, start, "23456") {
		return start
	}
	digits := append(make([]byte, 0, maxDigits+maxGroup), s.text[start:end]...)
	separator, grouped := byteAt(s.text, end), end-start == len("0000")
	for len(digits) <= maxDigits {
		if isCardNumber(digits) && !letter.at(s.text, end) {
			s.mark(start, end, asSecret)
			return end
		}
		if !grouped || byteAt(s.text, end) != separator || !oneOf(s.text, end, " -.") {
			break
		}
		next := digit.skip(s.text, end+1)
		// Only the last group may be short.
		if size := next - end - 1; size == 0 || size > maxGroup || size < minGroup && len(digits)+size < minDigits {
			break
		}
		digits, end = append(digits, s.text[end+1:next]...), next
	}
	return start
}

// isCardNumber checks the issuer's range as well as the Luhn digit, which one
// in ten timestamps and order numbers would pass.
func isCardNumber(digits []byte) bool {
	var plausible bool
	switch size := len(digits); digits[0] {
	case '2':
		plausible = size == 16 && '2' <= digits[1] && digits[1] <= '7'
	case '3':
		plausible = 14 <= size && size <= 16
	case '4':
		plausible = size == 13 || size == 16 || size == 19
	case '5', '6':
		plausible = size >= 16
	}
	if !plausible {
		return false
	}
	sum := 0
	for i, b := range digits {
		n := int(b - '0')
		if (len(digits)-i)%2 == 0 {
			n = n*2%10 + n/5
		}
		sum += n
	}
	return sum%10 == 0
}

// hideIBAN hides the IBAN at start, written in one piece or in groups.
func (s *scan) hideIBAN(start int) int {
	if !letter.at(s.text, start) || alnum.at(s.text, start-1) {
		return start
	}
	const headLen = len("DE00")
	size := ibanLen(s.lower[start : start+len("DE")])
	if size == 0 {
		return start
	}
	end, remainder := start+headLen, 0
	for read := headLen; read < size; read++ {
		if oneOf(s.text, end, " -") {
			end++
		}
		if !alnum.at(s.text, end) {
			return start
		}
		remainder = appendMod97(remainder, s.lower[end])
		end++
	}
	for i := range headLen {
		remainder = appendMod97(remainder, s.lower[start+i])
	}
	if remainder != 1 || alnum.at(s.text, end) {
		return start
	}
	s.mark(start, end, asSecret)
	return end
}

func appendMod97(remainder int, b byte) int {
	if b <= '9' {
		return (remainder*10 + int(b-'0')) % 97
	}
	return (remainder*100 + int(b-'a') + 10) % 97
}

// ibanLen returns the length of a country's IBANs, or 0 if it has none.
func ibanLen(country string) int {
	switch country {
	case "no":
		return 15
	case "be":
		return 16
	case "dk", "fi", "fk", "fo", "gl", "nl", "sd":
		return 18
	case "mk", "si":
		return 19
	case "at", "ba", "ee", "kz", "lt", "lu", "mn", "xk":
		return 20
	case "ch", "hr", "li", "lv":
		return 21
	case "bg", "bh", "cr", "de", "gb", "ge", "ie", "me", "rs", "va":
		return 22
	case "ae", "gi", "il", "iq", "om", "so", "tl":
		return 23
	case "ad", "cz", "es", "md", "pk", "ro", "sa", "se", "sk", "tn", "vg":
		return 24
	case "ly", "pt", "st":
		return 25
	case "is", "tr":
		return 26
	case "bi", "dj", "fr", "gr", "it", "mc", "mr", "sm":
		return 27
	case "al", "az", "by", "cy", "do", "gt", "hn", "hu", "lb", "ni", "pl", "sv":
		return 28
	case "br", "eg", "ps", "qa", "ua":
		return 29
	case "jo", "kw", "mu", "ye":
		return 30
	case "mt", "sc":
		return 31
	case "lc":
		return 32
	case "ru":
		return 33
	}
	return 0
}
