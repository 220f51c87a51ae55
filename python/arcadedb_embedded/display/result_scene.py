"""The picture of a result's vertices and edges."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping
from itertools import islice
from typing import Any

from .._arguments import wrong
from .._subgraph import collect, ends_of
from ..graph import Document, Edge
from ..results import ResultSet
from .cells import cell_text, counted, naming_key
from .drawing import Mark, Scene
from .lookahead import in_hand, peek
from .preview import was_read

Caption = str | Callable[[Document], object] | None
Captions = Caption | Mapping[str, Caption]

CAPTION_WIDTH, DETAIL_WIDTH, MOST_DETAILS = 36, 160, 20
_ROWS_FOR_A_RECORD, _FEWEST_ROWS = 10, 10_000  # rows may repeat their records, or have none, without end
_MOST_LABELLED_EDGES = 25


def result_scene(results: ResultSet, captions: Captions, limit: int) -> Scene:
    for caption in captions.values() if isinstance(captions, Mapping) else [captions]:
        if not (caption is None or isinstance(caption, str) or callable(caption)):
            raise wrong("captions", "a property's name, a function of a record, or a dict of those by type", captions)
    most_rows = max(_FEWEST_ROWS, _ROWS_FOR_A_RECORD * limit)
    rows = peek(results)
    graph = collect(islice(rows, most_rows), results._database, limit)
    rows_left = graph.complete and next(rows, None) is not None
    summary = f"{counted(len(graph.vertices), 'vertex', 'vertices')} and {counted(len(graph.edges), 'edge')}"
    if not graph.complete:
        summary = f"Only the first {summary}; draw(limit={2 * limit + 2 * (limit < 2)}) shows more"
    elif not graph.vertices:
        summary = f"Nothing to draw: {_why_empty(results, most_rows if rows_left else None)}"
    elif rows_left:
        summary = f"Only the {summary} of the first {most_rows:,} rows; a higher limit reads more"
    edge_types = {edge.get_type_name() for edge in graph.edges.values()}
    label_edges = len(edge_types) > 1 and len(graph.edges) <= _MOST_LABELLED_EDGES  # the legend names a lone type
    nodes = [_mark(vertex, captions, True) for vertex in graph.vertices.values()]
    arrows = [_mark(edge, captions, label_edges) for edge in graph.edges.values()]
    legend = [
        (name, kind, count)
        for kind, marks in (("node", nodes), ("arrow", arrows))
        for name, count in sorted(Counter(mark.type for mark in marks).items())
    ]
    return Scene(summary, nodes, arrows, legend, in_colour_order(results._database.schema._describe("types")))


def in_colour_order(types: list[dict[str, Any]]) -> list[str]:
    ordered = sorted(types, key=lambda row: (row["type"] != "vertex", row["type"], row["name"]))
    return [cell_text(row["name"], DETAIL_WIDTH) for row in ordered]


def _why_empty(results: ResultSet, rows_read: int | None) -> str:
    if not in_hand(results):
        return "all rows have been read; run the statement again" if was_read(results) else "the result has no rows"
    rows = "the rows" if rows_read is None else f"the first {rows_read:,} rows"
    return f"{rows} hold no vertices or edges; return the records themselves, as in MATCH p = ()-->() RETURN p"


def details_of(pairs: Mapping[str, object]) -> list[tuple[str, str]]:
    shown = [
        (cell_text(name, CAPTION_WIDTH), cell_text(value, DETAIL_WIDTH))
        for name, value in islice(pairs.items(), MOST_DETAILS)
    ]
    return shown + ([("…", f"{len(pairs) - MOST_DETAILS:,} more")] if len(pairs) > MOST_DETAILS else [])


def _mark(record: Document, captions: Captions, labelled: bool) -> Mark:
    type_name, rid = cell_text(record.get_type_name(), DETAIL_WIDTH), record.get_rid()
    caption = _chosen_caption(record, captions)
    if caption is None:
        caption = _default_caption(record) if labelled else ""
    ends = ends_of(record) if isinstance(record, Edge) else None
    text = "" if isinstance(caption, str) and not caption else cell_text(caption, CAPTION_WIDTH)
    return Mark(rid, type_name, text, f"{type_name} {rid}", details_of(record._properties), ends)


def _chosen_caption(record: Document, captions: Captions) -> object:
    if isinstance(captions, Mapping):
        type_name = record.get_type_name()  # which joins several labels with ~
        captions = next((captions[name] for name in (type_name, *type_name.split("~")) if name in captions), None)
    return captions(record) if callable(captions) else captions and record.get(captions)


def _default_caption(record: Document) -> object:
    if isinstance(record, Edge):
        return record.get_type_name()
    key = naming_key(record._properties)
    value = record.get_rid() if key is None else record.get(key)
    return value if key is not None and isinstance(value, str) else f"{record.get_type_name()} {value}"
