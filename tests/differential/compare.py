"""Runs seeded random SQL on this package and on the JVM package, and shows where the answers differ."""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

HERE = Path(__file__).absolute().parent
sys.path[:0] = [str(HERE.parent), str(HERE.parents[1] / "benchmarks")]

from environments import JVM, OURS, interpreter  # noqa: E402
from generate import Generator  # noqa: E402
from sql_cases import comparable  # noqa: E402


def answers(python: list[str], topic: dict[str, Any]) -> list[dict[str, Any]]:
    with tempfile.TemporaryDirectory() as folder:  # in which the JVM also leaves its logs
        Path(folder, "cases.json").write_text(json.dumps(topic))
        command = [*python, str(HERE / "answer.py"), "cases.json", "answers.json"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        if done.returncode:
            raise SystemExit(f"{python[0]} failed:\n{done.stderr}")
        return json.loads(Path(folder, "answers.json").read_text())


def difference(case: dict[str, Any], ours: dict[str, Any], theirs: dict[str, Any]) -> tuple[str, str] | None:
    """Returns what only we answer and what only they do, or None if the answers agree."""
    if "error" in ours and "error" in theirs and ours["class"] not in ("InternalError", "UnsupportedError"):
        return None
    if "error" in ours or "error" in theirs:
        return ours.get("error", "rows"), theirs.get("error", "rows")
    left, right = (comparable(answer["rows"], case["ordered"]) for answer in (ours, theirs))
    if left == right:
        return None
    if not case["ordered"]:
        left, right = list(Counter(left) - Counter(right)), list(Counter(right) - Counter(left))
    return " ".join(left), " ".join(right)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="the first seed")
    parser.add_argument("--seeds", type=int, default=3, help="how many databases to generate")
    parser.add_argument("--queries", type=int, default=1000, help="how many to run on each")
    parser.add_argument("--show", type=int, default=20, help="how many differences to print, shortest first")
    parser.add_argument("--peers", type=Path, help="a folder with the JVM package's environment, named jvm")
    options = parser.parse_args()
    pythons = [interpreter(engine, options.peers, HERE.parents[1] / ".build") for engine in (OURS, JVM)]
    found, failing, empty = [], 0, 0
    for seed in range(options.seed, options.seed + options.seeds):
        topic = Generator(seed).topic(options.queries)
        for case, ours, theirs in zip(topic["cases"], *(answers(python, topic) for python in pythons), strict=True):
            if differing := difference(case, ours, theirs):
                found.append((case["sql"], seed, *differing))
            else:
                failing, empty = failing + ("error" in ours), empty + (ours.get("rows") == [])
    for sql, seed, ours, theirs in sorted(found, key=lambda each: len(each[0]))[: options.show]:
        print(f"seed {seed}: {sql}\n    only ours: {ours!r:.200}\n     only JVM: {theirs!r:.200}")
    total = options.seeds * options.queries
    print(f"{len(found)} of {total} answers differ. Of the rest, {failing} are errors and {empty} have no rows.")
    sys.exit(bool(found))


if __name__ == "__main__":
    main()
