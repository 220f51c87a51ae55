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
from .core import Database, create_database, database_exists, open_database, restore_database
from .exceptions import (
    ArcadeDBError,
    ArcadeDBWarning,
    ArgumentError,
    ClosedError,
    ConflictError,
    CorruptionError,
    DatabaseLockedError,
    DataImportError,
    DuplicateKeyError,
    InternalError,
    MemoryLimitError,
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
from .nanoseconds import NanoDatetime, NanoTime, NanoTimedelta
from .results import Result, ResultSet
from .rid import RID
from .scripts import ScriptResult
from .stats import Stats
from .temporal import Duration
from .core import DatabaseFactory
from .exceptions import ArgumentTypeError, MissingPackageError
from .jvm import jar_fingerprint
from .schema import IndexType, PropertyType, Schema
from .server import ArcadeDBServer, create_server
from .type_conversion import convert_java_to_python, convert_python_to_java
from .vector import VectorIndex, to_java_byte_array, to_java_float_array, to_java_int_array, to_python_array
from .transactions import TransactionContext

__version__ = "0.1.0"

__all__ = [
    "RID",
    "DatabaseFactory",
    "ArgumentTypeError",
    "MissingPackageError",
    "jar_fingerprint",
    "IndexType",
    "PropertyType",
    "Schema",
    "ArcadeDBServer",
    "create_server",
    "convert_java_to_python",
    "convert_python_to_java",
    "VectorIndex",
    "to_java_byte_array",
    "to_java_float_array",
    "to_java_int_array",
    "to_python_array",
    "ArcadeDBError",
    "ArcadeDBWarning",
    "ArgumentError",
    "AsyncExecutor",
    "ClosedError",
    "ConflictError",
    "CorruptionError",
    "DataImportError",
    "Database",
    "DatabaseLockedError",
    "Document",
    "DuplicateKeyError",
    "Duration",
    "Edge",
    "GraphBatch",
    "ImportResult",
    "InternalError",
    "MemoryLimitError",
    "NanoDatetime",
    "NanoTime",
    "NanoTimedelta",
    "Path",
    "QueryError",
    "QuerySyntaxError",
    "QueryTimeoutError",
    "QueryTypeError",
    "RecordNotFoundError",
    "Result",
    "ResultSet",
    "SchemaError",
    "ScriptResult",
    "Stats",
    "StorageError",
    "TransactionContext",
    "TransactionError",
    "UnsupportedError",
    "ValidationError",
    "Vertex",
    "__version__",
    "create_database",
    "database_exists",
    "export_database",
    "export_to_csv",
    "jvm",
    "open_database",
    "restore_database",
]
