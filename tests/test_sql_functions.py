"""What the recorded cases cannot show of SQL's functions: Python's types, warnings, and paths in a random graph."""

import random
from datetime import date, timedelta
from itertools import pairwise

import networkx
import pytest


def value(db, expression):
    return db.query("sql", f"SELECT {expression} AS r").one().get("r")


def test_sets_are_python_sets_where_they_can_be(db):
    assert value(db, "[2, 10, 2].asSet()") == {2, 10}
    assert value(db, "{'days': set('2024-02-29'.asDate(), null)}") == {"days": {date(2024, 2, 29)}}
    assert value(db, "[{'a': 1}, {'a': 1}].asSet()") == [{"a": 1}]
    assert value(db, "[true, 1].asSet()") == [True, 1]


def test_a_set_is_stored_as_a_list(db):
    db.command("sql", "CREATE DOCUMENT TYPE T")
    with db.transaction():
        db.command("sql", "INSERT INTO T SET tags = [2, 1, 2].asSet()")
        assert db.query("sql", "SELECT tags FROM T").to_list() == [{"tags": [1, 2]}]


def test_times_differ_by_a_timedelta(db):
    assert value(db, "date('2024-03-01 06:00') - '2024-02-28'.asDate()") == timedelta(days=2, hours=6)


@pytest.mark.parametrize("expression", ["'3' * 2", "date('soon')", "'x'.convert('integer')", "1.5 & 1"])
def test_null_for_a_wrong_argument_comes_with_a_warning(db, expression):
    with pytest.warns(Warning, match="so it is null for"):
        assert value(db, expression) is None


@pytest.mark.parametrize("direction", ["OUT", "IN", "BOTH"])
def test_paths_are_as_short_as_networkx_finds(db, direction):
    chance, model = random.Random(direction), networkx.MultiGraph() if direction == "BOTH" else networkx.MultiDiGraph()
    edges = [[chance.randrange(40), chance.randrange(40), chance.randrange(9)] for _ in range(70)]
    model.add_nodes_from(range(40))
    model.add_weighted_edges_from((b, a, w) if direction == "IN" else (a, b, w) for a, b, w in edges)
    with db.transaction():
        db.command("cypher", "UNWIND range(0, 39) AS n CREATE (:V {n: n})")
        link = "UNWIND $edges AS e MATCH (a:V {n: e[0]}), (b:V {n: e[1]}) CREATE (a)-[:E {w: e[2]}]->(b)"
        db.command("cypher", link, {"edges": edges})
    rows = db.query(
        "sql",
        "MATCH {type: V, as: a}, {type: V, as: b} RETURN a.n AS a, b.n AS b, shortestPath(a, b, :d).n AS fewest,"
        " dijkstra(a, b, 'w', :d).n AS cheapest, bellmanFord(a, b, 'w', :d).n AS relaxed",
        {"d": direction},
    ).to_list()
    assert len(rows) == 40 * 40
    for row in rows:
        for name, weight in ("fewest", None), ("cheapest", "weight"), ("relaxed", "weight"):
            path = row[name]
            if not networkx.has_path(model, row["a"], row["b"]):
                assert path == []
                continue
            cost = sum(min(edge.get(weight, 1) for edge in model[a][b].values()) for a, b in pairwise(path))
            assert (path[0], path[-1]) == (row["a"], row["b"])
            assert cost == networkx.shortest_path_length(model, row["a"], row["b"], weight)
