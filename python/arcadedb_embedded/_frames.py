"""Hands a DataFrame, or anything else that speaks Arrow, to the engine, which reads its memory where it is."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from itertools import repeat
from marshal import dumps
from typing import TYPE_CHECKING, Any
from uuid import UUID

from ._arguments import is_frame, wrong
from ._columns import check_names, optional
from ._native import MARSHAL_VERSION, Handle, Session, arrow_frame
from ._values import ROWS, encode_all
from .exceptions import ArgumentError, ArgumentTypeError, DataImportError

if TYPE_CHECKING:
    from .core import Database

_ANY_VALUE = {"ARROW:extension:name": "arcadedb.value"}


def _is_a(value: object, package: str, name: str) -> bool:
    return isinstance(value, getattr(sys.modules.get(package), name, ()))


def as_arrow(frame: Any, named_index: bool = True) -> Any:
    """Returns an object of Arrow's PyCapsule interface, with the frame's values as they are."""
    if _is_a(frame, "pandas", "DataFrame"):
        return _of_pandas(frame, named_index)
    if _is_a(frame, "pandas", "Series") or (_is_a(frame, "polars", "Series") and not hasattr(frame.dtype, "fields")):
        raise ArgumentTypeError("a Series is one column, and not a frame; pass its to_frame()")
    if _is_a(frame, "polars", "LazyFrame"):
        frame = frame.collect()
    if _is_a(frame, "polars", "DataFrame"):
        for name, dtype in frame.schema.items():
            if dtype == sys.modules["polars"].Object:  # which would cross as addresses
                raise ArgumentTypeError(f"the column {name!r} holds Python objects; give it one of Polars' own types")
    return frame


def _names_in(frame: Any) -> Iterator[str]:
    """Yields the names of the columns and of their fields, where the frame's package is one that tells them."""
    if _is_a(frame, "polars", "DataFrame"):
        pending = list(frame.schema.items())
        while pending:
            name, dtype = pending.pop()
            yield name
            pending += [(field.name, field.dtype) for field in getattr(dtype, "fields", ())]
            pending += [("", dtype.inner)] if hasattr(dtype, "inner") else []
    elif any(_is_a(frame, "pyarrow", kind) for kind in ("Table", "RecordBatch", "RecordBatchReader")):
        fields = list(frame.schema)
        while fields:
            field = fields.pop()
            yield field.name
            fields += map(field.type.field, range(field.type.num_fields))


def _of_pandas(frame: Any, named_index: bool) -> Any:
    pyarrow = optional("pyarrow")
    columns = [(_heading(name), cells) for name, cells in frame.items()]
    if named_index:
        taken = {None, *frame.columns}
        levels = [(name, at) for at, name in enumerate(frame.index.names) if name not in taken]
        columns[:0] = [(_heading(name), frame.index.get_level_values(at)) for name, at in levels]
    fields, arrays = [], []
    for name, cells in columns:
        array, metadata = _typed(cells), None
        if array is None:
            array, metadata = _untyped(name, cells), _ANY_VALUE
        fields.append(pyarrow.field(name, array.type, metadata=metadata))
        arrays.append(array)
    return pyarrow.Table.from_arrays(arrays, schema=pyarrow.schema(fields))


def _heading(name: object) -> str:
    heading = "_".join(str(part) for part in name if part != "") if isinstance(name, tuple) else str(name)
    try:
        heading.encode()
    except UnicodeEncodeError:
        raise ArgumentError(
            f"the column name {heading!r} has a lone surrogate, which is not Unicode; rename it"
        ) from None
    return heading


