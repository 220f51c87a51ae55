"""Vector indexes from Python."""

import arcadedb_embedded as arcadedb
import pytest

numpy = pytest.importorskip("numpy")

SCHEMA = "CREATE DOCUMENT TYPE Doc; CREATE PROPERTY Doc.v ARRAY_OF_FLOATS"


def points(n):
    return numpy.random.default_rng(1).normal(size=(n, 48)).astype("float32")


def fill(db, n, **settings):
    db.command("sqlscript", SCHEMA)
    index = db.create_vector_index("Doc", "v", 48, **settings)
    db.insert_many("Doc", [{"id": i, "v": v} for i, v in enumerate(points(n))])
    return index


def ids(found):
    return [record.get("id") for record, _ in found]


def test_finds_records_with_their_distances(db):
    index, vectors = fill(db, 50, distance_function="euclidean"), points(50)
    exact = ((vectors - vectors[7]) ** 2).sum(axis=1)
    order = exact.argsort().tolist()
    found = index.find_nearest(vectors[7], k=5)
    assert isinstance(found[0][0], arcadedb.Document)
    assert [distance for _, distance in found] == pytest.approx(exact[order[:5]], rel=1e-5)
    assert ids(found) == ids(index.find_nearest_by_key(7, 5, ef_search=9)) == order[:5]
    assert ids(index.find_nearest_approximate(vectors[7].astype("float64"), 5)) == order[:5]
    allowed = [found[3][0].get_rid(), found[1][0].get_identity()]
    assert ids(index.find_nearest(vectors[7].tolist(), allowed_rids=allowed)) == [order[1], order[3]]
    with pytest.raises(arcadedb.ArcadeDBError, match="id = 99"):
        index.find_nearest_by_key(99)


def test_describes_itself(db):
    fill(db, 5, max_connections=16, pq_clusters=8)
    index = db.schema.get_vector_index("Doc", "v")
    index.warm_up()
    index.build_graph_now()
    wanted = {"index_name": "Doc[v]", "max_connections": 16, "pq_clusters": 8, "similarity_function": "COSINE"}
    assert wanted.items() <= index.get_metadata().items()
    assert (index.get_size(), index.get_stats()["totalVectors"], index.get_quantization()) == (5, 5, "INT8")
    assert (db.schema.list_vector_indexes(), db.schema.get_vector_index("Doc", "id")) == (["Doc[v]"], None)


@pytest.mark.parametrize("rows", [3, 9000])
@pytest.mark.parametrize("bad", [[1.0], [float("nan")] * 48])
def test_a_load_refuses_a_bad_vector(db, rows, bad):
    index = fill(db, 1, beam_width=8)
    with pytest.raises(arcadedb.ArcadeDBError, match="48 finite numbers"), db.transaction():
        db.insert_many("Doc", [{"v": v} for v in [*points(rows), bad]])
    assert index.get_size() == 1


def test_follows_the_schema(db, tmp_path):
    query = points(1)[0]
    before = fill(db, 1500).get_metadata()
    db.export_database(str(tmp_path / "all.jsonl.tgz"))
    with arcadedb.create_database(tmp_path / "copy") as copy:
        copy.command("sql", f"IMPORT DATABASE file://{tmp_path}/all.jsonl.tgz")
        restored = copy.schema.get_vector_index("Doc", "v")
        assert (restored.get_metadata(), ids(restored.find_nearest(query, 1))) == (before, [0])
    db.command("sql", "ALTER TYPE Doc NAME Page")
    db.command("sql", "ALTER PROPERTY Page.v NAME w")
    index = db.schema.get_vector_index("Page", "w")
    assert ids(index.find_nearest(query, 1)) == [0]
    db.command("sql", "TRUNCATE TYPE Page UNSAFE")
    assert index.find_nearest(query) == []
    db.schema.drop_index(index.get_metadata()["index_name"])
    db.command("sql", "INSERT INTO Page SET w = [1.0]")


def test_survives_a_kill(python, tmp_path):
    python(
        f"""
        import numpy, os
        db = arcadedb.create_database("killed")
        db.command("sqlscript", "{SCHEMA}")
        vectors = numpy.random.default_rng(1).normal(size=(1500, 48)).astype("float32")
        db.insert_many("Doc", [{{"id": i, "v": v}} for i, v in enumerate(vectors)])
        db.create_vector_index("Doc", "v", 48)
        db.command("sql", "UPDATE Doc SET v = ? WHERE id = 3", -vectors[3])
        os._exit(0)
        """
    )
    with arcadedb.open_database(tmp_path / "killed") as db:
        index, vectors = db.schema.get_vector_index("Doc", "v"), points(1500)
        assert [ids(index.find_nearest(v, 1)) for v in (vectors[1400], -vectors[3])] == [[1400], [3]]
        assert 3 not in ids(index.find_nearest(vectors[3]))
