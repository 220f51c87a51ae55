package library

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"arcadedb/core"
	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/query/functions"
)

// showProcedures are those behind SHOW, and their kin. Their columns are Neo4j 5's.
func showProcedures() []*functions.Procedure {
	const covers = " type STRING, entityType STRING, labelsOrTypes LIST, properties LIST,"
	return []*functions.Procedure{
		byName(procedure("db.indexes() id INTEGER, name STRING, state STRING, populationPercent FLOAT,"+covers+" indexProvider STRING, owningConstraint STRING",
			"Yields the indexes of nodes and relationships.", indexes)),
		byName(procedure("db.constraints() id INTEGER, name STRING,"+covers+" ownedIndex STRING, propertyType STRING",
			"Yields the constraints of nodes and relationships.", constraints)),
		procedure("db.awaitIndexes(seconds INTEGER=300)", "Returns at once, since an index is ready when it is created.", func(*functions.Call, []val, emit) {}),
		procedure("db.awaitIndex(name STRING, seconds INTEGER=300)", "Fails unless an index exists, which is then ready.", awaitIndex),
		procedure("db.ping() success BOOLEAN", "Yields true.", func(_ *functions.Call, _ []val, yield emit) { yield(value.OfBool(true)) }),
		procedure("db.info() id STRING, name STRING", "Yields the database's path and the name of its folder.",
			func(c *functions.Call, _ []val, yield emit) { yield(str(c.DB.Path()), str(filepath.Base(c.DB.Path()))) }),
		procedure("dbms.components() name STRING, versions LIST, edition STRING", "Yields the versions of the language and of the format on disk.",
			func(_ *functions.Call, _ []val, yield emit) {
				yield(str("Cypher"), list(str("5")), str("embedded"))
				yield(str("Storage format"), list(str(strconv.Itoa(core.FormatVersion))), str("embedded"))
			}),
		byName(procedure("dbms.procedures() name STRING, description STRING, mode STRING, signature STRING", "Yields the procedures.", procedures)),
		byName(procedure("dbms.functions() name STRING, category STRING, description STRING, signature STRING, aggregating BOOLEAN",
			"Yields the functions and aggregates.", listFunctions)),
	}
}

// byName has a procedure's rows sorted by their names.
func byName(p *functions.Procedure) *functions.Procedure {
	run := p.Run
	p.Run = func(c *functions.Call, args []val) functions.Rows {
		rows := run(c, args)
		defer rows.Close()
		var all []val
		for row, more := rows.Next(c.Context); more; row, more = rows.Next(c.Context) {
			all = append(all, row)
		}
		return functions.RowsOf(sorted(all, func(a, b val) int { return value.Order(a.Get("name"), b.Get("name")) }).List()...)
	}
	return p
}

func graphTypes(view *core.View) []*catalog.Type {
	return slices.Concat(typesOfKind(view, catalog.Vertex), typesOfKind(view, catalog.Edge))
}

func textIf(holds bool, text string) val {
	if !holds {
		return value.Nil
	}
	return str(text)
}

func indexes(c *functions.Call, _ []val, yield emit) {
	for _, t := range graphTypes(c.View) {
		for _, ix := range t.Indexes {
			form := map[catalog.IndexKind]string{catalog.Ordered: "RANGE", catalog.Hash: "HASH", catalog.Vector: "VECTOR", catalog.FullText: "FULLTEXT"}[ix.Kind]
			yield(value.OfInt(ix.ID), str(ix.Name), str("ONLINE"), value.OfFloat(100), str(cmp.Or(ix.Form, form)), str(strings.ToUpper(entityName(t))),
				value.OfStrings(append([]string{t.Label()}, ix.Also...)), value.OfStrings(ix.Properties), str(string(ix.Kind)), textIf(ix.Unique, ix.Name))
		}
	}
}

