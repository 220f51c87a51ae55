"""Load a generated GeoLite2 locations file with a procedure that commits its own batches, and check the graph.

(City)-[:IN]->(Subdivision)-[:IN]->(Country)-[:IN]->(Continent), where a level that a row lacks is passed over.
"""

import argparse
import csv
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice, pairwise

import arcadedb_embedded as arcadedb
import geolite
from movielens.databases import create_afresh, step
from movielens.datasets import DEFAULT_SEED, HOME, positive

LABELS = ("Continent", "Country", "Subdivision", "City")


def import_locations(db: arcadedb.Database, file: str, batch_size: int = 1000) -> Iterator[dict[str, int]]:
    """Loads a GeoLite2 locations file, and yields the number of rows in each batch that it commits."""
    with open(file, encoding="utf-8", newline="") as text:
        rows = csv.DictReader(text)
        while batch := list(islice(rows, batch_size)):
            with db.transaction():
                merge_locations(db, batch)
            yield {"rows": len(batch)}


def merge_locations(db: arcadedb.Database, rows: list[dict[str, str]]) -> None:
    """One statement for each label, and one for each pair of labels that the rows link."""
    nodes, links = defaultdict(list), defaultdict(list)
    for chain in map(places, rows):
        for label, code, name in chain:
            nodes[label].append([code, name])
        for (outer, outer_code, _), (inner, inner_code, _) in pairwise(chain):
            links[inner, outer].append([inner_code, outer_code])
    for label, pairs in nodes.items():
        merge = f"MERGE (p:{label} {{code: pair[0]}}) ON CREATE SET p.name = pair[1]"
        db.command("opencypher", f"UNWIND $pairs AS pair {merge}", {"pairs": pairs})
    for (inner, outer), pairs in links.items():
        merge = f"MATCH (a:{inner} {{code: pair[0]}}), (b:{outer} {{code: pair[1]}}) MERGE (a)-[:IN]->(b)"
        db.command("opencypher", f"UNWIND $pairs AS pair {merge}", {"pairs": pairs})


def places(row: dict[str, str]) -> list[tuple[str, str, str]]:
    """The label, code and name of each place that a row names, from the continent inwards."""
    # A subdivision's code is unique only within the place around it.
    first = f"{row['country_iso_code']}-{row['subdivision_1_iso_code']}"
    levels = [
        ("Continent", row["continent_code"], row["continent_name"]),
        ("Country", row["country_iso_code"], row["country_name"]),
        ("Subdivision", first, row["subdivision_1_name"]),
        ("Subdivision", f"{first}-{row['subdivision_2_iso_code']}", row["subdivision_2_name"]),
        ("City", row["geoname_id"], row["city_name"]),
    ]
    return [(label, code, name) for label, code, name in levels if name]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--locations", type=positive, default=100_000, help="default: %(default)s")
    parser.add_argument("--batch-size", type=positive, default=1000, help="rows per commit (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=DEFAULT_SEED, help="default: %(default)s")
    args = parser.parse_args()

    file = HOME / "data" / "GeoLite2-City-Locations-en.csv"
    with step(f"Generating {args.locations:,} locations in {file}"):
        file.parent.mkdir(parents=True, exist_ok=True)
        right = geolite.generate(file, args.locations, args.seed)

    with create_afresh(HOME / "locations_db") as db:
        for label in LABELS:
            db.command("opencypher", f"CREATE CONSTRAINT FOR (p:{label}) REQUIRE p.code IS UNIQUE")
        db.register_procedure("com.example.import.locations", import_locations, mode="write")
        with step("Calling com.example.import.locations"):
            done = db.command(
                "opencypher",
                """CALL com.example.import.locations($file, $size) YIELD rows
                   RETURN sum(rows) AS rows, count(*) AS batches""",
                {"file": str(file), "size": args.batch_size},
            ).one()
            print(f"  {done.get('rows'):,} rows in {done.get('batches'):,} batches")
        right.check(db)
    print("\nEvery answer is right.")


if __name__ == "__main__":
    main()
