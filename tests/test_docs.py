"""Runs every snippet of the README and the manual: a page's in order, in one folder and one namespace.

The folder has generated MovieLens files. The namespace has the package, as ``arcadedb``, and a new database, as ``db``.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import warnings
from pathlib import Path

import arcadedb_embedded as arcadedb
import pytest
import reference

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "examples"))
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.M | re.S)
PARAMETERS = {"id": 1, "below": 3}

PEOPLE = """
CREATE VERTEX TYPE Person; CREATE EDGE TYPE Knows; CREATE DOCUMENT TYPE Log;
INSERT INTO Person (name, born) VALUES ('Ann', 1990), ('Ida', 1970);
CREATE EDGE Knows FROM (SELECT FROM Person WHERE name = 'Ann') TO (SELECT FROM Person WHERE name = 'Ida');
"""
RATINGS = """
IMPORT DATABASE file://movies.csv WITH vertexType = Movie;
CREATE VERTEX TYPE User; CREATE EDGE TYPE RATED; INSERT INTO User (userId) VALUES (1), (2);
CREATE EDGE RATED FROM (SELECT FROM User) TO (SELECT FROM Movie LIMIT 2) SET rating = 4;
"""
# What a page takes for granted: records, and files.
SCRIPTS = {
    "algorithms": PEOPLE + "CREATE EDGE TYPE Cites; UPDATE Person SET title = 'Dr'",
    "cypher": RATINGS,
    "durability": "CREATE DOCUMENT TYPE Counter; INSERT INTO Counter SET n = 0",
    "exporting": PEOPLE,
    "full-text": "CREATE DOCUMENT TYPE Article;"
    "CREATE PROPERTY Article.title STRING; CREATE PROPERTY Article.body STRING",
    "sql": RATINGS,
}
FILES = {
    "bulk": {
        "movies-header.csv": "id:ID(Movie),title\n",
        "movies-part-1.csv": "m1,Heat\n",
        "actors.csv": "id:ID(Actor),name,:LABEL\na1,Ida,Actor\n",
        "roles.csv": ":START_ID(Actor),:END_ID(Movie)\na1,m1\n",
        "people.csv": "id:VID(long),name\n1,Ann\n",
        "universities.csv": "id:VID(long),name\n2,Bay\n",
        "studiesAt.csv": ":SRC(people),:DST(universities)\n1,2\n",
    },
    "cypher": {"questions.csv": "id,title,owner,tags\n1,Why,7,go;sql\n"},
    "cypher-loading": {"data/movies.csv": "movieId,title\n1,Heat\n", "import.cypher": "CREATE (:Done);"},
    "formats": {
        "staff.json": '{"staff": [{"id": 1, "password": "x"}, {"id": 2, "boss": 1}]}',
        "glove.6B.100d.txt": "the 0.1 0.2\nof 0.3 0.1\n",
    },
    "importing": {
        "ratings-1.csv": "userId,movieId\n1,1\n",
        "unknown.txt": "a;b\n1;2\n",
        "people.csv": "name\nAnn\n",
        "people.jsonl": '{"name": "Ida"}\n',
        "stops.csv": "id\n1\n2\n",
        "routes.csv": "src,dst\n1,2\n",
    },
    "procedures": {"cities.csv": "name\nNew Ash\n"},
}


@pytest.fixture(scope="module")
def movielens(tmp_path_factory):
    from movielens.synthetic import generate

    folder = tmp_path_factory.mktemp("movielens")
    generate(folder, 2000, 1)
    return folder


def run_python(code, names):
    exec(code, names)


def run_ipython(code, names):
    from IPython.core.interactiveshell import InteractiveShell

    shell = InteractiveShell.instance()
    shell.push(names)
    for cell in code.split("\n\n"):
        shell.run_cell(cell).raise_error()


def run_sql(code, names):
    for script in code.split("\n\n"):
        names["db"].command("sqlscript", script, PARAMETERS).to_list()


def run_cypher(code, names):
    for script in code.split("\n\n"):
        names["db"].run_script(script, "opencypher", PARAMETERS)


def run_sh(code, _):
    """Of an example, which may download, only the flags are checked; test_examples.py runs it on generated data."""
    env = {**os.environ, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for line in code.replace("\\\n", " ").splitlines():
        words = shlex.split(line, comments=True)
        if "arcadedb" in words:
            command = f'set -o pipefail; arcadedb() {{ python -m arcadedb_embedded "$@"; }}; {line}'
            subprocess.run(["bash", "-c", command], env=env, stdin=subprocess.DEVNULL, check=True, timeout=60)
        elif "examples/06" in line and sys.version_info < (3, 11):  # which its tokenizer needs
            continue
        elif words[:1] == ["python"]:
            usage = subprocess.check_output([sys.executable, words[1], "--help"], cwd=ROOT, text=True)
            assert all(word in usage for word in words if word.startswith("--")), line
        elif words[:1] == ["make"]:
            subprocess.run(["make", "--dry-run", *words[1:]], cwd=ROOT, check=True, stdout=subprocess.DEVNULL)
        elif words:
            [extras] = re.fullmatch(
                r"pip install (?:\./python|arcadedb-embedded-go)(?:\[(.+)\])?", " ".join(words)
            ).groups("")
            declared = (ROOT / "python/pyproject.toml").read_text()
            assert all(f"\n{extra} = [" in declared for extra in extras.split(",") if extra), line


def check_go(code, _):
    """It must be part of an example that go test runs."""
    assert " ".join(code.split()) in " ".join((ROOT / "query/example_test.go").read_text().split())


RUNNERS = {
    "python": run_python,
    "ipython": run_ipython,
    "sql": run_sql,
    "cypher": run_cypher,
    "sh": run_sh,
    "go": check_go,
    "json": lambda code, _: list(map(json.loads, code.splitlines())),
    **dict.fromkeys(("", "text"), lambda *_: None),  # output, or the outline of a statement
}


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "```" in page.read_text("utf-8")], ids=lambda page: page.stem
)
def test_snippets(page, movielens, db, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(movielens, tmp_path / "work"))
    for name, content in FILES.get(page.stem, {}).items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(content)
    if page.stem in SCRIPTS:
        db.command("sqlscript", SCRIPTS[page.stem])
    names = {"arcadedb": arcadedb, "db": db}
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error", arcadedb.ArcadeDBWarning)  # such as that of a misspelled name
            for language, code in BLOCK.findall(page.read_text("utf-8")):
                print(code)
                RUNNERS[language](code, names)
    finally:
        arcadedb.jvm.shutdown_jvm()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links(page):
    for target, anchor in re.findall(
        r"\]\((?!https?:)([^)#\s]*)(?:#([^)]+))?\)", re.sub("`.*?`", "", BLOCK.sub("", page.read_text("utf-8")))
    ):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.M) if anchor else []
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-").lower() for each in headings], (
            anchor
        )


def test_the_reference_is_current():
    assert reference.PAGE.read_text("utf-8") == reference.render(), "run python tests/reference.py"
