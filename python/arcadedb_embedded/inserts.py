"""Adding many documents at once, from rows or from columns."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from contextlib import nullcontext
from itertools import islice
from marshal import dumps
from typing import TYPE_CHECKING, Any, cast

from ._arguments import Frame, listed, text, whole_number, wrong
from ._groups import GROUP_ROWS, pack
from ._native import MARSHAL_VERSION
from ._values import encode_all, encode_list
from .exceptions import ArcadeDBError, ArgumentError, ArgumentTypeError, QueryTypeError, SchemaError

if TYPE_CHECKING:
    from .core import Database

_CALL_BYTES = 16 << 20
_SAMPLE_ROWS = 100


class Inserts:
    """The methods of Database that add many documents."""

    def insert_many(
        self, type_name: str, rows: Iterable[Mapping[str, Any]], commit_every: int = 10000, parallel: bool = False
    ) -> int:
        """Stores a document for each dict, and returns how many. ``rows`` is read a part at a time.

        After a failure, each whole batch of ``commit_every`` rows before it stays; with 0, nothing does. Inside a
        transaction, the rows are part of it.
        """
        db, name = cast("Database", self), text("the name of a type", type_name)
        if not isinstance(rows, Iterable) or isinstance(rows, (str, bytes, Mapping)):
            raise wrong("rows", "a list of dicts", rows)
        load, source, part = _Load(db, name, commit_every), iter(rows), rows if type(rows) is list else list[Any]()

        def send(start: int, stop: int) -> None:
            groups: list[bytes] = []
            for at in range(start, stop, GROUP_ROWS):
                some = part[at : min(at + GROUP_ROWS, stop)]
                if not all(some) and None in some:
                    raise wrong("each of rows", "a dict", None)
                groups += pack(name, "document", some)
            db._session().call("append", (groups,))

        with load.scope():
            if part is rows:
                load.store_all(send, len(part), part[:_SAMPLE_ROWS])
                return load.stored
            while True:
                part.clear()
                try:
                    part.extend(islice(source, _SAMPLE_ROWS))
                    wanted = load.rows_per_call(part)
                    part.extend(islice(source, wanted - len(part)))
                except Exception:
                    load.store(send, 0, len(part) - len(part) % load.batch)
                    raise
                load.store(send, 0, len(part))
                if len(part) < wanted:
                    return load.stored

    def insert_columns(self, type_name: str, columns: Any, commit_every: int = 10000, parallel: bool = False) -> int:
        """Stores a document for each row of a DataFrame, or of a dict of lists and arrays, as ``insert_many`` does.

        None, NaT and pandas' NA are null. NaN in a column of floats stays NaN.
        """
        db, name = cast("Database", self), text("the name of a type", type_name)
        if not hasattr(columns, "items"):
            raise wrong("columns", "a dict of columns, or a DataFrame", columns)
        given = [(text("the name of a column", key), _Column(key, cells)) for key, cells in columns.items()]
        lengths = {key: len(column.cells) for key, column in given}
        if len(lengths) < len(given) or len(set(lengths.values())) != 1:
            raise ArgumentError(f"columns must be one or more, of distinct names and the same length, not {lengths}")
        [count], load = set(lengths.values()), _Load(db, name, commit_every)

        def send(start: int, stop: int) -> None:
            db._session().call("append_columns", (name, {key: column.part(start, stop) for key, column in given}))

        sample = [[column.cells[at] for _, column in given] for at in range(min(count, 10))]
        with load.scope():
            load.store_all(send, count, sample)
        return count

    def insert_dataframe(self, type_name: str, df: Frame, *, batch_size: int = 10000, parallel: bool = False) -> int:
        """Is ``insert_arrow`` for a pandas or Polars DataFrame. pandas' NaN is null, and its index is left out."""
        return _insert_frame(cast("Database", self), type_name, "df", df, batch_size, parallel)

    def insert_arrow(self, type_name: str, table: Frame, *, batch_size: int = 10000, parallel: bool = False) -> int:
        """Stores a document or vertex of an existing type for each row of an Arrow table, and returns how many.

        A null is no property, and a zoned time is stored in UTC. After a failure, each whole batch of ``batch_size``
        rows before it stays. Inside a transaction, the rows are part of it.
        """
        return _insert_frame(cast("Database", self), type_name, "table", table, batch_size, parallel)


def _insert_frame(db: Database, type_name: str, argument: str, frame: Frame, batch_size: int, parallel: bool) -> int:
    from ._frames import as_table, opened

    name, batch_size = text("the name of a type", type_name), whole_number("batch_size", batch_size, 1)
    table = as_table(argument, frame)
    found = db.query("sql", "SELECT type FROM schema:types WHERE name = ?", name).first()
    kind = "document" if found is None else found.get("type")
    if kind == "edge":
        raise SchemaError(f'the type "{name}" holds edges, which need their ends; use import_edges')
    if kind == "vertex" and parallel:
        raise ArgumentError(f'parallel is for document types, and "{name}" holds vertices')
    load = _Load(db, name, batch_size, kind)

    def send(start: int, stop: int) -> None:
        with opened(table.slice(start, stop - start), inserted=True, rows_before=start) as part:
            db._session().call("import", (kind, {"frame": part}, name, {}, []))

    try:
        load.store(send, 0, table.num_rows)
    except ArcadeDBError as error:
        if not isinstance(error, QueryTypeError):
            fate = "written in your transaction, not committed" if db.is_transaction_active() else "committed"
            error.args = (f"{error}; {load.stored} rows before its batch were {fate}",)
        raise
    return load.stored


