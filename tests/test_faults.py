"""The promises about crashes, full disks and memory, through the Python package. core/ tests them in more detail."""

import os
import random
import signal
import subprocess
import sys
import time

import arcadedb_embedded as arcadedb
import pytest

WRITER = """
import sys, arcadedb_embedded as arcadedb
db = arcadedb.open_database(sys.argv[1])
while True:
    step = db.count_type("Step") + 1
    with db.transaction():
        db.command("sql", "INSERT INTO Step SET n = ?", step)
        if step % 5 == 0:
            db.import_edges(sys.argv[2], "E", ("V", "a", "id"), ("V", "b", "id"), on_missing="create")
    print(step, flush=True)
"""


def write_rows(path, count, seed=0):
    rng = random.Random(seed)
    with open(path, "w") as file:
        file.write("a,b,text\n")
        file.writelines(f"{i % 1000},{rng.randrange(1000)},{rng.randbytes(100).hex()}\n" for i in range(count))
    return path


def test_a_kill_loses_no_commit_and_leaves_no_half(db, tmp_path):
    rows, path, rng = write_rows(tmp_path / "rows.csv", 10_000), db.get_database_path(), random.Random(1)
    db.command("sqlscript", "CREATE DOCUMENT TYPE Step; CREATE EDGE TYPE E")
    db.close()
    for _ in range(6):
        with subprocess.Popen([sys.executable, "-c", WRITER, path, rows], stdout=subprocess.PIPE, text=True) as writer:
            first = writer.stdout.readline()
            time.sleep(rng.uniform(0, 0.1))
            writer.send_signal(signal.SIGKILL)
            acknowledged = int((first + writer.stdout.read()).split()[-1])
        with arcadedb.open_database(path) as recovered:
            steps = recovered.count_type("Step")
            assert steps in (acknowledged, acknowledged + 1)
            assert recovered.count_type("E") == steps // 5 * 10_000


@pytest.fixture
def small_disk(tmp_path):
    folder = tmp_path / "disk"
    folder.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=256m", "tmpfs", str(folder)]
    if sys.platform != "linux" or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("a small disk cannot be mounted here; that needs root on Linux")
    yield folder
    subprocess.run(["umount", "--lazy", str(folder)], check=True)


FILL = """
import os

def fill(path):
    try:
        with open(path, "wb", buffering=0) as file:
            while True:
                file.write(bytes(4096))
    except OSError:
        pass

def refused(action):
    try:
        action()
    except arcadedb.StorageError as error:
        assert "full" in str(error), error
        return True
    return False

disk, rows = sys.argv[1:]
db = arcadedb.create_database(disk + "/db")
db.import_documents(rows, "Row")
"""


def test_a_disk_that_something_else_fills(python, small_disk, tmp_path):
    script = """
fill(disk + "/filler")
assert refused(lambda: db.import_documents(rows, "Row"))
assert refused(lambda: db.command("sql", "INSERT INTO Row SET a = 1"))
assert db.query("sql", "SELECT count(text) AS n FROM Row").one().get("n") == 50_000
os.remove(disk + "/filler")
db.command("sql", "INSERT INTO Row SET a = 1")
db.import_documents(rows, "Row")
db.command("sql", "INSERT INTO Row SET a = 2")

fill(disk + "/filler")
db.close()
assert refused(lambda: arcadedb.open_database(disk + "/db"))
os.remove(disk + "/filler")
with arcadedb.open_database(disk + "/db") as db:
    assert db.command("sql", "CHECK DATABASE").one().get("totalRecords") == 100_002

fill(disk + "/filler")
with arcadedb.open_database(disk + "/db", read_only=True) as db:
    assert db.count_type("Row") == 100_002
"""
    python(FILL + script, small_disk, write_rows(tmp_path / "rows.csv", 50_000))


