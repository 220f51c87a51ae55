// Package query runs SQL and Cypher on a database.
//
// A statement goes through syntax (tokens and expressions), sql or cypher (grammar and binder), plan, optimize and
// exec. An [Engine] caches the outcome of the first four; a [Session] holds one thread's transactions and runs it:
//
//	session := query.NewEngine(db).NewSession()
//	result, err := session.Query(ctx, "sql", "SELECT name FROM Person WHERE age > ?", value.OfInt(30))
//	…
//	rows, err := result.All(ctx)
package query

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"weak"

	"arcadedb/core"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/query/cypher"
	"arcadedb/query/functions"
	"arcadedb/query/library"
	"arcadedb/query/optimize"
	"arcadedb/query/plan"
	"arcadedb/query/sql"
	"arcadedb/query/syntax"
)

type language struct {
	dialect *syntax.Dialect
	bind    func(*syntax.Source, *functions.Library) ([]*plan.Statement, map[int]bool)
	scripts bool
}

var (
	sqlLanguage    = &language{sql.Dialect, sql.Bind, false}
	scriptLanguage = &language{sql.Dialect, sql.Bind, true}
	cypherLanguage = &language{cypher.Dialect, cypher.Bind, false}
)

func languageNamed(name string) *language {
	switch name {
	case "sql":
		return sqlLanguage
	case "sqlscript":
		return scriptLanguage
	case "opencypher", "cypher":
		return cypherLanguage
	}
	if lower := strings.ToLower(name); lower != name {
		return languageNamed(lower)
	}
	fault.Raise(fault.Unsupported, "the language %q is not supported; use sql, sqlscript or opencypher", name)
	return nil
}

// Engine holds a database's cache of statements. It is safe for concurrent use.
type Engine struct {
	db        *core.DB
	library   atomic.Pointer[functions.Library] // stored under mu
	globals   atomic.Pointer[[]value.Entry]     // likewise
	refreshes refreshes

	mu      sync.RWMutex
	byText  map[cacheKey]*Statement
	byShape map[cacheKey][]*prepared
}

type cacheKey struct {
	language *language
	text     string
}

// The caches are emptied when they are full: a loop's statements are back after one round.
const (
	maxCachedTexts  = 2048
	maxCachedShapes = 512
	maxVariants     = 8 // of one shape, that differ in pinned literals
	maxCachedBytes  = 16 << 10
)

// NewEngine returns an engine for an open database.
func NewEngine(db *core.DB) *Engine {
	e := &Engine{db: db, byText: map[cacheKey]*Statement{}, byShape: map[cacheKey][]*prepared{}}
	e.library.Store(library.Builtin())
	e.globals.Store(new([]value.Entry))
	e.refreshes.last = map[string]refresh{}
	db.RunTriggersWith(e.runTrigger)
	return e
}

func (e *Engine) setGlobal(name string, v value.Value) {
	e.mu.Lock()
	defer e.mu.Unlock()
	globals := value.Put(slices.Clone(*e.globals.Load()), strings.Clone(name), value.Storable(v.OrNull()))
	e.globals.Store(&globals)
}

// Statement is a text that is ready to run, in any session of its engine.
type Statement struct {
	*prepared
	text     string
	literals []value.Value
}

// prepared is the plans that all texts of one shape share.
type prepared struct {
	language     *language
	library      *functions.Library
	steps        []*step
	pinned       map[int]string // by token, as spelled: 1.0 and 1.00 name different columns
	placeholders int
	names        []string // of the parameters that are written :name
	writes       bool
	controls     bool     // it begins or ends transactions
	calls        bool     // as in plan.Statement
	scans        []string // likewise
	sizes        optimize.Sizes

	// Quick is for the caller to note that the last run was. It starts false.
	Quick atomic.Bool
}

// step is one statement of a script, with its operators from the last run if they are free.
type step struct {
	*plan.Statement
	body, otherwise []*step
	idle            atomic.Pointer[execution]
	// spare is one that holds much memory. The collector may take it, and until then it saves allocating as much again.
	spare atomic.Pointer[weak.Pointer[execution]]
}

func (s *step) takeExecution() *execution {
	e := s.idle.Swap(nil)
	if e != nil {
		return e
	} else if spare := s.spare.Swap(nil); spare != nil {
		e = spare.Value()
	}
	if e == nil {
		e = newExecution(s)
	}
	return e
}

