"""DataFrames and Arrow streams as sources of imports and as parameters."""

import gc
import math
import sqlite3
import uuid
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from zoneinfo import ZoneInfo

import arcadedb_embedded as arcadedb
import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from arcadedb_embedded.exceptions import (
    ArgumentError,
    ArgumentTypeError,
    DataImportError,
    DuplicateKeyError,
    SchemaError,
    UnsupportedError,
)

WHEN = datetime(1969, 12, 31, 3, 4, 5, 6000)
ROME = WHEN.replace(tzinfo=ZoneInfo("Europe/Rome"))
LONG = "text that is too long to lie in a view, é"
INTEGERS = (pa.int8(), pa.int16(), pa.int32(), pa.int64(), pa.uint8(), pa.uint16(), pa.uint32(), pa.uint64())
LISTS = (pa.list_, pa.large_list, pa.list_view, pa.large_list_view)
SAME = [
    *(([0, 127], each) for each in INTEGERS),
    ([-(2**63), 2**63 - 1], pa.int64()),
    ([2**32 - 1], pa.uint32()),
    ([0.1, math.inf], pa.float64()),
    ([0.5], pa.float32()),
    ([True, False], pa.bool_()),
    *((["", "é", LONG], each) for each in (pa.string(), pa.large_string(), pa.string_view())),
    *(([b"", b"\xff" * 20], each) for each in (pa.binary(), pa.large_binary(), pa.binary_view())),
    ([b"ab"], pa.binary(2)),
    (["a", "b", "a"], pa.dictionary(pa.int8(), pa.string())),
    *(([Decimal("-1.25")], each(9, 2)) for each in (pa.decimal32, pa.decimal64, pa.decimal128)),
    ([Decimal("-1" + "0" * 50 + ".25")], pa.decimal256(70, 2)),
    *(([date.min, date(1969, 12, 31)], each) for each in (pa.date32(), pa.date64())),
    *(([time(23, 59, 59)], each) for each in (pa.time32("s"), pa.time32("ms"), pa.time64("us"), pa.time64("ns"))),
    *(([WHEN], pa.timestamp(unit)) for unit in ("ms", "us", "ns")),
    ([datetime(9999, 1, 1)], pa.timestamp("s")),
    ([pd.Timestamp("1969-01-01 00:00:00.000000001")], pa.timestamp("ns")),
    ([ROME, ROME.replace(month=7)], pa.timestamp("us", "Europe/Rome")),
    ([WHEN.replace(tzinfo=timezone.utc)], pa.timestamp("ns", "UTC")),
    ([WHEN.replace(tzinfo=timezone(-timedelta(hours=3.5)))], pa.timestamp("ms", "-03:30")),
    ([timedelta(2, 3), timedelta(-2, 3), timedelta(-1), timedelta(-1, 0, 1), timedelta(0, 0, -1)], pa.duration("us")),
    *(([[1, None], [], [2]], each(pa.int64())) for each in LISTS),
    ([[0.5, 1.5], [None, 2.0], [3.0, 4.0]], pa.list_(pa.float32(), 2)),
    ([{"a": [date.min], "b": None}, {"a": [], "b": "x"}], pa.struct({"a": pa.list_(pa.date32()), "b": pa.string()})),
    ([None], pa.null()),
]
CHANGED = [
    (pa.array([2**64 - 1], pa.uint64()), [Decimal(2**64 - 1)]),
    (pa.array(np.array([1.5, -(2**-24), np.inf], "float16")), [1.5, -(2**-24), math.inf]),
    (pa.array([[(0, 0)], [(1, 2), (3, None)]], pa.map_(pa.int8(), pa.int8()))[1:], [{"1": 2, "3": None}]),
    (pa.RunEndEncodedArray.from_arrays([2, 3, 5], ["a", None, "b"])[1:4], ["a", None, "b"]),
    (pa.array([uuid.UUID(int=255).bytes], pa.uuid()), [str(uuid.UUID(int=255))]),
    (pa.array([0, 3], pa.bool8()), [False, True]),
    (pa.array(['{"a": 1}'], pa.json_()), ['{"a": 1}']),
    (pa.array([(1, 2, 3)], pa.month_day_nano_interval()), [arcadedb.Duration(1, 2, 0, 3)]),
    (pa.UnionArray.from_sparse(pa.array([0, 0, 1], "int8"), [pa.array([1, 2, 3]), pa.array([*"abc"])])[1:], [2, "c"]),
    (
        pa.UnionArray.from_dense(
            pa.array([0, 1, 0], "int8"), pa.array([0, 0, 1], "int32"), [pa.array([1, 2]), pa.array(["a"])]
        )[1:],
        ["a", 2],
    ),
]


