"""A full-text index, with its settings, goes wherever its database does."""

import arcadedb_embedded as arcadedb


def test_an_export_keeps_the_analyzer(db, tmp_path):
    db.command("sql", "CREATE DOCUMENT TYPE Note")
    db.command("sql", "CREATE PROPERTY Note.body STRING")
    db.command("sql", "CREATE INDEX ON Note (body) FULL_TEXT METADATA {analyzer: 'english', bm25_b: 0.5}")
    db.insert_columns(
        "Note", {"n": list(range(5000)), "body": [f"running lap{i % 50} " * (1 + i % 3) for i in range(5000)]}
    )
    search = "SELECT n, $score FROM Note WHERE SEARCH_INDEX('Note[body]', '\"runs lap7\"')"
    found = db.query("sql", search).to_list()
    assert sorted(row["n"] for row in found) == list(range(7, 5000, 50))
    db.export_database(str(tmp_path / "all.jsonl.tgz"))
    with arcadedb.create_database(tmp_path / "copy") as copy:
        copy.command("sql", f"IMPORT DATABASE file://{tmp_path}/all.jsonl.tgz")
        assert copy.query("sql", search).to_list() == found
        assert copy.command("sql", "CHECK DATABASE").one().get("result") == "OK"
