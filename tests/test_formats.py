"""Every format through the Python API, on public samples whose contents are known."""

import json
from pathlib import Path

import arcadedb_embedded as arcadedb
import pytest

SAMPLES = Path(__file__).parents[2] / "shared" / "formats"
ABSENT = pytest.mark.skip(reason="the public samples are not beside the repository")
pytestmark = pytest.mark.filterwarnings("ignore:the (properties|data) of .* were left out")


def expectations(*folders):
    if not SAMPLES.exists():
        return [pytest.param(None, None, marks=ABSENT)]
    return [
        pytest.param(SAMPLES / folder / name, expected, id=name)
        for folder in folders
        for name, expected in json.loads((SAMPLES / folder / "expected.json").read_text()).items()
        if (SAMPLES / folder / name).is_file()
    ]


def sample(name):
    if not SAMPLES.exists():
        pytest.skip(ABSENT.kwargs["reason"])
    return SAMPLES / name


def load(db, path, settings=""):
    report = db.command("sql", f"IMPORT DATABASE file://{path} {settings}").one()
    return {name: report.get(name) or 0 for name in ("createdDocuments", "createdVertices", "createdEdges", "errors")}


def rows(db, query):
    return db.query("sql", query).to_list()


def documents(db, query="SELECT FROM Document"):
    return [{name: value for name, value in row.items() if not name.startswith("@")} for row in rows(db, query)]


@pytest.mark.parametrize(
    ("path", "expected"), expectations("graphml", "graphson", "neo4j-export", "orientdb-export", "arcadedb-export")
)
def test_a_graph_has_its_vertices_and_edges_in_their_types(db, path, expected):
    report = load(db, path)
    assert (report["createdVertices"], report["createdEdges"]) == (expected["vertices"], expected["edges"])
    for group in ("vertex_labels", "edge_labels", "vertex_types", "edge_types", "document_types"):
        for name, count in expected.get(group, {}).items():
            if name.isidentifier():
                assert rows(db, f"SELECT count(*) AS n FROM `{name}` WHERE @type = '{name}'") == [{"n": count}]


@pytest.mark.parametrize(("path", "expected"), expectations("json", "jsonl"))
def test_json_comes_back_as_python_reads_it(db, path, expected):
    text = path.read_text()
    records = json.loads(text) if path.suffix == ".json" else [json.loads(line) for line in text.splitlines()]
    if isinstance(records, dict):
        records = next(iter(records.values())) if len(records) == 1 else [records]
    if isinstance(records[0], list):
        records = [dict(zip(records[0], record, strict=True)) for record in records[1:]]
    load(db, path)
    assert documents(db) == records


def test_a_stack_exchange_dump_becomes_a_graph(db):
    dump = sample("xml/stackexchange")
    db.import_vertices(dump / "Posts.xml", "Post", key="Id")
    assert rows(db, "SELECT count(*) AS n, sum(Score) AS s, count(OwnerUserId) AS o FROM Post") == [
        {"n": 177, "s": 831, "o": 171}
    ]
    assert rows(db, "SELECT Body FROM Post WHERE Id = 1")[0]["Body"].startswith("<p>We anticipate")
    db.import_edges(dump / "PostLinks.xml", "Links", ("Post", "PostId", "Id"), ("Post", "RelatedPostId", "Id"))
    assert db.count_type("Links") == 20


@pytest.mark.parametrize(
    ("name", "count", "last"),
    [
        ("importer-simple.xml", 2, {"id": 2, "isbn": "978-0987654321", "title": "Another Book"}),
        ("importer-rdf.xml", 2, {"artist": "Bonnie Tyler", "country": "UK"}),
        ("cars.xml.gz", 3, {"year": 2015, "model": "Volt"}),
    ],
)
def test_each_child_of_the_root_is_a_document(db, name, count, last):
    assert load(db, sample(f"xml/{name}"))["createdDocuments"] == count
    assert documents(db)[-1].items() >= last.items()


def test_captions_and_multi_properties_are_kept(db):
    load(db, sample("graphml/yed-edges.graphml"))
    assert rows(db, "SELECT label FROM Node WHERE id = 'n0'") == [{"label": "Ivrea"}]
    load(db, sample("graphson/tinkerpop-crew-typed-v1.json"))
    (marko,) = rows(db, "SELECT location FROM person WHERE name = 'marko'")
    assert marko["location"] == ["san diego", "santa cruz", "brussels", "santa fe"]


def test_orientdb_brings_its_indexes_and_not_its_users(db):
    load(db, sample("orientdb-export/demodb.gz"))
    assert "OUser" not in [row["name"] for row in rows(db, "SELECT name FROM schema:types")]
    with pytest.raises(arcadedb.ArcadeDBError, match="Id"), db.transaction():
        db.command("sql", "INSERT INTO Profiles SET Id = 1")


def test_a_mapping_is_written_in_sql_as_a_map(db):
    user = '"@cat": "v", "@type": "User", "@id": "EmployeeID", "@strategy": "merge"'
    manager = f'{{"@cat": "e", "@type": "Boss", "@in": {{{user}, "EmployeeID": "<../ManagerID>"}}}}'
    load(
        db, sample("json/importer-employees.json"), f'WITH mapping = {{"Users": [{{{user}, "ManagerID": {manager}}}]}}'
    )
    assert rows(db, "SELECT out('Boss').EmployeeID AS b FROM User WHERE EmployeeID = '1239'") == [{"b": ["1232"]}]


