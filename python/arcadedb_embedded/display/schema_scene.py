"""The picture of a database's types, and of how its edges join them."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, Any

from .._arguments import quoted
from .cells import cell_text, counted
from .drawing import Mark, Scene
from .result_scene import CAPTION_WIDTH, DETAIL_WIDTH, details_of, in_colour_order

if TYPE_CHECKING:
    from ..core import Database

Type = dict[str, Any]  # a row of schema:types

_SAMPLED_RECORDS = 100
_NOUNS = {"vertex": "vertices", "edge": "edges", "document": "documents"}


def schema_scene(database: Database, limit: int) -> Scene:
    """The largest types come first, so that they are the ones that a limit keeps."""
    types = sorted(database.schema._describe("types"), key=lambda row: (-row["records"], row["name"]))
    edge_types = {row["name"]: row for row in types if row["type"] == "edge"}
    all_boxes = [row for row in types if row["type"] != "edge"]
    boxes = {row["name"]: row for row in all_boxes[:limit]}
    nodes = [_mark(database, row, row["records"]) for row in boxes.values()]
    arrows = [
        Mark(
            f"{name} extends {parent}", "", "extends", _name(f"{name} extends {parent}"), [], (name, parent), "inherits"
        )
        for name, row in boxes.items()
        for parent in row["parentTypes"]
        if parent in boxes
    ]
    all_joins = sorted(database.query("opencypher", "CALL db.schema.joins()").to_list(), key=lambda row: -row["count"])
    joins = [join for join in all_joins if join["source"] in boxes and join["target"] in boxes]
    cut_short = len(all_boxes) > limit or len(joins) > limit
    arrows += [
        _mark(database, edge_types[join["type"]], join["count"], (join["source"], join["target"]))
        for join in joins[:limit]
        if join["type"] in edge_types  # which it is not if it was made just now
    ]
    kinds = Counter(row["type"] for row in types)
    summary = ", ".join(counted(kinds[kind], f"{kind} type") for kind in _NOUNS if kinds[kind])
    if cut_short:
        summary = f"Only the largest of {summary}; draw(limit={2 * limit}) shows more"
    elif unused := [name for name, row in edge_types.items() if not row["records"]]:
        summary += f"; no edges of {_name(', '.join(unused))}"
    drawn = {arrow.type for arrow in arrows}
    legend = [(_name(row["name"]), "node", row["records"]) for row in boxes.values()]
    legend += [(_name(name), "arrow", row["records"]) for name, row in edge_types.items() if _name(name) in drawn]
    summary = summary or "Nothing to draw: the database has no types"
    return Scene(summary, nodes, arrows, legend, in_colour_order(types), boxes=True)


def _name(name: str) -> str:
    return cell_text(name, DETAIL_WIDTH)


def _mark(database: Database, row: Type, count: int, ends: tuple[str, str] | None = None) -> Mark:
    name, kind = row["name"], row["type"]
    caption = f"{cell_text(name, CAPTION_WIDTH)}\n{count:,}"
    heading = f"{_name(name)}: {counted(count, kind, _NOUNS[kind])}"
    return Mark(name, _name(name), caption, heading, _properties(database, row), ends, kind)


def _properties(database: Database, row: Type) -> list[tuple[str, str]]:
    """Lists the declared properties, and then any others that the first records have."""
    described = {declared["name"]: declared["type"] for declared in row["properties"]}
    sample = f"SELECT FROM {quoted(row['name'])} LIMIT {_SAMPLED_RECORDS}"
    for record in database.query("sql", sample) if row["records"] else ():
        described |= {name: "not declared" for name in record.property_names if name not in described}
    for index in row["indexes"]:
        for name in described.keys() & index["properties"]:
            described[name] += ", unique" if index["unique"] and len(index["properties"]) == 1 else ", indexed"
    return details_of(described)
