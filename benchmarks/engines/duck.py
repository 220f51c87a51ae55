"""DuckDB: plain tables, with joins where the others walk."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import duckdb
from workloads import Question, Table

from . import Row
from .sqlite import SQLite

TYPES = {"LONG": "BIGINT", "STRING": "VARCHAR"}


class DuckDB(SQLite):
    def __init__(self, folder: Path) -> None:
        self.connection = duckdb.connect(folder / "db")

    def load(self, tables: Sequence[Table], data: Path) -> None:
        for table in tables:
            columns = {column: TYPES.get(kind, kind) for column, kind in table.columns.items()}
            source = f"read_csv(?, header = true, auto_detect = false, columns = {columns})"
            if table.file.endswith(".jsonl"):
                source = f"read_json(?, format = 'newline_delimited', columns = {columns})"
            self.connection.execute(f"CREATE TABLE {table.name} AS FROM {source}", [str(data / table.file)])

    def fetch(self, question: Question, dialect: str, text: str) -> list[Row]:
        if question.many:
            return self.arrow(dialect, text).rename_columns(question.columns).to_pylist()
        return super().fetch(question, dialect, text)

    def arrow(self, dialect: str, text: str) -> Any:
        return self.connection.sql(text).to_arrow_table()
