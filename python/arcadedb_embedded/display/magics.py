"""%sql and %cypher, for a line or a cell of IPython."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from .._values import encode_all
from ..core import Database, _open_databases, create_database, database_exists, open_database
from ..exceptions import ArcadeDBError, ArgumentError
from ..results import ResultSet
from .characters import printable
from .preview import what_changed

_HELP = """Runs {language}, and returns the last statement's result. {parameter} is bound to the variable of that name.

%{magic} [options] statement, or %%{magic} [options] with statements below

--db NAME      a variable that holds a database or a path, or a path. Without a statement, it is kept for later ones.
--create       creates that database if there is none
--close        closes the database, after any statement
-o NAME        assigns the result to a variable
--timeout N    stops after so many seconds
"""
_OPTION = re.compile(
    r"""\s*(?:(--create|--close)|(--db|-o|--timeout)(?:=|\s+)("[^"]*"|'[^']*'|\S+))(?!\S)""",
)
_SHELL_COMMAND = re.compile(r":|(BEGIN|COMMIT|ROLLBACK)\b", re.IGNORECASE)


@dataclass
class _Request:
    text: str
    database: str | None
    create: bool
    close: bool
    variable: str | None
    timeout: float | None


def _parsed(line: str, cell: str | None) -> _Request:
    given: dict[str, str] = {}
    while option := _OPTION.match(line):
        value = option[3] or ""
        given[option[1] or option[2]] = value[1:-1] if value[:1] in "'\"" else value
        line = line[option.end() :]
    if unknown := re.match(r"\s*(--?[a-z]\S*)", line):
        raise ArgumentError(
            f"{unknown[1]} is unknown, or lacks its value; "
            "the options are --db NAME, --create, --close, -o NAME and --timeout N"
        )
    if not given.get("-o", "unset").isidentifier():
        raise ArgumentError(f"-o takes the name of a variable, not {given['-o']!r}")
    try:
        timeout = float(given["--timeout"]) if "--timeout" in given else None
    except ValueError:
        raise ArgumentError(f"--timeout takes a number of seconds, not {given['--timeout']!r}") from None
    text = line.strip() if cell is None else f"{line.strip()}\n{cell}"  # so that errors count lines as the cell does
    return _Request(text, given.get("--db"), "--create" in given, "--close" in given, given.get("-o"), timeout)


class Magics:
    """One shell's magics, with the database that it has chosen and those that it has opened."""

    def __init__(self, shell: Any) -> None:
        self._shell = shell
        self._chosen: str | Database | None = None  # a variable's name, so that it may be assigned again
        self._opened: dict[str, Database] = {}

    def register(self) -> None:
        marks = import_module("IPython.core.magic")
        for magic, language, parameter in (("sql", "SQL", ":name"), ("cypher", "openCypher", "$name")):
            function = self._magic(magic)
            function.__doc__ = _HELP.format(magic=magic, language=language, parameter=parameter)
            # IPython would otherwise paste variables into the text, for $name and {name}.
            function = marks.no_var_expand(marks.needs_local_scope(function))
            self._shell.register_magic_function(function, "line_cell", magic)

    def _magic(self, language: str) -> Callable[..., object]:
        def magic(line: str, cell: str | None = None, local_ns: Mapping[str, Any] | None = None) -> object:
            try:
                return self._serve(language, _parsed(line, cell), {**self._shell.user_ns, **(local_ns or {})})
            except ArcadeDBError as error:
                lines = [printable(line) for line in f"{type(error).__name__}: {error}".split("\n")]
                error._render_traceback_ = lambda: lines  # type: ignore[attr-defined]
                raise

        return magic

    def _serve(self, language: str, request: _Request, variables: Mapping[str, Any]) -> object:
        database = self._database(request, variables)
        outcome: object = database
        try:
            if request.text.strip():
                parameters = _parameters(database, language, request.text, variables)
                outcome = _run(database, language, request.text, parameters, request.timeout)
            elif request.database is not None and not request.close:
                self._chosen = request.database if variables.get(request.database) is database else database
        finally:
            if request.close:
                database.close()
                self._chosen = None if self._chosen is database else self._chosen
        if request.variable is not None:
            self._shell.user_ns[request.variable] = outcome
        return outcome

    def _database(self, request: _Request, variables: Mapping[str, Any]) -> Database:
        choice: object = self._chosen if request.database is None else request.database
        if choice is None:
            return _only_open()
        if isinstance(choice, str) and isinstance(variables.get(choice), (Database, str, os.PathLike)):
            choice = variables[choice]
        if isinstance(choice, Database):
            return choice
        assert isinstance(choice, (str, os.PathLike))
        path = os.path.realpath(os.path.expanduser(choice))
        for database in _all_open():
            if os.path.realpath(database._path) == path:
                return database
        exists = database_exists(path)
        if not exists and not request.create:
            raise ArgumentError(
                f"{os.fspath(choice)!r} is neither a variable that holds a database nor the folder of one; "
                "add --create to make one"
            )
        self._opened[path] = open_database(path) if exists else create_database(path)
        return self._opened[path]


def _all_open() -> list[Database]:
    return [database for database in list(_open_databases.values()) if database.is_open()]


def _only_open() -> Database:
    found = _all_open()
    if len(found) != 1:
        state = f"{len(found)} databases are open" if found else "no database is open"
        raise ArgumentError(f"{state}; choose one with %sql --db NAME, where NAME is a variable or a path")
    return found[0]


def _parameters(database: Database, language: str, text: str, variables: Mapping[str, Any]) -> dict[str, Any]:
    """Picks the variables that the text names. The engine reports those that are missing."""
    names = database._session().call("shell", ("parameters", language, text, None))
    parameters = {name: variables[name] for name in names if name in variables}
    for name, value in parameters.items():
        try:
            encode_all([value])
        except ArgumentError as error:
            raise ArgumentError(f"the variable {name}: {error}") from None
    return parameters


def _run(
    database: Database, language: str, text: str, parameters: dict[str, Any], timeout: float | None
) -> ResultSet | None:
    if language == "sql":
        return database.command("sqlscript", text, parameters, timeout=timeout)
    # Cypher has no script that returns rows, so what comes before the last statement is run as one that returns none.
    starts, done = [], 0
    while (found := database._session().call("shell", ("first", language, text[done:], True)))[2]:
        starts.append(done + found[1])
        done += found[2]
    last = starts[-1] if starts and not _SHELL_COMMAND.match(text, starts[-1]) else len(text)
    if starts and starts[0] < last:
        report = database.run_script(text[:last] + "\n", language, parameters, timeout=timeout)
        parameters = parameters | report.parameters
        if changes := what_changed(report.stats):
            print(changes)
    if last == len(text):
        return None
    blanked = re.sub(r"[^\n]", " ", text[:last])  # which keeps the lines and columns of errors
    return database.command(language, blanked + text[last:done], parameters, timeout=timeout)
