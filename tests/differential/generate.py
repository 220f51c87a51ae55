"""Seeded random data and SQL. A template's <name> is replaced by a random template of that name."""

import json
import random
import re
from typing import Any

# What is never generated, and why. The templates' comments refer to these by name.
LEFT_OUT = {
    "width": "Integers here have 64 bits and do not wrap, so numbers stay small and shifts short.",
    "roots": "sqrt() and pow() of an integer are not truncated here.",
    "single": "The JVM reads a float literal in single precision, so floats are quarters, exact in both.",
    "unlike": "Values of unlike kinds have no order here, and text beside a number is read as one.",
    "emoji": "A character outside the basic plane counts as one here.",
    "null text": "concat() skips null here, and replace() of null is null; the JVM gives 'null' and its argument.",
    "null sign": "The negation of null is null here, not 0, and pow() and precision() of null are null, not errors.",
    "order": "The order of rows without ORDER BY, of a vertex's edges and of a map's keys is promised by neither.",
    "java": "Durations, binary data and JSON arrays are Python's values here and Java's objects there.",
    "time sums": "A time plus a number or a duration is a time here, and a duration or an error there.",
    "ranges": "A range that starts at or past a list's end is empty here, and null or the last item there.",
    "list minus list": "It removes the items here, and does nothing there.",
    "parentheses": "The JVM ignores a pattern's where: ((…)), and reads x IN (list) as x IN [list].",
    "item filter": "In the JVM list[@this > 1] is always empty, and @this is not the item inside MATCH or if().",
    "lazy lists": "The JVM's unionall() is an iterator that + and - mistake for text, and that fails on null items.",
}

WORDS = ["", "a", "ab", "Ab", "abc", "b", "ba", "bab", "b a", " c ", "é", "7", "10", "a,b", "a%"]
TAGS = ["red", "old", "big", "dry"]

