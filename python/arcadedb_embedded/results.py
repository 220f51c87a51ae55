"""The rows that a statement returns."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from marshal import loads
from typing import TYPE_CHECKING, Any

from ._arguments import whole_number
from ._columns import Table, optional
from ._native import Handle
from ._values import decode_columns, json_native, put_moments
from .exceptions import ArgumentError, ClosedError, warn
from .progress import Setting, watching
from .row import Page, Result, Row
from .stats import Stats

if TYPE_CHECKING:
    from .core import Database
    from .display.drawing import Drawing
    from .display.result_scene import Captions


_Convert = Callable[[list[Row], tuple[str, ...], "Database"], None]

_DROPPED = Handle(0)
_BATCH_ROWS = 25_000


class FailedCursor(Handle):
    """Stands for a cursor that failed while its rows were only looked at, and keeps the error for their reader."""

    def __init__(self, error: Exception) -> None:
        super().__init__(0)
        self.error = error


class ResultSet:
    """A statement's rows, which can be read once. They arrive in pages, and do not show later writes."""

    # Database fills these in itself: a call of __init__ would be a tenth of a look-up's time.
    __slots__ = ("_at", "_begun", "_cursor", "_database", "_packed", "_page", "_progress", "_table")
    _database: Database
    _page: Page
    _packed: bytes  # only of a PackedResultSet
    _at: int
    _begun: bool  # only once a page that had rows is gone
    _cursor: Handle | None  # None once the engine has no more rows
    _progress: Setting  # only if the statement was given one
    _table: Table  # only once the rows have been streamed

    def __repr__(self) -> str:
        from .display.preview import result_text

        return result_text(self)

    def _repr_html_(self) -> str:
        from .display.markup import result_html

        return result_html(self)

    def show(self, rows: int = 20, *, width: int | None = None) -> None:
        """Shows the next rows as a table, in a notebook or on stdout, and leaves them unread."""
        from .display.output import show

        show(self, whole_number("rows", rows, 0), None if width is None else whole_number("width", width, 5))

    def draw(self, captions: Captions = None, *, limit: int = 500, height: int = 520) -> Drawing:
        """Returns a picture of up to ``limit`` vertices and edges from the rows that are left, and leaves those unread.

        ``captions`` is a property's name, a function of a record, or a dict of those by type. ``height`` is in pixels.
        """
        from .display.drawing import Drawing
        from .display.result_scene import result_scene

        return Drawing(result_scene(self, captions, whole_number("limit", limit, 1)), height)

    def _check_readable(self) -> None:
        if isinstance(self._cursor, FailedCursor):
            raise self._cursor.error
        if self._cursor is _DROPPED:
            raise ClosedError("the result was closed before all its rows were read")
        if self._cursor is not None and not self._cursor.number:
            raise ClosedError("the result ended in an error, so its remaining rows cannot be read")

    def _fetch(self, count_only: bool, moments_apart: bool = False) -> Any:
        cursor = self._cursor  # which a function of the statement may close meanwhile
        assert cursor is not None
        self._check_readable()
        try:
            session = self._database._session()
            if session.watch is not None:
                session.watch.update()
            return session.call("fetch", (cursor.number, count_only, moments_apart))
        except BaseException:
            cursor.release()
            raise

    def _watched(self) -> AbstractContextManager[None]:
        """Shows the progress of a block that reads to the end. A loop of the user's own would break into a bar."""
        return nullcontext() if self._cursor is None else watching(self._database, getattr(self, "_progress", None))

    @contextmanager
    def _rest(self) -> Iterator[int]:
        """Gives the engine's handle on the rows after this page, or 0, to a block that uses up all the rows."""
        self._check_readable()
        cursor = self._cursor
        try:
            with self._watched():
                yield 0 if cursor is None else cursor.number
        except BaseException:
            self._end(Handle(0))
            raise
        self._end(None)

    def _end(self, cursor: Handle | None) -> None:
        if self._page[0]:
            self._begun = True
        self._page, self._at, self._cursor = ([], (), None, self._page[3], self._page[4], 0), 0, cursor

    def _turn_page(self, for_list: bool = False) -> bool:
        """Loads the next page that has rows, and reports whether there was one.

        One ``for_list`` has its dates decoded already, which is far quicker, and so must be taken whole and at once.
        """
        while self._cursor is not None:
            page = self._fetch(False, for_list)
            if for_list:
                page, moments = page
                put_moments(page[0], moments)
            self._page, self._at, self._begun = page, 0, True
            if not self._page[5]:
                self._cursor = None
            if self._page[4]:
                warn(self._page[4][0])
            if self._page[0]:
                return True
        return False

    @property
    def stats(self) -> Stats:
        """What the statement wrote."""
        return Stats(self._page[3])

    @property
    def profile(self) -> str | None:
        """What each operator of a PROFILE statement did, and None for any other statement."""
        notes = self._page[4]
        return notes[1] if notes and notes[1] else None

    def __iter__(self) -> Iterator[Result]:
        # This is first() again, since a call for each row would be a third of the loop.
        database = self._database
        while self._at < len(self._page[0]) or self._turn_page():
            page = self._page
            rows, tagged, count = page[0], page[1], len(page[0])
            while self._page is page and (at := self._at) < count:
                self._at = at + 1
                result = Result()
                result._database = database
                result._page = page
                result._at = at
                result._row = rows[at]
                result._tagged = tagged
                yield result

    def __next__(self) -> Result:
        result = self.first()
        if result is None:
            raise StopIteration
        return result

    def first(self) -> Result | None:
        """Returns the next row, or None if there is none."""
        at, page = self._at, self._page
        if at == len(page[0]):
            if not self._turn_page():
                return None
            at, page = 0, self._page
        self._at = at + 1
        result = Result()
        result._database = self._database
        result._page = page
        result._at = at
        result._row = page[0][at]
        result._tagged = page[1]
        return result

    def one(self) -> Result:
        """Returns the only row. Any other number of rows is an error."""
        result = self.first()
        if result is None:
            raise ArgumentError("the query returned no results, where one was expected")
        if self.first() is not None:
            self.close()
            raise ArgumentError("the query returned multiple results, where one was expected")
        return result

    def count(self) -> int:
        """Returns the number of rows that are left, and uses them up."""
        count = len(self._page[0]) - self._at
        with self._watched():
            unread, notes = (0, None) if self._cursor is None else self._fetch(True)
        self._end(None)
        if notes:
            warn(notes[0])
        return count + int(unread)

    def to_list(self, convert_types: bool = True) -> list[dict[str, Any]]:
        """Returns the rows that are left, as dicts."""
        return self._take_all(decode_columns)

    def _take_all(self, convert: _Convert) -> list[Row]:
        if self._cursor is None:  # which spares a look-up the cost of a with
            return self._take(sys.maxsize, convert)
        try:
            with self._watched():
                return self._take(sys.maxsize, convert)
        except BaseException:
            # Rows are lost, and those in hand may be half decoded.
            if self._at < len(self._page[0]) or (self._cursor is not None and self._cursor.number):
                self._end(Handle(0))
            raise

    def _take(self, most: int, convert: _Convert) -> list[Row]:
        rows: list[Row] = []
        for_list = most == sys.maxsize and convert is decode_columns
        while len(rows) < most and (self._at < len(self._page[0]) or self._turn_page(for_list)):
            taken = self._page[0][self._at : self._at + most - len(rows)]
            self._at += len(taken)
            convert(taken, self._page[1], self._database)
            rows += taken
        return rows

    def iter_dicts(self, convert_types: bool = True) -> Iterator[Row]:
        """Yields the rows that are left, as dicts."""
        while self._at < len(self._page[0]) or self._turn_page():
            page = self._page
            rows, tagged, count = page[0], page[1], len(page[0])
            while self._page is page and (at := self._at) < count:
                self._at = at + 1
                if tagged:
                    decode_columns([rows[at]], tagged, self._database)
                yield rows[at]

    def iter_chunks(self, size: int = 1000, convert_types: bool = True) -> Iterator[list[Row]]:
        """Yields the rows that are left as lists of up to ``size`` dicts."""
        return iter(partial(self._take, max(whole_number("size", size, 0), 1), decode_columns), [])

    def to_json_list(self, batch_size: int = 10000) -> list[Row]:
        """Is ``to_list`` with JSON's types only: dates are milliseconds since 1970, and records their properties."""
        whole_number("batch_size", batch_size, 1)
        return self._take_all(_make_json_native)

    def iter_json_batches(self, batch_size: int = 10000) -> Iterator[list[Row]]:
        """Yields the rows of ``to_json_list`` in lists of up to ``batch_size``."""
        return iter(partial(self._take, whole_number("batch_size", batch_size, 1), _make_json_native), [])

    def to_columns(self, batch_size: int = _BATCH_ROWS, columns: Sequence[str] | None = None) -> dict[str, Any]:
        """Returns the rows that are left by column: NumPy arrays of numbers and times, and lists of the rest.

        ``columns`` picks some, and otherwise there is one for each name that any row has.
        """
        optional("numpy")
        return Table(self, batch_size, columns, attributes=False).columns(for_pandas=False)

    def to_dataframe(self, convert_types: bool = True) -> Any:
        """Returns the rows that are left as a pandas DataFrame."""
        optional("pandas")
        return Table(self, _BATCH_ROWS, None, attributes=True).dataframe()

    def to_arrow(self, batch_size: int = _BATCH_ROWS, columns: Sequence[str] | None = None) -> Any:
        """Returns the rows that are left as a pyarrow Table, in batches of ``batch_size``."""
        return optional("pyarrow").table(Table(self, batch_size, columns, attributes=True))

    def to_polars(self, columns: Sequence[str] | None = None) -> Any:
        """Returns the rows that are left as a Polars DataFrame."""
        return optional("polars").DataFrame(Table(self, _BATCH_ROWS, columns, attributes=True))

    def to_networkx(self) -> Any:
        """Returns the vertices and edges that are anywhere in the rows left, as a MultiDiGraph keyed by RID."""
        from ._networkx import to_networkx

        return to_networkx(self)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """Hands the rows that are left to any reader of Arrow. They are kept until close(), since some ask twice."""
        if not hasattr(self, "_table"):
            self._table = Table(self, _BATCH_ROWS, None, attributes=True)
        return self._table.__arrow_c_stream__()

    def close(self) -> None:
        """Drops the rows that are left. A result that is read to its end, or forgotten, closes by itself."""
        self._end(None if self._cursor is None and self._at == len(self._page[0]) else _DROPPED)
        if hasattr(self, "_table"):
            del self._table

    def __enter__(self) -> ResultSet:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class PackedResultSet(ResultSet):
    """The result of a write, which a loop seldom reads. It becomes a ResultSet when it is first used."""

    __slots__ = ()

    def __getattr__(self, name: str) -> Any:
        if name == "_packed":  # of a copy that is still being made
            raise AttributeError(name)
        self._page, self._at, self._cursor = loads(self._packed), 0, None
        self.__class__ = ResultSet  # type: ignore[assignment]
        return getattr(self, name)


def _make_json_native(rows: list[Row], keys: tuple[str, ...], database: Database) -> None:
    for key in keys:
        for row in rows:
            if key in row:
                row[key] = json_native(row[key], database)
