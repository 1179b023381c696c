"""Where Python code may mean a column: in a string, as an attribute, or as a keyword argument."""

import ast
import re
import warnings
from collections.abc import Collection, Iterator


def mentions(code: str, names: Collection[str]) -> dict[str, list[int]]:
    """For each name that it mentions as a whole word: the lines, in order."""
    lines = re.split(r"\r\n|\r|\n", code)
    try:
        with warnings.catch_warnings(action="ignore", category=SyntaxWarning):
            nodes = [*ast.walk(ast.parse(code))]
    except (SyntaxError, RecursionError, MemoryError):
        nodes = None
    found = {}
    for name in names:
        word = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)")
        spelled = {
            number
            for number, line in enumerate(lines, 1)
            if word.search(line) and not line.lstrip().startswith("#")
        }
        if numbers := spelled if nodes is None else {*_lines(nodes, name, word, spelled)}:
            found[name] = sorted(numbers)
    return found


def _lines(
    nodes: list[ast.AST], name: str, word: re.Pattern[str], spelled: set[int]
) -> Iterator[int]:
    for node in nodes:
        match node:
            case ast.Constant(value=str(text)) if word.search(text):
                span = range(node.lineno, (node.end_lineno or node.lineno) + 1)
                yield from spelled.intersection(span) or [node.lineno]
            case ast.Attribute() if node.attr == name:
                yield node.end_lineno or node.lineno
            case ast.keyword() if node.arg == name:
                yield node.lineno
