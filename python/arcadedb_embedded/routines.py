"""Procedures and functions that are written in Python: registering them, and running them when a statement asks."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import islice, repeat
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from ._arguments import function, text, wrong
from ._native import ERRORS, Session
from ._values import PLAIN, RECORD, are_plain, decode, encode_all
from .exceptions import ArcadeDBError, ArgumentError, ClosedError, QueryError
from .graph import Document
from .row import Result

if TYPE_CHECKING:
    from inspect import Parameter

    from .core import Database

_KINDS: dict[type, int] = {error: kind for kind, error in reversed(ERRORS.items())}


class Routine(NamedTuple):
    title: str  # as in "the procedure a.b"
    fn: Callable[..., Any]


class Routines:
    """The part of Database that registers them. They last until it is closed, and replace any of their name."""

    def register_function(self, name: str, fn: Callable[..., Any]) -> None:
        """Makes ``fn(*args)`` callable by name in SQL and Cypher. It may query the database, but not write."""
        parameters, more = _signature(fn)
        least = sum(parameter.default is parameter.empty for parameter in parameters)
        _register(cast("Database", self), "function", name, fn, [least, -1 if more else len(parameters)])

    def register_procedure(self, name: str, fn: Callable[..., Any], mode: str = "read") -> None:
        """Makes ``fn(db, *args)``, which yields dicts, callable by ``CALL name(args) YIELD ...``.

        Its statements run inside the calling one. With ``mode="write"`` it may write and, unless it is called in a
        transaction, commit batches of its own.
        """
        if mode not in ("read", "write"):
            raise wrong("mode", "'read' or 'write'", mode)
        parameters, more = _signature(fn)
        if not parameters and not more:
            raise ArgumentError("a procedure is called as fn(db, *args), so it needs a parameter for the database")
        declared = [{"name": p.name} | ({} if p.default is p.empty else {"default": p.default}) for p in parameters[1:]]
        # Any other default would not come back from the engine as it is, so Python fills it in.
        plain = all(type(field.get("default")) in PLAIN for field in declared)
        _register(cast("Database", self), text("mode", mode), name, fn, declared if plain and not more else None)


def _signature(fn: Callable[..., Any]) -> tuple[list[Parameter], bool]:
    """Returns the positional parameters, and whether any number may follow."""
    import inspect  # slow to import, and seldom needed

    if inspect.iscoroutinefunction(function("fn", fn)) or inspect.isasyncgenfunction(fn):
        raise wrong("fn", "a plain function or a generator", fn)
    try:
        parameters = inspect.signature(fn).parameters.values()
    except (TypeError, ValueError):  # some built-ins do not tell
        return [], True
    positional = [p for p in parameters if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)]
    return positional, any(p.kind is p.VAR_POSITIONAL for p in parameters)


def _register(db: Database, kind: str, name: str, fn: Callable[..., Any], signature: list[Any] | None) -> None:
    import inspect

    name = text("name", name)
    routine = Routine(f"the function {name}()" if kind == "function" else f"the procedure {name}", fn)
    db._routines[id(routine)] = routine  # one that is replaced stays, for the results that are still open
    db._session().call("register", (kind, name, id(routine), inspect.getdoc(fn) or "", signature))


class Callbacks:
    """Runs the routines that one call of the engine asks for."""

    def __init__(self, database: Callable[[], Database | None], outer: Session) -> None:
        db = database()
        assert db is not None  # it is being called
        self._db, self._outer = db, outer
        if outer.inner is None:
            outer.inner = db._new_session()
        self._inner = outer.inner  # which works inside the calling statement
        self._running: dict[int, Iterator[Any]] = {}
        self._failure: tuple[str, Exception] | None = None

    def serve(self) -> None:
        request = self._inner.call("take_callback", (self._outer.number,)) if self._inner.number else None
        if request is None:  # the statement has been stopped
            return
        action, number, detail, args, tagged = request
        routine = self._db._routines[number]
        with self._db._using(self._inner):
            try:
                args = decode(args, self._db) if tagged else args
                result = _apply(routine, detail, args) if action == "apply" else self._pull(routine, args, *detail)
                answer: tuple[int, str, Any] = (0, "", result)
            except Exception as error:
                answer = self._describe(routine, error)
            self._drop(self._inner.call("answer_callback", answer))

    def _pull(self, routine: Routine, args: list[Any] | None, call: int, wanted: int) -> list[Any]:
        if args is not None:
            self._running[call] = _rows(routine.fn(self._db, *args))
        rows = [_encode_row(row) for row in islice(self._running[call], wanted)]
        if ended := len(rows) < wanted:
            del self._running[call]
        return [rows, ended]

    def _describe(self, routine: Routine, error: Exception) -> tuple[int, str, str]:
        """An error of the database keeps its class, so that a conflict can still be retried."""
        message = str(error)
        if (at := message.find(f"{routine.title} raised ")) >= 0:  # of a recursion, one level says it all
            message = message[at:].partition("\n")[0]
        else:
            message = f"{routine.title} raised {type(error).__name__}: {message}"
        message = message.encode(errors="replace").decode()
        self._failure = (message[:200], error)
        code = error.code if isinstance(error, ArcadeDBError) else None
        # To the engine, a ClosedError says that this very database is closed.
        kind = QueryError if isinstance(error, ClosedError) and self._db.is_open() else type(error)
        return (_KINDS.get(kind, _KINDS[QueryError]), str(code or ""), message)

    def cause_of(self, message: str) -> Exception | None:
        """Returns the exception that the statement's error message tells of, if it does."""
        failure, self._failure = self._failure, None
        return failure[1] if failure is not None and failure[0] in message else None

    def _drop(self, calls: Iterable[int]) -> None:
        for call in calls:
            # A generator's clean-up may try to roll back, which the engine has seen to.
            with suppress(ArcadeDBError):
                getattr(self._running.pop(call, None), "close", bool)()

    def close(self) -> None:
        """Ends the generators that the statement did not read to their end."""
        if self._running:
            with self._db._using(self._inner):
                self._drop(list(self._running))


