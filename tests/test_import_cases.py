"""The small files that have tripped other importers; cases/import/README.md describes the cases."""

import json
import re
import shutil
import warnings
from datetime import date
from pathlib import Path

import arcadedb_embedded as arcadedb
import pytest

FOLDER = Path(__file__).parent / "cases" / "import"
CASES = json.loads((FOLDER / "cases.json").read_text())
PARTS = ["createdDocuments", "createdVertices", "createdEdges", "skippedRecords", "skippedEdges", "errors"]
KINDS = {"{vertices}": {"vertex"}, "{edges}": {"edge"}, "{records}": {"vertex", "document"}}


def generated(pieces):
    return "".join(text.replace("{n}", str(n + 1)) for text, times in pieces for n in range(times))


def types_of(db, kinds):
    return [row["name"] for row in db.query("sql", "SELECT FROM schema:types").to_list() if row["type"] in kinds]


def rows_of(db, query):
    for mark, kinds in KINDS.items():
        if mark in query:
            return [row for name in types_of(db, kinds) for row in rows_of(db, query.replace(mark, f"`{name}`"))]
    return db.query("sql", query).to_list()


def same(got, want):
    if isinstance(want, dict) and "$any" in want:
        return any(same(got, choice) for choice in want["$any"])
    if isinstance(want, dict) and "$repeat" in want:
        return got == generated(want["$repeat"])
    if isinstance(got, date):
        return got.isoformat() == want
    return type(got) is type(want) and got == want


def check(db, case):
    if "refused" in case:
        with pytest.raises(arcadedb.ArcadeDBError):
            db.command("sql", case["refused"])
        return
    rows = rows_of(db, case["query"])
    assert len(rows) == case.get("count", len(case.get("rows", ())))
    for want in case.get("rows", ()):
        alike = [row for row in rows if all(same(row.get(k), want.get(k)) for k in {*row, *want} if k[0] != "@")]
        assert alike, f"{want!r:.200} is not among {rows!r:.500}"
        rows.remove(alike[0])


def prepare(db, case, folder):
    shutil.copytree(FOLDER, folder)
    for name, pieces in case.get("generate", {}).items():
        (folder / name).write_bytes(generated(pieces).encode())
    if export := case.get("export"):
        with arcadedb.create_database(folder / "other") as other:
            for statement in export["setup"]:
                other.command("sql", statement)
            other.export_database(str(folder / export["file"]), format=export["format"])
    for statement in case["setup"]:
        db.command("sql", statement.replace("{dir}", str(folder)))


@pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
def test_case(db, tmp_path, case):
    prepare(db, case, tmp_path / "files")
    try:
        with warnings.catch_warnings(record=True) as raised:
            warnings.simplefilter("always")
            report = db.command("sql", case["import"].replace("{dir}", str(tmp_path / "files"))).to_list()[0]
    except arcadedb.ArcadeDBError as error:
        assert "error" in case, error
        message = re.sub(r"\.csv:(\d+)", r" line \1", str(error).lower())
        for item in case["error"]:
            assert any(choice.lower() in message for choice in ([item] if isinstance(item, str) else item))
        assert not any(db.count_type(name) for name in types_of(db, {"document", "vertex", "edge"}))
        return
    assert "checks" in case, "the import should have failed"
    assert {name: report.get(name, 0) for name in case.get("report", {})} == case.get("report", {})
    assert report["parsedRecords"] == sum(report[name] for name in PARTS)
    assert raised or not case.get("warns")
    for mention in case.get("mentions", ()):
        assert mention in "\n".join(str(warning.message).replace(str(tmp_path), "") for warning in raised)
    for one in case["checks"]:
        check(db, one)
