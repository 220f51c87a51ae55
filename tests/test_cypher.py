"""What Cypher gives a Python program beside rows: warnings, counters, profiles, and errors that name a file's line."""

import random
import warnings
from concurrent.futures import ThreadPoolExecutor

import arcadedb_embedded as arcadedb
import pytest

ROWS, BAD_LINE = 20_000, 17_777


def run(db, statement, *parameters, **options):
    return db.command("cypher", statement, *parameters, **options)


@pytest.fixture
def movies(db):
    run(db, "CREATE (:Person {name: 'Keanu', born: 1964})-[:ACTED_IN {roles: ['Neo']}]->(:Movie {title: 'Matrix'})")
    return db


@pytest.fixture
def load(tmp_path):
    """The start of a statement that reads a file in which one line has a repeated key, a zero and an empty cell."""
    lines = ["id,key,divisor,optional"]
    lines += [f"{i},5,0," if i == BAD_LINE else f"{i},{i},1,{i}" for i in range(2, ROWS + 2)]
    (tmp_path / "rows.csv").write_text("\n".join(lines))
    return f"LOAD CSV WITH HEADERS FROM '{(tmp_path / 'rows.csv').as_uri()}' AS row "


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("MATCH (n:Persn) RETURN n", 'label Persn; did you mean "Person"'),
        ("MATCH ()-[r:ACTEDIN]->() RETURN r", 'type ACTEDIN; did you mean "ACTED_IN"'),
        ("MATCH (n:Person) RETURN n{.nmae}", 'property nmae; did you mean "name"'),
        ("MATCH ()-[r:ACTED_IN]->() RETURN r.role", 'property role; did you mean "roles"'),
        ("MATCH (n:Person {born: '1964'}) RETURN n", "born holds integer values.*toInteger"),
        ("MATCH (n {born: '1964'}) RETURN n", "born holds integer values"),
        ("MATCH (n:Person) WHERE n.born IN ['1964'] RETURN n", "born holds integer values"),
    ],
)
def test_a_likely_slip_warns_each_time(movies, statement, message):
    for _ in range(2):
        with pytest.warns(arcadedb.ArcadeDBWarning, match=message):
            run(movies, statement).to_list()


@pytest.mark.parametrize(
    "statement",
    [
        "MATCH (n:Person) WHERE n.seen IS NULL SET n.seen = true RETURN 1",
        "MATCH (n:Person) WHERE NOT n:Done SET n:Done RETURN 1",
        "MATCH (a:Person), (b:Movie) WHERE NOT (a)-[:LIKES]->(b) CREATE (a)-[:LIKES]->(b) RETURN 1",
        "MATCH (n:Person {born: 1964.0}) RETURN 1",
        "CREATE (:Band {born: '1964'}) WITH 1 AS one MATCH (n {born: 1964}) RETURN 1",
        "MERGE (n:Genre {name: 'x'}) ON MATCH SET n.uses = n.uses + 1 RETURN 1",
    ],
)
def test_a_correct_statement_does_not_warn(movies, statement):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert run(movies, statement).to_list() == [{"1": 1}]


@pytest.mark.parametrize(
    "rest",
    [
        "RETURN sum(CASE WHEN n.i >= 0 THEN 1 WHEN n.text > 5 THEN 2 END) AS n",
        "WHERE n.i >= 0 OR n.text > 5 RETURN count(*) AS n",
    ],
)
def test_a_comparison_that_no_row_reaches_does_not_warn(db, rest):
    run(db, "UNWIND range(0, 199) AS i CREATE (:N {i: i, text: 'a'})")
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert run(db, f"MATCH (n:N) {rest}").to_list() == [{"n": 200}]


@pytest.mark.parametrize("condition", ["row.id = 5", "5 < row.id", "row.id IN [5, 6]"])
def test_a_cell_compared_with_a_number_warns(db, load, condition):
    with pytest.warns(arcadedb.ArcadeDBWarning, match="column id holds strings.*toInteger"):
        assert run(db, f"{load} WITH row WHERE {condition} RETURN row.key").to_list() == []


def test_stats_count_what_changed(movies):
    stats = run(movies, "UNWIND [1, 1, 2] AS i MERGE (:A {i: i})-[:R]->(:B:C)").stats
    assert (stats.nodes_created, stats.relationships_created, stats.labels_added, stats.properties_set) == (4, 2, 6, 2)
    stats = run(movies, "MATCH (n:A) DETACH DELETE n").stats
    assert (stats.nodes_deleted, stats.relationships_deleted, stats.nodes_created) == (2, 2, 0)


def test_profile_runs_a_statement_and_explain_does_not(movies):
    run(movies, "EXPLAIN MATCH (n:Person) SET n.born = 0")
    result = run(movies, "PROFILE MATCH (n:Person) SET n.born = n.born + 1 RETURN n.born AS born")
    assert result.to_list() == [{"born": 1965}]
    assert "Person" in result.profile


