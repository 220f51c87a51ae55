"""Statements, results, records and files, through the public names."""

import copy
import json
import pickle
from datetime import date
from decimal import Decimal

import arcadedb_embedded as arcadedb
import pytest


@pytest.fixture
def people(db):
    db.command("sqlscript", "CREATE VERTEX TYPE P; CREATE EDGE TYPE Knows; CREATE EDGE TYPE Likes")
    return [db.new_vertex("P").set("name", name).set("n", n).save() for n, name in enumerate(["Ida", "Bo", "Cy"])]


def test_parameter_styles(db, people):
    for language, text, *args in [
        ("sql", "SELECT name FROM P WHERE n = ? AND name = ?", 1, "Bo"),
        ("sql", "SELECT name FROM P WHERE n = ? AND name = ?", [1, "Bo"]),
        ("sql", "SELECT name FROM P WHERE n = :n", {"n": 1}),
        ("sql", "SELECT name FROM P WHERE n IN :ids", {"ids": [1, 9]}),
        ("sql", "SELECT name FROM P WHERE n IN ?", [1, 9]),
        ("sql", "SELECT name FROM P WHERE n IN ?", [1]),
        ("sql", "SELECT name FROM ?", people[1]),
        ("sql", "SELECT name FROM ?", people[1].get_rid()),
        ("sqlscript", "SELECT 1; SELECT name FROM P WHERE n = :n", {"n": 1}),
        ("opencypher", "MATCH (p:P {n: $n}) RETURN p.name AS name", {"n": 1}),
        ("cypher", "MATCH (p:P) WHERE p.n IN $ids RETURN p.name AS name", {"ids": (1,)}),
    ]:
        assert db.query(language, text, *args).to_list() == [{"name": "Bo"}], text


def test_errors_name_their_cause(db, people):
    with pytest.raises(arcadedb.QueryError, match=r"command\(\)"):
        db.query("sql", "DELETE FROM P")
    with pytest.raises(arcadedb.QuerySyntaxError, match="line 2, column"):
        db.query("sql", "SELECT name\nFROM P WHERE (")
    with pytest.raises(arcadedb.SchemaError, match='did you mean "Knows"'):
        db.query("sql", "SELECT FROM Knowz")
    assert (db.count_type("P"), db.count_type("Nobody")) == (3, 0)


