package exec

import (
	"slices"
	"strings"
	"unicode/utf8"

	"arcadedb/core/catalog"
	"arcadedb/core/column"
	"arcadedb/core/index"
	"arcadedb/core/value"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
)

// lookup is a lead with an index whose first column serves it.
type lookup struct {
	plan.Lead
	index *catalog.Index
}

// chooseLookups returns the first list of leads that indexes serve entirely, or nil.
func (a *access) chooseLookups(c *catalog.Catalog, t *catalog.Type, n *plan.Scan) []lookup {
	lists := slices.Clone(n.Leads)
	for i, hint := range n.Hints {
		if a.matching(i).ByItem {
			lists = append(lists, []plan.Lead{{Hint: hint}})
		}
	}
	for _, leads := range lists {
		var either []lookup
		for _, lead := range leads {
			if !lead.Prefix && lead.Part.Same(index.Part{}) {
				m := matchingOf(c, t, &lead.Hint)
				if lead.Part.IgnoreCase = m.IgnoresCase; m.ByItem {
					lead.Part.By = index.ByItem
				}
			}
			if at := slices.IndexFunc(t.AllIndexes, func(ix *catalog.Index) bool { return serves(ix, &lead) }); at >= 0 {
				either = append(either, lookup{lead, t.AllIndexes[at]})
			}
		}
		if len(either) == len(leads) {
			return either
		}
	}
	return nil
}

func serves(ix *catalog.Index, lead *plan.Lead) bool {
	if lead.Prefix || !lead.IsEquality() {
		return len(lead.Part.Path) == 0 && ix.Orders(0, lead.Name)
	}
	part := ix.Part(0)
	part.IgnoreCase = part.IgnoreCase && lead.Part.IgnoreCase // which does no harm where it is not needed
	return ix.Spec.Columns[0] == value.NameOf(lead.Name) && part.Same(lead.Part) &&
		(ix.Kind == catalog.Ordered || ix.Kind == catalog.Hash && len(ix.Properties) == 1)
}

// findByLeads lists the candidates for the current row. It reports false if a scan is needed, or would be faster.
func (o *scan) findByLeads() bool {
	for i := range o.access.either {
		if l := &o.access.either[i]; !o.findByLead(l, o.leads[l.Value].at(o.row)) {
			o.listed = o.listed[:0]
			return false
		}
	}
	o.sortListed()
	return true
}

func (o *scan) findByLead(l *lookup, given value.Value) bool {
	stored, spec := o.kindOfPart(l), &l.index.Spec
	find := func(keys index.Range) bool { return o.findKeys(l.index, &keys, false) }
	if l.Prefix {
		prefix := given.Text()
		if end := strings.IndexAny(prefix, `%?\`); end >= 0 && l.Pattern {
			prefix = prefix[:end]
		}
		return stored == value.String && given.Kind() == value.String && prefix != "" &&
			find(spec.Between(nil, value.OfString(prefix), value.OfString(prefix+"\xff")))
	}
	wanted := []value.Value{given}
	if l.AnyOf {
		wanted = functions.Members(given)
	}
	for _, item := range wanted {
		key, ok := keyOfLead(item, l, stored)
		switch {
		case !ok:
		case l.IsEquality():
			ok = find(spec.Probe([]value.Value{key}))
		case l.Accepts.Has(1):
			ok = find(spec.Between(nil, key, value.Nil))
		default:
			ok = find(spec.Between(nil, value.Nil, key))
		}
		if !ok {
			return false
		}
	}
	return len(wanted) > 0 && (len(l.Part.Path) == 0 || find(spec.Probe([]value.Value{index.Beyond})))
}

// keyOfLead is probe for a lead. It leaves nulls and collections to a scan, since each operator has its own way with them.
func keyOfLead(v value.Value, l *lookup, stored value.Kind) (value.Value, bool) {
	switch {
	case v.IsNull() || v.Kind() == value.List || v.Kind() == value.Map:
		return v, false
	case l.Part.IgnoreCase && strings.ContainsFunc(v.Text(), func(r rune) bool { return r >= utf8.RuneSelf }):
		return v, false // toLowerCase() knows more of other alphabets than an index does
	case stored == value.Absent && v.Kind() == value.String && l.IsEquality():
		return v, !l.Coerces || !slices.ContainsFunc([]value.Kind{value.Int, value.DateTime, value.Link, value.Bool}, func(kind value.Kind) bool {
			return functions.Coerce(v, kind).Kind() != value.String
		})
	}
	return probe(v, &l.Hint, stored)
}

// kindOfPart returns the kind of what an index has for a lead, or Absent if that is not known.
func (o *scan) kindOfPart(l *lookup) value.Kind {
	switch rule := o.t.Rule(l.index.Spec.Columns[0]); {
	case l.Part.By == index.ByKey:
		return value.String
	case !l.Part.IsDerived():
		return o.kindOf(l.index.Spec.Columns[0])
	case rule != nil && (len(l.Part.Path) == 0 || len(l.Part.Path) == 1 && rule.Kind == value.Map && l.Part.By == ""):
		return rule.ItemKind()
	}
	return value.Absent
}

// kindOf returns the kind of the values that a property has, or Absent if that is not known.
func (o *scan) kindOf(name value.Name) value.Kind {
	if o.t != nil && o.t.Rule(name) != nil && o.t.Rule(name).Kind != value.Absent {
		return o.t.Rule(name).Kind
	} else if kind := o.view.KindOf(o.buckets, name); kind != column.Mixed {
		return kind
	}
	return value.Absent
}
