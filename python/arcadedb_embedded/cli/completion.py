"""What Tab offers."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document

from ..display.characters import printable
from ..exceptions import ArcadeDBError
from .arguments import FORMATS
from .highlighting import KEYWORDS, scan
from .reader import Reader
from .shell import Shell
from .shell_commands import quoted, sampled_properties

_COMMANDS = ("BEGIN", "CLOSE", "COMMIT", "CONNECT", "EXIT", "HELP", "INFO", "LIST DATABASES", "LOAD", "ROLLBACK", "SET")
_STARTS = """ALTER BACKUP CALL CHECK CREATE DELETE DROP EXPLAIN EXPORT IMPORT INSERT LET MATCH MERGE OPTIONAL PROFILE
REBUILD RETURN SELECT SHOW TRAVERSE TRUNCATE UNWIND UPDATE WITH"""
_AFTER = {
    "": sorted([*_COMMANDS, *_STARTS.split()]),
    "INFO": ["TRANSACTION", "TYPE", "TYPES"],
    "SET": ["format", "language", "limit", "maxWidth", "timer"],
    "SET FORMAT =": list(FORMATS),
    "SET LANGUAGE =": ["auto", "cypher", "sql"],
    "SET TIMER =": ["off", "on"],
}
_BEFORE_TYPE = frozenset({"FROM", "INTO", "UPDATE", "TYPE", "EXTENDS", "ON", "PROPERTY"})
_BEFORE_PATH = re.compile(r"(?i)\s*(?:connect|load|(?:create|drop)\s+database)\s+([^\s;]*)")
# Of the keywords, those that cannot be a bare name everywhere.
_RESERVED = "AND AS CASE DISTINCT FALSE FROM LET LIMIT NOT NULL OR RETURN SELECT SKIP TRUE WHERE WITH"

Offers = Iterable[tuple[str, str]]  # each a name and its kind


def _spelled(name: str) -> str:
    return name if name.isidentifier() and name.upper() not in _RESERVED.split() else quoted(name)


class Completions(Completer):
    """Keywords, functions, types and properties. The schema is read again once a statement may have changed it."""

    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self._read_at = -1
        self._types: dict[str, list[str]] = {}  # with their declared properties
        self._properties: list[str] = []

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        if path := _BEFORE_PATH.fullmatch(document.text_before_cursor):
            yield from PathCompleter(expanduser=True).get_completions(Document(path[1]), complete_event)
            return
        with suppress(ArcadeDBError, UnicodeError):
            yield from self._complete(document)

    def _complete(self, document: Document) -> Iterator[Completion]:
        language, (*parts, unfinished) = scan(self._shell, _last_statement(self._shell, document.text_before_cursor))
        tokens = parts[1::2]
        if (unfinished and unfinished[0] != "`") or parts[-1].strip(" \t").rpartition("\n")[2].strip():
            return  # in a string or a comment
        typed = unfinished or (tokens.pop() if tokens and not parts[-1] and re.match(r"[\w@]", tokens[-1]) else "")
        later = scan(self._shell, document.text_after_cursor).parts[1:-1:2]
        self._refresh()
        # The names of procedures and of the library's functions have dots.
        dotted = re.search(r"(?:\w+\.)+\w*$", document.current_line_before_cursor[-200:])
        if dotted and (found := list(_matching(dotted[0], self._functions(language)))):
            yield from found
        else:
            yield from _matching(typed, self._offers(language, tokens, later))

    def _refresh(self) -> None:
        if self._read_at == self._shell.changes:
            return
        self._types, self._properties = {}, []
        if (db := self._shell.database) is not None:
            for row in db.query("sql", "SELECT FROM schema:types").to_list():
                self._types[row["name"]] = [declared["name"] for declared in row["properties"]]
            names = db.query("sql", "SELECT FROM schema:dictionary").one().get("entries")
            self._properties = [name for name in names if name not in self._types]
        self._read_at = self._shell.changes

    def _functions(self, language: str) -> Offers:
        db = self._shell.database
        names = [] if db is None else db._session().call("shell", ("functions", language, "", None))
        return [(name, "function") for name in names if name[:1].isalpha()]

    def _offers(self, language: str, tokens: list[str], later: list[str]) -> Offers:
        if (words := _AFTER.get(" ".join(tokens).upper())) is not None:
            return [(word, "keyword") for word in words]
        last, types = tokens[-1].upper(), [(name, "type") for name in self._types]
        in_map = next((token for token in reversed(tokens) if token in ("(", ")", "[", "]", "{", "}")), "") == "{"
        if (last in _BEFORE_TYPE and language == "sql") or (last in (":", "|") and in_map == (language == "sql")):
            return types
        properties = [(name, "property") for name in self._properties_near(tokens, later)]
        methods = self._functions(language) if language == "sql" else []
        if last == ".":
            return [*properties, *methods]
        if in_map and language != "sql" and last in ("{", ","):
            return properties
        keywords = [(word, "keyword") for word in sorted(KEYWORDS[language])]
        return [*(properties if language == "sql" else []), *keywords, *types, *self._functions(language)]

    def _properties_near(self, tokens: list[str], later: list[str]) -> list[str]:
        """Returns those of the type of the variable before a dot, else of the types in the statement, else all."""
        words = [word[1:-1].replace("``", "`") if word[0] == "`" else word for word in tokens + later]
        named = [word for word in dict.fromkeys(words) if word in self._types]
        if tokens[-1] == "." and len(tokens) > 1:
            triples = zip(words, words[1:], words[2:], strict=False)
            named = [
                of for variable, colon, of in triples if (variable, colon) == (tokens[-2], ":") and of in named
            ] or named
        own = (name for of in named for name in self._types[of] + sampled_properties(self._shell, of))
        return list(dict.fromkeys(own)) or self._properties


def _last_statement(shell: Shell, text: str) -> str:
    """Returns what follows the last semicolon that ends a statement, or all the text if that is in a comment."""
    reader = Reader(shell)
    ended = [statement for statement in reader.feed(text) if statement.language]
    return reader.pending or ("" if ended else text)


def _matching(typed: str, offers: Offers) -> Iterator[Completion]:
    start, seen = typed.removeprefix("`").casefold(), set()
    for name, kind in offers:
        is_name = kind in ("type", "property")
        if name.casefold().startswith(start) and (is_name or typed[:1] != "`") and name.isprintable():
            text = (quoted(name) if typed[:1] == "`" else _spelled(name)) if is_name else name
            if text not in seen:
                seen.add(text)
                yield Completion(text, -len(typed), printable(name), kind)
