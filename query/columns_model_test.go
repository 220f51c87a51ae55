package query

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"arcadedb/core"
	"arcadedb/core/sizes"
	"arcadedb/core/value"
	"arcadedb/query/functions"
)

// wideTable is rows of the type T whose columns take each encoding, and cross every size at which grouping and
// sorting change their ways. Most are in chunks, and the last in memory.
type wideTable struct {
	*fixture
	rows []value.Value
}

var wideColumns = []string{"city", "word", "text", "small", "dense", "sparse", "stars", "mixed", "number", "late"}

func newWideTable(t *testing.T, seed uint64, threads int) *wideTable {
	r, n := rand.New(rand.NewPCG(seed, 2)), min(sizes.GroupRows+8*sizes.Batch, 1<<16+1<<12)
	w := &wideTable{fixture: newFixture(t, core.Options{Threads: threads})}
	oneOf := func(items ...value.Value) value.Value { return items[r.IntN(len(items))] }
	for id := range n {
		late := value.OfInt(r.IntN(9))
		if id > n*3/4 {
			late = oneOf(value.OfFloat(float64(r.IntN(20))/2), value.Nil)
		}
		prefix := []string{"", "a", "a\x00", "seven77", "eight888", strings.Repeat("long ", 50*(r.IntN(40)/39))}[r.IntN(6)]
		w.rows = append(w.rows, value.OfMap(slices.DeleteFunc([]value.Entry{
			{Key: "id", Value: value.OfInt(id)},
			{Key: "city", Value: oneOf(value.OfString(fmt.Sprint("City ", r.IntN(5)+id*4/n)), value.OfString("É"), value.Nil, value.Value{})},
			{Key: "word", Value: value.OfString(fmt.Sprint(r.IntN(7)))},
			{Key: "text", Value: value.OfString(prefix + strings.TrimLeft(fmt.Sprint(r.IntN(n/4)), "1"))},
			{Key: "small", Value: value.OfInt(r.IntN(5+id*9/n) - 2)},
			{Key: "dense", Value: oneOf(value.OfInt(r.IntN(n)), value.OfInt(id), value.Nil)},
			{Key: "sparse", Value: value.OfInt(int64(r.IntN(n)-n/2) * 0x7654321012345)},
			{Key: "stars", Value: oneOf(value.OfFloat(float64(r.IntN(9)-4)/2), value.OfFloat(math.Copysign(0, -1)), value.OfFloat(math.NaN()), value.Nil)},
			{Key: "mixed", Value: oneOf(value.OfInt(r.IntN(50)), value.OfFloat(float64(r.IntN(50))), value.OfString("a"), value.OfBool(true), value.Nil)},
			{Key: "number", Value: oneOf(value.OfInt(r.IntN(50)), value.OfFloat(float64(r.IntN(99))/2), value.Nil)},
			{Key: "late", Value: late},
		}, func(e value.Entry) bool { return e.Value.Kind() == value.Absent })))
	}
	w.fixture.rows("sql", "CREATE VERTEX TYPE T")
	w.fixture.rows("sql", "INSERT INTO T CONTENT ?", value.OfList(w.rows[:n-40]))
	must(t, w.DB().Checkpoint())
	w.fixture.rows("sql", "INSERT INTO T CONTENT ?", value.OfList(w.rows[n-40:]))
	return w
}

// expect compares the column r of a Cypher query over all rows t.
func (w *wideTable) expect(rest string, want []value.Value) {
	w.t.Helper()
	got := functions.Mapped(w.fixture.rows("cypher", "MATCH (t:T) "+rest), func(row value.Value) value.Value { return row.Get("r") }).List()
	if len(got) != len(want) {
		w.t.Fatalf("%s\ngot %d rows, want %d", rest, len(got), len(want))
	}
	for i := range want {
		if !value.Equal(got[i], want[i]) {
			w.t.Fatalf("%s\nrow %d is %s, want %s", rest, i, literal(got[i]), literal(want[i]))
		}
	}
}

func (w *wideTable) checkGrouping(keys ...string) {
	var seen []string
	members := map[string][]value.Value{}
	for _, row := range w.rows {
		var key []byte
		for _, name := range keys {
			key = value.AppendKey(key, row.Get(name).OrNull())
		}
		if members[string(key)] == nil {
			seen = append(seen, string(key))
		}
		members[string(key)] = append(members[string(key)], row)
	}
	var want []value.Value
	for _, key := range seen {
		var sum int64
		words, rows := map[string]bool{}, members[key]
		least := rows[0].Get("text").Text()
		for _, row := range rows {
			sum, words[row.Get("word").Text()], least = sum+row.Get("small").Word(), true, min(least, row.Get("text").Text())
		}
		shown := []value.Value{rows[0].Get("id"), value.OfInt(len(rows)), value.OfInt(sum), value.OfInt(len(words)), value.OfString(least)}
		of := func(name string) []value.Value {
			return slices.DeleteFunc(functions.Mapped(rows, func(row value.Value) value.Value { return row.Get(name) }).List(), value.Value.IsNull)
		}
		shown = append(shown, value.OfList(of("id")), slices.MaxFunc(of("sparse"), value.Order), functions.Sum.Reduce(append(of("number"), value.OfInt(0))))
		for _, name := range keys {
			shown = append(shown, rows[0].Get(name).OrNull())
		}
		want = append(want, value.OfList(shown))
	}
	var named []string
	for _, name := range keys {
		named = append(named, "t."+name+" AS "+name)
	}
	order := "" // of first appearance, unless the groups spill
	if sizes.MostOperatorBytes < 1<<20 {
		order = "ORDER BY a"
	}
	w.expect(fmt.Sprintf(`WITH %s, min(t.id) AS a, count(*) AS b, sum(t.small) AS c, count(DISTINCT t.word) AS d, min(t.text) AS e,
		collect(t.id) AS ids, percentileDisc(t.sparse, 1.0) AS f, sum(t.number) AS g RETURN [a, b, c, d, e, ids, f, g, %s] AS r %s`,
		strings.Join(named, ", "), strings.Join(keys, ", "), order), want)
}

