"""Which Python runs which engine. The JVM package has our import name, so it cannot share an environment with us."""

import subprocess
import sys
import venv
from pathlib import Path

OURS, JVM, KUZU, LADYBUG, DUCKDB = "ours", "ArcadeDB JVM", "Kuzu", "Ladybug", "DuckDB"
IGRAPH, HNSWLIB = "igraph", "hnswlib"
REQUIREMENTS = {
    "jvm": ["arcadedb-embedded==26.10.2", "numpy", "pandas", "pyarrow"],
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
    name = "jvm" if engine == JVM else "native"
    python = (ready or build / "peers").absolute() / name / "bin" / "python"
    if not ready:
        _install(python, REQUIREMENTS[name])
    elif not python.exists():
        raise SystemExit(f"{python} does not exist; --peers takes a folder of environments named jvm and native")
    # -E, because a PYTHONPATH that leads to our package would have us race ourselves.
    return [str(python), "-E"]


def _install(python: Path, requirements: list[str]) -> None:
    folder = python.parents[1]
    receipt, wanted = folder / "installed.txt", " ".join(requirements)
    if not receipt.exists() or receipt.read_text() != wanted:
        print(f"Installing {wanted} in {folder}")
        venv.create(folder, clear=True, symlinks=True, with_pip=True)
        subprocess.run([python, "-E", "-m", "pip", "install", "--quiet", *requirements], check=True, stdout=sys.stderr)
        receipt.write_text(wanted)
