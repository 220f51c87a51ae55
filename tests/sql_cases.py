"""Runs a case of the format in cases/sql/README.md, on whichever package is installed as arcadedb_embedded."""

import datetime
import decimal
import json
import re
from typing import Any

import arcadedb_embedded as arcadedb

READS = re.compile(r"\s*(SELECT|MATCH|TRAVERSE)\b", re.IGNORECASE)
OUTSIDE_TRANSACTION = re.compile(
    r"\s*(BEGIN|DROP|ALTER|TRUNCATE|REBUILD|REFRESH|DEFINE"
    r"|CREATE (\w+ TYPE|PROPERTY|INDEX|BUCKET|TRIGGER|MATERIALIZED))\b",
    re.IGNORECASE,
)


def normalised(value: Any) -> Any:
    match value:
        case arcadedb.Document():
            return normalised(value.to_dict())
        case dict():
            return {key: normalised(item) for key, item in value.items() if not key.startswith("@")}
        case list():
            return [normalised(item) for item in value]
        case set():
            return sorted(map(normalised, value), key=json.dumps)
        case _ if type(value).__name__ == "RID":  # the JVM package has no class of this name
            return "#rid"
        case float():
            return float(f"{value:.9g}")
        case datetime.datetime():
            return f"datetime:{value.isoformat()}"
        case datetime.date():
            return f"date:{value.isoformat()}"
        case decimal.Decimal():
            return f"decimal:{value.normalize(decimal.Context(prec=decimal.MAX_PREC)):f}"
    return value


def comparable(rows: list[Any], ordered: bool) -> list[str]:
    """As JSON text, in which 1, 1.0 and true differ."""
    texts = [json.dumps(row, sort_keys=True) for row in rows]
    return texts if ordered else sorted(texts)


def run(db: arcadedb.Database, case: dict[str, Any]) -> list[Any]:
    language, sql = case.get("language", "sql"), case["sql"]
    call = db.query if language == "sql" and READS.match(sql) else db.command
    if "before" not in case and not OUTSIDE_TRANSACTION.match(sql):
        db.begin()
    try:
        return normalised(call(language, sql, *([case["params"]] if "params" in case else [])).to_list())
    finally:
        while db.is_transaction_active():
            db.rollback()
