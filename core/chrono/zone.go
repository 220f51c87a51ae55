package chrono

import (
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // read only where the system has no zones

	"arcadedb/core/fault"
)

// Zone is an offset in seconds east of UTC and, if it follows the rules of a place, the IANA name of that.
type Zone struct {
	Offset int32
	Name   string
}

const (
	greatestOffset  = 18 * 3600
	longestZoneName = 64
	// noOffset is that of a named zone until it is applied to a moment.
	noOffset = 1 << 30
)

var locations sync.Map // by name

func locationOf(name string) (*time.Location, error) {
	if known, ok := locations.Load(name); ok {
		return known.(*time.Location), nil
	}
	// A name becomes a path, and only its one spelling may enter the cache.
	if name != "" && len(name) <= longestZoneName && name[0] >= 'A' && name[0] <= 'Z' && name != "Local" &&
		!strings.ContainsAny(name, `.\`) && !strings.Contains(name, "//") {
		if location, err := time.LoadLocation(rulesOf(name)); err == nil {
			locations.Store(strings.Clone(name), location)
			return location, nil
		}
	}
	return nil, fault.New(fault.Query, "there is no time zone %.64q; write one as 'Europe/Paris', '+01:00' or 'Z'", name)
}

// ParseZone reads an offset or a zone's name. The offset of a named zone is settled by At, In or Placed.
func ParseZone(text string) (Zone, error) {
	s := scanner{rest: text}
	if s.accept("UTC") || s.accept("GMT") {
		if s.rest == "" {
			return Zone{Name: strings.Clone(text)}, nil
		}
	}
	if offset, ok := s.offset(); ok && s.done() {
		return Zone{Offset: offset}, nil
	}
	_, err := locationOf(text)
	return Zone{noOffset, strings.Clone(text)}, err
}

// At returns the zone with the offset that it has at an instant.
func (z Zone) At(seconds int64) Zone {
	if z.Name != "" {
		location, err := locationOf(z.Name)
		fault.Check(err)
		_, offset := time.Unix(seconds, 0).In(location).Zone()
		z.Offset = int32(offset)
	}
	return z
}

// String returns the zone's name, or else its offset.
func (z Zone) String() string {
	if z.Name != "" {
		return z.Name
	}
	return string(appendOffset(nil, z.Offset))
}
