"""Time a full-text index on generated documents: text.py DOCUMENTS

It measures this package, and then SQLite's FTS5 on the same texts. The result goes to result.json: for each engine and
case, the best time and an answer to compare. The two rank by different variants of BM25, so of a top ten the answer is
its length, and whether each of its documents is a match.
"""

import json
import random
import sqlite3
import sys
import tempfile
from collections.abc import Callable
from itertools import accumulate
from pathlib import Path
from string import ascii_lowercase
from time import perf_counter
from typing import Any

import arcadedb_embedded as arcadedb

WORDS = 100_000
QUERIES = 40  # of each kind
ROUNDS = 3

Search = Callable[[str], list[int]]


def generate(documents: int) -> tuple[list[str], dict[str, list[str]]]:
    """Texts of 10 to 90 words with Zipf's frequencies, and queries for words of every rank from 10 to 10,000."""
    rng = random.Random(1)
    spelled = ("".join(rng.choices(ascii_lowercase, k=rng.randint(3, 11))) for _ in range(WORDS))
    words = list(dict.fromkeys(spelled))
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    texts = [" ".join(rng.choices(words, cum_weights=weights, k=rng.randint(10, 90))) for _ in range(documents)]

    def word() -> str:
        return words[int(10 ** rng.uniform(1, 4))]

    kinds: dict[str, Callable[[], str]] = {
        "a word": word,
        "AND": lambda: f"{word()} AND {word()}",
        "OR": lambda: f"{word()} OR {word()}",
        "a phrase": lambda: '"' + " ".join(rng.choice(texts).split()[3:5]) + '"',
        "a prefix": lambda: word()[:3] + "*",
    }
    return texts, {kind: [make() for _ in range(QUERIES)] for kind, make in kinds.items()}


def timed(run: Callable[[], Any]) -> dict[str, Any]:
    start = perf_counter()
    answer = run()
    return {"seconds": perf_counter() - start, "answer": answer}


def measure(queries: dict[str, list[str]], count: Search, top: Search, every: Search) -> dict[str, Any]:
    def best(search: Search, asked: list[str]) -> dict[str, Any]:
        runs = [timed(lambda: [search(query) for query in asked]) for _ in range(ROUNDS)]
        return {"seconds": min(run["seconds"] for run in runs) / len(asked), "answer": runs[0]["answer"]}

    found = {}
    for kind, asked in queries.items():
        found[f"count, {kind}"], tops = best(count, asked), best(top, asked)
        pairs = zip(tops["answer"], asked, strict=True)
        found[f"top 10, {kind}"] = tops | {"answer": [(len(ids), set(ids) <= set(every(q))) for ids, q in pairs]}
    return found


def ours(folder: str, texts: list[str], queries: dict[str, list[str]]) -> dict[str, Any]:
    with arcadedb.create_database(f"{folder}/db") as db:
        db.command("sql", "CREATE DOCUMENT TYPE Doc")
        db.command("sql", "CREATE PROPERTY Doc.body STRING")
        db.insert_columns("Doc", {"id": list(range(len(texts))), "body": texts})
        build = timed(lambda: db.command("sql", "CREATE INDEX ON Doc (body) FULL_TEXT").close())

        def search(selected: str, order: str = "") -> Search:
            text = f"SELECT {selected} AS n FROM Doc WHERE SEARCH_INDEX('Doc[body]', ?) {order}"
            return lambda query: [row["n"] for row in db.query("sql", text, query).to_list()]

        top = search("id", "ORDER BY $score DESC LIMIT 10")
        return {"build": build} | measure(queries, search("count(*)"), top, search("id"))


def sqlite(folder: str, texts: list[str], queries: dict[str, list[str]]) -> dict[str, Any]:
    """The index has external content, so that its build too copies no text."""
    db = sqlite3.connect(f"{folder}/sqlite.db")
    db.execute("PRAGMA cache_size = -1000000")
    db.execute("CREATE TABLE doc (id INTEGER PRIMARY KEY, body TEXT)")
    with db:
        db.executemany("INSERT INTO doc VALUES (?, ?)", enumerate(texts))
    db.execute("CREATE VIRTUAL TABLE words USING fts5(body, content=doc, content_rowid=id)")

    def command(name: str) -> None:
        with db:
            db.execute("INSERT INTO words(words) VALUES (?)", [name])

    def search(selected: str, order: str = "") -> Search:
        text = f"SELECT {selected} FROM words WHERE words MATCH ? {order}"
        return lambda query: [n for (n,) in db.execute(text, [query])]

    build = timed(lambda: command("rebuild"))
    command("optimize")  # not timed, and makes its queries as quick as they get
    top = search("rowid", "ORDER BY bm25(words) LIMIT 10")
    found = {"build": build} | measure(queries, search("count(*)"), top, search("rowid"))
    db.close()
    return found


if __name__ == "__main__":
    data = generate(int(sys.argv[1]))
    with tempfile.TemporaryDirectory(dir=".") as scratch:
        results = {engine.__name__: engine(scratch, *data) for engine in (ours, sqlite)}
    Path("result.json").write_text(json.dumps(results))
