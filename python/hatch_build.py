"""Builds the Go engine into a wheel with the licences of all that is in it, and puts its source into an sdist.

To cross-compile, set Go's GOOS, GOARCH and CC, and ARCADEDB_WHEEL_PLATFORM to the wheel's platform tag.
"""

import os
import re
import shutil
import subprocess
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.metadata.plugin.interface import MetadataHookInterface

ENGINE_IN_SDIST = "engine"
GO_PACKAGES = ("capi", "core", "exporter", "importer", "query")
NOTICE_FILE = re.compile(r"(licen[cs]e|copying|notice|patents)([.-].*)?(?<!\.go)", re.IGNORECASE)


def engine_of(root: str) -> Path:
    inside = Path(root, ENGINE_IN_SDIST)
    return inside if inside.is_dir() else Path(root).parent


class ReadmeHook(MetadataHookInterface):
    def update(self, metadata: dict[str, Any]) -> None:
        text = (engine_of(self.root) / "README.md").read_text(encoding="utf-8")
        metadata["readme"] = {"content-type": "text/markdown", "text": text}


class EngineHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        engine, include = engine_of(self.root), build_data["force_include"]
        if self.target_name == "sdist":
            for path in source_files(engine):
                include[str(path)] = f"{ENGINE_IN_SDIST}/{path.relative_to(engine).as_posix()}"
            return
        self.scratch = tempfile.TemporaryDirectory()
        library = build_library(engine, Path(self.scratch.name))
        if version == "editable":
            shutil.move(library, Path(self.root, "arcadedb_embedded", library.name))
            return
        # The library is loaded with ctypes, so one wheel serves every Python on its platform.
        build_data["pure_python"], build_data["tag"] = False, f"py3-none-{platform_tag(engine)}"
        notices = Path(self.scratch.name, "THIRD_PARTY_NOTICES")
        notices.write_text(third_party_notices(engine), encoding="utf-8")
        include[str(library)] = f"arcadedb_embedded/{library.name}"
        licences = f"{self.build_config.builder.project_id}.dist-info/licenses"
        include.update({str(path): f"{licences}/{path.name}" for path in (engine / "LICENSE", notices)})


def source_files(engine: Path) -> list[Path]:
    files = [
        path
        for package in GO_PACKAGES
        for kind in ("go", "s", "c", "h")
        for path in (engine / package).rglob(f"*.{kind}")
        if not path.name.endswith("_test.go")
    ]
    return [engine / name for name in ("go.mod", "go.sum", "LICENSE", "README.md")] + files


def go(engine: Path, *arguments: str) -> str:
    if shutil.which("go") is None:
        raise RuntimeError("building arcadedb-embedded-go needs Go and a C compiler; a wheel needs neither")
    env = {**os.environ, "CGO_ENABLED": "1"}
    return subprocess.check_output(["go", *arguments], cwd=engine, env=env, encoding="utf-8").strip()


def build_library(engine: Path, folder: Path) -> Path:
    library = folder / ("libarcadedb" + {"windows": ".dll", "darwin": ".dylib"}.get(go(engine, "env", "GOOS"), ".so"))
    flags = ["-buildmode=c-shared", "-buildvcs=false", "-trimpath", "-ldflags=-s -w"]
    go(engine, "build", *flags, "-o", str(library), "./capi")
    return library


def platform_tag(engine: Path) -> str:
    if given := os.environ.get("ARCADEDB_WHEEL_PLATFORM"):
        return given
    if go(engine, "env", "GOOS") == "darwin":  # Python's own tag may claim both processors, and an older system
        return "macosx_12_0_" + {"amd64": "x86_64", "arm64": "arm64"}[go(engine, "env", "GOARCH")]
    return re.sub(r"[-.]", "_", sysconfig.get_platform())


def third_party_notices(engine: Path) -> str:
    """Gathers the licences of Go and of each linked module, with those of the packages that have their own."""
    template = "{{if .Module}}{{if not .Module.Main}}{{.Module}}\t{{.Module.Dir}}\t{{.Dir}}{{end}}{{end}}"
    folders = {"Go " + go(engine, "env", "GOVERSION"): {Path(go(engine, "env", "GOROOT"))}}
    for line in filter(None, go(engine, "list", "-deps", "-f", template, "./capi").splitlines()):
        module, top, package = line.split("\t")
        inside = (folder for folder in (Path(package), *Path(package).parents) if folder.is_relative_to(top))
        folders.setdefault(module, set()).update(inside)
    parts = ["The engine in this package is linked with the software below, each under its own terms.\n"]
    for module, places in sorted(folders.items()):
        files = sorted(f for place in places for f in place.iterdir() if f.is_file() and NOTICE_FILE.fullmatch(f.name))
        if not files and not module.startswith("Go "):  # some systems keep Go's licence elsewhere
            raise RuntimeError(f"{module} has no licence file, so it cannot be shipped")
        texts = [file.read_text(encoding="utf-8", errors="replace") for file in files]
        parts += ["=" * 79, module, "=" * 79, *(texts or ["BSD-3-Clause: https://go.dev/LICENSE\n"])]
    return "\n".join(parts)
