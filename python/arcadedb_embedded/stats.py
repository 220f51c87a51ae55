"""What a statement or a script wrote."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from struct import Struct

_COUNTERS = Struct("<11q")


class Stats(Mapping[str, int]):
    """Counters with the names of the Neo4j driver's, as attributes and as items. Documents count as nodes."""

    # In the engine's order.
    nodes_created: int
    nodes_deleted: int
    relationships_created: int
    relationships_deleted: int
    properties_set: int
    labels_added: int
    labels_removed: int
    indexes_added: int
    indexes_removed: int
    constraints_added: int
    constraints_removed: int

    system_updates = 0
    contains_system_updates = False

    def __init__(self, packed: bytes | None) -> None:
        vars(self).update(zip(Stats.__annotations__, _COUNTERS.unpack(packed or bytes(_COUNTERS.size)), strict=True))

    @property
    def contains_updates(self) -> bool:
        return any(self.values())

    def __getitem__(self, name: str) -> int:
        if name in ("contains_updates", "system_updates", "contains_system_updates"):
            return getattr(self, name)  # type: ignore[no-any-return]
        return int(vars(self)[name])

    def __iter__(self) -> Iterator[str]:
        return iter(vars(self))

    def __len__(self) -> int:
        return len(vars(self))

    def __repr__(self) -> str:
        return f"Stats({', '.join(f'{name}={count}' for name, count in self.items() if count)})"
