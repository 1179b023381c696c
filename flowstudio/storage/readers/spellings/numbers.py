"""Numbers, with either decimal mark."""

from functools import partial

from flowstudio.core.quoting import quote_text
from flowstudio.core.types import Type
from flowstudio.storage.readers.spellings.spelling import Spelling, let, matches

_MINUS = "\u2212"
_GAPS = " \xa0\u202f\u2009'\u2019"
_SPECIAL = "[-+]?(?i:nan|inf|infinity)"
_THOUSANDS = {".": ",", ",": ".", None: ""}


def number(wanted: Type, mark: str | None, *, declared: bool) -> Spelling:
    """Without a `mark`, only numbers that mean the same under both.

    Detection is stricter than a declared type: it takes 007 for a code, and 12.0 for a float.
    """
    whole = "[0-9]+" if declared else "(?:0|[1-9][0-9]*)"
    groups = [whole, f"[1-9][0-9]{{0,2}}(?:[{_GAPS}][0-9]{{3}})+"]
    if mark:
        groups.append(f"[1-9][0-9]{{0,2}}(?:[{_THOUSANDS[mark]}][0-9]{{3}})+")
    if mark == ".":
        groups.append("[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}")
    digits, sign = f"(?:{'|'.join(groups)})", f"[-+{_MINUS}]?"
    forms = [sign + digits]
    # Accountants' negatives. Detection leaves out bare digits: (1) is a footnote, 2019- a span.
    amounts = groups[0 if declared else 1 :]
    if declared or wanted.kind != "integer":
        exponent = "(?:[eE][-+]?[0-9]{1,3})?"
        forms = [sign + digits + exponent, _SPECIAL]
        if mark:
            fraction = f"{digits}?[{mark}][0-9]+"
            forms.append(sign + fraction + exponent)
            amounts.append(fraction)
    amount = f"(?:{'|'.join(amounts)})"
    forms += [rf"\({amount}\)", f"{amount}-"]
    return Spelling(
        wanted,
        "|".join(forms),
        partial(_convert, wanted=wanted, mark=mark, declared=declared),
        _plain(wanted, mark),
        choice=mark,
    )


def _plain(wanted: Type, mark: str | None) -> str:
    if wanted.kind == "integer":
        return "0|-?[1-9][0-9]*"
    if wanted.kind == "decimal":
        scale = wanted.digits[1]
        fraction = f"(?:[.][0-9]{{1,{scale}}})?" if scale and mark == "." else ""
        return f"-?(?:0|[1-9][0-9]*){fraction}"
    # A float keeps any 15 digits.
    forms = ["0", "[1-9][0-9]{0,14}"]
    if mark == ".":
        forms.append("0[.][0-9]{1,15}")
        forms += [f"[1-9][0-9]{{0,{n - 1}}}[.][0-9]{{1,{15 - n}}}" for n in (3, 6, 9, 13)]
    return f"-?(?:{'|'.join(forms)})"


def _convert(text: str, *, wanted: Type, mark: str | None, declared: bool) -> str:
    before = f"{_MINUS}(E{mark or '.'}){_GAPS}{_THOUSANDS[mark]}"
    bare = f"translate({text}, {quote_text(before)}, '--e.')"
    bare = rf"regexp_replace({bare}, '^(.*)-$', '-\1')"
    if wanted.kind != "float":
        return let("n", bare, _exact("n", wanted))
    value = let("n", bare, let("x", "TRY_CAST(n AS DOUBLE)", _float("n", "x", declared)))
    # Floats written by programs have up to 17 digits, and mostly read back letter for letter.
    cast = f"TRY_CAST({text} AS DOUBLE)"
    if mark == ".":
        return f"CASE WHEN CAST({cast} AS VARCHAR) = {text} THEN {cast} ELSE {value} END"
    return value


def _significant(text: str) -> str:
    return f"trim(regexp_replace({text}, 'e.*|[^0-9]', '', 'g'), '0')"


def _exact(text: str, wanted: Type) -> str:
    """An integer or a decimal. The digits are placed here, because DuckDB's cast would round."""
    scale = wanted.digits[1] if wanted.digits else 0
    mantissa = f"ltrim(split_part({text}, 'e', 1), '+-')"
    exponent = f"coalesce(TRY_CAST(split_part({text}, 'e', 2) AS INTEGER), 0)"
    point = f"(length(split_part({mantissa}, '.', 1)) + {exponent})"
    padded = (
        f"repeat('0', greatest(-p, 0)) || replace({mantissa}, '.', '') "
        "|| repeat('0', greatest(p, 0))"
    )
    sign = f"CASE WHEN starts_with({text}, '-') THEN '-0' ELSE '0' END"
    placed = f"{sign} || left(d, greatest(p, 0)) || '.' || rtrim(d[greatest(p, 0) + 1:], '0')"
    fits = f"length(rtrim(d, '0')) - greatest(p, 0) <= {scale}"
    value = f"CASE WHEN {fits} THEN TRY_CAST(rtrim({placed}, '.') AS {wanted.sql()}) END"
    return let("p", point, let("d", padded, value))


def _float(text: str, value: str, declared: bool) -> str:
    """A float holds a number if printing it gives back the digits that were written."""
    printed = f"printf('%.' || least(greatest(length(s) - 1, 0), 99) || 'e', {value})"
    shortest = f"CAST({value} AS VARCHAR)"
    kept = let("s", _significant(text), f"s IN ({_significant(shortest)}, {_significant(printed)})")
    fits = f"CASE WHEN isfinite({value}) THEN {kept} ELSE {matches(text, _SPECIAL)} END"
    if not declared:
        # Whole numbers this long are ids, even those that a float happens to hold.
        fits += f" AND NOT (abs({value}) > {2**53} AND {matches(text, '[-+]?[0-9]+')})"
    return f"CASE WHEN {fits} THEN {value} END"
