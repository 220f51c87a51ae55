"""import_graph and read_graph_files."""

import datetime
import gzip
import json
import random
import warnings
from pathlib import Path

import arcadedb_embedded as arcadedb
import pytest

SAMPLES = Path(__file__).resolve().parents[2] / "shared" / "formats"
NEO4J = SAMPLES / "neo4j-admin-import"
PUBLIC = json.loads((NEO4J / "expected.json").read_text()) if NEO4J.exists() else {}
needs_samples = pytest.mark.skipif(not PUBLIC, reason="the public samples are not in ../shared/formats")

PEOPLE = "id:ID,name,:LABEL\na,Ann,Person\nb,Bob,Person\n"
KNOWS = ":START_ID,:END_ID,:TYPE\na,b,KNOWS\n"


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(name, text):
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return name

    return write


def rows(db, text):
    return [tuple(row.values()) for row in db.query("cypher", text).to_list()]


def count(db, pattern):
    return rows(db, f"MATCH {pattern} RETURN count(*)")[0][0]


@needs_samples
@pytest.mark.parametrize("folder", PUBLIC or ["none"])
def test_public_neo4j_samples(db, folder, monkeypatch):
    monkeypatch.chdir(NEO4J / folder)
    right, settings = PUBLIC[folder], {"nodes": [], "relationships": []}
    for argument in right["arguments"]:
        name, setting = argument[2:].replace("-", "_", argument.split("=")[0].count("-") - 2).split("=", 1)
        settings[name] = [*settings[name], setting] if name in settings else setting
    if right["duplicate_nodes"] or right["bad_relationships"]:
        with pytest.raises(arcadedb.ArcadeDBError, match=r"line \d+"):
            db.import_graph(**settings)
        assert count(db, "()") == 0
        with pytest.warns(arcadedb.ArcadeDBWarning):
            report = db.import_graph(**settings, skip_bad_relationships=True, skip_duplicate_nodes=True)
    else:
        report = db.import_graph(**settings)
    assert (report["createdVertices"], report["createdEdges"]) == (right["vertices"], right["edges"])
    assert report["skippedEdges"] == right["bad_relationships"]
    assert {label: count(db, f"(:{label})") for label in right["vertex_labels"]} == right["vertex_labels"]
    assert count(db, "(:Actor)-[:ACTED_IN]->(:Movie)") == right["edges"]
    first = right["first_node_row"]
    assert rows(db, f"MATCH (m:Movie {{title: '{first['title']}'}}) RETURN m.year") == [(int(first["year:int"]),)]


@needs_samples
def test_public_pgx_samples(db, monkeypatch):
    monkeypatch.chdir(SAMPLES / "pgx")
    with pytest.raises(arcadedb.ArcadeDBError, match=r"relationships.csv.*line 4.*Jack Brown"):
        db.read_graph_files("people.csv", "relationships.csv")
    db.read_graph_files(["people.csv", "universities.csv"], ["studiesAt.csv"])
    found = rows(db, "MATCH (p:Person)-[e:studiesAt]->(u:universities) RETURN p.age, u.name, keys(e) ORDER BY p.age")
    assert found == [(29, "Stanford", []), (45, "MIT", [])]


def test_typed_array_and_ignored_columns(db, write):
    header = "id:ID,n:int,x:double,ok:boolean,day:date,tags:string[],sizes:long[],junk:IGNORE,zip,:LABEL\n"
    db.import_graph(write("v.csv", header + 'a,1,0.5,true,2020-02-03,"x;y",1;2,-,007,A;B\nb,,,,,,,-,"",A\n'))
    full, empty = (row[0] for row in rows(db, "MATCH (v:A) RETURN properties(v) ORDER BY v.id"))
    day = datetime.date(2020, 2, 3)
    assert full == {
        "id": "a",
        "n": 1,
        "x": 0.5,
        "ok": True,
        "day": day,
        "tags": ["x", "y"],
        "sizes": [1, 2],
        "zip": "007",
    }
    assert empty == {"id": "b", "zip": ""}
    assert count(db, "(:B)") == 1


def test_header_file_and_parts_in_number_order(db, write):
    write("header.csv", "id:ID\n")
    for part in (10, 2, 1):
        write(f"part-{part}.csv.gz", gzip.compress(f"p{part}\n".encode()))
    report = db.import_graph(["Movie:Film=header.csv,part-.*.csv.gz"])
    assert rows(db, "MATCH (v:Film:Movie) RETURN v.id") == [("p1",), ("p2",), ("p10",)]
    assert (report["parsedRecords"], report["skippedRecords"]) == (4, 1)


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace(",", "\t"),
        lambda text: text.replace(",", ";"),
        lambda text: text.replace("\n", ",\n"),
        lambda text: text.replace("\n", "\n\n"),
        lambda text: "\n" + text,
        lambda text: "sep=;\n" + text.replace(",", ";"),
        lambda text: text.replace(",", " , ", 2).rstrip(),
    ],
)
def test_files_as_people_save_them(db, write, saved):
    db.import_graph(write("v.csv", saved(PEOPLE)), write("e.csv", saved(KNOWS)))
    assert rows(db, "MATCH (a:Person)-[:KNOWS]->(b) RETURN a.name, b.name") == [("Ann", "Bob")]


