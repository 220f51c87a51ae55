"""Loading a file again, and the settings that say how much of it is loaded and committed."""

import csv
from datetime import date
from pathlib import Path

import arcadedb_embedded as arcadedb
import pytest

ENDS = {"from_": ("V", "a", "id"), "to": ("V", "b", "id"), "on_missing": "create"}
PARTS = ["createdDocuments", "createdVertices", "createdEdges", "updatedRecords", "skippedRecords", "errors"]

pytestmark = pytest.mark.filterwarnings("ignore:skipped", "ignore:edges skipped")


@pytest.fixture(autouse=True)
def in_tmp_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def file(text, name="data.csv"):
    Path(name).write_text(text)
    return name


def numbers(count):
    return "id,n\n" + "".join(f"{i},{i}\n" for i in range(count))


def records(db, type_name):
    rows = db.query("sql", f"SELECT FROM {type_name}").to_list()
    return [{name: cell for name, cell in row.items() if name[0] != "@"} for row in rows]


def sql(db, *statements):
    for statement in statements:
        db.command("sql", statement)


@pytest.mark.parametrize("call", ["import_documents", "import_vertices"])
@pytest.mark.parametrize(
    ("mode", "first", "third", "updated"),
    [
        ("skip", {"title": "A", "year": 1990}, 2001, 0),
        ("update", {"title": "A", "year": None}, 2002, 2),
        ("replace", {"year": None}, 2002, 2),
    ],
)
def test_on_existing(db, call, mode, first, third, updated):
    load = getattr(db, call)
    load(file("id,title,year\n1,A,1990\n2,B,1991\n"), "Movie", key="id")
    again = file("id,year\n1,\n3,2001\n3,2002\n")
    with pytest.raises(arcadedb.DuplicateKeyError, match="line 2"):
        load(again, "Movie", key="id")
    report = load(again, "Movie", key="id", on_existing=mode)
    assert records(db, "Movie") == [{"id": 1, **first}, {"id": 2, "title": "B", "year": 1991}, {"id": 3, "year": third}]
    assert report["updatedRecords"] == updated
    assert report["parsedRecords"] == sum(report[name] for name in PARTS) == 4


def test_replacing_a_vertex_keeps_its_edges(db):
    db.import_edges(file("a,b\n1,2\n"), "E", **ENDS)
    db.import_vertices(file('{"id": 2, "name": "mill"}\n', "v.jsonl"), "V", key="id", on_existing="replace")
    assert db.query("sql", "SELECT inV().name AS name FROM E").to_list() == [{"name": "mill"}]


def test_a_key_of_several_columns(db):
    db.import_documents(file("day,shop,n\n1,a,1\n1,b,2\n"), "Sale", key=["day", "shop"])
    db.import_documents(file("day,shop,n\n1,b,3\n2,b,4\n"), "Sale", key=("day", "shop"), on_existing="update")
    assert [row["n"] for row in records(db, "Sale")] == [1, 3, 4]
    with pytest.raises(arcadedb.DuplicateKeyError):
        sql(db, "INSERT INTO Sale SET day = 2, shop = 'b'")


def test_an_update_is_held_to_the_schema(db):
    sql(db, "CREATE VERTEX TYPE P", "CREATE PROPERTY P.name STRING (mandatory true)", "CREATE PROPERTY P.mail STRING")
    sql(db, "CREATE PROPERTY P.age INTEGER (min 0)", "CREATE INDEX ON P (mail) UNIQUE")
    db.import_vertices(file("id,name,mail\n1,a,x\n2,b,y\n3,c,z\n"), "P", key="id")
    changes = file("id,mail,age\n1,y,5\n2,w,6\n3,z,-1\n4,v,8\n")
    report = db.import_vertices(changes, "P", key="id", on_existing="update", on_row_error="skip")
    assert sorted(reject["line"] for reject in report["rejects"]) == [2, 4, 5]
    assert [(row["mail"], row.get("age")) for row in records(db, "P")] == [("x", None), ("w", 6), ("z", None)]
    with pytest.raises(arcadedb.DuplicateKeyError, match="line 3"):
        db.import_vertices(file("id,mail\n1,q\n2,z\n"), "P", key="id", on_existing="update")


def test_edges_are_matched_by_their_ends_and_the_key(db):
    db.import_edges(file("a,b,tag,w\n1,2,x,1\n1,2,y,1\n"), "E", **ENDS)
    again = file("a,b,tag,w\n1,2,y,2\n2,1,y,3\n2,1,y,4\n1,3,,5\n")
    with pytest.raises(arcadedb.DuplicateKeyError, match=r'line 2.*a=1, b=2, tag="y"'):
        db.import_edges(again, "E", key="tag", **ENDS)
    report = db.import_edges(again, "E", key="tag", on_existing="update", **ENDS)
    assert (report["createdEdges"], report["updatedRecords"]) == (2, 2)
    assert [row["w"] for row in records(db, "E")] == [1, 2, 4, 5]
    assert db.import_edges(again, "E", on_existing="skip", **ENDS)["skippedRecords"] == 5
    assert db.import_edges(again, "E", **ENDS)["createdEdges"] == 4


