"""Running a Python recipe's code. `flowstudio.sdk.host` is the other side."""

import json
import os
import selectors
import signal
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

from flowstudio.core.errors import DataError
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Recipe
from flowstudio.core.partitions import ids
from flowstudio.core.quoting import quote_text
from flowstudio.core.schema import shape
from flowstudio.core.storable import legible
from flowstudio.engines.children import Child
from flowstudio.engines.control import Control
from flowstudio.engines.inference import Compiled
from flowstudio.engines.printing import Log, Printed
from flowstudio.engines.queries import bind, typed
from flowstudio.recipes.python import PythonSettings

_TICK = 0.05


@dataclass
class CodeRun:
    flow: Flow
    recipe: Recipe
    settings: PythonSettings
    partition: str
    tables: Mapping[str, str]
    """By alias: a query for each input that is a dataset."""
    wanted: Sequence[str]
    """The outputs that the code must write."""
    control: Control
    log: Log
    preview_seconds: float | None = None
    folders: Mapping[str, Mapping[str, Mapping[str, str]]] = field(default_factory=dict)
    """By alias, partition and path: where the files of the other inputs are stored."""
    variables_read: set[str] = field(default_factory=set)
    """Known after a failure too."""
    _failure: dict[str, Any] | None = None
    _files: dict[str, list[str]] | None = None

    @contextmanager
    def written(self, scratch: Path) -> Iterator[dict[str, list[Path]]]:
        """Runs the code. Gives, for each wanted output, Parquet files or a folder's directory.

        They last for the block.
        """
        scratch.mkdir(parents=True, exist_ok=True)
        near, far = os.pipe()
        with os.fdopen(near, "rb") as events:
            with os.fdopen(far, "wb"):
                child = self._start(scratch, far)
            with closing(child):
                with suppress(BrokenPipeError), child.stdin:
                    child.stdin.write(json.dumps(self._orders(far)).encode())
                with closing(Printed(self.log)) as printed:
                    ending = self._follow(child, events.fileno(), printed)
                files = self._outcome(ending)
                yield {key: [child.folder / name for name in files[key]] for key in self.wanted}

    def _start(self, scratch: Path, events: int) -> Child:
        return Child(
            ["-Pu", "-m", "flowstudio.sdk.host"],
            scratch=scratch,
            seconds=self._seconds(),
            memory=self.settings.memory_limit_mb * 2**20,
            environment={
                # It can import what this process can, however that was installed.
                "PYTHONPATH": os.pathsep.join(str(Path(p).absolute()) for p in sys.path if p),
                "PYTHONHASHSEED": "0",
                "PYTHONUTF8": "1",
                "TZ": self.flow.settings.timezone,
            },
            descriptors=[events],
            errors=subprocess.STDOUT,
        )

    def _seconds(self) -> float:
        return min(filter(None, (self.settings.time_limit_seconds, self.preview_seconds)))

    def _orders(self, events: int) -> dict[str, object]:
        flow, recipe, outputs = self.flow, self.recipe, self.flow.outputs(self.recipe)
        columns = [each for item in flow.inputs(recipe) for each in item.columns or ()]
        return {
            "events": events,
            "code": self.settings.code,
            "timezone": flow.settings.timezone,
            "variables": flow.settings.variables,
            "partition": ids.values_of(self.partition, [d.name for d in outputs[0].dimensions]),
            "inputs": [
                {
                    "name": each.alias,
                    "item": flow.items[each.item].name,
                    "query": self.tables.get(each.alias),
                    "files": self.folders.get(each.alias),
                }
                for each in recipe.inputs
            ],
            "input_types": dict(shape(tuple(reversed(columns)))),
            "outputs": [
                {
                    "id": item.id,
                    "name": name,
                    "item": item.name,
                    "kind": item.kind,
                    "wanted": item.id in self.wanted,
                    "declared": dict(shape(item.columns or ())),
                }
                for item, name in zip(outputs, self.settings.names_for(outputs), strict=True)
            ],
        }

    def _follow(self, child: Child, events: int, printed: Printed) -> str:
        unread, ending = bytearray(), None
        with selectors.DefaultSelector() as selector:
            selector.register(child.stdout, selectors.EVENT_READ, printed.feed)
            selector.register(events, selectors.EVENT_READ, partial(self._hear, unread, printed))
            while True:
                self.control.check()
                ending = ending or child.ending()
                # Once nothing is left to write to them, what the pipes hold is all there is.
                if not (ready := selector.select(0 if ending else _TICK)) and ending:
                    return ending
                for key, _ in ready:
                    if data := os.read(key.fd, 2**16):
                        key.data(data)
                    else:
                        selector.unregister(key.fileobj)

    def _hear(self, unread: bytearray, printed: Printed, data: bytes) -> None:
        *lines, unread[:] = (unread + data).split(b"\n")
        for line in lines:
            match json.loads(line):
                case ["progress", percent]:
                    self.control.report(percent)
                case ["variable", name]:
                    self.variables_read.add(name)
                case ["warning", text]:
                    printed.add(text, "warning")
                case ["failed", failure]:
                    self._failure = self._failure or failure
                case ["written", files]:
                    self._files = files

    def _outcome(self, ending: str) -> dict[str, list[str]]:
        if failure := self._failure:
            if failure["traceback"]:
                self.log(legible(failure["traceback"]), "error")
            where = f"Line {failure['line']}: " if failure["line"] else ""
            message = where + legible(failure["message"])
            raise DataError(message, field="settings.code", line=failure["line"])
        if ending == "time" and self._seconds() < self.settings.time_limit_seconds:
            raise DataError(
                f"The preview was stopped after {self._seconds():g} seconds. "
                "A build has the recipe's own time limit."
            )
        if ending == "time":
            raise DataError(
                f"The code was stopped at its time limit of {self._seconds():,} s. "
                "Raise the limit in the recipe.",
                field="settings.time_limit_seconds",
            )
        if ending == "memory":
            raise DataError(
                "The code was stopped at its memory limit of "
                f"{self.settings.memory_limit_mb:,} MB. "
                "Read and write in batches, or raise the limit in the recipe.",
                field="settings.memory_limit_mb",
            )
        if self._files is None or ending != "0":
            raise DataError(f"The code's process {_death(int(ending))}.", field="settings.code")
        return self._files


def _death(status: int) -> str:
    if status == -signal.SIGKILL:
        return "was killed. The machine may have run out of memory"
    if status < 0:
        return f"crashed: {signal.strsignal(-status)}"
    return f"ended early, with the exit status {status}"


def reading_back(cursor: DuckDBPyConnection, files: Sequence[Path]) -> Compiled:
    """What the code wrote to one output, in the types that store it."""
    listed = ", ".join(quote_text(str(file)) for file in files)
    query = f"SELECT * FROM read_parquet([{listed}], hive_partitioning = false)"
    schema = bind(cursor, query)
    return Compiled(typed(query, schema), schema)
