"""The cases that load a workload into each engine and ask it the same questions. DuckDB gives the right answers."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from math import inf
from statistics import geometric_mean

from bench import MIB, Bench, Result
from engines import DIALECTS
from environments import DUCKDB, GRAFEO, JVM, KUZU, LADYBUG, NATIVE, OURS, SQLITE
from movielens.checking import Answer, mismatch
from report import Figure, Line
from workloads import CHURNED, CLEAN, CYPHER, PIECEMEAL, SQL, VARIANTS, Question, workload
from workloads.files import as_json_lines

# The most rows that each peer is given without --all-peers. With more, it would take many minutes to load.
MOST_ROWS = {KUZU: inf, LADYBUG: inf, DUCKDB: inf, SQLITE: 3_400_000, GRAFEO: 3_400_000, JVM: 300_000, NATIVE: 300_000}
LANGUAGES = {SQL: "SQL", CYPHER: "Cypher"}


class Contest:
    """One workload at one size."""

    def __init__(self, bench: Bench, name: str, size: int) -> None:
        self.bench, self.name, self.size = bench, name, size
        self.workload, self.data = workload(name, CLEAN), bench.data_of(name, size)
        self.engines = bench.engines(
            *(peer for peer, most in MOST_ROWS.items() if size <= most or bench.args.all_peers)
        )
        self.right, self.built = cache(self._right), cache(self._built)

    def _right(self, variant: str) -> Result:
        data = self.bench.data_of(self.name, self.size, variant)
        return self.bench.attempt(DUCKDB, "right_answers", self.name, variant, data)

    def _built(self, engine: str) -> Result:
        return self.bench.attempt(engine, "build", self.data.name, self.name, self.data)

    def is_right(self, engine: str, question: Question, answer: list, variant: str = CLEAN) -> bool:
        problem = mismatch(question.query, Answer(*answer), Answer(*self.right(variant)[question.name]))
        if problem:
            report = self.bench.mistakes.append if engine == OURS else print
            report(f"{engine} is wrong about {question.name} of {self.data.name}, {variant}: {problem}")
        return not problem

    def ask(self, engine: str, question: Question) -> Iterator[tuple[str, dict[str, Figure]]]:
        """Gives the dialect and the times of each phrasing, which runs in a new process."""
        for dialect, text in self.workload.phrasings(question, DIALECTS[engine]):
            if "failed" not in (result := self.built(engine)):
                arguments = (self.data.name, self.name, question.name, dialect, text)
                result = self.bench.attempt(engine, "ask", *arguments, patience=self.bench.args.patience)
            if "failed" not in result and not self.is_right(engine, question, result["answer"]):
                result = {"failed": "wrong"}
            yield dialect, {run: result.get("failed") or 1000 * result[run] for run in ("warm", "first")}

    def lines(self, question: Question, runs: Sequence[str] = ("warm",)) -> Iterator[Line]:
        """A peer is credited with its best phrasing, and this engine is charged with its worst in each language."""
        found = {engine: list(self.ask(engine, question)) for engine in self.engines}
        ours = found.pop(OURS)
        for run in runs:
            peers = {engine: _pick(min, [each[run] for _, each in times]) for engine, times in found.items()}
            for dialect in dict(ours):
                values = {OURS: _pick(max, [each[run] for used, each in ours if used == dialect])} | peers
                yield Line(f"{question.name}, {LANGUAGES[dialect]}{', first run' * (run == 'first')}, ms", values)

    def close(self) -> None:
        for engine in self.engines:
            if engine == OURS or not self.bench.args.keep:
                shutil.rmtree(self.bench.folder(engine) / self.data.name, ignore_errors=True)


def _pick(choose: Callable[[list[float]], float], figures: list[Figure]) -> Figure:
    numbers = [figure for figure in figures if not isinstance(figure, str)]
    return choose(numbers) if numbers else figures[0]


def _questions(contest: Contest) -> list[Question]:
    return [each for each in contest.workload.questions if contest.bench.args.match.lower() in each.name.lower()]


def queries(bench: Bench) -> Iterator[Line]:
    for size in bench.args.ratings:
        contest = Contest(bench, "ratings", size)
        for question in _questions(contest):
            for line in contest.lines(question, ("warm", "first")):
                yield line._replace(work=f"{size:,} ratings: {line.work}", factor=1 if "first run" in line.work else 2)
        contest.close()


def social(bench: Bench) -> Iterator[Line]:
    for size in bench.args.edges:
        contest = Contest(bench, "social", size)
        lines = [line for question in _questions(contest) for line in contest.lines(question)]
        yield from (line._replace(work=f"{size:,} edges: {line.work}", factor=1) for line in lines)
        if ratios := [line.ratio for line in lines if line.ratio]:
            yield Line(f"{size:,} edges: geometric mean of {len(ratios)}", {}, factor=2, given=geometric_mean(ratios))
        contest.close()


def orders(bench: Bench) -> Iterator[Line]:
    for size in bench.args.orders:
        contest = Contest(bench, "orders", size)
        for question in _questions(contest):
            for line in contest.lines(question):
                yield line._replace(work=f"{size:,} rows: {line.work}", factor=2, level_with=(DUCKDB, SQLITE))
        contest.close()


def loads(bench: Bench) -> Iterator[Line]:
    """Each is read back in a new process, so the rows are known to have reached the files."""
    contest = Contest(bench, "ratings", max(bench.args.ratings))
    as_json_lines(contest.data / "ratings.csv")
    question = next(each for each in contest.workload.questions if each.name.startswith("Q8"))
    for kind, peers in (("graph", (KUZU, LADYBUG)), ("csv", (DUCKDB,)), ("jsonl", (DUCKDB,))):
        runs = {}
        for engine in bench.engines(*peers):
            runs[engine] = [bench.attempt(engine, "load", kind, contest.data, run) for run in range(bench.args.runs)]
            dialect, text = contest.workload.phrasings(question, DIALECTS[engine])[0]
            answer = bench.attempt(engine, "ask", kind, "ratings", question.name, dialect, text)["answer"]
            if not contest.is_right(engine, question, answer):
                raise SystemExit(f"{engine} did not load {kind} rightly")
        work = f"{contest.size:,} ratings: " + ("CSV to a graph" if kind == "graph" else f"{kind.upper()} to documents")
        seconds, peak, disk = (
            {engine: pick(run[name] for run in runs[engine]) / unit for engine in runs}
            for name, pick, unit in (("seconds", min, 1), ("peak", max, MIB), ("disk", max, MIB))
        )
        yield Line(f"{work}, s", seconds, factor=5 if kind == "graph" else 2)
        yield Line(f"{work}, peak memory, MiB", peak, ceiling=1024 if kind == "graph" else None)
        yield Line(f"{work}, on disk, MiB", disk, factor=4 / 3 if kind == "graph" else None)


def variants(bench: Bench) -> Iterator[Line]:
    """Each variant's times over those on clean data. The questions are asked in the process that built the database."""
    for name in bench.args.workloads:
        contest = Contest(bench, name, bench.args.variant_rows)
        clean = _survey(contest, CLEAN)
        for variant in (each for each in VARIANTS if bench.args.match.lower() in each):
            ratios = {
                work: seconds / clean[work] for work, seconds in _survey(contest, variant).items() if work in clean
            }
            print(*(f"  {ratio:5.2f} {1000 * clean[work]:9.3f} ms  {work}" for work, ratio in ratios.items()), sep="\n")
            if ratios:
                work, worst = f"{name.capitalize()}, {variant}", max(ratios, key=ratios.__getitem__)
                yield Line(f"{work}: mean of {len(ratios)}, over clean", {OURS: geometric_mean(ratios.values())})
                yield Line(f"{work}: worst ({worst}), over clean", {OURS: ratios[worst]}, ceiling=2)


def _survey(contest: Contest, variant: str) -> dict[str, float]:
    data = contest.bench.data_of(contest.name, contest.size, variant)
    result, times = contest.bench.attempt(OURS, "survey", contest.name, variant, data), {}
    # Only what changes the rows changes the answers.
    alike = variant if variant == CHURNED or data != contest.data else CLEAN
    for name, dialect, seconds, answer in result.get("asked", ()):
        if contest.is_right(OURS, contest.workload.question(name), answer, alike):
            work = f"{name}, {LANGUAGES[dialect]}"
            times[work] = max(seconds, times.get(work, 0))
    return times | ({} if variant == PIECEMEAL or "failed" in result else {"the load": result["seconds"]})
