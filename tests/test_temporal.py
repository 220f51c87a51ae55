"""Cypher's temporal values and paths, as Python sees them."""

import json
import random
from datetime import date, datetime, time, timedelta, timezone
from zoneinfo import ZoneInfo

import arcadedb_embedded as arcadedb
import pytest
from arcadedb_embedded import Duration

NOON = datetime(2031, 5, 6, 12, tzinfo=ZoneInfo("Asia/Tokyo"))


def evaluate(db, expression, **parameters):
    return db.query("opencypher", f"RETURN {expression} AS v", parameters).one().get("v")


def test_each_type_arrives_as_pythons_own(db):
    for expression, expected in {
        "date('2031-05-06')": date(2031, 5, 6),
        "localtime('07:08:09.123456789')": time(7, 8, 9, 123_456),
        "time('07:08-02:00')": time(7, 8, tzinfo=timezone(timedelta(hours=-2))),
        "localdatetime('1969-12-31T23:59:59.999999999')": datetime(1969, 12, 31, 23, 59, 59, 999_999),
        "datetime('2031-05-06T07:08[Asia/Tokyo]')": datetime(2031, 5, 6, 7, 8, tzinfo=ZoneInfo("Asia/Tokyo")),
        "duration('P1DT-0.0000019S')": timedelta(days=1, microseconds=-1),
        "duration('P1Y2DT3.000000004S')": Duration(months=12, days=2, seconds=3, nanoseconds=4),
    }.items():
        assert repr(evaluate(db, expression)) == repr(expected)


def test_parameters_take_part_in_arithmetic(db):
    noon = datetime(2031, 3, 29, 12, tzinfo=ZoneInfo("Europe/Paris"))
    assert evaluate(db, "toString($a + $b)", a=noon, b=timedelta(days=1)) == "2031-03-30T12:00:00+02:00[Europe/Paris]"
    assert evaluate(db, "$a + $b", a=date(2031, 1, 31), b=Duration(months=1)) == date(2031, 2, 28)
    assert evaluate(db, "$a = duration('PT-1H')", a=timedelta(hours=-1)) is True


def test_what_python_cannot_hold_is_an_error(db):
    for expression in ("date('+10000-01-01')", "localdatetime('-999999999-01-01')", "datetime('0000-01-01')"):
        with pytest.raises(arcadedb.QueryError, match="toString"):
            evaluate(db, expression)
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
