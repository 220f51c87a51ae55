"""LDBC's data sets for the LSQB queries, which are looked for beside the repository."""

import json
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).resolve().parents[2] / "shared" / "formats" / "ldbc"
ABSENT = f"LDBC's files are not in {FOLDER}"


def data_sets() -> dict[str, Any]:
    """Each set's folder, with the arguments that load it, its counts, and its queries with their answers."""
    file = FOLDER / "expected.json"
    return {name.rstrip("/"): right for name, right in json.loads(file.read_text()).items()} if file.exists() else {}


def import_settings(name: str) -> dict[str, Any]:
    """The arguments of import_graph, from those of Neo4j's command line."""
    settings: dict[str, Any] = {"nodes": [], "relationships": []}
    for argument in data_sets()[name]["arguments"]:
        option, setting = argument.removeprefix("--").split("=", 1)
        if option in ("nodes", "relationships"):
            labels, file = setting.split("=")
            settings[option].append(f"{labels}={FOLDER / name / file}")
        else:
            settings[option.replace("-", "_")] = setting.lower()
    return settings