def test_ids_are_exact_and_spaces_are_apart(db, write):
    ids = ["7", "007", "-0", "0", "+7", "99999999999999999999", "7.0"]
    nodes = [write(f"{s}.csv", f"id:ID({s}),:LABEL\n" + "".join(f"{i},{s}\n" for i in ids)) for s in "AB"]
    db.import_graph(nodes, "T=" + write("e.csv", ":START_ID(A),:END_ID(B)\n" + "".join(f"{i},{i}\n" for i in ids)))
    assert sorted(rows(db, "MATCH (a:A)-->(b:B) RETURN a.id, b.id")) == sorted(zip(ids, ids, strict=True))


@pytest.mark.parametrize("spell", [str, "id-{:x}".format])
def test_many_rows_find_their_ends(db, write, spell):
    chance = random.Random(5)
    ids = chance.sample(range(1 << 40), 60_000)
    pairs = [(chance.choice(ids), chance.choice(ids)) for _ in range(90_000)]
    write("v.csv", ":ID,n:long,:LABEL\n" + "".join(f"{spell(i)},{i},L{i % 3}\n" for i in ids))
    write("e.csv", ":START_ID,:END_ID,:TYPE\n" + "".join(f"{spell(a)},{spell(b)},T{a % 2}\n" for a, b in pairs))
    db.import_graph("v.csv", "e.csv")
    assert sorted(rows(db, "MATCH (b)<--(a) RETURN a.n, b.n")) == sorted(pairs)
    assert count(db, "(:L0)-[:T1]->()") == sum(a % 6 == 3 for a, _ in pairs)


@pytest.mark.parametrize("spell", [str, "id-{}".format])
def test_the_first_of_many_duplicates_keeps_its_edges(db, write, spell):
    nodes = [
        write(f"{part}.csv", ":ID,n:int\n" + "".join(f"{spell(1)},{part}{n}\n" for n in range(3))) for part in "12"
    ]
    with pytest.warns(arcadedb.ArcadeDBWarning):
        db.import_graph(
            nodes, "T=" + write("e.csv", f":START_ID,:END_ID\n{spell(1)},{spell(1)}\n"), skip_duplicate_nodes=True
        )
    assert rows(db, "MATCH (a)-->(b) RETURN a.n, b.n") == [(10, 10)]


def test_edges_reach_vertices_that_were_there(db, write):
    db.command("sqlscript", "CREATE VERTEX TYPE City; CREATE PROPERTY City.zip LONG; CREATE INDEX ON City (zip) UNIQUE")
    db.command("sql", "INSERT INTO City SET zip = 10115")
    db.import_graph(write("v.csv", PEOPLE), "IN=" + write("e.csv", ":START_ID,:END_ID(City)\nb,10115\n"))
    assert rows(db, "MATCH (p)-[:IN]->(c:City) RETURN p.name, c.zip") == [("Bob", 10115)]


def test_stored_vertices_count_as_duplicates(db, write):
    db.import_vertices(write("old.csv", "zip,name\n1,Old\n"), "City", key="zip")
    files = "City=" + write("v.csv", "zip:ID(City),name\n1,Again\n2,New\n"), "T=e.csv"
    write("e.csv", ":START_ID(City),:END_ID(City)\n2,1\n")
    with pytest.raises(arcadedb.DuplicateKeyError, match="line 2"):
        db.import_graph(*files)
    with pytest.warns(arcadedb.ArcadeDBWarning, match="duplicate"):
        db.import_graph(*files, skip_duplicate_nodes=True)
    assert rows(db, "MATCH (a)-->(b) RETURN a.name, b.name") == [("New", "Old")]


def test_an_open_transaction_is_joined(db, write):
    db.begin()
    db.import_graph(write("v.csv", PEOPLE), write("e.csv", KNOWS))
    assert count(db, "()-->()") == 1
    db.rollback()
    assert count(db, "()") == 0


def test_skipped_rows_are_counted_and_reported(db, write):
    write("v.csv", PEOPLE + "a,Again,Person\n")
    write("e.csv", KNOWS + "a,z,KNOWS\n")
    with pytest.warns(arcadedb.ArcadeDBWarning) as warned:
        report = db.import_graph(
            "v.csv", "e.csv", skip_bad_relationships=True, skip_duplicate_nodes=True, report_file="bad.txt"
        )
    assert [warning.filename for warning in warned] == [__file__] * 2
    assert [report[name] for name in ("parsedRecords", "skippedRecords", "skippedEdges")] == [7, 3, 1]
    assert rows(db, "MATCH (a)-->() RETURN a.name") == [("Ann",)]
    duplicate, missing = Path("bad.txt").read_text().splitlines()
    assert "v.csv" in duplicate and "line 4" in duplicate
    assert "e.csv" in missing and "line 3" in missing


