package chrono

import (
	"errors"
	"math/rand/v2"
	"testing"
	"time"

	"arcadedb/core/fault"
)

func must[T any](result T, err error) T {
	fault.Check(err)
	return result
}

func TestTheCalendarEndsWhereItSays(t *testing.T) {
	if first, last := dayNumber(-lastYear, 1, 1), dayNumber(lastYear, 12, 31); first != firstDay || last != lastDay {
		t.Errorf("the days are from %d to %d", first, last)
	}
}

func TestEveryWayToSpellADateAgreesWithPackageTime(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		want := time.Unix(random.Int64N(4e9), random.Int64N(1e9)).In(must(time.LoadLocation("Australia/Lord_Howe")))
		m := OfInstant(want.Unix(), int64(want.Nanosecond()), Zone{}).In(must(ParseZone("Australia/Lord_Howe")))
		if text := m.String(); text != want.Format(time.RFC3339Nano)+"[Australia/Lord_Howe]" || must(Parse(text, DateTime)) != m {
			t.Fatalf("%s is written or read wrongly as %s", want, text)
		}
		for _, pattern := range []string{"YYYY-'W'ww-e", "YYYY'W'wwe", "yyyyDDD", "yyyy-DDD", "yyyyMMdd"} {
			p := must(NewPattern(pattern))
			if text := p.Format(m); must(Parse(text, Date)) != m.As(Date) || must(p.Parse(text)) != m.As(Date) {
				t.Fatalf("%s is written or read wrongly as %s", want, text)
			}
		}
	}
}

func TestAddingWhatIsBetweenArrives(t *testing.T) {
	random, zone := rand.New(rand.NewPCG(3, 4)), must(ParseZone("America/New_York"))
	for i := range 5000 {
		span := int64(1) << (10 + i%24)
		at := func() Moment {
			return OfInstant(1_615_705_200+random.Int64N(span)-span/2, random.Int64N(1e9), Zone{}).In(zone)
		}
		from, to := at(), at()
		for _, unit := range []Unit{{}, Seconds} {
			if d := Between(from, to, unit); from.Plus(d) != to || must(ParseDuration(d.String())) != d || d.Negated().Negated() != d {
				t.Fatalf("%s + %s is %s, want %s", from, d, from.Plus(d), to)
			}
		}
	}
}

func TestPatterns(t *testing.T) {
	m := must(Parse("2031-05-06T00:08:09.012+02:00[Europe/Paris]", DateTime))
	for _, c := range [][3]string{
		{"EEE, d MMM yy h:mm a Z", "Tue, 6 May 31 12:08 AM +0200", "2031-05-06T00:08:00+02:00"},
		{"EEEE dd MMMM yyyy 'o''clock' kk", "Tuesday 06 May 2031 o'clock 24", "2031-05-06T00:00:00"},
		{"yyyyMMddHHmmssSSSX", "20310506000809012+02", "2031-05-06T00:08:09.012+02:00"},
		{"YYYY-MM-dd'T'HH:mmXXX'['VV']'", "2031-05-06T00:08+02:00[Europe/Paris]", "2031-05-06T00:08:00+02:00[Europe/Paris]"},
		{"yyyy年M月", "2031年5月", "2031-05-01"}, {"K:mm:ss.SS", "0:08:09.01", "00:08:09.01"},
	} {
		p := must(NewPattern(c[0]))
		if text := p.Format(m); text != c[1] {
			t.Errorf("%s writes %s, want %s", c[0], text, c[1])
		} else if read := must(p.Parse(text)).String(); read != c[2] {
			t.Errorf("%s reads %s, want %s", c[0], read, c[2])
		}
	}
	for _, c := range [][2]string{{"dd/MM/yyyy", "31/04/2031"}, {"dd/MM/yyyy", "01/04/31"}, {"dd/MM/yyyy", "01/04/2031 "},
		{"EEE yyyy-MM-dd", "Mon 2031-05-06"}, {"hh a", "13 PM"}, {"MM-dd", "05-06"}} {
		if read, err := must(NewPattern(c[0])).Parse(c[1]); err == nil {
			t.Errorf("%s reads %q as %s", c[0], c[1], read)
		}
	}
}

func TestEveryLinkedZoneExists(t *testing.T) {
	for _, link := range links {
		if _, err := ParseZone(link.zone); err != nil {
			t.Error(err)
		}
	}
}

// FuzzText holds that any text is refused as the user's mistake, or is a value whose own text reads back the same.
func FuzzText(f *testing.F) {
	for _, text := range []string{"2031-05-06T07:08:09.5+02:00[Europe/Paris]", "-999999999-W01-1", "2031-Q2-36", "T0708-0130", "",
		"P1Y-2.5M3WT-0,5S", "-P9223372036854775807D", "P2012-02-02T14:37:21.545", "2031-03-30T02:30[Europe/Paris]"} {
		f.Add(text, "yyyy-MM-dd'T'HH:mm:ss.SXXX'['VV']'")
	}
	f.Fuzz(func(t *testing.T, text, pattern string) {
		err := fault.Try(func() {
			p, _ := NewPattern(pattern)
			if p != nil {
				_, _ = p.Parse(text) // it must only not crash
			}
			for _, form := range []Form{DateTime, Time} {
				m, err := Parse(text, form)
				if err != nil {
					continue
				} else if again, err := Parse(m.String(), form); again != m || err != nil {
					t.Errorf("%q is %s, which reads as %s, %v", text, m, again, err)
				} else if p != nil {
					p.Format(m)
				}
			}
			if d, err := ParseDuration(text); err == nil && must(ParseDuration(d.String())) != d {
				t.Errorf("%q is %s, which reads back otherwise", text, d)
			}
		})
		if errors.Is(err, fault.Internal) {
			t.Error(err)
		}
	})
}
