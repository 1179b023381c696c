from collections.abc import Sequence

_MOST = 10


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or f'{noun}s'}"


def first_of(lines: Sequence[str]) -> str:
    more = [f"And {len(lines) - _MOST:,} more."] if lines[_MOST:] else []
    return "\n".join([*lines[:_MOST], *more])