# Of each name, the templates that end the recursion, and those that go on.
TERMS: dict[str, tuple[list[str], list[str]]] = {
    "int": (
        ["id", "n", "k", "loose", "<digit>", "<digit>", "attrs.p", "nums[<small>]"],
        [
            *(f"(<int> {op} <int>)" for op in ("+", "-", "*", "&", "|", "^")),
            *("(<int> % <positive>)", "(<int> << <small>)", "(<int> >> <small>)", "abs(<int>)"),  # width
            *("<text>.length()", "<list>.size()", "<text>.indexOf(<word>)", "<text>.lastIndexOf(<word>)"),
            *("first(<ints>)", "last(<ints>)", "<ints>[<small>]", "max(<int>, <int>)", "min(<int>, <int>)"),
            *("sum(<int>, <int>)", "coalesce(<int>, <int>)", "ifnull(<int>, <int>, <int>)"),
            *("if((<test>), <int>, <int>)", "(<float>).asInteger()", "strcmpci(<text>, <text>)", "attrs.size()"),
            *("pow(id, 2)", "(CASE WHEN <test> THEN <int> ELSE <int> END)"),  # roots, null sign
        ],
    ),
    "float": (
        ["x", "x", "<quarter>"],  # single
        [
            *("(<float> + <int>)", "(<float> - <float>)", "(<float> * <int>)", "(<float> / 4)", "abs(<float>)"),
            *("(<int>).asDouble()", "max(<float>, <float>)", "ifnull(<float>, <float>)"),
        ],
    ),
    "number": (["<int>", "<int>", "<float>"], ["(<int> / <positive>)", "avg(<int>, <int>)", "price", "sqrt(x)"]),
    "text": (
        ["s", "s", "t", "<word>", "attrs.q"],  # emoji
        [
            *(f"<text>.{name}()" for name in ("toUpperCase", "toLowerCase", "trim", "normalize")),
            *(f"<text>.{name}(<digit>)" for name in ("left", "right", "substring", "charAt")),
            *(f"<text>.{name}(<text>)" for name in ("append", "prefix", "trimPrefix", "trimSuffix", "ifempty")),
            *("<text>.substring(<digit>, <digit>)", "<text>.ifnull('x').replace(<word>, <word>)"),  # null text
            *("(<text> + <text>)", "('#' + <int>)", "(<int>).asString()", "(<float>).asString()", "<texts>.join('-')"),
            *("first(<texts>)", "<texts>[<small>]", "coalesce(<text>, <text>)", "max(<text>, <text>)", "@type"),
            *("format('%s:%3d', <text>, <int>)", "<time>.format('yyyy/MM/dd HH')", "day.format('MMM d, yy')"),
            *("<text>.hash('MD5')", "encode(<text>, 'base64')", "day.asString()", "<time>.asString()", "n.type()"),
        ],
    ),
    "time": (["at"], ["date('<day>', 'yyyy-MM-dd')", "date('<day> 10:30:00').precision('hour')"]),  # time sums, java
    "ints": (
        ["nums", "nums", "[<digit>, <digit>]"],
        [
            *("<ints>.sort()", "<ints>.sort(false)", "<ints>.remove(<digit>)", "<ints>.removeAll(<digit>)"),
            *(
                "(<ints> || <ints>).asList()",
                "unionall(nums, nums).asList()",  # parentheses, lazy lists
                "list(<int>, <ints>)",
                "[<int>, <int>, 1][0..2]",
            ),  # ranges
            *("(<ints>.asList() + <digit>).asList()", "(<ints>.asList() - <digit>).asList()"),  # list minus list
        ],
    ),
    "texts": (["tags", "tags", "[<tag>, <tag>]"], ["<text>.split(',')", "<texts>.sort()", "<texts>.transform('trim')"]),
    "list": (["<ints>", "<texts>"], []),
    "value": (
        ["<int>", "<number>", "<text>", "<text>", "<list>", "flag", "day", "<time>", "price", "attrs", "missing"],
        [
            *("<list>.asSet()", "difference(<ints>, <ints>)", "intersect(<ints>, <ints>).sort()", "set(<int>, <int>)"),
            *("attrs.keys()", "map('a', <int>, 'b', <text>)", "{'a': <int>}", "(<test>)", "<text>.asBoolean()"),
            *("<time>.asLong()", "(price * <int>)", "(price + <int>)", "attrs.include('p')", "<text>.asList()"),
        ],
    ),
    "test": (
        [
            *("<int> <compare> <int>", "<number> <compare> <number>", "<text> <compare> <text>"),  # unlike
            *("n <compare> <digit>", "s <compare> <word>", "id <compare> <digit>", "k = <small>", "flag = <bool>"),
            *("day <compare> '<day>'", "at <compare> '<day> 12:00:00'", "<time> <compare> <time>", "<int> <=> <int>"),
            *("<int> BETWEEN <digit> AND <digit>", "s BETWEEN <word> AND <word>", "<int> <not>IN <ints>"),
            *("<text> <not>IN [<word>, <word>]", "<property> IS <not>NULL", "<property> IS <not>DEFINED"),
            *("<text> <not>LIKE <pattern>", "<text> <not>ILIKE <pattern>", "<text> MATCHES '[ab]+'"),
            *("<texts> CONTAINS <tag>", "<ints> CONTAINS <int>"),
            *("<texts> CONTAINSALL [<tag>, <tag>]", "<ints> CONTAINSANY <ints>", "<text> CONTAINSTEXT <word>"),
            *("attrs CONTAINSKEY 'p'", "attrs CONTAINSVALUE <digit>"),
        ],
        ["(<test> AND <test>)", "(<test> OR <test>)", "NOT (<test>)"],
    ),
    "aggregate": (
        [
            *("count(*)", "count(<value>)", "count(DISTINCT <key>)", "sum(<int>)", "sum(<float>)", "sum(price)"),
            *(f"{name}({of})" for name in ("min", "max") for of in ("<int>", "<text>", "<float>", "day", "nums")),
            *(f"{name}({of})" for name in ("avg", "median", "variance", "stddev") for of in ("<int>", "x", "nums")),
            *("sum(nums)", "percentile(<int>, 0.25)", "percentile(x, 0.5, 0.75)", "set(<int>)", "set(tags)"),
            *("list(<int>).sort()", "mode(<int>).sort()", "unionall(tags).sort()", "symmetricDifference(k)"),  # order
            *("bool_and(flag)", "bool_or((<test>))", "max(<int>) - min(<int>)", "concat(id).length()"),  # null text
        ],
        [],
    ),
    "key": (["k", "n", "s", "flag", "day", "tags", "loose"], ["id % 3", "s.length()", "t.left(1)"]),
    "property": (["n", "x", "s", "t", "flag", "day", "tags", "loose", "missing"], []),
    "scalar": (["n", "x", "s", "flag", "day", "at", "price", "missing"], []),
    "where": (["", " WHERE <test>", " WHERE <test>"], []),
    "assignment": (
        [
            *("n = <int>", "x = <float>", "t = <text>", "fresh = <value>", "tags = <texts>", "loose = null"),
            *("k += <digit>", "k *= 2", "n = <digit>, k = <digit>"),
        ],
        [],
    ),
    "step": (["out", "in", "both"], []),
    "edge": (["", "'Near'", "'Likes'", "'Near', 'Likes'"], []),
    "compare": (["=", "<>", "<", "<=", ">", ">="], []),
    "not": (["", "NOT "], []),
    "desc": (["", " DESC"], []),
    "bool": (["true", "false"], []),
    "digit": ([str(n) for n in range(10)], []),
    "small": (["0", "1", "2"], []),
    "positive": (["1", "2", "3", "7"], []),
    "quarter": ([str(n / 4) for n in range(1, 24)], []),
    "word": ([f"'{word}'" for word in WORDS], []),
    "tag": ([f"'{tag}'" for tag in TAGS], []),
    "pattern": (["'a%'", "'%b'", "'%a%'", "'?b%'", "'%'", "'ab'", "'?'"], []),
    "day": (["2023-12-31", "2024-02-29", "2024-03-01", "1969-07-20"], []),
}

