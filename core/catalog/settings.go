package catalog

import (
	"arcadedb/core/chrono"
	"arcadedb/core/fault"
)

// SettingKind is the kind of the objects that ALTER DATABASE stores.
const SettingKind = "setting"

// The settings that have an effect.
const (
	DateFormat     = "arcadedb.dateFormat"
	DateTimeFormat = "arcadedb.dateTimeFormat"
)

// Setting returns the value of a setting, or "" if it has none.
func (c *Catalog) Setting(name string) string {
	if o := c.Object(SettingKind, name); o != nil {
		return o.Settings["value"]
	}
	return map[string]string{DateFormat: "yyyy-MM-dd", DateTimeFormat: "yyyy-MM-dd HH:mm:ss"}[name]
}

// NewSetting returns the object that gives a setting a value.
func NewSetting(name, text string) Object {
	if name == DateFormat || name == DateTimeFormat {
		if _, err := chrono.NewPattern(text); err != nil {
			fault.Raise(fault.Schema, "%s cannot be %q: %v", name, text, err)
		}
	}
	return Object{Kind: SettingKind, Name: name, Settings: map[string]string{"value": text}}
}

// DatePatterns returns the formats that the database was given for datetimes and dates, if any.
func (c *Catalog) DatePatterns() []*chrono.Pattern {
	c.link()
	return c.patterns
}

func (c *Catalog) datePatterns() (patterns []*chrono.Pattern) {
	for _, name := range [...]string{DateTimeFormat, DateFormat} {
		if c.Object(SettingKind, name) == nil {
			continue
		}
		if pattern, err := chrono.NewPattern(c.Setting(name)); err == nil {
			patterns = append(patterns, pattern)
		}
	}
	return patterns
}
