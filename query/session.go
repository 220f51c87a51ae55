package query

import (
	"context"
	"slices"

	"arcadedb/core"
	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/query/exec"
)

// Session is one thread's use of a database: a stack of open transactions, of which statements run in the newest.
// Transactions on the stack are independent of each other. With none, each statement commits by itself.
type Session struct {
	engine  *Engine
	stack   []*core.Tx
	nesting *nesting    // nil unless the session is inside a statement
	level   int         // how many statements it is inside
	inputs  exec.Inputs // of the statement that is starting, kept here to spare it an allocation
	// SyncLater makes statements that commit by themselves leave the wait for the disk to a later DB.Sync.
	SyncLater bool
}

// NewSession returns a session with no transaction. It is for one goroutine at a time.
func (e *Engine) NewSession() *Session { return &Session{engine: e} }

// DB returns the session's database.
func (s *Session) DB() *core.DB { return s.engine.db }

// Depth returns the number of open transactions.
func (s *Session) Depth() int {
	if s.nesting != nil {
		return len(s.nesting.savepoints)
	}
	return len(s.stack)
}

// Begin starts a transaction.
func (s *Session) Begin() {
	if s.nesting != nil {
		s.nesting.begin()
	} else {
		s.stack = append(s.stack, s.engine.begin(context.Background(), nil))
	}
}

func (s *Session) pop() *core.Tx {
	tx := s.stack[len(s.stack)-1]
	s.stack = slices.Delete(s.stack, len(s.stack)-1, len(s.stack))
	return tx
}

// Commit ends the newest transaction. If it fails, that transaction is rolled back.
func (s *Session) Commit() error {
	if s.Depth() == 0 {
		return fault.New(fault.Transaction, "there is no transaction to commit; this thread has not begun one")
	} else if s.nesting != nil {
		return s.nesting.end(true)
	}
	return s.pop().Commit()
}

// Rollback discards the newest transaction, if there is one.
func (s *Session) Rollback() {
	if len(s.stack) > 0 {
		s.pop().Rollback()
	} else if s.Depth() > 0 {
		_ = s.nesting.end(false) // only a commit fails
	}
}

// Close rolls back every open transaction.
func (s *Session) Close() {
	if s.nesting != nil {
		s.nesting.close()
	}
	for len(s.stack) > 0 {
		s.Rollback()
	}
}

// transaction returns the newest transaction, or else one of its own that the caller must end, as Engine.begin starts it.
func (s *Session) transaction(ctx context.Context, p *prepared) (tx *core.Tx, own bool) {
	if len(s.stack) > 0 {
		return s.stack[len(s.stack)-1], false
	} else if s.nesting != nil {
		return s.nesting.transaction(), false
	}
	if tx = s.engine.begin(ctx, p); s.SyncLater {
		tx.SyncLater()
	}
	tx.AllowBatches()
	return tx, true
}

// Do runs fn as one statement.
func (s *Session) Do(ctx context.Context, fn func(tx *core.Tx)) error {
	tx, own := s.transaction(ctx, nil)
	return finish(tx, own, tx.Run(ctx, func() { fn(tx) }))
}

func finish(tx *core.Tx, own bool, err error) error {
	if own && err == nil {
		return tx.Commit()
	} else if own {
		tx.Rollback()
	}
	return err
}

// Prepare parses and plans a text in "sql", "sqlscript" or "opencypher", unless the engine has it already.
func (s *Session) Prepare(language, text string) (_ *Statement, err error) {
	defer fault.Catch(&err)
	l := languageNamed(language)
	if cached := s.engine.cached(l, text); cached != nil && !cached.sizes.Matter() {
		return cached, nil
	}
	tx, own := s.transaction(context.Background(), planning)
	if own {
		defer tx.Rollback()
	}
	return s.engine.prepare(l, text, tx.Live()), nil
}

