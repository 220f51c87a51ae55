"""The nine LSQB queries, on LDBC's two small data sets."""

import lsqb
import pytest

DATA_SETS = lsqb.data_sets()


@pytest.mark.skipif(not DATA_SETS, reason=lsqb.ABSENT)
@pytest.mark.parametrize("name", DATA_SETS or ["none"])
def test_counts(db, name):
    def count(text):
        return db.query("opencypher", text).one().get("count")

    right = DATA_SETS[name]
    report = db.import_graph(**lsqb.import_settings(name))
    assert (report["createdVertices"], report["createdEdges"]) == (right["vertices"], right["edges"])
    for pattern, counts in (("(:{})", right["vertex_labels"]), ("()-[:{}]->()", right["edge_labels"])):
        assert {label: count(f"MATCH {pattern.format(label)} RETURN count(*) AS count") for label in counts} == counts
    queries = right["queries"]
    assert len(queries) == 9
    assert {q: count(queries[q]["cypher"]) for q in queries} == {q: queries[q]["count"] for q in queries}
