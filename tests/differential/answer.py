"""Reads a topic of cases, and writes each one's rows or error. It runs under either engine's Python."""

import json
import sys
import tempfile
import warnings
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

import arcadedb_embedded as arcadedb
from sql_cases import OUTSIDE_TRANSACTION, run


def main(source: Path, target: Path) -> None:
    warnings.simplefilter("ignore")
    topic, answers = json.loads(source.read_text()), []
    with tempfile.TemporaryDirectory() as folder, arcadedb.create_database(f"{folder}/db") as db:
        for statement in topic["setup"]:
            if OUTSIDE_TRANSACTION.match(statement):
                db.command("sql", statement)
            else:
                with db.transaction():
                    db.command("sql", statement)
        for case in topic["cases"]:
            try:
                answers.append({"rows": run(db, case)})
            except arcadedb.ArcadeDBError as error:
                answers.append({"error": str(error), "class": type(error).__name__})
    target.write_text(json.dumps(answers, default=repr))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