def rows(db, type_name="T"):
    return db.query("sql", f"SELECT FROM {type_name}").to_list()


def stored(db, frame, **options):
    db.import_documents(frame, "T", **options)
    return rows(db)


def unwound(db, frame):
    return [row["r"] for row in db.query("cypher", "UNWIND $rows AS r RETURN r", {"rows": frame}).to_list()]


def test_every_arrow_type_also_in_a_slice(db):
    for number, (values, arrow_type) in enumerate(SAME):
        table = pa.table({"v": pa.array([*values, None] * 5, arrow_type)}).slice(len(values))
        wanted = [{"v": value} for value in [None, *[*values, None] * 4]]
        db.import_documents(table, f"T{number}")
        assert rows(db, f"T{number}") == unwound(db, table) == wanted, arrow_type
        if not isinstance(values[0], (list, dict, type(None))):  # the engine too takes it for the parameter
            found = db.query("sql", f"SELECT FROM T{number} WHERE v IN :v", {"v": values})
            assert found.count() == 4 * len(values), arrow_type
    for array, values in CHANGED:
        assert unwound(db, pa.table({"v": array})) == [{"v": value} for value in values], array.type
    assert unwound(db, pa.table({"v": [ROME]}))[0]["v"].tzinfo == ROME.tzinfo


class OnlyArray:
    def __init__(self, batch):
        self.batch = batch

    def __arrow_c_array__(self, requested_schema=None):
        return self.batch.__arrow_c_array__()


PEOPLE = [{"id": 1, "name": "Ann", "tags": ["a"], "none": None}, {"id": 2, "name": None, "tags": [], "none": None}]
MAKERS = {
    "pandas": lambda: pd.DataFrame(PEOPLE),
    "pandas on Arrow": lambda: pa.Table.from_pylist(PEOPLE).to_pandas(types_mapper=pd.ArrowDtype),
    "polars": lambda: pl.DataFrame(PEOPLE),
    "lazy": lambda: pl.LazyFrame(PEOPLE),
    "table": lambda: pa.Table.from_pylist(PEOPLE),
    "batch": lambda: pa.RecordBatch.from_pylist(PEOPLE),
    "reader": lambda: pa.Table.from_pylist(PEOPLE).to_reader(1),
    "array": lambda: OnlyArray(pa.RecordBatch.from_pylist(PEOPLE)),
    "duckdb": lambda: duckdb.from_arrow(pa.Table.from_pylist(PEOPLE)),
}


@pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)
def test_every_kind_of_frame(db, make):
    report = db.import_vertices(make(), "T", key="id")
    assert (report["createdVertices"], report.source_url) == (2, None)
    assert rows(db) == unwound(db, make()) == db.preview_import(make())["rows"] == PEOPLE
    db.command("sql", "CREATE DOCUMENT TYPE D")
    assert db.insert_dataframe("D", make()) == 2
    assert rows(db, "D") == [{"id": 1, "name": "Ann", "tags": ["a"]}, {"id": 2, "tags": []}]
    assert db.query("sql", "SELECT ? AS all", make()).one().get("all") == PEOPLE


