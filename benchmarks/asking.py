"""The worker's tasks for a workload: loading it, and timing its questions."""

import os
import re
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from decimal import Decimal
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import Any

from engines import Engine
from movielens.checking import SHORT, Answer, summarize
from workloads import CHURNED, CLEAN, CYPHER, PIECEMEAL, RELATIONAL, SQL, UNDECLARED, Question, Workload, workload
from workloads.ratings import MOVIES, RATED, USERS

Result = dict[str, Any]

# A question is repeated this often, or until it has used this much time. A slow one is asked once.
WARM_RUNS, WARM_SECONDS, SLOW_SECONDS = 20, 1.0, 5.0
ROWS_A_COMMIT = 100


def warm_up(engine: type[Engine]) -> None:
    """Some engines load their library on first use, which is not the work being measured."""
    with tempfile.TemporaryDirectory(dir=".") as folder:
        engine(Path(folder)).close()


def _afresh(name: str) -> Path:
    shutil.rmtree(name, ignore_errors=True)
    Path(name).mkdir()
    return Path(name)


def build(engine: type[Engine], database: str, name: str, data: str) -> Result:
    with closing(engine(_afresh(database))) as db:
        db.load(workload(name, CLEAN).tables, Path(data))
    return {}


def load(engine: type[Engine], kind: str, data: str, _run: str = "") -> Result:
    """Timed from opening to closing, and a graph is walked each way, so that no work can be put off until later."""
    warm_up(engine)
    folder, start = _afresh(kind), perf_counter()
    with closing(engine(folder)) as db:
        if kind == "graph":
            db.load([USERS, MOVIES, RATED], Path(data))
            [[movie]] = db.cypher("MATCH (:User {userId: 1})-[:RATED]->(m:Movie) RETURN min(m.movieId)")
            if db.cypher(f"MATCH (:Movie {{movieId: {movie}}})<-[:RATED]-(u:User) RETURN min(u.userId)") != [[1]]:
                raise SystemExit("The graph cannot be walked both ways")
        else:
            db.load([RATED._replace(file=f"ratings.{kind}", ends=())], Path(data))
    seconds = perf_counter() - start
    # Blocks, not lengths: a preallocated file may be mostly hole.
    return {"seconds": seconds, "disk": sum(512 * file.stat().st_blocks for file in folder.rglob("*"))}


def repeat(fetch: Callable[[], Any]) -> tuple[float, float, Any]:
    """The first time, the best of the others, and the rows."""
    times: list[float] = []
    while True:
        start = perf_counter()
        rows = fetch()
        times.append(perf_counter() - start)
        if len(times) > WARM_RUNS or times[0] > SLOW_SECONDS or (len(times) > 2 and sum(times) > WARM_SECONDS):
            return times[0], min(times[1:] or times), rows
        del rows  # freeing one run's rows is no part of the next


def _answer(question: Question, found: Any) -> Answer:
    if not question.as_arrow:
        rows = (tuple(map(row.get, question.columns)) for row in found)
        if len(found) <= SHORT:  # Kuzu gives a sum of integers as a decimal
            rows = (tuple(int(cell) if isinstance(cell, Decimal) else cell for cell in row) for row in rows)
        return summarize(rows, question.query)
    from pyarrow import compute

    keys, numbers = found.columns
    in_order = compute.all(compute.less_equal(keys[:-1], keys[1:])).as_py()
    return Answer(len(found), compute.sum(compute.bit_wise_and(numbers, 0xFFFFFF)).as_py(), [], in_order)


def _reading(db: Engine, question: Question, dialect: str, text: str) -> Callable[[], Any]:
    return partial(db.arrow, dialect, text) if question.as_arrow else partial(db.fetch, question, dialect, text)


def _effect(db: Engine, asked: Workload, question: Question, dialect: str) -> Answer:
    check = asked.question(question.then)
    return _answer(check, db.fetch(check, *asked.phrasings(check, [dialect])[0]))


