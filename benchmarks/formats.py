"""Import a generated file of each format, beside DuckDB or the JVM package: formats.py ENGINE FILE.

The database is made in the current folder, and the result goes to result.json.
"""

import gzip
import json
import os
import random
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from time import perf_counter
from typing import TYPE_CHECKING, NamedTuple

from environments import DUCKDB, JVM
from report import Line

if TYPE_CHECKING:
    from bench import Bench

SEED = 1
PHRASE = "the quay of a mill by night and day naïve café with seven harbours under northern lights"


def sentences(length: int) -> list[str]:
    chance = random.Random(SEED)
    return [" ".join(chance.choices(PHRASE.split(), k=length)) for _ in range(1009)]


SHORT, LONG = sentences(4), sentences(120)


def narrow(count: int) -> Iterator[dict]:
    return ({"user": i // 97, "item": i * 7919 % 60013, "rating": i % 10 / 2, "n": i} for i in range(count))


def wide(count: int) -> Iterator[dict]:
    for i in range(count):
        texts = {f"text{c}": f"{SHORT[i * (c + 2) % 1009]} {i}" for c in range(12)}
        yield {"n": i, **texts, "body": f'{LONG[i % 1009]}, "{i}"\n{SHORT[i % 1009]}'}


def as_csv(rows: Iterator[dict]) -> Iterator[str]:
    for row in rows:
        if not row["n"]:
            yield ",".join(row)
        yield ",".join('"' + v.replace('"', '""') + '"' if name == "body" else str(v) for name, v in row.items())


def as_jsonl(rows: Iterator[dict]) -> Iterator[str]:
    return map(json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode, rows)


def targets(i: int, count: int) -> list[int]:
    """Three for each vertex."""
    return [(i * step + 1) % count for step in (3, 101, 7919)]


def array(count: int) -> Iterator[str]:
    yield '{"rows":[' + ",\n".join(as_jsonl(narrow(count))) + "]}"


def xml(count: int) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="utf-8"?>\n<posts>'
    yield from (f'<row n="{i}" Score="{i % 50}" Body="&lt;p&gt;{SHORT[i % 1009]}&lt;/p&gt;" />' for i in range(count))
    yield "</posts>"


def triples(count: int) -> Iterator[str]:
    for i in range(count):
        yield from (f"<urn:node:{i}> <urn:link:knows> <urn:node:{j}> ." for j in targets(i, count))


def graphml(count: int) -> Iterator[str]:
    yield '<?xml version="1.0" ?><graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
    for name, domain, kind in ("labelV", "node", "string"), ("n", "node", "int"), ("labelE", "edge", "string"):
        yield f'<key id="{name}" for="{domain}" attr.name="{name}" attr.type="{kind}"/>'
    yield '<graph id="G" edgedefault="directed">'
    for i in range(count):
        yield f'<node id="{i}"><data key="labelV">Node</data><data key="n">{i}</data></node>'
    for i in range(count):
        for j in targets(i, count):
            yield f'<edge source="{i}" target="{j}"><data key="labelE">Relationship</data></edge>'
    yield "</graph></graphml>"


def graphson(count: int) -> Iterator[str]:
    for i in range(count):
        edges = [{"id": f"e{i}-{k}", "inV": f"v{j}"} for k, j in enumerate(targets(i, count))]
        properties = {"n": [{"id": f"p{i}", "value": {"@type": "g:Int32", "@value": i}}]}
        yield json.dumps({"id": f"v{i}", "label": "Node", "outE": {"Relationship": edges}, "properties": properties})


def neo4j(count: int) -> Iterator[str]:
    for i in range(count):
        yield f'{{"type":"node","id":"{i}","labels":["Person"],"properties":{{"n":{i}}}}}'
    for i in range(count):
        for k, j in enumerate(targets(i, count)):
            ends = f'"start":{{"id":"{i}","labels":["Person"]}},"end":{{"id":"{j}","labels":["Person"]}}'
            yield f'{{"id":"{3 * i + k}","type":"relationship","label":"Relationship","properties":{{"k":{k}}},{ends}}}'


def orientdb(count: int) -> Iterator[str]:
    parents = {"V": [], "E": [], "Person": ["V"], "Relationship": ["E"]}
    clusters = [{"name": name.lower(), "id": 9 + i} for i, name in enumerate(parents)]
    classes = [
        {"name": name, "default-cluster-id": 9 + i, "cluster-ids": [9 + i], "super-classes": supers}
        for i, (name, supers) in enumerate(parents.items())
    ]
    top = {"info": {"name": "g", "exporter-version": 12}, "clusters": clusters, "schema": {"classes": classes}}
    start = '{"@type":"d","@version":1,"@rid":'
    records = [f'{start}"#0:1"}}', f'{start}"#0:2","indexes":[]}}']  # OrientDB's own, which the JVM package expects
    records += [f'{start}"#11:{i}","@class":"Person","n":{i}}}' for i in range(count)]
    for i in range(count):
        for k, j in enumerate(targets(i, count)):
            ends = f'"out":"#11:{i}","in":"#11:{j}","@fieldTypes":"out=x,in=x"'
            records.append(f'{start}"#12:{3 * i + k}","@class":"Relationship","k":{k},{ends}}}')
    yield json.dumps(top, separators=(",", ":"))[:-1] + ',"records":[' + ",".join(records) + '],"indexes":[]}'


class Case(NamedTuple):
    file: str
    lines: Callable[[int], Iterator[str]] | None  # None for Parquet, which DuckDB makes of the CSV file
    count: int
    peer: str | None  # None for a format that the JVM package lacks
    edges: bool = False


CASES = [
    Case("narrow.csv", lambda count: as_csv(narrow(count)), 2_000_000, DUCKDB),
    Case("wide.csv", lambda count: as_csv(wide(count)), 100_000, DUCKDB),
    Case("narrow.jsonl", lambda count: as_jsonl(narrow(count)), 2_000_000, DUCKDB),
    Case("wide.jsonl", lambda count: as_jsonl(wide(count)), 100_000, DUCKDB),
    Case("narrow.parquet", None, 2_000_000, DUCKDB),
    Case("wide.parquet", None, 100_000, DUCKDB),
    Case("rows.json", array, 300_000, JVM),
    Case("posts.xml", xml, 300_000, JVM),
    Case("graph.nt", triples, 50_000, JVM, True),
    Case("graph.graphml", graphml, 50_000, None, True),
    Case("graph.graphson", graphson, 50_000, None, True),
    Case("neo4j.json", neo4j, 50_000, JVM, True),
    Case("orientdb.gz", orientdb, 50_000, JVM, True),
]
RDF_SCHEMA = [
    "CREATE VERTEX TYPE Node",
    "CREATE PROPERTY Node.id STRING",
    "CREATE INDEX ON Node (id) UNIQUE",
    "CREATE EDGE TYPE Relationship",
]


def run_duckdb(file: Path, folder: str) -> tuple[Callable, Callable]:
    import duckdb

    db = duckdb.connect(f"{folder}/duck")
    return (
        lambda: db.execute(f"CREATE TABLE t AS FROM '{file}'; CHECKPOINT"),
        lambda: db.execute("SELECT count(*), sum(n) FROM t").fetchone(),
    )


def run_arcadedb(case: Case, engine: str, file: Path, folder: str) -> tuple[Callable, Callable]:
    import arcadedb_embedded

    db = arcadedb_embedded.create_database(f"{folder}/db")
    settings = " WITH mapping = {'*': []}" if engine == JVM and case.lines is array else ""
    if case.lines is triples:  # the JVM package does not make these itself
        for statement in RDF_SCHEMA:
            db.command("sql", statement)

    def answer() -> list:
        if case.edges:
            return [db.count_type("Relationship")]
        names = [row.get("name") for row in db.query("sql", "SELECT name FROM schema:types")]
        name = max(names, key=db.count_type)  # the engines name it differently
        values = [row.get("n") for row in db.query("sql", f"SELECT sum(n.asLong()) AS n FROM {name}")]
        return [db.count_type(name), int(values[0])]

    return lambda: db.command("sql", f"IMPORT DATABASE file://{file}{settings}"), answer


def work(engine: str, file: Path) -> dict:
    [case] = (case for case in CASES if case.file == file.name)
    with tempfile.TemporaryDirectory(dir=".") as folder:
        load, answer = run_duckdb(file, folder) if engine == DUCKDB else run_arcadedb(case, engine, file, folder)
        start = perf_counter()
        load()
        return {"seconds": perf_counter() - start, "answer": list(answer())}


def generate(case: Case, folder: Path) -> Path:
    path = folder / case.file
    if case.lines:
        with (gzip.open if path.suffix == ".gz" else open)(path, "wt", encoding="utf-8") as file:
            file.writelines(line + "\n" for line in case.lines(case.count))
    else:
        import duckdb

        duckdb.sql(f"COPY (FROM '{path.with_suffix('.csv')}') TO '{path}'")
    os.sync()  # or the first engine would pay for writing the file
    return path


def formats(bench: "Bench") -> Iterator[Line]:
    folder = bench.folder("formats")
    for case in CASES:
        path, seconds = generate(case, folder), {}
        right = [3 * case.count] if case.edges else [case.count, case.count * (case.count - 1) // 2]
        for engine in bench.engines(*filter(None, [case.peer])):
            runs = [bench.result(engine, "benchmarks/formats.py", engine, path) for _ in range(bench.args.runs)]
            if any(run["answer"] != right for run in runs):
                raise SystemExit(f"{engine} loaded {case.file} as {runs}, not {right}")
            seconds[engine] = min(run["seconds"] for run in runs)
        work = f"Import {case.file}, {path.stat().st_size / 1e6:.0f} MB, s"
        yield Line(work, seconds, 20 if case.peer == JVM else 1)


if __name__ == "__main__":
    Path("result.json").write_text(json.dumps(work(sys.argv[1], Path(sys.argv[2]))))
