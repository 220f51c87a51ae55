"""Runs examples/movielens.ipynb in a Jupyter kernel, on generated data."""

import base64
import os
from pathlib import Path

import pytest

nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
EXAMPLES = Path(__file__).resolve().parents[1] / "examples"


def test_the_notebook_gives_tables_plots_and_drawings(tmp_path, monkeypatch):
    notebook = nbformat.read(EXAMPLES / "movielens.ipynb", as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    notebook.cells.append(nbformat.v4.new_code_cell("best.show(2)"))
    monkeypatch.setenv("MOVIELENS", "synthetic")
    monkeypatch.setenv("PYTHONPATH", str(EXAMPLES), prepend=os.pathsep)
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    monkeypatch.delenv("MPLBACKEND", raising=False)
    nbclient.NotebookClient(notebook, timeout=120, resources={"metadata": {"path": str(tmp_path)}}).execute()

    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert not [output for output in outputs if "Warning" in output.get("text", "")]
    shown = [output.get("data", {}) for output in outputs]
    plots = [base64.b64decode(data["image/png"]) for data in shown if "image/png" in data]
    assert len(plots) == 2
    assert all(plot.startswith(b"\x89PNG") and len(plot) > 10_000 for plot in plots)
    pages = [data["text/html"] for data in shown if "text/html" in data]
    drawings = [page for page in pages if "<iframe" in page]
    assert len(drawings) == 2
    assert all("IN_GENRE" in drawing for drawing in drawings)
    assert [page.count("<tr>") - 1 for page in pages if page not in drawings] == [5, 5, 1, 10, 2]