QUERIES = [
    "SELECT id, <value> AS a FROM Item",
    "SELECT id, <value> AS a, <value> AS b FROM Item<where>",
    "SELECT id FROM Item WHERE <test>",
    "SELECT FROM Item WHERE <test> AND <test>",
    "SELECT DISTINCT <key> AS a FROM Item<where>",
    "SELECT <aggregate> AS a FROM Item<where>",
    "SELECT <key> AS g, <aggregate> AS a, <aggregate> AS b FROM Item<where> GROUP BY g",
    "SELECT id, <int> AS a FROM Item<where> ORDER BY a<desc>, id<desc> SKIP <small> LIMIT <positive>",
    "SELECT id FROM Item<where> ORDER BY <scalar><desc>, id",
    "SELECT k, count(*) AS c FROM Item<where> GROUP BY k ORDER BY c<desc>, k<desc>",
    "SELECT id, tags FROM Item<where> UNWIND tags",
    "SELECT id, $v AS a FROM Item LET $v = <int> WHERE $v <compare> <digit>",
    "SELECT id FROM Item WHERE <ints> CONTAINS (@this > <digit>)",  # item filter
    "SELECT id FROM Item WHERE sum(nums) <compare> <digit>",
    "SELECT <aggregate> AS a FROM (SELECT FROM Item<where>)<where>",
    "SELECT id FROM Item WHERE id <not>IN (SELECT k FROM Item<where>)",
    "SELECT id, $o.size() AS a FROM Item LET $o = (SELECT FROM Item WHERE k = $parent.$current.k AND <test>)",
    "SELECT id, <step>(<edge>).id.sort() AS a, <step>E(<edge>).size() AS b FROM Item<where>",
    "SELECT id, sum(<step>E(<edge>).w) AS a FROM Item<where> GROUP BY id",
    "SELECT id FROM Item WHERE <step>(<edge>).k CONTAINS <small>",
    "SELECT id FROM (SELECT expand(<step>(<edge>)) FROM Item<where>)<where>",
    "MATCH {type: Item, as: a, where: (id >= 0 AND <test>)}.out(<edge>){as: b} RETURN a.id AS a, b.id AS b",
    "MATCH {type: Item, as: a}.in(<edge>){as: b, where: (id >= 0 AND <test>)}.out('Near'){as: c}"
    " RETURN DISTINCT a.id AS a, c.k AS c",
    "MATCH {type: Item, as: a}.outE(<edge>){as: e, where: (w > <small>)}.inV(){as: b}"
    " RETURN b.k AS k, sum(e.w) AS w GROUP BY k",
    "MATCH {type: Item, as: a, where: (id >= 0 AND <test>)}-Likes->{as: b, optional: true} RETURN a.id AS a, b.id AS b",
    "UPDATE Item SET <assignment><where>; SELECT FROM Item",
    "UPDATE Item SET n = <int><where>; SELECT id FROM Item WHERE n <compare> <digit>",
    "UPDATE Item REMOVE <property><where>; SELECT FROM Item",
    "DELETE FROM Item WHERE <test>; SELECT id, both().size() AS a FROM Item",
]

