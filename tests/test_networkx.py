"""Graphs of NetworkX, out and in."""

import networkx as nx
import numpy as np
import pytest
from arcadedb_embedded._subgraph import collect
from arcadedb_embedded.exceptions import ArgumentError


@pytest.fixture
def chain(db):
    db.command("cypher", "CREATE (:P {n: 1})-[:K {w: 1}]->(b:P {n: 2})-[:K {w: 2}]->(c:Q {n: 3}), (b)-[:L]->(c)")
    return db


def described(graph):
    name = {node: (data["@type"], data["n"]) for node, data in graph.nodes(data=True)}
    return sorted((name[a], data["@type"], data.get("w"), name[b]) for a, b, data in graph.edges(data=True))


CHAIN = [(("P", 1), "K", 1, ("P", 2)), (("P", 2), "K", 2, ("Q", 3)), (("P", 2), "L", None, ("Q", 3))]


@pytest.mark.parametrize(
    ("language", "query"),
    [
        ("cypher", "MATCH (a)-[r]->(b) RETURN a, r, b"),
        ("cypher", "MATCH ()-[r]->() RETURN r"),
        ("cypher", "MATCH p = ()-[*]->() RETURN p"),
        ("cypher", "MATCH ()-[r]->() RETURN {deep: [collect(r)]} AS all"),
        ("sql", "SELECT expand(outE()) FROM P"),
        ("sql", "SELECT outE() FROM P"),
    ],
)
def test_edges_anywhere_get_their_ends(chain, language, query):
    graph = chain.query(language, query).to_networkx()
    assert (described(graph), len(graph)) == (CHAIN, 3)
    assert all(chain.lookup_by_rid(rid).get("n") == n for rid, n in graph.nodes(data="n"))


def test_rows_without_edges(chain):
    assert nx.number_of_isolates(chain.query("sql", "SELECT FROM P").to_networkx()) == 2
    assert len(chain.query("sql", "SELECT n FROM P").to_networkx()) == 0


def test_a_cap_keeps_edges_with_their_ends(chain):
    some = collect(chain.query("sql", "SELECT FROM K"), chain, most=4)
    assert (len(some.vertices), len(some.edges), some.complete) == (2, 1, False)
    assert collect(chain.query("sql", "SELECT FROM K"), chain, most=5).complete


def test_an_end_that_has_been_deleted(chain):
    results = chain.query("sql", "SELECT FROM K")
    chain.command("sql", "DELETE FROM Q")
    assert described(results.to_networkx()) == CHAIN[:1]


def test_round_trip(chain):
    graph = chain.query("cypher", "MATCH p = ()-->() RETURN p").to_networkx()
    chain.command("cypher", "MATCH (n) DETACH DELETE n")
    report = chain.import_networkx(graph)
    assert (report["createdVertices"], report["createdEdges"]) == (3, 3)
    assert described(chain.query("cypher", "MATCH p = ()-->() RETURN p").to_networkx()) == CHAIN
    assert chain.query("sql", "SELECT FROM Q").to_list() == [{"n": 3}]


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
def test_every_kind_of_graph_and_key(db, kind):
    graph = kind()
    graph.add_nodes_from([(1, {"kind": "One`s", 5: np.float32(0.5)}), "1", (1, "a"), 2j])
    graph.add_edges_from([(1, "1", {"w": 1}), (1, "1", {"w": 2}), ((1, "a"), 2j, {"w": 3}), (2j, 2j, {"w": 4})])
    db.import_networkx(graph, "V", "E", vertex_type_attribute="kind")
    found = db.query(
        "cypher", "MATCH (a)-[e:E]->(b) RETURN [a.id, b.id, e.w, properties(e).key] AS x ORDER BY e.w"
    ).to_list()
    wanted = [[1, "1", 1, 0], [1, "1", 2, 1], [[1, "a"], "2j", 3, 0], ["2j", "2j", 4, 0]]
    assert [row["x"] for row in found] == (wanted if graph.is_multigraph() else [[*e[:3], None] for e in wanted[1:]])
    assert db.query("sql", "SELECT FROM `One``s`").to_list() == [{"5": 0.5, "id": 1}]


def test_a_failure_stores_nothing(db):
    graph = nx.Graph([(1, 2, {"bad": object()})])
    with pytest.raises(ArgumentError, match="object"):
        db.import_networkx(graph)
    assert not db.schema.exists_type("Node")
    graph.nodes[1]["id"] = "another"
    with pytest.raises(ArgumentError, match="pass another name as key"):
        db.import_networkx(graph)
    with pytest.raises(ArgumentError, match="a graph of NetworkX"):
        db.import_networkx({1: [2]})
