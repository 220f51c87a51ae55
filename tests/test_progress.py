"""Progress: what a callback hears, and when a bar shows."""

import gzip
import os
import subprocess
import sys
import time

import arcadedb_embedded as arcadedb
import pytest
from arcadedb_embedded import progress

ROWS = 20_000
SLOW = "MATCH (n:N) RETURN sum(dawdle(n.id)) AS total"


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "n.csv"
    path.write_text("id,name\n" + "".join(f"{i},name {i}\n" for i in range(ROWS)))
    return path


@pytest.fixture
def slow(db, file):
    """A database on which SLOW takes some tenths of a second."""
    db.import_vertices(file, "N")
    db.register_function("dawdle", lambda n: time.sleep(0.03 * (n % 1000 == 0)) or 1)
    return db


def last(heard):
    return heard[-1].stage, heard[-1].done, heard[-1].total, heard[-1].unit


@pytest.mark.parametrize("packed", [False, True])
def test_an_import_counts_the_stored_bytes(db, file, packed):
    if packed:
        file = file.with_suffix(".csv.gz")
        file.write_bytes(gzip.compress(file.with_suffix("").read_bytes()))
    heard = []
    db.import_documents([file, file], "D", progress=heard.append)
    assert last(heard) == ("importing", 2 * file.stat().st_size, 2 * file.stat().st_size, "B")


def test_exports_and_index_builds_count_records(slow, tmp_path):
    heard = []
    slow.export_database(tmp_path / "all.jsonl.tgz", progress=heard.append)
    assert last(heard) == ("exporting", ROWS, ROWS, "records")
    slow.export_to_csv("SELECT FROM N", tmp_path / "all.csv", progress=heard.append)
    assert last(heard) == ("querying", ROWS, ROWS, "rows")
    slow.command("sql", "CREATE PROPERTY N.id LONG")
    slow.command("sql", "CREATE INDEX ON N (id) UNIQUE", progress=heard.append)
    assert last(heard) == ("indexing", ROWS, ROWS, "entries")


def test_a_query_advances(slow):
    heard = []
    assert slow.query("opencypher", SLOW, progress=heard.append).one().get("total") == ROWS
    counts = [each.done for each in heard if each.stage == "querying"]
    assert counts == sorted(counts) and 0 < counts[len(counts) // 2] < counts[-1] == ROWS
    assert heard[0].elapsed < heard[-1].elapsed


@pytest.mark.parametrize("read", ["to_list", "count", "to_columns"])
def test_reading_the_rest_of_a_result_is_followed(slow, read):
    heard = []
    getattr(slow.query("sql", "SELECT id FROM N WHERE id % 2 = 0", progress=heard.append), read)()
    assert last(heard) == ("querying", ROWS, ROWS, "rows")


def test_a_callback_may_query_or_stop_the_work(slow):
    counts = []
    slow.query("opencypher", SLOW, progress=lambda _: counts.append(slow.count_type("N")))
    assert len(counts) > 1 and set(counts) == {ROWS}
    with pytest.raises(ZeroDivisionError):
        slow.command("opencypher", "MATCH (n:N) SET n.a = dawdle(n.id)", progress=lambda _: 1 / 0)
    assert slow.query("sql", "SELECT FROM N WHERE a IS NOT NULL").count() == 0


def test_the_setting_of_a_database_and_of_a_call(tmp_path, file):
    heard = []
    with arcadedb.create_database(tmp_path / "db", progress=heard.append) as db:
        db.import_documents(file, "D", progress=False)
        assert heard == []
        db.import_documents(file, "D")
        assert heard[-1].stage == "importing"
        with pytest.raises(arcadedb.ArgumentError, match="progress must be"):
            db.import_documents(file, "D", progress="yes")
        assert db.count_type("D") == 2 * ROWS


@pytest.mark.parametrize(("setting", "shown"), [(None, False), (False, False), (True, True)])
def test_a_pipe_gets_a_bar_only_on_request(slow, capfd, monkeypatch, setting, shown):
    monkeypatch.setattr(progress, "BAR_DELAY", 0)
    slow.query("opencypher", SLOW, progress=setting)
    out, err = capfd.readouterr()
    assert out == "" and ("querying" in err if shown else err == "")


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("seconds", "delay", "shown"), [(0.3, 1000, False), (3.5, progress.BAR_DELAY, True)])
def test_a_terminal_gets_a_bar_after_a_delay(tmp_path, file, seconds, delay, shown):
    import fcntl
    import struct
    import termios

    script = f"""
import time, arcadedb_embedded as arcadedb
arcadedb.progress.BAR_DELAY = {delay}
db = arcadedb.create_database("db")
db.import_vertices("n.csv", "N")
db.register_function("dawdle", lambda n: time.sleep({seconds / 20} * (n % 1000 == 0)) or 1)
db.query("opencypher", {SLOW!r})
"""
    ours, theirs = os.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, 100, 0, 0))
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, stderr=theirs, check=True, timeout=60)
    os.write(theirs, b"end")
    seen = b""
    while not seen.endswith(b"end"):
        seen += os.read(ours, 1 << 16)
    os.close(ours), os.close(theirs)
    assert all(word in seen for word in (b"querying", b" left, ", b"rows/s")) if shown else seen == b"end"
