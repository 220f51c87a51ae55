"""The ``arcadedb`` command. Each subcommand's module is imported only when it is run."""

from __future__ import annotations

import io
import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module

from .arguments import parse
from .messages import FAILURES, report, tell

_INTERRUPTED, _PIPE_CLOSED = 130, 141  # as shells report those signals


def main(arguments: Sequence[str] | None = None) -> int:
    """Runs a command line, and returns its exit status."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # the process was started with it closed
            setattr(sys, name, os.fdopen(os.open(os.devnull, os.O_RDWR), mode))
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("always", UserWarning)
            warnings.showwarning = lambda message, *_, **__: tell(f"warning: {message}")
            options = parse(sys.argv[1:] if arguments is None else arguments)
            module, function = options.action.split(".")
            status: int | None = getattr(import_module(f"{__name__}.{module}"), function)(options)
            sys.stdout.flush()
            return status or 0
    except BrokenPipeError:
        _drop_output()
        return _PIPE_CLOSED
    except KeyboardInterrupt:
        _drop_output()
        tell("interrupted")
        return _INTERRUPTED
    except FAILURES as error:
        report(error)
        if isinstance(error, OSError):  # perhaps of the output itself
            _drop_output()
        return 1


def _drop_output() -> None:
    """Keeps Python from flushing, at its exit, into a pipe that is closed or full."""
    if sys.__stdout__ is not None and sys.stdout is sys.__stdout__:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.__stdout__.fileno())
