"""Measure this package beside its peers, check every answer, and print a Markdown table.

With no case named, all are run, and docs/speed.md and its chart are written. Progress goes to standard error. A wrong
answer of ours ends the run with an error; a missed goal is only reported. Linux only, since memory is read from /proc.
"""

import argparse
import sys
import tempfile
from contextlib import redirect_stdout
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "examples"))

import cases
import contest
import routes
from algorithms import algorithms
from bench import BUILD, Bench
from exporting import exports
from formats import formats
from frames import frames
from movielens.datasets import DEFAULT_SEED, positive
from publish import publish
from report import machine, table
from vectors import vectors

TITLES = {
    contest.loads: "Loading MovieLens",
    contest.queries: "MovieLens queries",
    contest.social: "LSQB, paths and a recommendation",
    contest.orders: "Scans, groupings, sorts and bulk writes",
    contest.variants: "Data that was not tuned on",
    routes.calls: "One call at a time",
    routes.batches: "Batches from Python",
    routes.configurations: "Example 05's configurations",
    routes.per_edge: "One statement for each edge",
    routes.start: "Starting",
    frames: "DataFrames and Arrow",
    formats: "Other formats",
    exports: "Exporting",
    cases.dropin: "In place of the JVM package",
    cases.merge: "LOAD CSV with MERGE",
    cases.hub: "Merging onto one vertex",
    cases.bulk: "A graph shaped like Stack Overflow's",
    vectors: "Vector search",
    cases.text: "Full-text search",
    algorithms: "Graph algorithms",
    cases.memory: "Under a memory limit",
    cases.growth: "At ten times the size",
}
CASES = {case.__name__: case for case in TITLES}


def parse_arguments() -> argparse.Namespace:
    listing = "\n".join(["cases:", *(f"  {case.__name__:16}{title}" for case, title in TITLES.items())])
    layout = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(description=__doc__, epilog=listing, formatter_class=layout)
    add = parser.add_argument

    def sizes(flag: str, what: str, *default: int) -> None:
        several = {"nargs": "+", "default": default} if len(default) > 1 else {"default": default[0]}
        add(flag, type=positive, metavar="N", help=f"{what} (default: {' '.join(map(str, default))})", **several)

    add("cases", nargs="*", metavar="case")
    sizes("--ratings", "sizes of the MovieLens data", 100_836, 3_400_000, 33_800_000)
    sizes("--edges", "sizes of the social graph", 300_000, 10_000_000)
    sizes("--orders", "sizes of the table", 100_000, 10_000_000)
    sizes("--variant-rows", "size of each workload in the variants case", 3_400_000)
    sizes("--records", "sizes of the dropin case", 10_000, 1_000_000)
    sizes("--nodes", "size of the bulk case's graph", 30_000_000)
    sizes("--rows", "size of the merge case's file", 1_000_000)
    sizes("--texts", "documents of the text case", 300_000)
    sizes("--frame-rows", "rows of the frames case", 1_000_000)
    sizes("--vectors", "size of the vectors case", 100_000)
    sizes("--runs", "runs of each load; the best counts", 2)
    sizes("--patience", "seconds after which an engine is stopped on a question", 20)
    add("--seed", type=int, default=DEFAULT_SEED, help="seed of the generated data (default: %(default)s)")
    add("--match", default="", metavar="TEXT", help="only the questions, variants or configurations with this text")
    add("--workloads", nargs="+", default=["ratings", "social", "orders"], help="those of the variants case")
    add("--data", type=Path, default=BUILD / "data", help="where generated data is kept (default: .build/data)")
    add("--peers", type=Path, help="a folder of ready environments, as in environments.py (default: make .build/peers)")
    add("--against", nargs="*", metavar="PEER", help="only these peers, such as DuckDB, or with no name none")
    add("--all-peers", action="store_true", help="give the slow peers the largest sizes too, which takes hours")
    add("--keep", type=Path, help="a folder in which to keep the peers' results and reuse them, while tuning")
    add("--write", action="store_true", help="put these cases' figures in the manual")
    args = parser.parse_args()
    if unknown := set(args.cases) - set(CASES):
        parser.error(f"no such case: {', '.join(sorted(unknown))} (choose from {', '.join(CASES)})")
    partial = args.against is not None or args.keep or args.match
    if args.write and partial:
        parser.error("the manual's figures come from whole runs beside the peers")
    args.write, args.data = args.write or not (args.cases or partial), args.data.absolute()
    return args


def main() -> None:
    args, lines = parse_arguments(), []
    BUILD.mkdir(exist_ok=True)
    # Not the system's temporary folder, which may be in memory, where syncing is free.
    with tempfile.TemporaryDirectory(prefix="benchmark-", dir=BUILD) as scratch, redirect_stdout(sys.stderr):
        bench = Bench(args, Path(scratch))
        for name in args.cases or CASES:
            lines += (found := list(CASES[name](bench)))
            if args.write and not bench.mistakes:
                publish({name: found}, {case.__name__: title for case, title in TITLES.items()})
    print(f"{machine()}, seed {args.seed}\n\n{table(lines)}")
    if bench.mistakes:
        raise SystemExit("\n".join(["These failed or were wrong:", *bench.mistakes]))


if __name__ == "__main__":
    main()