def test_polars_types(db):
    frame = pl.DataFrame({"c": ["a", None], "e": ["x", "y"], "v": [[1, 2], None], "s": [{"n": None}, None]})
    frame = frame.cast({"c": pl.Categorical, "e": pl.Enum(["x", "y"]), "v": pl.Array(pl.Float32, 2)})
    assert stored(db, frame) == frame.to_dicts()
    with pytest.raises(ArgumentTypeError, match="'o' holds Python objects"):
        db.import_documents(pl.DataFrame({"o": [object()]}), "T")


def test_pandas_values(db):
    columns = {
        "float": ([1.5, np.nan], [1.5, None]),
        "nullable": (pd.array([2**62, pd.NA], "Int64"), [2**62, None]),
        "when": (pd.to_datetime([WHEN, pd.NaT]), [WHEN, None]),
        "span": (pd.to_timedelta(["1ns", None]), [pd.Timedelta(1), None]),
        "category": (pd.Categorical(["a", None]), ["a", None]),
        "mixed category": (pd.Categorical([1, "a"]), [1, "a"]),
        "mixed": (np.array([1, "a"], object), [1, "a"]),
        "numbers": (np.array([2**62 + 1, 0.5], object), [2**62 + 1, 0.5]),
        "days": (np.array([date.min, WHEN], object), [date.min, WHEN]),
        "gaps": (np.array([pd.NaT, pd.NA], object), [None, None]),
        "dicts": ([{"a": 1}, {"b": pd.NA}], [{"a": 1}, {"b": None}]),
        "vectors": ([np.ones(2, "float32"), None], [[1.0, 1.0], None]),
        "id": ([uuid.UUID(int=1), np.nan], [str(uuid.UUID(int=1)), None]),
        "month": (pd.PeriodIndex(["2020-01", None], freq="M"), ["2020-01", None]),
        "bins": (pd.cut([1, 9], [0, 2]), [{"left": 0, "right": 2}, None]),
        "sparse": (pd.arrays.SparseArray([0, 3]), [0, 3]),
    }
    found = stored(db, pd.DataFrame({name: given for name, (given, _) in columns.items()}))
    assert {name: [row[name] for row in found] for name in columns} == {n: want for n, (_, want) in columns.items()}
    with pytest.raises(ArgumentTypeError, match=r"column 'z'.*complex"):
        db.import_documents(pd.DataFrame({"z": [1j]}), "T")
    with pytest.raises(ArgumentError, match=r'row 2, column "n".*64 bits'):
        db.import_documents(pd.DataFrame({"n": [1, 2**70]}), "T")


def test_pandas_names_and_index(db):
    frame = pd.DataFrame([[1, 2, 3]], columns=["k", 0, "v"])
    assert unwound(db, frame) == unwound(db, frame.set_index("k")) == [{"k": 1, "0": 2, "v": 3}]
    assert unwound(db, frame.set_index(["k", "v"], drop=False)) == [{"k": 1, "0": 2, "v": 3}]
    assert unwound(db, frame.groupby("k").agg({"v": ["min", "max"]})) == [{"k": 1, "v_min": 3, "v_max": 3}]
    with pytest.raises(DataImportError, match='two columns are named "0"'):
        db.import_documents(pd.DataFrame([[1, 2]], columns=[0, "0"]), "T")


@pytest.mark.parametrize("frame", [pd.DataFrame(), pd.DataFrame({"a": []}), pl.DataFrame(), pl.DataFrame({"a": []})])
def test_empty_frames(db, frame):
    assert stored(db, frame) == unwound(db, frame) == []


