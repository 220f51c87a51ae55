"""The rows that a statement returns."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from ._native import Handle
from ._values import decode_columns, to_json_value
from .exceptions import ArgumentError, ClosedError
from .graph import Document, Edge, Vertex, wrap
from .rid import rid_text

if TYPE_CHECKING:
    from .core import Database

_new = object.__new__


class Result:
    """One row: a record's properties, or the columns that were selected."""

    __slots__ = ("_database", "_identity", "_row")
    _database: Database
    _identity: tuple[Any, ...] | None
    _row: dict[str, Any]

    def __repr__(self) -> str:
        return f"Result(rid={self.get_rid()!r}, properties={self.property_names!r})"

    def get(self, name: str, convert_types: bool = True) -> Any:
        """Returns a column's value, or None if the row lacks it."""
        return self._row.get(name)

    def has_property(self, name: str) -> bool:
        return name in self._row

    @property
    def property_names(self) -> list[str]:
        return list(self._row)

    def get_property_names(self) -> list[str]:
        return list(self._row)

    def to_dict(self, convert_types: bool = True) -> dict[str, Any]:
        return dict(self._row)

    def to_json(self) -> str:
        """Returns the row as a JSON object, with a record's @cat, @type and @rid, and an edge's @in and @out."""
        import json  # slow to import, and seldom needed

        row = dict(self._row)
        if self._identity is not None:
            number, type_name, category, *ends = self._identity
            row.update({"@cat": category, "@type": type_name, "@rid": rid_text(number)})
            row.update(zip(("@out", "@in"), map(rid_text, ends), strict=False))
        return json.dumps(row, default=to_json_value, ensure_ascii=False, separators=(",", ":"))

    def get_rid(self) -> str | None:
        """Returns the RID of the record that the row stands for, as text, or None."""
        return None if self._identity is None else rid_text(self._identity[0])

    def get_element(self) -> Document | None:
        """Returns the record that the row stands for, or None."""
        if self._identity is None:
            return None
        if "@rid" in self._row:  # a projection, which need not have all the record's properties
            return self._database.lookup_by_rid(self._row["@rid"])
        only = next(iter(self._row.values()), None)
        return only if isinstance(only, Document) else wrap(self._database, self._identity, dict(self._row))

    def get_vertex(self) -> Vertex | None:
        element = self.get_element()
        return element if isinstance(element, Vertex) else None

    def get_edge(self) -> Edge | None:
        element = self.get_element()
        return element if isinstance(element, Edge) else None


class ResultSet:
    """A statement's rows, which can be read once. They arrive in pages, and do not show later writes."""

    # Database fills these in itself: a call of __init__ would be a tenth of a look-up's time.
    __slots__ = ("_at", "_cursor", "_database", "_identities", "_rows")
    _database: Database
    _rows: list[dict[str, Any]]
    _identities: list[tuple[Any, ...] | None] | None
    _at: int
    _cursor: Handle | None  # None once the engine has no more rows

    def _fetch(self, count_only: bool) -> Any:
        assert self._cursor is not None
        if not self._cursor.number:
            raise ClosedError("the result ended in an error, so its remaining rows cannot be read")
        try:
            return self._database._session().call("fetch", (self._cursor.number, count_only))
        except BaseException:
            self._cursor.release()
            raise

    def _turn_page(self) -> bool:
        """Loads the next page that has rows, and reports whether there was one."""
        while self._cursor is not None:
            self._rows, tagged, self._identities, more = self._fetch(False)
            self._at = 0
            if not more:
                self._cursor = None
            decode_columns(self._rows, tagged, self._database)
            if self._rows:
                return True
        return False

    def __iter__(self) -> Iterator[Result]:
        return self

    def __next__(self) -> Result:
        at = self._at
        if at == len(self._rows):
            if not self._turn_page():
                raise StopIteration
            at = 0
        self._at = at + 1
        result = _new(Result)
        result._database = self._database
        result._row = self._rows[at]
        result._identity = self._identities and self._identities[at]  # type: ignore[assignment]
        return result

    def first(self) -> Result | None:
        """Returns the next row, or None if there is none."""
        return next(self, None)

    def one(self) -> Result:
        """Returns the only row. Any other number of rows is an error."""
        result = next(self, None)
        if result is None:
            raise ArgumentError("the query returned no results, where one was expected")
        if next(self, None) is not None:
            self.close()
            raise ArgumentError("the query returned multiple results, where one was expected")
        return result

    def count(self) -> int:
        """Returns the number of rows that are left, and uses them up."""
        count = len(self._rows) - self._at + (0 if self._cursor is None else int(self._fetch(True)))
        self.close()
        return count

    def to_list(self, convert_types: bool = True) -> list[dict[str, Any]]:
        """Returns the rows that are left, as dicts."""
        rows = self._rows[self._at :]
        while self._turn_page():
            rows += self._rows
        self._at = len(self._rows)
        return rows

    def close(self) -> None:
        """Drops the rows that are left. A result that is read to its end, or forgotten, closes by itself."""
        self._rows, self._at, self._cursor = [], 0, None

    def __enter__(self) -> ResultSet:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
