package query

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"arcadedb/core/value"
	"arcadedb/query/functions"
)

// generator makes one random query, and answers it from the model by nested loops. It calls each function's own
// definition on one value at a time, and shares nothing else with the engine.
type generator struct {
	*model
	cypher    bool
	grouped   bool // the query aggregates, or is DISTINCT
	language  *functions.Language
	variables []string
	arguments []value.Entry
}

type binding map[string]*record

// term is an expression's text and its meaning.
type term struct {
	text string
	eval func(binding) value.Value
}

func (g *generator) constant(v value.Value) term {
	name := fmt.Sprintf("p%d_", len(g.arguments))
	g.arguments = append(g.arguments, value.Entry{Key: name, Value: v})
	return term{"$" + name, func(binding) value.Value { return v }}
}

// inlined returns a text with literals for its parameters, where there is one.
func (g *generator) inlined(text string) string {
	for _, argument := range g.arguments {
		if spelled := literal(argument.Value); !strings.Contains(spelled, "NaN") && !strings.Contains(spelled, "Inf") {
			text = strings.ReplaceAll(text, "$"+argument.Key, spelled)
		}
	}
	return text
}

func (g *generator) apply(operator string, a, b term) term {
	f := g.language.Operators[strings.ToLower(operator)]
	return term{"(" + a.text + " " + operator + " " + b.text + ")", func(row binding) value.Value {
		return f.Call(quietEnv, []value.Value{a.eval(row), b.eval(row)})
	}}
}

func (g *generator) property(name string) term {
	variable := pick(g.model, g.variables...)
	return term{strings.TrimPrefix(variable+"."+name, "."), func(row binding) value.Value { return row[variable].get(name) }}
}

func (g *generator) anyName() string { return pick(g.model, "id", "run", "i", "f", "s", "mixed") }

func (g *generator) number() term {
	name := pick(g.model, "run", "i", "f")
	if !g.oneIn(4) {
		return g.property(name)
	}
	return g.apply(pick(g.model, "+", "-", "*"), g.property(name), pick(g.model, g.property("i"), g.constant(g.value(name))))
}

func (g *generator) scalar() term {
	if g.oneIn(10) {
		condition, a, b := g.condition(0), g.number(), g.property(g.anyName())
		return term{"CASE WHEN " + condition.text + " THEN " + a.text + " ELSE " + b.text + " END", func(row binding) value.Value {
			if condition.eval(row).IsTrue() {
				return a.eval(row)
			}
			return b.eval(row)
		}}
	}
	return pick(g.model, g.property(g.anyName()), g.property(g.anyName()), g.number())
}

// probe returns a value to compare a property with, now and then of another kind.
func (g *generator) probe(name string) value.Value {
	if g.oneIn(5) {
		return pick(g.model, g.value("mixed"), g.value("f"), value.Nil)
	}
	return g.value(name)
}

func (g *generator) condition(depth int) term {
	name, comparison := g.anyName(), pick(g.model, "=", "=", "<>", "<", "<=", ">", ">=")
	subject := g.property(name)
	switch choice := g.IntN(7 + 4*min(depth, 1)); choice {
	case 0:
		return term{"(" + subject.text + " IS NULL)", func(row binding) value.Value { return value.OfBool(subject.eval(row).IsNull()) }}
	case 1:
		items := make([]value.Value, g.IntN(6))
		for i := range items {
			items[i] = g.probe(name)
		}
		return g.apply("IN", subject, g.constant(value.OfList(items)))
	case 2:
		return g.apply(comparison, subject, pick(g.model, g.property(name), g.number()))
	case 3:
		return g.apply(comparison, g.constant(g.probe(name)), subject)
	case 4:
		return connect("AND", g.apply(">=", subject, g.constant(g.probe(name))), g.apply("<", subject, g.constant(g.probe(name))))
	case 5, 6:
		return g.apply(comparison, subject, g.constant(g.probe(name)))
	case 7:
		negated := g.condition(depth - 1)
		return term{"(NOT " + negated.text + ")", func(row binding) value.Value {
			return functions.Not.Call(quietEnv, []value.Value{negated.eval(row)})
		}}
	}
	return connect(pick(g.model, "AND", "OR"), g.condition(depth-1), g.condition(depth-1))
}

func connect(word string, a, b term) term {
	return term{"(" + a.text + " " + word + " " + b.text + ")", func(row binding) value.Value {
		x, y, decisive := a.eval(row), b.eval(row), value.OfBool(word == "OR")
		if value.Equal(x, decisive) || value.Equal(y, decisive) {
			return decisive
		} else if x.IsNull() {
			return x
		}
		return y
	}}
}

// hop is one step of a pattern. Its direction is "out", "in" or "both".
type hop struct{ from, edge, to, direction, edgeType, toType string }

