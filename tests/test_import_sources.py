"""Where an import reads from. The only server is the tests' own, on the loopback address."""

import gzip
import io
import os
import sys
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import arcadedb_embedded as arcadedb
import pytest

TABLE = b"id,name\n1,oak\n2,elm\n"
TREES = [{"id": 1, "name": "oak"}, {"id": 2, "name": "elm"}]
# Its last row changes the column's type, so it is read twice.
LATE_TEXT = b"code\n" + b"123456\n" * 100_000 + b"007\n"

pytestmark = pytest.mark.filterwarnings("ignore:.*loaded as text")


@pytest.fixture(autouse=True)
def in_tmp_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def trees(db):
    return db.query("sql", "SELECT id, name FROM Document").to_list()


def zipped(entries):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return packed.getvalue()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers.get("Authorization")))
        name = self.path.partition("?")[0]
        bodies = {"/t.csv": TABLE, "/cut.csv": TABLE, "/late.csv": LATE_TEXT, "/t.zip": zipped({"a": "x", "t": TABLE})}
        body = bodies.get(name, b"")
        self.send_response(302 if name == "/moved" else 200 if body else 404)
        self.send_header("Location", "/t.csv")
        self.send_header("Content-Length", str(len(body) + (name == "/cut.csv")))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        running.requests, running.url = [], f"http://127.0.0.1:{running.server_port}"
        threading.Thread(target=running.serve_forever, args=(0.01,)).start()
        yield running
        running.shutdown()


@pytest.fixture
def trusting(tmp_path):
    with arcadedb.create_database(tmp_path / "trusting", allow_local_urls=True) as database:
        yield database


def test_a_local_address_is_refused_unless_the_handle_allows_it(db, server):
    for attempt in (db.import_documents, db.preview_import, lambda url: db.command("sql", f"IMPORT DATABASE {url}")):
        with pytest.raises(arcadedb.DataImportError, match="allow_local_urls"):
            attempt(server.url + "/t.csv")
    with pytest.raises(arcadedb.ArgumentError, match="not an import setting"):
        db.import_documents(server.url + "/t.csv", allow_local_urls=True)
    assert server.requests == []
    with arcadedb.open_database(db.get_database_path(), allow_local_urls=True) as other:
        other.command("sql", f"IMPORT DATABASE {server.url}/t.csv")
        with pytest.raises(arcadedb.DataImportError, match="allow_local_urls"):
            db.import_documents(server.url + "/t.csv")
    assert trees(db) == TREES


@pytest.mark.parametrize("name", ["/t.csv", "/moved", "/t.zip:::t"])
def test_download(trusting, server, name):
    trusting.import_documents(server.url + name)
    assert trees(trusting) == TREES


def test_a_file_that_is_read_twice_is_downloaded_once(trusting, server):
    trusting.import_documents(server.url + "/late.csv")
    assert trusting.query("sql", "SELECT count(*) AS n FROM Document WHERE code = '123456'").one().get("n") == 100_000
    assert len(server.requests) == 1


@pytest.mark.parametrize(("name", "cause"), [("/cut.csv", "cut short"), ("/absent.csv", "404"), ("/%zz", "malformed")])
def test_a_failed_download_stores_nothing_and_shows_no_secret(trusting, server, name, cause):
    with pytest.raises(arcadedb.DataImportError, match=cause) as raised:
        trusting.import_documents(server.url.replace("//", "//ida:hunter2@") + name + "?token=hunter3")
    assert "hunter" not in str(raised.value)
    assert trusting.count_type("Document") == 0


def test_credentials_are_sent_and_not_reported(trusting, server):
    url = server.url.replace("//", "//ida:hunter2@") + "/t.csv?token=hunter3"
    assert trusting.import_documents(url).source_url == server.url + "/t.csv"
    assert trusting.command("sql", f"IMPORT DATABASE '{url}'").one().get("fromUrl") == server.url + "/t.csv"
    assert server.requests[0] == ("/t.csv?token=hunter3", "Basic aWRhOmh1bnRlcjI=")


def test_probe_only_asks_and_writes_nothing(trusting, server):
    assert trusting.import_database(server.url + "/t.csv", probe_only=True, rejects_file="r")["parsedRecords"] == 0
    assert len(server.requests) == 1
    assert trusting.query("sql", "SELECT FROM schema:types").to_list() == []
    assert not os.path.exists("r")
    for absent in (server.url + "/absent.csv", "absent.csv"):
        with pytest.raises(arcadedb.DataImportError, match="absent"):
            trusting.import_database(absent, probeOnly=True)


def test_archives(db):
    entries = {"__MACOSX/._t.csv": "\0", "data/": "", "data/t.csv": TABLE, "more.csv.gz": gzip.compress(TABLE)}
    Path("a.zip").write_bytes(zipped(entries))
    db.import_documents("a.zip")
    db.command("sql", "IMPORT DATABASE file://a.zip:::more.csv.gz")
    assert trees(db) == TREES * 2
    with pytest.raises(arcadedb.DataImportError, match=r'did you mean "data/t\.csv"'):
        db.import_documents("a.zip:::data/x.csv")


def test_classpath_follows_sys_path(db, tmp_path, monkeypatch):
    Path("lib/pkg").mkdir(parents=True)
    Path("lib/pkg/trees.csv").write_bytes(TABLE)
    with pytest.raises(arcadedb.DataImportError, match=r"sys\.path"):
        db.import_documents("classpath://pkg/trees.csv")
    monkeypatch.syspath_prepend(tmp_path / "lib")
    db.command("sql", "import database classpath://pkg/trees.csv")
    assert trees(db) == TREES


@pytest.mark.skipif(sys.platform == "win32", reason="there are no named pipes in the file system")
def test_a_pipe_can_be_read_twice(db):
    os.mkfifo("pipe")
    threading.Thread(target=Path("pipe").write_bytes, args=(LATE_TEXT,), daemon=True).start()
    assert db.import_documents("pipe")["createdDocuments"] == 100_001


def test_several_files_are_one_table(db):
    Path("part-1.csv").write_text("id,zip\n1,12345\n")
    Path("part-2.csv").write_text("ZIP;id;note\n00501;k2;x\n")
    Path("part-3.csv").write_text("")
    Path("last.jsonl").write_text('{"id": "k3", "zip": "1"}\n')
    report = db.import_vertices(["part-*.csv", Path("last.jsonl")], "Town", key="id")
    assert (report["createdVertices"], report["parsedRecords"]) == (3, 5)
    assert db.query("sql", "SELECT id, zip, note FROM Town").to_list() == [
        {"id": "1", "zip": "12345", "note": None},
        {"id": "k2", "zip": "00501", "note": "x"},
        {"id": "k3", "zip": "1", "note": None},
    ]


def test_a_fault_in_a_later_file_names_it_and_undoes_the_earlier(db):
    Path("a.csv").write_text("id\n1\n2\n")
    Path("b.csv").write_text("id\n3\n4\n2\n")
    with pytest.raises(arcadedb.DuplicateKeyError, match=r"b\.csv line 4.*a\.csv line 3"):
        db.import_vertices("?.csv", "V", key="id")
    assert db.count_type("V") == 0
    for source, message in (("z*.csv", "no file matches"), ([], "at least one"), ("ftp://u:p@h/a", "ftp://")):
        with pytest.raises(arcadedb.ArcadeDBError, match=message):
            db.import_documents(source)
