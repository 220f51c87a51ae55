"""Stand-ins for the calls that start and stop ArcadeDB's Java machine. There is none here."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NoReturn

from . import core
from ._arguments import memory_size
from .exceptions import unsupported


def start_jvm(
    heap_size: str | None = None,
    disable_xml_limits: bool = True,
    jvm_args: Iterable[str] | str | None = None,
    common_pool_parallelism: int | None = None,
    interrupt: bool | None = None,
) -> None:
    """Makes ``heap_size`` the memory limit of the databases that are opened from now on. The rest has no effect."""
    if heap_size is not None:
        core.default_memory_limit = memory_size(heap_size)


def shutdown_jvm() -> None:
    """Closes every open database. They can be opened again."""
    core.close_all()


def get_jar_path() -> NoReturn:
    unsupported("get_jar_path", "Java archives")


def jar_fingerprint(per_jar: bool = False) -> NoReturn:
    unsupported("jar_fingerprint", "Java archives")


def get_bundled_jre_lib_path() -> NoReturn:
    unsupported("get_bundled_jre_lib_path", "Java machine")
