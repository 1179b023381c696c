"""Regular expressions and date formats, which DuckDB itself checks."""

import re
from typing import NamedTuple

from sqlglot import exp

from flowstudio.core.errors import Broken
from flowstudio.core.schema import Column
from flowstudio.recipes import trees
from flowstudio.recipes.base import Table
from flowstudio.recipes.prepare.chain import Chain
from flowstudio.recipes.prepare.terms import call

# Quoted text, an escape and a class can each hold a parenthesis that opens no group.
_PIECE = re.compile(
    r"\\Q.*?(?:\\E|\Z)|\\.|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]])*\]|(\((?!\?)|\(\?P<([^>]+)>)", re.S
)


class Pattern(NamedTuple):
    text: str
    groups: list[str]
    """Their names, blank where they have none."""


def checked_pattern(template: str, chain: Chain, key: str, ignore_case: bool = False) -> Pattern:
    if not (text := chain.context.text(template)):
        raise chain.broken(key, "Enter a pattern.")
    if problem := _complaint("regexp_matches", "string", text, chain):
        raise chain.broken(key, f"This is not a valid pattern: {problem}")
    groups = [name for opening, name in _PIECE.findall(text) if opening]
    return Pattern(f"(?i){text}" if ignore_case else text, groups)


def checked_format(template: str, chain: Chain, key: str, *, to_read: bool) -> str:
    if not (text := chain.context.text(template)):
        raise chain.broken(key, "Enter a format, such as %d/%m/%Y.")
    if "%" not in text.replace("%%", ""):
        raise chain.broken(key, "A format is written with codes, as %d/%m/%Y is for 31/12/2024.")
    function, kind = ("try_strptime", "string") if to_read else ("strftime", "timestamp")
    if problem := _complaint(function, kind, text, chain):
        raise chain.broken(key, f"This is not a valid format: {problem.rpartition(f'{text}: ')[2]}")
    return text


def parts_of(text: exp.Expr, separator: str, is_pattern: bool, chain: Chain) -> exp.Expr:
    """The list of its parts, by a step's `separator`."""
    if is_pattern:
        return call("string_split_regex", text, checked_pattern(separator, chain, "separator").text)
    if not (plain := chain.context.text(separator)):
        raise chain.broken("separator", "Enter a separator.")
    return call("string_split", text, plain)


def _complaint(function: str, kind: str, text: str, chain: Chain) -> str | None:
    table = Table("sample", (Column(name="value", type=kind),))
    found = exp.Alias(this=call(function, trees.column("value"), text), alias=trees.name("found"))
    try:
        chain.context.schema_of(trees.render(exp.select(found).from_(trees.table(table))), table)
    except Broken as error:
        return error.message.removeprefix("Invalid Input Error: ")
    return None
