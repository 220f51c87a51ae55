"""Load generated Stack Overflow posts by LOAD CSV, from the API's JSON and from an XML dump, and check each graph.

(User)-[:ASKED]->(Question)-[:TAGGED]->(Tag)
(User)-[:PROVIDED]->(Answer)-[:ANSWERS]->(Question)
"""

import argparse
import csv
import re
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from xml.etree.ElementTree import iterparse

import arcadedb_embedded as arcadedb
from movielens.databases import create_afresh, step
from movielens.datasets import DEFAULT_SEED, HOME, positive
from stackexchange import files, synthetic
from stackexchange.graph import right_graph

SCRIPTS = Path(__file__).parent / "stackexchange"
DATA = HOME / "data" / "stackoverflow"

# The bulk loader's files, by label or type, with their headers.
NODES = {
    "Question": "id:ID(Question){id-type:long},title,score:int,created:datetime",
    "Answer": "id:ID(Answer){id-type:long},score:int,accepted:boolean",
    "User": "id:ID(User){id-type:long},name",
    "Tag": "name:ID(Tag)",
}
RELATIONSHIPS = {
    "ASKED": ":START_ID(User),:END_ID(Question)",
    "TAGGED": ":START_ID(Question),:END_ID(Tag)",
    "PROVIDED": ":START_ID(User),:END_ID(Answer)",
    "ANSWERS": ":START_ID(Answer),:END_ID(Question)",
}


def from_csv(db: arcadedb.Database) -> None:
    db.run_script(SCRIPTS / "constraints.cypher")
    db.run_script(SCRIPTS / "load_csv.cypher")


def from_json(db: arcadedb.Database) -> None:
    db.run_script(SCRIPTS / "constraints.cypher")
    db.run_script(SCRIPTS / "load_json.cypher")


def from_xml(db: arcadedb.Database) -> None:
    """Turn the dump into a CSV file for each label and type, and hand those to the bulk loader."""
    with ExitStack() as stack:
        writers = {}
        for name, header in (NODES | RELATIONSHIPS).items():
            file = stack.enter_context((DATA / f"bulk-{name}.csv").open("w", encoding="utf-8", newline=""))
            writers[name] = csv.writer(file)
            writers[name].writerow(header.split(","))
        for name, *cells in bulk_rows():
            writers[name].writerow(cells)
    db.import_graph(
        nodes=[f"{label}=bulk-{label}.csv" for label in NODES],
        relationships=[f"{kind}=bulk-{kind}.csv" for kind in RELATIONSHIPS],
    )
    db.run_script(SCRIPTS / "constraints.cypher")


def bulk_rows() -> Iterator[tuple[object, ...]]:
    """A label or type, and then the cells of one row of its file."""
    yield from (("User", user["Id"], user["DisplayName"]) for user in dump_rows("Users.xml"))
    yield from (("Tag", tag["TagName"]) for tag in dump_rows("Tags.xml"))
    accepted = set()  # a question comes before its answers
    for post in dump_rows("Posts.xml"):
        key, is_question = post["Id"], post["PostTypeId"] == "1"
        if is_question:
            accepted.add(post.get("AcceptedAnswerId"))
            yield "Question", key, post["Title"], post["Score"], post["CreationDate"] + "Z"
            # The bulk loader does not merge, so a repeated tag is dropped here.
            yield from (("TAGGED", key, tag) for tag in dict.fromkeys(re.findall("<(.+?)>", post["Tags"])))
        else:
            yield "Answer", key, post["Score"], str(key in accepted).lower()
            yield "ANSWERS", key, post["ParentId"]
        if "OwnerUserId" in post:
            yield "ASKED" if is_question else "PROVIDED", post["OwnerUserId"], key


def dump_rows(name: str) -> Iterator[dict[str, str]]:
    events = iterparse(DATA / name, events=["start"])
    _, root = next(events)
    for _, row in events:
        yield row.attrib
        root.clear()  # or the whole file would gather in memory


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--questions", type=positive, default=10_000, help="default: %(default)s")
    parser.add_argument("--seed", type=int, default=DEFAULT_SEED, help="default: %(default)s")
    args = parser.parse_args()

    with step(f"Generating {args.questions:,} questions in {DATA}"):
        questions = list(synthetic.questions(args.questions, args.seed))
        answers = list(synthetic.answers(args.questions, args.seed))
        DATA.mkdir(parents=True, exist_ok=True)
        files.write_questions(DATA / "questions.csv", questions)
        files.write_answers(DATA / "answers.csv", answers)
        files.write_api_response(DATA / "questions.json", questions, answers)
        files.write_dump(DATA, questions, answers)
        right = right_graph(questions, answers)

    for form, load in (("csv", from_csv), ("json", from_json), ("xml", from_xml)):
        with create_afresh(HOME / f"stackoverflow_{form}_db", import_dir=DATA) as db:
            with step(f"Loading from {form.upper()}"):
                load(db)
            right.check(db)
    print("\nAll three graphs are the same. Every answer is right.")


if __name__ == "__main__":
    main()
