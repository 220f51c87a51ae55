"""Fetch a GroupLens archive and unpack its CSV files."""

import http.client
import shutil
import sys
import tempfile
import urllib.request
import zipfile
from pathlib import Path
from typing import IO

from .files import TABLES, csv_path

BLOCK = 1 << 16
TIMEOUT_SECONDS = 60


def download(url: str, folder: Path) -> None:
    """Fill `folder` from the archive at `url`. A failure leaves no partial folder behind."""
    print(f"Downloading {url}")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        archive, unpacked = Path(scratch, "archive.zip"), Path(scratch, "files")
        try:
            with archive.open("wb") as file:
                _fetch(url, file)
            _unpack(archive, folder.name, unpacked)
        except (OSError, ValueError, KeyError, http.client.HTTPException, zipfile.BadZipFile) as error:
            raise SystemExit(
                f"Could not download {url}: {error}\n"
                "Pass --data-dir if you have the files, or use --dataset synthetic, which needs no network."
            ) from error
        shutil.rmtree(folder, ignore_errors=True)
        unpacked.rename(folder)


def _fetch(url: str, file: IO[bytes]) -> None:
    # A terminal redraws one line; a log gets a line per tenth.
    step, end = (1, "\r") if sys.stdout.isatty() else (10, "\n")
    with urllib.request.urlopen(url, timeout=TIMEOUT_SECONDS) as response:
        total = int(response.headers.get("Content-Length", 0))
        done, shown = 0, -1
        while block := response.read(BLOCK):
            done += file.write(block)
            progress = 100 * done // total if total else done >> 20
            if progress // step != shown:
                shown = progress // step
                share = f" of {total / 1e6:.1f} MB ({progress}%)" if total else " MB"
                print(f"  {done / 1e6:.1f}{share}", end=end, flush=True)
    print()
    if done < total:
        raise OSError(f"the connection closed after {done:,} of {total:,} bytes")


def _unpack(archive: Path, name: str, folder: Path) -> None:
    # Only members with known names are read, so the archive has no say in where files land.
    folder.mkdir()
    with zipfile.ZipFile(archive) as members:
        for table in TABLES:
            path = csv_path(folder, table)
            with members.open(f"{name}/{path.name}") as source, path.open("wb") as target:
                shutil.copyfileobj(source, target)
