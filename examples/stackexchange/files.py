"""Write generated posts as CSV, as the Stack Exchange API's JSON, and as the XML of the data dump."""

import csv
import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime, timezone
from pathlib import Path
from typing import Any
from xml.sax.saxutils import quoteattr

from .synthetic import Answer, Question, User

NOBODY = (None, None)


def write_csv(path: Path, header: str, rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(header + "\n")
        csv.writer(file, lineterminator="\n").writerows(rows)


def write_questions(path: Path, questions: Iterable[Question]) -> None:
    rows = ((q.id, q.title, q.score, q.created, *(q.owner or NOBODY), ";".join(q.tags)) for q in questions)
    write_csv(path, "question_id,title,score,creation_date,owner_id,owner_name,tags", rows)


def write_answers(path: Path, answers: Iterable[Answer]) -> None:
    rows = ((a.id, a.question, a.score, str(a.accepted).lower(), *(a.owner or NOBODY)) for a in answers)
    write_csv(path, "answer_id,question_id,score,is_accepted,owner_id,owner_name", rows)


def write_api_response(path: Path, questions: list[Question], answers: list[Answer]) -> None:
    """As in the API, a question without answers has no such key, and an owner who is gone has no id."""
    threads = defaultdict(list)
    for a in answers:
        threads[a.question].append({"answer_id": a.id, "score": a.score, "is_accepted": a.accepted} | _owner(a.owner))
    items = [
        {"question_id": q.id, "title": q.title, "score": q.score, "creation_date": q.created, "tags": q.tags}
        | _owner(q.owner)
        | ({"answers": threads[q.id]} if q.id in threads else {})
        for q in questions
    ]
    path.write_text(json.dumps({"items": items, "has_more": False}, ensure_ascii=False), encoding="utf-8")


def _owner(user: User | None) -> dict[str, Any]:
    return {"owner": {"user_id": user.id, "display_name": user.name} if user else {"user_type": "does_not_exist"}}


def write_dump(folder: Path, questions: list[Question], answers: list[Answer]) -> None:
    """Posts.xml, Users.xml and Tags.xml."""
    accepted = {a.question: a.id for a in answers if a.accepted}
    posts = [
        _post(q, PostTypeId=1, AcceptedAnswerId=accepted.get(q.id), Title=q.title, Tags=f"<{'><'.join(q.tags)}>")
        | {"CreationDate": f"{datetime.fromtimestamp(q.created, timezone.utc):%Y-%m-%dT%H:%M:%S}.000"}
        for q in questions
    ]
    posts += [_post(a, PostTypeId=2, ParentId=a.question) for a in answers]
    users = sorted({post.owner for post in (*questions, *answers) if post.owner})
    tags = sorted({tag for q in questions for tag in q.tags})
    _write_table(folder, "Posts", sorted(posts, key=lambda post: post["Id"]))
    _write_table(folder, "Users", ({"Id": user.id, "DisplayName": user.name} for user in users))
    _write_table(folder, "Tags", ({"Id": n, "TagName": tag} for n, tag in enumerate(tags, 1)))


def _post(post: Question | Answer, **more: object) -> dict[str, Any]:
    return {"Id": post.id, "Score": post.score, "OwnerUserId": post.owner and post.owner.id, **more}


def _write_table(folder: Path, name: str, rows: Iterable[dict[str, Any]]) -> None:
    with (folder / f"{name}.xml").open("w", encoding="utf-8") as file:
        file.write(f'<?xml version="1.0" encoding="utf-8"?>\n<{name.lower()}>\n')
        for row in rows:
            attributes = " ".join(f"{key}={quoteattr(str(value))}" for key, value in row.items() if value is not None)
            file.write(f"  <row {attributes} />\n")
        file.write(f"</{name.lower()}>\n")