class _Load:
    """Commits many batches together, which is quicker, and after a failure finds those that came before it."""

    def __init__(self, db: Database, type_name: str, commit_every: int, kind: str = "document") -> None:
        db._require_type(type_name, kind)
        self._db, self._atomic = db, whole_number("commit_every", commit_every, 0) == 0
        self.batch = int(commit_every) or 10000
        self.stored = 0

    def scope(self) -> Any:
        return self._db.transaction() if self._atomic and not self._db.is_transaction_active() else nullcontext()

    def rows_per_call(self, sample: list[Any]) -> int:
        try:
            row_bytes = len(dumps(encode_all(sample), MARSHAL_VERSION)) // max(len(sample), 1)
        except ArgumentError:  # which storing that row will raise in its turn
            row_bytes = _CALL_BYTES
        return -(-max(_CALL_BYTES // row_bytes, _SAMPLE_ROWS) // self.batch) * self.batch

    def store_all(self, send: Callable[[int, int], None], count: int, sample: list[Any]) -> None:
        step = self.rows_per_call(sample)
        for start in range(0, count, step):
            self.store(send, start, min(count, start + step))

    def store(self, send: Callable[[int, int], None], start: int, stop: int) -> None:
        if start == stop:
            return
        try:
            send(start, stop)
            self.stored += stop - start
            return
        except ArcadeDBError:
            if stop - start <= self.batch:
                raise
        middle = start + max((stop - start) // self.batch // 2, 1) * self.batch
        self.store(send, start, middle)
        self.store(send, middle, stop)


class _Column:
    """A list, or an array whose memory crosses as it is, with the mask of its nulls."""

    def __init__(self, name: str, cells: Any) -> None:
        self.form = ""
        self.nulls: Any = None
        if isinstance(cells, (str, bytes, bytearray)) or not isinstance(cells, Iterable):
            raise ArgumentTypeError(f"the column {name!r} must be a list or an array, not {cells!r:.80}")
        if hasattr(cells, "isna"):
            cells = self._of_pandas(cells)
        elif hasattr(cells, "mask") and hasattr(cells, "filled") and cells.ndim == 1:
            cells, self.nulls = (cells.data, cells.mask) if cells.mask.ndim else (cells.data, None)
        kind = getattr(getattr(cells, "dtype", None), "kind", "")
        if kind in ("m", "c"):
            raise ArgumentTypeError(f"the column {name!r} has the dtype {cells.dtype}; convert it to Python values")
        if kind and kind in "iufbM" and cells.ndim == 1:
            self._pack(name, cells, kind)
        elif self.nulls is not None:
            self.cells = [None if null else cell for cell, null in zip(cells.tolist(), self.nulls, strict=True)]
            self.nulls = None
        elif convert := getattr(cells, "to_pylist", None) or (kind and cells.tolist):
            self.cells = convert()
        else:
            self.cells = cells if type(cells) is list else listed(f"the column {name!r}", cells)

    def _of_pandas(self, cells: Any) -> Any:
        if not hasattr(cells.dtype, "na_value") and cells.dtype.kind != "O":
            return cells.to_numpy(object if cells.dtype.kind == "m" else None)
        plain = getattr(cells.dtype, "numpy_dtype", None)
        if plain is None or plain.kind not in "iufb":
            values = cells.to_numpy(object, copy=True)
            values[cells.isna()] = None
            return values
        self.nulls = cells.isna().__array__()
        return cells.to_numpy(plain, na_value=plain.type(0))

    def _pack(self, name: str, cells: Any, kind: str) -> None:
        if kind == "u" and len(cells) and int(cells.max()) >> 63:
            raise ArgumentError(f"the column {name!r} has a value beyond the 64-bit signed range")
        self.form = {"f": "float64", "b": "bool", "M": "datetime64[us]"}.get(kind, "int64")
        if kind == "M":
            self.form = "datetime64[D]" if cells.dtype == "datetime64[D]" else self.form
            self.nulls = cells != cells if self.nulls is None else self.nulls | (cells != cells)
        self.cells = cells.astype("int64" if kind == "b" else self.form, copy=False)

    def part(self, start: int, stop: int) -> list[Any]:
        cells: Any = self.cells[start:stop]
        nulls = b"" if self.nulls is None else self.nulls[start:stop].tobytes()
        return [self.form, cells.tobytes() if self.form else encode_list(cells), nulls]
