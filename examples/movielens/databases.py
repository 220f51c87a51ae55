"""The steps that the examples take with a database: create, declare, check, export and import again."""

import json
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter
from typing import Any

import arcadedb_embedded as arcadedb

from .answers import Answers
from .checking import Answer, mismatch, summarize
from .queries import Query

EXPORTS = Path("exports")


@contextmanager
def step(title: str) -> Iterator[None]:
    print(f"\n{title}", flush=True)
    start = perf_counter()
    yield
    print(f"  took {perf_counter() - start:.2f} s", flush=True)


def create_afresh(path: Path, **settings: Any) -> arcadedb.Database:
    """Create a database, replacing the one from an earlier run but never any other folder."""
    if arcadedb.database_exists(str(path)):
        shutil.rmtree(path)
    elif path.is_dir() and any(path.iterdir()):
        raise SystemExit(f"{path} exists and is not a database; remove it or choose another --db-name")
    path.parent.mkdir(parents=True, exist_ok=True)
    return arcadedb.create_database(str(path), **settings)


def declare(db: arcadedb.Database, kind: str, name: str, properties: dict[str, str]) -> None:
    db.command("sql", f"CREATE {kind} TYPE {name}")
    for column, property_type in properties.items():
        db.command("sql", f"CREATE PROPERTY {name}.{column} {property_type}")


def check(db: arcadedb.Database, queries: Iterable[Query], answers: Answers, *, quiet: bool = False) -> Answers:
    """Run the queries and print a line for each, with the time to read all its rows. Exit if any answer is wrong."""
    results: Answers = {}
    wrong = []
    for query in queries:
        start = perf_counter()
        rows = (tuple(map(row.get, query.columns)) for row in db.query(query.language, query.text))
        results[query.name] = got = summarize(rows, query)
        elapsed = perf_counter() - start
        if problem := mismatch(query, got, answers[query.name]):
            wrong.append(f"  {query.name}: {problem}")
        if problem or not quiet:
            label = f"{query.name} {query.title}"
            print(f"  {'WRONG' if problem else 'ok':5} {label:36} {elapsed * 1000:9.2f} ms  {_describe(query, got)}")
    if wrong:
        raise SystemExit("\n".join(["Wrong answers:", *wrong]))
    return results


@contextmanager
def imported(export: Path, path: Path) -> Iterator[arcadedb.Database]:
    """A database made from a JSONL export, which lasts as long as the block."""
    # Quoted, because the path may have spaces.
    url = json.dumps(f"file://{export.resolve().as_posix()}", ensure_ascii=False)
    db = create_afresh(path)
    try:
        with db:
            db.command("sql", f"IMPORT DATABASE {url}")
            yield db
    finally:
        shutil.rmtree(path)


def roundtrip(db: arcadedb.Database, path: Path, file: str | None, queries: list[Query], answers: Answers) -> None:
    """Export the database at `path`, import the export, and require the same indexes and answers of the copy."""
    export = (EXPORTS / (file or f"{path.name}.jsonl.tgz")).resolve()
    export.parent.mkdir(parents=True, exist_ok=True)
    with step(f"Exporting to {export}"):
        db.export_database(str(export), format="jsonl", overwrite=True)
        print(f"  {export.stat().st_size:,} bytes")
    with step("Importing the export"), imported(export, path.with_name(f"{path.name}_roundtrip")) as copy:
        check(copy, queries, answers, quiet=True)
        indexes = _indexes(db)
        if changed := indexes ^ _indexes(copy):
            raise SystemExit(f"The roundtrip lost or changed these indexes: {sorted(changed)}")
        print(f"  Roundtrip verified: {len(queries)} answers and {len(indexes)} indexes are the same")


def _indexes(db: arcadedb.Database) -> set[tuple[str, ...]]:
    fields = ("typeName", "properties", "indexType", "unique")
    return {tuple(str(index.get(field)) for field in fields) for index in db.query("sql", "SELECT FROM schema:indexes")}


def _describe(query: Query, got: Answer) -> str:
    if got.size == 1:
        return _values(got)
    return f"{got.size:,} rows" + (f", first: {_values(got)}" if query.order_by and got.head else "")


def _values(got: Answer) -> str:
    return " | ".join(
        f"{value:.2f}" if isinstance(value, float) else f"{value:,}" if isinstance(value, int) else str(value)
        for value in got.head[0]
    )
