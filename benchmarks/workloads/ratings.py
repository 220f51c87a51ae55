"""MovieLens's shape, and the ten queries of example 05."""

import re
from pathlib import Path

from movielens import synthetic
from movielens.files import TABLES, read_rows
from movielens.queries import GRAPH_QUERIES

from . import CYPHER, KUZU_CYPHER, RELATIONAL, SQL, Question, Table, Workload

ENDS = (("User", "userId"), ("Movie", "movieId"))
USERS = Table("User", "users.csv", {"userId": "INTEGER"}, "userId", redundant=True)
MOVIES = Table("Movie", "movies.csv", TABLES["Movie"], "movieId")
RATED = Table("RATED", "ratings.csv", TABLES["Rating"], ends=ENDS)
TAGGED = Table("TAGGED", "tags.csv", TABLES["Tag"], ends=ENDS)

MINE = "MATCH (:User {userId: <1>})-[a:RATED]->(m:Movie)"
SHARED = f"{MINE}<-[b:RATED]-(o:User) WHERE o.userId <> <1>"
MOVIE = "m.movieId AS movieId, m.title AS title"
SCORES = "count(*) AS num_ratings, avg(r.rating) AS avg_rating"
RANGE = "min(r.rating) AS min_rating, max(r.rating) AS max_rating"
BY_RATINGS = "ORDER BY num_ratings DESC"
# What follows the MATCH of a query over all the edges of a type.
WHOLE = {
    "Q3": ("RATED", f"RETURN u.userId AS userId, {SCORES}, {RANGE} {BY_RATINGS} LIMIT 5"),
    "Q4": ("RATED", f"RETURN {MOVIE}, {SCORES} {BY_RATINGS} LIMIT 10"),
    "Q5": ("TAGGED", f"RETURN {MOVIE}, count(*) AS num_tags ORDER BY num_tags DESC LIMIT 10"),
    "Q8": ("RATED", "RETURN r.rating AS rating, count(*) AS frequency ORDER BY rating"),
}
IN_CYPHER = {
    "Q1": f"{MINE} RETURN {MOVIE}, m.genres AS genres",
    "Q2": f"{MINE} WHERE a.rating = 5.0 RETURN {MOVIE}, m.genres AS genres",
    "Q6": f"""{SHARED} RETURN o.userId AS other_user, m.title AS common_movie,
              a.rating AS my_rating, b.rating AS their_rating""",
    "Q7": f"""{SHARED} AND a.rating >= 4.5 AND b.rating >= 4.5
              RETURN o.userId AS other_user, count(*) AS shared_high_ratings ORDER BY shared_high_ratings DESC""",
    **{name: f"MATCH (u:User)-[r:{edge}]->(m:Movie) {rest}" for name, (edge, rest) in WHOLE.items()},
}
IN_SQL = {
    "Q9": """SELECT inV().title AS title, rating FROM (SELECT expand(outE('RATED')) FROM User WHERE userId = <1>)
             WHERE rating >= 4.0 ORDER BY rating DESC""",
    "Q10": """SELECT o.userId AS other_user, count(*) AS shared_movies FROM (
                  MATCH {type: User, where: (userId = <1>)}.out('RATED'){as: m}
                        .in('RATED'){as: o, where: (userId <> <1>)} RETURN m, o
              ) GROUP BY o.userId ORDER BY shared_movies DESC""",
}


def _either_way(edge: str, rest: str) -> list[str]:
    """The same match with the scan starting from each end; Kuzu's planner often picks the slower by itself."""
    match = f"MATCH (u:User)-[r:{edge}]->(m:Movie)"
    return [f"{match} HINT {hint} {rest}" for hint in ("(u JOIN r) JOIN m", "(m JOIN r) JOIN u")]


HINTED = {name: _either_way(*parts) for name, parts in WHOLE.items()}
HINTED["Q4"] += _either_way(
    "RATED",
    f"""WITH m.movieId AS id, {SCORES} {BY_RATINGS} LIMIT 10
        MATCH (t:Movie {{movieId: id}}) RETURN id, t.title, num_ratings, avg_rating {BY_RATINGS}""",
)

JOINED = "RATED a JOIN Movie m USING (movieId) WHERE a.userId = <1>"
PAIRS = "RATED a JOIN RATED b USING (movieId) WHERE a.userId = <1> AND b.userId <> <1>"
IN_TABLES = {
    "Q1": f"SELECT movieId, title, genres FROM {JOINED}",
    "Q2": f"SELECT movieId, title, genres FROM {JOINED} AND rating = 5",
    "Q3": """SELECT userId, count(*) AS n, avg(rating), min(rating), max(rating)
             FROM RATED GROUP BY userId ORDER BY n DESC LIMIT 5""",
    "Q4": """SELECT movieId, title, n, mean FROM Movie JOIN (
                 SELECT movieId, count(*) AS n, avg(rating) AS mean
                 FROM RATED GROUP BY movieId ORDER BY n DESC LIMIT 10
             ) USING (movieId) ORDER BY n DESC""",
    "Q5": """SELECT movieId, title, n FROM Movie JOIN (
                 SELECT movieId, count(*) AS n FROM TAGGED GROUP BY movieId ORDER BY n DESC LIMIT 10
             ) USING (movieId) ORDER BY n DESC""",
    "Q6": f"""SELECT b.userId, title, mine.rating, b.rating
              FROM RATED b JOIN (SELECT movieId, title, rating FROM {JOINED}) mine USING (movieId)
              WHERE b.userId <> <1>""",
    "Q7": f"""SELECT b.userId, count(*) AS n FROM {PAIRS} AND a.rating >= 4.5 AND b.rating >= 4.5
              GROUP BY b.userId ORDER BY n DESC""",
    "Q8": "SELECT rating, count(*) FROM RATED WHERE rating IS NOT NULL GROUP BY rating ORDER BY rating",
    "Q9": f"SELECT title, rating FROM {JOINED} AND rating >= 4 ORDER BY rating DESC",
    "Q10": f"SELECT b.userId, count(*) AS n FROM {PAIRS} GROUP BY b.userId ORDER BY n DESC",
}


def _questions() -> list[Question]:
    questions = []
    for query in GRAPH_QUERIES:
        name, written = query.name, re.sub(r"(userId(?::| =| !=| <>) )1\b", r"\1<1>", query.text)
        texts = {SQL: [IN_SQL.get(name, written)], CYPHER: [IN_CYPHER.get(name, written)]}
        texts |= {KUZU_CYPHER: texts[CYPHER] + HINTED.get(name, []), RELATIONAL: [IN_TABLES[name]]}
        many = name in ("Q6", "Q7", "Q10")
        questions.append(
            Question(f"{name} {query.title}", query.columns, texts, query.order_by, query.descending, many)
        )
    return questions


CHURN = ["UPDATE RATED SET rating = 3 WHERE timestamp % 20 = 0", "DELETE FROM RATED WHERE timestamp % 20 = 1"]
WORKLOAD = Workload(
    [USERS, MOVIES, RATED, TAGGED], _questions(), ["userId", "movieId"], {SQL: CHURN, RELATIONAL: CHURN}
)


def generate(folder: Path, size: int, seed: int) -> None:
    synthetic.generate(folder, size, seed)
    # MovieLens has no such file. Kuzu and Ladybug need one, and are not charged for making it.
    ids = dict.fromkeys(row[0] for row in read_rows(folder, "Rating"))
    (folder / USERS.file).write_text("\n".join(["userId", *ids, ""]))
