"""The vector and full-text indexes through writes, reopens and changes of the schema, against a plain dict."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from random import Random

import arcadedb_embedded as arcadedb
import numpy
import pytest

WORDS = [f"w{i}" for i in range(30)]
SCHEMA = """
CREATE VERTEX TYPE Doc; CREATE VERTEX TYPE Sub EXTENDS Doc;
CREATE PROPERTY Doc.id LONG; CREATE PROPERTY Doc.v ARRAY_OF_FLOATS; CREATE PROPERTY Doc.t STRING;
CREATE INDEX ON Doc (id) UNIQUE; CREATE INDEX ON Doc (t) FULL_TEXT;
CREATE INDEX ON Doc (v) LSM_VECTOR METADATA {dimensions: 8, similarity: 'EUCLIDEAN'}
"""


class Model:
    """Makes random writes, and keeps what the database should then hold."""

    def __init__(self, seed):
        self.random, self.rows, self.next = Random(seed), {}, seed * 10**7
        self.type, self.v, self.t = "Doc", "v", "t"

    def vector(self):
        return numpy.array([self.random.gauss(0, 1) for _ in range(8)], "float32")

    def text(self):
        return " ".join(self.random.choices(WORDS, k=self.random.randrange(6)))

    def store(self, db, name, rows):
        db.command("sql", f"INSERT INTO {name} CONTENT :rows", {"rows": rows})

    def insert(self, db, count):
        ids, self.next = range(self.next, self.next + count), self.next + count
        rows = [{"id": i, self.v: self.vector(), self.t: self.text()} for i in ids]
        self.store(db, self.random.choice([self.type, "Sub"]), rows)
        self.rows |= {row["id"]: (row[self.v], row[self.t]) for row in rows}

    def change(self, db, count=20):
        self.insert(db, count)
        for key in self.random.sample(list(self.rows), count):
            (v, t), action = self.rows[key], self.random.randrange(6)
            if action == 0:
                db.command("sql", f"DELETE FROM {self.type} WHERE id = ?", key)
                del self.rows[key]
                continue
            name, new = [(self.v, self.vector()), (self.t, self.text()), (self.v, None), (self.t, None), ("x", 1)][
                action - 1
            ]
            if self.random.random() < 0.5:
                db.command("sql", f"UPDATE {self.type} SET {name} = :new WHERE id = :id", {"new": new, "id": key})
            else:
                db.command(
                    "opencypher", f"MATCH (n:{self.type} {{id: $id}}) SET n.{name} = $new", {"new": new, "id": key}
                )
            self.rows[key] = (new if name == self.v else v, new if name == self.t else t)

    def matches(self, db, query):
        return db.query(
            "sql", f"SELECT id FROM {self.type} WHERE SEARCH_INDEX(?, ?)", self.index(db, "FULL_TEXT"), query
        )

    def index(self, db, kind):
        listed = db.query("sql", "SELECT indexes FROM schema:types WHERE name = ?", self.type).to_list()[0]["indexes"]
        return next(index["name"] for index in listed if index["type"] == kind)

    def having(self, test):
        return sorted(key for key, (_, t) in self.rows.items() if test(f" {t} "))

    def verify(self, db):
        a, b = self.random.sample(WORDS, 2)
        for query, test in {
            f"{a} {b}": lambda t: f" {a} " in t or f" {b} " in t,
            f"+{a} -{b}": lambda t: f" {a} " in t and f" {b} " not in t,
            f'"{a} {b}"': lambda t: f" {a} {b} " in t,
            "w1*": lambda t: " w1" in t,
        }.items():
            assert sorted(row.get("id") for row in self.matches(db, query)) == self.having(test), query
        index = db.schema.get_vector_index(self.type, self.v)
        vectors = {key: v for key, (v, _) in self.rows.items() if v is not None}
        assert index.get_size() == len(vectors)
        matrix, point = numpy.array(list(vectors.values())).reshape(-1, 8), self.vector()
        exact = dict(zip(vectors, ((matrix - point) ** 2).sum(axis=1), strict=True))
        found = {record.get("id"): distance for record, distance in index.find_nearest(point, 20)}
        assert len(found) == min(20, len(exact)) and list(found.values()) == sorted(found.values())
        assert found == pytest.approx({key: exact[key] for key in found}, rel=1e-4)
        assert len(set(sorted(exact, key=exact.get)[:20]) - set(found)) <= 2


def check(db, model):
    model.verify(db)
    assert db.command("sql", "CHECK DATABASE").one().get("result") == "OK"


def filled(db, count=1200):
    db.command("sqlscript", SCHEMA)
    model = Model(0)
    check(db, model)
    model.insert(db, count)
    return model


def churn(path, seed, steps, load, **options):
    model, db = Model(seed), arcadedb.create_database(path, **options)
    db.command("sqlscript", SCHEMA)
    for _ in range(steps):
        before, action = dict(model.rows), model.random.randrange(5)
        open_result, held = model.matches(db, "w3"), model.having(lambda t: " w3 " in t)
        db.begin()
        if model.random.random() < 0.3:
            model.insert(db, load)
        for _ in range(2):
            model.change(db)
            model.verify(db)
        if action == 0:
            db.rollback()
            model.rows = before
        else:
            db.commit()
        model.verify(db)
        assert sorted(row.get("id") for row in open_result) == held
        if action > 2:
            db.close()
            db = arcadedb.open_database(path, **options)
            check(db, model)
    db.close()


def test_random_writes_rollbacks_and_reopens(tmp_path):
    churn(tmp_path / "db", 1, 8, 1200, memory_limit="64MB")


def test_writers_at_once(db):
    model = filled(db)
    models = [Model(seed) for seed in (1, 2, 3)]

    def write(own):
        for _ in range(8):
            with db.transaction():
                own.change(db)
            assert len(db.schema.get_vector_index("Doc", "v").find_nearest(own.vector(), 5)) == 5
            assert set(own.having(lambda t: " w3 " in t)) <= {row.get("id") for row in own.matches(db, "w3")}

    with ThreadPoolExecutor() as pool:
        list(pool.map(write, models))
    for own in models:
        model.rows |= own.rows
    check(db, model)


def test_a_kill_loses_only_the_open_transaction(python, tmp_path):
    python(
        f"""
        import os, pickle, runpy
        db = arcadedb.create_database("killed")
        model = runpy.run_path({__file__!r})["filled"](db)
        db.close()
        db = arcadedb.open_database("killed")
        with db.transaction():
            model.change(db)
        with open("rows", "wb") as file:
            pickle.dump(model.rows, file)
        db.begin()
        model.change(db)
        os._exit(0)
        """
    )
    model = Model(1)
    model.rows = pickle.loads((tmp_path / "rows").read_bytes())
    with arcadedb.open_database(tmp_path / "killed") as db:
        check(db, model)


def test_copies(db, tmp_path):
    model = filled(db)
    with db.transaction():
        model.change(db)
    db.command("sql", f"BACKUP DATABASE file://{tmp_path}/all.backup")
    db.export_database(tmp_path / "all.jsonl.tgz")
    with arcadedb.restore_database(tmp_path / "all.backup", tmp_path / "restored") as copy:
        check(copy, model)
    with arcadedb.create_database(tmp_path / "imported") as copy:
        copy.command("sql", f"IMPORT DATABASE file://{tmp_path}/all.jsonl.tgz")
        check(copy, model)


def test_changes_of_the_schema(db):
    model = filled(db)
    for statement, changed in (
        ("ALTER TYPE Doc NAME Page", {"type": "Page"}),
        ("ALTER PROPERTY Page.v NAME w", {"v": "w"}),
        ("ALTER PROPERTY Page.t NAME u", {"t": "u"}),
        ("REBUILD INDEX *", {}),
        ("TRUNCATE TYPE Page POLYMORPHIC UNSAFE", {"rows": {}}),
    ):
        db.command("sql", statement)
        vars(model).update(changed)
        check(db, model)
        with db.transaction():
            model.change(db)
        check(db, model)
    for row in db.query("sql", "SELECT id FROM Sub").to_list():
        del model.rows[row["id"]]
    db.command("sql", "DROP TYPE Sub UNSAFE")
    check(db, model)


def test_a_long_phrase_with_a_slop_is_refused(tmp_path):
    with arcadedb.create_database(str(tmp_path / "db")) as db:
        db.command("sqlscript", "CREATE DOCUMENT TYPE D; CREATE PROPERTY D.t STRING; CREATE INDEX ON D (t) FULL_TEXT")
        db.insert_many("D", [{"t": "a " * 100}])
        search = "SELECT FROM D WHERE SEARCH_INDEX('D[t]', ?)"
        assert db.query("sql", search, f'"{"a " * 32}"~1').count() == 1
        with pytest.raises(arcadedb.ArcadeDBError, match="may have 32 words"):
            db.query("sql", search, f'"{"a " * 33}"~1').count()
