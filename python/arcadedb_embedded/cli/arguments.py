"""The command line's grammar and help."""

from __future__ import annotations

import argparse
import os
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from .. import __version__
from .messages import tell

FORMATS = ("table", "lines", "csv", "json", "jsonl")
LANGUAGES = {"auto": "", "sql": "sql", "sqlscript": "sql", "cypher": "opencypher", "opencypher": "opencypher"}

_OVERVIEW = """An embedded graph and document database, queried in SQL and Cypher.
Without a command it opens the console, which also runs piped statements.

commands (each has its own --help):
  import    load files, URLs or standard input
  query     run statements and print their rows
  run       run script files
  export    write the database as JSONL, Parquet, GraphML or GraphSON
  check     verify the records, indexes and edges
  backup    write the database to one file
  restore   make a database from such a file"""


class Parser(argparse.ArgumentParser):
    def __init__(self, command: str, action: str, description: str, *examples: str, usage: str | None = None) -> None:
        super().__init__(
            prog=f"arcadedb {command}".strip(),
            usage=usage,
            description=description,
            epilog="examples:\n" + "\n".join(f"  arcadedb {example}" for example in examples),
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        self.set_defaults(action=action)

    def error(self, message: str) -> NoReturn:
        tell(f"error: {message}\nsee {self.prog} --help")
        raise SystemExit(2)

    def add_opening(self) -> None:
        add = self.add_argument_group("resources").add_argument
        add("--memory-limit", metavar="SIZE", help="such as 512MB; by default a quarter of the machine's memory")
        add("--threads", type=_count, metavar="N", help="by default one for each core")
        add("--allow-local-urls", action="store_true", help="let URLs reach loopback and private addresses")
        add("--import-dir", metavar="FOLDER", help="where files to import are looked for first")
        add("--no-progress", action="store_true", help="show no progress bar")

    def add_statements(self) -> None:
        add = self.add_argument
        languages: dict[str, Any] = {
            "type": str.lower,
            "choices": LANGUAGES,
            "default": "auto",
            "metavar": "sql|cypher",
        }
        add("-l", "--language", help="by default told from each statement", **languages)
        parameters: dict[str, Any] = {"type": _parameter, "action": "append", "default": [], "metavar": "NAME=VALUE"}
        add("-p", "--param", help="for :NAME or $NAME; 0 is the first ?. The value is JSON, or else text", **parameters)
        add("--timeout", type=float, metavar="SECONDS", help="for each statement")
        add = self.add_argument_group("output").add_argument
        add("-f", "--format", type=str.lower, choices=FORMATS, help="by default table")
        for name in FORMATS[2:]:
            add(f"--{name}", f"-{name}", dest="format", action="store_const", const=name, help=f"is --format {name}")
        add("--max-rows", type=int, metavar="N", help="of a table; by default 40 in a terminal, and else 0, for all")
        add("--columns", type=names, metavar="A,B", help="write only these")
        add("--no-escape-formulas", action="store_true", help="put no ' before CSV text that a spreadsheet would run")
        add("--timer", action="store_true", help="say how long each statement took")
        self.add_opening()


def names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a whole number from 1 up, not {text}")
    return int(text)


def _parameter(text: str) -> tuple[str, Any]:
    import json

    name, equals, spelled = text.partition("=")
    if not name or not equals:
        raise argparse.ArgumentTypeError("expected NAME=VALUE")
    try:
        return name.lstrip(":$"), json.loads(spelled, parse_constant=str)
    except (ValueError, RecursionError):
        return name.lstrip(":$"), spelled


def _console() -> Parser:
    examples = (
        "movies.db",
        "import movies.db movies.csv --vertex-type Movie --key movieId",
        'query movies.db "MATCH (m:Movie) RETURN m.title LIMIT 5"',
        "movies.db < statements.sql",
    )
    usage = "arcadedb [options] [DATABASE [STATEMENTS ...]]\n       arcadedb COMMAND ..."
    parser = Parser("", "statements.console", _OVERVIEW, *examples, usage=usage)
    add = parser.add_argument
    add("database", nargs="?", metavar="DATABASE", help="a folder, made if it is missing, or :memory: for scratch")
    add("statements", nargs="*", metavar="STATEMENTS", help="run these and leave")
    add("-V", "--version", action="version", version=f"arcadedb {__version__}")
    add("-c", "--command", action="append", default=[], metavar="STATEMENTS", help="the same, with no DATABASE needed")
    add("--read-only", "-readonly", action="store_true", help="refuse writes, and let others read meanwhile")
    add("--keep-going", "-fae", action="store_true", help="go on after an error, and fail at the end")
    add("-b", action="store_true", help=argparse.SUPPRESS)  # ArcadeDB's batch mode, which statements imply here
    parser.add_statements()
    return parser


def _query() -> Parser:
    parser = Parser(
        "query",
        "statements.query",
        "Runs statements and prints their rows. The database is opened read-only unless one of them writes.",
        'query movies.db "SELECT title FROM Movie WHERE movieId = :id" -p id=1',
        'query movies.db "MATCH (m:Movie) RETURN m.title AS title" --jsonl | head',
        "query movies.db -o movies.csv.gz < statement.sql",
        usage="arcadedb query [options] DATABASE [STATEMENTS]",
    )
    parser.add_argument("database", metavar="DATABASE", help="a database's folder, or :memory: for scratch")
    parser.add_argument("text", nargs="?", default="-", metavar="STATEMENTS", help="by default from standard input")
    parser.add_argument("-o", "--output", metavar="FILE", help="a .csv, .json or .jsonl file, perhaps with .gz")
    parser.add_argument("--overwrite", action="store_true", help="replace that file")
    parser.add_argument("--create", action="store_true", help="make the database if it is missing")
    parser.add_statements()
    return parser


def _run() -> Parser:
    parser = Parser(
        "run",
        "statements.run",
        "Runs scripts, whose statements end in semicolons. Each commits, unless a transaction is open.",
        "run movies.db schema.sql load.cypher -p year=1995",
        usage="arcadedb run [options] DATABASE FILE [FILE ...]",
    )
    parser.add_argument("database", metavar="DATABASE", help="a folder, made if it is missing")
    parser.add_argument("files", nargs="+", metavar="FILE", help="a path, a URL, or - for standard input")
    parser.add_argument("--keep-going", action="store_true", help="go on after an error, and fail at the end")
    parser.add_statements()
    return parser


def _maintenance(command: str, description: str, *examples: str, operands: str = "DATABASE FILE") -> Parser:
    parser = Parser(
        command, f"maintenance.{command}", description, *examples, usage=f"arcadedb {command} [options] {operands}"
    )
    for operand in operands.split():
        optional: dict[str, Any] = {"nargs": "?"} if operand.startswith("[") else {}
        parser.add_argument(
            operand.strip("[]").lower(), metavar=operand.strip("[]"), help=argparse.SUPPRESS, **optional
        )
    parser.add_argument("--json", action="store_true", help="print the report as JSON")
    parser.add_opening()
    return parser


def _export() -> Parser:
    parser = _maintenance(
        "export",
        "Writes one snapshot of the database. For the rows of a query, see arcadedb query --output.",
        "export movies.db movies.jsonl.tgz",
        "export movies.db tables --format parquet --exclude-types Log",
    )
    formats = ("jsonl", "parquet", "graphml", "graphson")
    parser.add_argument("-f", "--format", type=str.lower, choices=formats, help="by default from the name, or jsonl")
    parser.add_argument("--include-types", type=names, metavar="A,B", help="write only the records of these")
    parser.add_argument("--exclude-types", type=names, metavar="A,B", help="leave out the records of these")
    parser.add_argument("--overwrite", action="store_true", help="replace an earlier export")
    return parser


_PARSERS: dict[str, Callable[[], Parser]] = {
    "console": _console,
    "query": _query,
    "run": _run,
    "export": _export,
    "check": lambda: _maintenance(
        "check", "Reads every record, and fails if anything is damaged.", "check movies.db", operands="DATABASE"
    ),
    "backup": lambda: _maintenance(
        "backup",
        "Writes the database to a new file, by default under backups/.",
        "backup movies.db movies.backup",
        operands="DATABASE [FILE]",
    ),
    "restore": lambda: _maintenance(
        "restore", "Makes a new database from a backup.", "restore movies.backup copy.db", operands="FILE DATABASE"
    ),
}


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    arguments = list(arguments)
    if arguments[:1] == ["help"]:
        arguments = [*arguments[1:2], "--help"]
    elif arguments[:2] == ["database", "import"]:  # as neo4j-admin has it
        del arguments[0]
    command = arguments[0] if arguments else ""
    if command == "import":
        from .import_arguments import parse_import

        return parse_import(arguments[1:])
    if command in _PARSERS:
        return _PARSERS[command]().parse_intermixed_args(arguments[1:])
    parser = _console()
    options = parser.parse_intermixed_args(arguments)
    if options.database and options.database.isalpha() and not os.path.exists(options.database):
        from difflib import get_close_matches

        for meant in get_close_matches(options.database.lower(), [*_PARSERS, "import", "version"], 1, 0.8):
            meant = "--version" if meant == "version" else meant
            parser.error(f"did you mean arcadedb {meant}? For a new database of this name, write ./{options.database}")
    return options
