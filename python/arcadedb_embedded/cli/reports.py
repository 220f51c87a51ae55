"""What a command did, in a line."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from .._values import to_json_value
from ..display.characters import printable


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.1f} ms" if seconds < 1 else f"{seconds:.2f} s"


def counts(report: Mapping[str, Any]) -> str:
    """Lists the counters that are not 0, with their names as words."""
    return ", ".join(
        f"{re.sub('(?=[A-Z])|_', ' ', name).lower()}: {count:,}"
        for name, count in report.items()
        if type(count) is int and count
    )


def import_counters(report: Mapping[str, Any]) -> dict[str, Any]:
    """Returns those that are worth a person's look, and says that what counts as skipped was no fault."""
    renamed = {"skippedRecords": "headersAndRowsLeftOutAsAsked"}
    return {renamed.get(name, name): count for name, count in report.items() if name != "parsedRecords"}


def print_report(done: str, report: Mapping[str, Any], seconds: float, as_json: bool) -> None:
    if as_json:
        import json

        print(json.dumps(report, default=to_json_value))
    else:
        print(printable(f"{done} in {duration(seconds)}") + (f" ({listed})" if (listed := counts(report)) else ""))
