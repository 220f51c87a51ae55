"""Lists the public names of whichever arcadedb_embedded is installed, with their parameters.

Run it with the Python of the JVM package to record cases/signatures.txt.
"""

import enum
import importlib
import inspect
import pkgutil
from collections.abc import Iterator

import arcadedb_embedded


def parameters(function) -> list[str]:
    """Each as `name` or `name=default`, with `*` before one that can only be given by name."""
    stars = {"VAR_POSITIONAL": "*args", "VAR_KEYWORD": "**kwargs"}
    return [
        stars.get(p.kind.name)
        or "*" * (p.kind is p.KEYWORD_ONLY) + p.name + (f"={p.default!s}" * (p.default is not p.empty))
        for p in inspect.signature(function).parameters.values()
        if p.name != "self"
    ]


def lines() -> Iterator[str]:
    yield from arcadedb_embedded.__all__
    for found in pkgutil.iter_modules(arcadedb_embedded.__path__):
        module = importlib.import_module(f"arcadedb_embedded.{found.name}")
        for name, item in vars(module).items():
            if "_" in (found.name[0], name[0]) or getattr(item, "__module__", None) != module.__name__:
                continue
            path = f"{found.name}.{name}"
            if inspect.isfunction(item):
                yield " ".join([path, *parameters(item)])
            elif issubclass(item, enum.Enum):
                yield from (f"{path}.{member}" for member in item.__members__)
            else:
                for member in vars(item):
                    if member[0] != "_" or (member == "__init__" and name in ("DatabaseFactory", "ImportResult")):
                        method = getattr(item, member)
                        yield " ".join([f"{path}.{member}", *(parameters(method) if callable(method) else ())])


if __name__ == "__main__":
    print(*lines(), sep="\n")