// keep takes back an execution that has had to reserve so many bytes.
func (s *step) keep(e *execution, bytes int64) {
	const most = 32 << 20
	if e.large = e.large || bytes > 0; !e.large {
		s.idle.Store(e)
	} else if bytes <= most {
		spare := weak.Make(e)
		s.spare.Store(&spare)
	}
}

// Writes reports whether a run may write.
func (p *prepared) Writes() bool { return p.writes }

// Restartable reports whether a run that was interrupted leaves nothing behind, so that it can simply be repeated.
func (p *prepared) Restartable() bool { return !p.controls && !p.calls }

func (e *Engine) cached(l *language, text string) *Statement {
	e.mu.RLock()
	defer e.mu.RUnlock()
	return e.byText[cacheKey{l, text}]
}

// prepare returns a text's statement. One that is new, or outdated, is planned for what view sees.
func (e *Engine) prepare(l *language, text string, view *core.View) *Statement {
	if cached := e.cached(l, text); cached != nil && !cached.sizes.Outdated(view) {
		return cached
	}
	text = strings.Clone(text)
	source, err := l.dialect.Scan(text)
	s := &Statement{text: text, literals: source.Literals}
	if err == nil {
		err = fault.Try(func() { s.prepared = e.planFor(l, source, view) })
	}
	if err != nil {
		panic(source.Locate(fault.From(err)))
	}
	if len(text) <= maxCachedBytes {
		e.mu.Lock()
		defer e.mu.Unlock()
		if len(e.byText) >= maxCachedTexts {
			clear(e.byText)
		}
		if s.library == e.library.Load() { // nothing was registered meanwhile
			e.byText[cacheKey{l, text}] = s
		}
	}
	return s
}

func (e *Engine) planFor(l *language, source *syntax.Source, view *core.View) *prepared {
	if len(source.Text) > maxCachedBytes {
		return e.newPrepared(l, source, view)
	}
	shape := cacheKey{l, source.Shape()}
	e.mu.RLock()
	variants := e.byShape[shape]
	e.mu.RUnlock()
	fits := func(p *prepared) bool {
		for token, spelling := range p.pinned {
			if source.Tokens[token].Value != spelling {
				return false
			}
		}
		return true
	}
	if at := slices.IndexFunc(variants, fits); at >= 0 && !variants[at].sizes.Outdated(view) {
		return variants[at]
	}
	p := e.newPrepared(l, source, view)
	variants = append([]*prepared{p}, variants[:min(len(variants), maxVariants-1)]...)
	e.mu.Lock()
	defer e.mu.Unlock()
	if len(e.byShape) >= maxCachedShapes {
		clear(e.byShape)
	}
	if p.library == e.library.Load() {
		e.byShape[shape] = variants
	}
	return p
}

func (e *Engine) newPrepared(l *language, source *syntax.Source, view *core.View) *prepared {
	known := e.library.Load()
	statements, pinned := l.bind(source, sql.WithDefined(known, view.Catalog()))
	if !l.scripts && len(statements) == 0 {
		fault.Raise(fault.Syntax, "the statement is empty")
	} else if !l.scripts && len(statements) > 1 {
		fault.Raise(fault.Syntax, `the language "sql" takes one statement; use "sqlscript" for several`)
	}
	p := &prepared{language: l, library: known, pinned: source.Spellings(pinned), placeholders: source.Placeholders}
	if l.dialect == sql.Dialect {
		p.names = source.ParameterNames()
	}
	p.steps = p.stepsOf(statements, view)
	return p
}

func (p *prepared) stepsOf(statements []*plan.Statement, view *core.View) (steps []*step) {
	for _, s := range statements {
		optimize.Statement(s, view, &p.sizes)
		steps = append(steps, &step{Statement: s, body: p.stepsOf(s.Body, view), otherwise: p.stepsOf(s.Else, view)})
		p.writes, p.calls = p.writes || s.Writes, p.calls || s.Calls || s.Control == plan.SetGlobal
		p.controls, p.scans = p.controls || s.Control.EndsOrBegins(), append(p.scans, s.Scans...)
	}
	return steps
}

// locate gives an error of a run its line and column.
func (s *Statement) locate(err error) error {
	if err == nil || fault.From(err).At == 0 {
		return err
	}
	source, _ := s.language.dialect.Scan(s.text) // it has scanned before
	return source.Locate(fault.From(err))
}
