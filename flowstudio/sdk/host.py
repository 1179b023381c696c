"""The program that runs a Python recipe. `flowstudio.engines.python` is the other side.

It reads its orders from standard input. What the code prints is the log, so events go to another
descriptor, one JSON value to a line.
"""

import json
import os
import sys
import threading
import traceback
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from flowstudio.core.errors import DataError, UserError
from flowstudio.sdk import recipe
from flowstudio.sdk.folders import FolderReader, FolderWriter
from flowstudio.sdk.reading import Readable
from flowstudio.sdk.writing import Writer

_MOST_CHARACTERS = 3500


class Input(Readable):
    def __init__(self, name: str, query: str, timezone: str, warn: Callable[[str], None]) -> None:
        self.name, self._source, self._warning = name, (query, timezone), warn

    def _query(self) -> tuple[str, str]:
        return self._source

    def _warn(self, text: str) -> None:
        self._warning(text)

    def __repr__(self) -> str:
        return f"<input {self.name}>"


class Output:
    def __init__(self, name: str, writer: Writer) -> None:
        self.name, self._writer = name, writer
        self._process, self._lock = os.getpid(), threading.RLock()
        self._written = self._finished = False

    def write(self, data: object) -> None:
        """A pandas or polars frame, an Arrow table, or an iterator of them. Each call adds rows."""
        if os.getpid() != self._process:
            raise DataError("Only the recipe's own process can write. Return the rows to it.")
        with self._lock:
            if self._finished:
                raise DataError(f"A thread wrote to {self.name} after the code had ended. Join it.")
            self._writer.write(data)
            self._written = True

    def _finish(self) -> list[Path]:
        with self._lock:
            self._finished = True
            if not self._written:
                raise DataError(
                    f"The code did not write the output {self.name}. "
                    f'Call outputs["{self.name}"].write(frame), with an empty frame for no rows.'
                )
            return self._writer.finish()

    def __repr__(self) -> str:
        return f"<output {self.name}>"


def _failure(error: BaseException, file: Path) -> dict[str, object]:
    report = traceback.TracebackException.from_exception(error)
    lines = [each.lineno for each in report.stack if each.filename == str(file)]
    if isinstance(error, SyntaxError) and error.filename == str(file):
        lines.append(error.lineno)
    _keep_own_frames(report, file)
    text = "".join(report.format()).replace(str(file), file.name).rstrip() if lines else ""
    said = f"{type(error).__name__}: {error}".removesuffix(": ")
    if "Decimal precision out of range" in said:  # Arrow goes by the types, whatever the values.
        said += ". Compute with .astype(object), which gives Python's Decimal, or .astype(float)."
    return {
        "message": (error.message if isinstance(error, UserError) else said)[:1000],
        "line": lines[-1] if lines else None,
        "traceback": _abridged(text),
    }


def _keep_own_frames(report: traceback.TracebackException, file: Path) -> bool:
    """Whether it has any. Those of libraries would bury the user's line."""
    report.stack[:] = [each for each in report.stack if each.filename == str(file)]
    for link in ("__cause__", "__context__"):
        if (earlier := getattr(report, link)) and not _keep_own_frames(earlier, file):
            setattr(report, link, None)
    return bool(report.stack)


def _abridged(text: str) -> str:
    half = _MOST_CHARACTERS // 2
    return text if len(text) <= _MOST_CHARACTERS else f"{text[:half]}\n…\n{text[-half:]}"


def _prepare(
    orders: dict[str, Any], folder: Path, tell: recipe.Tell
) -> dict[str, Output | FolderWriter]:
    """Gives the outputs that must be written, by id."""
    warn = cache(lambda text: tell("warning", text))
    inputs = [
        Input(e["name"], e["query"], orders["timezone"], warn)
        if e["files"] is None
        else FolderReader(e["name"], e["files"], folder.parent)
        for e in orders["inputs"]
    ]
    outputs = [
        Output(e["name"], Writer(e["name"], folder / e["id"], e["declared"], orders["input_types"]))
        if e["kind"] == "dataset"
        else FolderWriter(e["name"], folder / e["id"])
        for e in orders["outputs"]
    ]
    # After a rename, the code may use either name.
    recipe.inputs.fill(
        {each.name: each for each in inputs},
        {told["item"]: each for told, each in zip(orders["inputs"], inputs, strict=True)},
    )
    pairs = [*zip(orders["outputs"], outputs, strict=True)]
    recipe.outputs.fill({e.name: e for e in outputs}, {told["item"]: e for told, e in pairs})
    recipe.partition.fill(orders["partition"])
    recipe.variables.fill(orders["variables"])
    recipe.begin(tell)
    return {told["id"]: each for told, each in pairs if told["wanted"]}


def _execute(code: str, file: Path) -> None:
    """As a script would be, so that tracebacks, pickle and multiprocessing find it."""
    file.write_text(code, encoding="utf-8")
    sys.modules["__main__"] = module = ModuleType("__main__")
    sys.argv[:] = [module.__dict__.setdefault("__file__", str(file))]
    try:
        exec(compile(code, file, "exec", dont_inherit=True), module.__dict__)
    except SystemExit as error:
        if error.code not in (None, 0):
            raise


def main() -> None:
    orders, folder = json.load(sys.stdin), Path.cwd()
    file = folder / "recipe.py"

    def tell(kind: str, value: object) -> None:
        os.write(orders["events"], f"{json.dumps([kind, value])}\n".encode())

    def fail(error: BaseException | None) -> None:
        if error is not None:
            tell("failed", _failure(error, file))
        os._exit(1)

    # A thread that died may have left an output incomplete.
    threading.excepthook = lambda e: None if e.exc_type is SystemExit else fail(e.exc_value)
    try:
        wanted = _prepare(orders, folder / ".outputs", tell)
        _execute(orders["code"], file)
        tell("written", {key: [*map(str, each._finish())] for key, each in wanted.items()})
    except BaseException as error:
        fail(error)


if __name__ == "__main__":
    main()
