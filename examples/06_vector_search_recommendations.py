"""Recommend movies two ways, and time both: by the meaning of titles and genres, and by who liked the same.

The first needs the extra "embeddings", and downloads a model of 90 MB once. Both are checked against plain Python.
"""

import argparse
import csv
from collections import Counter
from pathlib import Path
from time import perf_counter
from typing import Any

import arcadedb_embedded as arcadedb
from embedding import DIMENSIONS, MODEL, ONNX_MODEL, Embedder, numpy
from movielens import datasets
from movielens.databases import create_afresh, step

LIKED = 4.0
SIMILAR = """
    SELECT movieId, title, distance FROM (SELECT expand(vectorNeighbors('Movie[embedding]', :vector, :k + 1)))
    WHERE movieId <> :id ORDER BY distance LIMIT :k"""
ALSO_LIKED = """
    MATCH (:Movie {movieId: $id})<-[a:RATED]-(:User)-[b:RATED]->(other:Movie)
    WHERE a.rating >= $liked AND b.rating >= $liked AND other.movieId <> $id
    RETURN other.movieId AS movieId, other.title AS title, count(*) AS fans ORDER BY fans DESC, movieId LIMIT $k"""
MOST_RATED = """
    MATCH (m:Movie)<-[:RATED]-() WHERE m.title CONTAINS $text
    RETURN m.movieId AS id, m.title AS title, count(*) AS n ORDER BY n DESC, id LIMIT $k"""


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    datasets.add_arguments(parser)
    parser.add_argument("--like", metavar="TEXT", default="", help="part of a title (default: the most rated movies)")
    parser.add_argument("--movies", type=datasets.positive, default=3, help="how many to start from (%(default)s)")
    parser.add_argument("-k", type=datasets.positive, default=5, help="recommendations for each (%(default)s)")
    parser.add_argument("--model", default=ONNX_MODEL, help="a repository or a folder (default: %(default)s)")
    return datasets.parse(parser)


def embed_movies(db: arcadedb.Database, embedder: Embedder) -> dict[int, Any]:
    movies = db.query("sql", "SELECT movieId, title, genres FROM Movie").to_list()
    vectors = embedder.embed([f"{m['title']}. {(m['genres'] or '').replace('|', ', ')}" for m in movies])
    by_id = {movie["movieId"]: vector for movie, vector in zip(movies, vectors, strict=True)}
    db.command("sql", "CREATE PROPERTY Movie.embedding ARRAY_OF_FLOATS")
    store = "UNWIND $rows AS row MATCH (m:Movie {movieId: row[0]}) SET m.embedding = row[1]"
    db.command("opencypher", store, {"rows": list(by_id.items())})
    return by_id


def timed(db: arcadedb.Database, language: str, text: str, parameters: dict[str, Any]) -> tuple[list[Any], float]:
    start = perf_counter()
    rows = db.query(language, text, parameters).to_list()
    return rows, (perf_counter() - start) * 1000


def share_of_nearest(found: list[Any], movie: int, vectors: dict[int, Any], k: int) -> float:
    """How many of those found are as near as the true k-th nearest."""
    others = numpy.array([vector for other, vector in vectors.items() if other != movie])
    distances = numpy.sort(1 - others @ vectors[movie])[:k]
    return sum(1 - vectors[row["movieId"]] @ vectors[movie] <= distances[-1] + 1e-5 for row in found) / len(distances)


def fans_also_liked(ratings: Path, movie: int, k: int) -> list[tuple[int, int]]:
    def likes() -> Any:
        with ratings.open(encoding="utf-8", newline="") as text:
            rows = (row for row in csv.DictReader(text) if row["rating"] and float(row["rating"]) >= LIKED)
            yield from ((int(row["userId"]), int(row["movieId"])) for row in rows)

    fans, counts = Counter(user for user, liked in likes() if liked == movie), Counter[int]()
    for user, liked in likes():
        if liked != movie and user in fans:
            counts[liked] += fans[user]
    return sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))[:k]


def main() -> None:
    args = parse_arguments()
    path = datasets.HOME / f"movielens_{args.size}_recommendations_db"
    data = datasets.prepare(args, path)
    embedder = Embedder(args.model)
    with create_afresh(path) as db:
        with step("Loading movies and ratings"):
            db.import_vertices(data / "movies.csv", "Movie", key="movieId")
            ends = {"from_": ("User", "userId"), "to": ("Movie", "movieId")}
            db.import_edges(data / "ratings.csv", "RATED", **ends, on_missing="create")
        with step(f"Embedding {db.count_type('Movie'):,} titles and genres with {MODEL}"):
            vectors = embed_movies(db, embedder)
        with step("Indexing them"):
            db.create_vector_index("Movie", "embedding", DIMENSIONS, distance_function="cosine")

        starts = db.query("opencypher", MOST_RATED, {"text": args.like, "k": args.movies}).to_list()
        if not starts:
            raise SystemExit(f"No rated movie has {args.like!r} in its title.")
        shares = []
        for movie in starts:
            asked = {"id": movie["id"], "k": args.k, "liked": LIKED, "vector": vectors[movie["id"]]}
            similar, similar_ms = timed(db, "sql", SIMILAR, asked)
            liked, liked_ms = timed(db, "opencypher", ALSO_LIKED, asked)
            print(f"\n{movie['title']}\n  More like this, in {similar_ms:.2f} ms")
            for row in similar:
                print(f"    {1 - row['distance']:6.3f}  {row['title']}")
            print(f"  Its fans also liked, in {liked_ms:.2f} ms")
            for row in liked:
                print(f"    {row['fans']:6,}  {row['title']}")
            shares.append(share_of_nearest(similar, movie["id"], vectors, args.k))
            right = fans_also_liked(data / "ratings.csv", movie["id"], args.k)
            if [(row["movieId"], row["fans"]) for row in liked] != right:
                raise SystemExit(f"Wrong answer: the files give {right}")

    recall = sum(shares) / len(shares)
    print(f"\nThe index found {recall:.0%} of the nearest movies.")
    if recall < 0.9:
        raise SystemExit("That is too few.")
    print("Every answer is right.")


if __name__ == "__main__":
    main()
