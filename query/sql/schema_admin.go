package sql

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"arcadedb/core"
	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
	"arcadedb/query/syntax"
)

func (b *binder) alterDatabase(s *alterDatabase) (plan.Node, plan.Output) {
	name := strings.Join(syntax.Texts(s.Name), ".")
	for _, known := range []string{catalog.DateFormat, catalog.DateTimeFormat} {
		if strings.EqualFold(name, known) || strings.EqualFold("arcadedb."+name, known) {
			name = known
		}
	}
	if !strings.HasPrefix(name, "arcadedb.") {
		fault.RaiseAt(s.Name[0].At, fault.Query, "there is no setting %s; their names start with arcadedb., as in `%s`", name, catalog.DateFormat)
	}
	b.refuseNames(s.Value.Expr)
	return b.command("alter database", s.Name[0].At, func(_ context.Context, tx *core.Tx, args []value.Value) report {
		old := value.Nil
		if text := tx.Catalog().Setting(name); text != "" {
			old = value.OfString(text)
		}
		if args[0].IsNull() {
			tx.DropObject(catalog.SettingKind, name)
		} else {
			tx.PutObject(catalog.NewSetting(name, strings.Clone(args[0].String())))
		}
		return report{}.text("attribute", name).with("oldValue", old).with("newValue", args[0])
	}, b.Expr(s.Value.Expr))
}

// checkDatabase repairs nothing: a fault is an error, since no transaction can leave one.
func (b *binder) checkDatabase(s *databaseCheck) (plan.Node, plan.Output) {
	types, buckets := b.labels(s.Types), b.labels(s.Buckets)
	var records []value.Value
	for _, record := range s.Records {
		records = append(records, b.Constant(record.Expr))
	}
	node := &plan.Command{Slot: b.Slot("report"), Label: "check database"}
	node.Read = func(ctx context.Context, view *core.View) []value.Value {
		c := view.Catalog()
		var chosen []catalog.TypeID
		for _, name := range types {
			chosen = append(chosen, c.Named(name).Family...)
		}
		for _, name := range buckets {
			chosen = append(chosen, c.Bucket(name).Owner)
		}
		for _, record := range records {
			rid := functions.RIDOf(record)
			if !view.Exists(rid) {
				panic(core.NotFound(rid))
			}
			chosen = append(chosen, view.TypeOf(rid).ID)
		}
		return []value.Value{value.OfMap(describeCheck(ctx, view, chosen))}
	}
	return node, plan.Output{Element: node.Slot}
}

func describeCheck(ctx context.Context, view *core.View, chosen []catalog.TypeID) report {
	total, counts := view.Check(ctx, chosen...), map[catalog.Kind]int64{}
	for t := range view.Catalog().Types() {
		if chosen == nil || slices.Contains(chosen, t.ID) {
			counts[t.Kind] += view.Count(t.Alone())
		}
	}
	r := report{}.text("operation", "check database").number("totalRecords", total).text("result", "OK")
	for _, prefix := range []string{"totalActive", "totalAllocated"} {
		r = r.number(prefix+"Records", total).number(prefix+"Documents", counts[catalog.Document]).
			number(prefix+"Vertices", counts[catalog.Vertex]).number(prefix+"Edges", counts[catalog.Edge])
	}
	for _, none := range []string{"totalErrors", "totalWarnings", "totalCorruptedRecords", "totalDeletedRecords", "invalidLinks", "autoFix"} {
		r = r.number(none, 0)
	}
	for _, none := range []string{"warnings", "corruptedRecords", "corruptedIndexes", "rebuiltIndexes", "deletedRecordsAfterFix"} {
		r = r.texts(none, nil)
	}
	return r
}

// graphViewKind is that of the catalog's graph analytical views. They are only listed: the storage is such a view already.
const graphViewKind = "graph analytical view"

var graphViewLists = [...]string{"vertexTypes", "edgeTypes", "propertyFilter", "edgePropertyFilter"}

func (b *binder) graphView(s *graphView) (plan.Node, plan.Output) {
	verb, given, changes := strings.ToLower(s.Verb), map[string]string{}, report{}
	for i, names := range [...][]name{s.Vertices, s.Edges, s.Properties, s.EdgeProperties} {
		if names != nil {
			given[graphViewLists[i]] = strings.Join(syntax.Texts(names), "\x00")
		}
	}
	if s.Mode != "" {
		given["updateMode"], changes = strings.ToUpper(s.Mode), changes.text("updateMode", strings.ToUpper(s.Mode))
	}
	if s.Threshold != nil {
		threshold := functions.IntOf(b.Constant(s.Threshold.Expr))
		given["compactionThreshold"], changes = strconv.FormatInt(threshold, 10), changes.number("compactionThreshold", threshold)
	}
	return b.command(verb+" "+graphViewKind, s.Name.At, func(_ context.Context, tx *core.Tx, _ []value.Value) report {
		known, r := tx.Catalog().Object(graphViewKind, s.Name.Text), report{}.text("name", s.Name.Text)
		outcome := map[string]string{"create": "created", "drop": "dropped"}[verb]
		if missed := (known == nil) != (verb == "create"); missed && s.Lenient && outcome != "" {
			return r.flag(outcome, false)
		} else if missed {
			fault.Raise(fault.Schema, "%s %q %s", graphViewKind, s.Name.Text, map[bool]string{true: "does not exist", false: "already exists"}[known == nil])
		}
		switch verb {
		case "create":
			tx.PutObject(catalog.Object{Kind: graphViewKind, Name: s.Name.Text, Settings: given})
		case "drop":
			tx.DropObject(graphViewKind, s.Name.Text)
		case "alter":
			settings := map[string]string{}
			maps.Copy(settings, known.Settings)
			maps.Copy(settings, given)
			tx.PutObject(catalog.Object{Kind: graphViewKind, Name: s.Name.Text, Settings: settings})
			return append(r, changes...)
		default:
			return r.text("status", "READY")
		}
		return r.flag(outcome, true)
	})
}

func describeGraphViews(view *core.View) (rows []value.Value) {
	for _, o := range view.Catalog().Objects(graphViewKind) {
		r, lists := report{}.text("name", o.Name), [len(graphViewLists)][]string{}
		for i, key := range graphViewLists {
			lists[i] = strings.FieldsFunc(o.Settings[key], func(c rune) bool { return c == 0 })
			r = r.texts(key, lists[i])
		}
		threshold, _ := value.ParseNumber(cmp.Or(o.Settings["compactionThreshold"], "10000"))
		rows = append(rows, value.OfMap(r.text("updateMode", cmp.Or(o.Settings["updateMode"], "OFF")).with("compactionThreshold", threshold).
			text("status", "READY").number("nodeCount", countOf(view, catalog.Vertex, lists[0])).number("edgeCount", countOf(view, catalog.Edge, lists[1])).
			number("memoryUsageBytes", 0).number("buildDurationMs", 0)))
	}
	return rows
}

// countOf returns the records of a kind that are of the named types, or of any if none is named.
func countOf(view *core.View, kind catalog.Kind, names []string) (count int64) {
	for t := range view.Catalog().Types() {
		named := func(name string) bool { return slices.Contains(names, name) }
		if t.Kind == kind && (len(names) == 0 || slices.ContainsFunc(view.Catalog().NamesOf(t.Lineage), named)) {
			count += view.Count(t.Alone())
		}
	}
	return count
}
