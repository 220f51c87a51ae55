"""The arcadedb command. Most tests call its main function; those about the process start one."""

import csv
import gzip
import io
import json
import os
import signal
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import arcadedb_embedded as arcadedb
import pytest
from arcadedb_embedded.cli import main

COMMAND = [sys.executable, "-m", "arcadedb_embedded"]
MANY = "UNWIND range(1, 300000) AS n RETURN n, 'row ' + toString(n) AS text"


class Done(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin="", status=0):
        data = stdin if isinstance(stdin, bytes) else stdin.encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        try:
            code = main(arguments)
        except SystemExit as leaving:
            code = leaving.code
        done = Done(code, *capsys.readouterr())
        assert done.status == status, done
        return done

    return run


@pytest.fixture
def rows(cli):
    return lambda text, *more, db="db": json.loads(cli("query", db, text, "--json", *more).out)


def write(**files):
    for name, text in files.items():
        Path(name.replace("_", ".")).write_text(text, "utf-8")


@pytest.fixture
def movies(cli):
    write(movies_csv="movieId,title\n1,Amélie\n2,=Heat\n", ratings_csv="userId,movieId,rating\n7,1,4.5\n7,2,3\n")
    cli("import", "db", "movies.csv", "--vertex-type", "Movie", "--key", "movieId")
    ends = ["--from", "User:userId", "--to", "Movie:movieId"]
    assert "--on-missing" in cli("import", "db", "ratings.csv", "--edge-type", "RATED", *ends, status=1).err
    done = cli("import", "db", "ratings.csv", "--edge-type", "RATED", *ends, "--on-missing=create")
    assert "created edges: 2" in done.out


def test_formats(cli, rows, movies):
    text = "MATCH (m:Movie) RETURN m.title AS title, m.none AS none ORDER BY m.movieId"
    want = [{"title": "Amélie", "none": None}, {"title": "=Heat", "none": None}]
    assert rows(text) == want
    assert list(map(json.loads, cli("query", "db", "--jsonl", stdin=text).out.splitlines())) == want
    escaped = cli("query", "db", text, "--csv")
    assert escaped.out == "title,none\nAmélie,\n'=Heat,\n"
    assert "1 cell" in escaped.err
    assert (
        cli("query", "db", text, "--csv", "--no-escape-formulas", "--columns", "title").out == "title\nAmélie\n=Heat\n"
    )
    assert "warning: no Movie node has the property none" in escaped.err
    table = cli("query", "db", text, "--max-rows", "1").out
    assert "│ Amélie │ null │" in table
    assert table.endswith("2 rows, of which the first 1 are shown\n")
    assert cli("query", "db", text, "-f", "lines").out.startswith("title = Amélie\n none = null\n\ntitle = =Heat")
    assert cli("query", "db", text + " LIMIT 0", "--csv").out == "title,none\n"
    assert rows(text + " LIMIT 0") == []


def test_records_and_values_in_json(rows, movies):
    [edge] = rows("SELECT FROM RATED WHERE rating = 3")
    [path] = rows("MATCH p = (u)-[r {rating: 3}]->(m) RETURN u, r, p")
    assert path["r"] == edge
    assert (edge["@type"], edge["@out"]) == ("RATED", path["u"]["@rid"])
    assert path["p"][2]["title"] == "=Heat"
    odd = "RETURN date('2031-05-06') AS d, 0.0 / 0.0 AS nan, {a: [9007199254740993]} AS m, '\\u001b\\n' AS t"
    assert rows(odd) == [{"d": "2031-05-06", "nan": "NaN", "m": {"a": [9007199254740993]}, "t": "\x1b\n"}]