def _typed(cells: Any) -> Any:
    """Returns None where pyarrow would refuse the column, or change it: it makes 1 and 1.5 floats, and pads dicts."""
    pandas, pyarrow = optional("pandas"), optional("pyarrow")
    if isinstance(cells.dtype, pandas.CategoricalDtype):
        categories, codes = _typed(cells.dtype.categories), cells.array.codes
        if isinstance(categories, pyarrow.ChunkedArray):
            categories = categories.combine_chunks()
        indices = pyarrow.array(codes, mask=codes < 0)
        return None if categories is None else pyarrow.DictionaryArray.from_arrays(indices, categories)
    if isinstance(cells.dtype, pandas.PeriodDtype):  # which would cross as a count of periods
        cells = cells.astype("string")
    elif isinstance(cells.dtype, pandas.SparseDtype):
        return _typed(pandas.Series(cells.to_numpy()))
    elif cells.dtype == object and not _is_of_one_kind(cells.to_numpy()):
        return None
    try:
        return pyarrow.array(cells, from_pandas=True)
    except (pyarrow.ArrowException, OverflowError, UnicodeError, TypeError):
        return None


def _is_of_one_kind(objects: Any) -> bool:
    pandas = optional("pandas")
    if pandas.api.types.infer_dtype(objects, skipna=True) in ("string", "bytes", "boolean", "integer", "empty"):
        return True
    present = objects[~pandas.isna(objects)]
    kinds = set(map(type, present))
    if kinds == {optional("numpy").ndarray}:  # embeddings
        dtypes = {cell.dtype for cell in present}
        return len(dtypes) == 1 and dtypes.pop().kind in "iufb"
    return kinds in ({float}, {date})


def _untyped(name: str, cells: Any) -> Any:
    """Each cell crosses as a parameter would."""
    objects = cells.to_numpy(object, copy=True)
    objects[optional("pandas").isna(objects)] = None
    try:
        encoded = encode_all(str(cell) if isinstance(cell, UUID) else cell for cell in objects)
    except ArgumentError as error:
        raise ArgumentTypeError(f"the column {name!r}: {error}") from None
    pyarrow = optional("pyarrow")
    return pyarrow.array(list(map(dumps, encoded, repeat(MARSHAL_VERSION))), pyarrow.large_binary())


@contextmanager
def opened(frame: Any, inserted: bool = False, rows_before: int = 0) -> Iterator[list[Any]]:
    """Gives what stands for a frame in one request."""
    frame = as_arrow(frame)
    check_names(_names_in(frame))
    counts = [getattr(frame, name) for name in ("num_rows", "height") if hasattr(type(frame), name)]
    handle = arrow_frame(frame)
    try:
        yield [handle.number, inserted, rows_before, next((count for count in counts if type(count) is int), 0)]
    except DataImportError as error:
        if str(error).partition(";")[0].endswith(": KeyboardInterrupt"):  # which came while the producer ran
            raise KeyboardInterrupt from None
        raise
    finally:
        handle.release()


@contextmanager
def session_apart(db: Database) -> Iterator[Session]:
    """Gives the thread's session, and has another serve the thread meanwhile: a frame's producer may run queries."""
    own, other = db._session(), db._new_session()
    try:
        with db._using(other):
            yield own
    finally:
        other.release()


class _HeldRows(bytes):
    """A handle's number, which marshal takes for bytes. The rows last as long as any request that has it."""

    handle: Handle


def encode_frame(frame: Any) -> tuple[int, bytes]:
    """Has the engine make a list of maps of a frame, and returns what stands for that in a request."""
    with opened(frame) as described:
        handle = Handle(Session().call("frame_rows", (described,)))
    held = _HeldRows(handle.number.to_bytes(4, "little"))
    held.handle = handle
    return (ROWS, held)


def as_table(argument: str, frame: Any) -> Any:
    """Returns a whole frame as a pyarrow Table, under the rules of ``insert_dataframe``."""
    if not is_frame(frame):
        raise ArgumentTypeError(str(wrong(argument, "a DataFrame or an Arrow table", frame)))
    if _is_a(frame, "pandas", "DataFrame") and not all(isinstance(name, str) for name in frame.columns):
        raise wrong("the names of the columns", "strings", list(frame.columns))
    frame = as_arrow(frame, named_index=False)
    check_names(_names_in(frame))
    table = optional("pyarrow").table(frame)
    names = table.column_names
    if not names or len(set(names)) < len(names):
        raise wrong("the columns", "one or more, of distinct names", names)
    return table
