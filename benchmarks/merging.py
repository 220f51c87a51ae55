"""The ways to merge a file of questions, with their owners and tags, and the sums that tell a right graph."""

import csv
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import Any

Run = Callable[..., Any]

BATCH = 10_000
CONSTRAINTS = [
    f"CREATE CONSTRAINT FOR (n:{label}) REQUIRE n.{key} IS UNIQUE"
    for label, key in (("Question", "id"), ("User", "id"), ("Tag", "name"))
]
LOAD = "LOAD CSV WITH HEADERS FROM $file AS row"
QUESTION = """MERGE (q:Question {id: toInteger(row.question_id)})
    ON CREATE SET q.title = row.title, q.score = toInteger(row.score), q.created = toInteger(row.creation_date)"""
OWNER = "MERGE (u:User {id: toInteger(row.owner_id)}) ON CREATE SET u.name = row.owner_name"
EVERYTHING = f"""{QUESTION}
    FOREACH (name IN split(row.tags, ';') | MERGE (t:Tag {{name: name}}) MERGE (q)-[:TAGGED]->(t))
    WITH q, row WHERE row.owner_id IS NOT NULL
    {OWNER}
    MERGE (u)-[:ASKED]->(q)"""
FIND = "MATCH (q:Question {id: toInteger(row.question_id)})"

ONE, SEVERAL, UNWIND = "one statement", "five statements", "UNWIND $rows in batches"
WAYS = {
    ONE: [f"{LOAD} {EVERYTHING}"],
    SEVERAL: [
        f"{LOAD} {QUESTION}",
        f"{LOAD} WITH row WHERE row.owner_id IS NOT NULL {OWNER}",
        f"{LOAD} UNWIND split(row.tags, ';') AS name WITH DISTINCT name MERGE (:Tag {{name: name}})",
        f"{LOAD} {FIND} MATCH (u:User {{id: toInteger(row.owner_id)}}) MERGE (u)-[:ASKED]->(q)",
        f"{LOAD} {FIND} UNWIND split(row.tags, ';') AS name MATCH (t:Tag {{name: name}}) MERGE (q)-[:TAGGED]->(t)",
    ],
    "IN TRANSACTIONS": [f"{LOAD} CALL (row) {{ {EVERYTHING} }} IN TRANSACTIONS OF {BATCH} ROWS"],
    "USING PERIODIC COMMIT": [f"USING PERIODIC COMMIT {BATCH} {LOAD} {EVERYTHING}"],
    UNWIND: [f"UNWIND $rows AS row {EVERYTHING}"],
}

SUMS = [
    "MATCH (q:Question) RETURN count(*) AS n, sum(q.score + q.created + size(q.title)) AS total",
    "MATCH (u:User) RETURN count(*) AS n, sum(size(u.name)) AS total",
    "MATCH (t:Tag) RETURN count(*) AS n, sum(size(t.name)) AS total",
    "MATCH (u:User)-[:ASKED]->(q:Question) RETURN count(*) AS n, sum(u.id * q.score) AS total",
    "MATCH (q:Question)-[:TAGGED]->(t:Tag) RETURN count(*) AS n, sum(q.id * size(t.name)) AS total",
]


def merge(run: Run, way: str, file: Path) -> None:
    if way != UNWIND:
        for statement in WAYS[way]:
            run(statement, {"file": str(file)})
        return
    with file.open(encoding="utf-8", newline="") as text:
        rows = csv.DictReader(text)
        while batch := [row | {"owner_id": row["owner_id"] or None} for row in islice(rows, BATCH)]:
            run(WAYS[way][0], {"rows": batch})


def right_sums(file: Path) -> list[list[int]]:
    """The answers to SUMS, worked out in plain Python."""
    questions, asked, tagged, users, tags = [], [], [], set(), set()
    with file.open(encoding="utf-8", newline="") as text:
        for key, title, score, created, owner, name, names in islice(csv.reader(text), 1, None):
            questions.append(int(score) + int(created) + len(title))
            if owner:
                users.add(name)
                asked.append(int(owner) * int(score))
            tags.update(distinct := set(names.split(";")))
            tagged += [int(key) * len(tag) for tag in distinct]
    terms = (questions, list(map(len, users)), list(map(len, tags)), asked, tagged)
    return [[len(each), sum(each)] for each in terms]