def test_a_graph_with_the_importers_settings(db):
    people = pd.DataFrame({"Id": [1, 2, 3], "zip": [10, 20, 30], "other": 0})
    db.import_vertices(people, "P", key="id", columns={"Id": "id", "zip": "zip"}, types={"zip": str})
    db.import_vertices(pl.DataFrame({"id": [3, 4], "zip": ["x", "y"]}), "P", key="id", on_existing="update")
    assert [row["zip"] for row in rows(db, "P")] == ["10", "20", "x", "y"]
    knows = pd.DataFrame({"a": [1, 2, 9, 1], "b": [2, 4, 1, np.nan], "w": [0.5, 1.5, 0, 0]})
    with pytest.warns(arcadedb.exceptions.ArcadeDBWarning, match="the frame row"):
        report = db.import_edges(knows, "K", ("P", "a", "id"), ("P", "b", "id"), on_missing="skip")
    assert (report["createdEdges"], report["skippedEdges"]) == (2, 2)
    found = db.query("cypher", "MATCH (a)-[k]->(b) RETURN a.id AS a, b.id AS b, k.w AS w ORDER BY w").to_dataframe()
    assert found.values.tolist() == knows[:2].values.tolist()
    with pytest.raises(UnsupportedError, match="delimiter"):
        db.import_documents(people, "T", delimiter=";")


def test_many_rows_stay_in_order(db):
    ids = np.arange(150_000)
    frame = pd.DataFrame({"id": ids, "text": [f"é{n}" if n % 7 else None for n in ids], "x": ids / 2})
    db.import_documents(pa.table(frame).to_reader(70_001), "T", commit_every=100_000)
    pd.testing.assert_frame_equal(db.query("sql", "SELECT FROM T").to_dataframe(), frame)
    db.import_documents(db.query("sql", "SELECT id FROM T"), "Copy")
    assert db.query("sql", "SELECT FROM Copy").to_columns()["id"].tolist() == ids.tolist()
    with pytest.raises(DuplicateKeyError, match=r"the frame row 150001: .*row 6\b"):
        db.import_documents(pd.concat([frame, frame[5:6]]), "U", key="id")


def test_values_that_cannot_be_stored(db):
    text = pa.array([b"ok", b"\xc3", b"\xa9", b"ok"]).view(pa.string())
    table = pa.table({"text": text, "day": pa.array([0, 0, 0, 2**31 - 1], pa.date32())})
    with pytest.raises(DataImportError, match='the frame row 2, column "text": the text is not valid UTF-8'):
        db.import_documents(table, "T")
    with pytest.raises(ArgumentError, match="row 2"):
        unwound(db, table)
    with pytest.warns(arcadedb.exceptions.ArcadeDBWarning):
        assert stored(db, table, on_row_error="skip") == [{"text": "ok", "day": date(1970, 1, 1)}]
    beyond = pa.DictionaryArray.from_arrays([5], ["a"], safe=False)
    with pytest.raises(DataImportError, match="not valid Arrow data"):
        db.import_documents(pa.table({"v": beyond}), "T")
    with pytest.raises(ArgumentError, match="table with columns"):
        db.import_documents(pa.chunked_array([[1]]), "T")


def reader(produce):
    return pa.RecordBatchReader.from_batches(pa.schema({"n": pa.int64()}), (pa.record_batch({"n": n}) for n in produce))


def test_a_producer_runs_on_the_callers_thread_and_may_query(db):
    connection = sqlite3.connect(":memory:")

    def produce():
        yield [connection.execute("SELECT 1").fetchone()[0]]
        yield [db.query("sql", "SELECT 2 AS n").one().get("n")]

    with db.transaction():
        assert stored(db, reader(produce())) == [{"n": 1}, {"n": 2}]
    connection.close()


@pytest.mark.parametrize(
    ("error", "raised"), [(OSError("no more"), DataImportError), (KeyboardInterrupt(), KeyboardInterrupt)]
)
def test_a_producer_that_fails_leaves_nothing(db, error, raised):
    def produce():
        yield [1]
        raise error

    with pytest.raises(raised, match=str(error) or None):
        db.import_documents(reader(produce()), "T")
    assert not db.schema.exists_type("T")


