"""Ids, names and the other small values that a Flow is written in."""

import re
import secrets
from functools import cache
from typing import Annotated
from zoneinfo import available_timezones

from pydantic import AfterValidator, BeforeValidator, Field

from flowstudio.core.schema import Text


def new_id() -> str:
    return secrets.token_hex(6)


def _valid_name(name: str) -> str:
    if not re.fullmatch(r"\w[^/\\]{0,99}", name) or name != name.strip() or not name.isprintable():
        raise ValueError(
            f'"{name}" cannot be a name. Start with a letter or digit, use at most 100 '
            "characters, and leave out slashes and spaces at the end"
        )
    return name


def _valid_key(key: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9_][A-Za-z0-9_-]{0,49}", key):
        raise ValueError(f'"{key}" cannot be a key. Use up to 50 letters, digits, _ and -')
    return key


def _valid_variable(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name):
        raise ValueError(
            f'"{name}" cannot name a variable. Use letters, digits and _, and no digit first'
        )
    return name


@cache
def _timezones() -> set[str]:
    """Without the host's own files, such as localtime and posix/UTC, which DuckDB does not know."""
    return available_timezones() - {"localtime"}


def _valid_timezone(name: str) -> str:
    if name != "UTC" and name not in _timezones():
        raise ValueError(f'"{name}" is not a time zone. Write it like Europe/Berlin')
    return name


def _single_value(value: object) -> object:
    if isinstance(value, list | tuple | dict):
        raise ValueError("should be text, a number, true or false")
    if isinstance(value, int) and not -(2**63) <= value < 2**63:
        raise ValueError("is too large for an integer. Write it as text, in quotes")
    return value


Id = Annotated[str, Field(pattern=r"^[a-z0-9]{1,32}$")]
Name = Annotated[str, AfterValidator(_valid_name)]
Key = Annotated[str, AfterValidator(_valid_key)]
ProjectName = Annotated[Text, Field(min_length=1, max_length=200)]
TimeZone = Annotated[str, AfterValidator(_valid_timezone)]
Scalar = Annotated[bool | int | float | Text | None, BeforeValidator(_single_value)]
VariableName = Annotated[str, AfterValidator(_valid_variable)]
Variables = dict[VariableName, Scalar]
