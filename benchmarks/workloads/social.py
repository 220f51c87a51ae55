"""A social network in the proportions of LDBC's, with the nine patterns of its LSQB benchmark, and some paths."""

import re
from pathlib import Path
from typing import Any

from . import CYPHER, KUZU_CYPHER, RELATIONAL, SQL, Question, Table, Workload


def _vertices(name: str, **options: Any) -> Table:
    return Table(name, f"{name}.csv", {"id": "LONG"}, "id", **options)


def _edges(name: str, source: str, label: str, target: str) -> Table:
    ends, merged = ((source, "src"), (target, "dst")), "Message" in (source, target)
    return Table(name, f"{name}.csv", {"src": "LONG", "dst": "LONG"}, ends=ends, label=label, redundant=merged)


TABLES = [
    *map(_vertices, ("Country", "City", "TagClass", "Tag", "Person", "Forum")),
    _vertices("Message", redundant=True),
    *(_vertices(name, parent="Message") for name in ("Post", "Comment")),
    _edges("partOf", "City", "IS_PART_OF", "Country"),
    _edges("hasType", "Tag", "HAS_TYPE", "TagClass"),
    _edges("livesIn", "Person", "IS_LOCATED_IN", "City"),
    _edges("knows", "Person", "KNOWS", "Person"),
    _edges("interest", "Person", "HAS_INTEREST", "Tag"),
    _edges("member", "Forum", "HAS_MEMBER", "Person"),
    _edges("holds", "Forum", "CONTAINER_OF", "Post"),
    *(
        table
        for kind in ("Post", "Comment", "Message")
        for table in (
            _edges(f"by{kind}", kind, "HAS_CREATOR", "Person"),
            _edges(f"tag{kind}", kind, "HAS_TAG", "Tag"),
            _edges(f"likes{kind}", "Person", "LIKES", kind),
            _edges(f"re{kind}", "Comment", "REPLY_OF", kind),
        )
    ),
]

BOTH = "WITH RECURSIVE k AS (SELECT src, dst FROM knows UNION ALL SELECT dst, src FROM knows)"
REPLY_TAGS = (
    "(t1:Tag)<-[:HAS_TAG|tagMessage]-(m:Message)<-[:REPLY_OF|reMessage]-(c:Comment)-[:HAS_TAG|tagComment]->(t2:Tag)"
)
REPLY_TAGS_JOINED = (
    "tagMessage a JOIN reMessage r ON r.dst = a.src JOIN tagComment b ON b.src = r.src WHERE a.dst <> b.dst"
)
KNOWS = "-[:KNOWS|knows]-"
INTERESTS = f"(p1:Person){KNOWS}(p2:Person){KNOWS}(p3:Person)-[:HAS_INTEREST|interest]->(:Tag)"
INTERESTS_JOINED = "k a JOIN k b ON b.src = a.dst JOIN interest i ON i.src = b.dst WHERE a.src <> b.dst"
TAGGED = "(:Tag)<-[:HAS_TAG|tagMessage]-(m:Message)-[:HAS_CREATOR|byMessage]->(:Person)"
LIKED, ANSWERED = "(m)<-[:LIKES|likesMessage]-(:Person)", "(m)<-[:REPLY_OF|reMessage]-(:Comment)"
TAGGED_JOINED = """tagMessage t JOIN byMessage b ON b.src = t.src
                   {0} likesMessage l ON l.dst = t.src {0} reMessage r ON r.dst = t.src"""
ONE = "(a:Person {id: <1>})"
REPLY_TAGS_IN_SQL = """{type: Tag, as: t1}<-HAS_TAG-{type: Message}<-REPLY_OF-{type: Comment, as: c}
                       -HAS_TAG->{type: Tag, as: t2, where: ($currentMatch <> $matched.t1)}"""