func (h hop) cypher() string {
	arrow := map[string]string{"out": "-[%s]->(%s)", "in": "<-[%s]-(%s)", "both": "-[%s]-(%s)"}[h.direction]
	return fmt.Sprintf(arrow, labelled(h.edge, h.edgeType), labelled(h.to, h.toType))
}

func labelled(variable, label string) string { return strings.TrimSuffix(variable+":"+label, ":") }

func (h hop) sql(optional bool) string {
	node := fmt.Sprintf("{as: %s, optional: %t", h.to, optional)
	if h.toType != "" {
		node += ", type: " + h.toType
	}
	if h.edge == "" {
		return fmt.Sprintf(".%s(%s)%s}", h.direction, h.edgeType, node)
	}
	return fmt.Sprintf(".%sE(%s){as: %s}.%sV()%s}", h.direction, h.edgeType, h.edge, map[string]string{"out": "in", "in": "out"}[h.direction], node)
}

// follow returns the rows that one becomes. With distinct, it takes no edge that the row has already.
func (g *generator) follow(row binding, h hop, distinct bool) (rows []binding) {
	for _, e := range g.edges {
		var ends []*record
		if e.from == row[h.from] && h.direction != "in" {
			ends = append(ends, e.to)
		}
		if e.to == row[h.from] && h.direction != "out" && (!g.cypher || ends == nil) { // Cypher takes a loop once
			ends = append(ends, e.from)
		}
		for _, end := range ends {
			used := distinct && slices.Contains(slices.Collect(maps.Values(row)), e)
			if known := row[h.to]; e.is(h.edgeType) && end.is(h.toType) && (known == nil || known == end) && !used {
				next := maps.Clone(row)
				next[h.edge], next[h.to] = e, end
				rows = append(rows, next)
			}
		}
	}
	return rows
}

func (g *generator) scan(variable, typeName string) (rows []binding) {
	for _, r := range slices.Concat(g.vertices, g.edges) {
		if r.is(typeName) && (typeName != "" || r.from == nil) {
			rows = append(rows, binding{variable: r})
		}
	}
	g.variables = []string{variable}
	return rows
}

// source returns what comes before RETURN or after the columns of SELECT, but for WHERE, and its rows.
func (g *generator) source() (text string, rows []binding) {
	hops, start := pick(g.model, 0, 0, 1, 1, 2, 3), pick(g.model, "A", "A", "B", "Sub")
	switch {
	case g.cypher:
		start = pick(g.model, start, start, "")
		text = "MATCH (" + labelled("v0", start) + ")"
	case hops == 0:
		start = pick(g.model, start, "E", "G")
		return start, g.scan("", start)
	default:
		text = "MATCH {as: v0, type: " + start + "}"
	}
	rows = g.scan("v0", start)
	for i := range hops {
		h := hop{fmt.Sprint("v", i), fmt.Sprint("e", i), fmt.Sprint("v", i+1),
			pick(g.model, "out", "in", "both"), pick(g.model, "", "E", "E", "F", "G"), pick(g.model, "", "", "A", "B")}
		optional := i == hops-1 && g.oneIn(4)
		if !g.cypher && (optional || h.direction == "both" || g.oneIn(3)) {
			h.edge = ""
		} else {
			g.variables = append(g.variables, h.edge)
		}
		if i == hops-1 && g.oneIn(5) {
			h.to = "v0"
		} else {
			g.variables = append(g.variables, h.to)
		}
		switch {
		case !g.cypher:
			text += h.sql(optional)
		case optional:
			text += " OPTIONAL MATCH (" + h.from + ")" + h.cypher() + " WITH *"
		default:
			text += h.cypher()
		}
		var longer []binding
		for _, row := range rows {
			found := g.follow(row, h, g.cypher && !optional)
			if longer = append(longer, found...); optional && found == nil {
				longer = append(longer, row)
			}
		}
		rows = longer
	}
	if !g.cypher {
		text = "(" + text + " RETURN " + strings.Join(g.variables, ", ") + ")"
	}
	return text, rows
}

// where returns a WHERE clause, or none, and the rows that pass.
func (g *generator) where(rows []binding) (string, []binding) {
	if g.oneIn(3) {
		return "", rows
	}
	condition := g.condition(2)
	if g.cypher && g.oneIn(4) {
		h := hop{"v0", "", "", pick(g.model, "out", "in", "both"), pick(g.model, "E", "G"), pick(g.model, "", "A")}
		condition = connect(pick(g.model, "AND", "OR"), condition, term{"(v0)" + h.cypher(), func(row binding) value.Value {
			return value.OfBool(g.follow(row, h, false) != nil)
		}})
	}
	return " WHERE " + condition.text, slices.DeleteFunc(rows, func(row binding) bool { return !condition.eval(row).IsTrue() })
}

type aggregate struct {
	text   string
	reduce func([]binding) value.Value
}