@pytest.mark.parametrize(
    ("nodes", "relationships", "settings", "message"),
    [
        (PEOPLE + "a,Again,Person\n", KNOWS, {}, r"v.csv.*line 4.*another vertex has the id"),
        (PEOPLE + ",Nobody,Person\n", KNOWS, {}, r"v.csv.*line 4.*id is empty"),
        (PEOPLE, KNOWS + "a,z,KNOWS\n", {}, r"e.csv.*line 3.*z.*skip_bad_relationships"),
        (PEOPLE, KNOWS, {"id_type": "integer"}, r"v.csv.*line 2"),
        (PEOPLE, KNOWS, {"id_type": "uuid"}, "id_type must be"),
        (PEOPLE, KNOWS, {"quote": "<>"}, "one ASCII character"),
        (PEOPLE, KNOWS, {"report_file": "e.csv"}, "written over"),
        (PEOPLE, KNOWS, {"delimiter": 9}, "must be a string"),
        (PEOPLE, ":START_ID,:END_ID\na,b\n", {}, "has no type"),
        (PEOPLE, ":START_ID(Nowhere),:END_ID,:TYPE\na,b,T\n", {}, "Nowhere"),
        (PEOPLE, PEOPLE, {}, "need a :START_ID"),
        (KNOWS, KNOWS, {}, "header of relationships"),
        (":ID,n:lnog\n", KNOWS, {}, r"line 1.*lnog.*long"),
        (":ID,n:int[]\na,1;x\n", KNOWS, {}, r"line 2.*\"x\""),
        (":ID,n:int\na,99999999999\n", KNOWS, {}, r"line 2"),
        ("My people\n" + PEOPLE, KNOWS, {}, "line 2.*remove any lines above the header"),
        (":ID,day:date\na,03/04/2020\n", KNOWS, {}, "line 2.*dates are read as 2031-05-06$"),
        (":ID,n,n:int\n", KNOWS, {}, "another column"),
    ],
)
def test_a_fault_is_named_and_leaves_nothing(db, write, nodes, relationships, settings, message):
    with pytest.raises(arcadedb.ArcadeDBError, match=message):
        db.import_graph(write("v.csv", nodes), write("e.csv", relationships), **settings)
    assert count(db, "()") == 0
    assert Path("e.csv").read_text() == relationships


def test_empty_files_are_valid(db, write):
    report = db.import_graph([write("v.csv", PEOPLE), write("none.csv", "")], [write("e.csv", ""), "none.csv"])
    assert (report["createdVertices"], report["createdEdges"]) == (2, 0)


def test_pgx_keys_are_indexed_and_edge_ids_kept(db, write):
    write("towns.csv", "code:VID(long),size:integer\n1,10\n2,20\n")
    report = db.read_graph_files("towns.csv", write("roads.csv", ":EID,:SRC,:DST,km:double\n9,1,2,1.5\n"), "map")
    assert report["graph_name"] == "map"
    assert rows(db, "MATCH (a:towns)-[r:roads]->(b) RETURN a.code, r.id, r.km, b.size") == [(1, 9, 1.5, 20)]
    with pytest.raises(arcadedb.DuplicateKeyError):
        db.command("sql", "INSERT INTO towns SET code = 2")


@pytest.mark.parametrize(("on_missing", "vertices", "edges"), [("skip", 1, 0), ("create", 2, 2)])
def test_pgx_missing_ends(db, write, on_missing, vertices, edges):
    files = write("v.csv", ":VID(string),:LABEL\na,P\n"), write("e.csv", ":SRC,:DST\na,z\nz,a\n")
    with pytest.raises(arcadedb.ArcadeDBError, match="on_missing"):
        db.read_graph_files(*files)
    with warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        db.read_graph_files(*files, on_missing=on_missing)
    assert (count(db, "(:P)"), count(db, "()-->()"), len(warned)) == (vertices, edges, on_missing == "skip")


def test_pgx_end_in_two_tables_must_name_one(db, write):
    tables = [write(f"{name}.csv", ":VID(long)\n1\n") for name in "ab"]
    with pytest.raises(arcadedb.ArcadeDBError, match="several tables"):
        db.read_graph_files(tables, write("e.csv", ":SRC,:DST\n1,1\n"))
    db.read_graph_files(tables, write("e.csv", ":SRC(b),:DST(a)\n1,1\n"))
    assert count(db, "(:b)-->(:a)") == 1
