"""Telling how far long work is: to a callback, or as a bar where somebody is looking."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import TYPE_CHECKING, Any

from ._arguments import wrong

if TYPE_CHECKING:
    from ._native import Session
    from .core import Database

BAR_DELAY = 2.0
INTERVAL = 0.09  # just under two of a session's waits


class Progress:
    """What a callback is given: ``done`` of ``total`` in some ``unit``, after ``elapsed`` seconds in all.

    ``stage`` is a word such as "importing" or "indexing". ``total`` is None where it cannot be known.
    """

    __slots__ = ("done", "elapsed", "stage", "total", "unit")

    def __init__(self, stage: str, done: int, total: int | None, unit: str, elapsed: float) -> None:
        self.stage, self.done, self.total, self.unit, self.elapsed = stage, done, total, unit, elapsed

    def __repr__(self) -> str:
        names = ("stage", "done", "total", "unit", "elapsed")
        return f"Progress({', '.join(f'{name}={getattr(self, name)!r}' for name in names)})"


Setting = bool | Callable[[Progress], object] | None


def checked(setting: Setting) -> Setting:
    if not (setting is None or isinstance(setting, bool) or callable(setting)):
        raise wrong("progress", "True, False, a function or None", setting)
    return setting


class Watch:
    """Follows one or more calls of a session."""

    def __init__(self, database: Callable[[], Database | None], session: Session, setting: Setting = None) -> None:
        db = database()
        assert db is not None  # it is being called
        self._db, self._session = db, session
        self._setting = db._progress if setting is None else setting
        self._started = self._told = monotonic()
        self._aside: Session | None = None
        self._bar: Any = None
        self._shown: tuple[str, int | None] | None = None

    def update(self, last: bool = False) -> None:
        now, setting = monotonic(), self._setting
        if setting is False or (now - self._told < INTERVAL and not last):
            return
        self._told, elapsed = now, now - self._started
        if callable(setting):
            # On a session of its own, or a statement in the callback would stop the work.
            self._aside = self._aside or self._db._new_session()
            with self._db._using(self._aside):
                setting(self._read(elapsed))
        elif not last and (setting or (elapsed >= BAR_DELAY and _is_watched())):
            self._draw(self._read(elapsed))

    def _read(self, elapsed: float) -> Progress:
        stage, done, total, unit = self._session.progress()
        return Progress(stage or "working", done, total if stage and total >= 0 else None, unit, elapsed)

    def _draw(self, progress: Progress) -> None:
        if self._shown != (progress.stage, progress.total) or progress.done < self._bar.n:
            self.close()
            try:
                self._bar, self._shown = _new_bar(progress), (progress.stage, progress.total)
            except ImportError:  # the package was installed without its dependency, which is no reason to stop
                self._setting = False
                return
        self._bar.update(progress.done - self._bar.n)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = self._shown = None


@contextmanager
def watching(db: Database, setting: Setting) -> Iterator[None]:
    """Makes one operation of the calls in a block. A callback hears of its end, however quick it was."""
    session = db._session()
    outer, watch = session.watch, Watch(lambda: db, session, checked(setting))
    session.watch = watch
    try:
        yield
        watch.update(last=True)
    finally:
        session.watch = outer
        watch.close()


def _in_notebook() -> bool:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return getattr(shell, "kernel", None) is not None


def _is_watched() -> bool:
    """Other threads work in the background of whatever the main one shows."""
    in_terminal = sys.stderr is not None and not sys.stderr.closed and sys.stderr.isatty()
    return (in_terminal or _in_notebook()) and threading.current_thread() is threading.main_thread()


def _new_bar(progress: Progress) -> Any:
    from importlib import import_module, util

    # Without ipywidgets, tqdm's own choice of a bar prints a warning.
    bars = import_module("tqdm.notebook" if _in_notebook() and util.find_spec("ipywidgets") else "tqdm")
    if progress.total is not None:
        layout = "{l_bar}{bar}| {n_fmt}/{total_fmt} [{remaining} left, {rate_noinv_fmt}]"
    else:
        layout = "{desc}: {n_fmt}{unit} [{rate_noinv_fmt}]" if progress.unit else "{desc}: {elapsed}"
    return bars.tqdm(
        desc=progress.stage,
        initial=progress.done,
        total=progress.total,
        unit=progress.unit if progress.unit == "B" else " " + progress.unit,
        unit_scale=True,
        bar_format=layout,
        leave=False,
        dynamic_ncols=True,
        mininterval=0,
        miniters=0,
        smoothing=0.05,
    )