func (g *generator) aggregate() aggregate {
	if g.oneIn(3) {
		return aggregate{"count(*)", func(rows []binding) value.Value { return value.OfInt(len(rows)) }}
	}
	ofOneArgument := slices.DeleteFunc(slices.Sorted(maps.Keys(g.language.Aggregates)), func(name string) bool {
		return g.language.Aggregates[name].Paired || name == "difference" // which depends on the order of rows
	})
	name, distinct := pick(g.model, ofOneArgument...), pick(g.model, "", "", "DISTINCT ")
	argument := g.scalar()
	if slices.Contains([]string{"sum", "avg", "median", "stdev", "stdevp", "stddev", "stddevp", "variance", "variancep"}, name) {
		argument = g.number()
	} else if strings.HasPrefix(name, "bool_") {
		argument = g.condition(0)
	}
	return aggregate{name + "(" + distinct + argument.text + ")", func(rows []binding) value.Value {
		var values []value.Value
		for _, row := range rows {
			if v := argument.eval(row); !v.IsNull() {
				values = append(values, v)
			}
		}
		if distinct != "" {
			values = functions.Unique(values)
		}
		if g.cypher && name == "sum" && len(values) == 0 {
			return value.OfInt(0)
		}
		return g.language.Aggregates[name].Reduce(values)
	}}
}

// project returns a row of keys for each binding or, if grouped, of keys and aggregates for each distinct key.
func project(rows []binding, keys []term, aggregates []aggregate, grouped bool) (table [][]value.Value) {
	places, members := map[string]int{}, [][]binding{}
	if len(keys) == 0 {
		places[canonical(nil)], members, table = 0, append(members, nil), append(table, nil)
	}
	for _, row := range rows {
		var cells []value.Value
		for _, key := range keys {
			cells = append(cells, key.eval(row))
		}
		at, known := places[canonical(cells)]
		if !known || !grouped {
			at, places[canonical(cells)] = len(table), len(table)
			table, members = append(table, cells), append(members, nil)
		}
		members[at] = append(members[at], row)
	}
	for i := range table {
		for _, a := range aggregates {
			table[i] = append(table[i], a.reduce(members[i]))
		}
	}
	return table
}

// order returns ORDER BY on the first columns, perhaps with SKIP and LIMIT, and applies them to a table.
func (g *generator) order(table [][]value.Value, columns int) (string, [][]value.Value) {
	var keys []string
	signs := make([]int, columns)
	for i := range signs {
		signs[i] = pick(g.model, 1, -1)
		keys = append(keys, fmt.Sprint("c", i, map[int]string{-1: " DESC"}[signs[i]]))
	}
	slices.SortFunc(table, func(a, b []value.Value) (order int) {
		for i, sign := range signs {
			if g.cypher && a[i].IsNull() != b[i].IsNull() {
				sign = -sign
			}
			order = cmp.Or(order, sign*value.Order(a[i], b[i]))
		}
		return order
	})
	text := " ORDER BY " + strings.Join(keys, ", ")
	if g.oneIn(2) {
		skip, limit := pick(g.model, 0, 0, 3, 70), pick(g.model, 0, 1, 5, 100)
		text += " SKIP " + g.constant(value.OfInt(skip)).text + " LIMIT " + g.constant(value.OfInt(limit)).text
		table = table[min(skip, len(table)):min(skip+limit, len(table))]
	}
	return text, table
}

// query returns a query and its rows, and whether they are in its order.
func (g *generator) query() (text string, table [][]value.Value, ordered bool) {
	source, rows := g.source()
	where, rows := g.where(rows)
	keys, aggregates := make([]term, g.IntN(3)), make([]aggregate, pick(g.model, 0, 1, 1, 3))
	if len(aggregates) == 0 {
		keys = append(keys, term{})
	}
	var columns, names []string
	for i := range keys {
		keys[i], names = g.scalar(), append(names, fmt.Sprint("c", i))
		columns = append(columns, keys[i].text+" AS "+names[i])
	}
	for i := range aggregates {
		aggregates[i] = g.aggregate()
		columns = append(columns, fmt.Sprint(aggregates[i].text, " AS c", len(columns)))
	}
	selected, distinct := strings.Join(columns, ", "), len(aggregates) == 0 && g.oneIn(2)
	if distinct {
		selected = "DISTINCT " + selected
	}
	if text = "SELECT " + selected + " FROM " + source + where; g.cypher {
		text = source + where + " RETURN " + selected
	} else if len(aggregates) > 0 && len(keys) > 0 {
		text += " GROUP BY " + strings.Join(names, ", ")
	}
	g.grouped = distinct || len(aggregates) > 0
	table = project(rows, keys, aggregates, g.grouped)
	if len(keys) == 0 || g.oneIn(2) {
		return text, table, false
	}
	order, table := g.order(table, len(keys))
	return text + order, table, true
}
