"""Parameters are data: they come back as they went in, or are refused."""

import enum
import json
import os
from collections import OrderedDict
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from zoneinfo import ZoneInfo

import arcadedb_embedded as arcadedb
import pytest

INDIA = timezone(timedelta(hours=5, minutes=30))
VALUES = [
    *(None, True, False, 0, -1, 2**31, -(2**31) - 1, 2**63 - 1, -(2**63)),
    *(1.0, -0.0, 5e-324, float("nan"), float("inf"), float("-inf")),
    *("", "#3:0", "[1]", "{}", "'; DROP TYPE T; --", "a\0b", "?", ":v", "2020-01-02", "é😀", "x" * 300_000),
    *(b"", b"\0\xff", Decimal("1.10"), Decimal("-123456789012345678901234567890.123456789")),
    *(date.min, date.max, datetime.min, datetime.max, datetime(1969, 12, 31, 23, 59, 59, 999_999)),
    *(datetime(2020, 1, 2, 3, tzinfo=INDIA), datetime(2020, 1, 2, tzinfo=timezone.utc), arcadedb.RID("#3:0")),
    *(datetime(2031, 10, 26, 2, 30, 0, 5, ZoneInfo("Europe/Paris"), fold=fold) for fold in (0, 1)),
    *(datetime(1818, 7, 21, tzinfo=ZoneInfo("Europe/Stockholm")), time.min, time.max, time(1, 2, tzinfo=INDIA)),
    *(timedelta(0), timedelta(microseconds=-1), timedelta(hours=-36), timedelta(400, 5, 6)),
    *(arcadedb.NanoDatetime(1, 1, 1, nanosecond=1), arcadedb.NanoDatetime(2020, 1, 2, tzinfo=INDIA, nanosecond=999)),
    *(arcadedb.NanoTime(1, nanosecond=5), arcadedb.NanoTimedelta(-3, nanosecond=5)),
    *(arcadedb.Duration(14, -3, -1, 5), arcadedb.Duration(days=2**62)),
    *([], {}, [[]], [1], [None], [8, 1], [1, "a", 2.0], {"": None, "b": [{"c": date(2020, 1, 2)}]}),
    *({"@rid": "#3:0", "@type": "T"}, [{"a": 1}, {"a": b"1"}]),
]


def echo(db, value):
    return db.query("sql", "SELECT :v AS v", {"v": value}).one().get("v")


def nested(levels, leaf):
    for level in range(levels):
        leaf = {"k": leaf} if level % 2 else [leaf]
    return leaf


# repr tells 1 from 1.0 and True, and one offset from another, and finds NaN equal to itself.
def test_parameters_come_back(db):
    for value in VALUES:
        assert repr(echo(db, value)) == repr(value)
        assert repr(db.query("opencypher", "RETURN $v AS v", {"v": value}).one().get("v")) == repr(value)
        assert repr(db.query("sql", "SELECT ? AS v, ? AS w", value, 0).one().get("v")) == repr(value)


WRITERS = {
    "sql": lambda db, v: db.command("sql", "INSERT INTO T SET v = :v", {"v": v}),
    "cypher": lambda db, v: db.command("opencypher", "CREATE (:T {v: $v})", {"v": v}),
    "object": lambda db, v: db.new_vertex("T").set("v", v).save(),
    "update": lambda db, v: db.new_vertex("T").set("v", {"old": 1}).save().set("v", v).save(),
    "batch": lambda db, v: db.graph_batch().create_vertices("T", [{"v": v}]),
    "async": lambda db, v: db.async_executor().command("sql", "INSERT INTO T SET v = :v", v=v),
}


@pytest.mark.parametrize("writer", WRITERS)
def test_stored_values_come_back(db, writer):
    db.command("sql", "CREATE VERTEX TYPE T")
    stored = []
    for value in VALUES:
        if writer == "cypher" and isinstance(value, list) and dict in map(type, value):
            with pytest.raises(arcadedb.QueryError, match="list of maps"):  # as openCypher demands
                WRITERS[writer](db, value)
        else:
            WRITERS[writer](db, value)
            stored.append(value)
    db.close()
    with arcadedb.open_database(db.get_database_path()) as again:
        assert [repr(row.get("v")) for row in again.query("sql", "SELECT FROM T")] == list(map(repr, stored))


