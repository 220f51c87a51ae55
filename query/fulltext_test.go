package query

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"arcadedb/core"
	"arcadedb/core/value"
)

// textModel has the words of each record's two fields.
type textModel map[int64][2][]string

func timesIn(fields [2][]string, word string) (n float64) {
	for _, each := range slices.Concat(fields[:]...) {
		if each == word {
			n++
		}
	}
	return n
}

// scores is BM25 by the book, for the records that pass a test.
func (m textModel) scores(passes func([2][]string) bool, words ...string) map[int64]float64 {
	total, holders, found := 0.0, map[string]float64{}, map[int64]float64{}
	words = slices.Compact(slices.Sorted(slices.Values(words)))
	for _, fields := range m {
		total += float64(len(fields[0]) + len(fields[1]))
		for _, word := range words {
			holders[word] += min(timesIn(fields, word), 1)
		}
	}
	for id, fields := range m {
		if !passes(fields) {
			continue
		}
		found[id] = 0
		for _, word := range words {
			times, records, length := timesIn(fields, word), float64(len(m)), float64(len(fields[0])+len(fields[1]))
			found[id] += math.Log(1+(records-holders[word]+0.5)/(holders[word]+0.5)) * times * 2.2 / (times + 1.2*(0.25+0.75*length*records/total))
		}
	}
	return found
}

func hasNear(fields [2][]string, first, second string, slop int) bool {
	for _, words := range fields {
		for i, a := range words {
			for j, b := range words {
				if a == first && b == second && i != j && max(j-i-1, i+1-j) <= slop {
					return true
				}
			}
		}
	}
	return false
}

func (m textModel) check(f *fixture, vocabulary []string, a, b, c string) {
	has := func(d [2][]string, word string) bool { return timesIn(d, word) > 0 }
	prefixed := slices.DeleteFunc(slices.Clone(vocabulary), func(word string) bool { return !strings.HasPrefix(word, a) })
	for query, want := range map[string]map[int64]float64{
		a:                               m.scores(func(d [2][]string) bool { return has(d, a) }, a),
		a + " " + b:                     m.scores(func(d [2][]string) bool { return has(d, a) || has(d, b) }, a, b),
		a + " AND " + b:                 m.scores(func(d [2][]string) bool { return has(d, a) && has(d, b) }, a, b),
		"+(" + a + " " + b + ") -" + c:  m.scores(func(d [2][]string) bool { return (has(d, a) || has(d, b)) && !has(d, c) }, a, b),
		fmt.Sprintf(`"%s %s"`, a, b):    m.scores(func(d [2][]string) bool { return hasNear(d, a, b, 0) }, a, b),
		fmt.Sprintf(`"%s %s"~2`, a, b):  m.scores(func(d [2][]string) bool { return hasNear(d, a, b, 2) }, a, b),
		fmt.Sprintf("+b:%s^0 %s", a, b): m.scores(func(d [2][]string) bool { return slices.Contains(d[1], a) }, b),
		a + "*": m.scores(func(d [2][]string) bool {
			return slices.ContainsFunc(prefixed, func(word string) bool { return has(d, word) })
		}, prefixed...),
	} {
		for _, condition := range []string{"search_index('words', ?)", "search_index('words', ?) OR id < 0"} {
			rows := f.rows("sql", "SELECT id, $score AS s FROM Note WHERE "+condition+" ORDER BY s DESC", value.OfString(query))
			left, last := maps.Clone(want), math.Inf(1)
			for _, row := range rows {
				id, got := row.Get("id").Word(), row.Get("s").Float()
				if score, wanted := left[id]; !wanted || math.Abs(score-got) > 1e-4 || got > last {
					f.t.Fatalf("%s with %s gives %v with %v after %v; wanted %v with %v", condition, query, m[id], got, last, wanted, score)
				}
				delete(left, id)
				last = got
			}
			if len(left) > 0 {
				f.t.Fatalf("%s with %s misses %v", condition, query, left)
			}
		}
	}
}

func TestFullTextAgreesWithANaiveSearch(t *testing.T) {
	vocabulary := []string{"a", "ab", "abc", "abcdefgh", "abcdefghi", "abcdefghij", "b", "été", "étés", "7"}
	for i := range 60 {
		vocabulary = append(vocabulary, fmt.Sprint("w", i))
	}
	for seed := range uint64(3) {
		random, f := rand.New(rand.NewPCG(seed, 0)), newFixture(t, core.Options{})
		word := func() string { return vocabulary[int(math.Pow(random.Float64(), 3)*float64(len(vocabulary)))] }
		f.rows("sqlscript", "CREATE DOCUMENT TYPE Note; CREATE DOCUMENT TYPE Memo EXTENDS Note; CREATE PROPERTY Note.a STRING; CREATE PROPERTY Note.b STRING")
		const create = "CREATE INDEX words ON Note (a, b) FULL_TEXT"
		f.rows("sql", create)
		model, next := textModel{}, int64(0)
		write := func(statement string, id int64) {
			var fields [2][]string
			for range random.IntN(12) {
				side := random.IntN(2)
				fields[side] = append(fields[side], word())
			}
			f.rows("sql", statement, value.OfString(strings.ToUpper(strings.Join(fields[0], ", "))), value.OfString(strings.Join(fields[1], " ")), value.OfInt(id))
			model[id] = fields
		}
		for range 30 {
			before := maps.Clone(model)
			f.Begin()
			for range random.IntN(60) {
				id := random.Int64N(next + 1)
				switch _, exists := model[id]; {
				case random.IntN(100) == 0:
					f.rows("sql", "REBUILD INDEX words")
				case random.IntN(60) == 0:
					model.check(f, vocabulary, word(), word(), word())
				case !exists || random.IntN(3) == 0:
					write("INSERT INTO "+[]string{"Note", "Note", "Memo"}[random.IntN(3)]+" SET a = ?, b = ?, id = ?", next)
					next++
				case random.IntN(3) == 0:
					f.rows("sql", "DELETE FROM Note WHERE id = ?", value.OfInt(id))
					delete(model, id)
				default:
					write("UPDATE Note SET a = ?, b = ? WHERE id = ?", id)
				}
			}
			if model.check(f, vocabulary, word(), word(), word()); random.IntN(5) == 0 {
				model = before
				f.Rollback()
			} else {
				must(t, f.Commit())
			}
			switch random.IntN(6) {
			case 0:
				path := f.DB().Path()
				f.Close()
				must(t, f.DB().Close())
				f.use(core.Open(path, core.Options{}))
			case 1, 2:
				must(t, f.DB().Checkpoint())
			}
			model.check(f, vocabulary, word(), word(), word())
		}
	}
}
