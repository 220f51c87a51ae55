"""Runs the recorded cases in cases/sql, whose README gives their format."""

import datetime
import decimal
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import arcadedb_embedded as arcadedb
import pytest

TOPICS = {path.stem: json.loads(path.read_text()) for path in sorted(Path(__file__).parent.glob("cases/sql/*.json"))}
CASES = [
    pytest.param(name, case, id=f"{name}-{number}")
    for name, topic in TOPICS.items()
    for number, case in enumerate(topic["cases"])
]
READS = re.compile(r"\s*(SELECT|MATCH|TRAVERSE)\b", re.IGNORECASE)
OUTSIDE_TRANSACTION = re.compile(
    r"\s*(BEGIN|DROP|ALTER|TRUNCATE|REBUILD|REFRESH|DEFINE|CREATE (\w+ TYPE|PROPERTY|INDEX|BUCKET|TRIGGER|MATERIALIZED))\b",
    re.IGNORECASE,
)


def normalised(value: Any) -> Any:
    match value:
        case arcadedb.Document():
            return normalised(value.to_dict())
        case dict():
            return {key: normalised(item) for key, item in value.items() if not key.startswith("@")}
        case list():
            return [normalised(item) for item in value]
        case set():
            return sorted(map(normalised, value), key=json.dumps)
        case arcadedb.RID():
            return "#rid"
        case float():
            return float(f"{value:.9g}")
        case datetime.datetime():
            return f"datetime:{value.isoformat()}"
        case datetime.date():
            return f"date:{value.isoformat()}"
        case decimal.Decimal():
            return f"decimal:{value.normalize(decimal.Context(prec=decimal.MAX_PREC)):f}"
    return value


def comparable(rows: list[Any], ordered: bool) -> list[str]:
    """As JSON text, in which 1, 1.0 and true differ."""
    texts = [json.dumps(row, sort_keys=True) for row in rows]
    return texts if ordered else sorted(texts)


def run(db: arcadedb.Database, case: dict[str, Any]) -> list[Any]:
    language, sql = case.get("language", "sql"), case["sql"]
    call = db.query if language == "sql" and READS.match(sql) else db.command
    if "before" not in case and not OUTSIDE_TRANSACTION.match(sql):
        db.begin()
    try:
        return normalised(call(language, sql, *([case["params"]] if "params" in case else [])).to_list())
    finally:
        while db.is_transaction_active():
            db.rollback()


@pytest.fixture(scope="module")
def db(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> Iterator[arcadedb.Database]:
    with arcadedb.create_database(str(tmp_path_factory.mktemp(request.param) / "db")) as database:
        database.set_wal_flush("no")
        for statement in TOPICS[request.param]["setup"]:
            database.command("sql", statement)
        yield database
        assert database.command("sql", "CHECK DATABASE").one().get("result") == "OK"


@pytest.mark.parametrize(("db", "case"), CASES, indirect=["db"], scope="module")
def test_case(db: arcadedb.Database, case: dict[str, Any]) -> None:
    for statement in case.get("before", []):
        db.command("sqlscript" if statement.startswith("BEGIN") else "sql", statement)
    if case.get("error"):
        with pytest.raises(arcadedb.ArcadeDBError) as raised:
            run(db, case)
        # A refusal of the feature is not the error that the case is about.
        assert not isinstance(raised.value, arcadedb.InternalError | arcadedb.UnsupportedError)
    else:
        assert comparable(run(db, case), case["ordered"]) == comparable(case["rows"], case["ordered"])
