package browser

import "github.com/chromedp/cdproto/security"

// TrustAnyCertificate lets the browser reach a proxy whose certificate the test made.
func (b *Browser) TrustAnyCertificate() {
	b.tb.Helper()
	send(b, security.SetIgnoreCertificateErrors, security.SetIgnoreCertificateErrorsParams{Ignore: true})
}
