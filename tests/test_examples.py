"""The examples, run as a user runs them. They check their own answers, so exit status 0 means right answers."""

import re
import shutil
import subprocess
import sys
import threading
import zipfile
from collections.abc import Iterator
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import arcadedb_embedded as arcadedb
import pytest

ROOT = Path(__file__).resolve().parents[1]
DOCUMENTS, GRAPH = "04_csv_import_documents.py", "05_csv_import_graph.py"
SYNTHETIC = ("--dataset", "synthetic")
SOURCE = Path("my_test_databases/movielens_synthetic_db")
EXPORT = Path("exports/movielens_synthetic_db.jsonl.tgz")
RATINGS = 3000

SMALL_SET = ROOT.parent / "shared" / "movielens" / "ml-latest-small"
SMALL_SET_FIGURES = {
    "users": "610",
    "movies": "9,742",
    "RATED edges": "97,823",
    "TAGGED edges": "3,436",
    "Action movies": "1,796",
    "Q1": "222 rows",
    "Q2": "118 rows",
    "Q3": "5 rows, first: 414 | 2,619 | 3.39 | 0.50 | 5.00",
    "Q4": "10 rows, first: 356 | Forrest Gump (1994) | 315 | 4.15",
    "Q5": "10 rows, first: 296 | Pulp Fiction (1994) | 170",
    "Q6": "14,990 rows",
    "Q7": "478 rows",
    "Q8": "10 rows",
    "Q9": "187 rows",
    "Q10": "602 rows",
}


def run(folder: Path, example: str, *arguments: object, status: int = 0) -> str:
    command = [sys.executable, str(ROOT / "examples" / example), *map(str, arguments)]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=600)
    output = done.stdout + done.stderr
    assert done.returncode == status, output
    assert "Traceback" not in output
    assert ("Every answer is right." in output) == (status == 0)
    return output


def figures(output: str) -> dict[str, str]:
    """What was printed for each check that passed, by its name."""
    lines = re.findall(r"^  ok +(.+?) +[\d.]+ ms  (.*)$", output, re.MULTILINE)
    return {re.sub(r"^(Q\d+) .*", r"\1", label): figure for label, figure in lines}


def snapshot(folder: Path) -> dict[str, tuple[bytes, int]]:
    return {file.name: (file.read_bytes(), file.stat().st_mtime_ns) for file in folder.iterdir()}


@pytest.fixture(scope="module")
def loaded(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """A folder in which example 04 has run. The space is there to trouble file URLs."""
    folder = tmp_path_factory.mktemp("after 04")
    (folder / "output.txt").write_text(run(folder, DOCUMENTS, *SYNTHETIC, "--ratings", RATINGS, "--export"))
    return folder


@pytest.fixture
def files(loaded: Path, tmp_path: Path) -> Path:
    """The generated files, before blanking."""
    return shutil.copytree(loaded / f"my_test_databases/data/synthetic-{RATINGS}-1", tmp_path / "files")


@pytest.fixture
def mirror(files: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[str]:
    """A loopback server that has an archive laid out like GroupLens's small one, and no large one."""
    served = tmp_path / "served"
    served.mkdir()
    with zipfile.ZipFile(served / "ml-latest-small.zip", "w") as archive:
        for file in files.iterdir():
            archive.write(file, f"ml-latest-small/{file.name}")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=str(served))) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_documents_keep_nulls_and_survive_a_roundtrip(loaded: Path) -> None:
    output = (loaded / "output.txt").read_text()
    assert figures(output)["Rating documents"] == f"{RATINGS:,}"
    assert int(figures(output)["null Rating.timestamp"]) > 0
    assert "6 indexes are the same" in output
    assert (loaded / EXPORT).is_file()


@pytest.mark.parametrize(
    "flags",
    [
        "--method java",
        "--method java --no-async",
        "--method java --no-index --parallel 1",
        "--method java --no-index --no-async",
        "--method sql",
        "--method sql --no-index",
        "--method bulk",
    ],
)
def test_every_configuration_builds_the_graph_and_survives_a_roundtrip(loaded: Path, flags: str) -> None:
    # All use one name, so each also replaces the database and the export of the one before.
    output = run(loaded, GRAPH, *SYNTHETIC, *flags.split(), "--batch-size", 700, "--export")
    assert {f"Q{number}" for number in range(1, 11)} <= figures(output).keys()
    assert 0.9 * RATINGS < int(figures(output)["RATED edges"].replace(",", "")) < RATINGS
    assert f"{0 if '--no-index' in flags else 2} indexes are the same" in output


def test_source_db_db_name_and_export_path(loaded: Path, tmp_path: Path) -> None:
    export = tmp_path / "elsewhere" / "graph.jsonl.tgz"
    run(tmp_path, GRAPH, *SYNTHETIC, "--source-db", loaded / SOURCE, "--db-name", "mine", "--export-path", export)
    assert export.is_file()
    assert [path.name for path in (tmp_path / "my_test_databases").iterdir()] == ["mine"]


def test_import_jsonl_needs_nothing_but_the_export(loaded: Path, tmp_path: Path) -> None:
    alone = run(tmp_path, GRAPH, *SYNTHETIC, "--import-jsonl", loaded / EXPORT)
    beside_files = run(loaded, GRAPH, *SYNTHETIC, "--import-jsonl", EXPORT)
    assert "from the source documents" in alone
    assert "from the source documents" not in beside_files
    assert figures(alone)["RATED edges"] == figures(beside_files)["RATED edges"]


def test_bulk_needs_no_source_database(tmp_path: Path) -> None:
    output = run(tmp_path, GRAPH, *SYNTHETIC, "--method", "bulk", "--ratings", 500, "--seed", 7)
    assert "RATED: 500 imported" in output


