package sql

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"arcadedb/core"
	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
	"arcadedb/query/syntax"
)

// routine binds a statement about a trigger, a defined function or a materialized view.
func (b *binder) routine(r *routine, at int) (plan.Node, plan.Output) {
	switch {
	case r.Trigger != nil:
		return b.createTrigger(r.Trigger)
	case r.DropTrigger != nil:
		return b.command("drop trigger", at, func(_ context.Context, tx *core.Tx, _ []value.Value) report {
			return report{}.text("triggerName", r.DropTrigger.Name.Text).flag("dropped", dropObject(tx, core.TriggerKind, r.DropTrigger))
		})
	case r.Function != nil:
		return b.defineFunction(r.Function)
	case r.Deleted != nil:
		return b.command("delete function", at, func(_ context.Context, tx *core.Tx, _ []value.Value) report {
			tx.DropObject(functionKind, r.Deleted[0].Text+"."+r.Deleted[1].Text)
			return report{}.text("libraryName", r.Deleted[0].Text).text("functionName", r.Deleted[1].Text)
		})
	case r.View != nil:
		return b.createView(r.View)
	case r.Refresh != nil:
		return b.refreshing("refresh materialized view", r.Refresh, func(*core.Tx) (report, bool) { return nil, true })
	case r.Alter != nil:
		mode := b.refreshSettings(r.Mode)
		return b.command("alter materialized view", at, func(_ context.Context, tx *core.Tx, _ []value.Value) report {
			view := *objectNamed(tx.Catalog(), core.ViewKind, r.Alter.Text)
			view.Settings = maps.Clone(view.Settings)
			maps.Copy(view.Settings, mode)
			tx.PutObject(view)
			return report{}.text("name", view.Name).text("refreshMode", mode["mode"])
		})
	}
	return b.command("drop materialized view", at, func(_ context.Context, tx *core.Tx, _ []value.Value) report {
		dropped := dropObject(tx, core.ViewKind, r.DropView)
		if dropped {
			tx.DropType(tx.Catalog().Named(r.DropView.Name.Text))
		}
		return report{}.text("name", r.DropView.Name.Text).flag("dropped", dropped)
	})
}

func objectNamed(c *catalog.Catalog, kind, name string) *catalog.Object {
	found := c.Object(kind, name)
	if found == nil {
		var names []string
		for _, o := range c.Objects(kind) {
			names = append(names, o.Name)
		}
		fault.Raise(fault.Schema, "there is no %s %q%s", kind, name, fault.Suggest(name, names))
	}
	return found
}

func dropObject(tx *core.Tx, kind string, d *dropped) bool {
	if d.IfExists && tx.Catalog().Object(kind, d.Name.Text) == nil {
		return false
	}
	tx.DropObject(kind, objectNamed(tx.Catalog(), kind, d.Name.Text).Name)
	return true
}

// isNew reports whether a name is free, and raises an error if it is not but must be.
func isNew(tx *core.Tx, kind, name string, mayExist bool) bool {
	exists := tx.Catalog().Object(kind, name) != nil
	if exists && !mayExist {
		fault.Raise(fault.Schema, "the %s %q exists already", kind, name)
	}
	return !exists
}

// bodyOf returns the text of a trigger or a function, which must parse if it is SQL.
func (b *binder) bodyOf(body syntax.Token, language *name, others ...string) string {
	text := b.Constant(body.Expr).String()
	if slices.Contains(others, strings.ToLower(language.Text)) {
		return text
	} else if !strings.EqualFold(language.Text, "sql") {
		fault.RaiseAt(language.At, fault.Unsupported, "%s is not supported here; write it in SQL, or register a Python function", language.Text)
	}
	source, err := Dialect.Scan(text)
	if err == nil {
		err = fault.Try(func() { scripts.Parse(source) })
	}
	if err != nil {
		fault.RaiseAt(body.At, fault.Syntax, "in its body, %s", source.Locate(fault.From(err)).Message)
	}
	return text
}

func (b *binder) createTrigger(t *newTrigger) (plan.Node, plan.Output) {
	body, when := b.bodyOf(t.Body, &t.Language), strings.ToUpper(t.Timing+" "+t.Event)
	if strings.HasSuffix(when, "READ") {
		fault.RaiseAt(t.Name.At, fault.Unsupported, "a trigger on READ is not supported, since records are read a column at a time")
	}
	return b.command("create trigger", t.Name.At, func(_ context.Context, tx *core.Tx, _ []value.Value) report {
		if !isNew(tx, core.TriggerKind, t.Name.Text, t.IfNew) {
			return report{}.text("name", t.Name.Text).flag("created", false)
		}
		trigger := catalog.Object{Kind: core.TriggerKind, Name: t.Name.Text,
			Settings: map[string]string{"when": when, "type": fmt.Sprint(tx.Catalog().Named(t.Type.Text).ID), "body": body}}
		tx.PutObject(trigger)
		return describeTrigger(tx.Catalog(), &trigger).flag("created", true)
	})
}

func describeTrigger(c *catalog.Catalog, trigger *catalog.Object) report {
	timing, event, _ := strings.Cut(trigger.Settings["when"], " ")
	row := report{}.text("name", trigger.Name).text("timing", timing).text("event", event).text("actionType", "SQL")
	for _, t := range core.TypesIn(c, trigger.Settings["type"]) {
		row = row.text("typeName", t.Name)
	}
	return row
}

func describeTriggers(view *core.View) (rows []value.Value) {
	for _, trigger := range view.Catalog().Objects(core.TriggerKind) {
		rows = append(rows, value.OfMap(describeTrigger(view.Catalog(), trigger).text("actionCode", trigger.Settings["body"])))
	}
	return rows
}

