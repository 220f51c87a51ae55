"""Results as tables, in a terminal and in HTML."""

import datetime
import os
from decimal import Decimal
from html.parser import HTMLParser

import arcadedb_embedded as arcadedb
import pytest
from arcadedb_embedded.display.characters import cut, width_of
from arcadedb_embedded.display.text import printable, text_table

HOSTILE = "</script><img src=x onerror=alert(1)>\x1b[2J\x9b\u202e\n$a$ \\(b\\)"
SPELLED = "</script><img src=x onerror=alert(1)>\\x1b[2J\\x9b\\u202e\\n$a$ \\(b\\)"


@pytest.fixture(autouse=True)
def wide_terminal(monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")


def cypher(db, text, /, **parameters):
    return db.command("opencypher", text, parameters)


def cells(text):
    return [[cell.strip() for cell in line.split("│")[1:-1]] for line in str(text).split("\n") if line.startswith("│")]


class Parsed(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.texts = set(), []
        self.feed(markup)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        self.texts.append(data)


def test_numbers_line_up_and_null_differs_from_its_name():
    rows = [{"n": 1.25, "s": "東京"}, {"n": 100, "s": "null"}, {"n": None, "s": None}, {"s": ""}]
    assert text_table(["n", "s"], rows, width=None).split("\n") == [
        "┌─────────┬────────┐",
        "│       n │ s      │",
        "├─────────┼────────┤",
        "│    1.25 │ 東京   │",
        '│  100    │ "null" │',
        "│ null    │ null   │",
        '│         │ ""     │',
        "└─────────┴────────┘",
    ]


@pytest.mark.parametrize(
    ("text", "width"),
    [
        ("東京", 4),
        ("e\u0301", 1),
        ("👍🏽", 2),
        ("👩\u200d👩\u200d👧", 2),
        ("❤\ufe0f", 2),
        ("🇫🇷", 2),
        ("\u1112\u1161\u11ab", 2),
    ],
)
def test_widths(text, width):
    assert printable(text) == text
    assert width_of(text) == width
    assert cut(text * 5, 2 * width + 1) == text * 2 + "…"


@pytest.mark.parametrize("width", [5, 12, 31, 40, 80, 200])
def test_a_table_fits_its_width_and_names_what_it_leaves_out(width):
    row = {"id": 1234567, "東": "京" * 100, "text": "x" * 100_000, "list": list(range(100_000))}
    lines = text_table(list(row), [row], width=width).split("\n")
    assert max(map(width_of, lines)) <= width
    assert len(set(map(width_of, lines[:5]))) == 1
    hidden = 4 - len(cells(lines[1])[0])
    assert lines[-1].startswith(f"{hidden} " if hidden else "└")
    assert "x" * 100_000 in text_table(list(row), [row], width=None)


def test_values(db):
    values = [True, Decimal("1.50"), b"\0\xff", datetime.datetime(2024, 1, 2, 3, 4), [1, "a", None], {"k": " "}, " a"]
    assert [row[0] for row in cells(cypher(db, "UNWIND $all AS v RETURN v", all=values))[1:]] == [
        *("true", "1.50", "0x00ff", "2024-01-02 03:04:00", '[1, "a", null]', '{k: " "}', '" a"')
    ]


def test_records_and_paths(db):
    made = cypher(db, "CREATE (a:P {age: 3, name: 'Ida'})-[r:LIKES {n: 1}]->(b:M {title: 'Heat'}) RETURN a, r, b").one()
    a, r, b = (made.get(name).get_rid() for name in "arb")
    assert cells(cypher(db, "MATCH p = (b:M)<-[r]-(a) RETURN a, r, p"))[1] == [
        f'(:P {a} {{name: "Ida", age: 3}})',
        f"[:LIKES {r} {{n: 1}}]",
        '(:M {title: "Heat"})<-[:LIKES]-(:P {name: "Ida"})',
    ]
    assert cells(db.query("sql", "SELECT FROM LIKES")) == [
        ["@rid", "@type", "@out", "@in", "n"],
        [r, "LIKES", a, b, "1"],
    ]
    assert cells(db.query("sql", "SELECT name, @rid FROM P")) == [["name", "@rid"], ["Ida", a]]


def test_what_is_said_below_the_table(db, capsys):
    def note(results):
        assert repr(results).split("\n")[-1] in "".join(Parsed(results._repr_html_()).texts)
        return repr(results).split("\n")[-1]

    assert repr(cypher(db, "CREATE (:A {x: 1})-[:R]->(:A)")) == (
        "2 nodes created, 1 relationship created, 1 property set, 2 labels added"
    )
    empty = cypher(db, "MATCH (a:A {x: 2}) RETURN a.x AS x, a AS a")
    assert (cells(empty), note(empty)) == ([["x", "a"]], "0 rows")
    assert note(cypher(db, "RETURN 1")) == "1 row"
    some = cypher(db, "UNWIND range(1, 100) AS i RETURN i")
    assert note(some) == "first 20 of 100 rows; show(rows=…) shows more"
    some.first()
    some.show(99)
    shown = capsys.readouterr().out
    assert (cells(shown)[1:], shown.split("\n")[-2]) == ([[str(i)] for i in range(2, 101)], "99 unread rows")
    assert repr(cypher(db, "EXPLAIN MATCH (a:A) RETURN a")).startswith("+ FETCH FROM TYPE A")
    assert "[rows: 2" in repr(cypher(db, "PROFILE MATCH (a:A) RETURN a"))
    wide = cypher(db, "RETURN " + ", ".join(f"{i} AS c{i}" for i in range(45)))
    assert "5 more columns: c40, c41, c42, c43, c44" in wide._repr_html_()
    with pytest.raises(arcadedb.ArgumentError, match="rows"):
        some.show(-1)


def test_a_huge_result_is_not_read_to_its_end(db):
    results = cypher(db, "UNWIND range(1, 1000000) AS i UNWIND range(1, 1000000) AS j RETURN j")
    assert "first 20 of at least" in repr(results)
    assert len(results._page[0]) < 20_000


ROUTES = {
    "iteration": lambda results: [(row.get_rid(), row.to_json()) for row in results],
    "to_list": lambda results: results.to_list(),
    "to_json_list": lambda results: results.to_json_list(),
    "to_arrow": lambda results: (table := results.to_arrow()).to_pylist() + [table.schema],  # noqa: RUF005
    "count": lambda results: results.count(),
}


@pytest.mark.parametrize("route", ROUTES)
def test_every_row_can_still_be_read(db, route, capsys):
    db.command("sqlscript", "CREATE VERTEX TYPE A; CREATE VERTEX TYPE B EXTENDS A")
    cypher(db, "UNWIND range(1, 3000) AS i CREATE (:A {i: i, days: [date('2024-01-02')]})")
    cypher(db, "UNWIND range(1, 8000) AS i CREATE (:B {i: i, span: duration('PT24H')})")
    for language, text in [("sql", "SELECT FROM A"), ("opencypher", "MATCH (a:A) RETURN a, a.span AS span")]:
        looked_at, untouched = db.query(language, text), db.query(language, text)
        looked_at.first(), untouched.first()
        repr(looked_at), looked_at._repr_html_(), looked_at.show(3100, width=8)
        assert len(cells(capsys.readouterr().out)) == 3101
        assert ROUTES[route](looked_at) == ROUTES[route](untouched)
        assert repr(looked_at).startswith("all rows have been read")


def test_results_that_cannot_be_read_say_so(db):
    many = "UNWIND range(1, 100000) AS i RETURN i"
    closed, orphan = cypher(db, many), cypher(db, many)
    closed.close()
    assert repr(closed) == "the result is closed"
    failing = "UNWIND range(1, 100000) AS i RETURN 1 / (i - 5000) AS x"
    failed, looked_at = cypher(db, failing), cypher(db, failing)
    with pytest.raises(arcadedb.QueryError) as original:
        failed.to_list()
    assert "ended in an error" in repr(failed)
    looked_at.show(6000)
    assert "the rest cannot be read: " + str(original.value).split("\n")[0] in repr(looked_at)
    with pytest.raises(arcadedb.QueryError) as kept:
        looked_at.to_arrow()
    assert str(kept.value) == str(original.value)
    db.close()
    orphan.show(50_000)
    assert "the database is closed" in repr(orphan)
    assert "the database is closed" in orphan._repr_html_()


def test_stored_text_stays_text(db):
    name = "<b>$x$\x1b[1m\u202e"
    cypher(db, f"CREATE (:`{name}` {{`{name}`: $text}})", text=HOSTILE)
    for results in (db.query("sql", f"SELECT FROM `{name}`"), cypher(db, "MATCH p = (n) RETURN n, p")):
        assert repr(results).replace("\n", "").isprintable()
        page = Parsed(results._repr_html_())
        assert page.tags <= {"div", "table", "thead", "tbody", "tr", "th", "td", "span"}
        assert "".join(page.texts).isprintable()
        assert all(text in "$\\" for text in page.texts if "$" in text or "\\" in text)
    results = cypher(db, "RETURN $text AS t", text=HOSTILE)
    assert cells(results)[1] == [SPELLED]
    assert SPELLED in "".join(Parsed(results._repr_html_()).texts)


def test_tables_need_no_package_and_no_unicode(python):
    script = """
        assert not [name for name in sys.modules if "display" in name]
        sys.modules.update(dict.fromkeys(["numpy", "pandas", "pyarrow", "pyvis"]))
        results = arcadedb.create_database("db").query("opencypher", "RETURN '\\u6771' AS a")
        assert "<table" in results._repr_html_()
        results.show()
    """
    assert "| \\u6771 |" in python(script, env=os.environ | {"PYTHONIOENCODING": "ascii"}).stdout
