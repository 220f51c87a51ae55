"""Load a generated GeoLite2 locations file with a procedure that commits its own batches, and check the graph.

(City)-[:IN]->(Subdivision)-[:IN]->(Country)-[:IN]->(Continent), where a level that a row lacks is passed over.
"""

import argparse
import csv
from collections.abc import Iterator
from itertools import islice

import arcadedb_embedded as arcadedb
import geolite
from movielens.databases import create_afresh, step
from movielens.datasets import DEFAULT_SEED, HOME, positive

MERGE_PLACES = """
    UNWIND $places AS place
    MERGE (p:$(place.label) {code: place.code}) ON CREATE SET p.name = place.name
    WITH p, place WHERE place.outerLabel IS NOT NULL
    MERGE (outer:$(place.outerLabel) {code: place.outerCode})
    MERGE (p)-[:IN]->(outer)"""


def import_locations(db: arcadedb.Database, file: str, batch_size: int = 1000) -> Iterator[dict[str, int]]:
    """Loads a GeoLite2 locations file, and yields the number of rows in each batch that it commits."""
    with open(file, encoding="utf-8", newline="") as text:
        rows = csv.DictReader(text)
        while batch := list(islice(rows, batch_size)):
            with db.transaction():
                db.command("opencypher", MERGE_PLACES, {"places": [place for row in batch for place in places(row)]})
            yield {"rows": len(batch)}


def places(row: dict[str, str]) -> Iterator[dict[str, str | None]]:
    """The places that a row names, from the continent inwards."""
    # A subdivision's code is unique only within the place around it.
    country = row["country_iso_code"]
    first = f"{country}-{row['subdivision_1_iso_code']}"
    outer_label = outer_code = None
    for label, code, name in (
        ("Continent", row["continent_code"], row["continent_name"]),
        ("Country", country, row["country_name"]),
        ("Subdivision", first, row["subdivision_1_name"]),
        ("Subdivision", f"{first}-{row['subdivision_2_iso_code']}", row["subdivision_2_name"]),
        ("City", row["geoname_id"], row["city_name"]),
    ):
        if name:
            yield {"label": label, "code": code, "name": name, "outerLabel": outer_label, "outerCode": outer_code}
            outer_label, outer_code = label, code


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
        for label in ("Continent", "Country", "Subdivision", "City"):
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
