"""The names and habits of the JVM package."""

import sys
from datetime import date, datetime
from decimal import Decimal
from functools import reduce
from pathlib import Path

import arcadedb_embedded as arcadedb
import numpy as np
import pandas as pd
import pytest
from signatures import parameters

RECORDED = (Path(__file__).parent / "cases/signatures.txt").read_text().splitlines()
# Our defaults that differ: the memory limit follows the machine, and a dataclass's factory has no spelling.
DEFAULTS = {"heap_size=4g": "heap_size=None", "statistics=<factory>": "statistics=None"}


@pytest.mark.parametrize("line", RECORDED, ids=lambda line: line.split()[0])
def test_signature(line):
    path, *theirs = [DEFAULTS.get(word, word) for word in line.split()]
    item = reduce(getattr, path.split("."), arcadedb)
    if not theirs:
        return
    ours = parameters(item)
    if "*args" in ours and "*args" not in theirs:  # it takes anything
        assert "**kwargs" in ours
        return
    by_place = [word for word in theirs if word[0] != "*"]
    assert ours[: len(by_place)] == by_place
    for word in theirs[len(by_place) :]:
        assert word in ours or (word.endswith("=None") and "**kwargs" in ours)
    assert all("=" in word or word.startswith("**") for word in set(ours) - set(theirs))


@pytest.mark.parametrize(
    "call",
    [
        "arcadedb.create_server()",
        "arcadedb.ArcadeDBServer(root_path='x')",
        "arcadedb.jar_fingerprint()",
        "db.get_java_database()",
        "db.async_executor().append_samples('T', [1], [1.0])",
    ],
)
def test_what_is_absent_says_so_by_name(db, call):
    name = call.split("(")[-2].split(".")[-1]
    with pytest.raises(arcadedb.UnsupportedError, match=name):
        eval(call)


@pytest.fixture
def keyed(db):
    db.schema.create_document_type("T")
    db.schema.create_property("T", "id", "INTEGER")
    db.schema.create_index("T", ["id"], unique=True)
    return db


def ids(db):
    return [row["id"] for row in db.query("sql", "SELECT id FROM T ORDER BY id").iter_dicts()]


def test_factory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    factory = arcadedb.DatabaseFactory("a/b")
    assert not factory.exists()
    factory.create().close()
    with factory.open() as db:
        assert (factory.exists(), db.get_name(), db.get_database_path()) == (True, "b", "a/b")


@pytest.mark.parametrize(
    ("text", "args", "expected"),
    [
        (":a AS a, :b AS b, :a AS c", (1, 2), {"a": 1, "b": 2, "c": 1}),
        ("{k:  :a, l: 2} AS a", ([1],), {"a": {"k": 1, "l": 2}}),
        (":a AS a", ({":a": 2},), {"a": 2}),
        (":a AS a", ([{"a": 2}],), {"a": 2}),
        ("? AS a", ({"0": 1},), {"a": 1}),
        ("? AS a", (np.array([1.5]),), {"a": [1.5]}),
        ("? AS a", (arcadedb.to_java_float_array([0.1]),), {"a": [0.10000000149011612]}),
        ("? AS a", (arcadedb.to_java_byte_array(b"\xff"),), {"a": [-1]}),
    ],
)
def test_parameters(db, text, args, expected):
    assert db.query("sql", f"SELECT {text}", *args).to_list() == [expected]


def test_lookup_by_key(keyed):
    keyed.insert_many("T", [{"id": 1, "x": 5}, {"x": 6}])
    found = [keyed.lookup_by_key("T", ["id"], [key]) for key in (1, "1", np.int64(1), 2, None)]
    assert [record and record.get("x") for record in found] == [5, 5, 5, None, None]
    for mistake, message in ((("T", ["x"], [5]), "no index"), (("U", ["id"], [1]), "U"), (("T", ["id"], []), "values")):
        with pytest.raises(arcadedb.ArcadeDBError, match=message):
            keyed.lookup_by_key(*mistake)
    with pytest.raises(arcadedb.SchemaError, match="not vertex"):
        keyed.new_vertex("T")


