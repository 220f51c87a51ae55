"""Run a child process and watch its time and memory."""

import shlex
import subprocess
import threading
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

SAMPLE_SECONDS = 0.01


class Usage(NamedTuple):
    seconds: float
    peak_bytes: int


class Failure(SystemExit):
    """Unless it is caught, it ends the run with the child's output."""

    def __init__(self, summary: str, details: str) -> None:
        super().__init__(details)
        self.summary = summary


def watch(command: list[str], folder: Path, patience: float | None = None) -> Usage:
    """Run `command` in `folder`, for at most `patience` seconds."""
    peak = 0
    finished = threading.Event()

    def sample(pid: int) -> None:
        nonlocal peak
        while not finished.wait(SAMPLE_SECONDS):
            peak = max(peak, _anonymous_bytes(pid))

    start = perf_counter()
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as child:
        threading.Thread(target=sample, args=(child.pid,), daemon=True).start()
        try:
            output, _ = child.communicate(timeout=patience)
        except subprocess.TimeoutExpired:
            child.kill()
            raise Failure(f"over {patience:g} s", f"  stopped after {patience:g} s") from None
        finally:
            finished.set()
    seconds = perf_counter() - start
    if child.returncode:
        tail = output.decode(errors="replace")[-2000:]
        raise Failure("fails", f"{tail}\n{shlex.join(command)} exited with {child.returncode}")
    return Usage(seconds, peak)


def _anonymous_bytes(pid: int) -> int:
    """RssAnon leaves out mapped files, which the kernel can drop at will."""
    try:
        status = Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return 0
    return next((1024 * int(line.split()[1]) for line in status.splitlines() if line.startswith("RssAnon:")), 0)
