"""The folders of the data sets and of their variants, each made on first use."""

import shutil
from collections.abc import Callable
from pathlib import Path

import duckdb

from . import RESEEDED, SHUFFLED, STRING_KEYS, module_of, workload


def data_folder(parent: Path, name: str, size: int, seed: int, variant: str) -> Path:
    seed += variant == RESEEDED
    clean = _made(parent / f"{name}-{size}-{seed}", lambda folder: module_of(name).generate(folder, size, seed))
    if variant not in (SHUFFLED, STRING_KEYS):
        return clean
    derived = clean.with_name(f"{clean.name}-{variant.replace(' ', '-')}")
    return _made(derived, lambda folder: _derive(clean, folder, name, variant))


def as_json_lines(file: Path) -> Path:
    if not (lines := file.with_suffix(".jsonl")).exists():
        partial = file.with_suffix(".partial")
        duckdb.execute("COPY (FROM read_csv($file)) TO $to (FORMAT json)", {"file": str(file), "to": str(partial)})
        partial.rename(lines)
    return lines


def _made(folder: Path, fill: Callable[[Path], None]) -> Path:
    if not folder.exists():
        print(f"Generating {folder}")
        shutil.rmtree(partial := folder.with_name(f"{folder.name}.partial"), ignore_errors=True)
        partial.mkdir(parents=True)
        fill(partial)
        partial.rename(folder)
    return folder


def _derive(clean: Path, folder: Path, name: str, variant: str) -> None:
    described = workload(name, variant)
    for table in described.tables:
        rows = duckdb.read_csv(str(clean / table.file), all_varchar=True, header=True)
        if variant == SHUFFLED:
            rows = rows.order(f"hash({', '.join(table.columns)})")
        else:
            rows = rows.project(", ".join(f"'k' || {c} AS {c}" if c in described.keys else c for c in table.columns))
        rows.write_csv(str(folder / table.file))
