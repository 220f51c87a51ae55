"""Generate a file with the shape of GeoLite2-City-Locations-en.csv, and the graph that it should become.

As in MaxMind's file, a row may stop at its continent, country or subdivision, and a city may have no subdivision or
two. Names and subdivision codes repeat, and "NA" is both North America and Namibia.
"""

import csv
from pathlib import Path
from random import Random

from graphs import Graph

HEADER = (
    "geoname_id,locale_code,continent_code,continent_name,country_iso_code,country_name,subdivision_1_iso_code,"
    "subdivision_1_name,subdivision_2_iso_code,subdivision_2_name,city_name,metro_code,time_zone,is_in_european_union"
)
CONTINENTS = {"AF": "Africa", "AS": "Asia", "EU": "Europe", "NA": "North America"}
# Continent, code, name, time zone, and the levels of subdivision.
COUNTRIES = (
    ("AF", "NA", "Namibia", "Africa/Windhoek", 1),
    ("AF", "CI", "Côte d'Ivoire", "Africa/Abidjan", 1),
    ("AS", "JP", "Japan", "Asia/Tokyo", 1),
    ("AS", "SG", "Singapore", "Asia/Singapore", 0),
    ("EU", "FR", "France", "Europe/Paris", 2),
    ("EU", "ES", "Spain", "Europe/Madrid", 2),
    ("NA", "US", "United States", "America/Chicago", 1),
    ("NA", "BQ", "Bonaire, Sint Eustatius, and Saba", "America/Kralendijk", 1),
)
NAMES = ("Springfield", "São João", "L'Île", "Ōtsu", "Victoria", "Villa, La", "Nørre Å", "Saint-Denis")


def generate(path: Path, rows: int, seed: int) -> Graph:
    """The same arguments give the same bytes."""
    rng, graph = Random(seed), Graph()
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, HEADER.split(","), lineterminator="\n")
        writer.writeheader()
        writer.writerows(_location(rng, graph, str(1000 + n)) for n in range(rows))
    return graph


def _location(rng: Random, graph: Graph, geoname: str) -> dict[str, object]:
    continent, code, country, zone, levels = rng.choice(COUNTRIES)
    row: dict[str, object] = {"geoname_id": geoname, "locale_code": "en", "is_in_european_union": 0}
    row |= {"continent_code": continent, "continent_name": CONTINENTS[continent]}
    place = graph.node("Continent", code=continent, name=CONTINENTS[continent])
    if rng.random() < 0.01:
        return row

    def enter(label: str, code: str, name: str) -> str:
        graph.link(inner := graph.node(label, code=code, name=name), "IN", place)
        return inner

    row |= {"country_iso_code": code, "country_name": country, "time_zone": zone}
    row["is_in_european_union"] = int(continent == "EU")
    place = enter("Country", code, country)
    for level in range(1, levels + 1):
        if rng.random() < 0.05:
            break
        number = rng.randint(1, 40)
        name, code = f"{NAMES[number % len(NAMES)]} Region", f"{code}-{number:02}"
        row |= {f"subdivision_{level}_iso_code": f"{number:02}", f"subdivision_{level}_name": name}
        place = enter("Subdivision", code, name)
    if rng.random() > 0.04:
        row["city_name"] = name = rng.choice(NAMES)
        enter("City", geoname, name)
    return row