func (w *wideTable) checkSorting(descending bool, keys ...string) {
	sorted := slices.Clone(w.rows)
	slices.SortStableFunc(sorted, func(a, b value.Value) (order int) {
		for i := 0; order == 0 && i < len(keys); i++ {
			x, y := a.Get(keys[i]), b.Get(keys[i])
			if order = value.Order(x, y); x.IsNull() != y.IsNull() != (descending && i == 0) {
				order = -order
			}
		}
		return order
	})
	want := functions.Mapped(sorted, func(row value.Value) value.Value { return row.Get("id") }).List()
	by := "t." + keys[0] + map[bool]string{true: " DESC"}[descending]
	for _, name := range keys[1:] {
		by += ", t." + name
	}
	w.expect("RETURN t.id AS r, t."+keys[0]+" AS shown ORDER BY "+by, want)
	for _, limit := range []int{3, len(want) / 9} {
		w.expect(fmt.Sprintf("RETURN t.id AS r ORDER BY %s LIMIT %d", by, limit), want[:limit])
	}
}

// checkExpression compares one on stored columns with the same on a row at a time, as maps give them to a scope.
func (w *wideTable) checkExpression(text string) {
	rows := w.fixture.rows("cypher", "UNWIND $rows AS row RETURN [t IN [row] | "+text+"][0] AS r", value.OfMap([]value.Entry{{Key: "rows", Value: value.OfList(w.rows)}}))
	w.expect("RETURN "+text+" AS r", functions.Mapped(rows, func(row value.Value) value.Value { return row.Get("r") }).List())
}

func TestWideTable(t *testing.T) {
	for seed, threads := range []int{3, 1} {
		if threads == 1 && sizes.GroupRows > 1<<10 {
			break // it is slow at that size, where the smaller tests have one thread anyway
		}
		w := newWideTable(t, uint64(seed), threads)
		for i, name := range wideColumns {
			w.checkGrouping(name)
			w.checkGrouping(name, wideColumns[(i+3)%len(wideColumns)])
			w.checkSorting(i%2 == seed, name)
			w.checkSorting(i%2 != seed, name, wideColumns[(i+2)%len(wideColumns)])
		}
		w.checkSorting(true, "id")
		w.checkSorting(false, "id")
		var total []value.Value
		for _, row := range w.rows {
			total = append(total, value.OfFloat(float64(row.Get("small").Word())/2))
		}
		w.expect("RETURN sum(CASE WHEN t.small % 2 = 0 THEN t.small / 2 ELSE t.small / 2.0 END) AS r", []value.Value{functions.Sum.Reduce(total)})
		w.checkGrouping("word", "small", "stars")
		for _, text := range []string{
			"t.city = 'City 3' OR t.word < '2'", "NOT toLower(t.city) STARTS WITH 'city 1'", "coalesce(t.city, 'none') + t.word", "t.city = 'City 2' OR t.city IS NULL", "t.small > 0 AND 7 / t.small < 3",
			"CASE t.word WHEN '1' THEN 1 WHEN '2' THEN t.word END", "t.city IS NULL", "t.late IS NOT NULL",
			"t.city IN ['City 2', null] AND t.small IN [0, 1]", "toString(t.stars)", "coalesce(t.dense, t.small) % 7",
			"CASE WHEN t.word <> '0' THEN 6 / toInteger(t.word) WHEN t.small > 0 THEN t.stars ELSE t.city END",
		} {
			w.checkExpression(text)
		}
		for _, text := range []string{"t.word = '1' OR t.word = '3'", "t.word <> 'x'", "t.city CONTAINS '2'", "t.small < 1"} {
			passing := w.fixture.rows("cypher", "MATCH (t:T) RETURN collect(CASE WHEN "+text+" THEN t.id END) AS r")[0].Get("r").List()
			w.expect("WHERE "+text+" RETURN t.id AS r", passing)
			w.expect("WHERE "+text+" RETURN count(*) AS r", []value.Value{value.OfInt(len(passing))})
		}
	}
}
