"""The only module that touches ctypes. capi/arcadedb.h documents the calls, the encoding and the status codes."""

from __future__ import annotations

import ctypes
import mmap
import os
import sys
from collections.abc import Callable
from marshal import dumps, loads
from typing import TYPE_CHECKING, Any, NoReturn

from . import exceptions as errors

if TYPE_CHECKING:
    from .progress import Watch
    from .routines import Callbacks

READ_ONLY, SYNC_LATER, RECORDS, PACKED = 1, 2, 4, 8
PENDING = -1000
CALLBACK = -1001
BUFFER_BYTES = 1 << 18
MARSHAL_VERSION = 2
MOST_REQUEST_BYTES = 2**31 - 1

ERRORS: dict[int, type[errors.ArcadeDBError]] = {
    1: errors.InternalError,
    2: errors.QuerySyntaxError,
    3: errors.QueryError,
    4: errors.SchemaError,
    5: errors.ValidationError,
    6: errors.DuplicateKeyError,
    7: errors.RecordNotFoundError,
    8: errors.ConflictError,
    9: errors.TransactionError,
    10: errors.StorageError,
    11: errors.CorruptionError,
    12: errors.DatabaseLockedError,
    13: errors.ClosedError,
    14: errors.MemoryLimitError,
    15: errors.QueryError,
    16: errors.QueryTimeoutError,
    17: errors.DataImportError,
    18: errors.ArgumentError,
    19: errors.UnsupportedError,
    20: errors.QueryTypeError,
}

_CAPSULE_NAME = b"arrow_array_stream"  # a capsule points to its name
_BUILT_IN = {"NoneType", "bool", "int", "float", "str", "tuple", "list", "dict"}
_INT, _BYTES = ctypes.c_int32, ctypes.c_char_p
_CALL = (_INT, (_INT, _BYTES, _INT))
SIGNATURES: dict[str, tuple[Any, tuple[Any, ...]]] = {
    "session": _CALL,
    "release": (None, (_INT,)),
    "wait": (_INT, (_INT, _INT)),
    "cancel": (None, (_INT,)),
    "progress": (_INT, (_INT,)),
    "copy_reply": _CALL,
    "open": _CALL,
    "exists": _CALL,
    "restore": _CALL,
    "close": _CALL,
    "execute": _CALL,
    "execute_all": _CALL,
    "fetch": _CALL,
    "gather": _CALL,
    "column": _CALL,
    "stream": (ctypes.c_void_p, (_INT, _INT)),
    "capsule_destructor": (ctypes.c_void_p, (ctypes.c_void_p,)),
    "frame": (_INT, (ctypes.c_void_p, ctypes.c_void_p)),
    "frame_rows": _CALL,
    "transaction": _CALL,
    "append": _CALL,
    "append_columns": _CALL,
    "import": _CALL,
    "import_graph": _CALL,
    "export": _CALL,
    "script": _CALL,
    "shell": _CALL,
    "register": _CALL,
    "take_callback": _CALL,
    "answer_callback": _CALL,
}

# The library is loaded on first use, so that a process that has only imported the package can still fork.
functions: dict[str, Callable[..., Any]] = {}


def _load() -> None:
    name = "libarcadedb" + {"win32": ".dll", "darwin": ".dylib"}.get(sys.platform, ".so")
    try:
        library = ctypes.CDLL(os.path.join(os.path.dirname(os.path.abspath(__file__)), name))
    except OSError as error:
        raise errors.StorageError(f"the engine cannot be loaded ({error}); install the package again") from error
    loaded = {}
    for short_name, (result, arguments) in SIGNATURES.items():
        function = loaded[short_name] = getattr(library, "arcade_" + short_name)
        function.restype = result
        # ctypes passes int and bytes as these very types by default, and checking them would double a call's cost.
        if short_name != "execute":
            function.argtypes = arguments
    functions.update(loaded)
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=_disable)


def _refuse(*_: object) -> NoReturn:
    raise errors.UnsupportedError(
        "a database cannot be used in a forked process; start workers with multiprocessing.get_context('spawn')"
    )


def _disable() -> None:
    """Go's threads do not survive a fork, so any call in the child would hang."""
    functions.update(dict.fromkeys(functions, _refuse), release=lambda _: None, cancel=lambda _: None)


def is_forked() -> bool:
    return functions["execute"] is _refuse


def check_process() -> None:
    if is_forked():
        _refuse()


class Handle:
    """A number that the library must be given back. Releasing twice is harmless."""

    __slots__ = ("__weakref__", "number")

    def __init__(self, number: int) -> None:
        self.number = number

    def release(self, _functions: dict[str, Callable[..., Any]] = functions) -> None:
        # The default argument outlives the module's globals at exit.
        if number := getattr(self, "number", 0):
            self.number = 0
            _functions["release"](number)

    __del__ = release


