"""The examples' generators and answer checking."""

import csv
import sys
from collections import Counter
from pathlib import Path
from statistics import median

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "examples"))

import geolite
from graphs import Graph
from movielens import answers
from movielens.checking import mismatch, summarize
from movielens.files import TABLES, csv_path, read_rows, write_rows
from movielens.queries import GRAPH_QUERIES
from movielens.synthetic import generate
from stackexchange.synthetic import questions

QUERIES = {query.name: query for query in GRAPH_QUERIES}


@pytest.mark.parametrize("ratings", [1, 153, 20_000])
def test_generated_ratings_are_exact_sorted_distinct_and_of_known_movies(tmp_path: Path, ratings: int) -> None:
    generate(tmp_path, ratings, seed=3)
    pairs = [(int(row[0]), int(row[1])) for row in read_rows(tmp_path, "Rating")]
    assert len(pairs) == ratings
    assert pairs == sorted(set(pairs))
    assert {movie for _, movie in pairs} <= {int(row[0]) for row in read_rows(tmp_path, "Movie")}


def test_generated_data_is_skewed_and_awkward(tmp_path: Path) -> None:
    generate(tmp_path, 100_000, seed=1)
    for column in (0, 1):
        counts = Counter(row[column] for row in read_rows(tmp_path, "Rating")).values()
        assert max(counts) > 20 * median(counts)
    assert set(',"é東') <= set("".join(row[1] for row in read_rows(tmp_path, "Movie")).lower())


def test_the_seed_decides_the_bytes(tmp_path: Path) -> None:
    def generated(name: str, seed: int) -> list[bytes]:
        generate(tmp_path / name, 2000, seed)
        return [csv_path(tmp_path / name, table).read_bytes() for table in TABLES]

    assert generated("a", 5) == generated("b", 5) != generated("c", 6)


def test_kept_answers_follow_the_files(tmp_path: Path) -> None:
    generate(tmp_path, 500, seed=1)
    assert answers.from_files(tmp_path, answers.for_graph)["RATED edges"].head[0][0] == 500
    write_rows(tmp_path, "Rating", [(1, 1, 4.0, 99), (1, 1, 3.0, None)])
    assert answers.from_files(tmp_path, answers.for_graph)["RATED edges"].head[0][0] == 1


def test_long_results_are_checked_for_size_values_and_order() -> None:
    query, rows = QUERIES["Q10"], [(user, 100 - user // 2) for user in range(40)]

    def problem(got: list[tuple[int, int]]) -> str | None:
        return mismatch(query, summarize(got, query), summarize(reversed(rows)))

    assert problem([rows[1], rows[0], *rows[2:]]) is None
    assert problem(rows[:-1]) == "39 rows instead of 40"
    assert problem(rows[::-1]) == "rows are not sorted by shared_movies"
    assert "other values" in str(problem([*rows[:-1], (77, 81)]))


def test_a_top_ten_may_break_a_tie_either_way_but_not_drop_a_leader(tmp_path: Path) -> None:
    counts = {1: 3, 2: 2} | dict.fromkeys(range(3, 15), 1)
    write_rows(tmp_path, "Movie", [(movie, "Heat", "") for movie in counts])
    write_rows(tmp_path, "Link", [])
    write_rows(tmp_path, "Rating", [(1, 1, 4.0, 99)])
    write_rows(tmp_path, "Tag", [(1, movie, "slow", 99) for movie, n in counts.items() for _ in range(n)])
    query, right = QUERIES["Q5"], answers.from_files(tmp_path, answers.for_graph)["Q5"]

    def problem(*movies: int) -> str | None:
        return mismatch(query, summarize([(movie, "Heat", counts[movie]) for movie in movies], query), right)

    assert problem(*range(1, 11)) is None
    assert problem(1, 2, *range(7, 15)) is None
    assert problem(*range(2, 12)) == "(1, 'Heat', 3) is missing"
    assert "is not among" in str(problem(*range(1, 10), 9))


def test_generated_questions_are_awkward() -> None:
    made = list(questions(500, 1))
    assert made == list(questions(500, 1)) != list(questions(500, 2))
    assert all(any(mark in q.title for q in made) for mark in '",\n\\<東😕')
    assert any(q.owner is None for q in made)
    assert any(len(set(q.tags)) < len(q.tags) for q in made)


def test_generated_locations_have_every_gap(tmp_path: Path) -> None:
    geolite.generate(tmp_path / "l.csv", 2000, 1)
    levels = ("country_name", "subdivision_1_name", "subdivision_2_name", "city_name")
    with (tmp_path / "l.csv").open(encoding="utf-8", newline="") as file:
        shapes = {"".join("x" if row[level] else "-" for level in levels) for row in csv.DictReader(file)}
    assert shapes == {"----", "x---", "x--x", "xx--", "xx-x", "xxx-", "xxxx"}


@pytest.mark.parametrize(
    "change", ["SET a.n = 1.0", "SET a:C", "SET r.n = 1", "DELETE r", "CREATE (a)-[:R]->(b)", "CREATE (:B)"]
)
def test_any_change_to_a_graph_is_noticed(db, change: str) -> None:
    graph = Graph()
    graph.link(graph.node("A", n=1), "R", graph.node("B"))
    db.command("opencypher", "CREATE (:A {n: 1})-[:R]->(:B)")
    graph.check(db)
    db.command("opencypher", f"MATCH (a)-[r]->(b) {change}")
    with pytest.raises(SystemExit, match="Missing"):
        graph.check(db)
