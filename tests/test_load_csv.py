"""LOAD CSV, and the procedures that load JSON and XML."""

import functools
import gzip
import http.server
import json
import os
import re
import threading
import zipfile

import arcadedb_embedded as arcadedb
import pytest

MOVIES = 'id,title,year\n1,"Heat, ""the"" film", 1995\n\n2,"two\nlines",\n3,""\n'
ROWS = [
    {"id": "1", "title": 'Heat, "the" film', "year": " 1995"},
    {"id": "2", "title": "two\nlines", "year": None},
    {"id": "3", "title": "", "year": None},
]
LOAD = "LOAD CSV WITH HEADERS FROM $url AS row "


@pytest.fixture
def write(tmp_path):
    def to_file(data, name="data.csv"):
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return (tmp_path / name).as_uri()

    return to_file


def column(db, text, url, **parameters):
    rows = db.command("opencypher", text, {"url": url, **parameters}).to_list()
    return [next(iter(row.values())) for row in rows]


def test_cells_are_strings_as_they_stand(db, write, tmp_path):
    url = write(MOVIES)
    assert column(db, LOAD + "RETURN row", url) == ROWS
    assert column(db, LOAD + "RETURN {id: row.id, title: row['title'], year: row.year}", url) == ROWS
    assert column(db, LOAD + "RETURN linenumber()", url) == [2, 4, 6]
    assert column(db, LOAD + "RETURN DISTINCT file()", url) == [str(tmp_path / "data.csv")]
    assert column(db, "LOAD CSV FROM $url AS row RETURN row SKIP 3", url) == [["3", ""]]
    assert column(db, "LOAD CSV FROM $url AS row RETURN row[2]", url) == ["year", " 1995", None, None]
    assert column(db, LOAD + "RETURN row", write("")) == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_files_as_they_are_saved(db, write, encoding, pack):
    url = write(pack("a\tb\r\né\t2".encode(encoding)))
    assert column(db, LOAD + r"FIELDTERMINATOR '\t' RETURN row", url) == [{"a": "é", "b": "2"}]


def test_a_zip_and_the_class_path(db, tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr("movies.csv", MOVIES)
    monkeypatch.syspath_prepend(tmp_path)
    text = "LOAD CSV WITH HEADERS FROM 'classpath://all.zip' AS row RETURN row"
    assert [row.get("row") for row in db.query("opencypher", text)] == ROWS


def test_a_file_for_each_row_and_many_pages(db, write):
    urls = [write("n\n" + "".join(f"{n}\n" for n in range(size)), f"{size}.csv") for size in (0, 3, 100_000)]
    text = "UNWIND $url AS u LOAD CSV WITH HEADERS FROM u AS row RETURN [u, toInteger(row.n), linenumber()]"
    expected = [[url, n, n + 2] for url, size in zip(urls, (0, 3, 100_000), strict=True) for n in range(size)]
    assert column(db, text, urls) == expected


@pytest.mark.skipif(not os.path.isdir("/proc/self/fd"), reason="needs /proc")
def test_a_limit_stops_the_reading_and_closes_the_file(db, write, tmp_path):
    url = write("n\n" + "1\n" * 2_000_000 + '"open\n')
    assert column(db, LOAD + "RETURN row.n LIMIT 2", url) == ["1", "1"]
    db.query("opencypher", LOAD + "RETURN row.n", {"url": url}).close()
    assert str(tmp_path / "data.csv") not in [os.path.realpath(entry) for entry in os.scandir("/proc/self/fd")]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("id,Title\n1,a\n", 'no column "title".*did you mean "Title"'),
        ("id;title\n1;a\n", 'separated by ";".*FIELDTERMINATOR'),
        ("id,title,title\n1,a,b\n", 'two columns named "title"'),
        ("id,title\n" + "1,a\n" * 50_000 + "2,b,c\n", "line 50002 has 3 cells"),
    ],
    ids=["name", "delimiter", "twice", "later page"],
)
def test_warnings_name_the_caller(db, write, data, message):
    for read in (arcadedb.ResultSet.to_list, arcadedb.ResultSet.count):
        with pytest.warns(arcadedb.ArcadeDBWarning) as caught:
            read(db.query("opencypher", LOAD + "RETURN row.title", {"url": write(data)}))
        assert {warning.filename for warning in caught} == {__file__}
        assert any(re.search(message, str(warning.message)) for warning in caught)


@pytest.mark.parametrize(
    ("row", "message"),
    [(b'"open,1', "never closed"), (b'"a"b,1', "follows the closing quote"), (b"\xe9,1", "UTF-8"), (b",1", "null")],
)
def test_an_error_names_file_and_line_and_stores_nothing(db, write, row, message):
    with pytest.raises(arcadedb.ArcadeDBError, match=rf"data\.csv line 4\b.*{message}"):
        column(db, LOAD + "MERGE (:N {id: row.id})", write(b'id,n\n"two\nlines",1\n' + row + b"\nz,1\n"))
    assert db.count_type("N") == 0


def test_an_error_tells_the_warning_that_explains_it(db, write):
    with pytest.raises(arcadedb.QueryError, match='did you mean "id"'):
        column(db, LOAD + "MERGE (:N {id: row.Id})", write(MOVIES))


def test_a_script_passes_warnings_on(db, write):
    with pytest.warns(arcadedb.ArcadeDBWarning, match='line 2: .*no column "Id"'):
        db.run_script("RETURN 1;\n" + LOAD + "CREATE (:N {id: row.Id})", "opencypher", {"url": write(MOVIES)})