def test_a_producer_that_closes_the_database(db):
    def produce():
        yield [1]
        db.close()
        yield [2]

    with pytest.raises(arcadedb.exceptions.ClosedError):
        db.import_documents(reader(produce()), "T")


def test_a_stream_is_taken_once_and_its_memory_given_back(db):
    class Same:
        def __arrow_c_stream__(self, requested_schema=None):
            return self.capsule

    gc.collect()
    before, same = pa.total_allocated_bytes(), Same()
    same.capsule = pa.table({"n": range(1000)}).__arrow_c_stream__()
    assert len(stored(db, same)) == 1000
    with pytest.raises(DuplicateKeyError):
        db.import_documents(pa.table({"n": [1] * 200_000}), "U", key="n")
    gc.collect()
    assert pa.total_allocated_bytes() == before
    with pytest.raises(ArgumentError, match="read already"):
        db.import_documents(same, "T")
    same.capsule = None
    with pytest.raises(ArgumentTypeError, match="capsule"):
        db.import_documents(same, "T")


def test_insert_follows_arcadedb(db):
    db.command("sqlscript", "CREATE VERTEX TYPE T; CREATE PROPERTY T.n INTEGER; CREATE EDGE TYPE E")
    assert db.insert_dataframe("T", pd.DataFrame({"at": [ROME], "x": [np.nan]}, pd.Index([7], name="i"))) == 1
    assert db.insert_dataframe("T", pl.DataFrame({"x": [math.nan]})) == 1
    first, second = rows(db)
    assert first == {"at": WHEN - timedelta(hours=1)}
    assert math.isnan(second["x"])
    with pytest.raises(TypeError, match=r'"n".*INTEGER'):
        db.insert_arrow("T", pa.table({"n": [1.0]}))
    with pytest.raises(TypeError):
        db.insert_dataframe("T", [{"n": 1}])
    for frame in (pd.DataFrame(), pd.DataFrame([[1]]), pd.DataFrame([[1, 2]], columns=["a", "a"])):
        with pytest.raises(ValueError, match="columns"):
            db.insert_dataframe("T", frame)
    for options in ({"batch_size": 0}, {"parallel": True}):
        with pytest.raises(ValueError, match=next(iter(options))):
            db.insert_arrow("T", pa.table({"n": [1]}), **options)
    for name in ("E", "Missing"):
        with pytest.raises(SchemaError):
            db.insert_arrow(name, pa.table({"n": [1]}))
    assert db.count_type("T") == 2


def test_insert_keeps_the_batches_before_a_failure(db):
    db.command("sqlscript", "CREATE DOCUMENT TYPE T; CREATE PROPERTY T.n LONG; CREATE INDEX ON T (n) UNIQUE")
    table = pa.table({"n": [*range(35), 3, *range(35, 100)]})
    db.begin()
    with pytest.raises(DuplicateKeyError, match=r"30 rows .* in your transaction"):
        db.insert_arrow("T", table, batch_size=10)
    db.rollback()
    with pytest.raises(DuplicateKeyError, match=r"row 36.*30 rows .* committed"):
        db.insert_arrow("T", table, batch_size=10)
    assert db.count_type("T") == 30


def test_a_frame_as_a_parameter_writes(db):
    frame = pd.DataFrame({"id": [1, 2, 1], "name": ["a", "b", "c"]})
    db.command("cypher", "UNWIND $rows AS r MERGE (t:T {id: r.id}) SET t.name = r.name", {"rows": frame})
    assert rows(db) == [{"id": 1, "name": "c"}, {"id": 2, "name": "b"}]
    db.command("sql", "CREATE DOCUMENT TYPE D")
    db.command("sql", "INSERT INTO D CONTENT :rows", {"rows": frame})
    assert rows(db, "D") == frame.to_dict("records")


