"""One wide table, for scans, filters, groupings, sorts and bulk writes."""

from pathlib import Path

from . import CYPHER, RELATIONAL, SQL, Question, Table, Workload

COLUMNS = {"id": "LONG", "customer": "LONG", "email": "STRING", "city": "STRING", "note": "STRING"}
ORDERS = Table("Purchase", "orders.csv", COLUMNS | {"price": "DOUBLE", "quantity": "INTEGER", "made": "LONG"}, "id")
WORDS = ["red", "small", "spare", "late", "gift", "cable", "lamp", "boxed", "urgent", "plain", "paper", "glass"]
ALL = "MATCH (o:Purchase)"


def _ask(name: str, columns: str, sql: str, cypher: str, **options: object) -> Question:
    """The same SQL serves this engine and the relational ones."""
    texts = {SQL: [sql], RELATIONAL: [sql], CYPHER: [f"{ALL} {cypher}"]}
    return Question(name, tuple(columns.split()), texts, **options)  # type: ignore[arg-type]


def _count(name: str, sql: str, cypher: str) -> Question:
    return _ask(name, "n", f"SELECT count(*) AS n FROM Purchase WHERE {sql}", f"WHERE {cypher} RETURN count(*) AS n")


def _grouped(name: str, *keys: str) -> Question:
    listed, top = ", ".join(keys), "ORDER BY total DESC LIMIT 10"
    sql = f"SELECT {listed}, count(*) AS n, sum(quantity) AS total FROM Purchase GROUP BY {listed} {top}"
    cypher = f"RETURN {', '.join(f'o.{key} AS {key}' for key in keys)}, count(*) AS n, sum(o.quantity) AS total {top}"
    return _ask(name, f"{' '.join(keys)} n total", sql, cypher, order_by="total")


def _sorted(name: str, key: str) -> Question:
    sql = f"SELECT {key}, made FROM Purchase ORDER BY {key}"
    cypher = f"RETURN o.{key} AS {key}, o.made AS made ORDER BY {key}"
    return _ask(name, f"{key} made", sql, cypher, order_by=key, as_arrow=True)


def _distinct(name: str, key: str) -> Question:
    question = _ask(
        name, "n", f"SELECT count(DISTINCT {key}) AS n FROM Purchase", f"RETURN count(DISTINCT o.{key}) AS n"
    )
    nested = f"SELECT count(*) AS n FROM (SELECT DISTINCT {key} FROM Purchase)"
    return question._replace(texts={**question.texts, SQL: [*question.texts[SQL], nested]})


def _write(name: str, sql: str, cypher: str) -> Question:
    return _ask(name, "n total mean", sql, cypher, then="Scan")


QUESTIONS = [
    _ask(
        "Scan",
        "n total mean",
        "SELECT count(*) AS n, sum(quantity) AS total, avg(price) AS mean FROM Purchase",
        "RETURN count(*) AS n, sum(o.quantity) AS total, avg(o.price) AS mean",
    ),
    _ask(
        "Arithmetic",
        "total",
        "SELECT sum(price * quantity) AS total FROM Purchase WHERE made % 7 < 5",
        "WHERE o.made % 7 < 5 RETURN sum(o.price * o.quantity) AS total",
    ),
    _count("Filter on numbers", "price > 500 AND quantity < 10", "o.price > 500 AND o.quantity < 10"),
    _count("Filter on text", "city = 'City 7' OR city = 'City 70'", "o.city = 'City 7' OR o.city = 'City 70'"),
    _count("LIKE, inside", "note LIKE '%gift lamp%'", "o.note CONTAINS 'gift lamp'"),
    _count("LIKE, a prefix", "email LIKE 'glass.1%'", "o.email STARTS WITH 'glass.1'"),
    _grouped("Group by 1,000 strings", "city"),
    _grouped("Group by millions of strings", "email"),
    _grouped("Group by millions of numbers", "customer"),
    _grouped("Group by two columns", "city", "quantity"),
    _ask("DISTINCT, 1,000 strings", "city", "SELECT DISTINCT city FROM Purchase", "RETURN DISTINCT o.city AS city"),
    _distinct("Count millions of distinct numbers", "customer"),
    _distinct("Count millions of distinct strings", "email"),
    _sorted("Sort by a number, to Arrow", "price"),
    _sorted("Sort by a string, to Arrow", "email"),
    _ask(
        "Top 10",
        "id email made",
        "SELECT id, email, made FROM Purchase ORDER BY made DESC LIMIT 10",
        "RETURN o.id AS id, o.email AS email, o.made AS made ORDER BY made DESC LIMIT 10",
        order_by="made",
    ),
    _write("UPDATE all", "UPDATE Purchase SET quantity = quantity + 1", "SET o.quantity = o.quantity + 1"),
    _write(
        "UPDATE a tenth",
        "UPDATE Purchase SET price = price * 2 WHERE quantity <= 5",
        "WHERE o.quantity <= 5 SET o.price = o.price * 2",
    ),
    _write("DELETE a tenth", "DELETE FROM Purchase WHERE quantity <= 5", "WHERE o.quantity <= 5 DELETE o"),
]
CHURN = ["UPDATE Purchase SET quantity = 3 WHERE made % 20 = 0", "DELETE FROM Purchase WHERE made % 20 = 1"]
WORKLOAD = Workload([ORDERS], QUESTIONS, ["id", "customer"], {SQL: CHURN, RELATIONAL: CHURN})


def generate(folder: Path, size: int, seed: int) -> None:
    import duckdb

    def draw(salt: int, below: int, of: str = "id") -> str:
        return f"(hash({of}, {seed}, {salt}) % {below})::BIGINT"

    def word(salt: int, of: str = "id") -> str:
        return f"{WORDS}[1 + {draw(salt, len(WORDS), of)}]"

    duckdb.sql(
        f"""SELECT id, customer,
                   {word(1, "customer")} || '.' || {draw(2, 10**9, "customer")} || '@example.org' AS email,
                   'City ' || {draw(3, 1000, "customer")} AS city,
                   concat_ws(' ', {", ".join(word(salt) for salt in range(10, 15))}) AS note,
                   {draw(4, 100_000)} / 100 AS price, 1 + {draw(5, 50)} AS quantity, {draw(6, 10**12)} AS made
            FROM (SELECT id, 7 * {draw(0, size // 4)} AS customer FROM range({size}) t(id))"""
    ).write_csv(str(folder / ORDERS.file))