def test_many_rows_stream_and_go_to_files(cli, rows):
    assert [row["n"] for row in rows(MANY, db=":memory:")] == list(range(1, 300001))
    printed = cli("query", ":memory:", MANY, "--csv").out
    assert list(csv.reader(io.StringIO(printed)))[-1] == ["300000", "row 300000"]
    cli("query", ":memory:", MANY, "-o", "rows.csv.gz")
    assert gzip.decompress(Path("rows.csv.gz").read_bytes()).decode() == printed
    assert "--overwrite" in cli("query", ":memory:", MANY, "-o", "rows.csv.gz", status=1).err
    cli("query", ":memory:", "UNWIND range(1, 9000) AS n RETURN 1 / (9000 - n)", "-o", "cut.json", status=1)
    assert os.listdir() == ["rows.csv.gz"]


def test_csv_has_a_column_for_a_late_property(cli):
    cli("db", "UNWIND range(1, 9000) AS n CREATE (:V {n: n, secret: 0}); CREATE (:V {n: 0, late: 'x'})")
    lines = list(csv.DictReader(io.StringIO(cli("query", "db", "SELECT *, !secret FROM V", "--csv").out)))
    assert [lines[0]["late"], lines[-1]["late"]] == ["", "x"]
    assert "secret" not in lines[0]


def test_sql_scripts(cli, rows):
    script = "CREATE DOCUMENT TYPE D; BEGIN; INSERT INTO D SET n = 1; COMMIT RETRY 3; SELECT 0; SELECT n FROM D"
    assert rows(script, "-l", "sqlscript", db=":memory:") == [{"n": 1}]
    assert cli("run", ":memory:", "-", "--jsonl", stdin=script).out == '{"0":0}\n{"n":1}\n'


def test_parameters_and_variables(rows, movies):
    given = ["-p", "a=1", "-p", "b=007", "-p", 'c=[1, "x"]', "-p", "d=NaN", "-p", "e=x'; --"]
    assert rows("RETURN [$a, $b, $c, $d, $e] AS all", *given) == [{"all": [1, "007", [1, "x"], "NaN", "x'; --"]}]
    assert rows("SELECT title FROM Movie WHERE movieId = ?", "-p", "0=1") == [{"title": "Amélie"}]
    assert rows("LET $all = SELECT FROM Movie; SELECT $all.size() + :n AS n", "-p", "n=1") == [{"n": 3}]


def test_query_opens_only_what_it_needs(cli, rows, movies):
    for text in ("SELECT 1", "CREATE (:A)"):
        assert "no database" in cli("query", "typo", text, status=1).err
    assert not os.path.exists("typo")
    with arcadedb.open_database("db", read_only=True):
        done = subprocess.run([*COMMAND, "query", "db", "SELECT 1 AS n", "--csv"], capture_output=True, check=True)
        assert done.stdout == b"n\n1\n"
    assert rows("BEGIN; INSERT INTO Movie SET movieId = 3; COMMIT; MATCH (m:Movie) RETURN count(*) AS n") == [{"n": 3}]
    assert "never committed" in cli("query", "db", "BEGIN; DELETE FROM Movie", status=1).err
    assert rows("SELECT count(*) AS n FROM Movie") == [{"n": 3}]
    assert "1 node created" in cli("query", "new", "CREATE (:A)", "--create").out


def test_errors_show_neither_escapes_nor_credentials(cli):
    url = "https://ann:sesame@127.0.0.1:1/" + "x" * 15 + "?token=sesame"
    for arguments, status in [
        (["query", ":memory:", f"IMPORT DATABASE '{url}' WIT"], 1),
        (["query", ":memory:", f"SELECT FROM V WHERE '{url}' '{url}'"], 1),
        (["check", "db", url], 2),
        (["check", url], 1),
        (["query", ":memory:", "SELECT FROM `\x1b[2J\x9b`"], 1),
    ]:
        done = cli(*arguments, status=status)
        assert done.err.startswith("error: ")
        assert not any(part in done.err for part in ("ann:", "sesa", "same", "\x1b", "\x9b")), done.err
    assert "UTF-8" in cli("query", ":memory:", stdin=b"SELECT '\xff'", status=1).err
    assert "arcadedb query" in cli("qeury", status=2).err
    assert os.listdir() == []