def test_scalars_and_columns_as_parameters(db):
    fine = pd.Timestamp("2020-01-01 00:00:00.000000001")
    for given, wanted in [
        ([pd.NA, pd.NaT, np.timedelta64("NaT", "s"), np.ma.masked], [None] * 4),
        ([fine, fine.to_datetime64(), np.datetime64("2020-01")], [fine, fine, datetime(2020, 1, 1)]),
        ([pd.Timedelta(-1), np.timedelta64(-1, "ns")], [pd.Timedelta(-1)] * 2),
        ([np.timedelta64(36, "h"), np.timedelta64(1, "Y")], [timedelta(1.5), arcadedb.Duration(12)]),
        (np.array([[WHEN, "NaT"]], "datetime64[ns]"), [[WHEN, None]]),
        (np.ma.array([WHEN, WHEN], "datetime64[us]", mask=[0, 1]), [WHEN, None]),
        (pd.Series([1, pd.NA], dtype="Int64"), [1, None]),
        (pd.Series([ROME, pd.NaT]), [ROME, None]),
        (pd.DatetimeIndex([ROME]), [ROME]),
        (pl.Series([1, None]), [1, None]),
        (pa.array([1, None]), [1, None]),
        (pa.chunked_array([[1], [2]]), [1, 2]),
        ([pa.scalar(1)], [1]),
    ]:
        assert unwound(db, given) == wanted
    assert db.query("sql", "SELECT ? AS a, ? AS b", pd.NA, np.int8(1)).one().to_dict() == {"a": None, "b": 1}


def test_a_frame_of_records_makes_new_ones(db):
    db.command("cypher", "CREATE (:P {n: 1})-[:K {w: 2}]->(:P {n: 2})")
    people, knows = (db.query("sql", f"SELECT FROM {name}").to_dataframe() for name in "PK")
    assert stored(db, people) == [{"n": 1}, {"n": 2}]
    db.import_vertices(people, "Q", key="old", columns={"@rid": "old", "n": "n"})
    db.import_edges(knows, "L", ("Q", "@out", "old"), ("Q", "@in", "old"))
    found = db.query("cypher", "MATCH (a)-[l:L]->(b) RETURN a.n AS a, properties(l) AS l, b.n AS b").to_list()
    assert found == [{"a": 1, "l": {"w": 2}, "b": 2}]


def test_progress_counts_rows(db):
    told = []
    db.import_documents(pd.DataFrame({"n": range(5)}), "T", progress=told.append)
    assert (told[-1].done, told[-1].total, told[-1].unit) == (5, 5, "rows")


@pytest.mark.parametrize(
    ("make", "columns"),
    [(make, {"a\0b": [1]}) for make in (pd.DataFrame, pl.DataFrame, pa.table)]
    + [(make, {"a": [[{"b\0c": 1}]]}) for make in (pl.DataFrame, pa.table)],
)
def test_a_name_with_a_nul_is_refused(db, make, columns):
    db.schema.create_document_type("T")
    for use in (
        lambda frame: db.import_documents(frame, "T"),
        lambda frame: db.insert_dataframe("T", frame),
        lambda frame: db.command("sql", "INSERT INTO T CONTENT :rows", {"rows": frame}),
    ):
        with pytest.raises(ArgumentError, match="NUL"):
            use(make(columns))
    assert db.count_type("T") == 0


@pytest.mark.parametrize("series", [pd.Series([1], name="a"), pl.Series("a", [1])])
def test_a_series_is_told_how_to_become_a_frame(db, series):
    with pytest.raises(ArgumentError, match=r"to_frame\(\)"):
        db.import_documents(series, "T")
    db.import_documents(series.to_frame(), "T")
    assert db.query("sql", "SELECT FROM T").to_list() == [{"a": 1}]


def test_a_column_name_with_a_lone_surrogate_is_refused(db):
    db.command("sql", "CREATE DOCUMENT TYPE Named")
    frame = pd.DataFrame([[1]], columns=pd.Index(["a\ud800"], dtype=object))
    with pytest.raises(ArgumentError, match="lone surrogate"):
        db.insert_dataframe("Named", frame)
