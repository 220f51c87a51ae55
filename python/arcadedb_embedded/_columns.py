"""A result as columns, for Arrow, NumPy and pandas. The engine gathers the rows and settles each column's type."""

from __future__ import annotations

from collections.abc import Container, Iterable, Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Any

from ._arguments import listed, text, whole_number
from ._native import Handle, arrow_capsule
from ._values import PATH, RECORD, SET, decode, sent_back
from .exceptions import ArgumentError, MissingPackageError, warn
from .rid import LINK

if TYPE_CHECKING:
    from .results import ResultSet

_EXTRAS = {
    "pyvis": "draw",
    "pyarrow": "arrow",
    "pandas": "pandas",
    "polars": "polars",
    "numpy": "numpy",
    "networkx": "networkx",
    "prompt_toolkit": "console",
}


def optional(package: str) -> Any:
    try:
        return import_module(package)
    except ImportError as error:
        raise MissingPackageError(
            f"this call needs {package}; install it with: pip install 'arcadedb-embedded-go[{_EXTRAS[package]}]'"
        ) from error


def check_names(names: Iterable[str]) -> None:
    """Arrow's C interface would end a name at its first NUL."""
    for name in names:
        if "\0" in name:
            raise ArgumentError(f"the name {name!r} has a NUL character, which Arrow cannot pass on; rename it")


def _attributes(identity: tuple[Any, ...]) -> dict[str, Any]:
    number, type_name, category, source, target = identity
    ends = {"@out": (LINK, source), "@in": (LINK, target)} if category == "e" else {}
    return {"@rid": (LINK, number), "@type": type_name, **ends}


def _as_map(identity: tuple[Any, ...], properties: dict[str, Any]) -> dict[str, Any]:
    return properties | _attributes(identity)


def _fetched(results: ResultSet, attributes: bool) -> list[dict[str, Any]]:
    """Returns the unread rows of the page that has arrived, as the engine would have held them."""
    page = results._page
    rows = page[0][results._at :]
    while attributes and page[2] and results._at < len(page[0]) and (result := results.first()):
        row = result._row
        first = next(iter(row.values()), None)
        projected = "@rid" in row or (type(first) is tuple and first[0] == RECORD)
        if not projected and (identity := result._identity) and identity[2] != "d":
            row.update(_attributes(identity))
    for key in page[1]:
        for row in rows:
            value = row.get(key)
            if type(value) in (list, dict) or (type(value) is tuple and value[0] in (RECORD, PATH, SET)):
                row[key] = sent_back(value, _as_map)
    return rows


class _PlainColumns:
    def __init__(self, table: Handle) -> None:
        self._table = table

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return arrow_capsule(self._table, only_plain=True)


class Table:
    """The rows that were left of a result, which the engine holds as columns."""

    def __init__(self, results: ResultSet, batch_size: int, columns: Sequence[str] | None, attributes: bool) -> None:
        batch_size = whole_number("batch_size", batch_size, 1)
        only = [] if columns is None else [text("each of columns", name) for name in listed("columns", columns)]
        attributes = attributes or bool(only)
        self._database = results._database
        rows, keys, identities = results._page[:3]
        selected, type_name = ([], "") if rows else (list(keys), identities[1][0][0] if identities else "")
        with results._rest() as cursor:
            request = (_fetched(results, attributes), cursor, selected, only, batch_size, attributes, type_name)
            number, self._names, self._spelled = self._database._session().call("gather", request)
            self._handle = Handle(number)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        check_names(self._names)
        if names := ", ".join(map(repr, self._spelled)):
            self._spelled = []
            warn([f"no one Arrow type holds all the values in {names}, so they are given as text"])
        return arrow_capsule(self._handle, only_plain=False)

    def dataframe(self) -> Any:
        """pyarrow, if it is there, converts the columns to which it gives the same dtypes, since it is far quicker."""
        try:
            plain = optional("pyarrow").table(_PlainColumns(self._handle)).to_pandas()
        except MissingPackageError:
            plain = {}
        if list(plain) == self._names and self._names:
            return plain
        columns = self.columns(for_pandas=True, but=set(plain))
        ordered = {name: columns[name] if name in columns else plain[name] for name in self._names}
        return optional("pandas").DataFrame(ordered, copy=False)

    def columns(self, for_pandas: bool, but: Container[str] = ()) -> dict[str, Any]:
        session, numpy, columns = self._database._session(), optional("numpy"), {}
        for at, name in enumerate(self._names):
            if name in but:
                continue
            form, cells, nulls, zone = session.call("column", (self._handle.number, at))
            if type(cells) is list:
                cells = decode(cells, self._database) if nulls else cells
                if for_pandas and (name in self._spelled or not cells):  # or pandas would choose a type for them
                    cells = optional("pandas").Series(cells, dtype=object)
                columns[name] = numpy.array(cells, object) if form == "decimal" else cells
                continue
            values = numpy.frombuffer(cells, "int64" if form == "bool" else form).astype(form)
            mask = numpy.frombuffer(nulls, bool).copy() if nulls else None
            if mask is not None and values.dtype.kind in "fmM":
                values[mask] = numpy.array("nan" if form == "float64" else "NaT", form)
            elif mask is not None:
                values = _nullable(values, mask) if for_pandas else _with_nulls(values, mask)
            columns[name] = _zoned(values, zone) if zone and for_pandas else values
        return columns


def _nullable(values: Any, mask: Any) -> Any:
    arrays = optional("pandas").arrays
    return (arrays.BooleanArray if values.dtype == bool else arrays.IntegerArray)(values, mask)


def _with_nulls(values: Any, mask: Any) -> Any:
    """NumPy has no integer with a null. Floats stand in, as in ArcadeDB, but only where they are exact."""
    exact = values.dtype != bool and values.min() >= -(2**53) and values.max() <= 2**53
    filled = values.astype(float if exact else object)
    filled[mask] = None
    return filled.tolist() if values.dtype == bool else filled


def _zoned(values: Any, zone: str) -> Any:
    return optional("pandas").DatetimeIndex(values, tz="UTC").tz_convert(zone)
