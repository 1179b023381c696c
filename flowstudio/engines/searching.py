"""Finding a text in any cell of a row."""

from flowstudio.core.quoting import quote_name, quote_text
from flowstudio.core.schema import Column, Schema

_DIGITS = "-0123456789"
_SPELLINGS = {
    "integer": (_DIGITS,),
    "decimal": (f"{_DIGITS}.",),
    "float": (f"{_DIGITS}.e+", "-inf", "-nan"),
    "boolean": ("true", "false"),
    "date": (f"{_DIGITS} (bc)", "-infinity"),
    "timestamp": (f"{_DIGITS} (bc):.", "-infinity"),
}
"""By type: each of its values is spelt, in lower case, with the characters of one of these."""


def containing(text: str, schema: Schema) -> str:
    """A SQL condition, letter case aside. It leaves out the columns that cannot hold the text."""
    wanted = f"lower({quote_text(text)})"
    cells = (f"lower({quote_name(each.name)}::VARCHAR)" for each in schema if _may_hold(each, text))
    return " OR ".join(f"contains({each}, {wanted})" for each in cells) or "false"


def _may_hold(column: Column, text: str) -> bool:
    spellings = _SPELLINGS.get(column.type.partition("(")[0])
    # Beyond ASCII, Python and DuckDB differ in what lower case is.
    used = {each.lower() for each in text if each.isascii()}
    return spellings is None or any(used.issubset(each) for each in spellings)
