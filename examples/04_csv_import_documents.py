"""Load MovieLens's four CSV files as documents, index them, and check every answer against the files.

Try it offline with:  python examples/04_csv_import_documents.py --dataset synthetic --export
"""

import argparse
from pathlib import Path
from time import perf_counter

import arcadedb_embedded as arcadedb
from movielens import answers, datasets
from movielens.databases import check, create_afresh, declare, roundtrip, step
from movielens.files import TABLES, csv_path
from movielens.queries import DOCUMENT_COUNTS, LOOKUPS, STATISTICS, Query

INDEXES = [
    "Movie (movieId) UNIQUE",
    "Movie (genres) FULL_TEXT",
    "Rating (userId, movieId) NOTUNIQUE",
    "Rating (movieId) NOTUNIQUE",
    "Link (movieId) UNIQUE_HASH",
    "Tag (movieId) NOTUNIQUE",
]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("--parallel", type=datasets.positive, help="import threads (default: the importer's choice)")
    add("--batch-size", type=datasets.positive, help="the importer's commit_every (default: one commit a file)")
    add("--export", action="store_true", help="export to exports/<db-name>.jsonl.tgz and verify a roundtrip")
    add("--db-name", help=f"folder under {datasets.HOME} (default: movielens_<size>_db)")
    datasets.add_arguments(parser)
    return datasets.parse(parser)


def load(db: arcadedb.Database, folder: Path, parallel: int | None, batch_size: int | None) -> None:
    for table, properties in TABLES.items():
        # The importer converts to declared types, and would otherwise take imdbId for a number.
        declare(db, "DOCUMENT", table, properties)
        file = csv_path(folder, table).resolve()
        report = db.import_documents(str(file), table, parallel=parallel, commit_every=batch_size, trim_text=False)
        print(f"  {file.name}: {report.get('createdDocuments') or 0:,} {table} documents")


def best_milliseconds(db: arcadedb.Database, query: Query, runs: int = 3) -> float:
    times = []
    for _ in range(runs):
        start = perf_counter()
        db.query(query.language, query.text).to_list()
        times.append(perf_counter() - start)
    return 1000 * min(times)


def main() -> None:
    args = parse_arguments()
    path = datasets.HOME / (args.db_name or f"movielens_{args.size}_db")
    folder = datasets.prepare(args, path)
    with step(f"Working out the right answers from {folder}"):
        right = answers.from_files(folder, answers.for_documents)
        # Kept with the files, so that example 05's configurations all start level.
        answers.from_files(folder, answers.for_graph)

    with create_afresh(path) as db:
        with step(f"Importing into {path}"):
            load(db, folder, args.parallel, args.batch_size)
        with step("Counting documents and nulls"):
            check(db, DOCUMENT_COUNTS, right)

        with step("Looking up without indexes"):
            check(db, LOOKUPS, right)
            scans = [best_milliseconds(db, query) for query in LOOKUPS]
        with step("Creating indexes"):
            for index in INDEXES:
                db.command("sql", f"CREATE INDEX ON {index}")
                print(f"  {index}")
        with step("Looking up with indexes (best of three, before and after)"):
            check(db, LOOKUPS, right, quiet=True)
            for query, before in zip(LOOKUPS, scans, strict=True):
                after = best_milliseconds(db, query)
                print(f"  {query.name:24} {before:9.2f} ms -> {after:7.2f} ms  {before / after:7.1f}x")

        with step("Statistics"):
            check(db, STATISTICS, right)
        if args.export:
            roundtrip(db, path, None, [*DOCUMENT_COUNTS, *LOOKUPS, *STATISTICS], right)
    print("\nEvery answer is right.")


if __name__ == "__main__":
    main()
