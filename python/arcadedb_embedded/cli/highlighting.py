"""Colours for what is being typed, by the engine's own tokens."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.formatted_text.utils import split_lines
from prompt_toolkit.lexers import Lexer

from .shell import Shell
from .shell_commands import command_at

STYLES = {
    "prompt": "bold",
    "keyword": "ansigreen bold",
    "string": "ansiyellow",
    "number": "ansimagenta",
    "parameter": "ansicyan",
    "comment": "ansibrightblack",
}

_SHARED = """ALL AND AS ASC BY CASE CONTAINS CREATE DELETE DESC DISTINCT DROP ELSE END EXISTS EXPLAIN FALSE FOREACH
FROM IF IN INDEX INSERT IS LET LIMIT MATCH NOT NULL ON OR ORDER PROFILE REMOVE RETURN SET SKIP THEN TRUE UNIQUE UNWIND
WHEN WHERE WITH"""
_SQL = """ALTER BACKUP BETWEEN BUCKET CHECK CONTAINSALL CONTAINSANY CONTAINSKEY CONTAINSTEXT CONTAINSVALUE CONTENT
DATABASE DEFINE DEFINED DOCUMENT EDGE EXPORT EXTENDS FULL_TEXT FUNCTION GROUP ILIKE IMPORT INSTANCEOF INTO LIKE
MATCHES MATERIALIZED MAXDEPTH MOVE NOTUNIQUE PROPERTY REBUILD SELECT STRATEGY TIMEOUT TO TRAVERSE TRIGGER TRUNCATE
TYPE UPDATE UPSERT VALUES VERTEX VIEW WHILE"""
_CYPHER = """CALL CONSTRAINT CONSTRAINTS CSV DETACH ENDS FIELDTERMINATOR FOR FUNCTIONS HEADERS INDEXES LOAD MERGE
OPTIONAL PROCEDURES REQUIRE ROWS SHOW STARTS TRANSACTIONS UNION XOR YIELD"""
KEYWORDS = {"sql": frozenset(f"{_SHARED} {_SQL}".split()), "opencypher": frozenset(f"{_SHARED} {_CYPHER}".split())}


class Scan(NamedTuple):
    """A text in parts: a gap and a token in turn, a last gap, and what is unfinished."""

    language: str
    parts: list[str]


def scan(shell: Shell, text: str) -> Scan:
    language = shell.scanner.call("shell", ("first", shell.language, text, False))[0]
    return Scan(language, shell.scanner.call("shell", ("tokens", language, text, None)))


def _style(token: str, before: str, language: str) -> str:
    if token[0] in "'\"":
        return "class:string"
    if token[0].isdigit() or token[0] == "#":
        return "class:number"
    if token[0] in "$?":
        return "class:parameter"
    return "class:keyword" if token.upper() in KEYWORDS[language] and before not in (".", ":") else ""


class Highlighter(Lexer):
    def __init__(self, shell: Shell) -> None:
        self._shell = shell

    def lex_document(self, document: Document) -> Callable[[int], StyleAndTextTuples]:
        lines = list(split_lines(self._fragments(document.text)))
        return lambda number: lines[number] if number < len(lines) else []

    def _fragments(self, text: str) -> StyleAndTextTuples:
        if command_at(text) or not text.replace("\n", "").replace("\t", "").isprintable():
            return [("", text)]
        language, (*parts, unfinished) = scan(self._shell, text)
        fragments: StyleAndTextTuples = []
        for at, part in enumerate(parts):
            before = parts[at - 2] if at > 1 and not parts[at - 1] else ""
            fragments.append((_style(part, before, language) if at % 2 else "class:comment", part))
        return [
            *fragments,
            ({"'": "class:string", '"': "class:string", "/": "class:comment"}.get(unfinished[:1], ""), unfinished),
        ]
