"""The console's own commands. Each ends with its line, or at a semicolon."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from ..core import database_exists, open_database
from ..exceptions import ArgumentError, SchemaError, StorageError, UnsupportedError
from .arguments import FORMATS, LANGUAGES
from .messages import printable_lines
from .output import print_table

if TYPE_CHECKING:
    from .shell import Shell

HELP = """Statements, in SQL or Cypher, end with a semicolon. These commands need none:

  CREATE DATABASE path         make a database, and open it
  CONNECT path [READ_ONLY]     open one; :memory: is a scratch database
  CLOSE                        close it
  DROP DATABASE path           delete one
  LIST DATABASES [folder]      show those in a folder
  INFO TYPES                   show the types
  INFO TYPE name               show a type's properties and indexes
  INFO TRANSACTION             say whether one is open
  BEGIN, COMMIT, ROLLBACK      group statements; otherwise each commits by itself
  LOAD path                    run a script
  :param name => value         set $name for Cypher, and :name for SQL
  SET language = auto          or sql or cypher
  SET format = table           or lines, csv, json or jsonl
  SET limit = 40               the most rows of a table, or 0 for all
  SET maxWidth = 0             of a table, or 0 for the terminal's
  SET timer = on               or off
  SET                          show the settings
  HELP, EXIT

Tab completes, Ctrl-R searches the history, Ctrl-C stops a statement or clears the line, and Ctrl-D leaves."""


class Leave(Exception):
    """Raised by EXIT."""


def _path(text: str) -> str:
    if text.lower().startswith("remote:"):
        raise UnsupportedError("this engine has no server to connect to; give the path of a database's folder")
    if not text:
        raise ArgumentError("the command needs a path")
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"`" else text.removeprefix("local:")


def _create(shell: Shell, operand: str) -> None:
    if database_exists(path := _path(operand)):
        raise StorageError(f"there is a database in {path} already; open it with CONNECT")
    shell.connect(path, create=True)


def _connect(shell: Shell, operand: str) -> None:
    path, *mode = re.split(r"(?i)\s+(read_only|read_write)$", operand)
    read_only = mode[0].lower() == "read_only" if mode else getattr(shell.options, "read_only", False)
    if (path := _path(path)) != ":memory:" and not database_exists(path):  # before the one that is open is closed
        raise StorageError(f"there is no database in {path}; make one with CREATE DATABASE")
    shell.connect(path, read_only=read_only)


def _drop(shell: Shell, operand: str) -> None:
    if getattr(shell.options, "read_only", False):
        raise ArgumentError("--read-only allows no DROP DATABASE")
    if (
        database_exists(path := _path(operand))
        and shell.database
        and os.path.samefile(os.path.expanduser(path), shell.db._path)
    ):
        shell.disconnect()
    open_database(path).drop()


def _list(_: Shell, operand: str) -> None:
    folder = os.path.expanduser(_path(operand or os.curdir))
    found = [name for name in sorted(os.listdir(folder)) if database_exists(os.path.join(folder, name))]
    print_table([{"database": name} for name in found], ["database"])


def _types(shell: Shell, _: str) -> None:
    rows = [
        {
            **{name: row[name] for name in ("name", "type", "records")},
            "parents": ", ".join(row["parentTypes"]) or None,
            "properties": ", ".join(declared["name"] for declared in row["properties"]) or None,
            "indexes": ", ".join(index["name"] for index in row["indexes"]) or None,
        }
        for row in shell.db.query("sql", "SELECT FROM schema:types").to_list()
    ]
    rows = [{name: cell for name, cell in row.items() if cell is not None} for row in rows]
    print_table(rows, ["name", "type", "records", "parents", "properties", "indexes"])


def _type(shell: Shell, operand: str) -> None:
    name = operand.strip("`")
    found = shell.db.query("sql", "SELECT FROM schema:types WHERE name = ?", name).to_list()
    if not found:
        raise SchemaError(f"there is no type {name!r}; INFO TYPES lists them")
    parents = f", extends {', '.join(found[0]['parentTypes'])}" if found[0]["parentTypes"] else ""
    print(printable_lines(f"{name}: {found[0]['type']} type{parents}, records: {found[0]['records']:,}"))
    rows = [{key: cell for key, cell in declared.items() if cell != {}} for declared in found[0]["properties"]]
    declared = {row["name"] for row in rows}
    rows += [{"name": key, "type": "(undeclared)"} for key in sampled_properties(shell, name) if key not in declared]
    print_table(rows)
    print_table([{"index": i["name"], "type": i["type"], "unique": i["unique"]} for i in found[0]["indexes"]])


def quoted(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


def sampled_properties(shell: Shell, type_name: str) -> list[str]:
    """Returns the properties of a type's first records, since a schema need not declare them."""
    rows = shell.db.query("sql", f"SELECT FROM {quoted(type_name)} LIMIT 64")
    return list(dict.fromkeys(name for row in rows for name in row.property_names))


