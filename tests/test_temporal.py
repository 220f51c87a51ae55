"""Cypher's temporal values, as Python sees them."""

import copy
import json
import pickle
import random
from datetime import date, datetime, time, timedelta, timezone
from zoneinfo import ZoneInfo

import arcadedb_embedded as arcadedb
import pytest
from arcadedb_embedded import Duration, NanoDatetime, NanoTime, NanoTimedelta

NOON = datetime(2031, 5, 6, 12, tzinfo=ZoneInfo("Asia/Tokyo"))


def evaluate(db, expression, **parameters):
    return db.query("opencypher", f"RETURN {expression} AS v", parameters).one().get("v")


def test_each_type_arrives_as_pythons_own(db):
    for expression, expected in {
        "date('2031-05-06')": date(2031, 5, 6),
        "localtime('07:08:09.123456789')": NanoTime(7, 8, 9, 123_456, nanosecond=789),
        "time('07:08-02:00')": time(7, 8, tzinfo=timezone(timedelta(hours=-2))),
        "localdatetime('1969-12-31T23:59:59.999999')": datetime(1969, 12, 31, 23, 59, 59, 999_999),
        "localdatetime('1969-12-31T23:59:59.000000999')": NanoDatetime(1969, 12, 31, 23, 59, 59, nanosecond=999),
        "datetime('0001-01-01T00:00[Asia/Tokyo]')": datetime(1, 1, 1, tzinfo=ZoneInfo("Asia/Tokyo")),
        "datetime('2031-05-06T07:08[Asia/Tokyo]')": datetime(2031, 5, 6, 7, 8, tzinfo=ZoneInfo("Asia/Tokyo")),
        "duration('P1DT-0.0000019S')": NanoTimedelta(days=1, microseconds=-2, nanosecond=100),
        "duration('P1Y2DT3.000000004S')": Duration(months=12, days=2, seconds=3, nanoseconds=4),
    }.items():
        assert repr(evaluate(db, expression)) == repr(expected)


def test_parameters_take_part_in_arithmetic(db):
    noon = datetime(2031, 3, 29, 12, tzinfo=ZoneInfo("Europe/Paris"))
    assert evaluate(db, "toString($a + $b)", a=noon, b=timedelta(days=1)) == "2031-03-30T12:00+02:00[Europe/Paris]"
    assert evaluate(db, "$a + $b", a=date(2031, 1, 31), b=Duration(months=1)) == date(2031, 2, 28)
    assert evaluate(db, "$a = duration('PT-1H')", a=timedelta(hours=-1)) is True


FINE = {
    "localtime('07:08:09.000000010')": "07:08:09.000000010",
    "time('07:08:09.123456789-02:00')": "07:08:09.123456789-02:00",
    "localdatetime('1969-12-31T23:59:59.999999999')": "1969-12-31 23:59:59.999999999",
    "datetime('2031-05-06T07:08:09.000000001Z')": "2031-05-06 07:08:09.000000001+00:00",
    "datetime('2031-10-26T02:30:00.000000001+01:00[Europe/Paris]')": "2031-10-26 02:30:00.000000001+01:00",
    "duration('P2DT0.000000001S')": "2 days, 0:00:00.000000001",
    "duration('PT-0.000000001S')": "-1 day, 23:59:59.999999999",
}
DISTANT = [
    *("date('+10000-01-01')", "date('-0001-03-01')", "date('0000-02-29')", "date('+999999999-12-31')"),
    *("localdatetime('-999999999-01-01')", "localdatetime('+10000-01-01T01:02:03.12345')", "datetime('0000-01-01')"),
    *("datetime('+10000-01-01T00:00:00.5-01:30')", "datetime('0000-01-01T00:00:10.0000005[Asia/Tokyo]')"),
]


@pytest.mark.parametrize("expression", FINE)
def test_nanoseconds_arrive_and_go_back(db, expression):
    value = evaluate(db, expression)
    assert str(value) == f"{value}" == FINE[expression]
    spelled = evaluate(db, f"toString({expression})")
    assert value.isoformat() == (spelled if isinstance(value, timedelta) else FINE[expression].replace(" ", "T"))
    for twin in (value, copy.deepcopy(value), pickle.loads(pickle.dumps(value))):
        assert evaluate(db, "toString($v)", v=twin) == spelled
        assert {twin} == {value}


def test_nanoseconds_count_in_python():
    plain, tick = datetime(2031, 5, 6), NanoTimedelta(nanosecond=1)
    first, last = (NanoDatetime(2031, 5, 6, nanosecond=n) for n in (1, 999))
    assert plain < first < last < plain + timedelta(microseconds=1)
    assert plain != first != last
    assert first not in (None, "", plain.date())
    assert repr(first - tick) == repr(plain)
    assert last + tick == plain + timedelta(microseconds=1)
    assert first - plain == tick == abs(plain - first) == -(plain - first)
    assert tick and timedelta(days=1) + first == first.replace(day=7) == NanoDatetime(2031, 5, 7, nanosecond=1)
    assert first.replace(tzinfo=timezone.utc).astimezone(NOON.tzinfo).time() == NanoTime(9, nanosecond=1)
    assert first.isoformat(timespec="seconds") == "2031-05-06T00:00:00"
    with pytest.raises(ValueError, match="999"):
        NanoTime(nanosecond=1000)


