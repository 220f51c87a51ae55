package tck

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	messages "github.com/cucumber/messages/go/v21"

	"arcadedb/core"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/query"
)

const (
	scenariosInKit = 3897
	patience       = time.Minute // so that a scenario which hangs is named
)

func newEngine(t *testing.T) *query.Engine {
	db, err := core.Create(t.TempDir(), core.Options{})
	must(t, err)
	db.SetSync(false)
	t.Cleanup(func() { must(t, db.Close()) })
	return query.NewEngine(db)
}

// TestTCK gives a database of its own to each scenario that has side effects, so that they are committed. The others
// share an engine, and so its cache of plans, each in a transaction that is rolled back.
func TestTCK(t *testing.T) {
	k, total := readKit(t), 0
	shared := newEngine(t)
	for _, f := range k.features {
		total += len(f.scenarios)
		t.Run(f.name, func(t *testing.T) {
			for _, each := range f.scenarios {
				t.Run(each.Name, func(t *testing.T) { runScenario(t, k, shared, each.Steps) })
			}
		})
	}
	if total != scenariosInKit {
		t.Errorf("the kit has %d scenarios, want %d", total, scenariosInKit)
	}
}

type scenario struct {
	*testing.T
	ctx        context.Context
	engine     *query.Engine
	session    *query.Session
	parameters []value.Value

	outcome
	effects map[string]int // of the query under test
}

// outcome is what the last query gave.
type outcome struct {
	text     string
	prepared bool
	err      error
	columns  []string
	rows     [][]any
}

func runScenario(t *testing.T, k *kit, shared *query.Engine, steps []*messages.PickleStep) {
	has := func(prefix string) bool {
		return slices.ContainsFunc(steps, func(step *messages.PickleStep) bool { return strings.HasPrefix(step.Text, prefix) })
	}
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	s, commits := &scenario{T: t, ctx: ctx, engine: shared}, has("the side effects should be")
	if commits {
		s.engine = newEngine(t)
	} else if has("there exists a procedure") {
		s.engine = query.NewEngine(shared.NewSession().DB())
	}
	s.session = s.engine.NewSession()
	defer s.session.Close()
	if !commits {
		s.session.Begin()
	}
	for _, step := range steps {
		s.perform(k, step)
	}
}

var (
	graphStep = regexp.MustCompile(`^the (\S+) graph$`)
	errorStep = regexp.MustCompile(`^an? (\w+) should be raised at (compile time|runtime|any time): (\S+)$`)
)

func (s *scenario) perform(k *kit, step *messages.PickleStep) {
	switch text := step.Text; {
	case text == "an empty graph" || text == "any graph":
	case graphStep.MatchString(text):
		s.setUp(k.graphs[graphStep.FindStringSubmatch(text)[1]])
	case text == "having executed:":
		s.setUp(step.Argument.DocString.Content)
	case text == "parameters are:":
		named := map[string]any{}
		for _, row := range tableOf(step) {
			named[row[0]] = parse(row[1])
		}
		s.parameters = []value.Value{valueOf(named)}
	case strings.HasPrefix(text, "there exists a procedure "):
		must(s, s.engine.RegisterProcedure(procedureOf(strings.TrimPrefix(text, "there exists a procedure "), tableOf(step))))
	case text == "executing query:":
		before := s.facts()
		s.execute(step.Argument.DocString.Content)
		s.effects = sideEffects(before, s.facts())
	case text == "executing control query:":
		s.execute(step.Argument.DocString.Content)
	case text == "the result should be empty":
		s.checkRows(nil, false, spelling{})
	case strings.HasPrefix(text, "the result should be"):
		table := tableOf(step)
		want := parseRows(table[1:])
		s.checkColumns(table[0])
		s.checkRows(want, strings.Contains(text, "in order"), spelling{strings.Contains(text, "ignoring element order")})
	case text == "no side effects":
		s.checkEffects(nil)
	case text == "the side effects should be:":
		s.checkEffects(tableOf(step))
	case errorStep.MatchString(text):
		match := errorStep.FindStringSubmatch(text)
		s.checkError(match[1], match[2], match[3])
		s.checkEffects(nil)
	default:
		s.Fatalf("unknown step %q", text)
	}
}

