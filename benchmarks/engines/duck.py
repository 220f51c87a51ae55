"""DuckDB: plain tables, with joins where the others walk."""

from pathlib import Path
from typing import Any

import duckdb
from movielens.files import TABLES, csv_path
from movielens.queries import Query

from . import Engine, as_dicts

TYPES = {"INTEGER": "INTEGER", "LONG": "BIGINT", "FLOAT": "FLOAT", "STRING": "VARCHAR"}
MINE = "Rating a JOIN Movie m USING (movieId) WHERE a.userId = 1"
SHARED = "Rating a JOIN Rating b USING (movieId) WHERE a.userId = 1 AND b.userId <> 1"
QUERIES = {
    "Q1": f"SELECT movieId, title, genres FROM {MINE}",
    "Q2": f"SELECT movieId, title, genres FROM {MINE} AND rating = 5",
    "Q3": """SELECT userId, count(*) AS n, avg(rating), min(rating), max(rating)
             FROM Rating GROUP BY userId ORDER BY n DESC LIMIT 5""",
    "Q4": """SELECT movieId, title, n, mean FROM Movie JOIN (
                 SELECT movieId, count(*) AS n, avg(rating) AS mean
                 FROM Rating GROUP BY movieId ORDER BY n DESC LIMIT 10
             ) USING (movieId) ORDER BY n DESC""",
    "Q5": """SELECT movieId, title, n FROM Movie JOIN (
                 SELECT movieId, count(*) AS n FROM Tag GROUP BY movieId ORDER BY n DESC LIMIT 10
             ) USING (movieId) ORDER BY n DESC""",
    "Q6": f"""SELECT b.userId, title, mine.rating, b.rating
              FROM Rating b JOIN (SELECT movieId, title, rating FROM {MINE}) mine USING (movieId)
              WHERE b.userId <> 1""",
    "Q7": f"""SELECT b.userId, count(*) AS n FROM {SHARED} AND a.rating >= 4.5 AND b.rating >= 4.5
              GROUP BY b.userId ORDER BY n DESC""",
    "Q8": "SELECT rating, count(*) FROM Rating WHERE rating IS NOT NULL GROUP BY rating ORDER BY rating",
    "Q9": f"SELECT title, rating FROM {MINE} AND rating >= 4 ORDER BY rating DESC",
    "Q10": f"SELECT b.userId, count(*) AS n FROM {SHARED} GROUP BY b.userId ORDER BY n DESC",
}


class DuckDB(Engine):
    def __init__(self, folder: Path) -> None:
        self.connection = duckdb.connect(folder / "db")

    def load_graph(self, data: Path) -> None:
        self._load(data, "Movie")
        self._load(data, "Rating")

    def load_tags(self, data: Path) -> None:
        self._load(data, "Tag")

    def load_documents(self, data: Path) -> None:
        self._load(data, "Rating")

    def _load(self, data: Path, table: str) -> None:
        columns = {column: TYPES[kind] for column, kind in TABLES[table].items()}
        source = f"read_csv(?, header = true, auto_detect = false, columns = {columns})"
        self.connection.execute(f"CREATE TABLE {table} AS FROM {source}", [str(csv_path(data, table))])

    def degrees(self) -> tuple[int, int]:
        movies = self.connection.execute(QUERIES["Q1"]).fetchall()
        back = self.connection.execute("SELECT count(*) FROM Rating WHERE movieId = ?", movies[0][:1]).fetchall()
        return len(movies), back[0][0]

    def phrasings(self, query: Query) -> list[str]:
        return [QUERIES[query.name]]

    def fetch(self, query: Query, text: str) -> list[dict[str, Any]]:
        run, relation = self.connection.execute, self.connection.sql
        return as_dicts(query, lambda: run(text).fetchall(), lambda: relation(text).to_arrow_table())

    def close(self) -> None:
        self.connection.close()
