"""A run's figures, as a Markdown table."""

import os
import platform
from typing import NamedTuple

from environments import DUCKDB, GRAFEO, HNSWLIB, IGRAPH, JVM, KUZU, LADYBUG, NATIVE, OURS, SQLITE

COLUMNS = (OURS, KUZU, LADYBUG, DUCKDB, GRAFEO, SQLITE, JVM, NATIVE)
SPECIALISTS = (IGRAPH, HNSWLIB)

Figure = float | str  # text says why there is no number


class Line(NamedTuple):
    """One measure, by engine. The goal is a `factor` over the best peer, or a `ceiling`."""

    work: str
    values: dict[str, Figure]
    factor: float | None = None
    ceiling: float | None = None
    rate: bool = False  # more is better
    level_with: tuple[str, ...] = ()  # the peers that it need only equal
    beside: tuple[str, ...] = ()  # those that the goal leaves out
    given: float | None = None  # the ratio, where that is all there is

    def ratios(self) -> dict[str, float]:
        """How many times better this engine does than each peer."""
        costs = {e: 1 / v if self.rate else v for e, v in self.values.items() if not isinstance(v, str)}
        ours = costs.pop(OURS, None)
        return {engine: cost / ours for engine, cost in costs.items()} if ours else {}

    @property
    def ratio(self) -> float | None:
        return self.given or min(self.ratios().values(), default=None)

    @property
    def goal(self) -> str:
        if self.ceiling:
            return f"under {self.ceiling:,}"
        exceptions = [f"1x {name}" for name in self.level_with[:1]] + [f"not {name}" for name in self.beside]
        return ", ".join([f"{self.factor:.3g}x", *exceptions]) if self.factor else ""

    @property
    def met(self) -> bool | None:
        ours = self.values.get(OURS)
        if isinstance(ours, str):
            return False
        if self.ceiling and ours is not None:
            return ours < self.ceiling
        ratios = {"": self.given} if self.given else {e: r for e, r in self.ratios().items() if e not in self.beside}
        if not self.factor or not ratios:
            return None
        return all(ratio >= (1 if engine in self.level_with else self.factor) for engine, ratio in ratios.items())


def machine() -> str:
    return f"{len(os.sched_getaffinity(0))} cores, {platform.machine()}, Python {platform.python_version()}"


def table(lines: list[Line]) -> str:
    engines = [engine for engine in COLUMNS if any(engine in line.values for line in lines)]
    rows = [["Work", "Best peer / ours", "Goal", *engines], ["---", "--:", "-", *["--:"] * len(engines)]]
    for line in lines:
        others = "".join(f" ({name}: {_figure(line.values[name])})" for name in SPECIALISTS if name in line.values)
        verdict = {None: "", True: f"{line.goal}: met", False: f"{line.goal}: **missed**"}[line.met]
        ratio = f"{_figure(line.ratio)}x" if line.ratio else ""
        rows.append([line.work + others, ratio, verdict, *(_figure(line.values.get(engine, "")) for engine in engines)])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _figure(value: Figure) -> str:
    if isinstance(value, str):
        return value
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
