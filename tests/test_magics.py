"""%sql and %cypher in a real IPython shell."""

import gc

import arcadedb_embedded as arcadedb
import pytest

InteractiveShell = pytest.importorskip("IPython.core.interactiveshell").InteractiveShell


@pytest.fixture
def shell(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    gc.collect()  # which closes any database that an earlier test forgot
    InteractiveShell.clear_instance()
    shell = InteractiveShell.instance(colors="nocolor")
    shell.run_cell("%load_ext arcadedb_embedded").raise_error()
    yield shell
    arcadedb.core.close_all()
    shell.restore_sys_module_state()
    InteractiveShell.clear_instance()


def run(shell, cell):
    outcome = shell.run_cell(cell)
    outcome.raise_error()
    return outcome.result


def failure(shell, cell):
    return shell.run_cell(cell).error_in_exec


def test_lines_and_cells_show_tables_and_can_be_assigned(shell, db, capsys):
    assert run(shell, "%sql SELECT 1 AS a").to_list() == [{"a": 1}]
    assert "│ 1 │" in capsys.readouterr().out
    run(shell, "rows = %cypher RETURN 2 AS b;")
    assert shell.user_ns["rows"].to_list() == [{"b": 2}]
    run(shell, "%%cypher -o rows\nUNWIND [1, 2] AS i\nRETURN i // the end")
    assert shell.user_ns["rows"].to_list() == [{"i": 1}, {"i": 2}]
    assert run(shell, "%%sql SELECT 3\nAS c").to_list() == [{"c": 3}]


def test_variables_are_bound_and_never_pasted(shell, db):
    text = "'}) DETACH DELETE n; --"
    shell.push({"text": text, "Person": object(), "types": object(), "unused": object(), "ids": [1, 2]})
    made = run(shell, "%cypher CREATE (n:Person {name: $text, raw: '$unused {text}'}) RETURN n.name AS n, n.raw AS r")
    assert made.to_list() == [{"n": text, "r": "$unused {text}"}]
    assert run(shell, "%sql SELECT :ids AS i FROM Person WHERE name = :text -- :unused").to_list() == [{"i": [1, 2]}]
    assert run(shell, "%sql SELECT name FROM schema:types").to_list() == [{"name": "Person"}]
    run(shell, "def find(text):\n    rows = %cypher RETURN $text AS t\n    return rows.one().get('t')")
    assert run(shell, "find('local')") == "local"
    assert 'parameter "absent"' in str(failure(shell, "%cypher RETURN $absent"))
    assert "unused" in str(failure(shell, "%cypher RETURN $unused"))


def test_several_statements(shell, db, capsys):
    shell.push({"n": 7})
    cell = "%%cypher\nCREATE (:A {s: 'é;'});\n// a; comment\nCREATE (:A {n: $n});\nMATCH (a:A) RETURN sum(a.n) AS n;\n"
    assert run(shell, cell).to_list() == [{"n": 7}]
    assert "2 nodes created" in capsys.readouterr().out
    assert run(shell, "%%cypher\n:begin\nCREATE (:A);\n:rollback") is None
    cell = "%%sql\nCREATE DOCUMENT TYPE D;\nLET $m = :n + 1;\nINSERT INTO D SET m = $m;\nSELECT m FROM D"
    assert run(shell, cell).to_list() == [{"m": 8}]
    assert (db.count_type("A"), db.is_transaction_active()) == (2, False)


def test_param_reaches_the_last_statement_and_ends_with_its_cell(shell, db):
    shell.push({"n": 7})
    cell = "%%cypher\n:param n => $n + 1\n:param {d: date('2020-01-02')}\nRETURN $n AS n, $d.year AS y"
    assert run(shell, cell).to_list() == [{"n": 8, "y": 2020}]
    assert run(shell, "%cypher RETURN $n AS n").to_list() == [{"n": 7}]


def test_errors_are_short_and_count_lines_as_the_cell_does(shell, db, capsys):
    for cell in (
        "%%cypher\nCREATE (:A);\nRETURN nope",
        "%%cypher\n\nRETURN nope;\nRETURN 1",
        "%%sql\n\nSELECT FROM No",
    ):
        assert isinstance(failure(shell, cell), arcadedb.ArcadeDBError)
        shown = capsys.readouterr().out
        assert "Error: line 3, column " in shown
        assert "Traceback" not in shown and len(shown.splitlines()) <= 5
    assert db.count_type("A") == 1
    slow = "%cypher --timeout 0.05 UNWIND range(1, 1000000) AS i UNWIND range(1, 1000000) AS j RETURN sum(i % j)"
    assert isinstance(failure(shell, slow), arcadedb.QueryTimeoutError)
    for line in ("--nope RETURN 1", "--db", "-o 1x RETURN 1", "--timeout soon RETURN 1"):
        assert isinstance(failure(shell, f"%cypher {line}"), arcadedb.ArgumentError)


def test_choosing_the_database(shell, tmp_path):
    def name(options=""):
        return run(shell, f"%sql {options} SELECT name FROM schema:database").one().get("name")

    assert "no database is open" in str(failure(shell, "%sql SELECT 1"))
    assert "--create" in str(failure(shell, "%sql --db typo SELECT 1"))
    assert not (tmp_path / "typo").exists()
    assert name("--db 'my films' --create") == name() == "my films"
    run(shell, "import arcadedb_embedded as arcadedb; other = arcadedb.create_database('b'); where = 'my films'")
    assert "2 databases are open" in str(failure(shell, "%sql SELECT 1"))
    assert (name("--db other"), name("--db ./b"), name("--db=where")) == ("b", "b", "my films")
    run(shell, "%cypher --db other")
    assert (name("--db where"), name()) == ("my films", "b")
    run(shell, "other.close(); other = arcadedb.create_database('c')")
    assert name() == "c"
    assert not run(shell, "%sql --db where --close").is_open()
    assert name("--db where") == "my films"
