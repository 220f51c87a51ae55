"""Results as Arrow, pandas, Polars and NumPy."""

import gc
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from importlib import import_module
from zoneinfo import ZoneInfo

import arcadedb_embedded as arcadedb
import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

WHEN = datetime(2020, 1, 2, 3, 4, 5, 6)
TYPED = [
    ([2**62, -1], pa.int64()),
    ([True, False], pa.bool_()),
    ([1, 2.5], pa.float64()),
    (["é", ""], pa.string()),
    ([b"\x00\xff"], pa.binary()),
    ([Decimal("-1.25"), Decimal("100"), 3], pa.decimal128(38, 2)),
    ([date(1960, 2, 29)], pa.date32()),
    ([WHEN, WHEN.replace(year=1900)], pa.timestamp("us")),
    ([WHEN.replace(tzinfo=timezone(timedelta(hours=-3, minutes=-30)))], pa.timestamp("us", "-03:30")),
    ([WHEN.replace(month=m, tzinfo=ZoneInfo("Europe/Rome")) for m in (1, 7)], pa.timestamp("us", "Europe/Rome")),
    ([WHEN.replace(tzinfo=timezone(timedelta(hours=h))) for h in (1, 2)], pa.timestamp("us", "UTC")),
    ([time(1, 2, 3, 4)], pa.time64("us")),
    ([timedelta(-1, 2, 3)], pa.duration("us")),
    ([[1, None], []], pa.list_(pa.int64())),
    ([{"a": [date.min], "b": None}], pa.struct({"a": pa.list_(pa.date32()), "b": pa.null()})),
]


def column(db, values):
    return db.query("cypher", "UNWIND $values AS v RETURN v", {"values": values})


@pytest.mark.parametrize("nulls_first", [1, 5000])
@pytest.mark.parametrize(("values", "arrow_type"), TYPED, ids=str)
def test_types_are_kept(db, values, arrow_type, nulls_first):
    values = [None] * nulls_first + values
    table = column(db, values).to_arrow(batch_size=777)
    table.validate(full=True)
    assert (table.schema.types, table["v"].to_pylist()) == ([arrow_type], values)
    if "-03:30" not in str(arrow_type):  # Polars knows only offsets of whole hours
        assert column(db, values).to_polars()["v"].to_list() == values
    series = column(db, values).to_dataframe()["v"]
    assert series.isna().sum() == nulls_first
    if arrow_type != pa.date32():  # which pandas lacks
        assert series[nulls_first:].tolist() == values[nulls_first:]


@pytest.mark.parametrize(
    ("values", "last"),
    [
        ([1, "a"], "a"),
        ([0.5, 2**62 + 1], str(2**62 + 1)),
        ([1, [2]], "[2]"),
        ([Decimal(1), Decimal("1e50")], str(10**50)),
    ],
)
def test_a_kind_that_comes_late_is_not_lost(db, values, last):
    values = values[:1] * 30_000 + values[1:]
    assert list(column(db, values).to_columns()["v"]) == column(db, values).to_dataframe()["v"].tolist() == values
    with pytest.warns(arcadedb.ArcadeDBWarning, match="'v'"):
        assert column(db, values).to_arrow()["v"].to_pylist() == [str(values[0])] * 30_000 + [last]


def test_maps_that_are_keyed_by_data(db):
    values = [{str(i): i} for i in range(300)]
    assert [dict(pairs) for pairs in column(db, values).to_arrow()["v"].to_pylist()] == values


def test_nulls_among_integers(db):
    assert str(column(db, [1, None]).to_dataframe().dtypes["v"]) == "Int64"
    np.testing.assert_array_equal(column(db, [1, None]).to_columns()["v"], [1, np.nan])
    assert column(db, [2**60 + 1, None]).to_columns()["v"].tolist() == [2**60 + 1, None]
    assert column(db, [True, None]).to_columns()["v"] == [True, None]


def test_an_empty_result_keeps_its_columns(db):
    assert column(db, []).to_arrow().column_names == list(column(db, []).to_dataframe()) == ["v"]
    assert (column(db, []).to_columns(), column(db, []).to_polars().shape) == ({"v": []}, (0, 1))
    db.command("cypher", "CREATE (:P {s: 'a', n: 1})-[:K {w: 2}]->(:Q)")
    for query in ("SELECT FROM P", "SELECT * FROM K", "SELECT n FROM P", "SELECT expand(out()) FROM P"):
        full, empty = db.query("sql", query).to_dataframe(), db.query("sql", f"{query} WHERE 1 = 2").to_dataframe()
        assert list(empty) == ([] if "expand" in query else list(full))
    assert db.query("sql", "SELECT FROM P WHERE n = 2 ORDER BY s LIMIT 3").to_columns() == {"n": [], "s": []}
    assert duckdb.from_arrow(db.query("sql", "SELECT FROM Q LIMIT 0")).columns == ["@rid", "@type"]


