"""A result as an HTML table, which takes its colours from the notebook."""

from __future__ import annotations

from html import escape

from ..results import ResultSet
from .cells import cell_text
from .characters import cut, printable
from .preview import ROWS, Preview, preview
from .text import column_texts, holds_numbers, left_out

_COLUMNS, _WIDTH = 40, 100
_FAINT = "opacity:0.65"
_PADDING = "padding:0.35em 0.7em"
_TEXT = f"text-align:left;white-space:pre-wrap;{_PADDING}"
_NUMBER = f"text-align:right;white-space:pre;font-family:monospace,monospace;{_PADDING}"


def html_text(text: str) -> str:
    """Escapes printable text. MathJax finds no formula whose delimiters are in elements of their own."""
    return escape(text).replace("$", "<span>$</span>").replace("\\", "<span>\\</span>")


def result_html(results: ResultSet, rows: int = ROWS) -> str:
    shown = preview(results, rows)
    notes = shown.notes + ([cut(left_out(shown.columns[_COLUMNS:]), 300)] if len(shown.columns) > _COLUMNS else [])
    parts = [_table(shown)] if shown.columns else []
    parts += (f'<div style="{_FAINT};font-size:0.9em;white-space:pre-wrap">{html_text(note)}</div>' for note in notes)
    if shown.plan:
        parts.append("<pre>" + "\n".join(map(html_text, shown.plan)) + "</pre>")
    return f'<div class="tex2jax_ignore mathjax_ignore" style="overflow-x:auto">{"".join(parts)}</div>'


def _table(shown: Preview) -> str:
    header, columns = [], []
    for name in shown.columns[:_COLUMNS]:
        numeric = holds_numbers(name, shown.rows)
        title = html_text(cut(printable(name), _WIDTH))
        header.append(f'<th style="text-align:{"right" if numeric else "left"};{_PADDING}">{title}</th>')
        texts = column_texts(name, shown.rows, _WIDTH)
        style = _NUMBER if numeric else _TEXT
        columns.append([_cell(row.get(name), text, style) for row, text in zip(shown.rows, texts, strict=True)])
    body = "".join(f"<tr>{''.join(cells)}</tr>" for cells in zip(*columns, strict=True))
    return f'<table class="dataframe"><thead><tr>{"".join(header)}</tr></thead><tbody>{body}</tbody></table>'


def _cell(value: object, text: str, style: str) -> str:
    if value is None:
        style += f";font-style:italic;{_FAINT}"
    more = f' title="{escape(cell_text(value, 10 * _WIDTH))}"' if text.endswith("…") else ""
    return f'<td style="{style}"{more}>{html_text(text)}</td>'
