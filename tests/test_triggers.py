"""Triggers fire on the routes that do not go through a statement."""

import arcadedb_embedded as arcadedb
import pytest

ROWS = 5000
LOADS = {
    "insert_many": lambda db, ids, _: db.insert_many("T", [{"id": i} for i in ids]),
    "insert_columns": lambda db, ids, _: db.insert_columns("T", {"id": ids}),
    "import": lambda db, _, file: db.import_documents(str(file), "T"),
}


@pytest.fixture
def db(tmp_path):
    with arcadedb.create_database(str(tmp_path / "db")) as database:
        database.command(
            "sqlscript",
            """CREATE DOCUMENT TYPE T; CREATE DOCUMENT TYPE Log;
            CREATE PROPERTY T.id LONG; CREATE INDEX ON T (id) UNIQUE;
            CREATE TRIGGER valid BEFORE CREATE ON T EXECUTE SQL 'SELECT $record.id >= 0';
            CREATE TRIGGER logged AFTER CREATE ON T EXECUTE SQL 'INSERT INTO Log SET id = $record.id'""",
        )
        yield database
        database.command("sql", "CHECK DATABASE")


@pytest.mark.parametrize("route", LOADS)
def test_a_bulk_load_fires_them_or_fails_whole(db, tmp_path, route):
    def load(ids):
        file = tmp_path / "t.csv"
        file.write_text("id\n" + "".join(f"{i}\n" for i in ids))
        LOADS[route](db, ids, file)

    load(list(range(ROWS)))
    with pytest.raises(arcadedb.ArcadeDBError, match="a trigger refuses"):
        load([*range(ROWS, ROWS + 100), -1])
    for name in ("T", "Log"):
        totals = db.query("sql", f"SELECT count(*) AS n, sum(id) AS ids FROM {name}").to_list()
        assert totals == [{"n": ROWS, "ids": sum(range(ROWS))}]


def test_saving_a_record_fires_them(db):
    db.new_document("T").set("id", 1).save()
    with pytest.raises(arcadedb.ArcadeDBError, match="a trigger has refused"):
        db.new_document("T").set("id", -1).save()
    assert (
        db.query("sql", "SELECT id FROM T").to_list() == db.query("sql", "SELECT id FROM Log").to_list() == [{"id": 1}]
    )
