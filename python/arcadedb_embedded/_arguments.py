"""Checks of the arguments that the engine does not see as they were given, so that each mistake is an ArgumentError."""

from __future__ import annotations

import operator
import os
from collections.abc import Iterable, Mapping
from typing import Any, Protocol, TypeVar

from .exceptions import ArgumentError


class ArrowStream(Protocol):
    def __arrow_c_stream__(self, requested_schema: Any = None) -> object: ...


class ArrowArray(Protocol):
    def __arrow_c_array__(self, requested_schema: Any = None) -> tuple[object, object]: ...


Path = str | os.PathLike[str]
Sources = Path | Iterable[Path]
Frame = ArrowStream | ArrowArray
_T = TypeVar("_T")


def wrong(name: str, wanted: str, value: object) -> ArgumentError:
    return ArgumentError(f"{name} must be {wanted}, not {value!r:.80}")


def text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise wrong(name, "a string", value)
    return str.__str__(value)  # marshal takes no subclass


def whole_number(name: str, value: Any, least: int) -> int:
    if not hasattr(type(value), "__index__") or value < least:
        raise wrong(name, f"a whole number of at least {least}", value)
    return int(operator.index(value))


def duration(name: str, value: Any) -> float:
    if not hasattr(type(value), "__float__") or not 0 <= value < 1e9:
        raise wrong(name, "a number from 0 to 1e9", value)
    return float(value)


def function(name: str, value: _T) -> _T:
    if not callable(value):
        raise wrong(name, "a function", value)
    return value


def mapping(name: str, value: Mapping[str, _T] | None) -> dict[str, _T]:
    if value is not None and not isinstance(value, Mapping):
        raise wrong(name, "a dict", value)
    return dict(value or {})


def listed(name: str, values: Iterable[_T]) -> list[_T]:
    """Refuses a string or a dict too, whose letters or keys would be taken for the items."""
    if not isinstance(values, Iterable) or isinstance(values, (str, bytes, Mapping)):
        raise wrong(name, "a list", values)
    return list(values)


def path_text(name: str, path: Path) -> str:
    if not isinstance(path, (str, os.PathLike)) or path == "":
        raise wrong(name, "a path", path)
    return text(name, os.path.expanduser(os.fsdecode(path)))


def path_texts(name: str, paths: Any) -> list[str]:
    """Takes one path or several."""
    several = isinstance(paths, Iterable) and not isinstance(paths, (str, bytes, os.PathLike, Mapping))
    return [path_text(name, path) for path in (paths if several else [paths])]


def is_frame(value: object) -> bool:
    """Tells what speaks Arrow, or can be made to. It asks the class, since a frame's columns pass for attributes."""
    kind = type(value)
    speaks = hasattr(kind, "__arrow_c_stream__") or hasattr(kind, "__arrow_c_array__")
    return speaks or (kind.__name__ in ("DataFrame", "LazyFrame") and kind.__module__.startswith(("pandas", "polars")))


def flag(name: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise wrong(name, "True or False", value)
    return value


def flush_mode(name: str, mode: str) -> str:
    if mode not in ("no", "yes_nometadata", "yes_full"):
        raise wrong(name, "'no', 'yes_nometadata' or 'yes_full'", mode)
    return mode


def memory_size(size: int | str) -> int:
    """Reads a number of bytes, or text such as "8g" or "512MB", in powers of 1024."""
    spelled = str(size).strip().lower().removesuffix("ib").removesuffix("b")
    scale = 1024 ** ("kmgt".find(spelled[-1:] or " ") + 1)
    try:
        count = int(float(spelled[:-1] if scale > 1 else spelled) * scale)
    except (ValueError, OverflowError):
        count = 0
    if not 16 << 20 <= count < 1 << 60:
        raise wrong("a memory limit", "16 MB or more, as in '512MB' or '8g'", size)
    return count


def quoted(name: str) -> str:
    """Spells a type's name so that it stays one name in a statement."""
    return "`" + text("the name of a type", name).replace("`", "``") + "`"


_statements: dict[tuple[str, str], str] = {}


def about_type(template: str, name: str) -> str:
    """Puts a type's name in a statement, and remembers the outcome for the loops that ask again."""
    try:
        return _statements[template, name]
    except (KeyError, TypeError):
        if len(_statements) > 1000:
            _statements.clear()
        statement = template.format(quoted(name))
        _statements[template, name] = statement
        return statement
