"""The command line of ``import``, which also takes those of ArcadeDB's importer and of neo4j-admin."""

from __future__ import annotations

import argparse
import re
from collections.abc import Iterator

from .arguments import Parser, names
from .messages import tell

_DESCRIPTION = """Loads files, all or nothing, and makes the database if it is missing. A SOURCE
is a path, a pattern, a URL, or - for standard input, in any format that the
importer knows. A table becomes documents unless a vertex or edge type is named.

Any other option is a setting of the importer: --delimiter ';', --on-row-error
skip, --rejects-file bad.csv, --encoding windows-1252, --date-format dd/MM/yyyy.
ArcadeDB's spelling, such as -url and -documentType, works too."""

_EXAMPLES = (
    "import movies.db 'tags-*.csv.gz' --document-type Tag",
    "import movies.db movies.csv --vertex-type Movie --key movieId",
    "import movies.db ratings.csv --edge-type RATED --from User:userId --to Movie:movieId --on-missing create",
    "import copy.db movies.jsonl.tgz",
    "import graph.db --nodes Movie=header.csv,movies.csv --relationships ACTED_IN=roles.csv",
    "import --preview unknown.txt",
)

_SWITCH = re.compile(r"--?([A-Za-z][\w-]*)(?::([^=]+))?(?:=(.*))?", re.DOTALL)
_OTHER_NAMES = {
    "into": "database",
    "processors": "threads",
    "type": "documenttype",
    "ignoremissingnodes": "skipbadrelationships",
    "ignoreduplicatenodes": "skipduplicatenodes",
}


# Options of neo4j-admin. The first two kinds tune how it goes about an import, or ask for what happens here anyway.
_TUNING_FLAGS = ("verbose", "force", "multilinefields", "highio", "highparallelio", "cacheonheap")
_TUNING_VALUES = ("maxmemory", "maxoffheapmemory", "readbuffersize", "format", "mode", "additionalconfig")
_IGNORED_FLAGS = (
    *("trimstrings", "ignoreemptystrings", "ignoreextracolumns", "normalizetypes", "legacystylequoting"),
    *("strict", "autoskipsubsequentheaders", "skipbadentrieslogging"),
)
_NEO4J_FLAGS = (*_TUNING_FLAGS, *_IGNORED_FLAGS, "overwritedestination")


def _parser() -> Parser:
    usage = "arcadedb import [options] DATABASE [SOURCE ...]"
    parser = Parser("import", "importing.load", _DESCRIPTION, *_EXAMPLES, usage=usage)
    parser.add_argument("sources", nargs="*", help=argparse.SUPPRESS)
    parser.add_argument("--database", help=argparse.SUPPRESS)
    parser.add_argument("--preview", action="store_true", help="show how the sources would be read; needs no DATABASE")
    parser.add_argument("--json", action="store_true", help="print the report as JSON")
    add = parser.add_argument_group("tables").add_argument
    add("--document-type", metavar="TYPE", help="by default Document")
    add("--vertex-type", metavar="TYPE", help="load the rows as vertices")
    add("--edge-type", metavar="TYPE", help="load the rows as edges")
    add("--from", dest="from_", type=_end, metavar="TYPE:COLUMN[:PROPERTY]", help="the vertex that an edge leaves")
    add("--to", type=_end, metavar="TYPE:COLUMN[:PROPERTY]", help="the vertex that it enters")
    add("--on-missing", choices=("error", "skip", "create"), help="when no vertex has an end's key")
    add("--key", type=names, metavar="A,B", help="the columns that identify a record")
    add("--on-existing", choices=("error", "skip", "update", "replace"), help="when a key is taken")
    add("--columns", type=_pairs, metavar="A,B=NAME", help="store only these, perhaps under another name")
    add("--types", type=_pairs, metavar="A=TYPE,B=TYPE", help="declare properties, as in zip=STRING")
    add = parser.add_argument_group("files with Neo4j's headers").add_argument
    add("--nodes", action="append", metavar="[LABELS=]FILES", help="may be repeated")
    add("--relationships", action="append", metavar="[TYPE=]FILES", help="may be repeated")
    add("--array-delimiter", metavar="CHARACTER", help="by default ;")
    add("--id-type", type=str.lower, metavar="string|integer", help="by default string")
    add("--skip-bad-relationships", action="store_true", help="leave out those that lack an end")
    add("--skip-duplicate-nodes", action="store_true", help="keep the first node with an id")
    add("--report-file", metavar="FILE", help="gets a line for each row left out")
    add = parser.add_argument_group("files with PGX's headers").add_argument
    add("--pgx-vertices", action="append", metavar="FILE", help="may be repeated")
    add("--pgx-edges", action="append", metavar="FILE", help="may be repeated")
    parser.add_opening()
    return parser


def _end(text: str) -> tuple[str, ...]:
    parts = tuple(text.split(":" if ":" in text else "."))
    if len(parts) not in (2, 3) or not all(parts):
        raise argparse.ArgumentTypeError(f"expected TYPE:COLUMN or TYPE:COLUMN:PROPERTY, not {text}")
    return parts


