package query

import (
	"sync"

	"arcadedb/core/fault"
	"arcadedb/query/library"
)

var samples = []struct {
	language *language
	text     string
}{
	{cypherLanguage, "MATCH (a:A {k: 1})-[e:E]->(b) WHERE b.k <> $k RETURN b.k AS k, count(*) AS n ORDER BY n DESC LIMIT 1"},
	{sqlLanguage, "SELECT k, count(*) AS n FROM A WHERE k = ? AND k IN (SELECT out('E').k FROM A) GROUP BY k ORDER BY n DESC LIMIT 1"},
}

// WarmUp starts to build the grammars on another thread, once. They would take a process's first statement a millisecond or
// two, and opening a database leaves that long in which it only waits for the disk.
var WarmUp = sync.OnceFunc(func() {
	go fault.Try(func() { //nolint:errcheck // a real statement would meet the same fault, and report it
		for _, sample := range samples {
			source, err := sample.language.dialect.Scan(sample.text)
			fault.Check(err)
			sample.language.bind(source, library.Builtin())
		}
	})
})
