"""Which Python runs which engine. The JVM package has our import name, so it cannot share an environment with us."""

import os
import subprocess
import sys
from pathlib import Path

OURS, JVM, KUZU, LADYBUG, DUCKDB = "ours", "ArcadeDB JVM", "Kuzu", "Ladybug", "DuckDB"
NATIVE, GRAFEO, SQLITE, IGRAPH, HNSWLIB = "ArcadeDB native", "Grafeo", "SQLite", "igraph", "hnswlib"
ENVIRONMENTS = {JVM: "jvm", NATIVE: "arcade", GRAFEO: "grafeo"}  # the others share "native"
REQUIREMENTS = {
    "jvm": ["arcadedb-embedded==26.10.2", "numpy", "pandas", "pyarrow"],
    "arcade": ["arcadedb==26.11.1.dev2", "numpy", "pyarrow"],
    "grafeo": ["grafeo==0.6.0", "pyarrow"],
    "native": [
        "kuzu==0.11.3",
        "ladybug==0.22.0",
        "duckdb==2.0.1",
        "igraph==1.0.0",
        "hnswlib==0.8.0",
        "pandas",
        "pyarrow",
    ],
}


def interpreter(engine: str, ready: Path | None, build: Path) -> list[str]:
    """The command that starts Python for `engine`: from the `ready` environments, or from ones made under `build`."""
    if engine == OURS:
        return [sys.executable]
    name = ENVIRONMENTS.get(engine, "native")
    python = (ready or build / "peers").absolute() / name / "bin" / "python"
    if not ready:
        _install(python, REQUIREMENTS[name])
    elif not python.exists():
        raise SystemExit(
            f"{python} does not exist; --peers takes a folder of environments named {', '.join(REQUIREMENTS)}"
        )
    # -E, because a PYTHONPATH that leads to our package would have us race ourselves.
    return [str(python), "-E"]


def _install(python: Path, requirements: list[str]) -> None:
    folder = python.parents[1]
    receipt, wanted = folder / "installed.txt", " ".join(requirements)
    if not receipt.exists() or receipt.read_text() != wanted:
        print(f"Installing {wanted} in {folder}")
        subprocess.run([_base_python(folder.name), "-m", "venv", "--clear", folder], check=True)
        subprocess.run([python, "-E", "-m", "pip", "install", "--quiet", *requirements], check=True, stdout=sys.stderr)
        receipt.write_text(wanted)


def _base_python(name: str) -> str:
    if name != "grafeo" or sys.version_info >= (3, 12):
        return sys.executable
    if "GRAFEO_PYTHON" not in os.environ:
        raise SystemExit("Grafeo needs Python 3.12 or later; name one in the environment variable GRAFEO_PYTHON")
    return os.environ["GRAFEO_PYTHON"]
