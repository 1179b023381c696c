"""File patterns, such as `%{country}/%Y-%M.csv`: which partition a file's path belongs to."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from flowstudio.core.errors import suggestion
from flowstudio.core.partitions import ids
from flowstudio.core.partitions.dimensions import Dimension
from flowstudio.core.partitions.periods import PERIODS, ordinal_of

_TIME = ("%Y", "%M", "%D", "%H")
_PIECE = re.compile(r"%\{[^}/]*\}|%.?|\*+|[^%*]+", re.DOTALL)
_OPEN_ENDED = ("%{", "*")
# More would let one long file name keep the regular expression busy for hours.
_MAX_WILDCARDS = 4

Tokens = Mapping[str, set[str]]
"""By token: the texts that it may stand for."""


@dataclass(frozen=True)
class Segment:
    """One folder's or file's name in a pattern."""

    text: str
    expression: re.Pattern[str]
    tokens: tuple[str, ...]

    def admits(self, name: str, allowed: Tokens) -> bool:
        match = self.expression.fullmatch(name)
        return match is not None and all(
            token not in allowed or text in allowed[token]
            for token, text in zip(self.tokens, match.groups(), strict=True)
        )


@dataclass(frozen=True)
class Pattern:
    dimensions: tuple[Dimension, ...]
    segments: tuple[Segment, ...]

    def partition_of(self, path: str) -> str | None:
        """None if the path does not match, or names a date that the calendar lacks."""
        names, found = path.split("/"), dict[str, str]()
        if len(names) != len(self.segments):
            return None
        for segment, name in zip(self.segments, names, strict=True):
            if not (match := segment.expression.fullmatch(name)):
                return None
            for token, text in zip(segment.tokens, match.groups(), strict=True):
                if found.setdefault(token, text) != text:
                    return None
        try:
            if numbers := [found[token] for token in _TIME if token in found]:
                ordinal_of(PERIODS[len(numbers) - 1], "-".join(numbers))
            return ids.id_of(
                "-".join(found[token] for token in _tokens_of(each)) for each in self.dimensions
            )
        except ValueError:
            return None

    def tokens_for(self, partitions: Iterable[str]) -> Tokens:
        allowed: dict[str, set[str]] = {t: set() for d in self.dimensions for t in _tokens_of(d)}
        for partition in partitions:
            for token, text in self._texts(partition).items():
                allowed[token].add(text)
        return allowed

    def filled(self, template: str, partition: str) -> str | None:
        """A marker's path for one partition. None if a value would lead to another folder."""
        texts = {"%%": "%", **self._texts(partition)}
        names = []
        for segment in template.split("/"):
            name = "".join(texts.get(each, each) for each in _pieces(segment, self.dimensions))
            if name != segment and name in (".", ".."):
                return None
            names.append(name)
        return "/".join(names)

    def _texts(self, partition: str) -> dict[str, str]:
        values = ids.values_of(partition, [each.name for each in self.dimensions])
        texts: dict[str, str] = {}
        for each in self.dimensions:
            if value := values[each.name]:
                pieces = value.split("-") if each.period else [value]
                texts |= zip(_tokens_of(each), pieces, strict=True)
        return texts


def _tokens_of(dimension: Dimension) -> Sequence[str]:
    if dimension.period is None:
        return [f"%{{{dimension.name}}}"]
    return _TIME[: PERIODS.index(dimension.period) + 1]


def _pieces(segment: str, dimensions: Sequence[Dimension]) -> list[str]:
    """`%{name}` of the time dimension stands for its whole id."""
    whole = {f"%{{{each.name}}}": "-".join(_tokens_of(each)) for each in dimensions}
    return _PIECE.findall("".join(whole.get(each, each) for each in _PIECE.findall(segment)))


def _is_token(piece: str) -> bool:
    return piece.startswith("%") and piece != "%%"


@lru_cache(maxsize=1000)
def pattern_of(text: str, dimensions: tuple[Dimension, ...]) -> Pattern:
    """Raises `ValueError` unless each match tells a value for every dimension."""
    if not dimensions:
        raise ValueError("a pattern needs a partitioning, whose dimensions it fills")
    if {"", ".", ".."} & set(text.split("/")):
        raise ValueError(f'the pattern "{text}" should name files below the path, like %Y/*.csv')
    segments = tuple(_segment(each, dimensions) for each in text.split("/"))
    used = {token for segment in segments for token in segment.tokens}
    for each in dimensions:
        if lacking := [token for token in _tokens_of(each) if token not in used]:
            raise ValueError(f'the pattern "{text}" needs {" and ".join(lacking)} for {each.name}')
    if ("%H" in used and "%D" not in used) or ("%D" in used and "%M" not in used):
        raise ValueError(f'the pattern "{text}" leaves out a part of the date')
    return Pattern(dimensions, segments)


def _segment(text: str, dimensions: Sequence[Dimension]) -> Segment:
    known = [token for each in dimensions for token in (_TIME if each.period else _tokens_of(each))]
    parts, tokens, wildcards, pieces = [], [], 0, _pieces(text, dimensions)
    for one, other in pairwise(pieces):
        if one.startswith(_OPEN_ENDED) and other.startswith(_OPEN_ENDED):
            raise ValueError(
                f"the pattern does not tell where {one} ends and {other} starts. "
                "Write what stands between them, such as _"
            )
    for piece in pieces:
        if not _is_token(piece):
            wildcards += piece.startswith("*")
            parts.append(".*?" if piece.startswith("*") else re.escape(piece.replace("%%", "%")))
            continue
        if piece not in known:
            hint = suggestion(piece, known) or " Write a percent sign as %%."
            raise ValueError(f"the pattern has {piece}, and can have {', '.join(known)}.{hint}")
        tokens.append(piece)
        wildcards += piece not in _TIME
        parts.append(f"([0-9]{{{4 if piece == '%Y' else 2}}})" if piece in _TIME else "(.+?)")
    if wildcards > _MAX_WILDCARDS:
        raise ValueError(f'"{text}" has more than {_MAX_WILDCARDS} of * and %{{…}} in one name')
    return Segment(text, re.compile("".join(parts), re.DOTALL), tuple(tokens))


def check_marker(marker: str, dimensions: Sequence[Dimension], *, has_pattern: bool) -> None:
    """Beside a pattern, a marker's path may use what a partition's id tells."""
    known = [token for each in dimensions for token in _tokens_of(each)]
    for piece in _pieces(marker, dimensions):
        # As plain text it would name no file, and so no change would ever be seen.
        if not has_pattern and piece in known and (piece == "%Y" or piece not in _TIME):
            raise ValueError(f"the marker has {piece}, which only a source with a pattern fills in")
        if has_pattern and _is_token(piece) and piece not in known:
            raise ValueError(
                f"the marker has {piece}, and can have {', '.join(known)}. "
                "Write a percent sign as %%"
            )
