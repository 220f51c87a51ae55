"""The graph that generated posts should become."""

from datetime import datetime, timezone

from graphs import Graph

from .synthetic import Answer, Question, User


def right_graph(questions: list[Question], answers: list[Answer]) -> Graph:
    graph = Graph()

    def own(user: User | None, kind: str, post: str) -> None:
        if user:
            graph.link(graph.node("User", id=user.id, name=user.name), kind, post)

    nodes = {}
    for q in questions:
        created = datetime.fromtimestamp(q.created, timezone.utc)
        nodes[q.id] = graph.node("Question", id=q.id, title=q.title, score=q.score, created=created)
        own(q.owner, "ASKED", nodes[q.id])
        for tag in q.tags:
            graph.link(nodes[q.id], "TAGGED", graph.node("Tag", name=tag))
    for a in answers:
        answer = graph.node("Answer", id=a.id, score=a.score, accepted=a.accepted)
        own(a.owner, "PROVIDED", answer)
        graph.link(answer, "ANSWERS", nodes[a.question])
    return graph
