package query

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"arcadedb/core"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer"
	"arcadedb/importer/source"
	"arcadedb/query/exec"
	"arcadedb/query/plan"
)

// Script is statements to run one after another: those in the file at Location or, if that is "", in Text.
type Script struct {
	Location, Text string
	Language       string
	Parameters     []value.Entry
}

// ScriptReport is what a script did.
type ScriptReport struct {
	Statements int
	Counters   core.Counters
	Warnings   []string
	// Set is the parameters that :param has set.
	Set []value.Entry
}

// IsLocation reports whether a string that may be a script is rather the path or the URL of one.
func IsLocation(text string) bool {
	if strings.ContainsAny(text, "\r\n") {
		return false
	} else if _, err := os.Stat(text); err == nil {
		return true
	}
	named := slices.Contains([]string{".cypher", ".cql", ".cyp", ".sql"}, strings.ToLower(filepath.Ext(text)))
	return named && !strings.ContainsAny(text, `;()'"`) || !strings.ContainsAny(text, " \t(") && strings.ContainsAny(text, `./\`)
}

// scriptRun is one run of a script.
type scriptRun struct {
	ScriptReport
	session    *Session
	language   string
	name       string // of the file and a space, or ""
	parameters []value.Entry
	tally      tally
	stopped    bool
}

// RunScript commits each statement, unless a transaction is open, and stops at the first that fails. Its error names
// the line; the statements before it stay, but for those of a transaction that the script began.
func (s *Session) RunScript(ctx context.Context, script Script) (*ScriptReport, error) {
	r := &scriptRun{session: s, parameters: slices.Clone(script.Parameters)}
	r.tally.counters = &r.Counters
	depth, syncLater := s.Depth(), s.SyncLater
	s.SyncLater = true // one wait for the disk, at the end, serves all
	err := fault.Try(func() { r.run(ctx, script, depth) })
	for s.SyncLater = syncLater; s.Depth() > depth; {
		s.Rollback()
	}
	if err = cmp.Or(err, s.DB().Sync()); err != nil {
		return nil, withWarnings(err, r.Warnings)
	}
	return &r.ScriptReport, nil
}

func (r *scriptRun) run(ctx context.Context, script Script, depth int) {
	l := languageNamed(script.Language)
	pieces := &splitter{dialect: l.dialect, shell: l == cypherLanguage, line: 1, column: 1}
	if r.language = "sqlscript"; pieces.shell {
		r.language = "opencypher"
	}
	if script.Location == "" {
		left := strings.TrimPrefix(script.Text, "\ufeff")
		pieces.read = func() (block string) {
			n := min(len(left), source.BlockBytes)
			block, left = left[:n], left[n:]
			return block
		}
	} else {
		feed := importer.ReadText(ctx, r.session.DB(), script.Location)
		defer feed.Close()
		r.name, pieces.read = source.Redact(script.Location)+" ", func() string {
			block, _ := feed.Next(ctx)
			return block
		}
	}
	begun := 0 // the line of the transaction that is open
	for p, ok := pieces.next(); ok; p, ok = pieces.next() {
		if r.session.Depth() <= depth {
			begun = p.line
		}
		if err := fault.Try(func() { r.runPiece(ctx, p) }); err != nil {
			panic(r.locate(p, fault.From(err)))
		} else if r.stopped {
			break
		}
	}
	if r.session.Depth() > depth {
		fault.Raise(fault.Transaction, "%sline %d: the transaction is never committed, and so was rolled back", r.name, begun)
	}
}

// locate moves an error's place from the statement to the script.
func (r *scriptRun) locate(p piece, err *fault.Error) *fault.Error {
	located, line, column := *err, 0, 0
	if n, _ := fmt.Sscanf(err.Message, "line %d, column %d:", &line, &column); n < 2 || p.command {
		located.Message = fmt.Sprintf("%sline %d: %s", r.name, p.line, err.Message)
		return &located
	} else if line == 1 {
		column += p.column - 1
	}
	_, rest, _ := strings.Cut(err.Message, ":")
	located.Message = fmt.Sprintf("%sline %d, column %d:%s", r.name, p.line+line-1, column, rest)
	if line > 1 {
		located.Message += fmt.Sprintf("\nin the statement that starts on line %d", p.line)
	}
	return &located
}

// start runs a piece, and returns its result unless it is a command.
func (r *scriptRun) start(ctx context.Context, p piece) *Result {
	if fault.Check(ctx.Err()); p.command {
		r.runCommand(ctx, p.text)
		return nil
	}
	statement := r.prepare(ctx, p.text)
	if r.Statements++; len(statement.steps) == 1 && statement.steps[0].Control.EndsOrBegins() {
		fault.Check(r.session.control(statement.steps[0].Control, &r.tally))
		return nil
	}
	inputs := exec.Inputs{Named: r.parameters}
	result, err := r.session.run(ctx, statement, &inputs)
	fault.Check(err)
	r.parameters = inputs.Named
	return result
}

func (r *scriptRun) runPiece(ctx context.Context, p piece) {
	result := r.start(ctx, p)
	if result == nil {
		return
	}
	_, err := result.Count(ctx)
	fault.Check(err)
	for i, n := range result.counters {
		r.Counters[i] += n
	}
	const mostWarnings = 100
	for _, warning := range result.Warnings() {
		if len(r.Warnings) < mostWarnings {
			r.Warnings = append(r.Warnings, fmt.Sprintf("%sline %d: %s", r.name, p.line, warning))
		}
	}
	r.stopped = result.returned
}

func (r *scriptRun) prepare(ctx context.Context, text string) (statement *Statement) {
	var err error
	if IsLong(text) {
		statement, err = r.session.PrepareLong(ctx, r.language, text)
	} else {
		statement, err = r.session.Prepare(r.language, text)
	}
	fault.Check(err)
	return statement
}

// runCommand runs a line that is meant for cypher-shell or neo4j-shell.
func (r *scriptRun) runCommand(ctx context.Context, text string) {
	words := strings.Fields(strings.ToLower(strings.TrimPrefix(text, ":")))
	controls := map[string]plan.Control{"begin": plan.Begin, "commit": plan.Commit, "rollback": plan.Rollback}
	switch line := strings.Join(words, " "); {
	case controls[line] != plan.Run:
		fault.Check(r.session.control(controls[line], &r.tally))
	case strings.HasPrefix(line, "schema await"): // an index is ready when its statement ends
	case line == "exit" || line == "quit":
		r.stopped = true
	case line == "param clear" || line == "params clear":
		r.parameters, r.Set = nil, nil
	case strings.HasPrefix(line, "param"):
		r.setParameters(ctx, text)
	default:
		fault.Raise(fault.Unsupported, "the command %s is not supported; these are: :begin, :commit, :rollback, :param, :auto and :exit",
			value.OfString(text).Quoted())
	}
}

// setParameters runs :param name => value, :param name: value or :param {name: value}.
func (r *scriptRun) setParameters(ctx context.Context, command string) {
	parts := regexp.MustCompile("(?is)^:params?\\s*(?:(\\{.*)|([\\pL\\d_]+|`[^`]+`)\\s*(?:=>|:)(.+))$").FindStringSubmatch(command)
	if parts == nil {
		fault.Raise(fault.Syntax, "a parameter is set by :param name => value, or by :param {name: value}")
	}
	entries := cmp.Or(parts[1], "{`"+strings.Trim(parts[2], "`")+"`: "+parts[3]+"}")
	result, err := r.session.Query(ctx, r.language, "RETURN "+entries+" AS entries", value.OfMap(r.parameters))
	fault.Check(err)
	rows, err := result.All(ctx)
	fault.Check(err)
	for _, row := range rows {
		for _, entry := range row.Get("entries").Map() {
			r.parameters = value.Put(r.parameters, entry.Key, entry.Value)
			r.Set = value.Put(r.Set, entry.Key, entry.Value)
		}
	}
}
