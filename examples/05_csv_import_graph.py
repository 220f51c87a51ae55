"""Build the MovieLens graph, (User)-[RATED|TAGGED]->(Movie), query it in SQL and Cypher, and check every answer.

  --method sql    one statement per vertex and per edge, from example 04's documents
  --method java   the object API and graph_batch, from the same documents (named as in ArcadeDB's example)
  --method bulk   the importer, straight from the CSV files; the fast way

All three build the same graph. Try it offline with:  python examples/05_csv_import_graph.py --dataset synthetic
"""

import argparse
import shlex
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import arcadedb_embedded as arcadedb
from movielens import answers, datasets, published
from movielens.databases import check, create_afresh, declare, imported, roundtrip, step
from movielens.files import TABLES, csv_path, read_rows
from movielens.queries import GRAPH_COUNTS, GRAPH_QUERIES

Record = tuple[Any, ...]

VERTICES = {"User": {"userId": "INTEGER"}, "Movie": TABLES["Movie"] | TABLES["Link"]}
EDGES = {"RATED": {"rating": "FLOAT", "timestamp": "LONG"}, "TAGGED": {"tag": "STRING", "timestamp": "LONG"}}
# Edge type -> the table it comes from, and the columns without which a row makes no edge.
EDGE_SOURCES = {"RATED": ("Rating", ["timestamp"]), "TAGGED": ("Tag", ["timestamp", "tag"])}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("--method", choices=["java", "sql", "bulk"], default="sql", help="default: %(default)s")
    add("--no-async", action="store_true", help="with --method java: save vertices in transactions, not graph_batch")
    add("--no-index", action="store_true", help="leave userId and movieId unindexed, for comparison")
    add("--batch-size", type=datasets.positive, default=5000, help="records per transaction (default: 5000)")
    add("--parallel", type=datasets.positive, default=4, help="above 1, graph_batch flushes in parallel (default: 4)")
    add("--export", action="store_true", help="export the graph as JSONL and verify a roundtrip")
    add("--export-path", help="absolute, or under exports/ (default: <db-name>.jsonl.tgz)")
    add("--db-name", help=f"folder under {datasets.HOME} (default: movielens_graph_<size>_db)")
    source = parser.add_mutually_exclusive_group().add_argument
    source("--source-db", type=Path, help=f"example 04's database (default: {datasets.HOME}/movielens_<size>_db)")
    source("--import-jsonl", type=Path, help="take the documents from an export made by example 04")
    datasets.add_arguments(parser)
    args = datasets.parse(parser)

    if args.method == "bulk" and (args.no_index or args.import_jsonl):
        parser.error("--method bulk reads CSV files and indexes their keys: drop --no-index and --import-jsonl")
    if args.import_jsonl and not args.import_jsonl.is_file():
        parser.error(f"there is no export at {args.import_jsonl}")
    source_name = args.import_jsonl.name.partition(".jsonl")[0] if args.import_jsonl else f"movielens_{args.size}_db"
    args.source_db = args.source_db or datasets.HOME / source_name
    args.path = datasets.HOME / (args.db_name or f"movielens_graph_{args.size}_db")
    if args.path.resolve() == args.source_db.resolve():
        parser.error("the graph would replace its own source: choose another --db-name")
    return args


def create_schema(db: arcadedb.Database, indexed: bool) -> None:
    for kind, types in (("VERTEX", VERTICES), ("EDGE", EDGES)):
        for name, properties in types.items():
            declare(db, kind, name, properties)
    if indexed:
        # Before the edges, since every batch of them looks up its ends by key.
        db.command("sql", "CREATE INDEX ON User (userId) UNIQUE_HASH")
        db.command("sql", "CREATE INDEX ON Movie (movieId) UNIQUE_HASH")


def build_from_files(db: arcadedb.Database, folder: Path) -> None:
    """--method bulk"""
    folder = folder.resolve()
    db.import_vertices(str(csv_path(folder, "Movie")), "Movie", key="movieId")
    with db.transaction():
        update = "UPDATE Movie SET imdbId = ?, tmdbId = ? WHERE movieId = ?"
        for movie, imdb, tmdb in read_rows(folder, "Link"):
            db.command("sql", update, imdb or None, int(tmdb) if tmdb else None, int(movie))

    # There is no file of users: a rating brings its user into being, and a tag does not.
    for edge, on_missing in (("RATED", "create"), ("TAGGED", "skip")):
        table, required = EDGE_SOURCES[edge]
        report = db.import_edges(
            str(csv_path(folder, table)), edge, from_=("User", "userId"), to=("Movie", "movieId"), on_missing=on_missing
        )
        # The importer takes every row, so those that the other methods filter out go afterwards.
        incomplete = " OR ".join(f"{column} IS NULL" for column in required)
        with db.transaction():
            db.command("sql", f"DELETE FROM {edge} WHERE {incomplete}")
        print(f"  {edge}: {report.get('createdEdges') or 0:,} imported, {db.count_type(edge):,} kept")


def build_from_documents(db: arcadedb.Database, source: arcadedb.Database, args: argparse.Namespace) -> None:
    """--method sql and --method java"""
    users = iter(source.query("sql", "SELECT userId FROM Rating GROUP BY userId ORDER BY userId"))
    while batch := [(user.get("userId"),) for user in islice(users, args.batch_size)]:
        create_vertices(db, "User", batch, args)

    links = {link[0]: link[1:] for page in pages(source, "Link", args.batch_size) for link in page}
    for page in pages(source, "Movie", args.batch_size):
        create_vertices(db, "Movie", [movie + links.get(movie[0], (None, None)) for movie in page], args)

    for edge, (table, required) in EDGE_SOURCES.items():
        for page in pages(source, table, args.batch_size, required):
            with db.transaction():
                create_edges(db, edge, page, args.method)
        print(f"  {edge}: {db.count_type(edge):,} created")


