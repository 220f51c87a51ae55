"""The figures that ArcadeDB's own example gives for GroupLens's small set, after blanking.

They are a second check, on the blanking and on `answers` as much as on the database.
"""

from .checking import Answer

# A query's first row starts with these values.
FIRST_ROWS: dict[str, tuple[object, ...]] = {
    "users": (610,),
    "movies": (9_742,),
    "RATED edges": (97_823,),
    "TAGGED edges": (3_436,),
    "Action movies": (1_796,),
    "Q3": (414, 2_619),
    "Q4": (356, "Forrest Gump (1994)", 315),
    "Q5": (296, "Pulp Fiction (1994)", 170),
}
SIZES = {"Q1": 222, "Q2": 118, "Q6": 14_990, "Q7": 478, "Q8": 10, "Q9": 187, "Q10": 602}


def is_small_set(results: dict[str, Answer]) -> bool:
    """Tell the set by two counts that blanking cannot change, since --data-dir may hold anything."""
    return all(tuple(results[name].head[0]) == FIRST_ROWS[name] for name in ("users", "movies"))


def check(results: dict[str, Answer]) -> None:
    wrong = [name for name, size in SIZES.items() if results[name].size != size]
    for name, start in FIRST_ROWS.items():
        if [tuple(row[: len(start)]) for row in results[name].head[:1]] != [start]:
            wrong.append(name)
    if wrong:
        raise SystemExit(f"These differ from the figures published for the small set: {', '.join(wrong)}")
    print(f"All {len(SIZES) + len(FIRST_ROWS)} figures published for the small set match.")