def test_columns_and_types(db):
    source = file("Id,Zip Code,Born,junk\n1,10115,2031-05-06,x\n")
    columns = {"Id": "id", "Zip Code": "zip", "Born": "born"}
    db.import_vertices(source, "P", key="id", columns=columns, types={"zip": str, "Born": "date"})
    assert records(db, "P") == [{"id": 1, "zip": "10115", "born": date(2031, 5, 6)}]
    db.import_documents(source, columns=["junk"])
    assert records(db, "Document") == [{"junk": "x"}]
    db.import_edges(file("a,b,W,x\n1,2,3,4\n"), "E", columns={"W": "w"}, types={"w": float, "a": str}, **ENDS)
    assert repr(records(db, "E") + records(db, "V")) == repr([{"w": 3.0}, {"id": "1"}, {"id": "2"}])


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"on_existing": "update"}, "needs a key"),
        ({"on_existing": "merge", "key": "id"}, '"replace", not "merge"'),
        ({"columns": {"idd": "k"}}, 'did you mean "id"'),
        ({"columns": {"id": "k", "n": "k"}}, 'both be stored as "k"'),
        ({"columns": {"id": 3}}, "columns must map"),
        ({"types": {"id": "WHOLE"}}, "not one of"),
        ({"types": {"m": int}}, 'no column "m"'),
        ({"types": {"n": str}}, "declared as SHORT"),
        ({"commit_every": -1}, "whole number"),
        ({"rejects_file": "data.csv"}, "not a file of rejects"),
        ({"ef_construction": 10}, "does not begin as word vectors"),
    ],
)
def test_a_mistake_is_named(db, settings, message):
    sql(db, "CREATE DOCUMENT TYPE D", "CREATE PROPERTY D.n SHORT")
    with pytest.raises(arcadedb.ArcadeDBError, match=message):
        db.import_documents(file(numbers(2)), "D", **settings)
    assert Path("data.csv").read_text() == numbers(2)


@pytest.mark.filterwarnings("ignore:.*loaded as text")
def test_every_reject_is_listed_once(db):
    source = file("id,n\n" + "1,2,3\n" * 12 + "5,123456\n" * 50_000 + "6,read again\n")
    for _ in range(2):
        report = db.import_documents(source, on_row_error="skip", rejects_file=Path("rejects.csv"))
        listed = list(csv.DictReader(Path("rejects.csv").read_text().splitlines()))
        assert [int(row["line"]) for row in listed] == list(range(2, 14))
    assert (report["errors"], len(report["rejects"])) == (12, 10)
    assert report["rejects"][0] == {"file": "data.csv", "line": 2, "column": None, "reason": listed[0]["reason"]}


def test_commit_every_keeps_the_batches_before_a_fault(db):
    source = file(numbers(250) + "7,0\n")
    with db.transaction(), pytest.raises(arcadedb.DuplicateKeyError) as raised:
        db.import_vertices(source, "V", key="id", commit_every=100)
    assert "committed" not in str(raised.value)
    assert db.count_type("V") == 0
    with pytest.raises(arcadedb.DuplicateKeyError, match=r"line 252.*200 records were committed"):
        db.import_vertices(source, "V", key="id", commit_every=100)
    assert db.count_type("V") == 200
    report = db.import_vertices(source, "V", key="id", commit_every=100, on_existing="skip")
    assert (report["createdVertices"], report["skippedRecords"]) == (50, 202)


