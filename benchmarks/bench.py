"""What the cases of one run share: the data, a scratch folder for each engine, and the running of workers."""

import argparse
import hashlib
import json
import shutil
from functools import cached_property
from pathlib import Path
from typing import Any

from environments import OURS, interpreter
from process import Failure, Usage, watch
from workloads import CLEAN
from workloads.files import data_folder

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / ".build"
MIB = 1 << 20

Result = dict[str, Any]


class Bench:
    def __init__(self, args: argparse.Namespace, scratch: Path) -> None:
        self.args, self.scratch = args, scratch
        self.mistakes: list[str] = []  # ours, which do not keep the other lines from being measured

    def data_of(self, workload: str, size: int, variant: str = CLEAN) -> Path:
        return data_folder(self.args.data, workload, size, self.args.seed, variant)

    @cached_property
    def data(self) -> Path:
        return self.data_of("ratings", max(self.args.ratings))

    def engines(self, *peers: str) -> list[str]:
        return [OURS, *(peer for peer in peers if self.args.against is None or peer in self.args.against)]

    def folder(self, engine: str) -> Path:
        parent = self.args.keep if self.args.keep and engine != OURS else self.scratch
        folder = parent.absolute() / engine.replace(" ", "-")
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def empty_folder(self, engine: str, name: str) -> Path:
        folder = self.folder(engine) / name
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        return folder

    def script(self, engine: str, script: str, *arguments: object, patience: float | None = None) -> Usage:
        python = interpreter(engine, self.args.peers, BUILD)
        print(f"{engine}: {Path(script).stem} {' '.join(map(str, arguments))}")
        return watch([*python, str(ROOT / script), *map(str, arguments)], self.folder(engine), patience)

    def result(self, engine: str, script: str, *arguments: object) -> Result:
        """Run a script, and return what it has left in result.json."""
        self.script(engine, script, *arguments)
        return dict(json.loads((self.folder(engine) / "result.json").read_text()))

    def task(self, engine: str, task: str, *arguments: object, patience: float | None = None) -> Result:
        """Run one of the worker's tasks in a new process, and add that process's peak memory to its result."""
        _, peak = self.script(engine, "benchmarks/worker.py", engine, task, *arguments, patience=patience)
        result: Result = json.loads((self.folder(engine) / "result.json").read_text())
        return result | {"peak": peak}

    def attempt(self, engine: str, task: str, *arguments: object, patience: float | None = None) -> Result:
        """Is `task`, but a failure is a result, under "failed". With --keep, a peer's result is reused."""
        kept = self.folder(engine) / f"{hashlib.sha1(repr((task, *map(str, arguments))).encode()).hexdigest()}.json"
        keeping = self.args.keep and engine != OURS
        if keeping and kept.exists():
            return dict(json.loads(kept.read_text()))
        try:
            result = self.task(engine, task, *arguments, patience=patience)
        except Failure as failure:
            print(failure)
            result = {"failed": failure.summary}
            if engine == OURS:
                self.mistakes.append(f"{task} {arguments}: {failure.summary}")
        if keeping:
            kept.write_text(json.dumps(result))
        return result