IN_SQL = {
    "LSQB 2": """{type: Person, as: a}-KNOWS-{type: Person, as: b},
                 {as: a}<-HAS_CREATOR-{type: Comment}-REPLY_OF->{type: Post}-HAS_CREATOR->{as: b}""",
    "LSQB 5": REPLY_TAGS_IN_SQL,
    "LSQB 6": """{type: Person, as: p1}.both('KNOWS'){type: Person}
                 .both('KNOWS'){type: Person, where: ($currentMatch <> $matched.p1)}.out('HAS_INTEREST'){type: Tag}""",
    "LSQB 7": """{type: Tag}<-HAS_TAG-{type: Message, as: m}-HAS_CREATOR->{type: Person},
                 {as: m}<-LIKES-{type: Person, optional: true}, {as: m}<-REPLY_OF-{type: Comment, optional: true}""",
    "LSQB 8": f"{REPLY_TAGS_IN_SQL}, NOT {{as: c}}-HAS_TAG->{{as: t1}}",
}
TWENTY = ", ".join(f"<{n}>" for n in range(2, 2000, 100))


def _question(name: str, cypher: str, relational: str, *others: str, columns: str = "n", **options: Any) -> Question:
    """A relationship is written as its type, a bar, and the table that Kuzu keeps it in. `others` suit Kuzu better."""
    ours, theirs = (re.sub(r":(\w+)\|(\w+)", rf":\{part}", cypher) for part in (1, 2))
    texts = {CYPHER: [ours], KUZU_CYPHER: others or [theirs], RELATIONAL: [relational]}
    if name in IN_SQL:
        texts[SQL] = [f"MATCH {IN_SQL[name]} RETURN count(*) AS n"]
    return Question(name, tuple(columns.split()), texts, **options)


def _count(name: str, pattern: str, joined: str) -> Question:
    return _question(name, f"MATCH {pattern} RETURN count(*) AS n", f"{BOTH} SELECT count(*) FROM {joined}")


def _reach(most: int) -> str:
    return f"""{BOTH}, reach(id, hops) AS (
                   SELECT id, 0 FROM Person WHERE id = <1>
                   UNION SELECT dst, hops + 1 FROM reach JOIN k ON src = id WHERE hops < {most})"""