def _apply(routine: Routine, rows: int, columns: list[list[Any]]) -> list[Any]:
    fn = routine.fn
    # Not map(), which would take a StopIteration for the end. Each result is copied before fn can change it again.
    return [
        result if type(result := fn(*args)) in PLAIN else _encode(result)
        for args in (zip(*columns, strict=True) if columns else repeat((), rows))
    ]


def _rows(returned: Any) -> Iterator[Any]:
    if returned is None or isinstance(returned, (Mapping, Result)):
        return iter(() if returned is None else (returned,))
    if not isinstance(returned, Iterable) or isinstance(returned, (str, bytes)):
        raise TypeError(f"a procedure must yield dicts, or return a list of them, a dict or None, not {returned!r:.80}")
    return iter(returned)


def _encode_row(row: Any) -> Any:
    if type(row) is dict and are_plain(map(type, row.values())) and {str}.issuperset(map(type, row)):
        return row.copy()
    if not isinstance(row, (Mapping, Result)):
        raise TypeError(f"each row of a procedure must be a dict, not {row!r:.80}")
    return _encode(row)


def _encode(value: Any) -> Any:
    """Unlike a parameter, a vertex or an edge stays one, and does not become its RID."""
    if isinstance(value, Document):
        return (RECORD, value._number())
    if isinstance(value, (list, tuple)):
        return list(map(_encode, value)) if not are_plain(map(type, value)) else list(value)
    if isinstance(value, (Mapping, Result)):
        entries = value.to_dict() if isinstance(value, Result) else value
        return {text("a key of a dict", key): _encode(item) for key, item in entries.items()}
    return encode_all((value,))[0]
