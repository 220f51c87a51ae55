"""Fixtures that any test may ask for."""

import subprocess
import sys
import textwrap

import arcadedb_embedded as arcadedb
import pytest


@pytest.fixture
def db(tmp_path):
    """A new database. Whatever the test commits to it must pass CHECK DATABASE, also if the test closes it."""
    path = tmp_path / "db"
    with arcadedb.create_database(path) as database:
        yield database
    if arcadedb.database_exists(path):
        with arcadedb.open_database(path) as database:
            assert database.command("sql", "CHECK DATABASE").one().get("result") == "OK"


@pytest.fixture
def python(tmp_path):
    """Runs a script in a process of its own, in tmp_path, with the package imported as ``arcadedb``.

    It must exit with status 0 and, unless ``quiet`` is false, write nothing to stderr.
    """

    def run(script, *arguments, quiet=True, env=None):
        source = "import sys, arcadedb_embedded as arcadedb\n" + textwrap.dedent(script)
        command = [sys.executable, "-c", source, *map(str, arguments)]
        done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True, timeout=60)
        assert done.returncode == 0, done.stdout + done.stderr
        assert not (quiet and done.stderr), done.stderr
        return done

    return run