def test_a_disk_that_the_database_fills(python, small_disk, tmp_path):
    script = """
import time

def too_much():
    with db.transaction():
        for _ in range(40):
            db.import_documents(rows, "Row")

def eventually(action):  # space is given back in the background
    for _ in range(100):
        if not refused(action):
            return
        time.sleep(0.1)
    raise AssertionError("writes did not resume")

assert refused(too_much) and db.count_type("Row") == 50_000
eventually(lambda: db.import_documents(rows, "Row"))

loads = 0
while not refused(lambda: db.import_documents(rows, "Other")):
    loads += 1
assert loads > 10 and db.count_type("Other") == 50_000 * loads
db.command("sql", "DROP TYPE Other")
eventually(lambda: db.import_documents(rows, "Row"))
assert db.command("sql", "CHECK DATABASE").one().get("totalRecords") == 150_000
db.close()
"""
    python(FILL + script, small_disk, write_rows(tmp_path / "rows.csv", 50_000))


def test_a_folder_that_cannot_be_written(python, small_disk):
    python('arcadedb.create_database(sys.argv[1]).command("sql", "CREATE VERTEX TYPE V")', small_disk / "closed")
    crash = (
        'db = arcadedb.create_database(sys.argv[1]); db.command("sql", "CREATE VERTEX TYPE V"); import os; os._exit(0)'
    )
    python(crash, small_disk / "crashed")
    subprocess.run(["mount", "-o", "remount,ro", str(small_disk)], check=True)
    with arcadedb.open_database(small_disk / "closed", read_only=True) as db:
        assert db.query("sql", "SELECT name FROM schema:types").to_list() == [{"name": "V"}]
    with pytest.raises(arcadedb.StorageError, match="copy it to a folder that can be written"):
        arcadedb.open_database(small_disk / "crashed", read_only=True)


def test_a_damaged_chunk_is_an_error(tmp_path):
    with arcadedb.create_database(tmp_path / "db") as db:
        db.import_documents(write_rows(tmp_path / "rows.csv", 20_000), "Row")
    arcadedb.open_database(tmp_path / "db").close()
    largest = max((tmp_path / "db").rglob("*.vlog"), key=os.path.getsize)
    with open(largest, "r+b") as file:
        file.seek(largest.stat().st_size // 2)
        file.write(b"!")
    with pytest.raises(arcadedb.CorruptionError, match="checksum"), arcadedb.open_database(tmp_path / "db") as db:
        db.query("sql", "SELECT FROM Row").to_list()


def test_sorts_and_groupings_spill_and_lists_do_not(tmp_path):
    n, keys = 600_000, 200_003
    with arcadedb.create_database(tmp_path / "db", memory_limit="32MB") as db:
        create = "UNWIND range(0, $n - 1) AS i CREATE (:T {i: i, k: i * 7919 % $keys, s: 'text ' + i % 1000})"
        db.command("opencypher", create, {"n": n, "keys": keys})
        key_of = [i * 7919 % keys for i in range(n)]

        ordered = db.query("sql", "SELECT i FROM T ORDER BY s DESC, k")
        assert [row.get("i") for row in ordered] == sorted(
            sorted(range(n), key=key_of.__getitem__), key=lambda i: str(i % 1000), reverse=True
        )
        groups = {}
        for i, key in enumerate(key_of):
            groups.setdefault(key, []).append(i)
        found = db.query("sql", "SELECT k, count(*) AS n, sum(i) AS total, max(i) AS last FROM T GROUP BY k").to_list()
        assert sorted(tuple(row.values()) for row in found) == [
            (key, len(members), sum(members), members[-1]) for key, members in sorted(groups.items())
        ]
        assert db.query("sql", "SELECT DISTINCT s, k FROM T").count() == n

        with pytest.raises(arcadedb.MemoryLimitError, match="memory_limit"):
            db.query("opencypher", "MATCH (t:T) RETURN collect([t.i, t.s])")
        assert db.count_type("T") == n
    assert not list((tmp_path / "db").glob("scratch*"))
