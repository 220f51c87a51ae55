"""Copy a data set with some cells emptied, so that the examples have nulls to deal with."""

from collections.abc import Iterator
from pathlib import Path
from random import Random

from .files import TABLES, read_rows, write_rows

# The published figures depend on this seed and on the order of both the files and the columns.
SEED = 42
CHANCES = {
    "Movie": {"genres": 0.02, "title": 0.005},
    "Rating": {"timestamp": 0.03, "rating": 0.01},
    "Link": {"imdbId": 0.05, "tmdbId": 0.08},
    "Tag": {"tag": 0.05, "timestamp": 0.02},
}


def copy_with_blanks(source: Path, target: Path) -> None:
    rng = Random(SEED)
    for table in CHANCES:
        write_rows(target, table, _blanked(source, table, rng))


def _blanked(source: Path, table: str, rng: Random) -> Iterator[list[str]]:
    columns = list(TABLES[table])
    chances = [(columns.index(column), chance) for column, chance in CHANCES[table].items()]
    for number, row in enumerate(read_rows(source, table), 1):
        if len(row) != len(columns):
            raise SystemExit(f"{source}: {table} row {number} has {len(row)} cells where {len(columns)} are expected")
        for cell, chance in chances:
            if rng.random() < chance:
                row[cell] = ""
        yield row
