"""What the command says on stderr."""

from __future__ import annotations

import re
import sys

from ..display.characters import printable
from ..exceptions import ArcadeDBError

FAILURES = (ArcadeDBError, OSError, ValueError)

_URL = re.compile(r"""(?i)\b(?!file:|classpath:)([a-z][a-z0-9+.-]{0,20}://)([^\s'"/]*@)?([^\s'"?]*)(\?[^\s'";]*)?""")
_CUT_IN_PASSWORD = re.compile(r"(://)[^\s'\"/@]*(?=…|\.\.\.)")

# The engine's advice is worded for Python.
_ADVICE = {
    "create_database makes one": "check the path, or make one with arcadedb import or CREATE DATABASE",
    "open the database with allow_local_urls=True": "pass --allow-local-urls",
    "overwrite=True": "--overwrite",
    "skip_bad_relationships=True": "--skip-bad-relationships",
    "skip_duplicate_nodes=True": "--skip-duplicate-nodes",
    "read_only=True": "--read-only",
    'on_missing="': '--on-missing="',
    'on_existing="': '--on-existing="',
    "every column in fieldnames": "the columns to write with --columns, or use JSON",
    "memory_limit": "--memory-limit",
}


def without_credentials(text: str) -> str:
    """Removes the user, password and query from each URL in a text, unless the engine has put stars for them."""

    def public(url: re.Match[str]) -> str:
        user, query = (part if part and not part.strip("?*@") else "" for part in url.group(2, 4))
        return url[1] + user + url[3] + query

    return _CUT_IN_PASSWORD.sub(r"\1", _URL.sub(public, text))


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def tell(message: str) -> None:
    for in_python, here in _ADVICE.items():
        message = message.replace(in_python, here)
    print(printable_lines(without_credentials(message)), file=sys.stderr, flush=True)


def report(error: BaseException) -> None:
    if isinstance(error, UnicodeError):
        tell("error: the statements are not valid UTF-8")
    elif isinstance(error, OSError) and error.strerror:
        tell(f"error: {f'{error.filename}: ' if error.filename else ''}{error.strerror}")
    else:
        tell(f"error: {error}")