// Describe returns the kind of a type, and the properties that it declares or that its records have, some more than once.
func (s *Session) Describe(ctx context.Context, typeName string) (kind catalog.Kind, properties []string) {
	tx, own := s.transaction(ctx, planning)
	if own {
		defer tx.Rollback()
	}
	view := tx.Live()
	t := view.Catalog().Find(typeName)
	if t == nil {
		return "", nil
	}
	var stored []string
	view.EachKind(t.Buckets, func(name value.Name, _ value.Kind) {
		if !name.IsHidden() {
			stored = append(stored, name.String())
		}
	})
	slices.Sort(stored)
	// The first record has them in the order in which a scan would.
	for _, bucket := range t.Buckets[:min(len(t.Buckets), 1)] {
		for _, entry := range view.Row(value.NewRID(bucket, 0)).Properties() {
			properties = append(properties, entry.Key)
		}
	}
	properties = slices.Concat(properties, t.PropertyNames(), stored)
	return t.Kind, properties
}

// IsLong reports whether a text may take long enough to prepare that PrepareLong should be used.
func IsLong(text string) bool { return len(text) > maxCachedBytes }

// PrepareLong is Prepare, but returns as soon as ctx ends. The parser cannot be stopped, and is left to finish unheard.
func (s *Session) PrepareLong(ctx context.Context, language, text string) (*Statement, error) {
	tx, own := s.transaction(ctx, planning)
	view, done := tx.View(), make(chan error, 1)
	if tx.Retain(); own {
		tx.Rollback()
	}
	var statement *Statement
	go func() {
		defer tx.Release()
		done <- fault.Try(func() { statement = s.engine.prepare(languageNamed(language), text, view) })
	}()
	select {
	case err := <-done:
		return statement, err
	case <-ctx.Done():
		return nil, fault.From(ctx.Err())
	}
}

// Query prepares and runs a text that must not write.
func (s *Session) Query(ctx context.Context, language, text string, args ...value.Value) (*Result, error) {
	return s.prepareAndRun(ctx, language, text, args, true)
}

// Command prepares and runs any text.
func (s *Session) Command(ctx context.Context, language, text string, args ...value.Value) (*Result, error) {
	return s.prepareAndRun(ctx, language, text, args, false)
}

func (s *Session) prepareAndRun(ctx context.Context, language, text string, args []value.Value, readOnly bool) (*Result, error) {
	statement, err := s.Prepare(language, text)
	if err != nil {
		return nil, err
	}
	return s.Run(ctx, statement, args, readOnly)
}

// Run runs a statement, or a script, and returns the rows of its last step. All its writes are done by then, and if
// it fails none are, but those that a script has committed itself. The caller must close the result.
func (s *Session) Run(ctx context.Context, statement *Statement, args []value.Value, readOnly bool) (*Result, error) {
	if readOnly && statement.writes {
		return nil, fault.New(fault.Query, "query() only reads, and this statement writes; run it with command()")
	}
	s.inputs.Positional, s.inputs.Named = statement.Parameters(args)
	result, err := s.run(ctx, statement, &s.inputs)
	s.inputs = exec.Inputs{}
	return result, err
}

// run takes the parameters from inputs, and leaves a script's variables among them.
func (s *Session) run(ctx context.Context, statement *Statement, inputs *exec.Inputs) (*Result, error) {
	result := &Result{statement: statement, deep: s.level > 1}
	inputs.Literals, inputs.Library, inputs.Host = statement.literals, statement.library, s
	inputs.Globals = *s.engine.globals.Load()
	var err error
	if f := (flow{ctx: ctx, session: s, result: result, inputs: inputs}); statement.controls {
		depth := s.Depth()
		f.tally = &tally{counters: &result.counters}
		for err = fault.Try(func() { f.block(statement.steps, true) }); err != nil && s.Depth() > depth; {
			s.Rollback()
		}
	} else {
		err = f.asStatement(func() { f.block(statement.steps, true) })
	}
	if err != nil {
		return nil, result.fail(err)
	}
	if s.nesting != nil && result.run != nil {
		result.lease = s.nesting.lend(result.run.program.View())
	}
	return result, nil
}