def test_relatives_of_the_built_in_types(db):
    number, word = enum.IntEnum("Number", "ONE"), enum.Enum("Word", {"A": "a"}, type=str)
    given = [(1, 2), {3}, range(2), bytearray(b"a"), OrderedDict(a=1), number.ONE, word.A, {word.A: 1}]
    assert repr(echo(db, given)) == repr([[1, 2], [3], [0, 1], b"a", {"a": 1}, 1, "a", {"a": 1}])


def test_numpy(db):
    np = pytest.importorskip("numpy")
    for given, expected in [
        (np.int64(2**62), 2**62),
        (np.uint8(200), 200),
        (np.float32(0.5), 0.5),
        (np.float64(0.1), 0.1),
        (np.longdouble(2), 2.0),
        (np.bool_(True), True),
        (np.str_("a"), "a"),
        (np.datetime64("2020-01-02"), date(2020, 1, 2)),
        (np.datetime64("2020-01-02T03:04:05.000006000"), datetime(2020, 1, 2, 3, 4, 5, 6)),
        (np.datetime64("NaT", "ns"), None),
        (np.arange(4).reshape(2, 2), [[0, 1], [2, 3]]),
        ([{np.str_("a"): 1}], [{"a": 1}]),
        ([{"a": np.int32(1)}], [{"a": 1}]),
    ]:
        assert repr(echo(db, given)) == repr(expected)
    assert db.query("sql", "SELECT ? AS v", np.int64(3), timeout=np.float64(9)).one().get("v") == 3
    for refused in (np.uint64(2**63), np.complex128(1)):
        with pytest.raises(arcadedb.ArgumentError):
            echo(db, refused)


@pytest.mark.parametrize(
    ("value", "message"),
    [
        (2**63, "64 bits"),
        (-(2**63) - 1, "64 bits"),
        (10**100, "64 bits"),
        ("\ud800", "surrogate"),
        ({1: 2}, "must be a string"),
        ({(1, 2): 3}, "must be a string"),
        (Decimal("NaN"), "not finite"),
        (object(), "type object"),
        ([1j], "type complex"),
    ],
    ids=lambda part: ascii(part)[:20],
)
def test_values_that_cannot_be_held(db, value, message):
    with pytest.raises(arcadedb.ArgumentError, match=message):
        echo(db, value)


def test_what_does_not_fit_a_declared_type_is_refused(db):
    db.command("sql", "CREATE VERTEX TYPE T")
    misfits = {"INTEGER": [2**31, 2.7, "x", float("nan")], "BYTE": [200], "LONG": [1e19], "DATE": ["2020-02-30", "x"]}
    for kind, values in misfits.items():
        db.command("sql", f"CREATE PROPERTY T.a{kind} {kind}")
        for value in values:
            with pytest.raises(arcadedb.ValidationError, match=f"a{kind}"):
                db.new_vertex("T").set(f"a{kind}", value).save()
            with pytest.raises(arcadedb.ValidationError, match=f"a{kind}"):
                db.graph_batch().create_vertices("T", [{}, {f"a{kind}": value}])
    assert db.count_type("T") == 0


@pytest.mark.parametrize("levels", [200, 490])
def test_deep_values(db, levels):
    value = nested(levels, date(2020, 1, 2))
    db.command("sql", "CREATE VERTEX TYPE T")
    for write in WRITERS.values():
        write(db, value)
    db.async_executor().wait_completion()
    rows = list(db.query("sql", "SELECT FROM T"))
    assert [row.get("v") == value for row in rows] == [True] * len(WRITERS)
    assert json.loads(rows[0].to_json())["v"] == nested(levels, 1577923200000)


def test_limits(db):
    assert db.query("sql", f"SELECT {'(' * 200}1{')' * 200} AS v").one().get("v") == 1
    loop = []
    loop.append(loop)
    for value in (nested(600, 1), nested(100_000, 1), loop):
        with pytest.raises(arcadedb.ArcadeDBError, match="nested"):
            echo(db, value)
    for language, verb in (("sql", "SELECT"), ("opencypher", "RETURN")):
        with pytest.raises(arcadedb.QuerySyntaxError, match="nest"):
            db.query(language, f"{verb} {'(' * 100_000}1{')' * 100_000}")
    with pytest.raises(arcadedb.ArcadeDBError, match="64 MiB"):
        db.query("sql", "SELECT 1" + " " * (64 << 20))
    db.command("sql", "CREATE DOCUMENT TYPE T")
    with pytest.raises(arcadedb.ValidationError, match="256 MiB"):
        db.command("sql", "INSERT INTO T SET v = ?", bytes((256 << 20) + 1))