class Session(Handle):
    """One thread's line to a database, with its transactions."""

    __slots__ = ("_buffer", "_callbacks_for", "_view", "_watch_for", "inner", "watch")

    def __init__(
        self,
        database: int = 0,
        callbacks_for: Callable[[Session], Callbacks] | None = None,
        watch_for: Callable[[Session], Watch] | None = None,
    ) -> None:
        self._callbacks_for, self._watch_for = callbacks_for, watch_for
        self.watch: Watch | None = None  # of an operation that takes several calls
        self.inner: Session | None = None  # the one that serves this one's callbacks
        if not functions:
            _load()
        # Mapped, so that only the pages that replies reach are ever touched.
        self._view = memoryview(mmap.mmap(-1, BUFFER_BYTES, access=mmap.ACCESS_COPY))
        self._buffer = (ctypes.c_char * BUFFER_BYTES).from_buffer(self._view)
        super().__init__(functions["session"](database, self._buffer, BUFFER_BYTES))

    def call(self, name: str, request: tuple[Any, ...]) -> Any:
        """Sends a request and returns the reply. Ctrl-C stops the work before it is raised."""
        try:
            data = dumps(request, MARSHAL_VERSION)
        except ValueError:
            kinds = ", ".join(sorted({type(part).__name__ for part in request} - _BUILT_IN)) or "an oversized value"
            raise errors.ArgumentError(f"expected a plain string or number, but got {kinds}") from None
        callbacks = watch = None
        try:
            status = functions[name](self.number, data, len(data))
            if 0 <= status <= BUFFER_BYTES:
                return loads(self._view)
            while status in (PENDING, CALLBACK):
                if status == CALLBACK and self._callbacks_for is not None:
                    callbacks = callbacks or self._callbacks_for(self)
                    callbacks.serve()
                if self._watch_for is not None:
                    watch = watch or self.watch or self._watch_for(self)
                    watch.update()
                status = functions["wait"](self.number, 50)
        except BaseException:
            functions["cancel"](self.number)
            while not is_forked() and functions["wait"](self.number, 50) in (PENDING, CALLBACK):
                pass
            raise
        finally:
            if callbacks is not None:
                callbacks.close()
            if watch is not None and watch is not self.watch:
                watch.close()
        if len(data) > MOST_REQUEST_BYTES:  # its size wrapped around, so the engine found it cut short
            raise errors.ArgumentError("the arguments of one call must be under 2 GiB; send them in parts")
        return self._outcome(status, callbacks)

    def progress(self) -> tuple[str, int, int, str]:
        """Returns the stage of the pending or last work, how much of what total is done, and the unit."""
        return loads(self._view) if functions["progress"](self.number) > 0 else ("", 0, 0, "")

    def _outcome(self, status: int, callbacks: Callbacks | None) -> Any:
        if status > BUFFER_BYTES:
            large = ctypes.create_string_buffer(status)
            status = functions["copy_reply"](self.number, large, status)
            if status == 0:
                return loads(large)
        if status >= 0:
            return loads(self._view)
        message, code = ("the database is closed", "") if ERRORS[-status] is errors.ClosedError else loads(self._view)
        if callbacks is not None and (cause := callbacks.cause_of(message)) is not None:
            raise error_of(-status, message, code) from cause
        raise error_of(-status, message, code)


def error_of(kind: int, message: str, code: str) -> errors.ArcadeDBError:
    error = ERRORS[kind](message)
    error.code = code or None
    return error


def arrow_capsule(table: Handle, only_plain: bool) -> object:
    """Returns a new stream over a table, as Arrow's PyCapsule interface passes it."""
    pointer = ctypes.c_void_p
    new_capsule = ctypes.PYFUNCTYPE(ctypes.py_object, pointer, _BYTES, pointer)(("PyCapsule_New", ctypes.pythonapi))
    destructor = functions["capsule_destructor"](ctypes.cast(ctypes.pythonapi.PyCapsule_GetPointer, pointer))
    return new_capsule(functions["stream"](table.number, only_plain), _CAPSULE_NAME, destructor)


def arrow_frame(source: Any) -> Handle:
    """Takes over the rows of an object of Arrow's PyCapsule interface."""
    if not functions:
        _load()
    unwrap = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, _BYTES)(("PyCapsule_GetPointer", ctypes.pythonapi))
    if hasattr(source, "__arrow_c_stream__"):
        capsules = [(source.__arrow_c_stream__(), _CAPSULE_NAME)]
    else:
        schema, array = source.__arrow_c_array__()
        capsules = [(array, b"arrow_array"), (schema, b"arrow_schema")]
    try:
        pointers = [unwrap(*named) for named in capsules]
    except ValueError:
        raise errors.ArgumentTypeError(
            f"a {type(source).__name__} did not give the capsule that Arrow asks for"
        ) from None
    return Handle(functions["frame"](*[*pointers, None][:2]))
