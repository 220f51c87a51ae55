"""The report of an import."""

from __future__ import annotations

from typing import Any


class ImportResult:
    """What an import did. Counters such as ``createdVertices`` are read with ``get`` or ``[]``."""

    __slots__ = ("operation", "result", "source_url", "statistics")

    def __init__(self, result: str, operation: str, source_url: str, statistics: dict[str, Any]) -> None:
        self.result = result
        self.operation = operation
        self.source_url = source_url
        self.statistics = statistics

    def to_dict(self) -> dict[str, Any]:
        return {"result": self.result, "operation": self.operation, "source_url": self.source_url, **self.statistics}

    def get(self, key: str, default: Any = None) -> Any:
        return self.to_dict().get(key, default)

    def __getitem__(self, key: str) -> Any:
        return self.to_dict()[key]

    def __repr__(self) -> str:
        return f"ImportResult({self.to_dict()!r})"
