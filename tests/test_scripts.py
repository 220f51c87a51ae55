"""Scripts, and what a result tells beside its rows."""

import gzip

import arcadedb_embedded as arcadedb
import pytest


def values(db):
    return [row.get("v") for row in db.query("sql", "SELECT v FROM N")]


SCRIPT = """// a comment; with a semicolon
CREATE (:N {v: 'a;b'});; /* another;
one */ CREATE (:N {v: "it's // not a comment", `odd;name`: 1})
;
CREATE (:N {v: 'last'}) // no semicolon
"""


@pytest.mark.parametrize("form", ["text", "str", "path", "utf-8-sig", "utf-16", "gz", "crlf"])
def test_a_script_in_any_form(db, tmp_path, form):
    path = tmp_path / "my script.cypher"
    data = SCRIPT.replace("\n", "\r\n" if form == "crlf" else "\n").encode(form if "utf" in form else "utf-8")
    path.write_bytes(gzip.compress(data) if form == "gz" else data)
    done = db.run_script({"text": SCRIPT, "str": str(path)}.get(form, path), "opencypher")
    assert (done.statements, done.stats.nodes_created, done.stats["properties_set"]) == (3, 3, 4)
    assert values(db) == ["a;b", "it's // not a comment", "last"]


@pytest.mark.parametrize(
    ("bad", "place"),
    [
        ("  RETURN nope;", "line 3, column 10: "),
        ("RETURN 1; RETURN nope;", "line 3, column 18: "),
        ("WITH 1 AS a\n RETURN nope;", "line 4, column 9: "),
        ("RETURN 'open;", "line 3, column 8: .*never closed"),
        ("RETURN 12abc;", "line 3, column 8: "),
        ("/* open", "line 3, column 1: .*never closed"),
        ("RETURN $missing;", "line 3.*missing"),
        (":use other", "line 3: .*not supported"),
        (":begin\nCREATE (:N {v: 2});\nRETURN 1 / 0;", "line 5"),
        (":begin", "line 3: .*never committed"),
    ],
)
def test_it_stops_at_the_first_failure_and_names_its_line(db, tmp_path, bad, place):
    path = tmp_path / "s.cypher"
    path.write_text(f"CREATE (:N {{v: 1}});\n\n{bad}\nCREATE (:N {{v: 3}});\n")
    with pytest.raises(arcadedb.ArcadeDBError, match=r"s\.cypher " + place):
        db.run_script(path, "opencypher")
    assert values(db) == [1] and not db.is_transaction_active()


def test_shell_commands(db):
    script = """:param a => 1 + 1
        :param {b: 'x',
                c: $a * 2};
        :begin
        CREATE (:N {v: $a});
        :commit
        BEGIN
        CREATE (:N {v: 'undone'});
        ROLLBACK
        SCHEMA AWAIT
        :auto CREATE (:N {v: [$b, $given]}), (:N {v: $c});
        :exit
        CREATE (:N);"""
    assert db.run_script(script, "cypher", {"given": "y"}).stats.nodes_created == 3
    assert values(db) == [2, ["x", "y"], 4]


def test_sql_keeps_its_variables_and_transactions(db):
    script = """CREATE VERTEX TYPE N; -- one; two
        LET $a = INSERT INTO N SET v = 1;
        BEGIN; INSERT INTO N SET v = 2; ROLLBACK;
        INSERT INTO N SET v = $a[0].v + 2"""
    assert db.run_script(script, "sql").stats.nodes_created == 2
    assert values(db) == [1, 3]


def test_a_script_is_part_of_an_open_transaction(db):
    db.begin()
    db.run_script(SCRIPT, "opencypher")
    db.rollback()
    assert db.count_type("N") == 0


@pytest.mark.parametrize("as_file", [False, True])
def test_a_long_script_is_cut_only_between_statements(db, tmp_path, as_file):
    texts = [f"{i};é😀\n" * (200_000 if i == 700 else i % 50) for i in range(3000)]
    script = "".join(f"CREATE (:N {{v: '{text}'}}); // ;\n" for text in texts) + "oops"
    (tmp_path / "s.cypher").write_text(script, encoding="utf-8")
    with pytest.raises(arcadedb.QuerySyntaxError, match=f"line {script.count(chr(10)) + 1}, column 1"):
        db.run_script(tmp_path / "s.cypher" if as_file else script, "opencypher")
    assert values(db) == texts


@pytest.mark.parametrize("missing", ["setup.cypher", "no/such/file", "my folder/set up.cql"])
def test_a_missing_file_is_not_taken_for_a_statement(db, missing):
    with pytest.raises(arcadedb.DataImportError, match="does not exist"):
        db.run_script(missing, "opencypher")


def test_a_script_heeds_its_timeout(db):
    with pytest.raises(arcadedb.QueryTimeoutError, match="line 2"):
        db.run_script("CREATE (:N {v: 1});\nUNWIND range(1, 10000000000000) AS i RETURN sum(i);", timeout=0.5)
    assert values(db) == [1]


def test_stats(db):
    result = db.command("opencypher", "CREATE (:A:B {x: 1})-[:R {y: 2}]->(:A)")
    result.close()
    counted = {name: count for name, count in result.stats.items() if count}
    assert counted == {"nodes_created": 2, "relationships_created": 1, "properties_set": 2, "labels_added": 3}
    assert result.stats.contains_updates is result.stats["contains_updates"] is True
    with db.transaction():
        db.command("sql", "INSERT INTO A SET x = 5")
        assert db.command("sql", "DELETE FROM A WHERE x = 5").stats.nodes_deleted == 1
        assert not db.query("sql", "SELECT FROM A").stats.contains_updates
    paged = db.command("opencypher", "UNWIND range(1, 20000) AS i CREATE (:N) RETURN i")
    assert len(paged.to_list()) == paged.stats.nodes_created == 20_000


def test_errors_have_their_code(db):
    with pytest.raises(arcadedb.QuerySyntaxError) as caught:
        db.query("opencypher", "RETURN nothing(1)")
    assert caught.value.code == "UnknownFunction"
    with pytest.raises(arcadedb.TransactionError) as caught:
        db.commit()
    assert caught.value.code is None


def test_profile(db):
    result = db.query("opencypher", "PROFILE UNWIND range(1, 5000) AS i RETURN i")
    assert len(result.to_list()) == 5000
    assert "5000" in result.profile.replace(",", "")
    assert db.query("opencypher", "RETURN 1").profile is None
