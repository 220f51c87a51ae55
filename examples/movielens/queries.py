"""Every query whose answer the examples check. `answers` works out the same results under the same names."""

from typing import NamedTuple

from .files import TABLES


class Query(NamedTuple):
    name: str
    text: str
    columns: tuple[str, ...] = ("n",)
    title: str = ""
    language: str = "sql"
    order_by: str = ""
    descending: bool = True


def _count(name: str, source: str) -> Query:
    return Query(name, f"SELECT count(*) AS n FROM {source}")


ACTION_MOVIES = _count("Action movies", "Movie WHERE genres LIKE '%Action%'")

# Example 04: documents.

NULLABLE = [(table, column) for table in TABLES for column in TABLES[table] if column not in ("userId", "movieId")]
DOCUMENT_COUNTS = [
    *(_count(f"{table} documents", table) for table in TABLES),
    *(_count(f"null {table}.{column}", f"{table} WHERE {column} IS NULL") for table, column in NULLABLE),
]
LOOKUPS = [
    Query(f"{table} with {key} 1", f"SELECT FROM {table} WHERE {key} = 1", tuple(TABLES[table]))
    for table, key in [("Rating", "userId"), *((table, "movieId") for table in TABLES)]
]
STATISTICS = [
    ACTION_MOVIES,
    Query(
        "rating range",
        "SELECT min(rating) AS lowest, avg(rating) AS mean, max(rating) AS highest FROM Rating"
        " WHERE rating IS NOT NULL",
        ("lowest", "mean", "highest"),
    ),
    Query(
        "busiest users",
        "SELECT userId, count(*) AS n FROM Rating GROUP BY userId ORDER BY n DESC LIMIT 5",
        ("userId", "n"),
        order_by="n",
    ),
    Query(
        "commonest tags",
        "SELECT tag, count(*) AS n FROM Tag WHERE tag IS NOT NULL GROUP BY tag ORDER BY n DESC LIMIT 5",
        ("tag", "n"),
        order_by="n",
    ),
]

# Example 05: the graph.

GRAPH_COUNTS = [
    _count("users", "User"),
    _count("movies", "Movie"),
    _count("RATED edges", "RATED"),
    _count("TAGGED edges", "TAGGED"),
    ACTION_MOVIES,
    Query("links of the first movies", "SELECT FROM Movie WHERE movieId <= 100", tuple(TABLES["Link"])),
]
GRAPH_QUERIES = [
    Query(
        "Q1",
        "SELECT expand(out('RATED')) FROM User WHERE userId = 1",
        tuple(TABLES["Movie"]),
        "movies that user 1 rated",
    ),
    Query(
        "Q2",
        "SELECT expand(outE('RATED')[rating = 5.0].inV()) FROM User WHERE userId = 1",
        tuple(TABLES["Movie"]),
        "movies that user 1 gave 5.0",
    ),
    Query(
        "Q3",
        """SELECT u.userId as userId, COUNT(e) as num_ratings,
                  AVG(e.rating) as avg_rating, MIN(e.rating) as min_rating, MAX(e.rating) as max_rating
           FROM (MATCH {type: User, as: u}.outE('RATED'){as: e} RETURN u,e)
           GROUP BY u.userId ORDER BY num_ratings DESC LIMIT 5""",
        ("userId", "num_ratings", "avg_rating", "min_rating", "max_rating"),
        "most active users",
        order_by="num_ratings",
    ),
    Query(
        "Q4",
        """SELECT m.movieId as movieId, m.title as title, COUNT(e) as num_ratings, AVG(e.rating) as avg_rating
           FROM (MATCH {type: Movie, as: m}.inE('RATED'){as: e} RETURN m, e)
           GROUP BY m.movieId, m.title ORDER BY num_ratings DESC LIMIT 10""",
        ("movieId", "title", "num_ratings", "avg_rating"),
        "most rated movies",
        order_by="num_ratings",
    ),
    Query(
        "Q5",
        """SELECT m.movieId as movieId, m.title as title, COUNT(e) as num_tags
           FROM (MATCH {type: Movie, as: m}.inE('TAGGED'){as: e} RETURN m, e)
           GROUP BY m.movieId, m.title ORDER BY num_tags DESC LIMIT 10""",
        ("movieId", "title", "num_tags"),
        "most tagged movies",
        order_by="num_tags",
    ),
    Query(
        "Q6",
        """SELECT friend.userId as other_user, movie.title as common_movie,
                  a.rating as my_rating, b.rating as their_rating
           FROM (MATCH {type: User, where: (userId = 1), as: me}
                       .outE('RATED'){as: a}.inV(){as: movie}
                       .inE('RATED'){as: b}.outV(){as: friend, where: (userId != 1)}
                 RETURN me, friend, movie, a, b)""",
        ("other_user", "common_movie", "my_rating", "their_rating"),
        "ratings shared with user 1",
    ),
    Query(
        "Q7",
        """SELECT friend.userId as other_user, count(*) as shared_high_ratings
           FROM (MATCH {type: User, where: (userId = 1), as: me}
                       .outE('RATED'){as: a, where: (rating >= 4.5)}.inV(){as: movie}
                       .inE('RATED'){as: b, where: (rating >= 4.5)}.outV(){as: friend, where: (userId != 1)}
                 RETURN me, friend, movie, a, b)
           GROUP BY friend.userId ORDER BY shared_high_ratings DESC""",
        ("other_user", "shared_high_ratings"),
        "users with user 1's taste",
        order_by="shared_high_ratings",
    ),
    Query(
        "Q8",
        "SELECT rating, count(*) as frequency FROM RATED WHERE rating IS NOT NULL GROUP BY rating ORDER BY rating",
        ("rating", "frequency"),
        "rating distribution",
        order_by="rating",
        descending=False,
    ),
    Query(
        "Q9",
        """MATCH (u:User {userId: 1})-[r:RATED]->(m:Movie) WHERE r.rating >= 4.0
           RETURN m.title as title, r.rating as rating ORDER BY rating DESC""",
        ("title", "rating"),
        "user 1's favourites",
        language="opencypher",
        order_by="rating",
    ),
    Query(
        "Q10",
        """MATCH (u:User {userId: 1})-[:RATED]->(m:Movie)<-[:RATED]-(other:User) WHERE other.userId <> 1
           RETURN other.userId as other_user, count(*) as shared_movies ORDER BY shared_movies DESC""",
        ("other_user", "shared_movies"),
        "users who share user 1's movies",
        language="opencypher",
        order_by="shared_movies",
    ),
]
