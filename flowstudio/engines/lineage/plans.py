"""DuckDB's logical plan of a query, as a tree."""

import json
import re
from typing import Any

import duckdb
from duckdb import DuckDBPyConnection

Operator = dict[str, Any]

_START = '{"error":false,"plans":['
_OPERATOR = re.compile(r'\{"type":"LOGICAL_(\w+)","children":\[')
_HUGE = re.compile(r"""(?<![\w."'])\d{39,}(?![\w."'])""")
_decode = json.JSONDecoder().raw_decode


class Unclear(Exception):
    """The plan has something whose meaning is not known here."""


def plan_of(cursor: DuckDBPyConnection, query: str) -> Operator:
    # DuckDB gives no text at all for a plan with an integer beyond 128 bits. A float serves too.
    text = _serialized(cursor, query) or _serialized(cursor, _HUGE.sub(r"\g<0>e0", query))
    if not text.startswith(_START):
        raise Unclear(text)
    return _parsed(text, len(_START))


def _serialized(cursor: DuckDBPyConnection, query: str) -> str:
    try:
        [(text,)] = cursor.execute("SELECT json_serialize_plan(?::VARCHAR)", [query]).fetchall()
    except duckdb.Error as error:
        raise Unclear(error) from None
    return str(text)


def _parsed(text: str, at: int) -> Operator:
    """Each CTE nests a level deeper, so a long Prepare recipe is too deep for `json.loads`."""
    unfinished: list[Operator] = []
    while True:
        if start := _OPERATOR.match(text, at):
            unfinished.append({"type": start[1], "children": []})
            at = start.end()
            continue
        if not unfinished or text[at] != "]":
            raise Unclear(text[at : at + 100])
        operator, at = unfinished.pop(), at + 1
        while text[at] == ",":
            key, at = _decode(text, at + 1)
            operator[key], at = _decode(text, at + 1)
        if not unfinished:
            return operator
        unfinished[-1]["children"].append(operator)
        at += 2 if text[at + 1] == "," else 1
