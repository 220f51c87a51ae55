"""Files of word vectors, and the dense vector functions."""

import json
from pathlib import Path

import arcadedb_embedded as arcadedb
import numpy
import pytest

SAMPLES = Path(__file__).resolve().parents[2] / "shared" / "formats" / "word-vectors"
NEAREST = "SELECT name, distance FROM (SELECT expand(vectorNeighbors('Word[vector]', ?, 4))) ORDER BY distance"


@pytest.fixture
def db(tmp_path):
    with arcadedb.create_database(str(tmp_path / "db")) as database:
        yield database
        database.command("sql", "CHECK DATABASE")


def load(db, file, settings="distanceFunction = cosine"):
    return db.command("sql", f"IMPORT DATABASE ? WITH vertexType = Word, {settings}", str(file)).one()


@pytest.mark.filterwarnings("ignore:.*its first line says")
@pytest.mark.parametrize("name", ["importer-glove.txt", "importer-word2vec.txt", "cc.en.300.small.vec.gz"])
def test_published_samples(db, name):
    if not SAMPLES.is_dir():
        pytest.skip("the samples are other people's, and are not in the repository")
    expected = json.loads((SAMPLES / "expected.json").read_text())[name]
    load(db, SAMPLES / name, "distanceFunction = cosine, m = 16, ef = 128, efConstruction = 128, vectorType = float")
    rows = db.query("sql", "SELECT name, vector FROM Word ORDER BY @rid").to_list()
    assert (len(rows), {len(row["vector"]) for row in rows}) == (expected["vectors"], {expected["dimensions"]})
    for row, (word, start) in ((rows[0], expected["first"]), (rows[-1], expected["last"])):
        assert (row["name"], row["vector"][:3]) == (word, pytest.approx(start))
    found = db.query("sql", NEAREST, numpy.array(rows[-1]["vector"], dtype="float32")).to_list()[1:]
    wanted = [(word, pytest.approx(cosine, abs=1e-4)) for word, cosine in expected["nearest_to_last_by_cosine"]]
    assert [(row["name"], 1 - row["distance"]) for row in found] == wanted


@pytest.mark.parametrize("header", ["", "4 2\n", "4 2\r", "\ufeff4 2 \r\n"])
def test_odd_words_and_blanks(db, tmp_path, header):
    file = tmp_path / "words.txt"
    file.write_bytes((header + '# 1 0 \r\n\n. . . 0 1\n" 1e-1 -2\n7\u00a08\t3  4').encode())
    load(db, file)
    rows = db.query("sql", "SELECT name, vector FROM Word ORDER BY @rid").to_list()
    assert [row["name"] for row in rows] == ["#", ". . .", '"', "7\u00a08"]
    assert [row["vector"] for row in rows] == [[1, 0], [0, 1], pytest.approx([0.1, -2]), [3, 4]]


@pytest.mark.parametrize(
    ("line", "message"),
    [("b 1", "has 1 numbers"), ("b 1 2 3", "more numbers"), ("b 1 nan", "not a finite"), ("b 1,5 2", "not a finite")],
)
def test_a_faulty_line_is_named(db, tmp_path, line, message):
    file = tmp_path / "words.txt"
    file.write_text(f"a 1 0\n{line}\nc 0 1\n")
    with pytest.raises(arcadedb.ArcadeDBError, match=f"line 2: .*{message}"):
        load(db, file)
    assert not db.schema.exists_type("Word")


@pytest.mark.filterwarnings("ignore:.*its first line says")
def test_a_file_that_is_cut_short_is_reported(db, tmp_path):
    file = tmp_path / "words.vec"
    file.write_text("3 2\na 1 0\nb 0 1\n")
    assert any("has 2 words, but its first line says 3" in each for each in load(db, file).get("warnings"))


@pytest.mark.parametrize(("language", "verb"), [("sql", "SELECT"), ("opencypher", "RETURN")])
def test_functions_agree_with_numpy(db, language, verb):
    a, b = numpy.random.default_rng(1).normal(size=(2, 101)).astype("float32")
    norm = numpy.linalg.norm
    for call, right in {
        "vector.add($a, $b)": a + b,
        "vector.subtract(2, $a)": 2 - a,
        "vectorScale($a, 3)": a * 3,
        "vector.clip($a, 0, 1)": a.clip(0, 1),
        "vector.normalize($a)": a / norm(a),
        "vector.dotProduct($a, $b)": a @ b,
        "vector.cosineSimilarity($a, $b)": a @ b / norm(a) / norm(b),
        "vector.l2Distance($a, $b)": norm(a - b),
        "vector.l1Distance($a, $b)": norm(a - b, 1),
        "vector.lInfNorm($a)": norm(a, numpy.inf),
        "vector.stdDev($a)": a.std(),
        "vector.avg($a)": a,
    }.items():
        got = db.query(language, f"{verb} {call} AS x", {"a": a, "b": b}).one().get("x")
        assert got == pytest.approx(right.tolist(), rel=1e-4, abs=1e-6), call
    with pytest.raises(arcadedb.ArcadeDBError, match="101 and 2 dimensions"):
        db.query(language, f"{verb} vector.add($a, [1, 2])", {"a": a}).to_list()