def test_import_sources_and_settings(cli, rows):
    write(a_csv="id;zip\n1;10\n", b_csv="id;zip\n2;20\n")
    report = cli("import", "db", "a.csv", "b.csv", "--type", "T", "--types", "zip=STRING", "--delimiter", ";", "--json")
    assert json.loads(report.out)["createdDocuments"] == 2
    cli("import", "db", "-", "--document-type", "T", "--columns", "n=id", stdin='{"n": 3, "other": 1}\n{"n": 4}\n')
    assert rows("SELECT FROM T") == [{"id": 1, "zip": "10"}, {"id": 2, "zip": "20"}, {"id": 3}, {"id": 4}]
    assert "standard input line 2" in cli("import", "db", "-", "--key", "id", stdin="id,a\n,1\n", status=1).err
    assert 'did you mean "delimiter"' in cli("import", "new", "a.csv", "--delimeter", ";", status=1).err
    assert not os.path.exists("new")
    assert json.loads(cli("import", "--preview", "a.csv", "--json").out)["columns"] == {"id": "LONG", "zip": "LONG"}


def test_arcadedbs_importer_line(cli, rows):
    write(v_csv="Id\n1\n2\n", e_csv="From,To\n1,2\n1,9\n")
    line = "-database db -vertices v.csv -verticesFileType csv -typeIdProperty Id -typeIdType Long -typeIdUnique true"
    line += " -edges e.csv -edgeFromField From -edgeToField To -edgeType Link -forceDatabaseCreate true"
    assert "warning: " in cli("import", *line.split()).err
    assert rows("MATCH (a)-[:Link]->(b) RETURN a.Id AS a, b.Id AS b") == [{"a": 1, "b": 2}]
    settings = "vertices = 'v.csv', typeIdProperty = Id, edges = 'e.csv', edgeFromField = 'From', edgeToField = 'To'"
    done = cli(":memory:", f"IMPORT DATABASE WITH {settings}")
    assert "created edges: 1" in done.out
    assert "warning: " in done.err


@pytest.mark.parametrize(
    "line",
    [
        "database import full --nodes=A:B=n.csv --relationships R=r.csv --skip-bad-relationships=true --verbose db",
        "import --into db --nodes:A:B n.csv --relationships:R r.csv --ignore-missing-nodes true --multiline-fields",
        "import db @arguments.txt --max-off-heap-memory=1G --skip-duplicate-nodes=false",
    ],
)
def test_neo4js_lines(cli, rows, line):
    write(n_csv="id:ID|tags:string[]\n1|a,b\n2|\n", r_csv=":START_ID|:END_ID\n1|2\n1|9\n")
    write(arguments_txt="--nodes A:B=n.csv\n--relationships='R=r.csv' --skip-bad-relationships")
    cli(*line.split(), "--delimiter", "|", "--array-delimiter=,", "--id-type=INTEGER")
    assert rows("MATCH (a:A:B)-[:R]->(b) RETURN a.tags AS tags, b.id AS id") == [{"tags": ["a", "b"], "id": 2}]
    assert "never replaces" in cli(*line.split(), "--overwrite-destination", status=1).err


def test_run(cli, rows):
    write(
        one_sql="CREATE VERTEX TYPE V; -- a;\nIF (true) { INSERT INTO V SET n = :n; };\n"
        "CREATE (:V {n: 2});\nLOAD two.cypher\n"
    )
    write(two_cypher=":param m => 3\n:begin\nCREATE (:V {n: $m});\n:commit\nMATCH (v:V) RETURN sum(v.n) AS sum")
    assert cli("run", "db", "one.sql", "-p", "n=1", "--csv").out == "sum\n6\n"
    write(
        bad_sql="INSERT INTO V SET n = 4;\n\n  SELECT 'é'; SELECT 1 2;\nINSERT INTO V SET n = 5",
        loop_sql="LOAD loop.sql",
    )
    assert "bad.sql line 3, column 24" in cli("run", "db", "bad.sql", status=1).err
    cli("run", "db", "bad.sql", "--keep-going", status=1)
    Path("more.sql.gz").write_bytes(gzip.compress(b"INSERT INTO V SET n = 6;"))
    cli("run", "db", "more.sql.gz")
    assert rows("SELECT list(n) AS all FROM V") == [{"all": [1, 2, 3, 4, 4, 5, 6]}]
    assert "loads itself" in cli("run", "db", "loop.sql", status=1).err
    assert "absent.sql" in cli("run", "new", "absent.sql", status=1).err
    assert not os.path.exists("new")