def test_commit_every_types_from_all_rows(db):
    with pytest.warns(arcadedb.ArcadeDBWarning, match="loaded as text"):
        db.import_documents(file(numbers(40_000) + "1,007\n"), commit_every=10_000)
    assert db.query("sql", "SELECT n FROM Document LIMIT 1").to_list() == [{"n": "0"}]
    lines = '{"padding": "0123456789"}\n' * 20_000 + '{"late": 1}\n'
    assert db.import_documents(file(lines, "d.jsonl"), "J", commit_every=9000)["createdDocuments"] == 20_001


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("d.csv", "n\n" + "1\n" * 9),
        ("d.jsonl", '{"n": 1}\n' * 9),
        ("d.json", "[" + '{"n": 1},\n' * 8 + '{"n": 1}]'),
        ("d.xml", "<r>" + '<i n="1"/>\n' * 9 + "</r>"),
    ],
    ids=["csv", "jsonl", "json", "xml"],
)
def test_parsing_limits(db, name, text):
    assert db.import_database(file(text, name), parsing_limit_entries=4)["createdDocuments"] == 4
    assert 0 < db.import_database(name, parsing_limit_bytes=len(text) // 2)["createdDocuments"] < 5
    assert db.import_database(name, parsing_limit_bytes=len(text))["createdDocuments"] == 9
    assert db.import_database(name, parsing_limit_bytes="1KB")["createdDocuments"] == 9


def test_limits_on_a_graph(db, tmp_path):
    triples = file("".join(f"<urn:a{i}> <urn:p> <urn:b{i}> .\n" for i in range(9)), "t.nt")
    assert db.import_database(triples, parsing_limit_entries=4)["createdEdges"] == 4
    db.export_database(str(tmp_path / "all.jsonl.tgz"))
    with arcadedb.create_database(tmp_path / "copy") as copy:
        report = copy.import_database("all.jsonl.tgz", parsing_limit_entries=10)
        assert (report["createdVertices"], report["createdEdges"]) == (8, 2)


def test_a_folder_of_parquet_is_an_export(db):
    db.import_edges(file("a,b\n1,2\n"), "E", **ENDS)
    db.export_database(str(Path("out").absolute()), format="parquet")
    with arcadedb.create_database("copy") as copy:
        assert copy.import_database("out", probe_only=True)["parsedRecords"] == 0
        with pytest.raises(arcadedb.ArgumentError, match="onExisting is for tables"):
            copy.import_database("out", on_existing="skip")
        assert copy.import_database("out")["createdEdges"] == 1


def test_one_way_edges_are_found_from_either_end(db):
    db.import_edges(file("a,b\n1,2\n3,2\n"), "E", edge_bidirectional=False, **ENDS)
    assert db.query("sql", "SELECT in('E').size() AS n FROM V WHERE id = 2").one().get("n") == 2
    db.import_edges("data.csv", "Both", **ENDS)
    with pytest.warns(arcadedb.ArcadeDBWarning, match="Both has edges that are stored both ways"):
        db.import_edges("data.csv", "Both", edge_bidirectional=False, **ENDS)


def test_one_way_edges_come_back_one_way(db):
    db.import_edges(file("a,b\n1,2\n"), "E", edge_bidirectional=False, **ENDS)
    with arcadedb.create_database("copy") as copy:
        copy.import_database(db.export_database("a.jsonl")["path"])
        assert '"oneWay":true' in Path(copy.export_database("b.jsonl")["path"]).read_text()
        assert copy.query("sql", "SELECT in('E').size() AS n FROM V WHERE id = 2").one().get("n") == 1


def test_wide_rows_load_under_a_small_limit():
    with arcadedb.create_database("small", memory_limit="64MB") as db:
        db.import_documents(file("n,text\n" + "".join(f"{n},{n:x>96000}\n" for n in range(800))), "Wide")
        assert db.query("sql", "SELECT sum(text.length()) AS n FROM Wide").one().get("n") == 800 * 96000


def test_an_open_database_is_never_emptied(db):
    sql(db, f"IMPORT DATABASE file://{file(numbers(2))} WITH forceDatabaseCreate = true, commitEvery = 100")
    with pytest.warns(arcadedb.ArcadeDBWarning, match="was ignored") as raised:
        db.import_database("data.csv", force_database_create=True, database="elsewhere")
    assert (len(raised), db.count_type("Document"), Path("elsewhere").exists()) == (2, 4, False)


def test_import_database_takes_paths_for_each_kind(db):
    report = db.import_database(
        vertices=Path(file(numbers(3), "v.csv")),
        edges=file("a,b\n0,1\n1,9\n"),
        type_id_property="id",
        edge_from_field="a",
        edge_to_field="b",
    )
    assert (report["createdVertices"], report["createdEdges"], report["skippedEdges"]) == (3, 1, 1)
    assert [(reject["line"], reject["column"]) for reject in report["rejects"]] == [(3, "b")]


def test_preview_reads_all_rows_and_writes_nothing(db):
    source = file("id;price;day;none\n1;2;2031-05-06;\n2;3;x;;;9\n3;2.5;2031-05-07;\n")
    with arcadedb.open_database(db.get_database_path(), read_only=True) as reader:
        preview = reader.preview_import(source, rows=1, types={"day": date})
    assert (preview["format"], preview["dialect"]["delimiter"]) == ("csv", ";")
    assert preview["columns"] == {"id": "LONG", "price": "DOUBLE", "day": "DATE", "none": None}
    assert preview["rows"] == [{"id": 1, "price": 2.0, "day": date(2031, 5, 6), "none": None}]
    assert [reject["line"] for reject in preview["rejects"]] == [3]
    assert db.preview_import(file('{"a": 1}\n{"a": [2]}\n', "d.jsonl"))["columns"] == {"a": "ANY"}
    assert db.query("sql", "SELECT FROM schema:types").to_list() == []
