"""The console, typed at through a pseudo-terminal."""

import json
import os
import re
import select
import stat
import subprocess
import sys
import time

import arcadedb_embedded as arcadedb
import pytest

pytest.importorskip("prompt_toolkit")
termios = pytest.importorskip("termios", reason="it needs a POSIX terminal")

# The child makes the terminal its own, so that Ctrl-C becomes a signal.
START = """
import fcntl, sys, termios
fcntl.ioctl(0, termios.TIOCSCTTY, 0)
from arcadedb_embedded.cli import main
sys.exit(main())
"""
CONTROL = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
READY = "\x1b[?2004h"  # each prompt turns on bracketed paste


class Terminal:
    def __init__(self, folder, *arguments):
        self.screen, self._read = b"", 0
        self._master, slave = os.openpty()
        env = {**os.environ, "XDG_STATE_HOME": str(folder / "state"), "TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
        env["TMPDIR"] = str(folder)  # a console that is killed leaves its scratch database
        streams = {"stdin": slave, "stdout": slave, "stderr": slave}
        command = [sys.executable, "-c", START, *arguments]
        self.process = subprocess.Popen(command, cwd=folder, env=env, start_new_session=True, **streams)
        os.close(slave)

    def until(self, text):
        """Returns what is printed up to the end of a text."""
        deadline = time.monotonic() + 30
        while (at := self.screen.find(text.encode(), self._read)) < 0:
            assert select.select([self._master], [], [], max(deadline - time.monotonic(), 0))[0], self.screen
            self.screen += os.read(self._master, 1 << 16)
        start, self._read = self._read, at + len(text.encode())
        return self.screen[start : self._read].decode()

    def press(self, keys):
        os.write(self._master, keys.encode())

    def type(self, keys):
        """Returns what is printed up to the next prompt, without the terminal's controls."""
        self.press(keys)
        return CONTROL.sub("", self.until(READY))

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self._master)


@pytest.fixture
def start(tmp_path):
    terminals = []

    def run(*arguments):
        terminals.append(Terminal(tmp_path, *arguments))
        terminals[-1].until(READY)
        return terminals[-1]

    yield run
    for terminal in terminals:
        terminal.close()


def test_statements_and_transactions(start, tmp_path):
    console = start()
    assert "no database is open" in console.type("SELECT 1;\r")
    console.type("create database db\r")
    assert "1 node created" in console.type("CREATE (:V {t: 'a;\rb'}) // c;\r;\r")
    assert re.search(r"│ a;\\nb │.*1 row · [\d.]+ m?s", console.type("SELECT t\rFROM V;\r"), re.S)
    assert "error: " in console.type("SELECT FROM W;\r")
    console.type("BEGIN\r")
    console.until("{db}*>")
    console.type("DELETE FROM V;\r")
    console.press("\x04")
    console.until("rolled back")
    assert console.process.wait(30) == 0
    with arcadedb.open_database(tmp_path / "db") as db:
        assert db.query("sql", "SELECT t FROM V").to_list() == [{"t": "a;\nb"}]


def test_completion_follows_the_schema(start):
    console = start("db")
    console.type("SET format = jsonl\r")
    assert "error: " in console.type("SELECT FROM Fi\t;\r")
    console.type("CREATE (:`Film Noir` {`first shown`: 1941, title: 'Falcon'}), (:Actor {tips: 1});\r")
    assert '{"first shown":1941}' in console.type("sele\t `fir\t FROM Fi\t;\r")
    assert '{"t":"FALCON"}' in console.type("MATCH (a:Act\t), (f:Fi\t) RETU\t toUpp\t(f.ti\t) AS t;\r")
    assert '{"t":"Act"}' in console.type("RETURN 'Act\t' AS t;\r")


def test_ctrl_c_stops_a_statement_or_clears_the_line(start):
    console = start("db")
    console.type("SELECT 'unfinished\r\x03")
    console.press("RETURN 6 * 7; UNWIND range(1, 1000000) AS a UNWIND range(1, 1000000) AS b RETURN sum(a % b);\r")
    console.until("1 row")
    assert "interrupted" in console.type("\x03")
    assert "│ 5 │" in console.type("RETURN 2 + 3 AS n;\r")


def test_history_is_private_and_has_no_credentials(start, tmp_path):
    first = start(":memory:")
    first.type("RETURN size('https://ann:sesame@127.0.0.1/a.csv?key=sesame') AS n;\r")
    first.press("exit\r")
    assert first.process.wait(30) == 0
    history = tmp_path / "state/arcadedb/history"
    assert stat.S_IMODE(history.stat().st_mode) == 0o600
    assert "sesame" not in history.read_text()
    second = start(":memory:")
    second.until("{scratch}>")
    second.press("\x12size")
    second.until("127.0.0.1/a.csv")
    assert "│ 23 │" in second.type("\r\r")


def test_stored_text_never_acts_on_the_terminal(start, tmp_path):
    text = "\x1b]0;title\x07\x9b2J\u202e\x7f"
    with arcadedb.create_database(tmp_path / "db") as db:
        db.command("opencypher", f"CREATE (:`T{text}` {{`{text}`: $text}})", {"text": text})
    console = start("db")
    for form in ("table", "lines", "csv", "json", "jsonl"):
        console.type(f"SET format = {form}\r")
        shown = console.type("MATCH (n) RETURN n, properties(n) AS p, head(keys(n)) AS k;\r")
        assert "title" in shown
    assert json.loads(re.search(r'\{"n".*\}', shown)[0])["k"] == text
    console.type("INFO TYPES\r")
    assert not any(part.encode() in console.screen for part in ("\x1b]", "\x07", "\x9b", "\u202e", "\x7f"))
