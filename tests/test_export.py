"""The ways out, as other programs read them."""

import csv
import gzip
import json
import math
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from pathlib import Path

import arcadedb_embedded as arcadedb
import duckdb
import networkx
import pytest

MARKUP = ' </data><node id="x"/>&amp; ]]> <!-- "é"\r\n\t'
IDA = {
    "name": MARKUP,
    "age": 2**62,
    "score": 0.5,
    "ok": True,
    "born": date(1990, 1, 2),
    "seen": datetime(2020, 1, 2, 3, 4, 5, 6),
    "paid": Decimal("-1.50"),
    "tags": ["a", 1],
    "photo": b"\0\xff",
    'a"<b': "odd name",
}


@pytest.fixture
def graph(db, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    db.command("sqlscript", "CREATE VERTEX TYPE Person; CREATE VERTEX TYPE City; CREATE DOCUMENT TYPE Note")
    db.command("sql", "INSERT INTO Person CONTENT ?", IDA)
    db.command("sql", "INSERT INTO Person CONTENT ?", {"name": "Bo", "score": "none", "paid": Decimal("2.125")})
    db.command("sqlscript", "INSERT INTO City SET name = 'Oslo'; INSERT INTO Note SET n = 1")
    db.command(
        "opencypher",
        "MATCH (a:Person {ok: true}), (b:Person {name: 'Bo'}), (c:City) "
        "CREATE (a)-[:Knows {since: 1}]->(b), (a)-[:Knows {since: 2}]->(b), (a)-[:Knows]->(a), (a)-[:Lives]->(c)",
    )
    return db


def test_networkx_reads_graphml(graph):
    report = graph.export_database("g.graphml", format="GraphML")
    assert (report["vertices"], report["edges"], report["skippedDocuments"]) == (3, 4, 1)
    read = networkx.read_graphml(report["path"])
    ida, bo, oslo = read.nodes
    spelled = {"born": "1990-01-02", "seen": "2020-01-02T03:04:05.000006", "paid": "-1.50", "tags": '["a",1]'}
    assert read.nodes[ida] == IDA | spelled | {"photo": "00ff", "labelV": "Person"}
    assert read.nodes[bo]["score"] == "none"
    edges = [(source, target, data["labelE"], data.get("since")) for source, target, data in read.edges(data=True)]
    assert edges == [
        (ida, bo, "Knows", 1),
        (ida, bo, "Knows", 2),
        (ida, ida, "Knows", None),
        (ida, oslo, "Lives", None),
    ]


def test_graphml_counts_what_xml_cannot_hold(graph):
    graph.command("sql", "UPDATE City SET name = ?, labelV = 'mine', size = ?", "a\0b", math.inf)
    report = graph.export_database("g.graphml.gz", "graphml", include_types=["City"])
    [(_, city)] = networkx.read_graphml(report["path"]).nodes(data=True)
    assert city == {"labelV": "City", "labelV_": "mine", "name": "a\ufffdb", "size": math.inf}
    assert report["alteredTexts"] == 1


def test_graphson_has_each_edge_at_both_ends(graph):
    report = graph.export_database("g.json", "graphson")
    ida, bo, oslo = map(json.loads, Path(report["path"]).read_text("utf-8").splitlines())
    assert (report["vertices"], report["edges"]) == (3, 4)
    assert [edge["inV"] for edge in ida["outE"]["Knows"]] == [bo["id"], bo["id"], ida["id"]]
    assert [edge["id"] for edge in ida["outE"]["Lives"]] == [edge["id"] for edge in oslo["inE"]["Lives"]]
    assert [edge["outV"] for edge in ida["inE"]["Knows"]] == [ida["id"]]
    one = {"@type": "g:Int64", "@value": 1}
    assert bo["inE"]["Knows"][0]["properties"] == {"since": one}
    values = {name: listed[0]["value"] for name, listed in ida["properties"].items()}
    assert (values["name"], values["tags"]) == (MARKUP, {"@type": "g:List", "@value": ["a", one]})
    assert values["born"] == {"@type": "gx:LocalDate", "@value": "1990-01-02"}


@pytest.mark.parametrize("export_format", ["jsonl", "graphml", "graphson", "parquet"])
def test_an_edge_is_left_out_with_its_vertex(graph, export_format):
    report = graph.export_database("part", export_format, exclude_types=["City"])
    assert (report["vertices"], report["edges"], report["skippedEdges"]) == (2, 3, 1)
    with pytest.raises(arcadedb.StorageError, match="already exists"):
        graph.export_database("part", export_format)
    assert graph.export_database("part", export_format, overwrite=True)["edges"] == 4
    assert [path.name for path in Path("exports").iterdir()] == ["part"]


def test_duckdb_reads_parquet(graph):
    graph.command("sql", "UPDATE City SET at = ?", datetime(1970, 1, 1, 2, tzinfo=timezone(timedelta(hours=1))))
    graph.export_database("p", "parquet")
    people = duckdb.sql("FROM 'exports/p/Person.parquet'")
    ida, bo = (dict(zip(people.columns, row, strict=True)) for row in people.fetchall())
    assert {name: ida[name] for name in IDA} == IDA | {"score": "0.5", "tags": '["a",1]'}
    assert (bo["age"], bo["paid"], bo["score"]) == (None, Decimal("2.125"), '"none"')
    assert duckdb.sql(
        """SELECT c.name, epoch(c."at") FROM 'exports/p/Lives.parquet' l
        JOIN 'exports/p/City.parquet' c ON l."@in" = c."@rid" """
    ).fetchall() == [("Oslo", 3600)]


def test_the_statement(graph):
    report = graph.command("sql", "EXPORT DATABASE").one().to_dict()
    assert (report["operation"], report["totalRecords"], report["result"]) == ("export database", 8, "OK")
    assert report["toUrl"].startswith("db-export-") and report["toUrl"].endswith(".jsonl.tgz")
    statement = "EXPORT DATABASE file://g.graphson.tgz WITH format = graphson, includeTypes = 'City, Lives'"
    assert graph.command("sql", statement).one().get("vertices") == 1
    assert json.loads(gzip.decompress(Path("exports/g.graphson.tgz").read_bytes()))["label"] == "City"
    with pytest.raises(arcadedb.StorageError, match="already exists"):
        graph.command("sql", statement)
    assert graph.command("sql", statement + ", overwrite = true").one().get("result") == "OK"


@pytest.mark.parametrize(
    ("rest", "message"),
    [
        ("file://../up.jsonl", "under the folder exports"),
        ("WITH overwite = true", 'did you mean "overwrite"'),
        ("WITH overwrite = 'perhaps'", "true or false"),
        ("WITH format = 'xlsx'", "graphml"),
        ("WITH includeTypes = ['Persn']", 'did you mean "Person"'),
    ],
)
def test_mistakes_in_the_statement(graph, rest, message):
    with pytest.raises(arcadedb.ArcadeDBError, match=message):
        graph.command("sql", f"EXPORT DATABASE {rest}")
    assert not Path("exports").exists()


def rows_of(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.reader(file))


def test_csv_of_a_query(graph):
    assert graph.export_to_csv("SELECT name, ok, born, tags, paid FROM Person", "new/people.csv") == 2
    assert rows_of("new/people.csv") == [
        ["name", "ok", "born", "tags", "paid"],
        [MARKUP, "True", "1990-01-02", '["a",1]', "-1.50"],
        ["Bo", "", "", "", "2.125"],
    ]


def test_csv_takes_the_rows_that_are_left_of_every_page(graph):
    result = graph.query("opencypher", "UNWIND range(1, 20000) AS n RETURN n")
    result.first()
    assert arcadedb.export_to_csv(result, "n.csv", fieldnames=["other", "n"]) == 19999
    assert rows_of("n.csv") == [["other", "n"], *(["", str(n)] for n in range(2, 20001))]
    assert result.first() is None


def test_csv_keeps_text_from_running(tmp_path):
    texts = ["=1+1", "+a", "-a", "@SUM(A1)", "\t=a", " =a"]
    rows, path = [*({"=h": text} for text in texts), {"=h": -5, "late": ""}], tmp_path / "f.csv"
    arcadedb.export_to_csv(rows, path)
    assert rows_of(path) == [["'=h", "late"], *(["'" + text, ""] for text in texts), ["-5", ""]]
    assert path.read_bytes().endswith(b'-5,""\r\n')
    arcadedb.export_to_csv(rows, path, escape_formulas=False)
    assert [row[0] for row in rows_of(path)] == ["=h", *texts, "-5"]


def test_a_failed_csv_leaves_the_old_file(graph):
    Path("old.csv").write_text("precious")
    with pytest.raises(arcadedb.ArgumentError, match='column "age"'):
        graph.export_to_csv("SELECT name, age FROM Person", "old.csv", fieldnames=["name"])
    with pytest.raises(arcadedb.ArgumentError, match="a dict"):
        arcadedb.export_to_csv([1], "old.csv")
    assert Path("old.csv").read_text() == "precious"
    assert not list(Path().glob(".draft*"))


def test_what_duckdb_writes_is_imported(graph):
    duckdb.sql(
        """COPY (SELECT n, -7.25::DECIMAL(15, 2) AS price, {'a': [n], 'b': MAP {'k': DATE '2020-01-02'}} AS nested
        FROM range(5000) t(n)) TO 'in.parquet' (ROW_GROUP_SIZE 2048)"""
    )
    graph.import_documents("in.parquet", "Row")
    assert graph.query("sql", "SELECT FROM Row").to_list() == [
        {"n": n, "price": Decimal("-7.25"), "nested": {"a": [n], "b": {"k": date(2020, 1, 2)}}} for n in range(5000)
    ]