def pages(source: arcadedb.Database, table: str, size: int, required: Iterable[str] = ()) -> Iterator[list[Record]]:
    """Read documents a page at a time. Resuming after a RID is a seek, where SKIP would reread earlier pages."""
    columns = tuple(TABLES[table])
    filters = "".join(f"{column} IS NOT NULL AND " for column in required)
    last = "#-1:-1"
    while page := list(
        source.query("sql", f"SELECT *, @rid as rid FROM {table} WHERE {filters}@rid > {last} LIMIT {size}")
    ):
        yield [tuple(map(document.get, columns)) for document in page]
        last = str(page[-1].get("rid"))


def create_vertices(db: arcadedb.Database, name: str, rows: list[Record], args: argparse.Namespace) -> None:
    columns = VERTICES[name]
    if args.method == "sql":
        insert = f"INSERT INTO {name} SET " + ", ".join(f"{column} = ?" for column in columns)
        with db.transaction():
            for row in rows:
                db.command("sql", insert, *row)
    elif args.no_async:
        with db.transaction():
            for row in rows:
                vertex = db.new_vertex(name)
                for column, value in zip(columns, row, strict=True):
                    vertex.set(column, value)
                vertex.save()
    else:
        with db.graph_batch(parallel_flush=args.parallel > 1) as batch:
            created = batch.create_vertices(name, [dict(zip(columns, row, strict=True)) for row in rows])
        if len(created) != len(rows):
            raise SystemExit(f"graph_batch created {len(created)} of {len(rows)} {name} vertices")


def create_edges(db: arcadedb.Database, edge: str, rows: list[Record], method: str) -> None:
    """Create an edge for each (userId, movieId, rating or tag, timestamp) whose two ends exist."""
    users = find_vertices(db, "User", "userId", {row[0] for row in rows}, method)
    movies = find_vertices(db, "Movie", "movieId", {row[1] for row in rows}, method)
    value_name, _ = EDGES[edge]
    create = f"CREATE EDGE {edge} FROM ? TO ? SET {value_name} = ?, timestamp = ?"
    for user, movie, value, timestamp in rows:
        if user not in users or movie not in movies:
            continue
        if method == "sql":
            db.command("sql", create, users[user], movies[movie], value, timestamp)
        else:
            users[user].new_edge(edge, movies[movie], **{value_name: value, "timestamp": timestamp})


def find_vertices(db: arcadedb.Database, name: str, key: str, ids: set[int], method: str) -> dict[int, Any]:
    """Map keys to RIDs for SQL, or to vertices for the object API. One list parameter keeps the query text fixed."""
    if method == "sql":
        found = db.query("sql", f"SELECT {key}, @rid as rid FROM {name} WHERE {key} IN :ids", {"ids": list(ids)})
        return {row.get(key): row.get("rid") for row in found}
    found = db.query("sql", f"SELECT FROM {name} WHERE {key} IN :ids", {"ids": list(ids)})
    return {row.get(key): row.get_vertex() for row in found}


def open_source(args: argparse.Namespace, stack: ExitStack) -> arcadedb.Database:
    if args.import_jsonl:
        return stack.enter_context(imported(args.import_jsonl, args.path.with_name(f"{args.path.name}_source")))
    if not arcadedb.database_exists(str(args.source_db)):
        command = ["python", str(Path(__file__).with_name("04_csv_import_documents.py")), "--dataset", args.dataset]
        for flag, value in (("--data-dir", args.data_dir), ("--ratings", args.ratings), ("--seed", args.seed)):
            command += [] if value is None else [flag, str(value)]
        raise SystemExit(f"There is no database at {args.source_db}. Example 04 makes one:\n  {shlex.join(command)}")
    return stack.enter_context(arcadedb.open_database(str(args.source_db)))


def cells(source: arcadedb.Database, table: str) -> Iterator[list[str]]:
    """Documents as the CSV rows they once were."""
    for page in pages(source, table, 50_000):
        yield from (["" if value is None else str(value) for value in row] for row in page)


def right_answers(args: argparse.Namespace, source: arcadedb.Database | None) -> tuple[Path | None, answers.Answers]:
    """The working copy and the answers it gives. An export may arrive without one; its documents then stand in."""
    folder = datasets.find(args, args.source_db)
    if not folder and source is not None and not args.names_data:
        with step("Working out the right answers from the source documents, as their CSV files are not here"):
            return None, answers.for_graph(partial(cells, source))
    folder = folder or datasets.prepare(args, args.path)
    with step(f"Working out the right answers from {folder}"):
        return folder, answers.from_files(folder, answers.for_graph)


def main() -> None:
    args = parse_arguments()
    with ExitStack() as stack:
        source = None if args.method == "bulk" else open_source(args, stack)
        folder, right = right_answers(args, source)
        db = stack.enter_context(create_afresh(args.path))
        with step(f"Building {args.path} with --method {args.method}"):
            create_schema(db, indexed=not args.no_index)
            if source is not None:
                build_from_documents(db, source, args)
            elif folder:
                build_from_files(db, folder)

        queries = [*GRAPH_COUNTS, *GRAPH_QUERIES]
        with step("Querying"):
            results = check(db, queries, right)
        if published.is_small_set(right):
            published.check(results)
        if args.export or args.export_path:
            roundtrip(db, args.path, args.export_path, queries, right)
    print("\nEvery answer is right.")


if __name__ == "__main__":
    main()
