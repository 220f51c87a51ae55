"""This package. `time_calls` also runs on the JVM package, which has the same API."""

import tempfile
from pathlib import Path
from random import Random
from time import perf_counter
from typing import Any

import arcadedb_embedded as arcadedb
import merging
from movielens.databases import declare
from movielens.files import TABLES, csv_path
from movielens.queries import Query

from . import Engine

# Several rounds, since a JIT compiler makes the later ones much quicker than the first.
ROUNDS, CALLS = 5, 20_000


class Arcade(Engine):
    def __init__(self, folder: Path) -> None:
        path = str(folder / "db")
        self.db = arcadedb.open_database(path) if arcadedb.database_exists(path) else arcadedb.create_database(path)

    def load_graph(self, data: Path) -> None:
        declare(self.db, "VERTEX", "User", {"userId": "INTEGER"})
        declare(self.db, "VERTEX", "Movie", TABLES["Movie"])
        self.db.command("sql", "CREATE INDEX ON User (userId) UNIQUE_HASH")
        self.db.import_vertices(str(csv_path(data, "Movie")), "Movie", key="movieId")
        self._load_edges(csv_path(data, "Rating"), "RATED", {"rating": "FLOAT", "timestamp": "LONG"})

    def load_tags(self, data: Path) -> None:
        self._load_edges(csv_path(data, "Tag"), "TAGGED", {"tag": "STRING", "timestamp": "LONG"})

    def _load_edges(self, file: Path, edge: str, properties: dict[str, str]) -> None:
        declare(self.db, "EDGE", edge, properties)
        self.db.import_edges(str(file), edge, from_=("User", "userId"), to=("Movie", "movieId"), on_missing="create")

    def load_documents(self, data: Path) -> None:
        declare(self.db, "DOCUMENT", "Rating", TABLES["Rating"])
        self.db.import_documents(str(csv_path(data, "Rating")), "Rating")

    def degrees(self) -> tuple[int, int]:
        movies = self.db.query("sql", "SELECT expand(out('RATED')) FROM User WHERE userId = 1").to_list()
        back = "MATCH (:Movie {movieId: $id})<-[r:RATED]-(:User) RETURN count(r) AS n"
        return len(movies), self.db.query("opencypher", back, {"id": movies[0]["movieId"]}).one().get("n")

    def phrasings(self, query: Query) -> list[str]:
        return [query.text]

    def fetch(self, query: Query, text: str) -> list[dict[str, Any]]:
        return self.db.query(query.language, text).to_list()

    def cypher(self, text: str, parameters: dict[str, Any] | None = None) -> list[list[Any]]:
        result = self.db.command("opencypher", text, parameters or {})
        return [list(row.to_dict().values()) for row in result or ()]

    def declare_questions(self) -> None:
        for statement in merging.CONSTRAINTS:
            self.cypher(statement)

    def merge_questions(self, way: str, file: Path) -> None:
        merging.merge(self.cypher, way, file)

    def close(self) -> None:
        self.db.close()


def time_calls() -> dict[str, list[float]]:
    """Seconds per call in each round. An insert bears its share of the commit, and lookups come in random order."""
    inserts, lookups = [], []
    with tempfile.TemporaryDirectory(dir=".") as folder, arcadedb.create_database(f"{folder}/db") as db:
        declare(db, "VERTEX", "Item", {"id": "LONG", "name": "STRING"})
        db.command("sql", "CREATE INDEX ON Item (id) UNIQUE_HASH")
        for first in range(0, ROUNDS * CALLS, CALLS):
            items = [(key, f"item {key}") for key in range(first, first + CALLS)]
            start = perf_counter()
            with db.transaction():
                for key, name in items:
                    db.command("sql", "INSERT INTO Item SET id = ?, name = ?", key, name)
            inserts.append((perf_counter() - start) / CALLS)

        rng = Random(0)
        for _ in range(ROUNDS):
            keys = rng.sample(range(ROUNDS * CALLS), CALLS)
            start = perf_counter()
            names = [db.query("sql", "SELECT name FROM Item WHERE id = ?", key).first().get("name") for key in keys]
            lookups.append((perf_counter() - start) / CALLS)
            if names != [f"item {key}" for key in keys]:
                raise SystemExit("A lookup returned the wrong name")
    return {"insert": inserts, "lookup": lookups}
