package source

import (
	"net/netip"
	"slices"
)

func prefixes(texts ...string) (all []netip.Prefix) {
	for _, text := range texts {
		all = append(all, netip.MustParsePrefix(text))
	}
	return all
}

var (
	// special are the ranges of IANA's special-purpose registries that netip has no test for.
	special = prefixes("0.0.0.0/8", "100.64.0.0/10", "192.0.0.0/24", "192.0.2.0/24", "192.88.99.0/24", "198.18.0.0/15",
		"198.51.100.0/24", "203.0.113.0/24", "240.0.0.0/4", "2001::/23", "2001:db8::/32", "3fff::/20")
	// All public IPv6 addresses are in global6. Those in the other two carry an IPv4 address, which a gateway dials.
	global6, nat64, sixToFour = netip.MustParsePrefix("2000::/3"), netip.MustParsePrefix("64:ff9b::/96"), netip.MustParsePrefix("2002::/16")
)

// isPublic reports whether an address is one of the Internet at large.
func isPublic(address netip.Addr) bool {
	address = address.Unmap().WithZone("")
	switch octets := address.As16(); {
	case nat64.Contains(address):
		return isPublic(netip.AddrFrom4([4]byte(octets[12:])))
	case sixToFour.Contains(address):
		return isPublic(netip.AddrFrom4([4]byte(octets[2:6])))
	case address.Is6() && !global6.Contains(address):
		return false
	}
	return address.IsGlobalUnicast() && !address.IsPrivate() &&
		!slices.ContainsFunc(special, func(p netip.Prefix) bool { return p.Contains(address) })
}
