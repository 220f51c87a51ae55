"""Putting a table where the user is looking."""

from __future__ import annotations

import sys

from ..results import ResultSet
from .markup import result_html
from .preview import result_text

# For a stream that is not in Unicode, such as a pipe on Windows.
_PLAIN = str.maketrans("┌┬┐├┼┤└┴┘─│…", "+++++++++-|~")


def show(results: ResultSet, rows: int, width: int | None) -> None:
    text = result_text(results, rows, width)
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if hasattr(shell, "kernel") and width is None:
        sys.modules["IPython.display"].display({"text/plain": text, "text/html": result_html(results, rows)}, raw=True)
        return
    try:
        print(text)
    except UnicodeEncodeError as error:
        encoding = sys.stdout.encoding or error.encoding
        print(text.translate(_PLAIN).encode(encoding, "backslashreplace").decode(encoding))