def test_missing_source_database_names_the_command_to_run(tmp_path: Path) -> None:
    output = run(tmp_path, GRAPH, *SYNTHETIC, "--ratings", 500, status=1)
    assert re.search(rf"{DOCUMENTS}'? --dataset synthetic --ratings 500", output)
    assert not (tmp_path / "my_test_databases").exists()


def test_a_graph_that_differs_from_the_files_fails(loaded: Path, tmp_path: Path) -> None:
    other_data = ("--ratings", RATINGS, "--seed", 2)
    output = run(tmp_path, GRAPH, *SYNTHETIC, *other_data, "--source-db", loaded / SOURCE, status=1)
    assert re.search(r"WRONG +Q6", output)


def test_a_folder_that_is_no_database_is_not_replaced(tmp_path: Path) -> None:
    notes = tmp_path / SOURCE / "notes.txt"
    notes.parent.mkdir(parents=True)
    notes.write_text("keep")
    assert "is not a database" in run(tmp_path, DOCUMENTS, *SYNTHETIC, "--ratings", 500, status=1)
    assert notes.read_text() == "keep"


def test_data_dir_is_left_untouched(files: Path, tmp_path: Path) -> None:
    before = snapshot(files)
    output = run(tmp_path, DOCUMENTS, "--data-dir", files, "--parallel", 2, "--batch-size", 100)
    run(tmp_path, GRAPH, "--data-dir", files, "--method", "bulk")
    assert int(figures(output)["null Rating.rating"]) > 0
    assert snapshot(files) == before


def test_download_shows_progress_and_happens_once(mirror: str, tmp_path: Path) -> None:
    output = run(tmp_path, DOCUMENTS, "--mirror", mirror)
    assert "(100%)" in output
    assert figures(output)["Rating documents"] == f"{RATINGS:,}"
    assert "Downloading" not in run(tmp_path, DOCUMENTS, "--mirror", mirror, "--db-name", "again")


@pytest.mark.parametrize(("dataset", "cause"), [("movielens-large", "404"), ("movielens-small", "not a zip file")])
def test_failed_download_says_why_and_leaves_nothing(mirror: str, tmp_path: Path, dataset: str, cause: str) -> None:
    (tmp_path / "served" / "ml-latest-small.zip").write_text("<html>Sign in to use this network</html>")
    assert cause in run(tmp_path, DOCUMENTS, "--dataset", dataset, "--mirror", mirror, status=1)
    assert not list((tmp_path / "my_test_databases" / "data").iterdir())


@pytest.mark.skipif(not SMALL_SET.is_dir(), reason=f"no MovieLens at {SMALL_SET}; its licence keeps it out of the repo")
def test_the_real_small_set_gives_the_published_figures(tmp_path: Path) -> None:
    assert figures(run(tmp_path, DOCUMENTS, "--data-dir", SMALL_SET))["Rating documents"] == "100,836"
    for method in ("sql", "java", "bulk"):
        output = run(tmp_path, GRAPH, "--data-dir", SMALL_SET, "--method", method)
        printed = figures(output)
        assert {name: printed[name][: len(text)] for name, text in SMALL_SET_FIGURES.items()} == SMALL_SET_FIGURES
        assert "published for the small set match" in output


@pytest.mark.parametrize(("questions", "seed"), [(1, 1), (3000, 2)])
def test_stack_overflow_loads_the_same_three_ways(tmp_path: Path, questions: int, seed: int) -> None:
    output = run(tmp_path, "07_stackoverflow_import.py", "--questions", questions, "--seed", seed)
    sizes = re.findall(r"ok: ([\d,]+) nodes", output)
    assert len(sizes) == 3
    assert int(sizes[0].replace(",", "")) > questions
    assert "Warning" not in output


def test_a_procedure_loads_locations_in_batches(tmp_path: Path) -> None:
    output = run(tmp_path, "08_procedure_import.py", "--locations", 2500, "--batch-size", 300)
    assert "2,500 rows in 9 batches" in output
    assert "Warning" not in output


def test_recommendations_by_meaning_and_by_ratings(tmp_path: Path) -> None:
    pytest.importorskip("tokenizers", reason="it needs Python 3.11 or later")
    hub = pytest.importorskip("huggingface_hub")
    try:
        hub.hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx")
    except Exception as error:
        pytest.skip(f"the model cannot be downloaded: {error}")
    output = run(tmp_path, "06_vector_search_recommendations.py", *SYNTHETIC, "--ratings", RATINGS, "--movies", 2)
    assert output.count("More like this") == output.count("Its fans also liked") == 2


@pytest.mark.parametrize("language", ["c", "go"])
def test_programs_without_python(tmp_path, language):
    if language == "c":
        [library] = Path(arcadedb.__file__).parent.glob("libarcadedb.*")
        flags = ["-std=c99", "-Wall", "-Wextra", "-Werror", "-Icapi", f"-Wl,-rpath,{library.parent}"]
        build = ["cc", *flags, "examples/c/main.c", library, "-o", tmp_path / "friends"]
    else:
        build = ["go", "build", "-o", tmp_path / "friends", "./examples/go"]
    subprocess.run(build, cwd=ROOT, check=True)
    first, second = (
        subprocess.run([tmp_path / "friends", tmp_path / "db"], capture_output=True, text=True) for _ in "12"
    )
    assert (first.returncode, first.stdout) == (0, "Ida knows Noor\nIda knows Wen\n")
    assert second.returncode == 1 and "already" in second.stderr
    with arcadedb.open_database(tmp_path / "db") as db:
        assert db.count_type("KNOWS") == 2
