"""The commands that run statements: ``query``, ``run`` and the console."""

from __future__ import annotations

import os
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from time import perf_counter

from .._columns import optional
from ..core import database_exists
from ..display.cells import counted
from ..exceptions import ArgumentError, TransactionError
from .databases import SCRATCH
from .messages import tell
from .reader import Reader, Statement
from .reports import duration
from .shell import Shell, input_lines
from .shell_commands import Leave, command_at


@contextmanager
def _batch(options: Namespace) -> Iterator[Shell]:
    """Gives a shell that nobody types at, so that a transaction which is left open is a failure."""
    with closing(Shell(options)) as shell:
        with suppress(Leave):
            yield shell
        if shell.in_transaction:
            while shell.in_transaction:
                shell.db.rollback()
            raise TransactionError("the transaction is never committed, and so was rolled back")


def _open_or_create(shell: Shell, path: str, read_only: bool = False) -> None:
    is_new = path != SCRATCH and not database_exists(path)
    shell.connect(path, create=not read_only, read_only=read_only)
    if is_new:
        tell(f"Created a new database in {path}")


def query(options: Namespace) -> None:
    if options.text == "-" and sys.stdin.isatty():
        tell("Type the statements, and then end the input (Ctrl-D, or Ctrl-Z on Windows).")
    with _batch(options) as shell:
        text = "".join(input_lines()) if options.text == "-" else options.text
        is_whole = options.language == "sqlscript"
        statements = [Statement("sql", text, 1, 1)] if is_whole else list(Reader(shell).read([text]))
        if not statements:
            raise ArgumentError("there is no statement to run")
        shell.connect(options.database, create=options.create, read_only=True)
        if options.database != SCRATCH and any(
            shell.writes(each) if each.language else each.text.lower().startswith(("load", ".read", ":source"))
            for each in statements
        ):
            shell.connect(options.database)
        for at, statement in enumerate(statements, 1):
            # Text for programs leaves out the answers to earlier writes, and a file has only the last rows.
            show = at == len(statements) or shell.output.is_for_people
            show = show or not (options.output or (statement.language and shell.writes(statement)))
            shell.run(statement, "" if len(statements) > 1 else None, show=show)


def run(options: Namespace) -> int:
    for file in options.files:  # before a database is made, or an earlier script has run
        if file != "-" and "://" not in file:
            os.stat(os.path.expanduser(file))
    start = perf_counter()
    with _batch(options) as shell:
        _open_or_create(shell, options.database)
        for file in options.files:
            shell.run_file(file)
    tell(f"Ran {counted(shell.statements, 'statement')} in {duration(perf_counter() - start)}")
    return int(shell.failed)


def console(options: Namespace) -> int:
    path, texts = options.database, options.command + options.statements
    if path and not os.path.exists(path) and (command := command_at(path)) and " " in command.strip():
        path, texts = None, [path, *texts]  # ArcadeDB's console takes only commands
    elif path and not os.path.exists(path) and path.lower().startswith(("select ", "match ", "return ", "create ")):
        raise ArgumentError("name the database before the statements, or :memory: for a scratch one")
    if not texts and sys.stdin.isatty():
        optional("prompt_toolkit")
        from .console import converse

        with closing(Shell(options)) as shell:
            if path:
                _open_or_create(shell, path, options.read_only)
            converse(shell)
        return 0
    with _batch(options) as shell:
        if path:
            _open_or_create(shell, path, options.read_only)
        for text in texts:
            shell.run_lines([text])
        if not texts:
            shell.run_lines(input_lines(), "")
    return int(shell.failed)