@pytest.mark.parametrize(("commit_every", "kept"), [(7, 497), (1, 500), (10_000, 0), (0, 0)])
@pytest.mark.parametrize("fault", ["duplicate", "value", "source", "columns"])
def test_a_failed_load_keeps_the_batches_before_it(keyed, commit_every, kept, fault):
    def rows():
        yield from ({"id": i} for i in range(500))
        yield {"id": 3 if fault == "duplicate" else object() if fault == "value" else 1 // 0}
        yield from ({"id": i} for i in range(501, 900))

    with pytest.raises(ZeroDivisionError if fault == "source" else arcadedb.ArcadeDBError):
        if fault == "columns":
            keyed.insert_columns("T", {"id": np.arange(900) % 500}, commit_every)
        else:
            keyed.insert_many("T", rows(), commit_every)
    assert ids(keyed) == list(range(kept))


def test_loads_in_several_calls_and_in_a_transaction(keyed, monkeypatch):
    monkeypatch.setattr(arcadedb.inserts, "_CALL_BYTES", 1000)
    assert keyed.insert_many("T", ({"id": i} for i in range(600)), 50) == 600
    assert keyed.insert_columns("T", {"id": range(600, 950)}, 50) == 350
    keyed.begin()
    assert (keyed.insert_many("T", [{"id": -1}], 0), keyed.insert_many("T", [])) == (1, 0)
    keyed.rollback()
    assert ids(keyed) == list(range(950))


def test_insert_columns(keyed):
    when = datetime(2020, 1, 2, 3, 4, 5, 6)
    frame = pd.DataFrame(
        {
            "id": np.array([1, 2], "uint8"),
            "n": pd.array([2**60, None], "Int64"),
            "b": pd.array([None, True], "boolean"),
            "f": np.array([0.5, 1], "float32"),
            "s": ["a", None],
            "c": pd.Categorical([None, "x"]),
            "t": [when, None],
            "o": [[1], Decimal("1.5")],
        }
    )
    assert keyed.insert_columns("T", frame) == 2
    more = {"id": np.arange(6)[3::2], "v": np.eye(2), "m": np.ma.array([1, 2], mask=[1, 0]), "d": (date.max, None)}
    keyed.insert_columns("T", more)
    assert keyed.query("sql", "SELECT FROM T").to_list() == [
        {"id": 1, "n": 2**60, "b": None, "f": 0.5, "s": "a", "c": None, "t": when, "o": [1]},
        {"id": 2, "n": None, "b": True, "f": 1.0, "s": None, "c": "x", "t": None, "o": Decimal("1.5")},
        {"id": 3, "v": [1.0, 0.0], "m": None, "d": date.max},
        {"id": 5, "v": [0.0, 1.0], "m": 2, "d": None},
    ]
    for columns in ({}, {"a": [1], "b": []}, {1: [1]}, {"a": np.array([2**63], "uint64")}):
        with pytest.raises(ValueError, match="column"):
            keyed.insert_columns("T", columns)
    for cells in ("ab", np.array([1j]), 3):
        with pytest.raises(TypeError, match="column 'a'"):
            keyed.insert_columns("T", {"a": cells})


def test_chunks_and_json(db):
    def query():
        text = "UNWIND range(0, 4999) AS i RETURN i, [$d] AS d, $b AS b, $m AS m"
        return db.query("cypher", text, {"d": date(1970, 1, 2), "b": b"\xff", "m": Decimal("1.5")})

    assert [len(chunk) for chunk in query().iter_chunks(2100)] == [2100, 2100, 800]
    assert [row for chunk in query().iter_chunks() for row in chunk] == list(query().iter_dicts()) == query().to_list()
    native = [{"i": i, "d": [86_400_000], "b": [-1], "m": 1.5} for i in range(5000)]
    assert query().to_json_list() == native
    assert list(query().iter_json_batches(3000)) == [native[:3000], native[3000:]]
    assert db.command("cypher", "CREATE (a:A {k: 1}) RETURN [a] AS l").to_json_list() == [{"l": [{"k": 1}]}]
    with query() as closed:
        pass
    with pytest.raises(arcadedb.ClosedError, match="before all its rows"):
        closed.to_list()


def test_a_set_leaves_as_a_list(db, tmp_path):
    def query():
        return db.query("sql", "SELECT [1, 1].asSet() AS s")

    assert query().to_list() == [{"s": {1}}]
    assert query().to_json_list() == query().to_arrow().to_pylist() == [{"s": [1]}]
    assert (query().one().to_json(), arcadedb.export_to_csv(query(), tmp_path / "s.csv")) == ('{"s":[1]}', 1)


def test_async_records_and_handlers(keyed):
    executor, log = keyed.async_executor(), []
    executor.on_error(lambda error: log.append(type(error)))
    documents = [keyed.new_document("T").set("id", i % 30) for i in range(31)]
    for document in documents:
        executor.create_record(document, lambda record: log.append(record.get("id")))
    executor.query("sql", "SELECT id FROM T WHERE id < :n", lambda row: log.append(row.to_dict()), n=2)
    executor.transaction(lambda: (keyed.command("sql", "DELETE FROM T"), 1 // 0))
    executor.transaction(
        lambda: keyed.command("sql", "DELETE FROM T WHERE id > 2"), ok_callback=lambda: log.append("ok")
    )
    executor.scan_type("T", lambda record: log.append(record) or record.get("id") < 1)
    assert log == [
        *range(30),
        arcadedb.DuplicateKeyError,
        {"id": 0},
        {"id": 1},
        ZeroDivisionError,
        "ok",
        *documents[:2],
    ]
    assert (documents[30].get_identity(), ids(keyed)) == (None, [0, 1, 2])


def test_async_edges(db):
    db.schema.create_vertex_type("V").createProperty("id", "LONG").createIndex("HASH", True)
    db.schema.create_edge_type("E").createProperty("w", "LONG")
    executor, log, first = db.async_executor(), [], db.new_vertex("V").set("id", 1).save()

    def note(edge, *created):
        log.append((edge.get_out().get("id"), edge.get_in().get("id"), edge.get("w"), *created))

    executor.new_edge(first, "E", first.get_rid(), callback=note, w=1)
    executor.new_edge_by_keys("V", "id", 1, "V", ["id"], [2], True, "E", True, False, note, w=2)
    executor.new_edge_by_keys("V", "id", 1, "V", "id", 3, True, "E", True, False, note, w="not a number")
    with pytest.raises(arcadedb.ValidationError):
        executor.wait_completion()
    assert (log, db.count_type("V")) == ([(1, 1, 1, False, False), (1, 2, 2, False, True)], 2)


def test_a_missing_package_is_named_with_its_extra(db, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    results = db.query("sql", "SELECT 1 AS a")
    with pytest.raises(ImportError, match=r"pyarrow.*\[arrow\]"):
        results.to_arrow()
    assert results.to_columns()["a"].tolist() == [1]


def test_import_loads_no_optional_package(python):
    python("assert not {'numpy', 'pandas', 'pyarrow', 'polars', 'json', 'inspect'} & set(sys.modules)")
