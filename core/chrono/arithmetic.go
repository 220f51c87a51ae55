package chrono

// Plus returns a later moment. Months and days move the calendar, and keep the time of day where a zone changes its
// offset; seconds are time that passes. A date takes only whole days of them, and a time of day wraps around.
func (m Moment) Plus(d Duration) Moment {
	days, seconds := FloorDivide(d.Seconds, SecondsPerDay)
	if !m.Form.Has(HasDate) {
		m.Nanos = (m.Nanos + seconds*NanosPerSecond + d.Nanos) % NanosPerDay
		return m
	}
	if m = m.plusMonths(d.Months).plusDays(d.Days); m.Form == Date {
		if days < 0 && (seconds != 0 || d.Nanos != 0) {
			days++
		}
		return m.plusDays(days)
	} else if m.Form.Has(HasZone) && (d.Months != 0 || d.Days != 0) {
		m = m.Placed(m.Zone)
	}
	instant, nanos := m.plusDays(days).Instant()
	return OfInstant(instant+seconds, nanos+d.Nanos, m.Zone).In(m.Zone).As(m.Form).Checked()
}

func (m Moment) plusMonths(months int64) Moment {
	if !isSmall(months) {
		outOfRange()
	} else if months != 0 {
		year, month, day := m.date()
		m.Days = clampedDay(year, month+months, day)
	}
	return m.Checked()
}

func (m Moment) plusDays(days int64) Moment {
	m.Days += days // a sum that wraps around is far outside the calendar too
	return m.Checked()
}

// aligned gives two moments one form and zone. Each takes from the other a date or a zone that it lacks.
func aligned(from, to Moment) (Moment, Moment) {
	complete := func(m, other Moment) Moment {
		if !m.Form.Has(HasDate) {
			m.Days = other.Days
		}
		if !m.Form.Has(HasZone) {
			m = m.Placed(other.Zone)
		}
		m.Form = DateTime
		return m
	}
	from, to = complete(from, to), complete(to, from)
	return from, to.In(from.Zone)
}

// Between returns the time from one moment to another in whole Months, whole Days or Seconds with their fraction.
// With the zero Unit it has all three, the largest first.
func Between(from, to Moment, unit Unit) (d Duration) {
	dated := (from.Form & to.Form).Has(HasDate)
	from, to = aligned(from, to)
	if dated && (unit == Months || unit == Unit{}) {
		d.Months = monthsBetween(from, to)
	}
	if dated && (unit == Days || unit == Unit{}) {
		start := from.plusMonths(d.Months)
		d.Days = lastWholeDay(start, to).Days - start.Days
	}
	if unit == Months || unit == Days {
		return d
	}
	start, startNanos := from.Plus(d).Instant()
	end, endNanos := to.Instant()
	return d.Plus(Duration{Seconds: end - start, Nanos: endNanos - startNanos})
}

// lastWholeDay moves a moment towards the start, to the date on which the last whole day since then ends.
func lastWholeDay(start, m Moment) Moment {
	if m.Days > start.Days && m.Nanos < start.Nanos {
		m.Days--
	} else if m.Days < start.Days && m.Nanos > start.Nanos {
		m.Days++
	}
	return m
}

func monthsBetween(from, to Moment) int64 {
	const slots = 32 // more than any month has days
	position := func(m Moment) int64 {
		year, month, day := m.date()
		return (12*year+month)*slots + day
	}
	return (position(lastWholeDay(from, to)) - position(from)) / slots
}
