"""DuckDB's regular expressions (RE2), spelled out so that Java's read them alike."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

from flowstudio.engines.spark.characters import matching
from flowstudio.engines.spark.terms import Unfit

_WORD = "0-9A-Za-z_"
_CLASSES = {"d": "0-9", "w": _WORD, "s": r"\t\n\f\r\x{20}"}
_CONTROLS = {"a": "\a", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}
_ANCHORS = {
    "^": r"\A",
    "$": r"\z",
    r"\A": r"\A",
    r"\z": r"\z",
    r"\b": f"(?:(?<=[{_WORD}])(?![{_WORD}])|(?<![{_WORD}])(?=[{_WORD}]))",
}
_ESCAPE = r"\\(?:x\{\w+\}|x\w\w|[pP]\{\w+\}|[pP]\w|.)"
_MEMBER = re.compile(rf"{_ESCAPE}|.", re.S)
_TOKEN = re.compile(rf"\[\^?\]?(?:\\.|\[:|[^\]])*\]|\((?:\?(?::|P?<\w+>|.))?|{_ESCAPE}|.", re.S)
_REPEAT = re.compile(r"(?:[*+?]|\{(\d+)(?:,\d*)?\})\??", re.ASCII)


@dataclass(frozen=True)
class Pattern:
    java: str
    groups: int
    can_be_empty: bool
    """Whether it can match no characters. The two step over such matches differently."""
    loose_groups: bool
    """Whether it repeats what can be empty, or holds groups. The two then capture differently."""


@lru_cache(maxsize=1_000)
def pattern_of(text: str) -> Pattern:
    """For one that RE2 has accepted."""
    reader = _Reader(text)
    java, can_be_empty = reader.choices()
    if reader.at < len(text):
        raise reader.unfit(text[reader.at])
    return Pattern(java, reader.groups, can_be_empty, reader.loose)


class _Reader:
    def __init__(self, text: str) -> None:
        self.text, self.at, self.groups, self.loose = text, 0, 0, False
        self.any_case = text.startswith("(?i)")
        self.at = 4 if self.any_case else 0

    def unfit(self, part: str) -> Unfit:
        return Unfit(f"{part} in a regular expression")

    def choices(self) -> tuple[str, bool]:
        java, empties = "", [True]
        while (token := _TOKEN.match(self.text, self.at)) and token[0] != ")":
            self.at = token.end()
            if token[0] == "|":
                java += "|"
                empties.append(True)
                continue
            groups = self.groups
            part, empty = self._atom(token[0])
            if repeat := _REPEAT.match(self.text, self.at):
                self.at = repeat.end()
                nests = self.groups > groups + (token[0] not in ("(?:",)) and repeat[0][0] != "?"
                self.loose |= empty or nests
                part = f"(?:{part}){repeat[0]}" if token[0] in _ANCHORS else part + repeat[0]
                empty |= repeat[0][0] in "*?" or not int(repeat[1] or 1)
            java += part
            empties[-1] &= empty
        return java, any(empties)

    def _atom(self, token: str) -> tuple[str, bool]:
        if token in _ANCHORS:
            return _ANCHORS[token], True
        if token.startswith("("):
            captures = token == "(" or token.endswith(">")
            if not captures and token != "(?:":
                raise self.unfit(token)
            self.groups += captures
            inner, empty = self.choices()
            if self.at == len(self.text):
                raise self.unfit("an open (")
            self.at += 1
            return f"({'' if captures else '?:'}{inner})", empty
        if token == ".":
            return r"[^\n]", False
        if token in "*+?[\\" or (token == "{" and _REPEAT.match(self.text, self.at - 1)):
            raise self.unfit(token)
        if "[:" in token[1:]:
            raise self.unfit("[:name:]")
        members = self._members(token[1:-1]) if token.startswith("[") else self._member(token)
        if self.any_case:
            return f"[{_spelled_out(f'(?i){token}')}]", False
        return f"[{members}]", False

    def _members(self, inner: str) -> str:
        parts = _MEMBER.findall(inner.removeprefix("^"))
        java = "^" if inner.startswith("^") else ""
        while parts:
            first = self._member(part := parts.pop(0))
            if len(parts) > 1 and parts[0] == "-" and not re.match(r"\\[dwsDWSpP]", part):
                first += f"-{self._member(parts[1])}"
                del parts[:2]
            java += first
        return java

    def _member(self, part: str) -> str:
        """As it would stand between square brackets."""
        if len(part) == 1:
            return _character(ord(part))
        letter = part[1]
        if letter in _CLASSES:
            return _CLASSES[letter]
        if letter in "DWSpP":
            return _spelled_out(part)
        if letter == "x" and len(part) > 2:
            return _character(int(part[2:].strip("{}"), 16))
        if letter in _CONTROLS or not letter.isalnum():
            return _character(ord(_CONTROLS.get(letter, letter)))
        raise self.unfit(part)


def _character(code: int) -> str:
    return chr(code) if code < 128 and chr(code).isalnum() else rf"\x{{{code:x}}}"


@cache
def _spelled_out(pattern: str) -> str:
    """By DuckDB's tables, since a JVM may know another release of Unicode."""
    if not (runs := matching(pattern)):
        raise Unfit(f"{pattern} in a regular expression")
    return "".join(
        _character(first) + (f"-{_character(last)}" if last > first else "") for first, last in runs
    )
