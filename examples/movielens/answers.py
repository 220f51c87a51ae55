"""Work out the right answer to each of `queries` in plain Python, with no database.

Ratings and tags are streamed, so memory grows with the number of users and movies alone.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from heapq import nlargest
from pathlib import Path
from typing import Any
from zlib import crc32

from .checking import Answer, summarize
from .files import TABLES, fingerprint, read_rows
from .queries import NULLABLE

Answers = dict[str, Answer]
Reader = Callable[[str], Iterable[Sequence[str]]]  # a table's rows, as the cells of its CSV file
Record = tuple[Any, ...]
Tally = dict[int, Counter[float | None]]  # user or movie -> score -> how often

PARSERS: dict[str, Callable[[str], Any]] = {"INTEGER": int, "LONG": int, "FLOAT": float, "STRING": str}


def from_files(folder: Path, compute: Callable[[Reader], Answers]) -> Answers:
    """Apply `for_documents` or `for_graph` to a folder. That takes minutes on the large set, so the result is kept."""
    cache = folder / f"answers-{compute.__name__}.json"
    code = crc32(b"".join(Path(__file__).with_name(name).read_bytes() for name in ("answers.py", "checking.py")))
    stamp = f"{fingerprint(folder)} {code}"
    try:
        return {name: Answer(*fields) for name, fields in json.loads(cache.read_bytes())[stamp].items()}
    except (OSError, ValueError, KeyError):
        answers = compute(partial(read_rows, folder))
        cache.write_text(json.dumps({stamp: answers}), encoding="utf-8")
        return answers


def for_documents(read: Reader) -> Answers:
    answers: Answers = {}
    for table, columns in TABLES.items():
        # Counting rows by their pattern of empty cells gives the total and every null count in one pass.
        patterns = Counter(tuple(map(bool, row)) for row in read(table))
        answers[f"{table} documents"] = _number(patterns.total())
        for cell, column in enumerate(columns):
            if (table, column) in NULLABLE:
                answers[f"null {table}.{column}"] = _number(sum(n for full, n in patterns.items() if not full[cell]))
            else:
                found = (row for row in read(table) if row[cell] == "1")
                answers[f"{table} with {column} 1"] = summarize(_typed(table, found))

    users, scores = Counter[int](), Counter[float | None]()
    for user, _, score, _ in read("Rating"):
        users[int(user)] += 1
        scores[_score(score)] += 1
    mean, lowest, highest = _spread(scores)
    return answers | {
        "Action movies": _action_movies(read),
        "rating range": summarize([(lowest, mean, highest)]),
        "busiest users": _top(5, 1, users.items()),
        "commonest tags": _top(5, 1, Counter(tag for _, _, tag, _ in read("Tag") if tag).items()),
    }


def for_graph(read: Reader) -> Answers:
    movies = {movie[0]: movie for movie in _typed("Movie", read("Movie"))}
    links = {link[0]: link for link in _typed("Link", read("Link"))}
    users: set[int] = set()
    by_user: Tally = defaultdict(Counter)
    by_movie: Tally = defaultdict(Counter)
    mine: list[tuple[int, float | None]] = []

    def rated() -> Iterator[tuple[int, int, float | None]]:
        """Whoever has a rating is a user, but only a dated rating of a known movie is an edge."""
        for user, movie, score, timestamp in read("Rating"):
            users.add(user_id := int(user))
            if timestamp and (movie_id := int(movie)) in movies:
                yield user_id, movie_id, _score(score)

    for user, movie, score in rated():
        by_user[user][score] += 1
        by_movie[movie][score] += 1
        if user == 1:
            mine.append((movie, score))
    scores = sum(by_movie.values(), Counter[float | None]())
    tagged = Counter(
        int(movie)
        for user, movie, tag, timestamp in read("Tag")
        if tag and timestamp and int(user) in users and int(movie) in movies
    )
    return _two_hops(mine, rated(), movies) | {
        "users": _number(len(users)),
        "movies": _number(len(movies)),
        "RATED edges": _number(scores.total()),
        "TAGGED edges": _number(tagged.total()),
        "Action movies": _action_movies(read),
        "links of the first movies": summarize(links.get(m, (m, None, None)) for m in movies if m <= 100),
        "Q1": summarize(movies[movie] for movie, _ in mine),
        "Q2": summarize(movies[movie] for movie, score in mine if score == 5),
        "Q3": _top(5, 1, ((user, tally.total(), *_spread(tally)) for user, tally in by_user.items())),
        "Q4": _top(10, 2, ((m, movies[m][1], tally.total(), _spread(tally)[0]) for m, tally in by_movie.items())),
        "Q5": _top(10, 2, ((movie, movies[movie][1], n) for movie, n in tagged.items())),
        "Q8": summarize((score, n) for score, n in scores.items() if score is not None),
        "Q9": summarize((movies[movie][1], score) for movie, score in mine if score and score >= 4),
    }


def _two_hops(mine: list[tuple[int, float | None]], rated: Iterable[Record], movies: dict[int, Record]) -> Answers:
    """Follow user 1's ratings to everyone else who rated the same movies."""
    my_scores = defaultdict(list)
    for movie, score in mine:
        my_scores[movie].append(score)
    shared, both_high = Counter[int](), Counter[int]()

    def paths() -> Iterator[Record]:
        for user, movie, theirs in rated:
            if user != 1 and movie in my_scores:
                for score in my_scores[movie]:
                    shared[user] += 1
                    if score and theirs and min(score, theirs) >= 4.5:
                        both_high[user] += 1
                    yield user, movies[movie][1], score, theirs

    every_path = summarize(paths())
    return {"Q6": every_path, "Q7": summarize(both_high.items()), "Q10": summarize(shared.items())}


def _typed(table: str, rows: Iterable[Sequence[str]]) -> Iterator[Record]:
    parsers = [PARSERS[kind] for kind in TABLES[table].values()]
    return (tuple(parse(cell) if cell else None for parse, cell in zip(parsers, row, strict=True)) for row in rows)


def _score(cell: str) -> float | None:
    return float(cell) if cell else None


def _spread(tally: Counter[float | None]) -> Record:
    """Mean, lowest and highest score, leaving out nulls as SQL does."""
    known = {score: n for score, n in tally.items() if score is not None}
    if not known:
        return None, None, None
    return sum(score * n for score, n in known.items()) / sum(known.values()), min(known), max(known)


def _action_movies(read: Reader) -> Answer:
    return _number(sum("Action" in genres for _, _, genres in read("Movie")))


def _number(n: int) -> Answer:
    return summarize([(n,)])


def _top(limit: int, key: int, rows: Iterable[Record]) -> Answer:
    """The `limit` rows that are highest in column `key`, and any that tie with the last, which would do as well."""
    groups = list(rows)
    best = nlargest(limit, (row[key] for row in groups))
    return Answer(len(best), 0, [row for row in groups if row[key] >= best[-1]])
