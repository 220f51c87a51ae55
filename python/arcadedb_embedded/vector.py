"""Conversions that ArcadeDB's scripts use to hand arrays to Java. Here they give plain arrays."""

from __future__ import annotations

from array import array
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, NoReturn

from .exceptions import unsupported


def _items(vector: Any) -> Any:
    return vector.tolist() if hasattr(vector, "tolist") else list(vector)


def to_java_float_array(vector: Iterable[float]) -> array[float]:
    """Returns an array of 32-bit floats."""
    return array("f", _items(vector))


def to_java_int_array(vector: Iterable[int]) -> array[int]:
    """Returns an array of 32-bit integers."""
    return array("i", _items(vector))


def to_java_byte_array(vector: Iterable[int]) -> array[int]:
    """Returns an array of signed bytes, in which 255 is -1."""
    return array("b", [item - 256 if 127 < item < 256 else item for item in _items(vector)])


def to_python_array(java_vector: Iterable[float], use_numpy: bool = True) -> Any:
    """Returns a NumPy array of 32-bit floats, or a list if NumPy is not wanted or not installed."""
    if use_numpy:
        with suppress(ImportError):
            import numpy

            return numpy.array(_items(java_vector), dtype="float32")
    return list(_items(java_vector))


class VectorIndex:
    """This engine has no vector indexes."""

    def __init__(self, *_: object, **__: object) -> None:
        unsupported("VectorIndex", "vector indexes")

    def _absent(self, *_: object, **__: object) -> NoReturn:
        unsupported("VectorIndex", "vector indexes")

    find_nearest = find_nearest_by_key = find_nearest_approximate = warm_up = build_graph_now = _absent
    get_size = get_metadata = get_stats = get_quantization = _absent
