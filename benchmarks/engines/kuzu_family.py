"""Kuzu and its fork Ladybug, which share an API and a dialect."""

from importlib import import_module
from pathlib import Path
from typing import Any

from merging import SEVERAL
from movielens.files import csv_path
from movielens.queries import Query

from . import Engine, as_dicts

MINE = "MATCH (:User {userId: 1})-[a:RATED]->(m:Movie)"
BACK = "<-[b:RATED]-(o:User)"
SHARED = f"{MINE}{BACK} WHERE o.userId <> 1"
PER_USER = "RETURN o.userId, count(*) AS n ORDER BY n DESC"
SCORES = "count(*) AS n, avg(r.rating) AS mean"
RANGE = "min(r.rating) AS lowest, max(r.rating) AS highest"


def _either_way(edge: str, rest: str) -> list[str]:
    """The same match with the scan starting from each end; the planners often pick the slower by themselves."""
    match = f"MATCH (u:User)-[r:{edge}]->(m:Movie)"
    return [f"{match} {hint} {rest}" for hint in ("", "HINT (u JOIN r) JOIN m", "HINT (m JOIN r) JOIN u")]


# Neither engine is quickest on the same phrasing throughout, so all are timed.
QUERIES = {
    "Q1": [f"{MINE} RETURN m.movieId, m.title, m.genres"],
    "Q2": [f"{MINE} WHERE a.rating = 5.0 RETURN m.movieId, m.title, m.genres"],
    "Q3": _either_way("RATED", f"RETURN u.userId, {SCORES}, {RANGE} ORDER BY n DESC LIMIT 5"),
    "Q4": [
        *_either_way("RATED", f"RETURN m.movieId, m.title, {SCORES} ORDER BY n DESC LIMIT 10"),
        *_either_way(
            "RATED",
            f"WITH m.movieId AS id, {SCORES} ORDER BY n DESC LIMIT 10 "
            "MATCH (t:Movie {movieId: id}) RETURN id, t.title, n, mean ORDER BY n DESC",
        ),
    ],
    "Q5": _either_way("TAGGED", "RETURN m.movieId, m.title, count(*) AS n ORDER BY n DESC LIMIT 10"),
    "Q6": [f"{SHARED} RETURN o.userId, m.title, a.rating, b.rating"],
    "Q7": [f"{SHARED} AND a.rating >= 4.5 AND b.rating >= 4.5 {PER_USER}"],
    "Q8": _either_way("RATED", "RETURN r.rating AS rating, count(*) ORDER BY rating"),
    "Q9": [f"{MINE} WHERE a.rating >= 4.0 RETURN m.title, a.rating AS rating ORDER BY rating DESC"],
    "Q10": [f"{SHARED} {PER_USER}"],
}

QUESTION_TABLES = [
    "NODE TABLE Question (id INT64 PRIMARY KEY, title STRING, score INT64, created INT64)",
    "NODE TABLE User (id INT64 PRIMARY KEY, name STRING)",
    "NODE TABLE Tag (name STRING PRIMARY KEY)",
    "REL TABLE ASKED (FROM User TO Question)",
    "REL TABLE TAGGED (FROM Question TO Tag)",
]
COLUMNS = "question_id INT64, title STRING, score INT64, made INT64, owner_id INT64, owner_name STRING, tags STRING"
EACH_TAG = "UNWIND list_distinct(string_split(tags, ';')) AS name"
# What follows LOAD FROM. As one statement, Ladybug fails with "Cannot evaluate expression with type VARIABLE".
# It joins the two patterns of one MATCH in quadratic time, and loses edges if MERGE finds the tags.
MERGES = {
    SEVERAL: [
        "MERGE (q:Question {id: question_id}) ON CREATE SET q.title = title, q.score = score, q.created = made",
        "WHERE owner_id IS NOT NULL MERGE (u:User {id: owner_id}) ON CREATE SET u.name = owner_name",
        f"{EACH_TAG} WITH DISTINCT name MERGE (:Tag {{name: name}})",
        "WHERE owner_id IS NOT NULL MATCH (q:Question {id: question_id}) "
        "MATCH (u:User {id: owner_id}) MERGE (u)-[:ASKED]->(q)",
        f"{EACH_TAG} MATCH (q:Question {{id: question_id}}) MATCH (t:Tag {{name: name}}) MERGE (q)-[:TAGGED]->(t)",
    ],
}


class Kuzu(Engine):
    package = "kuzu"

    def __init__(self, folder: Path) -> None:
        module = import_module(self.package)
        self.database = module.Database(str(folder / "db"))
        self.connection = module.Connection(self.database)

    def load_graph(self, data: Path) -> None:
        self._copy("NODE", "User", "userId INT32 PRIMARY KEY", data / "users.csv")
        self._copy("NODE", "Movie", "movieId INT32 PRIMARY KEY, title STRING, genres STRING", csv_path(data, "Movie"))
        self._copy("REL", "RATED", "FROM User TO Movie, rating FLOAT, timestamp INT64", csv_path(data, "Rating"))

    def load_tags(self, data: Path) -> None:
        self._copy("REL", "TAGGED", "FROM User TO Movie, tag STRING, timestamp INT64", csv_path(data, "Tag"))

    def _copy(self, kind: str, table: str, columns: str, file: Path) -> None:
        self.connection.execute(f"CREATE {kind} TABLE {table} ({columns})")
        self.connection.execute(f"COPY {table} FROM {str(file)!r} (header = true, auto_detect = false, escape = '\"')")

    def degrees(self) -> tuple[int, int]:
        movies = self.connection.execute(QUERIES["Q1"][0]).get_all()
        back = f"MATCH (:Movie {{movieId: {movies[0][0]}}}){BACK} RETURN count(*)"
        return len(movies), self.connection.execute(back).get_next()[0]

    def phrasings(self, query: Query) -> list[str]:
        return QUERIES[query.name]

    def fetch(self, query: Query, text: str) -> list[dict[str, Any]]:
        result = self.connection.execute(text)
        return as_dicts(query, result.get_all, result.get_as_arrow)

    def cypher(self, text: str, parameters: dict[str, Any] | None = None) -> list[list[Any]]:
        return self.connection.execute(text, parameters).get_all()

    def declare_questions(self) -> None:
        for table in QUESTION_TABLES:
            self.cypher(f"CREATE {table}")

    def merge_questions(self, way: str, file: Path) -> None:
        # The parallel reader refuses line breaks in quotes.
        options = "header = true, auto_detect = false, parallel = false, escape = '\"'"
        for rest in MERGES[way]:
            self.cypher(f"LOAD WITH HEADERS ({COLUMNS}) FROM {str(file)!r} ({options}) {rest}")

    def close(self) -> None:
        self.connection.close()
        self.database.close()


class Ladybug(Kuzu):
    package = "ladybug"