def test_pandas_keeps_its_nanoseconds(db):
    pd = pytest.importorskip("pandas")
    for value, spelled in (
        (pd.Timestamp("1969-12-31T23:59:59.999999999"), "1969-12-31T23:59:59.999999999"),
        (
            pd.Timestamp("2031-05-06T07:08:09.000000001", tz="Asia/Tokyo"),
            "2031-05-06T07:08:09.000000001+09:00[Asia/Tokyo]",
        ),
        (pd.Timedelta(-1), "PT-0.000000001S"),
        (pd.NaT, None),
    ):
        assert evaluate(db, "toString($v)", v=value) == spelled


@pytest.mark.parametrize("expression", DISTANT)
def test_a_year_that_python_cannot_hold_arrives_as_text(db, expression):
    assert evaluate(db, f"[{expression}, 1]") == [evaluate(db, f"toString({expression})"), 1]
    db.command("opencypher", f"CREATE (n:T {{v: {expression}}}) RETURN n").one().get("n").set("other", 1).save()
    assert evaluate(db, f"EXISTS {{ MATCH (n:T {{other: 1}}) WHERE n.v = {expression} }}") is True


@pytest.mark.parametrize(
    "expression",
    [
        *FINE,
        *DISTANT,
        *("date('2031-05-06')", "localtime('00:00')", "time('07:08Z')", "localdatetime('2031-05-06T07:08')"),
        *("datetime('1818-07-21T00:00[Europe/Stockholm]')", "duration('P1Y-2M3DT-4H5.5S')", "duration('PT0S')"),
    ],
)
def test_to_string_reads_back(db, expression):
    again = f"{expression.split('(')[0]}(toString({expression}))"
    assert evaluate(db, f"{again} = {expression}") is True
    assert repr(evaluate(db, again)) == repr(evaluate(db, expression))


def test_a_time_needs_a_fixed_offset(db):
    with pytest.raises(arcadedb.ArgumentError, match="fixed offset"):
        evaluate(db, "$v", v=time(1, tzinfo=ZoneInfo("Europe/Paris")))


def test_durations_are_spelled_as_in_cypher(db):
    choose = random.Random(1).choice
    for _ in range(200):
        duration = Duration(*(choose([0, 0, 1, -1, 12, -61, 3600, 500_000_000]) for _ in range(4)))
        assert str(duration) == evaluate(db, "toString($v)", v=duration)


def test_json(db):
    row = db.query("opencypher", "RETURN [time('07:08Z'), duration('PT-1H'), duration('P1M'), $v] AS v", {"v": NOON})
    assert json.loads(row.one().to_json()) == {"v": ["07:08:00+00:00", "PT-1H", "P1M", NOON.timestamp() * 1000]}


def test_the_transactions_clock_stands_still(db):
    with db.transaction():
        began = evaluate(db, "datetime.transaction()")
        while evaluate(db, "datetime.statement()") == began:
            pass
        assert evaluate(db, "datetime.transaction()") == began
    assert began < evaluate(db, "datetime.transaction()") <= datetime.now(timezone.utc)


def test_text_formats_have_iso_8601(db, tmp_path):
    texts = {
        "localtime": "07:08:09.000000001",
        "time": "07:08:09+02:00",
        "localdatetime": "2031-05-06T07:08:09.000000001",
        "datetime": "2031-05-06T07:08:09+09:00[Asia/Tokyo]",
        "duration": "P1MT2S",
    }
    db.command("opencypher", "CREATE (:T {" + ", ".join(f"{name}: {name}('{v}')" for name, v in texts.items()) + "})")
    arcadedb.export_to_csv(db.query("sql", "SELECT FROM T"), tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text().splitlines()[1] == ",".join(texts.values())
    for kind in ("graphml", "graphson"):
        db.export_database(tmp_path / f"out.{kind}", format=kind)
        written = (tmp_path / f"out.{kind}").read_text()
        assert all(f">{text}<" in written or f':"{text}"' in written for text in texts.values())
    with arcadedb.create_database(tmp_path / "again") as again:
        again.command("sql", f"IMPORT DATABASE 'file://{tmp_path}/out.graphson'")
        same = " AND ".join(f"t.{name} = {name}('{text}')" for name, text in texts.items())
        assert again.query("opencypher", f"MATCH (t:T) RETURN {same} AS same").one().get("same") is True


def test_a_missing_part_warns(db):
    with pytest.warns(arcadedb.ArcadeDBWarning, match='a date has no yaer; did you mean "year"'):
        assert evaluate(db, "$v.yaer", v=date(2031, 5, 6)) is None