QUESTIONS = [
    _count(
        "LSQB 1",
        """(:Country)<-[:IS_PART_OF|partOf]-(:City)<-[:IS_LOCATED_IN|livesIn]-(:Person)<-[:HAS_MEMBER|member]-(:Forum)
           -[:CONTAINER_OF|holds]->(:Post)<-[:REPLY_OF|rePost]-(:Comment)-[:HAS_TAG|tagComment]->(:Tag)
           -[:HAS_TYPE|hasType]->(:TagClass)""",
        """partOf p JOIN livesIn l ON l.dst = p.src JOIN member m ON m.dst = l.src JOIN holds h ON h.src = m.src
           JOIN rePost r ON r.dst = h.dst JOIN tagComment t ON t.src = r.src JOIN hasType y ON y.src = t.dst""",
    ),
    _count(
        "LSQB 2",
        f"""(a:Person){KNOWS}(b:Person),
            (a)<-[:HAS_CREATOR|byComment]-(:Comment)-[:REPLY_OF|rePost]->(:Post)-[:HAS_CREATOR|byPost]->(b)""",
        """byComment c JOIN rePost r ON r.src = c.src JOIN byPost p ON p.src = r.dst
           JOIN k ON k.src = c.dst AND k.dst = p.dst""",
    ),
    _count(
        "LSQB 3",
        "(x:Country) "
        + "".join(f"MATCH ({p}:Person)-[:IS_LOCATED_IN|livesIn]->(:City)-[:IS_PART_OF|partOf]->(x) " for p in "abc")
        + f"MATCH (a){KNOWS}(b){KNOWS}(c){KNOWS}(a)",
        "k ab JOIN k bc ON bc.src = ab.dst JOIN k ca ON ca.src = bc.dst AND ca.dst = ab.src "
        + "".join(
            f"JOIN livesIn l{p} ON l{p}.src = {p}.src JOIN partOf x{p} ON x{p}.src = l{p}.dst "
            for p in ("ab", "bc", "ca")
        )
        + "WHERE xab.dst = xbc.dst AND xbc.dst = xca.dst",
    ),
    _count("LSQB 4", f"{TAGGED}, {LIKED}, {ANSWERED}", TAGGED_JOINED.format("JOIN")),
    _count("LSQB 5", f"{REPLY_TAGS} WHERE t1 <> t2", REPLY_TAGS_JOINED),
    _count("LSQB 6", f"{INTERESTS} WHERE p1 <> p3", INTERESTS_JOINED),
    _count("LSQB 7", f"{TAGGED} OPTIONAL MATCH {LIKED} OPTIONAL MATCH {ANSWERED}", TAGGED_JOINED.format("LEFT JOIN")),
    _count(
        "LSQB 8",
        f"{REPLY_TAGS} WHERE NOT (c)-[:HAS_TAG|tagComment]->(t1) AND t1 <> t2",
        f"{REPLY_TAGS_JOINED} AND NOT EXISTS (SELECT 1 FROM tagComment x WHERE x.src = r.src AND x.dst = a.dst)",
    ),
    _count(
        "LSQB 9",
        f"{INTERESTS} WHERE NOT (p1){KNOWS}(p3) AND p1 <> p3",
        f"{INTERESTS_JOINED} AND NOT EXISTS (SELECT 1 FROM k x WHERE x.src = a.src AND x.dst = b.dst)",
    ),
    _question(
        "People within three hops",
        f"MATCH {ONE}-[:KNOWS|knows*1..3]-(b:Person) WHERE b <> a RETURN count(DISTINCT b) AS n",
        f"{_reach(3)} SELECT count(DISTINCT id) - 1 FROM reach",
        f"MATCH {ONE}-[:knows* SHORTEST 1..3]-(b:Person) RETURN count(*)",
    ),
    _question(
        "Paths of up to four hops",
        f"MATCH {ONE}-[:KNOWS|knows*1..4]->(:Person) RETURN count(*) AS n",
        """WITH RECURSIVE walk(id, hops) AS (SELECT dst, 1 FROM knows WHERE src = <1>
               UNION ALL SELECT dst, hops + 1 FROM walk JOIN knows ON src = id WHERE hops < 4)
           SELECT count(*) FROM walk""",
    ),
    _question(
        "Threads under one person's posts",
        f"MATCH {ONE}<-[:HAS_CREATOR|byPost]-(:Post)<-[:REPLY_OF|rePost]-(:Comment)"
        "<-[:REPLY_OF|reComment*0..20]-(:Comment) RETURN count(*) AS n",
        """WITH RECURSIVE thread(id) AS (SELECT r.src FROM byPost b JOIN rePost r ON r.dst = b.src WHERE b.dst = <1>
               UNION ALL SELECT src FROM thread JOIN reComment ON dst = id)
           SELECT count(*) FROM thread""",
    ),
    _question(
        "Shortest paths to twenty people",
        f"MATCH {ONE}, (b:Person) WHERE b.id IN [{TWENTY}] "
        "MATCH p = shortestPath((a)-[:KNOWS|knows*..6]-(b)) RETURN sum(length(p)) AS n",
        f"{_reach(6)} SELECT sum(hops) FROM (SELECT min(hops) AS hops FROM reach WHERE id IN ({TWENTY}) GROUP BY id)",
        f"MATCH {ONE}-[e:knows* SHORTEST 1..6]-(b:Person) WHERE b.id IN [{TWENTY}] RETURN sum(length(e))",
    ),
    _question(
        "Recommendation over three hops",
        f"""MATCH {ONE}-[:HAS_INTEREST|interest]->(:Tag)<-[:HAS_INTEREST|interest]-(o:Person)
                  -[:LIKES|likesPost]->(p:Post)
            WHERE o <> a RETURN p.id AS post, count(*) AS n ORDER BY n DESC LIMIT 10""",
        """SELECT l.dst, count(*) AS n FROM interest a JOIN interest b USING (dst) JOIN likesPost l ON l.src = b.src
           WHERE a.src = <1> AND b.src <> <1> GROUP BY l.dst ORDER BY n DESC LIMIT 10""",
        columns="post n",
        order_by="n",
    ),
]

