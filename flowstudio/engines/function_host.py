"""The program that runs a dependency function. It imports nothing of Flow Studio, to start fast.

It reads the code, then lists of targets, one JSON value to a line, and answers each list.
"""

import json
import os
import traceback
from collections.abc import Iterable
from datetime import date, datetime
from itertools import islice
from typing import Any

_FILE = "<dependency>"
_MOST_VALUES = 250_000


def _text(value: object) -> str | None:
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, datetime):
        return f"{value.date()}-{value.hour:02}"
    if isinstance(value, date | int):
        return str(value).lower()
    raise TypeError(f"reads returned a {type(value).__name__}, and should return text or a list")


def _values(returned: object) -> list[str | None]:
    if returned is None:
        raise TypeError("reads returned nothing. To read no partition, return []")
    if isinstance(returned, str | bytes | dict) or not isinstance(returned, Iterable):
        return [_text(returned)]
    if len(values := [*map(_text, islice(returned, _MOST_VALUES + 1))]) > _MOST_VALUES:
        raise ValueError(f"reads returned more than {_MOST_VALUES:,} values")
    return values


def _failure(error: BaseException, target: dict[str, str | None] | None) -> dict[str, object]:
    frames = [each for each in traceback.extract_tb(error.__traceback__) if each.filename == _FILE]
    line = frames[-1].lineno if frames else getattr(error, "lineno", None)
    where = f" for {'|'.join(map(str, target.values()))}" if target else ""
    where += f" at line {line}" if line else ""
    return {"message": f"failed{where}: {type(error).__name__}: {str(error)[:500]}", "line": line}


def main() -> None:
    # What the code prints or reads must not mix with the conversation.
    requests, answers = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    for stream in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    opening = json.loads(requests.readline())
    names: dict[str, Any] = {}
    for line in requests:
        target, answer = None, []
        try:
            if not names:
                names = {"__name__": "dependency", "variables": opening["variables"]}
                exec(compile(opening["code"], _FILE, "exec"), names)
            for target in json.loads(line):
                answer.append(_values(names["reads"](dict(target))))
            reply = json.dumps(answer)
        except BaseException as error:
            reply = json.dumps(_failure(error, target))
        print(reply, file=answers, flush=True)


if __name__ == "__main__":
    main()
