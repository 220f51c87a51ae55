"""Generate questions and answers with the shape of Stack Overflow's. The same arguments give the same posts.

A few users and tags take most of the posts, some posts have lost their owner, and some questions repeat a tag.
"""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

FIRST_SECOND = 1_217_540_000
QUESTIONS_PER_USER, MOST_TAGS, OWNERLESS = 4, 60_000, 0.03
TOPICS = ("python", "c#", "neo4j", "c++", "node.js", "sql", ".net", "cypher", "go", "utf-8")
NAMES = ("Ada", "Björn", "O'Neil", "李雷", "Smith, J.", 'Al "Root" Diaz', "Зоя", "user")
TITLES = (
    "How do I sort a list in {}?",
    "Why is my {} loop so slow",
    "{}: strings, bytes, and commas",
    'What does "undefined" mean in {}?',
    "{} fails with:\nindex out of range",
    "Größe, mañana and 東京 are garbled in {} 😕",
    "Escaping <b> & C:\\temp\\ in {}",
)


class User(NamedTuple):
    id: int
    name: str


class Question(NamedTuple):
    id: int
    title: str
    score: int
    created: int
    owner: User | None
    tags: list[str]


class Answer(NamedTuple):
    id: int
    question: int
    score: int
    accepted: bool
    owner: User | None


def questions(count: int, seed: int) -> Iterator[Question]:
    """Each has one to five tags. Ids are multiples of ten, which leaves room for those of the answers."""
    rng = Random(seed)
    tags = [_tag(rank) for rank in range(min(count // 10 + len(TOPICS), MOST_TAGS))]
    for n in range(1, count + 1):
        # Ranks that are even on a logarithmic scale follow Zipf's law.
        chosen = [tags[int(len(tags) ** rng.random()) - 1] for _ in range(rng.randint(1, 5))]
        title = rng.choice(TITLES).format(chosen[0])
        yield Question(10 * n, title, _score(rng), FIRST_SECOND + 20 * n, _owner(rng, count), chosen)


def answers(count: int, seed: int) -> Iterator[Answer]:
    """Up to three for each of `count` questions, of which at most one is accepted."""
    rng = Random(f"answers {seed}")
    for question in range(10, 10 * count + 1, 10):
        accepted = rng.randint(1, 4)
        for n in range(1, rng.randint(0, 3) + 1):
            yield Answer(question + n, question, _score(rng), n == accepted, _owner(rng, count))


def _tag(rank: int) -> str:
    version, topic = divmod(rank, len(TOPICS))
    return f"{TOPICS[topic]}-{version}" if version else TOPICS[topic]


def _score(rng: Random) -> int:
    return int(rng.expovariate(0.2)) - 2


def _owner(rng: Random, count: int) -> User | None:
    if rng.random() < OWNERLESS:
        return None
    number = 1 + int(count / QUESTIONS_PER_USER * rng.random() ** 2)
    return User(number, f"{NAMES[number % len(NAMES)]} {number}")
