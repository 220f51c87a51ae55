package library

import (
	"context"
	"errors"
	"math"
	"slices"

	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer"
	"arcadedb/importer/format/csv"
	"arcadedb/query/functions"
)

func loadProcedures() []*functions.Procedure {
	loadJSON := func(name string) *functions.Procedure {
		return streaming(name+`(url STRING, path STRING="", config MAP={}) value ANY`,
			"Yields the values of a JSON file, or those that a path such as $.items selects. An array gives its items.",
			func(call *functions.Call, args []value.Value) functions.Rows {
				config := settingsOf(call, name, args[2], "failOnError")
				return valuesOf(call, config, importer.ReadJSON(call.Context, call.DB, args[0].Text(), args[1].Text()))
			})
	}
	return []*functions.Procedure{
		loadJSON("apoc.load.json"), loadJSON("apoc.load.jsonArray"),
		streaming(`apoc.load.xml(url STRING, path STRING="", config MAP={}, simple BOOLEAN=false) value MAP`,
			"Yields the root of an XML file, or the elements that a path such as /posts/row selects, as maps.",
			func(call *functions.Call, args []value.Value) functions.Rows {
				config := settingsOf(call, "apoc.load.xml", args[2], "failOnError")
				return valuesOf(call, config, importer.ReadXML(call.Context, call.DB, args[0].Text(), args[1].Text(), args[3].IsTrue()))
			}),
		streaming(`apoc.load.csv(url STRING, config MAP={}) lineNo INTEGER, list LIST, map MAP`,
			"Yields each row of a CSV file as a list and as a map, with its number from 0.", loadCSV),
	}
}

// settings is the map that configures a procedure.
type settings struct{ value.Value }

// settingsOf warns of the keys that have no effect.
func settingsOf(call *functions.Call, procedure string, config value.Value, known ...string) settings {
	for _, entry := range config.Map() {
		if !slices.Contains(known, entry.Key) {
			call.Warn("%s has no setting %q, and ignores it%s", procedure, entry.Key, fault.Suggest(entry.Key, known))
		}
	}
	return settings{config}
}

func (s settings) flag(name string, otherwise bool) bool {
	v := s.Get(name)
	if v.IsNull() {
		return otherwise
	} else if v.Kind() != value.Bool {
		functions.Mismatch("true or false for "+name, v)
	}
	return v.IsTrue()
}

func (s settings) number(name string, least, otherwise int64) int64 {
	v := s.Get(name)
	if v.IsNull() {
		return otherwise
	}
	n, whole := v.AsInt()
	if !whole || n < least {
		fault.Raise(fault.Argument, "%s must be a whole number of at least %d, not %s", name, least, v.Quoted())
	}
	return n
}

func (s settings) text(name, otherwise string) string {
	if s.Get(name).IsNull() {
		return otherwise
	}
	return functions.TextOf(s.Get(name))
}

func (s settings) entries(name string) []value.Entry {
	v := s.Get(name)
	if !v.IsNull() && v.Kind() != value.Map {
		functions.Mismatch("a map for "+name, v)
	}
	return v.Map()
}

// fedRows makes rows of a file's batches.
type fedRows[T any] struct {
	feed *importer.Feed[T]
	// rowsOf also reports whether more are wanted.
	rowsOf func(T) ([]value.Value, bool)
	// excuse, if not nil, is told of a fault of the file, which then only ends the rows.
	excuse func(format string, args ...any)
	left   []value.Value
	ended  bool
}

func rowsFrom[T any](call *functions.Call, config settings, feed *importer.Feed[T], rowsOf func(T) ([]value.Value, bool)) functions.Rows {
	rows := &fedRows[T]{feed: feed, rowsOf: rowsOf}
	if failOnError := config.Get("failOnError"); failOnError.Kind() == value.Bool && !failOnError.IsTrue() {
		rows.excuse = call.Warn
	}
	return rows
}

func (r *fedRows[T]) Next(ctx context.Context) (row value.Value, ok bool) {
	for len(r.left) == 0 && !r.ended {
		r.ended = true
		err := fault.Try(func() {
			if batch, more := r.feed.Next(ctx); more {
				r.left, more = r.rowsOf(batch)
				r.ended = !more
			}
		})
		if r.excuse != nil && errors.Is(err, fault.Import) {
			r.excuse("%s", err)
		} else {
			fault.Check(err)
		}
	}
	if ok = len(r.left) > 0; ok {
		row, r.left = r.left[0], r.left[1:]
	}
	return row, ok
}

func (r *fedRows[T]) Close() { r.feed.Close() }

func valuesOf(call *functions.Call, config settings, feed *importer.Feed[[]value.Value]) functions.Rows {
	return rowsFrom(call, config, feed, func(values []value.Value) ([]value.Value, bool) {
		entries := make([]value.Entry, len(values))
		for i, v := range values {
			entries[i] = value.Entry{Key: "value", Value: v}
			values[i] = value.OfMap(entries[i : i+1 : i+1])
		}
		return values, true
	})
}

func loadCSV(call *functions.Call, args []value.Value) functions.Rows {
	config := settingsOf(call, "apoc.load.csv", args[1], "header", "sep", "skip", "limit", "nullValues", "failOnError")
	request := csv.Request{Delimiter: config.text("sep", ","), DelimiterSetting: "sep", Whole: true}
	if request.Delimiter == "TAB" {
		request.Delimiter = "\t"
	}
	skip, limit, nulls := config.number("skip", 0, 0), config.number("limit", 0, math.MaxInt64), functions.Items(config.Get("nullValues"))
	var header []value.Value
	headed, number := config.flag("header", true), int64(0)
	return rowsFrom(call, config, importer.ReadCSV(call.Context, call.DB, args[0].Text(), request), func(batch *csv.Cells) (rows []value.Value, more bool) {
		for _, warning := range batch.Warnings {
			call.Warn("%s", warning)
		}
		for _, list := range batch.Whole.Values {
			if headed && header == nil {
				header = list.List()
			} else if number++; number > skip && number-skip <= limit {
				rows = append(rows, csvRow(number-1, header, list.List(), nulls))
			}
		}
		return rows, number-skip < limit
	})
}

// csvRow follows APOC, for which an empty cell is the empty string unless it is among the nulls.
func csvRow(number int64, header, cells, nulls []value.Value) value.Value {
	var named []value.Entry
	for i, cell := range cells {
		if cells[i] = value.OfString(cell.Text()); slices.ContainsFunc(nulls, func(null value.Value) bool { return value.Equal(null, cells[i]) }) {
			cells[i] = value.Nil
		}
		if i < len(header) {
			named = value.Put(named, header[i].Text(), cells[i])
		}
	}
	return value.OfMap([]value.Entry{{Key: "lineNo", Value: value.OfInt(number)}, {Key: "list", Value: value.OfList(cells)}, {Key: "map", Value: value.OfMap(named)}})
}
