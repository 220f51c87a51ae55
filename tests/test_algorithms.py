"""The graph algorithms, against NetworkX."""

import math
from collections import defaultdict
from itertools import pairwise
from random import Random

import arcadedb_embedded as arcadedb
import networkx as nx
import numpy
import pytest

SIZE = 150
EXACT = "maxIterations: 500, tolerance: 1e-13"


class Sample:
    """A database and the same graph in NetworkX. Part is in chunks, part in recent commits and part not committed."""

    def __init__(self, db, seed):
        self.db, self.random, self.all = db, Random(seed), nx.MultiDiGraph()
        self.keys = iter(range(10**6))

    def write(self, text, **parameters):
        self.db.command("opencypher", text, parameters)

    def change(self):
        pick, graph = self.random.choice, self.all
        for label in ("A", "B"):
            ids = [next(self.keys) for _ in range(SIZE // 6)]
            self.write(f"UNWIND $ids AS id CREATE (:{label} {{id: id}})", ids=ids)
            graph.add_nodes_from(ids)
        nodes = list(graph)
        for kind in ("K", "L"):
            ends = [(pick(nodes), pick(nodes)) for _ in range(SIZE // 4)] + [(nodes[3], nodes[3])]
            ends += [self.random.sample(nodes[:12], 2) for _ in range(10)]
            rows = [[a, b, next(self.keys), self.random.randrange(1, 40) / 4] for a, b in ends + ends[:3]]
            create = f"CREATE (a)-[:{kind} {{key: r[2], w: r[3]}}]->(b)"
            self.write(f"UNWIND $rows AS r MATCH (a {{id: r[0]}}), (b {{id: r[1]}}) {create}", rows=rows)
            graph.add_edges_from((a, b, key, {"weight": w, "kind": kind}) for a, b, key, w in rows)
        for a, b, key in self.random.sample(list(graph.edges), 4):
            self.write("MATCH ()-[e {key: $key}]->() DELETE e", key=key)
            graph.remove_edge(a, b, key)
        gone, moved = self.random.sample(nodes[12:], 2)
        self.write("MATCH (n {id: $id}) DETACH DELETE n", id=gone)
        self.write("MATCH (n {id: $id}) REMOVE n:A:B SET n:C", id=moved)
        graph.remove_node(gone)

    @property
    def simple(self):
        graph = nx.Graph(self.all)
        graph.remove_edges_from(list(nx.selfloop_edges(graph)))
        return graph

    def rows(self, call, columns):
        """`s` in the call is the vertex with id 0. Columns named as nodes are given as ids."""
        shown = ", ".join(f"{c}.id" if c.startswith(("node", "source", "target")) else c for c in columns.split(", "))
        text = f"MATCH (s {{id: 0}}) CALL algo.{call} YIELD {columns} RETURN {shown}"
        return [tuple(row.values()) for row in self.db.query("opencypher", text).to_list()]

    def by_node(self, call, column="score", node="node"):
        rows = self.rows(call, f"{node}, {column}")
        assert len(rows) == len(dict(rows))
        return dict(rows)


def build(path, seed, **options):
    with arcadedb.create_database(path) as db:
        sample = Sample(db, seed)
        with db.transaction():
            sample.change()
    sample.db = arcadedb.open_database(path, **options)
    with sample.db.transaction():
        sample.change()
    sample.db.begin()
    sample.change()
    return sample


@pytest.fixture(scope="module", params=range(3))
def g(request, tmp_path_factory):
    sample = build(tmp_path_factory.mktemp("algorithms") / "db", request.param)
    yield sample
    sample.db.rollback()
    sample.db.close()


def stored(db, graph):
    with db.transaction():
        db.command("opencypher", "UNWIND $ids AS id CREATE (:A {id: id})", {"ids": list(graph)})
        link = "UNWIND $edges AS e MATCH (a {id: e[0]}), (b {id: e[1]}) CREATE (a)-[:K]->(b)"
        db.command("opencypher", link, {"edges": [list(edge) for edge in graph.edges]})
    return Sample(db, 0)


def near(expected):
    return pytest.approx(expected, abs=1e-8)


def groups(labels):
    found = defaultdict(set)
    for node, label in labels.items():
        found[label].add(node)
    return sorted(found.values(), key=min)


def stationary(graph, **options):
    """nx.pagerank itself needs SciPy."""
    matrix = numpy.linalg.matrix_power(nx.google_matrix(graph, **options), 512)
    return near(dict(zip(graph, matrix[0], strict=True)))


def scaled(scores, by=max):
    return near({node: score / by(scores.values()) for node, score in scores.items()})


def test_pagerank(g):
    assert g.by_node(f"pagerank({{{EXACT}}})") == stationary(g.all, weight=None)
    assert g.by_node(f"pagerank({{{EXACT}, weightProperty: 'w', dampingFactor: 0.6}})") == stationary(g.all, alpha=0.6)
    assert g.by_node(f"pagerank({{{EXACT}, direction: 'IN'}})") == stationary(g.all.reverse(), weight=None)
    personal = g.by_node("personalizedPageRank(s, '', 0.85, 500, 1e-13)", node="nodeId")
    assert personal == stationary(g.all, weight=None, personalization={0: 1})


def test_pagerank_of_a_bipartite_graph_in_pieces(db):
    graph = nx.disjoint_union(nx.bipartite.random_graph(30, 8, 0.4, seed=1), nx.star_graph(5))
    sample = stored(db, graph)
    assert sample.by_node(f"pagerank({{{EXACT}, direction: 'BOTH'}})") == stationary(graph)
    assert sample.by_node(f"pagerank({{{EXACT}}})") == stationary(
        nx.compose(nx.empty_graph(graph, nx.DiGraph), nx.DiGraph(list(graph.edges)))
    )


def test_spectral_scores(g):
    matrix, nodes = nx.to_numpy_array(g.all, weight=None), list(g.all)

    def leading(symmetric):
        return dict(zip(nodes, abs(numpy.linalg.eigh(symmetric)[1][:, -1]), strict=True))

    assert g.by_node("eigenvector('', 'BOTH', 5000, 1e-13)") == scaled(leading(matrix + matrix.T))
    assert g.by_node("hits('', 5000, 1e-13)", "hubScore") == near(leading(matrix @ matrix.T))
    assert g.by_node("hits('', 5000, 1e-13)", "authorityScore") == near(leading(matrix.T @ matrix))
    katz = nx.katz_centrality(nx.from_numpy_array(matrix, create_using=nx.DiGraph), 0.05, tol=1e-14, weight="weight")
    assert g.by_node("katz('', 0.05, 500, 1e-13)", node="nodeId") == scaled({nodes[i]: x for i, x in katz.items()})


def test_centrality_by_degree_and_distance(g):
    assert g.by_node("degree()") == near(nx.degree_centrality(g.all))
    assert g.by_node("degree('', 'IN')", "degree") == dict(g.all.in_degree)
    assert g.by_node("betweenness()") == near(nx.betweenness_centrality(nx.DiGraph(g.all)))
    assert g.by_node("closeness()") == near(nx.closeness_centrality(g.simple))
    assert g.by_node("closeness('', 'IN', false)") == near(nx.closeness_centrality(g.all, wf_improved=False))
    assert g.by_node("harmonic('', 'IN', false)") == near(nx.harmonic_centrality(g.all))
    farthest = {node: max(lengths.values()) for node, lengths in nx.shortest_path_length(g.simple)}
    assert g.by_node("eccentricity()", "eccentricity") == farthest


def test_components(g):
    assert groups(g.by_node("wcc()", "componentId")) == sorted(nx.weakly_connected_components(g.all), key=min)
    strong = sorted(nx.strongly_connected_components(g.all), key=min)
    assert groups(g.by_node("scc('K, L')", "componentId")) == strong
    only = nx.subgraph_view(g.all, filter_edge=lambda *edge: g.all.edges[edge]["kind"] == "K")
    assert groups(g.by_node("wcc(['K'])", "componentId")) == sorted(nx.weakly_connected_components(only), key=min)
    cyclic = {node for nodes in strong for node in nodes if len(nodes) > 1 or g.all.has_edge(node, node)}
    assert g.by_node("cycleDetection()", "inCycle") == {node: node in cyclic for node in g.all}
    places = g.by_node("topologicalSort()", "`order`")
    assert {n for n in g.all if places[n] < 0} == cyclic.union(*(nx.descendants(g.all, n) for n in cyclic))
    assert all(places[a] < places[b] for a, b in g.all.edges() if places[b] >= 0)


def test_cohesion(g):
    assert g.by_node("triangleCount()", "triangles") == nx.triangles(g.simple)
    assert g.by_node("localClusteringCoefficient()", "localClusteringCoefficient") == near(nx.clustering(g.simple))
    left, cores, k = g.all.copy(), {}, 0  # nx.core_number takes no parallel edges
    while left:
        node, degree = min(left.degree, key=lambda pair: pair[1])
        cores[node] = k = max(k, degree)
        left.remove_node(node)
    assert g.by_node("kcore()", "coreNumber") == cores


def test_louvain(g):
    graph = g.all.to_undirected()
    for config, weight in (("", None), ("{weightProperty: 'w'}", "weight")):
        found = nx.community.modularity(graph, groups(g.by_node(f"louvain({config})", "communityId")), weight)
        assert g.rows(f"louvain({config})", "modularity")[0] == near((found,))
        theirs = nx.community.louvain_communities(graph, weight, seed=1)
        assert found > nx.community.modularity(graph, theirs, weight) - 0.02


def test_communities_of_linked_cliques(db):
    graph = nx.ring_of_cliques(6, 5)
    sample = stored(db, graph)
    for name in ("labelpropagation", "louvain"):
        assert groups(sample.by_node(f"{name}()", "communityId")) == [set(range(i, i + 5)) for i in range(0, 30, 5)]
    assert sample.by_node("kcore()", "coreNumber") == nx.core_number(graph)


def test_spanning_forest(g):
    tree = nx.minimum_spanning_tree(g.all.to_undirected())
    for call in ("mst('', 'w')", "mst('w', 'K,L')"):
        rows = g.rows(call, "source, target, weight, totalWeight")
        assert [row[2] for row in rows] == sorted(w for *_, w in tree.edges(data="weight"))
        assert nx.is_forest(nx.MultiGraph(row[:2] for row in rows)) and rows[0][3] == tree.size("weight")


def test_traversals(g):
    def without_start(lengths):
        return {node: length for node, length in lengths.items() if node != 0}

    assert g.by_node("bfs(s)", "depth") == without_start(nx.shortest_path_length(g.simple, 0))
    assert g.by_node("bfs(s, '', 'OUT', 2)", "depth") == without_start(
        nx.single_source_shortest_path_length(g.all, 0, 2)
    )
    costs = nx.single_source_dijkstra_path_length(g.all, 0)
    assert g.by_node("dijkstra.singleSource(s, '', 'w')", "cost") == without_start(costs)
    path, seen = [0], {0}
    for node, depth in g.rows("dfs(s, '', 'OUT')", "node, depth"):
        assert all(seen.issuperset(g.all[left]) for left in path[depth:]) and g.all.has_edge(path[depth - 1], node)
        path, seen = [*path[:depth], node], seen | {node}
    assert seen == set(costs)


@pytest.mark.parametrize(
    "call", ["dijkstra(s, t, '', 'w', 'OUT')", "bellmanford(s, t, '', 'w')", "astar(s, t, '', 'w')"]
)
def test_cheapest_paths(g, call):
    graph = g.all.to_undirected() if "astar" in call else g.all
    shown = "[n IN nodes(path) | n.id] AS ids, [e IN relationships(path) | e.w] AS weights, weight"
    text = f"MATCH (s {{id: 0}}), (t) CALL algo.{call} YIELD path, weight RETURN {shown}"
    rows = g.db.query("opencypher", text).to_list()
    assert {row["ids"][-1]: row["weight"] for row in rows} == nx.single_source_dijkstra_path_length(graph, 0)
    for row in rows:
        assert sum(row["weights"]) == row["weight"] and all(graph.has_edge(*step) for step in pairwise(row["ids"]))


@pytest.mark.parametrize("odd", ["", "shortcut", "free", "unplaced"])
@pytest.mark.parametrize("unit", [1e-4, 1e5])
def test_astar_is_exact_whatever_the_weights_mean(db, unit, odd):
    random, graph = Random(1), nx.convert_node_labels_to_integers(nx.grid_2d_graph(12, 12))
    places = [[n, n // 12 + random.random() / 2, n % 12 + random.random() / 2] for n in graph]
    for a, b, edge in graph.edges(data=True):
        edge["weight"] = unit * math.dist(places[a][1:], places[b][1:]) * random.uniform(1, 1.5)
    if odd == "unplaced":
        places[70][1], places[71][2], places[143][1] = None, "east", math.nan
    elif odd:
        graph.add_edge(11, 132, weight=unit if odd == "shortcut" else 0.0)
    link = "UNWIND $rows AS r MATCH (a {id: r[0]}), (b {id: r[1]}) CREATE (a)-[:K {w: r[2]}]->(b)"
    with db.transaction():
        db.command("opencypher", "UNWIND $rows AS r CREATE (:A {id: r[0], lat: r[1], lon: r[2]})", {"rows": places})
        db.command("opencypher", link, {"rows": [list(edge) for edge in graph.edges(data="weight")]})
    call = "CALL algo.astar(s, t, 'K', 'w', 'lat', 'lon') YIELD path, weight"
    text = f"MATCH (s {{id: 5}}), (t) {call} RETURN [n IN nodes(path) | n.id] AS ids, weight"
    rows = db.query("opencypher", text).to_list()
    costs = nx.single_source_dijkstra_path_length(graph, 5)
    assert {row["ids"][-1]: row["weight"] for row in rows} == pytest.approx(costs)
    assert all(nx.path_weight(graph, row["ids"], "weight") == pytest.approx(row["weight"]) for row in rows)


def test_similarity(g):
    graph = nx.Graph(g.all)
    sets = {node: set(graph[node]) for node in graph}

    def against(node, score):
        return {
            other: score(sets[node], theirs) for other, theirs in sets.items() if other != node and sets[node] & theirs
        }

    def jaccard(a, b):
        return len(a & b) / len(a | b)

    for call, column, score in (
        ("jaccard", "similarity", jaccard),
        ("commonNeighbors", "commonNeighbors", lambda a, b: len(a & b)),
        ("adamicAdar", "score", lambda a, b: sum(1 / math.log(len(sets[n])) for n in a & b)),
        ("resourceAllocation", "score", lambda a, b: sum(1 / len(sets[n]) for n in a & b)),
    ):
        assert g.by_node(f"{call}(s)", column, "node2") == near(against(0, score))
    products = {node: degree * g.all.degree[0] for node, degree in g.all.degree if node and degree}
    assert g.by_node("preferentialAttachment(s)", node="node2") == products
    nearest = defaultdict(list)
    for node, other, similarity in g.rows("knn(3)", "node1, node2, similarity"):
        assert similarity == jaccard(sets[node], sets[other])
        nearest[node].append(similarity)
    for node in graph:
        assert nearest[node] == sorted(against(node, jaccard).values(), reverse=True)[:3]


def test_sql_calls_an_algorithm_as_a_target(g):
    rows = g.db.query("sql", "SELECT node.id AS id, score FROM algo.pagerank({dampingFactor: ?})", 0.5).to_list()
    assert {row["id"]: row["score"] for row in rows} == g.by_node("pagerank({dampingFactor: 0.5})")
    text = "SELECT count(*) AS n FROM algo.bfs((SELECT FROM A WHERE id = 0), 'K,L', 'OUT') WHERE depth > 0"
    assert g.db.query("sql", text).one().get("n") == len(nx.descendants(g.all, 0))


def test_results_do_not_depend_on_the_threads(tmp_path):
    calls = [(f"{name}()", "node, score") for name in ("pagerank", "betweenness", "eigenvector")]
    calls += [("wcc()", "node, componentId"), ("labelpropagation()", "node, communityId")]
    found = []
    for threads in (1, 4):
        sample = build(tmp_path / str(threads), 7, threads=threads)
        found.append([sample.rows(*call) for call in calls])
        sample.db.rollback()
        sample.db.close()
    assert found[0] == found[1]


def test_a_long_chain_needs_no_deep_stack(db):
    size = 100_000
    db.command("sql", "CREATE VERTEX TYPE A")
    db.command("sql", "CREATE EDGE TYPE K")
    with db.graph_batch() as batch:
        rids = batch.create_vertices("A", [{"id": i} for i in range(size)])
        batch.new_edges(rids[:-1], "K", rids[1:])
    for call, column, most in (
        ("scc()", "componentId", size - 1),
        ("wcc()", "componentId", 0),
        (f"dfs({rids[0]})", "depth", size - 1),
    ):
        assert db.query("sql", f"SELECT max({column}) AS most FROM algo.{call}").one().get("most") == most
