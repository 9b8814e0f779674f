package redact

import (
	"bytes"
	"crypto/sha256"
	"strings"
)

const (
	base58Alphabet = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz"
	rippleAlphabet = "rpshnaf39wBUDNEGHJKLM4PQRST7VWXYZ2bcdeCg65jkm8oFqi1tuvAxyz"
	bech32Alphabet = "qpzry9x8gf2tvdw0s3jn54khce6mua7l"
)

// isWalletAddress reports the public addresses that look as random as a key.
func isWalletAddress(s string) bool {
	return isStellar(s, "GCM") || isBech32Address(s) ||
		oneOf(s, 0, "13DLMT") && isBase58Check(s, base58Alphabet) || s[0] == 'r' && isBase58Check(s, rippleAlphabet)
}

// isStellar reports a Stellar key whose first letter is one of kinds.
func isStellar(s, kinds string) bool {
	const keyLen, muxedLen = 56, 69
	wantLen := keyLen
	if s[0] == 'M' {
		wantLen = muxedLen
	}
	return len(s) == wantLen && oneOf(s, 0, kinds) && (upper | digit).spans(s) && !strings.ContainsAny(s, "0189")
}

func isBech32Address(s string) bool {
	network, data, _ := strings.Cut(s, "1")
	switch network {
	case "addr", "bc", "bnb", "cosmos", "ltc", "tb":
		return strings.Trim(data, bech32Alphabet) == ""
	}
	return false
}

// isBase58Check verifies the checksum of a Bitcoin-style address. The private
// keys of that format are longer, and so fail.
func isBase58Check(s, alphabet string) bool {
	const minLen, maxLen, payloadLen, checksumLen = 26, 35, 21, 4
	if len(s) < minLen || len(s) > maxLen {
		return false
	}
	var decoded [payloadLen + checksumLen]byte
	for i := range len(s) {
		carry := strings.IndexByte(alphabet, s[i])
		if carry < 0 {
			return false
		}
		for j := len(decoded) - 1; j >= 0; j-- {
			carry += int(decoded[j]) * len(alphabet)
			decoded[j] = byte(carry & 0xFF)
			carry >>= 8
		}
	}
	once := sha256.Sum256(decoded[:payloadLen])
	twice := sha256.Sum256(once[:])
	return bytes.Equal(twice[:checksumLen], decoded[payloadLen:])
}

// isSolanaAddress goes by shape alone, as these carry no checksum.
func isSolanaAddress(s string) bool {
	const minLen, maxLen = 32, 44
	return minLen <= len(s) && len(s) <= maxLen && strings.Trim(s, base58Alphabet) == ""
}
