package functions

import "arcadedb/core/value"

// Functions of paths.
var (
	// MakePath takes vertices and what joins them in turn: an edge, or a list of edges.
	MakePath = Reading("path", 1, -1, func(env *Env, args []value.Value) value.Value {
		elements := append(make([]value.Value, 0, len(args)), args[0])
		for i := 1; i < len(args); i += 2 {
			if args[i].Kind() != value.List {
				elements = append(elements, args[i], args[i+1])
			}
			for _, edge := range args[i].List() {
				next := env.View.Get(edge.RID(), value.InColumn).RID()
				if next == elements[len(elements)-1].RID() {
					next = env.View.Get(edge.RID(), value.OutColumn).RID()
				}
				elements = append(elements, edge, value.OfRecord(next))
			}
		}
		return value.OfPath(elements)
	}).typed(Path)
	Nodes         = pathPart("nodes", 0)
	Relationships = pathPart("relationships", 1)
	// Length also takes a list or a string, as it did before Neo4j 4.
	Length = Unary("length", func(v value.Value) value.Value {
		if v.Kind() == value.Path {
			return value.OfInt(v.Word() / 2)
		}
		return size(v)
	}).typed(Integer, Path|List|String)
	// RepeatsNoNode tests a path. If its second argument is true, the path may end where it began.
	RepeatsNoNode = Strict("repeatsNoNode", 2, 2, func(args []value.Value) value.Value {
		nodes := Nodes.Call(nil, args[:1]).List()
		if args[1].IsTrue() && value.Equal(nodes[0], nodes[len(nodes)-1]) {
			nodes = nodes[1:]
		}
		return value.OfBool(len(Unique(nodes)) == len(nodes))
	})
)

func pathPart(name string, first int) *Function {
	return Unary(name, func(path value.Value) value.Value {
		if path.Kind() != value.Path {
			Mismatch("a path", path)
		}
		part := make([]value.Value, 0, path.Word()/2+1)
		for i := first; i < len(path.Elements()); i += 2 {
			part = append(part, path.Elements()[i])
		}
		return value.OfList(part)
	}).typed(List, Path)
}
