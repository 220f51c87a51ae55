"""The console that a person types at."""

from __future__ import annotations

import os
import signal
import sys
from collections.abc import Iterable
from contextlib import suppress

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.filters import has_focus
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.output import ColorDepth
from prompt_toolkit.styles import Style

from .. import __version__
from ..display.characters import printable, width_of
from .completion import Completions
from .highlighting import STYLES, Highlighter
from .messages import FAILURES, report, tell, without_credentials
from .reader import Reader
from .shell import Shell
from .shell_commands import Leave


class PrivateHistory(FileHistory):
    """A history that only its user can read, and that has no URL's credentials."""

    def __init__(self, path: str) -> None:
        os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
        os.close(os.open(path, os.O_CREAT | os.O_APPEND | os.O_WRONLY, 0o600))
        super().__init__(path)

    def append_string(self, string: str) -> None:
        with suppress(OSError, UnicodeError):  # a full disk must not cost the statement
            super().append_string(without_credentials(string))

    def load_history_strings(self) -> Iterable[str]:
        return super().load_history_strings() if os.access(self.filename, os.R_OK) else ()


def _history() -> History:
    usual = {"win32": os.environ.get("LOCALAPPDATA", "~"), "darwin": "~/Library/Application Support"}
    folder = os.environ.get("XDG_STATE_HOME") or usual.get(sys.platform, "~/.local/state")
    try:
        return PrivateHistory(os.path.join(os.path.expanduser(folder), "arcadedb", "history"))
    except OSError as error:
        tell(f"warning: the history will not be kept: {error}")
        return InMemoryHistory()


class Interrupts:
    """Turns Ctrl-C into one KeyboardInterrupt while statements run. A second one would break into the cleaning up."""

    armed = False

    def __call__(self, *_: object) -> None:
        if self.armed:
            self.armed = False
            raise KeyboardInterrupt


def _is_whole(shell: Shell, text: str) -> bool:
    reader = Reader(shell)
    with suppress(UnicodeError):  # which running it reports
        list(reader.feed(text + "\n"))
    return not reader.pending


def _keys(shell: Shell) -> KeyBindings:
    keys = KeyBindings()

    @keys.add("enter", filter=has_focus("DEFAULT_BUFFER"))
    def enter(event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        if buffer.complete_state and buffer.complete_state.current_completion:
            buffer.complete_state = None
        elif _is_whole(shell, buffer.text):
            buffer.validate_and_handle()
        else:
            buffer.newline(copy_margin=False)

    @keys.add("tab", filter=has_focus("DEFAULT_BUFFER"))
    def tab(event: KeyPressEvent) -> None:
        # Completing at once, and not in the background, keeps the order of keys that are typed ahead.
        buffer = event.current_buffer
        if buffer.complete_state:
            buffer.complete_next()
        elif not buffer.document.current_line_before_cursor.strip() and buffer.text:
            buffer.insert_text("  ")
        elif len(found := list(buffer.completer.get_completions(buffer.document, CompleteEvent()))) == 1:
            buffer.apply_completion(found[0])
        elif found:
            buffer.start_completion(insert_common_part=True)

    return keys


def _prompt(shell: Shell) -> str:
    name = "" if shell.database is None else f"{{{printable(shell.db.get_name())}}}"
    return f"{name}{'*' * shell.in_transaction}> "


def converse(shell: Shell) -> None:
    shell.timer = True
    print(f"arcadedb {__version__}. End SQL or Cypher with a semicolon. HELP lists the commands.")
    if shell.database is None:
        print("No database is open: CONNECT path, CREATE DATABASE path, or CONNECT :memory: for a scratch one.")
    session: PromptSession[str] = PromptSession(
        history=_history(),
        completer=Completions(shell),
        complete_while_typing=False,
        lexer=Highlighter(shell),
        style=Style.from_dict(STYLES),
        color_depth=ColorDepth.from_env(),
        key_bindings=_keys(shell),
        multiline=True,
        prompt_continuation=lambda *_: "· ".rjust(width_of(_prompt(shell))),
    )
    interrupts = Interrupts()
    earlier = signal.signal(signal.SIGINT, interrupts)
    try:
        while True:
            try:
                text = session.prompt([("class:prompt", _prompt(shell))], handle_sigint=False)
            except KeyboardInterrupt:
                continue
            _run(shell, text, interrupts)
    except (EOFError, Leave):
        pass
    finally:
        signal.signal(signal.SIGINT, earlier)


def _run(shell: Shell, text: str, interrupts: Interrupts) -> None:
    try:
        try:
            interrupts.armed = True
            shell.run_lines([text])
        finally:
            interrupts.armed = False
    except KeyboardInterrupt:
        shell.changes += 1
        tell("\ninterrupted")
    except BrokenPipeError:
        raise
    except FAILURES as error:
        shell.changes += 1
        report(error)
