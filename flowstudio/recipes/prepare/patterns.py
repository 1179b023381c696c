"""Regular expressions and date formats, which DuckDB itself checks."""

import re
from typing import NamedTuple

from sqlglot import exp

from flowstudio.core.errors import Broken
from flowstudio.core.schema import Column
from flowstudio.recipes import trees
from flowstudio.recipes.base import Table
from flowstudio.recipes.prepare.chain import Chain
from flowstudio.recipes.prepare.terms import TIMESTAMP, call

# Quoted text, an escape and a class can each hold a parenthesis that opens no group.
_PIECE = re.compile(
    r"\\Q.*?(?:\\E|\Z)|\\.|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]])*\]|(\((?!\?)|\(\?P<([^>]+)>)", re.S
)
_ANY_TABLE = Table("any", (Column(name="any", type="string"),))


class Pattern(NamedTuple):
    text: str
    groups: list[str]
    """Their names, blank where they have none."""


def checked_pattern(template: str, chain: Chain, key: str, ignore_case: bool = False) -> Pattern:
    if not (text := chain.context.text(template)):
        raise chain.broken(key, "Enter a pattern.")
    # Only this form of the function compiles its pattern on binding, and it needs a group.
    trial = call("regexp_extract", "", f"()|{text}", call("list_value", "group"))
    if problem := _complaint(trial, chain):
        problem = problem.removeprefix("Pattern failed to parse: ").replace("()|", "", 1)
        raise chain.broken(key, f"This is not a valid pattern: {problem}")
    groups = [name for opening, name in _PIECE.findall(text) if opening]
    return Pattern(f"(?i){text}" if ignore_case else text, groups)


def checked_format(template: str, chain: Chain, key: str, *, to_read: bool) -> str:
    if not (text := chain.context.text(template)):
        raise chain.broken(key, "Enter a format, such as %d/%m/%Y.")
    if "%" not in text.replace("%%", ""):
        raise chain.broken(key, "A format is written with codes, as %d/%m/%Y is for 31/12/2024.")
    moment = trees.cast(trees.text("2000-01-01"), TIMESTAMP)
    trial = call("try_strptime", "", text) if to_read else call("strftime", moment, text)
    if problem := _complaint(trial, chain):
        raise chain.broken(key, f"This is not a valid format: {problem.rpartition(f'{text}: ')[2]}")
    return text


def parts_of(text: exp.Expr, separator: str, is_pattern: bool, chain: Chain) -> exp.Expr:
    """The list of its parts, by a step's `separator`."""
    if is_pattern:
        return call("string_split_regex", text, checked_pattern(separator, chain, "separator").text)
    if not (plain := chain.context.text(separator)):
        raise chain.broken("separator", "Enter a separator.")
    return call("string_split", text, plain)


def _complaint(value: exp.Expr, chain: Chain) -> str | None:
    """DuckDB's, on binding it."""
    query = exp.select(exp.Alias(this=value, alias=trees.name("value")))
    try:
        chain.context.schema_of(trees.render(query), _ANY_TABLE)
    except Broken as error:
        return error.message.removeprefix("Invalid Input Error: ")
    return None
