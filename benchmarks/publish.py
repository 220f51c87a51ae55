"""The manual's table and chart. A case that is run again replaces its own lines, and leaves the others."""

import json
from pathlib import Path
from statistics import geometric_mean

from report import Line, machine, table

DOCS = Path(__file__).resolve().parents[1] / "docs"
STORE = Path(__file__).with_name("results.json")
PAGE = """# Speed beside the peers

`make bench` writes this page; [benchmarks](benchmarks.md) gives the method. {machine}. Of {goals} goals, {met} are met.

![Each line of the table, as its ratio to the best peer](speed.svg)

{table}
"""


def publish(found: dict[str, list[Line]], titles: dict[str, str]) -> None:
    stored = json.loads(STORE.read_text()) if STORE.exists() else {}
    cases = {name: [Line(**line) for line in lines] for name, lines in stored.items()} | found
    cases = {name: cases[name] for name in titles if cases.get(name)}
    brief = {name: ",\n".join(map(_brief, lines)) for name, lines in cases.items()}
    STORE.write_text("{\n" + ",\n".join(f'"{name}": [\n{lines}]' for name, lines in brief.items()) + "\n}\n")
    rows = [row for name, lines in cases.items() for row in (Line(f"**{titles[name]}**", {}), *lines)]
    verdicts = [line.met for line in rows if line.met is not None]
    page = PAGE.format(machine=machine(), goals=len(verdicts), met=sum(verdicts), table=table(rows))
    (DOCS / "speed.md").write_text(page)
    _chart({titles[name]: lines for name, lines in cases.items()})


def _brief(line: Line) -> str:
    values = {engine: v if isinstance(v, str) else float(f"{v:.4g}") for engine, v in line.values.items()}
    return json.dumps({name: field for name, field in line._asdict().items() if field} | {"values": values})


def _chart(cases: dict[str, list[Line]]) -> None:
    import matplotlib
    from matplotlib.figure import Figure

    rows = {title: [line for line in lines if line.ratio and line.factor] for title, lines in cases.items()}
    rows = {title: lines for title, lines in rows.items() if lines}
    figure = Figure(figsize=(9, 1.2 + 0.36 * len(rows)), layout="constrained")
    axes = figure.subplots()
    for met, colour, marker, label in ((True, "#1b7f79", "o", "goal met"), (False, "#d1495b", "x", "goal missed")):
        points = [
            (line.ratio, row + 0.5 * (at / len(lines) - 0.5))
            for row, lines in enumerate(rows.values())
            for at, line in enumerate(lines)
            if bool(line.met) == met
        ]
        axes.scatter([x for x, _ in points], [y for _, y in points], 14, colour, marker=marker, label=label, alpha=0.75)
    means = [geometric_mean(line.ratio or 1 for line in lines) for lines in rows.values()]
    axes.scatter(means, range(len(rows)), 220, "black", marker="|", label="geometric mean")
    axes.axvline(1, color="black", linewidth=0.8)
    axes.axvline(2, color="grey", linewidth=0.8, linestyle="--")
    axes.set(xscale="log", xlabel="The best peer's time over ours; left of 1x is a loss")
    axes.xaxis.set_major_formatter(lambda value, _: f"{value:g}x")
    axes.set_yticks(range(len(rows)), list(rows))
    axes.invert_yaxis()
    figure.legend(loc="outside upper center", ncols=3, frameon=False)
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "speed"}):
        figure.savefig(DOCS / "speed.svg", metadata={"Date": None})