func (s *scenario) facts() (facts map[fact]bool) {
	must(s, s.session.Do(s.ctx, func(tx *core.Tx) { facts = factsOf(tx.View()) }))
	return facts
}

func (s *scenario) setUp(text string) {
	s.execute(text)
	s.checkSuccess()
}

func (s *scenario) execute(text string) {
	s.outcome = outcome{text: text}
	s.err = fault.Try(func() {
		statement, err := s.session.Prepare("opencypher", text)
		fault.Check(err)
		s.prepared = true
		result, err := s.session.Run(s.ctx, statement, s.parameters, false)
		fault.Check(err)
		defer result.Close()
		s.columns = nil
		for _, name := range result.Columns() {
			s.columns = append(s.columns, name.String())
		}
		for {
			page, err := result.Next(s.ctx)
			if fault.Check(err); page == nil {
				return
			}
			for i := range page.Rows {
				var row []any
				for _, cells := range page.Columns {
					row = append(row, treeOf(page.View, cells.At(i)))
				}
				s.rows = append(s.rows, row)
			}
		}
	})
}

func (s *scenario) fail(got, want any) {
	s.Fatalf("\n%s\n---- got\n%v\n---- want\n%v", s.text, got, want)
}

func (s *scenario) checkSuccess() {
	if s.err != nil {
		s.fail(s.err, "no error")
	}
}

func (s *scenario) checkColumns(want []string) {
	if s.checkSuccess(); !slices.Equal(s.columns, want) {
		s.fail("the columns "+strings.Join(s.columns, " | "), strings.Join(want, " | "))
	}
}

func parseRows(table [][]string) [][]any {
	rows := make([][]any, len(table))
	for i, cells := range table {
		for _, cell := range cells {
			rows[i] = append(rows[i], parse(cell))
		}
	}
	return rows
}

func (s *scenario) checkRows(want [][]any, ordered bool, spelled spelling) {
	s.checkSuccess()
	show := func(rows [][]any) string {
		lines := make([]string, len(rows))
		for i, row := range rows {
			lines[i] = "| " + strings.Join(spelled.each(row), " | ") + " |"
		}
		if !ordered {
			slices.Sort(lines)
		}
		return strings.Join(lines, "\n")
	}
	if show(s.rows) != show(want) {
		s.fail(show(s.rows), show(want))
	}
}

func (s *scenario) checkEffects(table [][]string) {
	want := map[string]int{}
	for _, row := range table {
		count, err := strconv.Atoi(row[1])
		if must(s, err); count != 0 {
			want[row[0]] = count
		}
	}
	if !maps.Equal(s.effects, want) {
		s.fail(s.effects, want)
	}
}

var errorKinds = map[string]fault.Kind{
	"SyntaxError": fault.Syntax, "TypeError": fault.Type, "EntityNotFound": fault.NotFound,
	"ConstraintVerificationFailed": fault.Validation, "ArgumentError": fault.Query, "SemanticError": fault.Query,
	"ProcedureError": fault.Query, "ParameterMissing": fault.Query,
}

func (s *scenario) checkError(class, phase, detail string) {
	want := class + " at " + phase + ": " + detail
	if s.err == nil {
		s.fail("no error", want)
	}
	got, gotPhase := fault.From(s.err), "compile time"
	if s.prepared && detail != "MissingParameter" { // parameters are given only after Prepare
		gotPhase = "runtime"
	}
	if got.Kind != errorKinds[class] || got.Code != detail && detail != "*" || gotPhase != phase && phase != "any time" {
		s.fail(got.Kind.Error()+" at "+gotPhase+": "+got.Code+": "+got.Message, want)
	}
}