def _transaction(shell: Shell, _: str) -> None:
    print("A transaction is open." if shell.in_transaction else "No transaction is open: each statement commits.")


def _choice(name: str, given: str, choices: tuple[str, ...]) -> str:
    if given not in choices:
        raise ArgumentError(f"{name} is one of {', '.join(choices)}, and not {given!r}")
    return given


def _switch(name: str, given: str) -> bool:
    return _choice(name, given, ("on", "off", "true", "false")) in ("on", "true")


def _number(name: str, given: str) -> int:
    if not re.fullmatch(r"-1|\d{1,18}", given):
        raise ArgumentError(f"{name} is a whole number, and not {given!r}")
    return max(int(given), 0)


def _set(shell: Shell, operand: str) -> None:
    name, given, *_ = *re.split(r"\s*=\s*|\s+", operand.lower(), maxsplit=1), ""
    given, output = given.strip("'\""), shell.output
    if not name:
        settings = {"language": shell.language or "auto", "format": output.format, "limit": output.max_rows}
        print_table([{**settings, "maxWidth": output.width, "timer": "on" if shell.timer else "off"}])
    elif name == "language":
        shell.language = LANGUAGES[_choice(name, given, tuple(LANGUAGES))]
    elif name in ("format", "mode"):
        output.format = _choice(name, given, FORMATS)
    elif name == "expandresultset":
        output.format = "lines" if _switch(name, given) else "table"
    elif name == "limit":
        output.max_rows = _number(name, given)
    elif name == "maxwidth":
        output.width = _number(name, given)
    elif name == "timer":
        shell.timer = _switch(name, given)
    elif name not in ("verbose", "transactionbatchsize", "maxmultivalueentries"):  # ArcadeDB's, with nothing to tune
        raise ArgumentError(f"{name!r} is not a setting; these are: language, format, limit, maxWidth and timer")


def _control(action: str) -> Callable[[Shell, str], None]:
    def run(shell: Shell, _: str) -> None:
        shell.changes += 1
        getattr(shell.db, action)()

    return run


def _leave(_shell: Shell, _operand: str) -> None:
    raise Leave


def _unknown(_: Shell, operand: str) -> None:
    raise ArgumentError(f"there is no such command{f': {operand}' if operand else ''}; HELP lists them")


_ALONE = r"(?=[ \t]*(?:[;\r\n]|\Z))"

# A path may hold what starts a comment or a string, so these are matched as text. Those with a dot are DuckDB's.
_COMMANDS: dict[str, Callable[[Shell, str], None]] = {
    r"create[ \t]+database\b": _create,
    r"connect\b|\.open\b": _connect,
    r"close" + _ALONE: lambda shell, _: shell.disconnect(),
    r"drop[ \t]+database\b": _drop,
    r"list[ \t]+databases\b": _list,
    r"info[ \t]+types\b|\.tables\b|[.:]schema" + _ALONE: _types,
    r"info[ \t]+type\b|\.schema\b": _type,
    r"info[ \t]+transaction\b": _transaction,
    r"begin" + _ALONE: _control("begin"),
    r"commit(?:[ \t]+retry[ \t]+\d+)?" + _ALONE: _control("commit"),  # with no other writer, it needs no retry
    r"rollback" + _ALONE: _control("rollback"),
    r"load\b(?!\s+csv(?:\s|\Z))|\.read\b|:source\b": lambda shell, operand: shell.run_file(_path(operand)),
    r"set\b(?!\s+global\b)|\.(?=mode\b|timer\b)": _set,
    r"pwd" + _ALONE: lambda *_: print(printable_lines(os.getcwd())),
    r"[.:]?help\b|\?" + _ALONE: lambda *_: print(HELP),
    r"[.:]?(?:exit|quit)" + _ALONE: _leave,
    r"(?=info\b|\.[a-z])": _unknown,
}
_COMMAND = re.compile(
    f"(?:{'|'.join(f'({start})' for start in _COMMANDS)})" + r"""(?P<operand>(?:"[^"\n]*"|'[^'\n]*'|[^;\n])*)""",
    re.IGNORECASE,
)


def command_at(text: str, start: int = 0) -> str | None:
    """Returns the command that starts at a place in a text, if one does."""
    found = _COMMAND.match(text, start)
    return found[0] if found else None


def run_command(shell: Shell, text: str) -> None:
    found = _COMMAND.match(text)
    assert found is not None
    action = next(
        action for action, start in zip(_COMMANDS.values(), found.groups(), strict=False) if start is not None
    )
    action(shell, found["operand"].strip())
