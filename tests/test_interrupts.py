"""Ctrl-C and timeouts stop a statement, undo it, and leave its transaction going."""

import arcadedb_embedded as arcadedb
import pytest

# Stopping takes under a second. The guard leaves room for a busy machine.
GUARD = 5

SETUP = """
    import os, signal, threading, time
    db = arcadedb.create_database("db")
    db.command("opencypher", "UNWIND range(1, 20000) AS i CREATE (:N {i: i})")
    db.command("opencypher", "UNWIND range(1, 14) AS i CREATE (:K {i: i})")
    db.command("opencypher", "MATCH (a:K), (b:K) CREATE (a)-[:E]->(b)")
    cypher = lambda text, **options: db.command("opencypher", text, **options)

    def state():
        return cypher("MATCH (n) RETURN count(n) AS n, sum(n.i) AS i").to_list()

    def stop(action, error=KeyboardInterrupt, delay=0.2):
        before, timer = state(), threading.Timer(delay, os.kill, (os.getpid(), signal.SIGINT))
        if error is KeyboardInterrupt:
            timer.start()
        started = time.monotonic()
        try:
            action()
        except error:
            print(time.monotonic() - started - delay)
        else:
            sys.exit("it ran to its end")
        assert state() == before

    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts with it ignored
    db.begin()
    cypher("CREATE (:Kept {i: 1})")
"""
FINISH = """
    cypher("CREATE (:Kept {i: 2})")
    db.commit()
    assert db.count_type("Kept") == 2
    db.command("sql", "CHECK DATABASE")
"""
CROSS = "MATCH (a:N), (b:N), (c:N)"
# Every vertex on the way is read, so the matches cannot be counted without being listed.
HOPS = "".join(f".out(){{as: v{n}}}" for n in range(12))
READ = " + ".join(f"v{n}.i" for n in range(12))
ENDLESS = {
    "cross join": ("opencypher", f"{CROSS} WHERE a.i + b.i + c.i < 0 RETURN count(*)"),
    "paths": ("opencypher", "MATCH (a:K)-[*1..30]->(b) WHERE a.i + b.i < 0 RETURN count(*)"),
    "sort": ("opencypher", "MATCH (a:N), (b:N) RETURN toString(a.i * b.i) AS s ORDER BY s"),
    "top": ("opencypher", f"{CROSS} RETURN a.i * b.i - c.i AS s ORDER BY s LIMIT 1"),
    "grouping": ("opencypher", f"{CROSS} RETURN (a.i + b.i * c.i) % 1000 AS k, count(*)"),
    "unwind": ("opencypher", "UNWIND range(1, 100000000000) AS i RETURN sum(i % 7)"),
    "comprehension": ("opencypher", "RETURN [a IN range(1, 999999) WHERE size([b IN range(a, 99999) | b]) < 0]"),
    "create": ("opencypher", "UNWIND range(1, 100000000000) AS i CREATE (:N {i: i})"),
    "set": ("opencypher", "MATCH (a:N), (b:N) SET a.i = b.i"),
    "update": ("sql", "UPDATE N SET i = out().size() + (SELECT count(*) FROM N WHERE i + $parent.$current.i > 7)[0]"),
    "sql match": ("sql", f"MATCH {{type: K, as: a}}{HOPS} RETURN sum((a.i + {READ}) % 7)"),
}


def check(python, script, *arguments):
    delays = python(SETUP + script + FINISH, *arguments).stdout.split()
    assert delays and max(map(float, delays)) < GUARD


@pytest.mark.parametrize("name", ENDLESS)
def test_statements(python, name):
    script = """
    stop(lambda: db.command(*sys.argv[1:]))
    stop(lambda: db.command(*sys.argv[1:], timeout=0.2), arcadedb.QueryTimeoutError)
    """
    check(python, script, *ENDLESS[name])


def test_paging(python):
    script = f"""
    rare = "{CROSS} WHERE a.i + b.i < 3 + 0 * c.i RETURN c.i"
    for read in (arcadedb.ResultSet.to_list, arcadedb.ResultSet.count, list):
        result = cypher(rare)
        stop(lambda: read(result))
        stop(lambda: read(cypher(rare, timeout=0.2)), arcadedb.QueryTimeoutError)
    """
    check(python, script)


def test_a_statement_that_used_to_be_quick(python):
    script = """
    create = lambda n: db.command("opencypher", "UNWIND range(1, $n) AS i CREATE (:N {i: i})", {"n": n})
    for _ in range(20):
        create(1)
    stop(lambda: create(10**11))
    for _ in range(20):
        create(1)
    create(1_000_000)  # which is started again in the background, and must count once
    assert db.count_type("N") == 1_020_040
    """
    check(python, script)


def test_import_and_export(python):
    script = """
    with open("big.csv", "w") as file:
        file.writelines(["a,b\\n", *["".join(f"k{i},{i}\\n" for i in range(100_000))] * 60])
    stop(lambda: db.import_documents("big.csv", "Row"), delay=0.02)
    stop(lambda: db.import_edges("big.csv", "To", ("A", "a"), ("B", "b"), "create"), delay=0.02)
    stop(lambda: db.command("sql", "IMPORT DATABASE file://big.csv"), delay=0.02)
    assert db.count_type("Row") == db.count_type("To") == db.count_type("Document") == 0
    db.import_documents("big.csv", "Row")
    stop(lambda: db.export_database(os.path.abspath("out.jsonl.tgz")), delay=0.02)
    assert sorted(os.listdir()) == ["big.csv", "db"]
    """
    check(python, script)


def test_a_timeout_outside_a_transaction(db):
    db.command("sql", "CREATE VERTEX TYPE N")
    with pytest.raises(arcadedb.QueryTimeoutError):
        db.command(*ENDLESS["create"], timeout=0.05)
    assert db.query("sql", "SELECT count(*) AS n FROM N", timeout=60).one().get("n") == 0


def test_a_timeout_covers_parsing(db):
    db.command("sql", "CREATE DOCUMENT TYPE D")
    with pytest.raises(arcadedb.QueryTimeoutError):
        db.command("sql", "INSERT INTO D (a, b) VALUES " + ", ".join(["(1 + 1, 'x')"] * 300_000), timeout=0.01)
    assert db.count_type("D") == 0
    assert db.command("sql", "INSERT INTO D (a) VALUES " + ", ".join(["(1)"] * 10_000), timeout=60).count() == 10_000
