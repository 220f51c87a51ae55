"""Running a file of statements."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, cast

from ._arguments import Path, mapping, path_text, text
from ._values import decode, encode_all
from .exceptions import warn
from .importer import share_class_path
from .progress import Setting, watching
from .stats import Stats

if TYPE_CHECKING:
    from .core import Database


class ScriptResult:
    """What a script did: the number of ``statements`` that it ran, and the sum of their ``stats``.

    ``parameters`` are those that it set with ``:param``.
    """

    __slots__ = ("parameters", "statements", "stats")

    def __init__(self, statements: int, stats: Stats, parameters: dict[str, Any]) -> None:
        self.parameters = parameters
        self.statements = statements
        self.stats = stats

    def __repr__(self) -> str:
        return f"ScriptResult(statements={self.statements}, stats={self.stats!r})"


class Scripts:
    """The part of Database that runs them."""

    def run_script(
        self,
        path_or_text: Path,
        language: str = "opencypher",
        parameters: Mapping[str, Any] | None = None,
        *,
        timeout: float | None = None,
        progress: Setting = None,
    ) -> ScriptResult:
        """Runs statements that end in semicolons, from a file, a URL or a string, and commits each.

        It stops at the first that fails, and names its line; those before it stay.
        """
        is_path = not isinstance(path_or_text, str) or path_or_text.startswith("~")
        source = path_text("path_or_text", path_or_text) if is_path else text("path_or_text", path_or_text)
        db = cast("Database", self)
        share_class_path(db)
        options = encode_all([mapping("parameters", parameters), timeout])
        request = (language, source, is_path or None, *options)
        with watching(db, progress):
            statements, counters, warnings, assigned = db._session().call("script", request)
        warn(warnings)
        return ScriptResult(statements, Stats(counters), decode(assigned, db))
