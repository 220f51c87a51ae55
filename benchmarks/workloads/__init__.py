"""Data sets and the questions asked of them, described once for every engine."""

import csv
import re
from collections.abc import Iterator, Mapping, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from movielens.queries import Query

# The dialects. Kuzu's falls back to Cypher, and DuckDB and SQLite share theirs.
SQL, CYPHER, KUZU_CYPHER, RELATIONAL = "sql", "opencypher", "kuzu", "relational"

CLEAN, RESEEDED, SHUFFLED, STRING_KEYS = "clean", "another seed", "shuffled rows", "string keys"
UNDECLARED, PIECEMEAL, CHURNED = "undeclared properties", "small transactions", "5% updated, 5% deleted"
VARIANTS = (RESEEDED, SHUFFLED, STRING_KEYS, UNDECLARED, PIECEMEAL, CHURNED)


class Table(NamedTuple):
    """A CSV file of vertices if it has a key, of edges if it has ends, and otherwise of documents."""

    name: str
    file: str
    columns: dict[str, str]
    key: str = ""
    ends: tuple[tuple[str, str], ...] = ()  # the type of each, and its column here
    label: str = ""  # where it is not the name: the type, for the engines in which files can share one
    parent: str = ""
    redundant: bool = False  # it repeats other files, for the engines that have no subtypes or no implied vertices

    @property
    def type(self) -> str:
        return self.label or self.name

    @property
    def properties(self) -> dict[str, str]:
        return {name: kind for name, kind in self.columns.items() if name not in {end[1] for end in self.ends}}

    def rows(self, folder: Path) -> Iterator[list[Any]]:
        """For the engines that cannot read the file themselves."""
        converters = [{"STRING": str, "FLOAT": float, "DOUBLE": float}.get(kind, int) for kind in self.columns.values()]
        with (folder / self.file).open(encoding="utf-8", newline="") as file:
            next(lines := csv.reader(file))
            yield from ([convert(cell) for convert, cell in zip(converters, line, strict=True)] for line in lines)


class Question(NamedTuple):
    """`texts` has the phrasings in each dialect, where <1> is the key 1. A top N is by one column, descending."""

    name: str
    columns: tuple[str, ...]
    texts: Mapping[str, Sequence[str]]
    order_by: str = ""
    descending: bool = True
    many: bool = False  # it has so many rows that the peers are quicker through Arrow
    as_arrow: bool = False  # it has so many that nobody would want dicts
    then: str = ""  # for a statement that writes, the question that tells what it did

    @property
    def query(self) -> Query:
        return Query(self.name, "", self.columns, order_by=self.order_by, descending=self.descending)


class Workload(NamedTuple):
    tables: Sequence[Table]
    questions: Sequence[Question]
    keys: Sequence[str]  # the columns that hold keys
    churn: Mapping[str, Sequence[str]]  # in Cypher or SQL, and the same for tables
    string_keys: bool = False

    def question(self, name: str) -> Question:
        return next(question for question in self.questions if question.name == name)

    def phrasings(self, question: Question, dialects: Sequence[str]) -> list[tuple[str, str]]:
        texts = {KUZU_CYPHER: question.texts.get(CYPHER, ())} | dict(question.texts)
        key = r"'k\1'" if self.string_keys else r"\1"
        return [(each, re.sub(r"<(\d+)>", key, text)) for each in dialects for text in texts.get(each, ())]


def module_of(name: str) -> Any:
    """Each has WORKLOAD, and generate(folder, size, seed)."""
    return import_module(f"{__name__}.{name}")


def workload(name: str, variant: str) -> Workload:
    plain: Workload = module_of(name).WORKLOAD
    if variant != STRING_KEYS:
        return plain
    tables = [
        table._replace(columns={name: "STRING" if name in plain.keys else kind for name, kind in table.columns.items()})
        for table in plain.tables
    ]
    return plain._replace(tables=tables, string_keys=True)
