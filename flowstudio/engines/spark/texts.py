"""The functions on text that take more than a template."""

import re
from collections.abc import Callable

from flowstudio.engines.spark.characters import case_table
from flowstudio.engines.spark.patterns import Pattern, pattern_of
from flowstudio.engines.spark.terms import Term, Unfit, fill, matches, text
from flowstudio.recipes.sql_guard import fold

_SPACES = " \xa0\u1680\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))


def with_case(function: str) -> Callable[[Term], str]:
    """Beyond ASCII, Java would make SS of ß, and knows a final sigma."""

    def changed(value: Term) -> str:
        old, new = map(text, case_table(function))
        is_ascii = "length(#0) = octet_length(#0)"
        return fill(f"IF({is_ascii}, {function}(#0), translate(#0, {old}, {new}))", value.sql)

    return changed


def trim(side: str) -> Callable[..., str]:
    def trimmed(value: Term, characters: Term | None = None) -> str:
        return f"trim({side} {characters.sql if characters else text(_SPACES)} FROM {value.sql})"

    return trimmed


def like(value: Term, pattern: Term) -> str:
    """DuckDB has no escape character by default."""
    return f"{value.sql} LIKE replace({pattern.sql}, '!', '!!') ESCAPE '!'"


def ilike(value: Term, pattern: Term) -> str:
    return like(*(Term(with_case("lower")(each), each.kind) for each in (value, pattern)))


def substring(value: Term, start: Term, length: Term | None = None) -> str:
    """From a start of 0 or below, the two count differently."""
    first = int(start.constant("a start of substring()"))
    count = int(length.constant("a length of substring()")) if length else 2**30
    if not (0 < first < 2**30 and 0 <= count <= 2**30):
        raise Unfit("substring() with a start below 1 or a negative length")
    return f"substring({value.sql}, {first}, {count})"


def parts(value: Term, separator: Term) -> str:
    if not (literal := separator.constant("a separator")):
        raise Unfit("splitting at an empty separator")
    pattern = "".join(rf"\x{{{ord(each):x}}}" for each in literal)
    return f"split({value.sql}, {text(pattern)}, -1)"


def _pattern(pattern: Term, options: Term | None = None, known: str = "") -> Pattern:
    flags = options.constant("an option of a regular expression") if options else ""
    if other := {*flags} - {"i", *known}:
        raise Unfit(f"the option {min(other)} of a regular expression")
    written = pattern.constant("a regular expression")
    return pattern_of(f"(?i){written}" if "i" in flags else written)


def _capturing(pattern: Pattern) -> Pattern:
    if pattern.loose_groups:
        raise Unfit("a regular expression that repeats a group which is empty or holds another")
    return pattern


def _everywhere(pattern: Pattern) -> Pattern:
    if pattern.can_be_empty:
        raise Unfit("a search for all matches of a regular expression that can match nothing")
    return _capturing(pattern)


def _group(pattern: Pattern, group: Term | None) -> int:
    number = int(group.constant("a group's number")) if group else 0
    if not 0 <= number <= pattern.groups:
        raise Unfit("a group that the regular expression lacks")
    return number


def regexp_matches(value: Term, pattern: Term, options: Term | None = None) -> str:
    return f"{value.sql} RLIKE {text(_pattern(pattern, options).java)}"


def regexp_full_match(value: Term, pattern: Term, options: Term | None = None) -> str:
    return matches(value.sql, _pattern(pattern, options).java)


def regexp_extract(value: Term, pattern: Term, group: Term | None = None) -> str:
    found = _capturing(_pattern(pattern))
    return f"regexp_extract({value.sql}, {text(found.java)}, {_group(found, group)})"


def regexp_groups(value: Term, pattern: Term, names: Term) -> str:
    """As a struct. The names decide only its type."""
    found = _capturing(_pattern(pattern))
    groups = f"sequence(1, size({names.sql}))"
    each = f"transform({groups}, number -> regexp_extract(#0, {text(found.java)}, number))"
    return fill(f"IF(#0 IS NULL, NULL, {each})", value.sql)


def field(struct: Term, name: Term) -> str:
    names = [*map(fold, struct.kind.fields)]
    return f"{struct.sql}[{names.index(fold(name.constant('a field')))}]"


def sliced(values: Term, start: Term, end: Term) -> str:
    first, last = (int(each.constant("a bound of a slice")) for each in (start, end))
    if not 0 < first < 2**30 or last != -1:
        raise Unfit("a slice that does not run to the end of a list")
    return fill(f"slice(#0, {first}, size(#0))", values.sql)


def joined(values: Term, function: Term, separator: Term) -> str:
    """What DuckDB makes of array_to_string()."""
    if function.written != "string_agg" or values.kind.spark != "ARRAY<STRING>":
        raise Unfit(f"list_aggr() with {function.written} on a {values.kind.duckdb}")
    between = text(separator.constant("a separator"))
    return fill(f"IF(size(array_compact(#0)) > 0, array_join(#0, {between}), NULL)", values.sql)


def regexp_extract_all(value: Term, pattern: Term, group: Term | None = None) -> str:
    """For a group that took no part, Spark gives empty text where DuckDB gives null."""
    found = _everywhere(_pattern(pattern))
    number, bare = _group(found, group), re.sub(r"\(\?[:<=!]|\[[^\]]*\]", "", found.java)
    if number and re.search(r"\||\)[?*{]", bare):
        raise Unfit("all matches of a group that may take no part")
    return f"regexp_extract_all({value.sql}, {text(found.java)}, {number})"


def regexp_replace(value: Term, pattern: Term, new: Term, options: Term | None = None) -> str:
    found = _capturing(_pattern(pattern, options, "g"))
    java, replacement, shift = found.java, "", 0
    if options and "g" in (options.written or ""):
        _everywhere(found)
    else:  # Spark replaces all matches, so this one takes in all before it.
        java, replacement, shift = rf"\A((?s:.*?))({java})", "$1", 2
    for piece in re.findall(r"\\.?|.", new.constant("a replacement"), re.S):
        if re.fullmatch(r"\\[0-9]", piece) and int(piece[1]) <= found.groups:
            replacement += f"${int(piece[1]) + shift}"
        elif piece == "\\\\" or not piece.startswith("\\"):
            replacement += f"\\{piece[0]}" if piece.isascii() else piece
        else:
            raise Unfit(f"{piece} in a replacement")
    return f"regexp_replace({value.sql}, {text(java)}, {text(replacement)})"
