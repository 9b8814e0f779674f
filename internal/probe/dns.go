package probe

import (
	"context"
	"net"
	"net/netip"
	"slices"
	"strings"
)

// A RecordType is a type of DNS record, in lower case.
type RecordType string

// The record types that can be looked up.
const (
	RecordA     RecordType = "a"
	RecordAAAA  RecordType = "aaaa"
	RecordCNAME RecordType = "cname"
	RecordMX    RecordType = "mx"
	RecordNS    RecordType = "ns"
	RecordSRV   RecordType = "srv"
	RecordTXT   RecordType = "txt"
)

func (c *check) lookUp(ctx context.Context) error {
	resolver, name := c.resolver, c.target.Hostname()
	if c.spec.Resolver != "" {
		resolver = &net.Resolver{PreferGo: true, Dial: func(_ context.Context, network, _ string) (net.Conn, error) {
			return c.dial(ctx, network, c.spec.Resolver)
		}}
		// This machine's search domains mean nothing to another resolver.
		name = strings.TrimSuffix(name, ".") + "."
	}
	records, err := findRecords(ctx, resolver, c.spec.Record, name)
	switch {
	case err != nil:
		return err
	case len(records) == 0:
		return &failure{problemNoRecord, hintNoRecord}
	case !slices.ContainsFunc(records, func(record string) bool { return strings.Contains(record, c.spec.Expect.Contains) }):
		return missingText("the answer")
	default:
		return nil
	}
}

func findRecords(ctx context.Context, resolver *net.Resolver, recordType RecordType, name string) ([]string, error) {
	network := "ip"
	switch recordType {
	case RecordTXT:
		return resolver.LookupTXT(ctx, name)
	case RecordCNAME:
		canonical, err := resolver.LookupCNAME(ctx, name)
		// A name that is no alias is given back as its own canonical name.
		if strings.EqualFold(strings.TrimSuffix(canonical, "."), strings.TrimSuffix(name, ".")) {
			return nil, err
		}
		return []string{canonical}, err
	case RecordMX:
		records, err := resolver.LookupMX(ctx, name)
		return texts(records, func(record *net.MX) string { return record.Host }), err
	case RecordNS:
		records, err := resolver.LookupNS(ctx, name)
		return texts(records, func(record *net.NS) string { return record.Host }), err
	case RecordSRV:
		_, records, err := resolver.LookupSRV(ctx, "", "", name)
		return texts(records, func(record *net.SRV) string { return record.Target }), err
	case RecordA:
		network = "ip4"
	case RecordAAAA:
		network = "ip6"
	}
	addresses, err := resolver.LookupNetIP(ctx, network, name)
	return texts(addresses, func(address netip.Addr) string { return address.Unmap().String() }), err
}

func texts[Record any](records []Record, text func(Record) string) []string {
	result := make([]string, len(records))
	for i, record := range records {
		result[i] = text(record)
	}
	return result
}
