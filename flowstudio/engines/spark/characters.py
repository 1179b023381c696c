"""What DuckDB knows of characters, for Spark to go by."""

from functools import cache
from typing import Any

import duckdb

# It steps over the surrogates.
_ALL = (
    "(SELECT (range + if(range < 55296, 0, 2048))::INTEGER AS code, chr(code) AS letter "
    "FROM range(1112064))"
)


def _ask(query: str, *values: str) -> list[Any]:
    with duckdb.connect(config={"enable_external_access": False, "threads": 1}) as connection:
        return connection.execute(query, values).fetchall()


def matching(pattern: str) -> list[tuple[int, int]]:
    """The runs of code points that a pattern for one character matches."""
    found = f"SELECT code FROM {_ALL} WHERE regexp_full_match(letter, ?)"
    runs = f"SELECT code, code - row_number() OVER (ORDER BY code) AS run FROM ({found})"
    return _ask(f"SELECT min(code), max(code) FROM ({runs}) GROUP BY run ORDER BY 1", pattern)


@cache
def case_table(function: str) -> tuple[str, str]:
    """The characters that `upper` or `lower` changes, and what it makes of each."""
    pairs = _ask(f"SELECT letter, {function}(letter) AS made FROM {_ALL} WHERE made <> letter")
    return "".join(old for old, _ in pairs), "".join(new for _, new in pairs)
