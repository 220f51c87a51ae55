"""Builds the Go engine into a wheel, and puts its source into an sdist."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

ENGINE_IN_SDIST = "engine"
GO_PACKAGES = ("capi", "core", "exporter", "importer", "query")
LIBRARY = "libarcadedb" + {"win32": ".dll", "darwin": ".dylib"}.get(sys.platform, ".so")


class EngineHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        engine = root / ENGINE_IN_SDIST if (root / ENGINE_IN_SDIST).is_dir() else root.parent
        if self.target_name == "sdist":
            for path in source_files(engine):
                build_data["force_include"][str(path)] = f"{ENGINE_IN_SDIST}/{path.relative_to(engine).as_posix()}"
            return
        self.scratch = tempfile.TemporaryDirectory()
        library = Path(self.scratch.name, LIBRARY)
        build_library(engine, library)
        if version == "editable":
            shutil.move(library, root / "arcadedb_embedded" / LIBRARY)
            return
        # The library is loaded with ctypes, so one wheel serves every Python on its platform.
        build_data["pure_python"] = False
        build_data["tag"] = "py3-none-" + sysconfig.get_platform().replace("-", "_").replace(".", "_")
        build_data["force_include"][str(library)] = f"arcadedb_embedded/{LIBRARY}"


def source_files(engine: Path) -> list[Path]:
    files = [
        path
        for package in GO_PACKAGES
        for kind in ("go", "s", "c", "h")
        for path in (engine / package).rglob(f"*.{kind}")
    ]
    return [engine / "go.mod", engine / "go.sum", *(path for path in files if not path.name.endswith("_test.go"))]


def build_library(engine: Path, library: Path) -> None:
    if shutil.which("go") is None:
        raise RuntimeError("building arcadedb-embedded-go needs Go and a C compiler; a wheel needs neither")
    command = ["go", "build", "-buildmode=c-shared", "-buildvcs=false", "-trimpath", "-ldflags=-s -w"]
    subprocess.run(
        [*command, "-o", str(library), "./capi"], cwd=engine, env={**os.environ, "CGO_ENABLED": "1"}, check=True
    )