DECLARED = "id INTEGER, n INTEGER, x DOUBLE, s STRING, flag BOOLEAN, day DATE, at DATETIME, price DECIMAL, tags LIST"


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)

    def fill(self, template: str, depth: int) -> str:
        def term(match: re.Match[str]) -> str:
            last, further = TERMS[match[1]]
            goes_on = further and depth > 0 and self.random.random() < 0.5
            return self.fill(self.random.choice(further if goes_on else last), depth - bool(goes_on))

        return re.sub(r"<([a-z]+)>", term, template)

    def record(self, number: int) -> dict[str, Any]:
        choice, below = self.random.choice, self.random.randrange
        optional = {
            "n": below(-3, 10),
            "loose": below(5),
            "x": below(-8, 24) / 4,
            "s": choice(WORDS),
            "t": choice(WORDS),
            "flag": choice([True, False]),
            "day": self.fill("<day>", 0),
            "at": self.fill("<day> 1<digit>:30:0<small>", 0),
            "price": f"{below(10)}.{below(100):02}",
            "tags": self.random.choices(TAGS, k=below(4)),
            "nums": self.random.choices(range(10), k=below(5)),
            "attrs": choice([{"p": below(10), "q": choice(WORDS)}, {"p": below(10)}, {"q": choice(WORDS)}]),
        }
        present = {name: value if below(10) else None for name, value in optional.items() if below(10)}
        return {"id": number, "k": below(3), **present}

    def setup(self, records: int) -> list[str]:
        statements = ["CREATE VERTEX TYPE Item", "CREATE EDGE TYPE Near", "CREATE EDGE TYPE Likes"]
        statements += [f"CREATE PROPERTY Item.{each}" for each in DECLARED.split(", ")]
        indexed = self.random.sample(["id", "n", "s", "day"], self.random.randrange(4))
        statements += [f"CREATE INDEX ON Item ({name}) NOTUNIQUE" for name in indexed]
        statements += [
            f"INSERT INTO Item CONTENT {json.dumps(self.record(n), ensure_ascii=False)}" for n in range(records)
        ]
        for _ in range(2 * records):
            source, target = (f"(SELECT FROM Item WHERE id = {n})" for n in self.random.sample(range(records), 2))
            kind = self.random.choice(["Near", "Likes"])
            statements.append(f"CREATE EDGE {kind} FROM {source} TO {target} SET w = {self.random.randrange(5)}")
        return statements

    def case(self) -> dict[str, Any]:
        sql = self.fill(self.random.choice(QUERIES), self.random.randrange(1, 4))
        return {"sql": sql, "language": "sqlscript" if "; " in sql else "sql", "ordered": "ORDER BY" in sql}

    def topic(self, queries: int) -> dict[str, Any]:
        return {"setup": self.setup(25), "cases": [self.case() for _ in range(queries)]}