def test_import_dir(tmp_path, write):
    (tmp_path / "import").mkdir()
    write("a\ninside\n", "import/my data.csv")
    outside = write("a\noutside\n")
    with arcadedb.create_database(tmp_path / "db", import_dir=tmp_path / "import") as db:
        for url in ("file:///my data.csv", "file:///my%20data.csv", "file:/my data.csv", "my data.csv"):
            assert column(db, LOAD + "RETURN row.a", url) == ["inside"]
        assert column(db, LOAD + "RETURN row.a", outside) == ["outside"]
        with pytest.raises(arcadedb.DataImportError, match="does not exist"):
            column(db, LOAD + "RETURN row.a", "file:///../data.csv")
        with pytest.raises(arcadedb.DataImportError, match=r'did you mean "my data\.csv"'):
            column(db, LOAD + "RETURN row.a", "file:///my date.csv")


@pytest.mark.parametrize(
    ("text", "data"),
    [
        (LOAD + "RETURN row.a", "a\n" + "1\n" * 300_000),
        ("CALL apoc.load.json($url) YIELD value RETURN value.a", '{"a": "1"}\n' * 300_000),
        ("CALL apoc.load.xml($url, '/r/e') YIELD value RETURN value.a", "<r>" + "<e a='1'/>" * 300_000 + "</r>"),
    ],
    ids=["csv", "json", "xml"],
)
def test_downloads_are_guarded(db, write, tmp_path, text, data):
    write(data, "data")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/data"
        try:
            with pytest.raises(arcadedb.DataImportError, match="allow_local_urls"):
                column(db, text, url)
            with arcadedb.create_database(tmp_path / "other", allow_local_urls=True) as allowed:
                assert column(allowed, text, url) == ["1"] * 300_000
        finally:
            server.shutdown()


ITEMS = [{"id": 1, "tags": ["a", "b"], "owner": {"name": "é"}}, {"id": 2.5, "tags": [], "owner": None}]


@pytest.mark.parametrize(
    ("data", "path", "expected"),
    [
        (json.dumps(ITEMS, indent=1), "", ITEMS),
        ("\n".join(map(json.dumps, ITEMS)), "$", ITEMS),
        (json.dumps({"items": ITEMS}, indent=1), "", [{"items": ITEMS}]),
        (json.dumps({"a": [1], "items": ITEMS, "z": 1}), "$.items", ITEMS),
        (json.dumps({"a": {"items": ITEMS}}), "$.a['items'][*].tags", ["a", "b"]),
        (json.dumps({"items": ITEMS}), "$.items[0].owner", [{"name": "é"}]),
        ('{"b": 1}\n{"a": [1]}\n{"a": 2}\n{"b": 3}', "$.a", [1, 2]),
        ("[]", "", []),
    ],
)
def test_json(db, write, data, path, expected):
    assert column(db, "CALL apoc.load.json($url, $path)", write(data), path=path) == expected


XML = """<?xml version="1.0"?><!-- c --><shop n="1"><book id="a"><title>One &amp;
  all</title></book><shelf><book id="b"/></shelf><book id="c"/></shop>"""


@pytest.mark.parametrize(
    ("path", "ids"),
    [("/shop/book", "ac"), ("//book", "abc"), ("/*/shelf/book", "b"), ("/shop/*/book", "b"), ("//book[@id='c']", "c")],
)
def test_xml_paths(db, write, path, ids):
    assert column(db, "CALL apoc.load.xml($url, $path) YIELD value RETURN value.id", write(XML), path=path) == list(ids)


def test_xml_shapes(db, write):
    [root] = column(db, "CALL apoc.load.xml($url)", write(XML))
    title = {"_type": "title", "_text": "One & all"}
    assert (root["_type"], root["n"], len(root["_children"])) == ("shop", "1", 3)
    assert root["_children"][0] == {"_type": "book", "id": "a", "_children": [title]}
    assert column(db, "CALL apoc.load.xml($url, '', {}, true)", write(XML))[0]["_shop"][0]["_book"] == [title]


@pytest.mark.parametrize(
    ("call", "data", "message"),
    [
        ("json($url)", '{"a": 1}\n{"a": }\n', "line 2"),
        ("json($url)", '[{"a": 1},\n{"a": 2}', "line [23]"),
        ("json($url, '$.item')", '{"items": []}', 'did you mean "items"'),
        ("json($url, '$..a')", "{}", "not supported"),
        ("xml($url, '/a/b')", "<a>\n<b></c></a>", "line 2"),
        ("xml($url, '/a/b')", "<a><b/>", "never closed"),
        ("xml($url, '/b')", "<a/>", "root element is a"),
        ("xml($url)", "a,b", "not valid XML"),
    ],
)
def test_bad_json_and_xml(db, write, call, data, message):
    with pytest.raises(arcadedb.ArcadeDBError, match=message):
        column(db, "CALL apoc.load." + call, write(data))


def test_apoc_csv_and_excused_failures(db, write):
    text = "CALL apoc.load.csv($url, {sep: ';', skip: 1, limit: 1}) YIELD lineNo, list, map RETURN [lineNo, list, map]"
    assert column(db, text, write("a;b\n1;2\n3;\n5;6\n")) == [[1, ["3", ""], {"a": "3", "b": ""}]]
    with pytest.warns(arcadedb.ArcadeDBWarning, match="does not exist"):
        assert column(db, "CALL apoc.load.json($url, '', {failOnError: false})", "missing.json") == []