@contextmanager
def _copy(engine: type[Engine], database: Path) -> Iterator[Engine]:
    with tempfile.TemporaryDirectory(dir=".") as folder:
        shutil.copytree(database, folder, dirs_exist_ok=True)
        os.sync()  # or the commit would pay for the copy
        with closing(engine(Path(folder))) as db:
            yield db


def _write(engine: type[Engine], database: Path, asked: Workload, question: Question, *statement: str) -> Result:
    times: list[float] = []
    while len(times) < 2 and sum(times) < SLOW_SECONDS:
        with _copy(engine, database) as db:
            start = perf_counter()
            db.run(*statement)
            times.append(perf_counter() - start)
            answer = _effect(db, asked, question, statement[0])
    return {"first": times[0], "warm": min(times), "answer": answer}


def ask(engine: type[Engine], database: str, name: str, title: str, dialect: str, text: str) -> Result:
    asked = workload(name, CLEAN)
    question = asked.question(title)
    if question.many or question.as_arrow:
        import pyarrow  # noqa: F401 - so that no first run pays for it
    if question.then:
        return _write(engine, Path(database), asked, question, dialect, text)
    with closing(engine(Path(database))) as db:
        first, warm, rows = repeat(_reading(db, question, dialect, text))
    return {"first": first, "warm": warm, "answer": _answer(question, rows)}


def right_answers(engine: type[Engine], name: str, variant: str, data: str) -> Result:
    """A top-N query is asked for more, which gives the rows that tie for its last place."""
    asked, answers = workload(name, variant), {}
    with tempfile.TemporaryDirectory(dir=".") as folder, closing(engine(Path(folder))) as db:
        db.load(asked.tables, Path(data))
        for statement in asked.churn[RELATIONAL] if variant == CHURNED else ():
            db.run(RELATIONAL, statement)
        for question in asked.questions:
            [(_, text)] = asked.phrasings(question, [RELATIONAL])
            if question.then:
                db.run(RELATIONAL, f"BEGIN; {text}")
                answers[question.name] = _effect(db, asked, question, RELATIONAL)
                db.run(RELATIONAL, "ROLLBACK")
            elif limit := re.search(r"LIMIT (\d+)", text):
                rows = db.fetch(question, RELATIONAL, text.replace(limit[0], f"LIMIT {100 * SHORT}"))
                answers[question.name] = Answer(min(int(limit[1]), len(rows)), 0, [[*row.values()] for row in rows])
            else:
                answers[question.name] = _answer(question, _reading(db, question, RELATIONAL, text)())
    return answers


def survey(engine: Any, name: str, variant: str, data: str) -> Result:
    """Builds a variant and asks it every question, those that read without closing it first."""
    asked, found = workload(name, variant), []
    warm_up(engine)
    phrasings = [(each, *text) for each in asked.questions for text in asked.phrasings(each, [SQL, CYPHER])]
    with tempfile.TemporaryDirectory(dir=".") as folder:
        with closing(engine(Path(folder))) as db:
            if variant == PIECEMEAL:
                db.db.set_wal_flush("no")  # this build is not timed
            start = perf_counter()
            db.load(asked.tables, Path(data), variant != UNDECLARED, ROWS_A_COMMIT if variant == PIECEMEAL else None)
            seconds = perf_counter() - start
            for dialect in (SQL, CYPHER) if variant == CHURNED else ():
                for statement in asked.churn.get(dialect, ()):
                    db.run(dialect, statement)
            for question, dialect, text in (each for each in phrasings if not each[0].then):
                _, warm, rows = repeat(_reading(db, question, dialect, text))
                found.append((question.name, dialect, warm, _answer(question, rows)))
        for question, dialect, text in (each for each in phrasings if each[0].then):
            result = _write(engine, Path(folder), asked, question, dialect, text)
            found.append((question.name, dialect, result["warm"], result["answer"]))
    return {"seconds": seconds, "asked": found}