def _pairs(text: str) -> dict[str, str]:
    return {
        first.strip(): second.strip() or first.strip() for first, _, second in (p.partition("=") for p in names(text))
    }


def _plain(name: str) -> str:
    return name.replace("-", "").replace("_", "").lower()


def _with_files(arguments: list[str]) -> Iterator[str]:
    """Reads the arguments in each @file, as neo4j-admin does."""
    import shlex

    for before, argument in zip(["", *arguments], arguments, strict=False):
        if argument.startswith("@") and (not _SWITCH.fullmatch(before) or "=" in before):
            with open(argument[1:], encoding="utf-8-sig") as file:
                words = shlex.shlex(file.read(), posix=True)
            words.whitespace_split, words.escape = True, ""
            yield from words
        else:
            yield argument


def parse_import(arguments: list[str]) -> argparse.Namespace:
    """Sorts the options, however they are spelled, into the parser's own and the importer's settings."""
    parser, own, settings = _parser(), [], {}
    known = {_plain(option): (option, action) for action in parser._actions for option in action.option_strings}
    try:
        left = [*_with_files(arguments)][::-1]
    except ValueError as error:
        parser.error(f"a file of arguments cannot be read: {error}")
    while left:
        if not (switch := _SWITCH.fullmatch(argument := left.pop())):
            own.append(argument)
            continue
        name, labels, given = _OTHER_NAMES.get(_plain(switch[1]), _plain(switch[1])), switch[2], switch[3]
        option, action = known.get(name, ("", None))
        is_flag = name in _NEO4J_FLAGS or (action is not None and action.nargs == 0)
        if (
            given is None
            and left
            and (left[-1].lower() in ("true", "false") or not (is_flag or _SWITCH.fullmatch(left[-1])))
        ):
            given = left.pop()
        if action is None:
            settings[switch[1].replace("-", "").replace("_", "")] = "true" if given is None else given
        elif not is_flag:
            own.append(option if given is None else f"{option}={f'{labels}=' if labels else ''}{given}")
        elif given is None or given.lower() == "true":
            own.append(option)
        elif given.lower() != "false":
            parser.error(f"{option} is true or false, not {given}")
    options = parser.parse_intermixed_args(own)
    options.settings = settings
    if options.nodes or options.relationships:
        _settle_neo4j(parser, options)
    _settle_operands(parser, options)
    return options


def _settle_neo4j(parser: Parser, options: argparse.Namespace) -> None:
    if options.sources[:1] in (["full"], ["incremental"]) and (len(options.sources) > 1 or options.database):
        del options.sources[0]
    for spelled, given in [*options.settings.items()]:
        name = spelled.lower()
        if name in ("delimiter", "quote"):
            options.settings[name] = options.settings.pop(spelled)
            continue
        del options.settings[spelled]
        if name == "overwritedestination":
            options.wants_new = given.lower() == "true"
        elif name == "inputencoding" and _plain(given) == "utf8":
            continue
        elif name in (*_IGNORED_FLAGS, "badtolerance"):
            tell(f"warning: the option {spelled} has no effect here")
        elif name not in _TUNING_FLAGS + _TUNING_VALUES:
            parser.error(f"the option {spelled} does not go with --nodes and --relationships")


def _settle_operands(parser: Parser, options: argparse.Namespace) -> None:
    if options.database is None and not options.preview:
        if not options.sources:
            parser.error("name the database's folder, and then what to import")
        options.database = options.sources.pop(0)
    for name in [name for name in options.settings if name.lower() == "url"]:
        options.sources.append(options.settings.pop(name))
    neo4j, pgx = options.nodes or options.relationships, options.pgx_vertices or options.pgx_edges
    named = any(name.lower() in ("documents", "vertices", "edges") for name in options.settings)
    of_tables = ("document_type", "vertex_type", "edge_type", "from_", "to", "key", "on_existing", "columns", "types")
    tables = options.sources or options.preview or any(getattr(options, name) for name in of_tables)
    of_neo4j = ("array_delimiter", "id_type", "skip_bad_relationships", "skip_duplicate_nodes", "report_file")
    if (neo4j and (pgx or tables or options.on_missing)) or (pgx and (tables or options.settings)):
        parser.error("files with Neo4j's or PGX's headers go with no SOURCE, and with no options for other tables")
    elif not neo4j and any(getattr(options, name) for name in of_neo4j):
        parser.error("the options for Neo4j's headers need --nodes or --relationships")
    elif not (neo4j or pgx or options.sources or (named and not options.preview)):
        parser.error("name what to import after the database's folder: a path, a URL, or - for standard input")
    elif (options.from_ or options.to or (options.on_missing and not pgx)) and not (
        options.from_ and options.to and options.edge_type and options.sources
    ):
        parser.error("edges need a SOURCE, --edge-type, --from and --to")