@pytest.mark.parametrize("end", ["\r", "\r\n"])
def test_a_comment_ends_with_its_line(cli, end):
    script = end.join(["-- first", "SELECT 1 AS a;", "// second", "RETURN 2 AS b // third", ";"])
    assert cli("run", ":memory:", "-", "--jsonl", stdin=script).out == '{"a":1}\n{"b":2}\n'


def test_long_lines_and_statements(cli):
    text = "x;\n" * 100_000
    script = "".join(f"RETURN {n} AS n; /* {'é;' * n} */" for n in range(300)) + f"-- {'; wrong' * 2000}\n"
    done = cli(":memory:", "--jsonl", stdin=f"{script} RETURN size('{text}') AS n;")
    assert [json.loads(line)["n"] for line in done.out.splitlines()] == [*range(300), len(text)]


def test_export_backup_restore_and_check(cli, rows, movies):
    cli("export", "db", "all.jsonl.tgz")
    assert "--overwrite" in cli("export", "db", "all.jsonl.tgz", status=1).err
    cli("export", "db", "g.graphml", "--exclude-types", "RATED")
    assert "<node" in Path("g.graphml").read_text("utf-8")
    assert "<edge" not in Path("g.graphml").read_text("utf-8")
    cli("import", "imported", "all.jsonl.tgz")
    cli("backup", "db", "db.backup")
    cli("restore", "db.backup", "restored")
    for copy in ("imported", "restored"):
        assert "vertices: 3, edges: 2" in cli("check", copy).out
    largest = max(Path("restored/chunks").iterdir(), key=lambda file: file.stat().st_size)
    largest.write_bytes(largest.read_bytes()[:-9])
    assert cli("check", "restored", status=1).err.startswith("error: ")


def test_piped_console(cli):
    script = """create database 'my db'
        create vertex type V; begin
        insert into V set a = 1;
        info transaction
        rollback
        set format = csv
        select count(*) as n from V;
        info types
        close
        list databases
        drop database my db
        exit
        not reached;"""
    out = cli(stdin=script).out
    assert all(part in out for part in ("A transaction is open", "n\n0\n", "│ V    │ vertex │", "│ my db"))
    assert os.listdir() == []
    assert "no database is open" in cli(stdin="SELECT 1;", status=1).err
    assert "COMMIT or ROLLBACK" in cli("-b", "create database db; begin; close", status=1).err
    assert "read-only" in cli("db", "--read-only", "CREATE (:A)", status=1).err


def test_process_writes_utf8_and_imports_little(tmp_path):
    code = "import sys; from arcadedb_embedded.cli import main; main(); assert 'prompt_toolkit' not in sys.modules"
    env = {**os.environ, "PYTHONIOENCODING": "ascii", "LC_ALL": "C"}
    given = "RETURN 'é東' AS t;".encode()
    done = subprocess.run(
        [sys.executable, "-c", code, ":memory:"], input=given, env=env, capture_output=True, check=True
    )
    assert "│ é東 │" in done.stdout.decode()
    assert subprocess.check_output([*COMMAND, "--version"], text=True) == f"arcadedb {arcadedb.__version__}\n"


@pytest.mark.skipif(sys.platform == "win32", reason="it needs POSIX signals")
@pytest.mark.parametrize("form", ["table", "csv"])
def test_closed_pipe_and_ctrl_c(form):
    for interrupt, status, said in [(False, 141, b""), (True, 130, b"interrupted\n")]:
        line = [*COMMAND, "query", ":memory:", MANY, "-f", form]
        with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
            assert process.stdout.readline()
            process.send_signal(signal.SIGINT) if interrupt else process.stdout.close()
            assert (process.wait(30), process.stderr.read()) == (status, said)
