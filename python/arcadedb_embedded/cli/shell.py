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
from ..results import ResultSet
from ..row import Page
from ..stats import Stats
from .arguments import LANGUAGES
from .databases import opened
from .messages import printable_lines, report, tell
from .output import Output
from .reader import Reader, Statement
from .reports import counts, duration, import_counters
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
        # SQL answers every write with a row, which a script does not show. An import's has its warnings.
        drop_answer = statement.language == "sql" and not _imports(statement) and (bool(self._scripts) or not show)
        details, start = [*place, self.options.timeout, bool(self._scripts), drop_answer], perf_counter()
        reply = self.db._session().call("shell", ("run", statement.language, statement.text, details))
        self.statements += 1
        self.changes += reply is None or reply[0]
        notes = [] if reply is None else self._show(statement, reply[1], show and not _SETS.match(statement.text))
        if self.timer:
            notes.append(duration(perf_counter() - start))
        if summary := " · ".join(filter(None, notes)):
            print(summary, file=sys.stdout if self.output.is_for_people else sys.stderr)
        sys.stdout.flush()

    def _show(self, statement: Statement, page: Page, show: bool) -> list[str]:
        """Prints a statement's rows, if it has any, and returns what there is to say of it."""
        warn(page[4][0] if page[4] else ())
        notes = []
        if page[5]:
            results = ResultSet()
            results._database, results._page, results._at, results._cursor = self.db, page, 0, Handle(page[5])
            with results:
                if _imports(statement) and (self.output.is_for_people or not show):
                    imported = results.one().to_dict()
                    warn(imported.get("warnings") or ())
                    notes.append(counts(import_counters(imported)))
                elif show:
                    notes.append(self.output.show(results))
                results.count()
        if not self.output.is_for_people:
            return []
        if page[4] and page[4][1]:  # a profile
            print(printable_lines(page[4][1]))
        if statement.language != "sql" and not self._scripts:
            notes.append(what_changed(Stats(page[3])))
        return notes


def _imports(statement: Statement) -> bool:
    return statement.text[:6].upper() == "IMPORT"


def input_lines() -> Iterator[str]:
    """Reads standard input as UTF-8, whatever the locale."""
    return map(bytes.decode, sys.stdin.buffer)
