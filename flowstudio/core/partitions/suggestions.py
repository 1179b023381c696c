"""Guessing a pattern from the paths of a source's files."""

import re
from collections import Counter
from collections.abc import Sequence

from flowstudio.core.partitions.dimensions import Dimension, Partitioning
from flowstudio.core.partitions.patterns import pattern_of
from flowstudio.core.partitions.periods import PERIODS

_BETWEEN = r"([-_./T ]?|/[A-Za-z]+=)"
_DATE = re.compile(
    rf"(?<!\d)((?:19|20)\d\d)(?:{_BETWEEN}(0[1-9]|1[0-2])(?:{_BETWEEN}(0[1-9]|[12]\d|3[01])"
    rf"(?:{_BETWEEN}([01]\d|2[0-3]))?)?)?(?!\d)",
    re.ASCII,
)
_TOKENS = ("%Y", "%M", "%D", "%H")
_LABELLED = re.compile(r"([A-Za-z_][A-Za-z0-9_]{0,40})=.+", re.DOTALL)


def suggest_pattern(paths: Sequence[str]) -> tuple[str, Partitioning] | None:
    """For the most common shape of path: its date, and each folder whose name varies."""
    shapes = [_with_date_tokens(path).split("/") for path in paths]
    if not shapes:
        return None
    [(common, _)] = Counter(map(_shape, shapes)).most_common(1)
    alike = [each for each in shapes if _shape(each) == common]
    dimensions = []
    if steps := sum(token in "".join(common) for token in _TOKENS):
        dimensions.append(Dimension(name=PERIODS[steps - 1], period=PERIODS[steps - 1]))
    segments = []
    for depth, names in enumerate(zip(*alike, strict=True), 1):
        segment, name = _generalised({*names}, last=depth == len(common), dated=bool(dimensions))
        if name:
            while any(name.casefold() == each.name.casefold() for each in dimensions):
                name += "_"
            segment = segment.replace("%{}", f"%{{{name}}}")
            dimensions.append(Dimension(name=name))
        segments.append(segment)
    try:
        pattern_of(text := "/".join(segments), tuple(dimensions))
        return text, Partitioning(dimensions=dimensions)
    except ValueError:
        return None


def _with_date_tokens(path: str) -> str:
    path = path.replace("%", "%%")
    if not (match := max(_DATE.finditer(path), key=lambda each: len(each[0]), default=None)):
        return path
    pieces = [
        _TOKENS[n // 2] if n % 2 == 0 else each for n, each in enumerate(match.groups()) if each
    ]
    return path[: match.start()] + "".join(pieces) + path[match.end() :]


def _shape(segments: Sequence[str]) -> tuple[str, ...]:
    return tuple("".join(re.findall("%[YMDH]", each.replace("%%", ""))) for each in segments)


def _generalised(names: set[str], *, last: bool, dated: bool) -> tuple[str, str | None]:
    """A segment that matches all these, and a name for the dimension of the `%{}` in it."""
    first = min(names)
    [(ending, _)] = Counter(_ending(each) for each in sorted(names)).most_common(1)
    ending = ending if last else ""
    if dates := re.search(r"%Y.*%[MDH]|%[YMDH](.*%[MDH])?", first.replace("%%", "  ")):
        if len(names) == 1:
            return first, None
        before, after = ({each.partition(dates[0])[n] for each in names} for n in (0, 2))
        start = min(before) if len(before) == 1 else "*"
        return start + dates[0] + (min(after) if len(after) == 1 else f"*{ending}"), None
    labels = {(match := _LABELLED.fullmatch(each)) and match[1] for each in names}
    if len(labels) == 1 and (label := labels.pop()):
        return f"{label}=%{{}}{ending}", label
    if last and (dated or len(names) == 1):
        return f"*{ending}", None
    return (first, None) if len(names) == 1 else (f"%{{}}{ending}", "name" if last else "folder")


def _ending(name: str) -> str:
    return match[0] if (match := re.search(r"(\.[A-Za-z]\w{0,7}){1,2}$", name)) else ""
