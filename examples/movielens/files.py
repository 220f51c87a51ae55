"""The four CSV files of a MovieLens data set, and how to read and write them."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

# Document type -> column -> property type, in the files' own column order.
TABLES = {
    "Movie": {"movieId": "INTEGER", "title": "STRING", "genres": "STRING"},
    "Rating": {"userId": "INTEGER", "movieId": "INTEGER", "rating": "FLOAT", "timestamp": "LONG"},
    # imdbId is text because its leading zeros are part of the identifier.
    "Link": {"movieId": "INTEGER", "imdbId": "STRING", "tmdbId": "INTEGER"},
    "Tag": {"userId": "INTEGER", "movieId": "INTEGER", "tag": "STRING", "timestamp": "LONG"},
}


def csv_path(folder: Path, table: str) -> Path:
    return folder / f"{table.lower()}s.csv"


def read_rows(folder: Path, table: str) -> Iterator[list[str]]:
    """Stream a file's rows, without its header. An empty cell stands for null."""
    path = csv_path(folder, table)
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = csv.reader(file)
        if next(rows, None) != list(TABLES[table]):
            raise SystemExit(f"{path} does not start with the header {','.join(TABLES[table])}")
        yield from filter(None, rows)


def write_rows(folder: Path, table: str, rows: Iterable[Sequence[object]]) -> None:
    with csv_path(folder, table).open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(TABLES[table])
        writer.writerows(rows)


def missing_files(folder: Path) -> list[str]:
    return [path.name for table in TABLES if not (path := csv_path(folder, table)).is_file()]


def fingerprint(folder: Path) -> str:
    """Text that changes when one of the files does, and costs no reading."""
    stats = (csv_path(folder, table).stat() for table in TABLES)
    return " ".join(f"{stat.st_size}@{stat.st_mtime_ns}" for stat in stats)