func (b *binder) createView(v *newView) (plan.Node, plan.Output) {
	b.read = nil
	b.query(v.Query.query)
	b.PinTokens(v.Query.first, v.Query.last)
	written := b.Source.Written(&syntax.Expr{First: v.Query.first, Last: v.Query.last})
	source, err := Dialect.Scan(written)
	if fault.Check(err); source.Placeholders > 0 {
		fault.RaiseAt(v.Query.first, fault.Query, "a view keeps its query but no parameters; write their values into it")
	}
	settings, sources := b.refreshSettings(v.Mode), slices.Compact(slices.Sorted(slices.Values(b.read)))
	if settings["query"] = written; leavesItsSources(source, b.Library) {
		settings["reach"] = "any"
	}
	return b.refreshing("create materialized view", &v.Name, func(tx *core.Tx) (report, bool) {
		if !isNew(tx, core.ViewKind, v.Name.Text, v.IfNew) {
			return report{}.flag("created", false), false
		}
		view := catalog.Object{Kind: core.ViewKind, Name: v.Name.Text, Settings: maps.Clone(settings)}
		for _, source := range sources {
			if t := tx.Catalog().Find(source); t != nil {
				view.Settings["sources"] += fmt.Sprint(t.ID, " ")
			}
		}
		tx.CreateType(view.Name, catalog.Document)
		tx.PutObject(view)
		return report{}.flag("created", true), true
	})
}

// leavesItsSources reports whether a query may read types that it does not name, over an edge or a link or in a function.
func leavesItsSources(query *syntax.Source, library *functions.Library) bool {
	for i, token := range query.Tokens[:len(query.Tokens)-1] { // the last is the end
		word, next := strings.ToLower(token.Value), query.Tokens[i+1].Value
		isMember := i > 0 && query.Tokens[i-1].Value == "."
		switch {
		case next == "(" && (functions.Steps[word] != nil || strings.Contains(word, ".") || followers[word]),
			isMember && i > 1 && library.Function(strings.Trim(query.Tokens[i-2].Value, "`")+"."+strings.Trim(word, "`")) != nil,
			isMember && next != "(", word == "match", word == "traverse", word == ":" && next == "{":
			return true
		}
	}
	return false
}

var followers = syntax.Words("outv,inv,bothv,expand,shortestpath,dijkstra,astar")

// SourcesOf returns the types whose changes a view follows.
func SourcesOf(c *catalog.Catalog, view *catalog.Object) []*catalog.Type {
	sources := core.TypesIn(c, view.Settings["sources"])
	if view.Settings["reach"] == "any" {
		for t := range c.Types() {
			if c.Object(core.ViewKind, t.Name) == nil {
				sources = append(sources, t)
			}
		}
	}
	return sources
}

// refreshing plans an action, and then fills the view anew if that asks for it.
func (b *binder) refreshing(operation string, view *name, first func(tx *core.Tx) (_ report, fill bool)) (plan.Node, plan.Output) {
	node := &plan.Command{Slot: b.Slot("report"), Label: operation, At: view.At}
	node.Nests = func(env *functions.Env, tx *core.Tx) []value.Value {
		row, fill := first(tx)
		if fill {
			inside, quoted := env.Host.Nest("the view "+view.Text, nil, tx), syntax.Quote(view.Text)
			defer inside.Close()
			query := objectNamed(tx.Catalog(), core.ViewKind, view.Text).Settings["query"]
			tx.FillView(view.Text, func() {
				inside.RowsIn(env.Context, env.Warn, "sqlscript", "DELETE FROM "+quoted+";\nINSERT INTO "+quoted+" FROM (\n"+query+"\n); RETURN []", nil).Close()
			})
		}
		return []value.Value{value.OfMap(append(report{}.text("operation", operation).text("name", view.Text), row...))}
	}
	return node, plan.Output{Element: node.Slot}
}

func (b *binder) refreshSettings(m *refreshMode) map[string]string {
	switch {
	case m == nil:
		return map[string]string{"mode": "MANUAL", "interval": "0"}
	case m.Every == nil:
		return map[string]string{"mode": strings.ToUpper(m.Mode), "interval": "0"}
	}
	unit := map[byte]time.Duration{'s': time.Second, 'm': time.Minute, 'h': time.Hour}[strings.ToLower(m.Unit)[0]]
	n, whole := b.Constant(m.Every.Expr).AsInt()
	if !whole || n < 1 || n > 1_000_000 {
		fault.RaiseAt(m.Every.At, fault.Query, "EVERY takes a whole number from 1 to 1,000,000")
	}
	return map[string]string{"mode": "PERIODIC", "interval": fmt.Sprint(n * unit.Milliseconds())}
}

// RefreshOf returns whether a view follows its sources, and how long it may lag behind them.
func RefreshOf(view *catalog.Object) (follows bool, lag time.Duration) {
	millis, _ := strconv.ParseInt(view.Settings["interval"], 10, 64) // it was written as a number
	return view.Settings["mode"] != "MANUAL", milliseconds(millis)
}

func describeViews(view *core.View) (rows []value.Value) {
	for _, v := range view.Catalog().Objects(core.ViewKind) {
		var sources []value.Value
		for _, t := range core.TypesIn(view.Catalog(), v.Settings["sources"]) {
			sources = append(sources, value.OfString(t.Name))
		}
		_, lag := RefreshOf(v)
		rows = append(rows, value.OfMap(report{}.text("name", v.Name).text("backingType", v.Name).text("query", v.Settings["query"]).
			text("refreshMode", v.Settings["mode"]).with("refreshInterval", value.OfInt(lag.Milliseconds())).
			with("sourceTypes", value.OfList(sources)).text("status", "VALID")))
	}
	return rows
}
