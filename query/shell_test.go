package query

import (
	"strings"
	"testing"
)

func TestLanguageOf(t *testing.T) {
	for language, texts := range map[string][]string{
		"sql": {
			"", "selct 1", "// note\nSELECT 1", "MATCH {type: V} RETURN 1", "EXPLAIN SELECT FROM V", "CREATE VERTEX V SET a = 1",
			"CREATE INDEX ON V (a) UNIQUE", "CREATE INDEX ON For (a)", "INSERT INTO V (a) VALUES (1)", "FOREACH ($i IN [1 | 2]) {", "LET $a = 1",
		},
		"opencypher": {
			"-- note\nmatch (n) return n", "MATCH p = (a)-->(b)", "PROFILE MATCH (n)", "RETURN 1", "CREATE (n:V {a: 'open", "CREATE p = ()",
			"CREATE INDEX ON :V(a)", "CREATE TEXT INDEX i IF NOT EXISTS FOR (n:V) ON (n.a)", "DROP CONSTRAINT c", ":param a => 1",
			"FOREACH (i IN [1] | CREATE ())",
		},
	} {
		for _, text := range texts {
			if got := LanguageOf(text); got != language {
				t.Errorf("%q is taken for %s", text, got)
			}
		}
	}
}

func TestFirstStatement(t *testing.T) {
	long := "SELECT '" + strings.Repeat("é;", 2000) + "'"
	for text, want := range map[string]string{
		"; /* ; */ SELECT ';' -- ;\n; SELECT 2;": "SELECT ';'",
		"IF (true) { SELECT 1; };":               "IF (true) { SELECT 1; }",
		"MATCH (a)--(b) // it's\nRETURN a;":      "MATCH (a)--(b) // it's\nRETURN a",
		":param a => [1,\n2]\n":                  ":param a => [1,\n2]",
		"SELECT #wrong;\n":                       "SELECT #wrong;\n",
		long + "; SELECT 2;":                     long,
		":param a => [1,\n":                      "",
		"IF (true) { SELECT 1;\n":                "",
		"SELECT 'a;\n":                           "",
		"/* a;\n":                                "",
	} {
		if _, start, end := FirstStatement("", text, false); text[start:max(start, end)] != want {
			t.Errorf("%q starts with %q", text, text[start:max(start, end)])
		}
	}
	if _, start, end := FirstStatement("sql", " SELECT 1 -- the last", true); start != 1 || end != 9 {
		t.Errorf("the last statement is from %d to %d", start, end)
	}
}
