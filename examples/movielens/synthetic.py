"""Generate files with the shape of MovieLens, at any size.

As in GroupLens's files, a few users rate thousands of movies, a few movies take most of the ratings, nobody rates a
movie twice, and ratings are sorted by user and then by movie. Only one user's ratings are in memory at a time.
"""

from collections.abc import Iterator
from pathlib import Path
from random import Random

from .files import TABLES, csv_path, write_rows

# The catalogue grows along the power law that passes through GroupLens's small and large sets.
LARGE_RATINGS, LARGE_MOVIES, CATALOGUE_GROWTH = 33_800_000, 86_537, 0.3756
RATINGS_PER_USER = 102.4
RATINGS_PER_TAG = 20
FIRST_TIMESTAMP, LAST_TIMESTAMP, ACTIVE_SECONDS = 820_000_000, 1_690_000_000, 30_000_000

# Each score appears as often as its share of the ratings, in percent.
SCORES = [f"{(half + 1) / 2}" for half, share in enumerate((2, 3, 2, 6, 5, 19, 13, 26, 9, 15)) for _ in range(share)]
GENRES = ("Action", "Adventure", "Animation", "Comedy", "Crime", "Drama", "Horror", "Romance", "Sci-Fi", "Thriller")
ADJECTIVES = ("Silent", "Last", "Crimson", "Hollow", "Électrique", "Northern", "Paper", "Größte", "Seventh", "Idle")
NOUNS = ("Harbor", "Orchard", "Signal", "Mañana", "Lantern", "東京", "Witness", "Detour", "Winter's End", "Atlas")
TITLES = ("{} {}", "{} {}", "{} {}", "{} {}, The", 'A {} "{}"', "{}, {} & Co.")
TAGS = ("funny", "twist ending", "slow", "based on a book", "dark, but warm", '"so bad"', "film noir", "très beau")


def generate(folder: Path, ratings: int, seed: int) -> None:
    """Write the four files, with exactly `ratings` ratings. The same arguments give the same bytes."""
    rng = Random(seed)
    folder.mkdir(parents=True, exist_ok=True)
    count = round(LARGE_MOVIES * (ratings / LARGE_RATINGS) ** CATALOGUE_GROWTH)
    movies = [1, *sorted(rng.sample(range(2, 3 * count), count - 1))]
    write_rows(folder, "Movie", (_movie(rng, movie) for movie in movies))
    write_rows(folder, "Link", ((m, f"{rng.randrange(1, 3_000_000):07}", rng.randrange(2, 900_000)) for m in movies))

    urn = _popularity_urn(rng, movies)
    activity = _activity(rng, ratings, most=count // 3)
    with csv_path(folder, "Rating").open("w", encoding="utf-8", newline="") as file:
        file.write(",".join(TABLES["Rating"]) + "\n")
        for user, rated in enumerate(activity, 1):
            file.write(_ratings_of(rng, user, rated, urn))
    write_rows(folder, "Tag", _tags(rng, activity, urn))


def _movie(rng: Random, movie: int) -> tuple[int, str, str]:
    title = rng.choice(TITLES).format(rng.choice(ADJECTIVES), rng.choice(NOUNS))
    genres = "|".join(sorted(rng.sample(GENRES, rng.randint(1, 3)))) if rng.random() > 0.02 else "(no genres listed)"
    return movie, f"{title} ({rng.randint(1920, 2023)})", genres


def _popularity_urn(rng: Random, movies: list[int]) -> list[int]:
    """Repeat each movie by its Zipf-Mandelbrot weight: a uniform draw is much quicker than a weighted one."""
    ranked = rng.sample(movies, len(movies))
    urn: list[int] = []
    for rank, movie in enumerate(ranked):
        urn += [movie] * round(((len(ranked) + 150) / (rank + 150)) ** 1.5)
    return urn


def _activity(rng: Random, ratings: int, most: int) -> list[int]:
    """Split `ratings` among users, log-normally, giving each between one and `most`."""
    users = max(1, round(ratings / RATINGS_PER_USER))
    weights = [rng.lognormvariate(0, 1.4) for _ in range(users)]
    # Most of the queries start at user 1, whose share should not hang on the seed.
    weights[0] = sum(weights) / users
    scale = (ratings - users) / sum(weights)
    activity = [min(most, 1 + int(weight * scale)) for weight in weights]
    left = ratings - sum(activity)
    while left:
        user = rng.randrange(users)
        if activity[user] < most:
            activity[user] += 1
            left -= 1
    return activity


def _ratings_of(rng: Random, user: int, count: int, urn: list[int]) -> str:
    movies: set[int] = set()
    while len(movies) < count:
        movies.update(rng.choices(urn, k=count - len(movies)))
    joined = rng.randrange(FIRST_TIMESTAMP, LAST_TIMESTAMP - ACTIVE_SECONDS)
    times = rng.choices(range(joined, joined + ACTIVE_SECONDS), k=count)
    rows = zip(sorted(movies), rng.choices(SCORES, k=count), times, strict=True)
    return "".join([f"{user},{movie},{score},{time}\n" for movie, score, time in rows])


def _tags(rng: Random, activity: list[int], urn: list[int]) -> Iterator[tuple[int, int, str, int]]:
    for user, rated in enumerate(activity, 1):
        for movie in sorted(rng.choices(urn, k=round(rated / RATINGS_PER_TAG))):
            yield user, movie, rng.choice(TAGS), rng.randrange(FIRST_TIMESTAMP, LAST_TIMESTAMP)