@pytest.mark.parametrize("rows", [0, 1, 64, 2048, 2049, 30_000])
def test_every_way_to_read_a_result(db, rows):
    def query():
        text = "UNWIND range(0, $n - 1) AS i RETURN i, toString(i / 3) AS s, i / 2 * 0.5 AS f, [$d] AS d"
        return db.query("opencypher", text, {"n": rows, "d": date.max})

    expected = [{"i": i, "s": str(i // 3), "f": i // 2 * 0.5, "d": [date.max]} for i in range(rows)]
    assert query().to_list() == [row.to_dict() for row in query()] == expected
    assert query().count() == rows
    for read, rest in ((arcadedb.ResultSet.to_list, expected[1:]), (arcadedb.ResultSet.count, max(rows - 1, 0))):
        result = query()
        assert (result.first() is None) == (rows == 0)
        assert (read(result), result.first()) == (rest, None)
    if rows == 1:
        assert query().one().property_names == ["i", "s", "f", "d"]
    else:
        with pytest.raises(ValueError, match="multiple results" if rows else "no results"):
            query().one()


def test_a_result_that_failed_does_not_look_finished(db):
    result = db.query("opencypher", "UNWIND range(50000, 0, -1) AS i RETURN 1 / i AS v")
    with pytest.raises(arcadedb.QueryError, match="zero"):
        result.to_list()
    with pytest.raises(arcadedb.ClosedError, match="ended in an error"):
        result.to_list()


def test_to_json(db, people):
    ida, bo, _ = people
    edge = ida.new_edge("Knows", bo, on=date(1970, 1, 2), b=b"a\xff", m=Decimal("1.5"), f=float("nan"), s="NaN")
    assert json.loads(db.query("sql", "SELECT FROM Knows").one().to_json()) == {
        **{"on": 86_400_000, "b": [97, -1], "m": 1.5, "f": None, "s": "NaN"},
        **{"@cat": "e", "@type": "Knows", "@rid": edge.get_rid(), "@out": ida.get_rid(), "@in": bo.get_rid()},
    }
    assert db.query("sql", "SELECT @rid, n FROM P").first().to_json() == f'{{"@rid":"{ida.get_rid()}","n":0}}'


def test_rids(db, people):
    rids = [row.get("r") for row in db.query("sql", "SELECT @rid AS r FROM P")]
    assert [str(rid) for rid in rids] == [rid.toString() for rid in rids] == [p.get_rid() for p in people]
    assert sorted({*rids, arcadedb.RID(str(rids[0]))}) == pickle.loads(pickle.dumps(rids))
    assert db.lookup_by_rid(rids[1]) == db.lookup_by_rid(str(rids[1])) == people[1]


def test_rows_as_records(db, people):
    for language, text in [
        ("sql", "SELECT FROM P WHERE n = 0"),
        ("sql", "SELECT @rid FROM P WHERE n = 0"),
        ("opencypher", "MATCH (p:P {n: 0}) RETURN p"),
    ]:
        row = db.query(language, text).one()
        assert (row.get_rid(), row.get_edge()) == (people[0].get_rid(), None)
        assert row.get_vertex().to_dict() == {"name": "Ida", "n": 0}
    row = db.query("sql", "SELECT count(*) AS n FROM P").one()
    assert (row.get_rid(), row.get_vertex(), row.get("other"), row.has_property("other")) == (None, None, None, False)


def test_edges(db, people):
    ida, bo, cy = people
    knows, likes = ida.new_edge("Knows", bo, since=2020), ida.new_edge("Likes", cy.get_rid())
    assert (knows.get_out(), knows.get_in(), knows.get("since")) == (ida, bo, 2020)
    assert (set(ida.get_out_edges()), ida.get_out_edges("Likes"), ida.get_in_edges()) == ({knows, likes}, [likes], [])
    assert knows.set("since", 2021).save().get_in() == bo
    assert [edge.get("since") for edge in bo.get_both_edges()] == [2021]
    bo.delete()
    assert ida.get_out_edges() == [likes]
    for use in (lambda: db.lookup_by_rid(bo.get_rid()), bo.set("n", 9).save, lambda: ida.new_edge("Knows", bo)):
        with pytest.raises(arcadedb.RecordNotFoundError, match=bo.get_rid()):
            use()


def test_save_writes_only_what_was_set(db):
    db.command("sql", "CREATE DOCUMENT TYPE D")
    document = db.new_document("D").set("a", 1).set("b", 1)
    held = {document}
    document.save()
    db.command("sql", "UPDATE D SET b = 2")
    assert document.set("a", 3).save().to_dict() == {"a": 3, "b": 2}
    assert document in held


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "v.csv").write_text("id;name\n1;Ida\n2;\nx;y;z\n")
    (tmp_path / "e.csv").write_text("a,b,w\n1,2,0.5\n1,3,1\n")
    return tmp_path


def test_imports_take_options_and_warn(db, files):
    with pytest.raises(arcadedb.DataImportError, match="line 4"):
        db.import_vertices("v.csv", "V", key="id")
    with pytest.warns(arcadedb.ArcadeDBWarning, match="line 4") as caught:
        report = db.import_vertices(files / "v.csv", "V", key="id", delimiter=";", on_row_error="skip")
    assert (report["createdVertices"], report.get("errors"), caught[0].filename) == (2, 1, __file__)
    assert db.query("sql", "SELECT FROM V").to_list() == [{"id": 1, "name": "Ida"}, {"id": 2, "name": None}]
    report = db.import_edges("e.csv", "E", from_=("V", "a", "id"), to=("V", "b", "id"), on_missing="create")
    assert (report["createdEdges"], report["createdVertices"]) == (2, 1)
    report = db.import_documents("e.csv", header="x,y,z", skip_entries=2, extra_settings={"propertiesInclude": "y"})
    assert (report.result, report.source_url) == ("OK", (files / "e.csv").as_uri())
    assert db.query("sql", "SELECT FROM Document").to_list() == [{"y": 3}]
    with pytest.warns(arcadedb.ArcadeDBWarning, match="line 4") as caught:
        db.command("sql", "IMPORT DATABASE file://v.csv WITH documentType = 'D', onRowError = 'skip'")
    assert caught[0].filename == __file__


def test_export_and_import(db, people, files):
    people[0].new_edge("Knows", people[1], on=date.max)
    report = db.export_database("all.jsonl.tgz")
    assert (report["totalRecords"], report["path"]) == (4, str(files / "exports/all.jsonl.tgz"))
    with pytest.raises(arcadedb.ArcadeDBError, match="overwrite"):
        db.export_database("all.jsonl.tgz")
    with arcadedb.create_database("copy") as copy:
        copy.command("sql", "IMPORT DATABASE file://exports/all.jsonl.tgz")
        rows = copy.query("opencypher", "MATCH (a)-[k]->(b) RETURN a.name AS a, k.on AS k, b.name AS b").to_list()
    assert rows == [{"a": "Ida", "k": date.max, "b": "Bo"}]
    assert arcadedb.export_database(db, "all.jsonl.tgz", overwrite=True, exclude_types=["Knows"])["totalRecords"] == 3


# Each call, with what its message must mention.
MISTAKES = {
    "arcadedb.create_database(None)": "path",
    "arcadedb.create_database('')": "path",
    "arcadedb.create_database('x', 'big')": "jvm_kwargs",
    "arcadedb.create_database('x', memory_limit=0)": "memory limit",
    "arcadedb.create_database('x', memory_limit='lots')": "memory limit",
    "arcadedb.create_database('x', threads=1.5)": "threads",
    "arcadedb.create_database('v.csv')": "v.csv",
    "arcadedb.create_database('db')": "already exists",
    "arcadedb.open_database('x')": "no database",
    "arcadedb.restore_database('v.csv', 'x')": "not a backup",
    "arcadedb.database_exists(3)": "path",
    "arcadedb.export_database(db, None)": "file_path",
    "arcadedb.jvm.start_jvm(heap_size=[])": "memory limit",
    "arcadedb.RID('3')": "#12:345",
    "db.query('gremlin', 'g.V()')": "gremlin",
    "db.query(None, 'SELECT 1')": "string",
    "db.query('sql', b'SELECT 1')": "string",
    "db.query('sql', files)": "Path",
    "db.query('sql', 'SELECT ?')": "parameter",
    "db.query('sql', 'SELECT :absent', {})": "absent",
    "db.query('sql', 'SELECT 1', timeout='1')": "timeout",
    "db.query('sql', 'SELECT 1', timeout=0)": "timeout",
    "db.commit()": "no transaction",
    "db.run_in_transaction(3)": "fn",
    "db.run_in_transaction(int, retries=-1)": "retries",
    "db.run_in_transaction(int, backoff_s='1')": "backoff_s",
    "db.set_wal_flush(False)": "yes_full",
    "db.count_type(None)": "name of a type",
    "db.lookup_by_rid('P')": "#12:345",
    "db.lookup_by_rid([])": "RID",
    "db.new_vertex(3)": "name of a type",
    "db.new_vertex('Nobody').save()": "Nobody",
    "db.new_vertex('P').set([], 1)": "name of a property",
    "db.new_vertex('P').new_edge('Knows', ida)": "save",
    "ida.new_edge('Knows', None)": "target",
    "ida.new_edge('P', ida)": "edge",
    "db.graph_batch(batch_size='9')": "batch_size",
    "db.graph_batch().create_vertices('P', -1)": "count",
    "db.graph_batch().create_vertices('P', {'a': 1})": "list",
    "db.graph_batch().create_vertices('P', [1])": "map",
    "db.graph_batch().new_edge(ida, [], ida)": "name of a type",
    "db.graph_batch().new_edge(ida, 'Knows', ida, a=object())": "object",
    "db.graph_batch().new_edge(ida, 'Knows', 3).flush()": "RID",
    "db.graph_batch().new_edges(ida, 'Knows', [ida])": "source_rids",
    "db.graph_batch().new_edges([ida], 'Knows', [])": "as many",
    "db.async_executor().set_commit_every(0)": "commit_every",
    "db.async_executor().command('sql', 'SELECT ?', [1])": "callback",
    "db.async_executor().command('sql', 'SELECT ?', args=1)": "args",
    "db.async_executor().wait_completion(-1)": "timeout_ms",
    "db.import_documents('absent.csv')": "absent.csv",
    "db.import_documents('e.csv', None)": "name of a type",
    "db.import_documents('e.csv', delimeter=',')": 'did you mean "delimiter"',
    "db.import_documents('e.csv', extra_settings=3)": "extra_settings",
    "db.import_vertices('e.csv', 'V', key=0)": "key",
    "db.import_edges('e.csv', 'E', 'P', ('P', 'b'))": "from_",
    "db.import_edges('e.csv', 'E', ('P', 'a'), ('P', 'b'), on_missing='maybe')": "on_missing",
    "db.export_database('x', format='xlsx')": "jsonl",
    "db.export_database('x', format=None)": "format",
    "db.export_database('x', include_types=3)": "include_types",
}


@pytest.mark.parametrize("call", MISTAKES)
def test_mistakes(db, people, files, call):
    with pytest.raises(arcadedb.ArcadeDBError, match=MISTAKES[call]) as caught:
        eval(call, {"arcadedb": arcadedb, "db": db, "ida": people[0], "files": files})
    assert not isinstance(caught.value, arcadedb.InternalError)
    assert not arcadedb.database_exists("x")


@pytest.mark.parametrize(
    "read",
    [
        lambda results: results.to_list()[0]["n"],
        lambda results: next(iter(results)).get_element().get("n"),
        lambda results: results.to_arrow()["n"][0].as_py(),
        lambda results: 6 + results.count(),
        lambda results: copy.copy(results).one().get("n"),
        lambda results: 6 + results.stats["nodes_created"],
        lambda results: 7 * ("7" in repr(results)),
    ],
)
def test_the_result_of_a_write_can_be_read_after_later_statements(db, read):
    db.command("sql", "CREATE DOCUMENT TYPE Late")
    kept = [db.command("sql", "INSERT INTO Late SET n = ?", n) for n in (7, 7, 8)]
    db.command("sql", "DELETE FROM Late")
    assert isinstance(kept[1], arcadedb.ResultSet)
    assert [read(results) for results in kept[:2]] == [7, 7]
    assert not hasattr(kept[2], "no_such_attribute")
    assert kept[2].one().get("n") == 8