@pytest.mark.parametrize(
    "rest",
    [
        "CREATE (:Unique {id: row.key})",
        "CREATE (n:Unique) SET n.id = row.key",
        "CREATE (:Required {id: row.optional})",
        "MERGE (n:Required {key: row.id}) ON CREATE SET n.id = row.optional",
        "CALL (row) { CREATE (:Required {id: row.optional}) } IN TRANSACTIONS OF 500 ROWS",
        "FOREACH (i IN [1, 2] | MERGE (:Plain {id: row.optional}))",
        "CALL (row) { CREATE (:Plain {id: 1 / toInteger(row.divisor)}) }",
    ],
)
def test_an_error_names_the_line_of_the_file(db, load, rest):
    run(db, "CREATE CONSTRAINT FOR (n:Unique) REQUIRE n.id IS UNIQUE")
    run(db, "CREATE CONSTRAINT FOR (n:Required) REQUIRE n.id IS NOT NULL")
    with pytest.raises(arcadedb.ArcadeDBError, match=f"rows.csv line {BAD_LINE}:"):
        run(db, load + rest)
    assert run(db, "MATCH (n) RETURN count(*) AS n").one().get("n") == (17_500 if "TRANSACTIONS" in rest else 0)


@pytest.mark.parametrize("constrained", [False, True])
@pytest.mark.parametrize("form", ["{}", "CALL (row) {{ {} }} IN TRANSACTIONS OF 3000 ROWS"])
def test_imports_of_different_labels_run_side_by_side(db, load, constrained, form):
    def import_as(label):
        if constrained:
            run(db, f"CREATE CONSTRAINT FOR (n:{label}) REQUIRE n.id IS UNIQUE")
        body = f"MERGE (a:{label} {{id: row.id}}) MERGE (b:{label}Kind {{id: row.divisor}}) MERGE (a)-[:IS]->(b)"
        run(db, load + form.format(body))

    with ThreadPoolExecutor(3) as threads:
        list(threads.map(import_as, "ABC"))
    counts = run(db, "RETURN COUNT { () } AS nodes, COUNT { ()-->() } AS edges").to_list()
    assert counts == [{"nodes": 3 * (ROWS + 2), "edges": 3 * ROWS}]


def test_lists_of_keys_are_found_without_an_index(db):
    run(db, "UNWIND range(0, 999) AS i CREATE (:N {id: i})")
    found = run(db, "UNWIND range(0, 99) AS i MATCH (n:N) WHERE n.id IN [i + 1, i, 1.0 * i, null, -1] RETURN i, n.id")
    assert [(row["i"], row["n.id"]) for row in found.to_list()] == [(i, i + d) for i in range(100) for d in (0, 1)]


def test_periodic_iterate_needs_no_params(movies):
    call = "CALL apoc.periodic.iterate('MATCH (n) RETURN n', 'SET n.seen = 1', {batchSize: 1}) YIELD total RETURN total"
    assert run(movies, call).one().get("total") == 2
    assert run(movies, "MATCH (n) RETURN sum(n.seen) AS seen").one().get("seen") == 2


def trails(edges, nodes, used=()):
    """Yields the nodes of each trail that goes on from some, over edges given as (number, from, to)."""
    for number, start, end in edges:
        if start == nodes[-1] and number not in used:
            yield [*nodes, end]
            yield from trails(edges, [*nodes, end], (*used, number))


@pytest.mark.parametrize("arrow", ["-->", "<--", "--"])
@pytest.mark.parametrize("seed", range(8))
def test_quantified_groups_agree_with_a_model(db, arrow, seed):
    pick = random.Random(seed).randrange
    pairs = [[pick(6), pick(6)] for _ in range(7)]
    run(db, "UNWIND $e AS e MERGE (a:N {i: e[0]}) MERGE (b:N {i: e[1]}) CREATE (a)-[:R]->(b)", {"e": pairs})
    edges = {(n, a, b) for n, (a, b) in enumerate(pairs) if arrow != "<--"}
    edges |= {(n, b, a) for n, (a, b) in enumerate(pairs) if arrow != "-->"}
    edges = [(n, a, b) for n, a, b in edges if b != a + 1]
    paths = sorted(path for start in range(6) for path in trails(edges, [start]))

    def found(selector):
        pattern = f"((a){arrow}(b) WHERE b.i <> a.i + 1)+"
        rows = run(db, f"MATCH {selector} (s) {pattern} RETURN [s.i] + [n IN b | n.i] AS path")
        return sorted(row.get("path") for row in rows)

    least = {(path[0], path[-1]): len(path) for path in sorted(paths, key=len, reverse=True)}
    assert found("") == paths
    assert found("ALL SHORTEST") == [path for path in paths if len(path) == least[path[0], path[-1]]]


def test_a_timeout_ends_a_search_for_paths(db):
    run(db, "UNWIND range(1, 12) AS i CREATE (:N {id: i})")
    run(db, "MATCH (a:N), (b:N) WHERE a.id < b.id CREATE (a)-[:R]->(b)")
    search = "MATCH p = shortestPath((:N {id: 1})-[*]-(:N {id: 2})) WHERE length(p) > 99 RETURN p"
    with pytest.raises(arcadedb.QueryTimeoutError):
        run(db, search, timeout=0.2).to_list()
