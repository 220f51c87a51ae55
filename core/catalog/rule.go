package catalog

import (
	"regexp"
	"sync"
	"unicode/utf8"

	"arcadedb/core/fault"
	"arcadedb/core/value"
)

// Rule is a declared property, ready to apply to values.
type Rule struct {
	*Property
	value.Converter
	Column value.Name

	owner       string
	least, most value.Value
	pattern     *regexp.Regexp
	initial     value.Value
	formula     func() func() value.Value
}

// CompileFormula turns a default's SQL into a function that any goroutine may call. The package that knows SQL sets it.
var CompileFormula = func(text string) func() value.Value {
	panic(fault.New(fault.Unsupported, "the default %s needs the SQL engine, which this program lacks", text))
}

// NewRule returns the rule of a property. owner names its type in messages.
func NewRule(owner string, p *Property) *Rule {
	r := &Rule{Property: p, Converter: p.Type.Converter(p.Of), Column: value.NameOf(p.Name), owner: owner}
	r.least, r.most = r.bound(p.Min), r.bound(p.Max)
	if p.Regexp != "" {
		var err error
		if r.pattern, err = regexp.Compile("^(?:" + p.Regexp + ")$"); err != nil {
			fault.Raise(fault.Schema, "the pattern of %s is not valid: %v", r, err)
		}
	}
	if p.Default != nil {
		r.initial = r.Apply(value.OfString(*p.Default))
	} else if p.Formula != "" {
		r.formula = sync.OnceValue(func() func() value.Value { return CompileFormula(p.Formula) })
	}
	return r
}

func (r *Rule) String() string { return r.owner + "." + r.Name }

func (r *Rule) boundsLength() bool { return !r.Kind.IsNumber() && !r.Kind.IsTime() }

func (r *Rule) bound(text string) value.Value {
	if text == "" {
		return value.Nil
	}
	converter := r.Converter
	if r.Kind == value.Bool || r.Kind == value.Link || r.Type == value.TypeEmbedded {
		fault.Raise(fault.Schema, "%s is %s, which has no minimum or maximum", r, r.Type)
	} else if r.boundsLength() {
		converter = value.TypeLong.Converter("")
	}
	bound, ok := converter.Convert(value.OfString(text))
	if !ok {
		fault.Raise(fault.Schema, "%q cannot be the minimum or maximum of %s, which is %s", text, r, r.Type)
	}
	return bound
}

// Constrains reports whether the rule asks more of a value than its data type.
func (r *Rule) Constrains() bool {
	return r.NotNull || !r.least.IsNull() || !r.most.IsNull() || r.pattern != nil
}

// Apply returns v in the property's data type, or raises an error if it does not fit or breaks a constraint.
func (r *Rule) Apply(v value.Value) value.Value {
	converted, ok := r.Convert(v)
	if !ok {
		fault.Raise(fault.Validation, "the %s %s does not fit %s, which is %s", v.Kind(), v.Quoted(), r, r.Type)
	}
	if r.Constrains() {
		r.check(converted)
	}
	return converted
}

func (r *Rule) check(v value.Value) {
	if v.IsNull() {
		if r.NotNull && v.Kind() == value.Null {
			fault.Raise(fault.Validation, "%s may not be null", r)
		}
		return
	}
	measure, what := v, ""
	if r.boundsLength() {
		length := utf8.RuneCountInString(v.Text())
		if v.Kind() != value.String {
			length = len(v.Text()) + len(v.List()) + len(v.Map())
		}
		measure, what = value.OfInt(length), "the length of "
	}
	if !r.least.IsNull() && value.Order(measure, r.least) < 0 {
		fault.Raise(fault.Validation, "%s%s is below the minimum of %s, which is %s", what, v.Quoted(), r, r.least)
	}
	if !r.most.IsNull() && value.Order(measure, r.most) > 0 {
		fault.Raise(fault.Validation, "%s%s is above the maximum of %s, which is %s", what, v.Quoted(), r, r.most)
	}
	if r.pattern != nil && !r.pattern.MatchString(v.String()) {
		fault.Raise(fault.Validation, "%s does not match the pattern of %s, which is %s", v.Quoted(), r, r.Regexp)
	}
}

// Initial is Apply for a new record, which gets the default in place of null and must have what is mandatory.
func (r *Rule) Initial(v value.Value) value.Value {
	if v.IsNull() && r.Default != nil {
		return r.initial
	} else if v.IsNull() && r.formula != nil {
		if made := r.formula()(); !made.IsNull() {
			v = made
		}
	}
	r.Require(v)
	return r.Apply(v)
}

// Require raises an error if a value is absent and must not be.
func (r *Rule) Require(v value.Value) {
	if r.Mandatory && v.Kind() == value.Absent {
		fault.Raise(fault.Validation, "%s is mandatory, and has no value", r)
	}
}

// Nests reports whether the property holds documents or links of some type, which the rule alone cannot check.
func (r *Rule) Nests() bool { return r.Type == value.TypeEmbedded || r.Of != "" && !r.Of.IsKnown() }
