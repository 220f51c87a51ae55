"""One row of a result."""

from __future__ import annotations

from struct import Struct
from typing import TYPE_CHECKING, Any

from ._values import decode_columns, to_json_value
from .graph import CLASSES, Document, Edge, Vertex
from .rid import LINK, RID, rid_text

if TYPE_CHECKING:
    from .core import Database

# A page as the engine sends it: rows, the keys that hold tagged values, identities, counters, notes, and the
# result's handle. Notes are new warnings and a profile.
Row = dict[str, Any]
Notes = tuple[list[str], str]
Page = tuple[list[dict[str, Any]], tuple[str, ...], Any, bytes | None, Notes | None, int]

IDENTITY = Struct("<4q")


class Result:
    """One row: a record's properties, or the columns that were selected."""

    # Tagged values and the identity are decoded when they are asked for, which for most rows is never.
    __slots__ = ("_at", "_database", "_page", "_row", "_tagged")
    _database: Database
    _page: Page
    _at: int
    _row: dict[str, Any]
    _tagged: tuple[str, ...]

    def __repr__(self) -> str:
        rid, names = self.get_rid(), [*map(repr, self._row)]
        shown = ", ".join([*names[:3], "..."] if len(names) > 3 else names)
        return f"Result({f'rid={rid!r}, ' if rid else ''}properties=[{shown}])"

    def _decoded(self) -> dict[str, Any]:
        if self._tagged:
            decode_columns([self._row], self._tagged, self._database)
            self._tagged = ()
        return self._row

    @property
    def _identity(self) -> tuple[Any, ...] | None:
        if self._page[2] is None:
            return None
        packed, types = self._page[2]
        number, type_number, source, target = IDENTITY.unpack_from(packed, IDENTITY.size * self._at)
        return (number, *types[type_number], source, target) if number else None

    def get(self, name: str, convert_types: bool = True) -> Any:
        """Returns a column's value, or None if the row lacks it."""
        if name not in self._tagged:
            return self._row.get(name)
        if type(value := self._row.get(name)) is tuple and value[0] == LINK:
            return RID(value[1])
        return self._decoded().get(name)

    def get_raw(self, name: str) -> Any:
        """Is ``get``."""
        return self.get(name)

    def has_property(self, name: str) -> bool:
        """Reports whether the row has a column, even one that is null."""
        return name in self._row

    @property
    def property_names(self) -> list[str]:
        """The names of the row's columns."""
        return list(self._row)

    def get_property_names(self) -> list[str]:
        """Returns the names of the row's columns."""
        return list(self._row)

    def to_dict(self, convert_types: bool = True) -> dict[str, Any]:
        """Returns the row as a new dict."""
        return dict(self._decoded())

    def to_json(self) -> str:
        """Returns the row as a JSON object, with a record's @cat, @type and @rid, and an edge's @in and @out."""
        import json  # slow to import, and seldom needed

        row = self.to_dict()
        if "@rid" not in row and (identity := self._identity):
            number, type_name, category, source, target = identity
            row.update({"@cat": category, "@type": type_name, "@rid": rid_text(number)})
            if category == "e":
                row.update({"@in": rid_text(target), "@out": rid_text(source)})
        write = json.JSONEncoder(default=to_json_value, ensure_ascii=False, separators=(",", ":")).encode
        text = write(row)
        if "NaN" in text or "Infinity" in text:  # which JSON does not have
            text = write(json.loads(text, parse_constant=lambda _: None))
        return text

    def get_rid(self) -> str | None:
        """Returns the RID of the record that the row stands for, as text, or None."""
        identity = self._identity
        return None if identity is None else rid_text(identity[0])

    def get_element(self) -> Document | None:
        """Returns the record that the row stands for, or None."""
        identity, row = self._identity, self._decoded() if self._tagged else self._row
        if identity is None:
            return None
        if "@rid" in row:  # a projection, which need not have all the record's properties
            return self._database.lookup_by_rid(row["@rid"])
        if self._page[1] and isinstance(only := next(iter(row.values()), None), Document):
            return only
        return CLASSES[identity[2]](self._database, identity[1], row.copy(), identity)

    def get_vertex(self) -> Vertex | None:
        """Returns the vertex that the row stands for, or None."""
        element = self.get_element()
        return element if isinstance(element, Vertex) else None

    def get_edge(self) -> Edge | None:
        """Returns the edge that the row stands for, or None."""
        element = self.get_element()
        return element if isinstance(element, Edge) else None
