"""An embedded graph and document database, queried in ArcadeDB's SQL or in openCypher.

import arcadedb_embedded as arcadedb

with arcadedb.create_database("movies.db") as db:
    db.import_vertices("movies.csv", "Movie", key="movieId")
    db.import_edges("ratings.csv", "RATED", from_=("User", "userId"), to=("Movie", "movieId"), on_missing="create")
    for row in db.query("opencypher", "MATCH (:User {userId: $id})-[:RATED]->(m) RETURN m.title AS title", {"id": 1}):
        print(row.get("title"))
"""

from . import jvm
from .async_executor import AsyncExecutor
from .core import Database, DatabaseFactory, create_database, database_exists, open_database, restore_database
from .exceptions import (
    ArcadeDBError,
    ArcadeDBWarning,
    ArgumentError,
    ArgumentTypeError,
    ClosedError,
    ConflictError,
    CorruptionError,
    DatabaseLockedError,
    DataImportError,
    DuplicateKeyError,
    InternalError,
    MemoryLimitError,
    MissingPackageError,
    QueryError,
    QuerySyntaxError,
    QueryTimeoutError,
    QueryTypeError,
    RecordNotFoundError,
    SchemaError,
    StorageError,
    TransactionError,
    UnsupportedError,
    ValidationError,
)
from .exporter import export_database, export_to_csv
from .graph import Document, Edge, Path, Vertex
from .graph_batch import GraphBatch
from .importer import ImportResult
from .jvm import jar_fingerprint
from .nanoseconds import NanoDatetime, NanoTime, NanoTimedelta
from .progress import Progress
from .results import ResultSet
from .rid import RID
from .row import Result
from .schema import IndexType, PropertyType, Schema
from .scripts import ScriptResult
from .server import ArcadeDBServer, create_server
from .stats import Stats
from .temporal import Duration
from .transactions import TransactionContext
from .type_conversion import convert_java_to_python, convert_python_to_java
from .vector import VectorIndex, to_java_byte_array, to_java_float_array, to_java_int_array, to_python_array

__version__ = "0.1.0"

__all__ = [
    "RID",
    "ArcadeDBError",
    "ArcadeDBServer",
    "ArcadeDBWarning",
    "ArgumentError",
    "ArgumentTypeError",
    "AsyncExecutor",
    "ClosedError",
    "ConflictError",
    "CorruptionError",
    "DataImportError",
    "Database",
    "DatabaseFactory",
    "DatabaseLockedError",
    "Document",
    "DuplicateKeyError",
    "Duration",
    "Edge",
    "GraphBatch",
    "ImportResult",
    "IndexType",
    "InternalError",
    "MemoryLimitError",
    "MissingPackageError",
    "NanoDatetime",
    "NanoTime",
    "NanoTimedelta",
    "Path",
    "Progress",
    "PropertyType",
    "QueryError",
    "QuerySyntaxError",
    "QueryTimeoutError",
    "QueryTypeError",
    "RecordNotFoundError",
    "Result",
    "ResultSet",
    "Schema",
    "SchemaError",
    "ScriptResult",
    "Stats",
    "StorageError",
    "TransactionContext",
    "TransactionError",
    "UnsupportedError",
    "ValidationError",
    "VectorIndex",
    "Vertex",
    "__version__",
    "convert_java_to_python",
    "convert_python_to_java",
    "create_database",
    "create_server",
    "database_exists",
    "export_database",
    "export_to_csv",
    "jar_fingerprint",
    "jvm",
    "open_database",
    "restore_database",
    "to_java_byte_array",
    "to_java_float_array",
    "to_java_int_array",
    "to_python_array",
]


def load_ipython_extension(ipython: object) -> None:
    """Adds the magics %sql and %cypher. ``%load_ext arcadedb_embedded`` calls it."""
    from .display.magics import Magics

    Magics(ipython).register()
