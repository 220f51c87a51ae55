"""Time importing an engine, opening ./graph/db and one lookup: starting.py ENGINE. Nothing else is imported before."""

import sys
from time import perf_counter

LOOKUP = "MATCH (m:Movie {movieId: 1}) RETURN m.title AS title"

start = perf_counter()
if sys.argv[1] == "ours":
    import arcadedb_embedded

    imported = perf_counter()
    db = arcadedb_embedded.open_database("graph/db")
    title = db.query("opencypher", LOOKUP).one().get("title")
else:
    module = __import__(sys.argv[1].lower())
    imported = perf_counter()
    db = module.Database("graph/db")
    title = module.Connection(db).execute(LOOKUP).get_next()[0]
result = {"import": imported - start, "whole": perf_counter() - start, "title": title}
with open("result.json", "w") as file:
    __import__("json").dump(result, file)