@pytest.mark.parametrize("count", [3, 5000])
def test_records(db, count):
    db.command("cypher", "UNWIND range(1, $n) AS i CREATE (:V {i: i})-[:E {w: i}]->(:W)", {"n": count})
    db.command("sql", "UPDATE E SET late = true WHERE w = ?", count)
    expected = [
        {"late": None, **edge.to_dict(), "@rid": edge.get_rid(), "@type": "E"}
        | {"@out": edge.get_out().get_rid(), "@in": edge.get_in().get_rid()}
        for edge in (row.get_edge() for row in db.query("sql", "SELECT FROM E"))
    ]
    results = db.query("sql", "SELECT FROM E")
    results.first()
    assert (results.to_arrow().to_pylist(), results.to_list()) == (expected[1:], [])
    nested = db.query("cypher", "MATCH ()-[e:E]->() RETURN e ORDER BY e.w").to_arrow()
    assert nested.to_pylist() == [{"e": edge} for edge in expected]
    assert list(db.query("sql", "SELECT FROM E").to_columns()) == ["w", "late"]
    picked = db.query("sql", "SELECT FROM E").to_columns(columns=["none", "@rid"])
    assert picked == {"none": [None] * count, "@rid": [edge["@rid"] for edge in expected]}


def test_the_stream_outlives_its_database(db):
    results = column(db, list(range(60_000)))
    assert duckdb.sql("SELECT sum(v) FROM results").fetchall() == [(sum(range(60_000)),)]
    results.__arrow_c_stream__()  # and never read
    reader = pa.RecordBatchReader.from_stream(results)
    del results
    db.close()
    gc.collect()
    assert [batch.num_rows for batch in reader] == [25_000, 25_000, 10_000]


def test_errors_and_the_memory_limit(tmp_path):
    with arcadedb.create_database(tmp_path / "db", memory_limit="32MB") as db:
        with pytest.raises(arcadedb.QueryError, match="zero"):
            db.query("cypher", "UNWIND range(50000, 0, -1) AS i RETURN 1 / i AS v").to_arrow()
        text = "UNWIND range(1, $n) AS i UNWIND range(1, 1000) AS j RETURN i, j"
        with pytest.raises(arcadedb.MemoryLimitError, match="columns"):
            db.query("cypher", text, {"n": 10_000}).to_arrow()
        for _ in range(10):
            assert db.query("cypher", text, {"n": 300}).to_arrow().num_rows == 300_000


@pytest.mark.parametrize("batch_size", [1, 7, 100])
def test_columns_whose_batches_differ(db, batch_size):
    rows = [
        {"n": n, "text": f"é{n}" * (n % 3), "turns": n if n < 20 else n + 0.5, "gap": None if 5 < n < 30 else WHEN}
        | ({"late": "x"} if n > 35 else {})
        for n in range(40)
    ]
    db.command("sql", "CREATE DOCUMENT TYPE T")
    db.insert_many("T", rows)
    table = db.query("sql", "SELECT FROM T").to_arrow(batch_size)
    table.validate(full=True)
    assert table.to_pylist() == [{"late": None} | row for row in rows]
    columns = db.query("sql", "SELECT FROM T").to_columns(batch_size)
    assert {name: list(np.asarray(cells).tolist()) for name, cells in columns.items()} == table.to_pydict()


def test_pandas_gets_the_same_with_and_without_pyarrow(db, monkeypatch):
    query = """UNWIND range(1, 30000) AS n WITH n, CASE WHEN n % 3 = 0 THEN n END AS some
        RETURN n, some, some / 2.0 AS x,
        [n] AS list, toString(some) AS text, n > 2 AS flag, CASE WHEN some > 0 THEN $when END AS when"""
    frame = db.query("cypher", query, {"when": WHEN}).to_dataframe()
    monkeypatch.setattr("arcadedb_embedded._columns.import_module", without_pyarrow)
    pd.testing.assert_frame_equal(frame, db.query("cypher", query, {"when": WHEN}).to_dataframe())
    frame.loc[0, ["n", "x", "text", "when"]] = [7, 0.5, "a", WHEN]
    assert frame.loc[0, ["n", "x", "text", "when"]].tolist() == [7, 0.5, "a", WHEN]


