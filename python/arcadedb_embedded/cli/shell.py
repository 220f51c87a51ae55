"""Running statements and console commands, wherever their text comes from."""

from __future__ import annotations

import os
import re
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from time import perf_counter

from .._native import Handle, Session
from .._values import encode_all
from ..core import Database
from ..display.preview import what_changed
from ..exceptions import ArcadeDBError, ArgumentError, ClosedError, TransactionError, warn
from ..importer import share_class_path
from ..results import Page, ResultSet
from .arguments import LANGUAGES
from .databases import opened
from .messages import printable_lines, report, tell
from .output import Output
from .reader import Reader, Statement
from .reports import duration
from .shell_commands import Leave, run_command

_SETS = re.compile(r"(?i)let\s+\$|set\s")  # a variable, and so has no rows
_PACKED = (".gz", ".zip", ".zst")


class Shell:
    """An open database, if there is one, and the settings of the console."""

    def __init__(self, options: Namespace) -> None:
        self.options = options
        self.output = Output(options)
        self.language = LANGUAGES[options.language]
        self.timer: bool = options.timer
        self.keep_going: bool = getattr(options, "keep_going", False)
        self.failed = False
        self.statements = 0
        self.changes = 0  # counts what may have changed the schema
        self.scanner = Session()
        self.database: Database | None = None
        self._closing = ExitStack()
        self._scripts: list[str] = []  # those that are being run, outermost first

    @property
    def db(self) -> Database:
        if self.database is None:
            raise ClosedError("no database is open; use CONNECT path, or CREATE DATABASE path")
        return self.database

    @property
    def in_transaction(self) -> bool:
        return self.database is not None and self.database.is_transaction_active()

    def connect(self, path: str, *, create: bool = False, read_only: bool = False) -> None:
        self.disconnect()
        self.database = db = self._closing.enter_context(opened(path, self.options, create=create, read_only=read_only))
        share_class_path(db)
        for name, given in self.options.param:
            db._session().call("shell", ("set", "", name, *encode_all([given])))

    def disconnect(self) -> None:
        if self.in_transaction:
            raise TransactionError("a transaction is open; COMMIT or ROLLBACK first")
        self.close()

    def close(self) -> None:
        """Closes the database, and says so if that loses a transaction."""
        if self.in_transaction:
            tell("warning: the open transaction was rolled back")
        self.database = None
        self.changes += 1
        self._closing.close()

    def writes(self, statement: Statement) -> bool:
        return bool(self.db._session().call("shell", ("writes", statement.language, statement.text, None)))

    def run_lines(self, lines: Iterable[str], file: str | None = None) -> None:
        """Runs statements. With a file, even one without a name, an error tells its line there."""
        for statement in Reader(self).read(lines):
            try:
                self.run(statement, file)
            except (ArcadeDBError, FileNotFoundError) as error:
                if not self.keep_going:
                    raise
                self.failed = True
                report(error)

    def run_file(self, path: str) -> None:
        """Runs a script. Of statements that write, only rows that were asked for are shown."""
        with self._script(path):
            if path == "-":
                self.run_lines(input_lines(), "")
            elif "://" in path or path.lower().endswith(_PACKED):
                language = self.language or ("sql" if ".sql" in path.lower() else "opencypher")
                done = self.db.run_script(path, language, dict(self.options.param), timeout=self.options.timeout)
                self.statements, self.changes = self.statements + done.statements, self.changes + 1
            else:
                with open(os.path.expanduser(path), "rb") as file:
                    is_wide = file.peek(2)[:2] in (b"\xff\xfe", b"\xfe\xff")
                    self.run_lines([file.read().decode("utf-16")] if is_wide else map(bytes.decode, file), path)

    @contextmanager
    def _script(self, path: str) -> Iterator[None]:
        if (name := os.path.realpath(path)) in self._scripts:
            raise ArgumentError(f"{path} loads itself")
        self._scripts.append(name)
        try:
            yield
        except Leave:  # which ends only the script
            pass
        finally:
            self._scripts.pop()
            if self.database is not None:
                self.database._transaction("sync")  # one wait for the disk serves all the statements

    def run(self, statement: Statement, file: str | None = None, *, show: bool = True) -> None:
        if not statement.language:
            run_command(self, statement.text)
            sys.stdout.flush()
            return
        place = ["", 0, 0] if file is None else [file, statement.line, statement.column]
        details, start = [*place, self.options.timeout, bool(self._scripts)], perf_counter()
        reply = self.db._session().call("shell", ("run", statement.language, statement.text, details))
        self.statements += 1
        self.changes += reply is None or reply[0]
        notes = (
            [] if reply is None else self._show(statement, reply[0], reply[1], show and not _SETS.match(statement.text))
        )
        if self.timer:
            notes.append(duration(perf_counter() - start))
        if summary := " · ".join(filter(None, notes)):
            print(summary, file=sys.stdout if self.output.is_for_people else sys.stderr)
        sys.stdout.flush()

    def _show(self, statement: Statement, writes: bool, page: Page, show: bool) -> list[str]:
        results = ResultSet()
        results._database, results._page, results._at, results._cursor = self.db, page, 0, Handle(page[5])
        with results:
            warn(page[4][0] if page[4] else ())
            changes, profile, is_sql = what_changed(results.stats), results.profile, statement.language == "sql"
            # SQL answers every write with a row, and Cypher has rows only after a RETURN.
            asked_for = not (writes and self._scripts) if is_sql else bool(page[1]) or not writes
            rows = self.output.show(results) if show and asked_for else _pass_over(statement, results)
            if profile and self.output.is_for_people:
                print(printable_lines(profile))
            is_quiet = self._scripts or is_sql
            return [rows, "" if is_quiet else changes] if self.output.is_for_people else []


def _pass_over(statement: Statement, results: ResultSet) -> str:
    if statement.text[:6].upper() == "IMPORT":  # whose warnings are in its row
        warn(results.one().get("warnings") or ())
    results.count()
    return ""


def input_lines() -> Iterator[str]:
    """Reads standard input as UTF-8, whatever the locale."""
    return map(bytes.decode, sys.stdin.buffer)
