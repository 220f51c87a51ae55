"""ArcadeDB's server, which this engine does not have."""

from __future__ import annotations

from typing import Any, NoReturn

from .exceptions import unsupported


class ArcadeDBServer:
    """Cannot be made."""

    def __init__(self, *_: object, **__: object) -> None:
        unsupported("ArcadeDBServer", "server")

    def _absent(self, *_: object, **__: object) -> NoReturn:
        unsupported("ArcadeDBServer", "server")

    start = stop = is_started = get_database = create_database = get_http_port = get_studio_url = _absent


def create_server(
    root_path: str = "./databases", root_password: str | None = None, config: dict[str, Any] | None = None
) -> NoReturn:
    unsupported("create_server", "server")
