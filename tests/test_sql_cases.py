"""Runs the recorded cases in cases/sql, whose README gives their format."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import arcadedb_embedded as arcadedb
import pytest
from sql_cases import comparable, run

TOPICS = {path.stem: json.loads(path.read_text()) for path in sorted(Path(__file__).parent.glob("cases/sql/*.json"))}
CASES = [
    pytest.param(name, case, id=f"{name}-{number}")
    for name, topic in TOPICS.items()
    for number, case in enumerate(topic["cases"])
]


@pytest.fixture(scope="module")
def db(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> Iterator[arcadedb.Database]:
    with arcadedb.create_database(str(tmp_path_factory.mktemp(request.param) / "db")) as database:
        database.set_wal_flush("no")
        for statement in TOPICS[request.param]["setup"]:
            database.command("sql", statement)
        yield database
        assert database.command("sql", "CHECK DATABASE").one().get("result") == "OK"


@pytest.mark.filterwarnings("ignore::arcadedb_embedded.ArcadeDBWarning")  # many cases are of odd arguments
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
