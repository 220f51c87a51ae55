"""ArcadeDB's conversions between Java's values and Python's. Here values are always Python's."""

from __future__ import annotations

from array import array
from math import isfinite
from typing import Any

from ._arguments import wrong


def convert_java_to_python(value: Any) -> Any:
    """Returns the value, with the arrays of ``to_java_float_array`` and its like as lists."""
    return value.tolist() if isinstance(value, array) else value


def convert_python_to_java(value: Any) -> Any:
    """Returns the value."""
    return value


def json_bulk_scalar_ok(value: Any) -> bool:
    """Reports whether a value is a scalar that JSON carries unchanged."""
    if isinstance(value, str):
        return value.encode(errors="ignore").decode() == value
    if isinstance(value, int):
        return -(2**63) <= value < 2**63
    return value is None or (isinstance(value, float) and isfinite(value))


def json_bulk_dumps(rows: Any) -> str:
    """Returns rows as JSON, unless that would change a value."""
    import json  # slow to import, and seldom needed

    text, pending = json.dumps(rows, allow_nan=False), [rows]
    while pending:
        value = pending.pop()
        if isinstance(value, dict) and all(isinstance(key, str) for key in value):
            pending += [*value, *value.values()]
        elif isinstance(value, (list, tuple)):
            pending += value
        elif not json_bulk_scalar_ok(value):
            raise wrong("each value", "one that JSON carries unchanged", value)
    return text
