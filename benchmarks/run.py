"""Measure this package beside its peers in one run, check every answer, and print a Markdown table.

Cases: example (example 05, SQL, with export), graph and documents (CSV loads), queries (the ten of example 05), calls
(one INSERT, one lookup), memory (under a limit), growth (ten times the work), bulk (import_graph), merge (LOAD CSV
with MERGE), hub (edges merged onto one vertex), lsqb (LDBC's nine queries), text (full text, beside FTS5), vectors
(an HNSW index), frames (to and from Arrow and pandas) and dropin (each kind of SQL statement and each API route).

The table goes to standard output and progress to standard error. A wrong answer ends the run
with an error; a missed goal is only reported. Linux only, since memory is read from /proc.
"""

import argparse
import sys
import tempfile
from contextlib import redirect_stdout
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "examples"))

from cases import BUILD, CASES, Bench
from movielens.datasets import DEFAULT_SEED, positive
from movielens.synthetic import LARGE_RATINGS
from report import table


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("cases", nargs="*", metavar="case", help=f"any of {', '.join(CASES)} (default: all)")
    add("--ratings", type=positive, default=LARGE_RATINGS, help="size of the generated data (default: %(default)s)")
    add("--nodes", type=positive, default=30_000_000, help="size of the bulk case's graph (default: %(default)s)")
    add("--rows", type=positive, default=1_000_000, help="size of the merge case's file (default: %(default)s)")
    add("--records", type=positive, nargs="+", default=[10_000, 1_000_000], help="sizes of the dropin case")
    add("--texts", type=positive, default=300_000, help="documents of the text case (default: %(default)s)")
    add("--frame-rows", type=positive, default=1_000_000, help="rows of the frames case (default: %(default)s)")
    add("--vectors", type=positive, default=100_000, help="size of the vectors case (default: %(default)s)")
    add("--seed", type=int, default=DEFAULT_SEED, help="seed of the generated data (default: %(default)s)")
    add("--data-dir", type=Path, help="GroupLens's small set, for the example case (default: generated, equally big)")
    add("--runs", type=positive, default=2, help="runs of each load, example and call loop; the best counts (2)")
    add("--peers", type=Path, help="folder of ready environments named jvm and native (default: make .build/peers)")
    add("--only-ours", action="store_true", help="leave out the peers")
    args = parser.parse_args()
    if unknown := set(args.cases) - set(CASES):
        parser.error(f"no such case: {', '.join(sorted(unknown))} (choose from {', '.join(CASES)})")
    return args


def main() -> None:
    args = parse_arguments()
    BUILD.mkdir(exist_ok=True)
    # Not the system's temporary folder, which may be in memory, where syncing is free.
    with tempfile.TemporaryDirectory(prefix="benchmark-", dir=BUILD) as scratch, redirect_stdout(sys.stderr):
        bench = Bench(args, Path(scratch))
        lines = [line for name, case in CASES.items() if name in (args.cases or CASES) for line in case(bench)]
    print(table(lines, args.ratings, args.seed))
    if bench.mistakes:
        raise SystemExit("\n".join(["These failed or disagreed, and are not in the table:", *bench.mistakes]))


if __name__ == "__main__":
    main()
