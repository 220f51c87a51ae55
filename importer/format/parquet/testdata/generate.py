"""Writes the samples beside it, with pyarrow, so that they do not come from the library that reads them."""

from datetime import date, datetime, time, timezone
from decimal import Decimal
from pathlib import Path
from uuid import UUID

import pyarrow as pa
import pyarrow.parquet as pq

MOMENT = datetime(1969, 12, 31, 23, 59, 59, 500000)
POINT = pa.struct([("x", pa.int32()), ("tags", pa.list_(pa.string()))])
TYPES = {
    "bool": pa.array([True, None, False]),
    "int8": pa.array([-128, None, 127], pa.int8()),
    "uint32": pa.array([2**32 - 1, None, 0], pa.uint32()),
    "uint64": pa.array([1, None, 2**64 - 1], pa.uint64()),
    "float": pa.array([4.1, None, -0.5], pa.float32()),
    "double": pa.array([0.1, None, 1e300]),
    "text": pa.array(["東京", None, ""]),
    "binary": pa.array([b"\0\xff", None, b"a"]),
    "uuid": pa.array([UUID(int=255).bytes, None, None], pa.uuid()),
    "decimal": pa.array([Decimal("-1.50"), None, Decimal("12345678901234567890.01")], pa.decimal128(30, 2)),
    "date": pa.array([date(1, 1, 1), None, date(2031, 5, 6)]),
    "time": pa.array([time(7, 8, 9, 10), None, time()]),
    "naive": pa.array([MOMENT, None, None], pa.timestamp("ms")),
    "zoned": pa.array([MOMENT.replace(tzinfo=timezone.utc), None, None], pa.timestamp("us", "UTC")),
    "nanos": pa.array([-1, None, 1000], pa.timestamp("ns")),
    "nothing": pa.nulls(3),
    "lists": pa.array([[[1, None], [], None], None, []]),
    "points": pa.array([[{"x": 1, "tags": ["a", "b"]}, None, {"tags": []}], None, [{"x": 2}]], pa.list_(POINT)),
    "map": pa.array([[(1, "a"), (2, None)], None, []], pa.map_(pa.int32(), pa.string())),
}
ROWS = range(3000)
MANY = {
    "n": list(ROWS),
    "text": [None if n % 7 == 0 else f"t{n % 500}" for n in ROWS],
    "list": [[n] * (n % 4) for n in ROWS],
}
FLAWED = {
    "n": [1, 2, 300, 4],
    "day": pa.array([0, 2**31 - 1, 0, 0], pa.date32()),
    "text": pa.array([b"a", b"b", b"c", b"\xff"]).view(pa.string()),
}


def write(name: str, columns: dict, **options: object) -> None:
    pq.write_table(pa.table(columns), Path(__file__).with_name(f"{name}.parquet"), store_schema=False, **options)


write("types", TYPES)
write("spark", {"naive": TYPES["naive"]}, use_deprecated_int96_timestamps=True, compression="gzip")
write("flawed", FLAWED)
write(
    "many",
    MANY,
    row_group_size=1300,
    data_page_size=200,
    write_batch_size=90,
    dictionary_pagesize_limit=1000,
    use_dictionary=["text"],
    column_encoding={"n": "DELTA_BINARY_PACKED", "list.list.element": "DELTA_BINARY_PACKED"},
    compression="zstd",
    data_page_version="2.0",
)
write(
    "deltas",
    {"text": ["abc", None, "abd", "b"]},
    use_dictionary=False,
    column_encoding="DELTA_BYTE_ARRAY",
    compression="none",
)
write("snappy", {"text": ["abc", None, "abd", "b"]})
