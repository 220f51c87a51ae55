"""The errors that the package raises. Each message names the cause and, where there is one, the remedy."""

import os
import sys
import warnings
from collections.abc import Iterable
from typing import NoReturn


class ArcadeDBError(Exception):
    """The base of every error."""

    code: str | None = None
    """openCypher's name for the error, such as "UndefinedVariable", where it has one."""


class InternalError(ArcadeDBError):
    """A bug in the engine. The statement was undone."""


class QueryError(ArcadeDBError):
    """A statement that makes no sense, or that failed while it ran."""


class QuerySyntaxError(QueryError):
    """A statement that does not parse."""


class QueryTypeError(QueryError, TypeError):
    """A value of a type that an operator or function cannot take."""


class QueryTimeoutError(QueryError, TimeoutError):
    """A statement that ran past its timeout, and was undone."""


class SchemaError(ArcadeDBError):
    """A type, property or index that is unknown, or that clashes with another."""


class ValidationError(ArcadeDBError):
    """A value that does not fit its property."""


class DuplicateKeyError(ArcadeDBError):
    """A key of a unique index that is taken already."""


class RecordNotFoundError(ArcadeDBError):
    """A RID that no record has."""


class TransactionError(ArcadeDBError):
    """A transaction used out of turn."""


class ConflictError(TransactionError):
    """A transaction that lost a race with another, and was rolled back. Running it again may succeed."""


class StorageError(ArcadeDBError):
    """A file or folder that cannot be used."""


class CorruptionError(StorageError):
    """Stored data that fails its checks."""


class DatabaseLockedError(StorageError):
    """A database that another process has open."""


class ClosedError(ArcadeDBError):
    """Use of something that has been closed."""


class MemoryLimitError(ArcadeDBError):
    """Work that the memory limit cannot cover."""


class DataImportError(ArcadeDBError):
    """A file that cannot be imported. Nothing of it was stored."""


class ArgumentError(ArcadeDBError, ValueError):
    """An argument that a call cannot take."""


class ArgumentTypeError(ArgumentError, TypeError):
    """An argument of a type that a call cannot take."""


class MissingPackageError(ArcadeDBError, ImportError):
    """An optional package that is not installed."""


class UnsupportedError(ArcadeDBError):
    """A feature that this engine does not have."""


class ArcadeDBWarning(UserWarning):
    """Something that succeeded, but perhaps not as was meant."""


def unsupported(call: str, feature: str) -> NoReturn:
    raise UnsupportedError(f"{call} is not supported: this engine has no {feature}")


def warn(messages: Iterable[str]) -> None:
    """Gives warnings in the name of the code that called the package."""
    frame, level, package = sys._getframe(), 1, os.path.dirname(__file__)
    while frame.f_back is not None and os.path.dirname(frame.f_code.co_filename) == package:
        frame, level = frame.f_back, level + 1
    for message in messages:
        warnings.warn(message, ArcadeDBWarning, stacklevel=level)