def without_pyarrow(package):
    if package == "pyarrow":
        raise ImportError(package)
    return import_module(package)


def test_a_long_list_has_its_dates(db):
    rows = [{"a": WHEN + timedelta(n * 37.3), "b": date.max - timedelta(n * 100)} for n in range(9000)]
    rows += [{"a": None}, {"b": datetime.min}, {"a": date.min}] * 1000 + [{"a": datetime.max, "b": None}, {}] * 3000
    db.command("sql", "CREATE DOCUMENT TYPE T")
    db.insert_many("T", rows)
    assert db.query("sql", "SELECT FROM T").to_list() == rows
    far = "UNWIND range(1, 12000) AS year RETURN date({year: year}) AS d"
    assert db.query("cypher", far).to_list() == list(db.query("cypher", far).iter_dicts())


def test_every_reader_gets_records_in_columns(db):
    db.command("cypher", "CREATE (:P {n: 1})-[:K {w: 2}]->(:Q)")

    def query():
        return db.query("cypher", "MATCH (a)-[r]->(b) RETURN a, r, b")

    [wanted] = query().to_arrow().to_pylist()
    a, b = wanted["a"]["@rid"], wanted["b"]["@rid"]
    edge = {"w": 2, "@rid": db.query("sql", "SELECT FROM K").one().get_rid(), "@type": "K", "@out": a, "@in": b}
    assert wanted == {"a": {"n": 1, "@rid": a, "@type": "P"}, "r": edge, "b": {"@rid": b, "@type": "Q"}}
    assert query().to_dataframe().to_dict("records") == pl.DataFrame(query()).to_dicts() == [wanted]
    assert duckdb.from_arrow(query()).fetchall() == [tuple(wanted.values())]


def test_embeddings(db):
    vectors = [np.array([0.5, 1.5], "float32"), np.array([], "float32"), [1, None], None] * 1500
    wanted = [[0.5, 1.5], [], [1.0, None], None] * 1500
    assert column(db, vectors).to_arrow()["v"].to_pylist() == wanted


@pytest.mark.parametrize("batch_size", [700, 25_000])
@pytest.mark.parametrize(
    "cell",
    [
        "n",
        "r",
        "CASE WHEN n.i % 2 = 0 THEN n ELSE r END",
        "CASE WHEN n.i < 5000 THEN n END",
        "CASE WHEN n.i > 5000 THEN n END",
        "CASE WHEN n.i = 6000 THEN {own: 1} ELSE n END",
    ],
)
def test_many_records_in_a_column_keep_their_values(db, cell, batch_size):
    db.command(
        "cypher",
        "UNWIND range(0, 8999) AS i CREATE (n:A {i: i, s: CASE WHEN i % 3 = 0 THEN 'é' + i END, "
        "late: CASE WHEN i > 7000 THEN [i] END})-[:R {w: i / 2.0}]->(n)",
    )

    def plain(v):
        if not isinstance(v, arcadedb.Document):
            return v
        ends = {"@out": v.get_out().get_rid(), "@in": v.get_in().get_rid()} if isinstance(v, arcadedb.Edge) else {}
        return v.to_dict() | {"@rid": v.get_rid(), "@type": v.get_type_name()} | ends

    query = f"MATCH (n:A)-[r]->() RETURN {cell} AS c, n.i AS i"
    expected = [plain(row["c"]) for row in db.query("cypher", query).to_list()]
    table = db.query("cypher", query).to_arrow(batch_size)
    table.validate(full=True)
    assert [c and {k: v for k, v in c.items() if v is not None} for c in table["c"].to_pylist()] == expected
    assert db.query("cypher", query).to_columns(batch_size)["c"] == expected


def test_records_among_numbers_are_given_as_they_are(db):
    db.command("cypher", "UNWIND range(0, 8999) AS i CREATE (:A {i: i})")
    query = "MATCH (n:A) RETURN CASE WHEN n.i < 6000 THEN n ELSE n.i END AS c"
    cells = db.query("cypher", query).to_columns(500)["c"]
    assert [cell["i"] for cell in cells[:6000]] + cells[6000:] == list(range(9000))


def test_a_name_with_a_nul_is_never_cut(db):
    db.command("cypher", "CREATE (n:A) SET n = $p", {"p": {"a": 1, "a\0b": 2}})
    with pytest.raises(arcadedb.ArgumentError, match="NUL"):
        db.query("sql", "SELECT FROM A").to_arrow()
    assert db.query("sql", "SELECT FROM A").to_dataframe()[["a", "a\0b"]].values.tolist() == [[1, 2]]
