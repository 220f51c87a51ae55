"""An interactive picture of a graph: one page of HTML, drawn by vis-network, that asks the network for nothing."""

from __future__ import annotations

import json
from base64 import b64encode
from dataclasses import asdict, dataclass, field
from functools import cache
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path

from .. import _arguments
from .._columns import optional
from ..exceptions import MissingPackageError, StorageError
from .markup import html_text

_FRAME = "width:100%;box-sizing:border-box;border:1px solid #8885;border-radius:6px"
# A sandboxed page cannot see the notebook's theme, but it does inherit its frame's colour scheme.
_FOLLOW_THEME = (
    "const [r,g,b]=getComputedStyle(this.parentNode).color.match(/[0-9.]+/g).map(Number);"
    "this.style.colorScheme=r+g+b>384?'dark':'light'"
)


@dataclass
class Mark:
    """A node or, with ``ends``, an arrow between two nodes' ids. All its text but the ids is printable."""

    id: str
    type: str
    caption: str
    heading: str
    details: list[tuple[str, str]]
    ends: tuple[str, str] | None = None
    style: str = ""  # "document" for a node, "inherits" for an arrow


@dataclass
class Scene:
    """What drawing.js is given. ``legend`` has an entry for each type: its name, "node" or "arrow", and a count."""

    summary: str
    nodes: list[Mark] = field(default_factory=list)
    arrows: list[Mark] = field(default_factory=list)
    legend: list[tuple[str, str, int]] = field(default_factory=list)
    types: list[str] = field(default_factory=list)  # all that the database has, in the order of their colours
    boxes: bool = False  # captions go inside the nodes


class Drawing:
    """A graph that shows by itself in a notebook. ``summary`` says what it holds, and whether that is all."""

    def __init__(self, scene: Scene, height: int) -> None:
        self._scene, self._height, self._library = scene, _arguments.whole_number("height", height, 100), _library()
        self.summary = scene.summary

    def __repr__(self) -> str:
        return f"<Drawing: {self.summary}{'. To see it, use a notebook or save(path)' if self._scene.nodes else ''}>"

    def _repr_html_(self) -> str:
        if not self._scene.nodes:
            return f"<div>{html_text(self.summary)}</div>"
        page = self.to_html().replace("&", "&amp;").replace('"', "&quot;")
        return (
            f'<div><iframe title="Graph" sandbox="allow-scripts" style="{_FRAME};height:{self._height}px"'
            f' onload="{_FOLLOW_THEME}" onmouseenter="{_FOLLOW_THEME}" srcdoc="{page}"></iframe></div>'
        )

    def to_html(self) -> str:
        """Returns the whole page."""
        scripts = [self._library, _asset("layout.js"), _asset("drawing.js")]
        allowed = " ".join(f"'sha256-{b64encode(sha256(script.encode()).digest()).decode()}'" for script in scripts)
        policy = f"default-src 'none'; script-src {allowed}; style-src 'unsafe-inline'; img-src data:"
        data = json.dumps(asdict(self._scene), separators=(",", ":")).replace("<", "\\u003c")
        return (
            '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">'
            f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
            '<meta name="viewport" content="width=device-width"><link rel="icon" href="data:,"><title>Graph</title>'
            f"<style>{_asset('drawing.css')}</style></head><body>"
            '<div id="legend"></div><div id="graph"></div><div id="details" hidden></div>'
            '<div id="footer"><span id="summary"></span><button id="fit">Reset</button></div>'
            f'<script type="application/json" id="scene">{data}</script>'
            f"{''.join(f'<script>{script}</script>' for script in scripts)}</body></html>\n"
        )

    def save(self, path: _arguments.Path) -> None:
        """Writes one HTML file, which needs no other and no network. It replaces a file of that name."""
        file = Path(_arguments.path_text("path", path))
        try:
            file.write_text(self.to_html(), encoding="utf-8")
        except OSError as error:
            raise StorageError(f"the drawing cannot be saved as {file}: {error.strerror}") from error


def _asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def _library() -> str:
    """Returns the newest vis-network that pyvis holds. pyvis itself is slow to import, and its pages use a CDN."""
    package = find_spec("pyvis") or optional("pyvis").__spec__
    return _newest_in(Path(package.origin or "").parent)


@cache
def _newest_in(folder: Path) -> str:
    copies = list(folder.glob("templates/lib/vis-*/vis-network.min.js"))
    if not copies:
        raise MissingPackageError("this version of pyvis holds no vis-network; run: pip install 'pyvis==0.3.*'")
    newest = max(copies, key=lambda copy: [part.zfill(4) for part in copy.parent.name[4:].split(".")])
    return newest.read_text(encoding="utf-8")
