package importer

import (
	"cmp"
	"fmt"
	"strings"

	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/core/vector"
	"arcadedb/importer/format"
	"arcadedb/importer/format/words"
	"arcadedb/importer/load"
)

// vectorSettings are for the files of word vectors. Any of them says that the file is one.
var vectorSettings = map[string]value.DataType{"distanceFunction": value.TypeString, "vectorType": value.TypeString,
	"vectorProperty": value.TypeString, "idProperty": value.TypeString, "efConstruction": value.TypeInteger, "ef": value.TypeInteger, "m": value.TypeInteger}

var wordFileTypes = []string{"glove", "word2vec", "fasttext", "vec"}

var wordVectors = &fileFormat{name: "word vectors", types: wordFileTypes, matches: words.Recognize,
	table: func(in input, job *format.Job) format.Table { return in.openWords(in.layout(), job) }, whole: loadWords}

func (in input) layout() words.Layout {
	text := in.Open()
	defer text.Close()
	layout := words.LayoutOf(text.Head())
	if layout.Dimensions == 0 {
		fault.Raise(fault.Import, "%s does not begin as word vectors do, with a word and numbers that have spaces between them", in.Path)
	}
	return layout
}

func (o Options) wordProperties() (word, vector string) {
	if word, vector = cmp.Or(o.text("idProperty"), "name"), cmp.Or(o.text("vectorProperty"), "vector"); word == vector {
		fault.Raise(fault.Argument, "idProperty and vectorProperty are both %q", word)
	}
	return word, vector
}

func (in input) openWords(layout words.Layout, job *format.Job) format.Table {
	if in.options.requireOneOf("vectorType", "float", "double"); strings.EqualFold(in.options.text("vectorType"), "double") {
		job.Warnings = append(job.Warnings, "vectorType = double: vectors are kept in single precision")
	}
	word, floats := in.options.wordProperties()
	return words.Open(in.File, layout, word, floats, in.rowSettings(), job)
}

var similarities = map[string]vector.Similarity{"": vector.DotProduct, "innerproduct": vector.DotProduct, "dot_product": vector.DotProduct,
	"cosine": vector.Cosine, "euclidean": vector.Euclidean}

// loadWords makes a vertex of each word, and then indexes them, unless an index has done so along the way.
func loadWords(in input, l *load.Loader) {
	o, layout := in.options, in.layout()
	o.requireOneOf("distanceFunction", "innerproduct", "dot_product", "cosine", "euclidean")
	word, floats := o.wordProperties()
	settings := vector.Settings{Dimensions: layout.Dimensions, Similarity: similarities[strings.ToLower(o.text("distanceFunction"))], IDProperty: word,
		MaxConnections: 2 * int(o.number("m")), BeamWidth: int(cmp.Or(o.number("efConstruction"), 256)), EfSearch: int(cmp.Or(o.number("ef"), 256))}.Complete()
	t := l.Tx.EnsureType(o.typeName(vertices), catalog.Vertex)
	for _, p := range []catalog.Property{{Name: word, Type: value.TypeString}, {Name: floats, Type: "ARRAY_OF_FLOATS"}} {
		if t = l.Tx.Catalog().Type(t.ID); t.Rule(value.NameOf(p.Name)) == nil {
			l.Tx.CreateProperty(t, p)
		}
	}
	l.Records(in.openWords(layout, &l.Job), t.Name, catalog.Vertex, load.Key{Property: word, Shared: !o.has("onExisting")})
	if read := l.Report.CreatedVertices + l.Report.Errors; layout.Words >= 0 && read != layout.Words && o.first("parsingLimitEntries", "parsingLimitBytes", "onExisting").IsNull() {
		l.Warnings = append(l.Warnings, fmt.Sprintf("%s has %d words, but its first line says %d", in.Path, read, layout.Words))
	}
	if name := catalog.IndexName(t.Name, []string{floats}); l.Tx.Catalog().FindIndex(name) == nil {
		l.Tx.CreateIndex(l.Tx.Catalog().Type(t.ID), catalog.IndexDef{Name: name, Kind: catalog.Vector, Properties: []string{floats}, Vector: settings})
	}
}
