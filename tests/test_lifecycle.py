"""Opening, sharing and closing, in every order that a program can bring about."""

import os
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import arcadedb_embedded as arcadedb
import pytest

CREATE, MANY = "CREATE (:N)", "UNWIND range(1, 100000) AS i RETURN i"
TRY_TO_OPEN = """
    try:
        arcadedb.open_database("db", read_only=len(sys.argv) > 1).close()
        print("opened")
    except arcadedb.DatabaseLockedError as error:
        print(error)
"""


def test_another_process_is_told_who_has_the_lock(db, python):
    assert str(os.getpid()) in python(TRY_TO_OPEN).stdout
    assert str(os.getpid()) in python(TRY_TO_OPEN, "to read").stdout


def test_handles_share_the_engine_until_the_last_closes(db, tmp_path, python):
    (tmp_path / "link").symlink_to("db")
    second, third = arcadedb.open_database(tmp_path / "db"), arcadedb.open_database(tmp_path / "link")
    second.command("opencypher", CREATE)
    second.close()
    second.close()
    db.close()
    assert (third.count_type("N"), third.get_name()) == (1, "db")
    assert str(os.getpid()) in python(TRY_TO_OPEN).stdout
    del third
    assert python(TRY_TO_OPEN).stdout == "opened\n"


def test_use_after_close(db, tmp_path):
    vertex = db.command("opencypher", "CREATE (n:N) RETURN n").one().get_vertex()
    result, batch, executor = db.query("opencypher", MANY), db.graph_batch(), db.async_executor()
    db.begin()
    db.command("opencypher", CREATE)
    db.close()
    assert not db.is_open()
    for use in (
        *(db.begin, db.commit, db.drop, db.graph_batch, db.async_executor),
        *(result.to_list, vertex.delete, batch.flush),
        lambda: db.count_type("N"),
        lambda: executor.command("sql", "SELECT 1"),
        lambda: db.export_database(tmp_path / "x"),
    ):
        with pytest.raises(arcadedb.ClosedError, match="closed"):
            use()
    with arcadedb.open_database(tmp_path / "db") as again:
        assert again.count_type("N") == 1


def test_drop_spares_other_files(db, tmp_path):
    (tmp_path / "db/notes.txt").write_text("mine")
    db.drop()
    assert (db.is_open(), os.listdir(tmp_path / "db")) == (False, ["notes.txt"])


def test_a_folder_removed_under_a_handle_can_be_created_again(db, tmp_path):
    db.command("opencypher", "CREATE (:Old)")
    shutil.rmtree(tmp_path / "db")
    with arcadedb.create_database(tmp_path / "db") as new:
        new.command("opencypher", CREATE)
        with pytest.raises(arcadedb.ClosedError):
            db.command("opencypher", "CREATE (:Old)")
        db.close()
        new.command("opencypher", CREATE)
    with arcadedb.open_database(tmp_path / "db") as again:
        assert (again.count_type("Old"), again.count_type("N")) == (0, 2)


def test_close_while_other_threads_work(python):
    script = f"""
        import threading, time
        done, ends = [], []
        def work(action):
            try:
                while True:
                    action()
            except arcadedb.ClosedError:
                ends.append(1)
        actions = [
            lambda: done.append(db.command("opencypher", "{CREATE}").count()),
            lambda: done.append(db.command("opencypher", "{CREATE}", timeout=99).count()),
            lambda: done.append(db.run_in_transaction(lambda: db.command("opencypher", "{CREATE}").count())),
            lambda: db.query("opencypher", "{MANY}").to_list(),
            lambda: db.query("opencypher", "UNWIND range(1, 100000000000) AS i RETURN sum(i % 7)"),
        ]
        db = arcadedb.create_database("db")
        for round in range(10):
            threads = [threading.Thread(target=work, args=(action,)) for action in actions]
            for thread in threads:
                thread.start()
            time.sleep(round * 0.005)
            db.close()
            for thread in threads:
                thread.join()
            db = arcadedb.open_database("db")
            assert db.count_type("N") == len(done)
        db.command("sql", "CHECK DATABASE")
        print(len(ends))
    """
    assert python(script).stdout == "50\n"


def test_garbage_collection_in_any_order(python):
    script = f"""
        import gc, itertools, os
        arcadedb.create_database("db").close()
        files = len(os.listdir("/dev/fd"))
        for cycle, order in enumerate(itertools.permutations(range(4))):
            db = arcadedb.open_database("db")
            db.begin()
            vertex = db.command("opencypher", "CREATE (n:N) RETURN n").one().get_vertex()
            held = [[db], [db.query("opencypher", "{MANY}")], [vertex], [db.async_executor()]]
            del db, vertex
            for at in order:
                held[at].append(held[at] if cycle % 2 else None)
                held[at] = None
                gc.collect()
        print(len(os.listdir("/dev/fd")) - files, arcadedb.open_database("db").count_type("N"))
    """
    assert python(script).stdout == "0 0\n"