func constraints(c *functions.Call, _ []val, yield emit) {
	words := map[catalog.ConstraintKind]string{
		catalog.Unique: "UNIQUENESS", catalog.Key: "KEY", catalog.Exists: "PROPERTY_EXISTENCE", catalog.Typed: "PROPERTY_TYPE",
	}
	id := 0
	for t := range c.View.Catalog().Types() {
		for _, each := range t.AllConstraints() {
			if id++; t.Kind == catalog.Document {
				continue
			}
			entity, kind, required := strings.ToUpper(entityName(t)), words[each.Kind], value.Nil
			if each.Kind != catalog.Unique || t.Kind == catalog.Edge {
				kind = entity + "_" + kind
			}
			if each.Type != nil {
				required = str(each.Type.String())
			}
			yield(value.OfInt(id), str(each.Name), str(kind), str(entity), list(str(t.Label())), value.OfStrings(each.Properties),
				textIf(each.HasIndex(), each.Name), required)
		}
	}
}

// awaitIndex takes a name, or the :Label(property) of Neo4j 3.
func awaitIndex(c *functions.Call, a []val, _ emit) {
	wanted := strings.NewReplacer(" ", "", "`", "").Replace(a[0].Text())
	var names []string
	for t := range c.View.Catalog().Types() {
		for _, ix := range t.Indexes {
			if ix.Name == a[0].Text() || wanted == ":"+t.Label()+"("+strings.Join(ix.Properties, ",")+")" {
				return
			}
			names = append(names, ix.Name)
		}
	}
	fault.Raise(fault.Schema, "index %s does not exist%s", a[0].Text(), fault.Suggest(a[0].Text(), names))
}

func spellFields(fields []functions.Field, more bool) string {
	var parts []string
	for _, f := range fields {
		if f.Default.Kind() != value.Absent {
			f.Name += " = " + f.Default.Quoted()
		}
		parts = append(parts, f.Name+" :: "+f.Type.String())
	}
	if more {
		parts = append(parts, "...")
	}
	return "(" + strings.Join(parts, ", ") + ")"
}

func procedures(c *functions.Call, _ []val, yield emit) {
	for p := range maps.Values(c.Library.Procedures) {
		mode, signature := "READ", p.Name+spellFields(p.Params, p.AnyParams)
		if p.Writes {
			mode = "WRITE"
		}
		if len(p.Outputs) > 0 || p.AnyOutputs {
			signature += " :: " + spellFields(p.Outputs, p.AnyOutputs)
		}
		yield(str(p.Name), str(p.Description), str(mode), str(signature))
	}
}

func signatureOf(f *functions.Function) string {
	params := f.Params
	for i := 0; f.Params == nil && i < max(f.Least, f.Most); i++ {
		p := functions.Field{Name: "arg" + strconv.Itoa(i+1)}
		if i < len(f.Takes) {
			p.Type = f.Takes[i]
		}
		if i >= f.Least {
			p.Name += "?"
		}
		params = append(params, p)
	}
	return f.Name + spellFields(params, f.Most < 0) + " :: " + f.Gives.String()
}

func listFunctions(c *functions.Call, _ []val, yield emit) {
	category := func(name string) val {
		family, _, dotted := strings.Cut(strings.TrimPrefix(name, "apoc."), ".")
		if !dotted {
			return str("")
		}
		return str(family)
	}
	for _, registry := range []functions.Registry{functions.Cypher.Functions, c.Library.Functions} {
		for f := range maps.Values(registry) {
			yield(str(f.Name), category(f.Name), str(f.Description), str(signatureOf(f)), value.OfBool(false))
		}
	}
	for _, registry := range []map[string]*functions.Aggregate{functions.Cypher.Aggregates, c.Library.Aggregates} {
		for a := range maps.Values(registry) {
			signature := signatureOf(&functions.Function{Name: a.Name, Least: 1, Most: 1})
			if a.Paired {
				signature = signatureOf(&functions.Function{Name: a.Name, Least: 2, Most: 2})
			}
			yield(str(a.Name), category(a.Name), str("Aggregates the values of a group."), str(signature), value.OfBool(true))
		}
	}
}