CHURN = {
    CYPHER: [
        "MATCH (n) WHERE n.id % 20 = 0 SET n.seen = true",
        "MATCH (a)-[e]->(b) WHERE (a.id + b.id) % 20 = 0 SET e.seen = true",
        "MATCH (a)-[e]->(b) WHERE (a.id + b.id) % 20 = 1 DELETE e",
    ],
    RELATIONAL: [f"DELETE FROM {table.name} WHERE (src + dst) % 20 = 1" for table in TABLES if table.ends],
}
WORKLOAD = Workload(TABLES, QUESTIONS, ["id", "src", "dst"], CHURN)


def generate(folder: Path, size: int, seed: int) -> None:
    """`size` is a little under the number of edges. Popularity is skewed, and friends tend to be compatriots."""
    import numpy as np
    import pyarrow as pa
    from pyarrow import csv

    rng, scale = np.random.default_rng(seed), size / 17_000_000
    counts = {"Country": 111, "City": 1343, "TagClass": 71, "Tag": 16_080, "Person": max(2000, int(30_000 * scale))}
    counts |= {name: int(n * scale) for name, n in (("Forum", 110_000), ("Post", 1_240_000), ("Comment", 2_580_000))}
    ids = {name: np.arange(1, count + 1) for name, count in counts.items()}
    ids["Comment"] += counts["Post"]
    ids["Message"] = np.concatenate([ids["Post"], ids["Comment"]])

    def popular(name: str, count: int, skew: float) -> Any:
        weights = rng.lognormal(0, skew, len(ids[name]))
        weights[0] = 2 * weights.mean()  # the paths start at person 1, whose share should not hang on the seed
        return rng.choice(ids[name], count, p=weights / weights.sum())

    def each_to_one(source: str, target: str, skew: float) -> Any:
        return np.column_stack([ids[source], popular(target, len(ids[source]), skew)])

    def pairs(count: int, source: str, source_skew: float, target: str, target_skew: float) -> Any:
        ends = popular(source, int(count * scale), source_skew), popular(target, int(count * scale), target_skew)
        return np.unique(np.column_stack(ends), axis=0)

    edges = {
        "partOf": each_to_one("City", "Country", 1.5),
        "hasType": each_to_one("Tag", "TagClass", 1.5),
        "livesIn": each_to_one("Person", "City", 0.5),
        "interest": pairs(700_000, "Person", 0.5, "Tag", 1.5),
        "member": pairs(3_300_000, "Forum", 1, "Person", 0.7),
        "holds": each_to_one("Post", "Forum", 1)[:, ::-1],
        **{f"by{kind}": each_to_one(kind, "Person", 1) for kind in ("Post", "Comment")},
        "tagPost": pairs(820_000, "Post", 1, "Tag", 1.5),
        "tagComment": pairs(3_100_000, "Comment", 1, "Tag", 1.5),
        "likesPost": pairs(1_000_000, "Person", 1, "Post", 1.5),
        "likesComment": pairs(1_800_000, "Person", 1, "Comment", 1.5),
    }
    replies, to_post = each_to_one("Comment", "Post", 1.2), rng.random(counts["Comment"]) < 0.5
    to_post[0] = True
    earlier = np.maximum(ids["Comment"] - rng.integers(1, 1000, counts["Comment"]), ids["Comment"][0])
    edges["rePost"], edges["reComment"] = replies[to_post], np.column_stack([ids["Comment"], earlier])[~to_post]

    people = popular("Person", 2 * int(500_000 * scale), 0.9)
    country = edges["partOf"][edges["livesIn"][people - 1, 1] - 1, 1]
    people = people[np.argsort(np.where(rng.random(len(people)) < 0.4, country, 0), kind="stable")]
    friends = np.unique(np.sort(people.reshape(-1, 2), axis=1), axis=0)
    edges["knows"] = friends[friends[:, 0] < friends[:, 1]]

    for prefix in ("by", "tag", "likes", "re"):
        edges[f"{prefix}Message"] = np.concatenate([edges[f"{prefix}Post"], edges[f"{prefix}Comment"]])
    for table in TABLES:
        cells = [np.ascontiguousarray(end) for end in edges[table.name].T] if table.ends else [ids[table.name]]
        csv.write_csv(pa.table(cells, list(table.columns)), folder / table.file)
