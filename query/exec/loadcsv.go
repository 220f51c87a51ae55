package exec

import (
	"slices"

	"arcadedb/core/column"
	"arcadedb/core/value"
	"arcadedb/importer"
	"arcadedb/importer/format/csv"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
)

// loadCSV reads a file for each input row.
type loadCSV struct {
	fanOut
	node           *plan.LoadCSV
	url, delimiter *expr
	wanted         plan.Slots
	request        csv.Request
	cells          []plan.Slot // of the request's columns
	feed           *importer.Feed[*csv.Cells]

	file, line, origin column.Vector
}

func (f *frame) newLoadCSV(n *plan.LoadCSV, input operator, wanted plan.Slots) operator {
	_, own := n.Parts()
	o := &loadCSV{fanOut: fanOut{carrier: f.carry(wanted.Without(own...)), input: input}, node: n, wanted: wanted,
		url: f.compile(n.URL), delimiter: f.compile(n.Delimiter)}
	o.request = csv.Request{Headers: n.Headers, Whole: o.wants(n.Row), DelimiterSetting: "FIELDTERMINATOR"}
	for _, cell := range n.Cells {
		if o.wants(cell.Slot) {
			o.cells, o.request.Columns = append(o.cells, cell.Slot), append(o.request.Columns, csv.Wanted{Name: cell.Name, Index: cell.Index})
		}
	}
	return o
}

func (o *loadCSV) wants(slot plan.Slot) bool { return slot != 0 && slices.Contains(o.wanted, slot) }

func (o *loadCSV) open() {
	o.close()
	o.fanOut.open()
}

func (o *loadCSV) close() {
	if o.feed != nil {
		o.feed.Close()
		o.feed = nil
	}
}

func (o *loadCSV) next() int {
	for {
		fresh, ok := o.advance()
		if !ok {
			return 0
		}
		if fresh {
			if o.url.load(o.rows); o.delimiter != nil {
				o.delimiter.load(o.rows)
			}
		}
		if o.feed == nil {
			o.begin()
		}
		batch, more := o.feed.Next(o.f.ctx)
		if !more {
			o.close()
			o.row++
			continue
		}
		for _, warning := range batch.Warnings {
			o.f.warn("%s", warning)
		}
		if len(batch.Lines) > 0 {
			o.show(batch)
			return len(batch.Lines)
		}
	}
}

func (o *loadCSV) begin() {
	defer blame(o.node.At)
	request, location := o.request, o.url.at(o.row)
	if request.Delimiter = ","; o.delimiter != nil {
		request.Delimiter = functions.TextOf(o.delimiter.at(o.row))
	}
	if location.Kind() != value.String {
		functions.Mismatch("the path or URL of a file", location.OrNull())
	}
	o.feed = importer.ReadCSV(o.f.ctx, o.f.Tx.DB(), location.Text(), request)
	o.f.closeLater(o)
}

func (o *loadCSV) show(batch *csv.Cells) {
	f, n := o.f, len(batch.Lines)
	o.repeat(n)
	o.emit()
	for i, slot := range o.cells {
		f.vectors[slot] = &batch.Columns[i]
	}
	if o.request.Whole {
		f.vectors[o.node.Row] = &batch.Whole
	}
	if o.wants(o.node.File) {
		o.file.Fill(value.OfString(batch.Path), n)
		f.vectors[o.node.File] = &o.file
	}
	if o.wants(o.node.Line) {
		o.line.Adopt(value.Int, batch.Lines)
		f.vectors[o.node.Line] = &o.line
	}
	if o.wants(o.node.Origin) {
		first, origins := f.originIn(batch.Path), o.origin.Reset(value.Int, n)
		for i, line := range batch.Lines {
			origins[i] = first + line
		}
		f.vectors[o.node.Origin] = &o.origin
	}
}
