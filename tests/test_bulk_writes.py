"""An update or a deletion of many rows goes by column, and must do what it does to a few."""

import arcadedb_embedded as arcadedb
import pytest

ROWS = 12_000
ALL = "SELECT FROM T"


def fill(db, name):
    db.command(
        "sqlscript", f"CREATE VERTEX TYPE {name}; CREATE PROPERTY {name}.id LONG; CREATE PROPERTY {name}.n SHORT"
    )
    db.command("sqlscript", f"CREATE INDEX ON {name} (id) UNIQUE; CREATE INDEX ON {name} (n) NOTUNIQUE")
    sometimes = "CASE WHEN i % 3 > 0 THEN 's' + i END"
    rows = f"UNWIND range($first, $last) AS i CREATE (:{name} {{id: i, n: i % 50, s: {sometimes}}})"
    db.command("opencypher", rows, {"first": 0, "last": ROWS - 1})
    db.command("opencypher", rows, {"first": ROWS, "last": ROWS + 99})  # which stay in memory
    db.command("sqlscript", f"UPDATE {name} SET s = 'new' WHERE id IN [5, 70]; DELETE FROM {name} WHERE id = 9")


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("sql", "UPDATE T SET n = n + 1, extra = s WHERE id % 2 = 0"),
        ("sql", "UPDATE T SET s = id, n = '7'"),
        ("sql", "UPDATE T SET s = null, list = [id, s] WHERE n > 3"),
        ("sql", "UPDATE T REMOVE s"),
        ("sql", "UPDATE T SET id = 20000 - id"),
        ("sql", "DELETE FROM T WHERE n < 40"),
        ("opencypher", "MATCH (t:T) SET t.s = CASE WHEN t.n > 9 THEN t.s END, t.other = 1.5"),
        ("opencypher", "MATCH (t:T) REMOVE t.s, t.never"),
        ("opencypher", "UNWIND range(0, 30000) AS i MATCH (t:T {id: i * 7919 % 11000}) SET t.n = t.n + 1"),
        ("opencypher", "UNWIND range(0, 30000) AS i OPTIONAL MATCH (t:T {id: i * 7919 % 13000}) SET t.last = i"),
        ("opencypher", "MATCH (t:T) SET t.n = t.n + 1 SET t.s = t.n"),
        ("opencypher", "MATCH (t:T) WHERE t.n > 5 UNWIND [t, t] AS twice DELETE twice"),
    ],
)
def test_many_rows_change_as_few_do(tmp_path, db, language, text):
    """A trigger makes the second database go row by row."""
    with arcadedb.create_database(tmp_path / "plain") as plain:
        fill(db, "T")
        fill(plain, "T")
        plain.command(
            "sqlscript", "CREATE DOCUMENT TYPE X; CREATE TRIGGER x AFTER CREATE ON TYPE X EXECUTE SQL 'SELECT 1'"
        )
        with db.transaction():
            before = db.query("sql", ALL).to_list()
            db.command(language, text)
            db.rollback()
            db.begin()
            assert db.query("sql", ALL).to_list() == before
        assert repr(db.command(language, text).stats) == repr(plain.command(language, text).stats)
        for question in (ALL, "SELECT id FROM T WHERE n = 7 ORDER BY id"):
            assert db.query("sql", question).to_list() == plain.query("sql", question).to_list()


def test_one_misfit_undoes_them_all(db):
    fill(db, "T")
    before = db.query("sql", ALL).to_list()
    with pytest.raises(arcadedb.ValidationError, match="32769"):
        db.command("sql", "UPDATE T SET n = id * 3")
    assert db.query("sql", ALL).to_list() == before


def test_edges_go_with_their_vertices(db):
    fill(db, "T")
    db.command(
        "opencypher", "MATCH (a:T) MATCH (b:T {id: (a.id * 7 + 1) % 5000}) CREATE (a)-[:E {a: a.id, b: b.id}]->(b)"
    )
    edges = db.query("sql", "SELECT a, b FROM E").to_list()
    with pytest.raises(arcadedb.ValidationError, match="still has relationships"):
        db.command("opencypher", "MATCH (t:T) WHERE t.id % 4 = 0 DELETE t")
    db.command("opencypher", "MATCH (t:T) WHERE t.id % 4 = 0 DETACH DELETE t")
    walked = db.query("opencypher", "MATCH (b)<-[:E]-(a) RETURN a.id AS a, b.id AS b ORDER BY a").to_list()
    assert walked == [edge for edge in edges if edge["a"] % 4 and edge["b"] % 4]


def test_a_vetoed_vertex_is_offered_to_its_trigger_once(db):
    db.command("opencypher", "CREATE (:Kept), (:A)-[:E]->(:A)")
    asked = []
    db.register_function("refuse", lambda: bool(asked.append(1)))
    db.command("sql", "CREATE TRIGGER keep BEFORE DELETE ON TYPE Kept EXECUTE SQL 'SELECT refuse()'")
    db.command("opencypher", "MATCH (k:Kept) DELETE k")
    assert (len(asked), db.count_type("Kept")) == (1, 1)
