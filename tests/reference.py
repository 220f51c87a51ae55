"""Writes docs/api.md from the package's signatures and docstrings."""

import inspect
from pathlib import Path

import arcadedb_embedded as arcadedb

PAGE = Path(__file__).resolve().parents[1] / "docs/api.md"
HEAD = """# API reference

Generated from the docstrings by `python tests/reference.py`. [The Python API](python.md) explains values,
transactions and errors, and the objects of a schema.
"""
FUNCTIONS = ["create_database", "open_database", "restore_database", "database_exists", "export_to_csv"]
CLASSES = [
    *("Database", "ResultSet", "Result", "Document", "Vertex", "Edge", "Path", "RID", "Schema", "VectorIndex"),
    *("GraphBatch", "AsyncExecutor", "ImportResult", "Progress"),
]


def entry(name, member):
    if not isinstance(member, property):
        signature = inspect.signature(member)
        given = [p.replace(annotation=p.empty) for p in signature.parameters.values() if p.name != "self"]
        name += str(signature.replace(parameters=given, return_annotation=signature.empty))
    return f"| `{name}` | {prose(member)} |"


def prose(member):
    return " ".join((member.__doc__ or "").split()).replace("``", "`").replace("|", "\\|")


def table(members):
    return ["", "| Member | Does |", "|---|---|", *(entry(*member) for member in members)] if members else []


def members_of(cls):
    """Leaves out what comes from a class that has a section of its own, or from Python."""
    bases = [base for base in cls.__mro__[1:] if base.__name__ not in CLASSES and "arcadedb" in base.__module__]
    return [
        (name, member)
        for owner in (cls, *bases)
        for name, member in vars(owner).items()
        if name[0] != "_" and (inspect.isfunction(member) or isinstance(member, property))
    ]


def render():
    lines = [HEAD, "## Functions", *table([(name, getattr(arcadedb, name)) for name in FUNCTIONS])]
    for name in CLASSES:
        cls = getattr(arcadedb, name)
        lines += ["", f"## {name}", "", prose(cls), *table(members_of(cls))]
    return "\n".join([*lines, ""])


if __name__ == "__main__":
    PAGE.write_text(render(), "utf-8")
