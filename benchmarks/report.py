"""The Markdown table."""

import os
import platform
from typing import NamedTuple

from environments import DUCKDB, HNSWLIB, IGRAPH, JVM, KUZU, LADYBUG, OURS

SQLITE = "SQLite"
ENGINES = (OURS, JVM, KUZU, LADYBUG, DUCKDB, SQLITE, IGRAPH, HNSWLIB)


class Line(NamedTuple):
    """One measure, by engine. The goal is a `factor` over the best peer, or a `ceiling`."""

    work: str
    values: dict[str, float]
    factor: float | None = None
    ceiling: float | None = None
    rate: bool = False  # more is better


def table(lines: list[Line], ratings: int, seed: int) -> str:
    engines = [engine for engine in ENGINES if any(engine in line.values for line in lines)]
    rows = [["Work", *engines, "Best peer / ours", "Goal", "Result"], ["---", *["--:"] * len(engines), "--:", "-", "-"]]
    rows += [[line.work, *(_figure(line.values.get(engine)) for engine in engines), *_verdict(line)] for line in lines]
    machine = f"{len(os.sched_getaffinity(0))} cores, {platform.machine()}, Python {platform.python_version()}"
    heading = f"{machine}. Loads and queries: {ratings:,} generated ratings, seed {seed}. Every answer was checked."
    return "\n".join([heading, "", *(f"| {' | '.join(row)} |" for row in rows)])


def _verdict(line: Line) -> tuple[str, str, str]:
    costs = {engine: 1 / value if line.rate else value for engine, value in line.values.items()}
    ours = costs.pop(OURS)
    best = min(costs.values(), default=None)
    ratio = f"{best / ours:.2f}x" if best and ours else ""
    if line.ceiling:
        return ratio, f"under {line.ceiling:,}", "met" if ours < line.ceiling else "**missed**"
    if line.factor and best:
        return ratio, f"over {line.factor}x", "met" if best > line.factor * ours else "**missed**"
    return ratio, "", ""


def _figure(value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