@pytest.mark.parametrize("name", ["select", "two words", "a`b", "x` SET a = 1; --", "back\\", "Ünï?", "schema:types"])
def test_names_are_quoted(db, name):
    spelled = name.replace("`", "``")
    db.command("sqlscript", f"CREATE VERTEX TYPE `{spelled}`; CREATE EDGE TYPE `{spelled}e`")
    vertex = db.new_vertex(name).set(name, 1).save()
    edge = vertex.new_edge(name + "e", db.graph_batch().create_vertex(name), **{name: 2})
    assert (db.count_type(name), vertex.get_out_edges(name + "e")) == (2, [edge])
    assert db.lookup_by_rid(vertex.set(name, 3).save().get_rid()).to_dict() == {name: 3}


def test_time_zone_and_locale_change_nothing(python):
    script = """
        import datetime, locale, os
        try:
            locale.setlocale(locale.LC_ALL, "")
        except locale.Error:  # not installed; the engine still sees the variable
            pass
        db = arcadedb.create_database(f"db{os.getpid()}")
        db.command("sqlscript", "CREATE DOCUMENT TYPE T; CREATE PROPERTY T.t DATETIME")
        naive = datetime.datetime(2021, 3, 14, 2, 30)  # an hour that New York skipped
        zoned = datetime.datetime.fromisoformat("2021-03-14T04:30+02:00")
        for t in (naive, zoned, "2021-03-14 02:30:00", "2021-03-14T08:00:00+05:30"):
            db.command("sql", "INSERT INTO T SET t = ?", t)
        rows = list(db.query("sql", "SELECT t, 1.5 AS f, 'i'.toUpperCase() AS i FROM T WHERE t = ?", naive))
        assert rows[0].get("t") == naive
        print(*(row.to_json() for row in rows))
    """
    for zone, language in (("UTC0", "C"), ("EST5EDT,M3.2.0,M11.1.0", "de_DE.UTF-8"), ("XXX-14", "tr_TR.UTF-8")):
        printed = python(script, env={**os.environ, "TZ": zone, "LC_ALL": language}).stdout
        assert printed.split() == ['{"t":1615689000000,"f":1.5,"i":"I"}'] * 4


def test_a_path_arrives_as_a_path(db):
    db.command("opencypher", "CREATE (:A {n: 1})-[:R {n: 2}]->(:B {n: 3})<-[:S {n: 4}]-(:C {n: 5})")
    row = db.query("opencypher", "MATCH p = (:A)-[*2]-(:C) RETURN p").one()
    path = row.get("p")
    assert type(path) is arcadedb.Path
    assert [(type(node), node.get("n")) for node in path.nodes] == [(arcadedb.Vertex, n) for n in (1, 3, 5)]
    assert [(type(edge), edge.get("n")) for edge in path.relationships] == [(arcadedb.Edge, n) for n in (2, 4)]
    assert json.loads(row.to_json()) == {"p": [record.get_rid() for record in path]}
    [alone] = db.query("opencypher", "MATCH p = (:A) RETURN collect(p) AS paths").one().get("paths")
    assert ([node.get("n") for node in alone.nodes], alone.relationships) == ([1], [])


def test_float_arrays_are_stored_packed(tmp_path):
    numpy = pytest.importorskip("numpy")
    vector = numpy.arange(6, dtype="float32") / 10
    path = str(tmp_path / "db")
    with arcadedb.create_database(path) as db:
        db.command("sqlscript", "CREATE DOCUMENT TYPE T; CREATE PROPERTY T.v ARRAY_OF_FLOATS")
        db.command("sql", "INSERT INTO T SET v = ?", vector)
        db.command("sql", "INSERT INTO T SET v = ?, w = ?", [i / 10 for i in range(6)], vector[::2])
        db.new_document("T").set("v", arcadedb.to_java_float_array(vector)).save()
        assert db.query("sql", "SELECT FROM T WHERE v = ?", vector).count() == 3
    with arcadedb.open_database(path) as db:
        rows = db.query("sql", "SELECT v, w, v[1] AS second, v.size() AS n FROM T").to_list()
        assert [row["v"] for row in rows] == [vector.tolist()] * 3
        assert rows[1] == {"v": vector.tolist(), "w": vector[::2].tolist(), "second": float(vector[1]), "n": 6}