@pytest.mark.parametrize("ending", ["", "sys.exit()", "os._exit(0)"])
def test_exit_without_close(python, tmp_path, ending):
    script = f"""
        import os, threading, time
        db = arcadedb.create_database("db")
        db.command("opencypher", "{CREATE}")
        def work(text):
            try:
                while True:
                    db.query("opencypher", text).to_list()
            except arcadedb.ClosedError:
                pass
        for text in ("RETURN 1", "{MANY}", "UNWIND range(1, 100000000000) AS i RETURN sum(i % 7)"):
            threading.Thread(target=work, args=(text,), daemon=True).start()
        db.begin()
        db.command("opencypher", "{CREATE}")
        unread = db.query("opencypher", "{MANY}")
        time.sleep(0.1)
        {ending}
    """
    assert python(script).stdout == ""
    with arcadedb.open_database(tmp_path / "db") as db:
        assert db.count_type("N") == 1


def test_an_exit_handler_can_use_the_database(python):
    script = """
        import atexit
        atexit.register(lambda: print(db.count_type("N")))
        db = arcadedb.create_database("db")
    """
    assert python(script).stdout == "0\n"


def test_a_forked_child(python):
    script = f"""
        import os, warnings
        warnings.simplefilter("ignore", DeprecationWarning)  # Python's own, about forking with threads
        if os.fork() == 0:  # nothing is loaded yet
            arcadedb.create_database("db").command("opencypher", "{CREATE}")
            sys.exit()
        assert os.wait()[1] == 0
        db = arcadedb.open_database("db")
        result, executor, (read, write) = db.query("opencypher", "{MANY}"), db.async_executor(), os.pipe()
        if os.fork() == 0:
            os.close(write)
            queue = lambda: executor.command("sql", "SELECT 1")
            for use in (db.begin, db.drop, result.to_list, queue, lambda: arcadedb.open_database("db")):
                try:
                    use()
                except arcadedb.UnsupportedError as error:
                    print("spawn" in str(error))
            os.read(read, 1)
            sys.exit()
        db.close()
        db = arcadedb.open_database("db")  # while the child still has the old files open
        os.close(write)
        assert os.wait()[1] == 0
        print(db.count_type("N"))
    """
    assert python(script).stdout.split() == ["True"] * 5 + ["1"]


def test_memory_limits_and_the_jvm_stand_ins(python):
    script = """
        def fits(db):
            try:
                return db.query("opencypher", "UNWIND range(1, 2000000) AS i RETURN collect(i)[-1] AS n").count() == 1
            except arcadedb.MemoryLimitError:
                return False
        arcadedb.jvm.start_jvm(heap_size="16m", jvm_args=["-Xss1m"])
        all = [
            arcadedb.create_database("a"),
            arcadedb.create_database("b", memory_limit="1GB", threads=1),
            arcadedb.create_database("c", {"heap_size": "1g"}),
        ]
        print(*map(fits, all))
        arcadedb.jvm.shutdown_jvm()
        print(any(db.is_open() for db in all), arcadedb.open_database("a").is_open())
    """
    assert python(script).stdout == "False True True\nFalse True\n"


def test_read_only_serves_several_processes(db, tmp_path, python):
    db.command("opencypher", CREATE)
    db.close()
    (tmp_path / "a.csv").write_text("a\n1\n")
    with arcadedb.open_database(tmp_path / "db", read_only=True) as reader:
        count = 'print(arcadedb.open_database("db", read_only=True).count_type("N"))'
        with ThreadPoolExecutor(3) as pool:
            assert [done.stdout for done in pool.map(python, [count] * 3)] == ["1\n"] * 3
        assert python(TRY_TO_OPEN).stdout != "opened\n"
        for write in (
            reader.new_vertex("N").save,
            lambda: reader.command("sql", "DELETE FROM N"),
            lambda: reader.command("sql", "CREATE VERTEX TYPE M"),
            lambda: reader.run_in_transaction(reader.new_vertex("N").save),
            lambda: reader.graph_batch().create_vertices("N", 1),
            lambda: reader.import_documents(tmp_path / "a.csv"),
        ):
            with pytest.raises(arcadedb.ArcadeDBError, match="read-only"):
                write()
        assert reader.count_type("N") == 1
        with pytest.raises(arcadedb.ArcadeDBError, match="read-only"):
            reader.drop()
    assert arcadedb.database_exists(tmp_path / "db")
    assert python(TRY_TO_OPEN).stdout == "opened\n"


def test_a_backup_taken_during_writes_restores(db, tmp_path):
    pair, file, finished = "CREATE (:N)-[:E]->(:N)", tmp_path / "one.backup", threading.Event()
    db.command("opencypher", pair)

    def write():
        while not finished.is_set():
            db.command("opencypher", pair)

    with ThreadPoolExecutor(1) as pool:
        writer = pool.submit(write)
        try:
            db.command("sql", f"BACKUP DATABASE file://{file}")
        finally:
            finished.set()
        writer.result()
    with arcadedb.restore_database(file, tmp_path / "copy") as copy:
        assert copy.count_type("N") == 2 * copy.count_type("E") > 0
        assert copy.command("sql", "CHECK DATABASE").one().get("result") == "OK"
    with pytest.raises(arcadedb.StorageError, match="already exists"):
        arcadedb.restore_database(file, tmp_path / "copy")
