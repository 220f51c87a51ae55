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


def watch(command: list[str], folder: Path) -> Usage:
    """Run `command` in `folder`, and exit with its output if it fails."""
    peak = 0
    finished = threading.Event()

    def sample(pid: int) -> None:
        nonlocal peak
        while not finished.wait(SAMPLE_SECONDS):
            peak = max(peak, _anonymous_bytes(pid))

    start = perf_counter()
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as child:
        threading.Thread(target=sample, args=(child.pid,), daemon=True).start()
        output, _ = child.communicate()
    seconds = perf_counter() - start
    finished.set()
    if child.returncode:
        raise SystemExit(f"{output.decode(errors='replace')}\n{shlex.join(command)} exited with {child.returncode}")
    return Usage(seconds, peak)


def _anonymous_bytes(pid: int) -> int:
    """RssAnon leaves out mapped files, which the kernel can drop at will."""
    try:
        status = Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return 0
    return next((1024 * int(line.split()[1]) for line in status.splitlines() if line.startswith("RssAnon:")), 0)