def test_jsonl_takes_the_declared_types(db, tmp_path):
    path = tmp_path / "rows.jsonl"
    path.write_text('{"id": 1, "n": "5"}\n{"id": 2, "n": "x"}\n')
    db.command("sql", "CREATE VERTEX TYPE Item")
    db.command("sql", "CREATE PROPERTY Item.n INTEGER")
    with pytest.raises(arcadedb.ArcadeDBError, match='line 2, column "n"'):
        db.import_vertices(path, "Item", key="id")
    with pytest.warns(arcadedb.ArcadeDBWarning, match="line 2"):
        db.import_vertices(path, "Item", key="id", on_row_error="skip")
    assert documents(db, "SELECT FROM Item") == [{"id": 1, "n": 5}]


@pytest.mark.parametrize("options", [{}, {"commit_every": 9000}, {"columns": ["id", "late"]}])
def test_a_name_that_comes_late_in_one_of_several_files_is_kept(db, tmp_path, options):
    early = "".join(f'{{"id": {i}}}\n' for i in range(60_000))
    (tmp_path / "a.jsonl").write_text(early + '{"id": -1, "late": "x"}\n')
    (tmp_path / "b.jsonl").write_text('{"late": "y", "id": -2}\n')
    db.import_vertices(tmp_path / "*.jsonl", "Item", key="id", **options)
    assert db.count_type("Item") == 60_002
    assert rows(db, "SELECT id, late FROM Item WHERE id < 0") == [{"id": -1, "late": "x"}, {"id": -2, "late": "y"}]


@pytest.mark.parametrize("name", ["graphml", "graphson"])
def test_our_own_export_comes_back(db, tmp_path, name):
    db.command("cypher", "CREATE (:A {n: 1, t: ' <é>\\n'})-[:R {w: 0.5}]->(:A:B {n: 2})")
    db.export_database(tmp_path / "out", format=name)
    with arcadedb.create_database(tmp_path / "copy") as copy:
        load(copy, tmp_path / "out")
        found = copy.query("cypher", "MATCH (a:A)-[r:R]->(b:B) RETURN a.n AS a, a.t AS t, r.w AS w, b.n AS b")
        assert found.to_list() == [{"a": 1, "t": " <é>\n", "w": 0.5, "b": 2}]


@pytest.mark.parametrize(
    ("text", "lost"),
    [
        ('{"id":1,"label":"P","properties":{"at":[{"id":2,"value":"Rome","properties":{"since":1}}]}}', "properties"),
        ('<graphml><graph><data key="title">Mine</data><node id="a"/></graph></graphml>', "graphs and ports"),
        ('<graphml><graph><node id="a"><port name="p"><data key="w">1</data></port></node></graph></graphml>', "ports"),
    ],
)
def test_what_a_graph_has_no_place_for_is_warned_of(db, tmp_path, text, lost):
    (tmp_path / "graph").write_text(text)
    with pytest.warns(arcadedb.ArcadeDBWarning, match=f"{lost} were left out"):
        assert db.import_database(tmp_path / "graph")["createdVertices"] == 1


def test_xml_refuses_a_decimal_comma(db, tmp_path):
    (tmp_path / "a.xml").write_text("<rows><row n='1,5'/></rows>")
    with pytest.raises(arcadedb.UnsupportedError, match="decimalSeparator"):
        db.import_database(tmp_path / "a.xml", decimalSeparator=",")


def test_commit_every_keeps_the_start_of_a_graph_that_breaks_off(db, tmp_path):
    nodes = "".join(f'<node id="n{n}"/><edge source="n{n}" target="n{n // 2}"/>\n' for n in range(60_000))
    (tmp_path / "a.graphml").write_text(f"<graphml><graph>{nodes}<node")
    with pytest.raises(arcadedb.DataImportError, match="records were committed") as raised:
        db.import_database(tmp_path / "a.graphml", commit_every=1000)
    vertices, edges = db.count_type("Node"), db.count_type("Relationship")
    assert min(vertices, edges) >= 1000 and f"; {vertices + edges} records" in str(raised.value)

    (tmp_path / "a.graphml").write_text(f"<graphml><graph>{nodes}</graph></graphml>")
    report = db.import_database(tmp_path / "a.graphml", commit_every=1000, vertex_type="V", edge_type="E")
    assert (report["createdVertices"], report["createdEdges"]) == (60_000, 60_000)
    assert rows(db, "SELECT out('E').id AS parent FROM V WHERE id = 'n59999'") == [{"parent": ["n29999"]}]


def test_xml_keeps_as_text_a_number_with_more_digits_than_a_double(db, tmp_path):
    (tmp_path / "a.xml").write_text(
        '<r><a x="0.123456789012345678" y="1.23456789012345678" z="0.12345678901234566"/></r>'
    )
    load(db, tmp_path / "a.xml")
    assert documents(db) == [{"x": "0.123456789012345678", "y": "1.23456789012345678", "z": 0.12345678901234566}]
