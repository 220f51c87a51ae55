"""Each way of installing the package, into a new environment outside the checkout."""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
USE = """
import importlib.metadata, pathlib, sys, arcadedb_embedded as arcadedb
package = pathlib.Path(arcadedb.__file__).parent
assert package.is_relative_to(sys.prefix) and (package / "py.typed").exists()
assert importlib.metadata.version("arcadedb-embedded-go") == arcadedb.__version__
files = importlib.metadata.files("arcadedb-embedded-go")
licences = {file.name: file.read_text("utf-8") for file in files if "licenses" in file.parts}
assert "Apache License" in licences["LICENSE"]
assert all(name in licences["THIRD_PARTY_NOTICES"] for name in ("badger", "Apache Arrow", "The Go Authors"))
with arcadedb.create_database("db") as db:
    print(db.command("opencypher", "CREATE (n:N {a: 41}) RETURN n.a + 1 AS a").one().get("a"))
"""


def run(folder, *command, env=None):
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def build(folder, kind):
    run(folder, sys.executable, "-m", "build", f"--{kind}", "--outdir", folder / "dist", ROOT / "python")
    [file] = (folder / "dist").iterdir()
    return file


@pytest.mark.parametrize("way", ["folder", "wheel", "sdist", "git"])
def test_install(tmp_path, way):
    if way == "git" and not (shutil.which("git") and (ROOT / ".git").exists()):
        pytest.skip("this is not a git checkout")
    sources = {"folder": ROOT / "python", "git": f"git+{ROOT.as_uri()}#subdirectory=python"}
    source = sources.get(way) or build(tmp_path, way)
    venv.create(tmp_path / "venv", symlinks=True)
    python = tmp_path / "venv/bin/python"
    usual = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    without_go = {**usual, "PATH": str(python.parent)}
    install = [sys.executable, "-m", "pip", "--python", python, "install", "--disable-pip-version-check", source]
    run(tmp_path, *install, env=without_go if way == "wheel" else usual)
    assert run(tmp_path, python, "-c", USE, env=without_go) == "42\n"
    assert "42" in run(
        tmp_path, python.with_name("arcadedb"), "query", "db", "SELECT a + 1 AS a FROM N", env=without_go
    )
    assert way != "wheel" or source.stat().st_size < 20_000_000


def test_importing_the_package_leaves_slow_modules_alone(python):
    slow = {"numpy", "pandas", "polars", "pyarrow", "networkx", "tqdm", "prompt_toolkit", "IPython"}
    slow |= {"inspect", "json", "logging", "dataclasses", "zoneinfo", "argparse", "random"}
    assert not slow & set(python("print(*sys.modules)").stdout.split())
