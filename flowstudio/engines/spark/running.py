"""Having Spark run a translation, with progress and Abort."""

import re
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from flowstudio.core.errors import DataError, Interrupted, UserError
from flowstudio.core.limits import check_disk
from flowstudio.engines.control import Control
from flowstudio.engines.spark.relations import Scan
from flowstudio.engines.spark.sessions import Session, open_session
from flowstudio.engines.spark.translating import Translation
from flowstudio.recipes.base import Rows

T = TypeVar("T")

_TICK = 0.1
_STOP_SECONDS = 10
"""How long an abort waits for Spark's tasks to end."""
_OWN_ERROR = re.compile(r"\[USER_RAISED_EXCEPTION\] (.*?) SQLSTATE: P0001", re.S)
_NAMED_ERROR = re.compile(r"\[([A-Z_.]{8,})\] (.*?)(?: SQLSTATE|\n|$)")
_WRAPPERS = ("TASK_WRITE_FAILED", "STAGE_MATERIALIZATION")
_SPARKS_ADVICE = re.compile(r" (Use [`']try_|If necessary set|Correct the value as per).*")


class Spark:
    """For one activity. It raises `DataError` and `Interrupted`."""

    def __init__(self, address: str | None, timezone: str, scratch: Path, control: Control) -> None:
        self._control = control
        self._session: Session | None = None
        self._session = self._await(lambda: open_session(address, timezone, scratch))

    def close(self) -> None:
        if self._session:
            with suppress(Exception):  # A server that is gone has forgotten the session.
                self._session.close()

    def ask(self, translation: Translation) -> Rows:
        """For a query that gives few rows."""
        return self._await(lambda: [tuple(row) for row in self._frame(translation).collect()])

    def write(self, translation: Translation, names: Sequence[str], folder: Path) -> list[Path]:
        """Makes the folder, and gives the Parquet files in it in the order of their rows."""
        self._await(lambda: self._frame(translation).toDF(*names).write.parquet(f"file:{folder}"))
        if not (files := [*folder.glob("part-*.parquet")]):
            raise DataError(
                "What Spark wrote is not in the store. All of its machines must see the store "
                "under the same path as the workers."
            )
        return sorted(files, key=lambda each: (len(each.name), each.name))

    def _frame(self, translation: Translation) -> Any:
        assert self._session
        spark = self._session.spark
        for scan in translation.scans:
            _read(spark, scan).createOrReplaceTempView(scan.view)
        return spark.sql(translation.sql)

    def _await(self, work: Callable[[], T]) -> T:
        """On a thread, since nothing interrupts Spark while it starts, connects or plans."""
        session, result = self._session, Future[T]()

        def run() -> None:
            try:
                if session:
                    session.join()
                result.set_result(work())
            except BaseException as error:
                result.set_exception(error)

        self._control.check()
        threading.Thread(target=run, name="spark", daemon=True).start()
        try:
            while not wait([result], _TICK).done:
                self._control.check()
                if session:
                    with suppress(Exception):  # The work itself tells what is wrong.
                        self._control.report(_percent(session.stages()))
        except Interrupted:
            if session:
                _stop(session, result)
            raise
        try:
            return result.result()
        except UserError:
            raise
        except Exception as error:
            check_disk("what Spark writes", error)
            raise DataError(_explain(error)) from None


def _stop(session: Session, work: Future[Any]) -> None:
    deadline = time.monotonic() + _STOP_SECONDS
    while time.monotonic() < deadline:
        with suppress(Exception):
            session.cancel()
        if work.done():
            with suppress(Exception):  # A JVM that is gone runs nothing.
                if session.is_busy():
                    time.sleep(_TICK)
                    continue
            return
        wait([work], _TICK)
    session.force()


def _read(spark: Any, scan: Scan) -> Any:
    """Its columns are named by their places. Then come each row's file, and its place in that."""
    names = ["`" + name.replace("`", "``") + "`" for name, _ in scan.columns]
    schema = ", ".join(
        f"{name} {kind}" for name, (_, kind) in zip(names, scan.columns, strict=True)
    )
    paths = ("file:" + re.sub(r"[\\*?\[\]{}]", r"\\\g<0>", each) for each in scan.files)
    rows = spark.read.schema(schema or "none INT").parquet(*paths)
    about = rows.metadataColumn("_metadata")
    rows = rows.select(
        *["*"][: len(names)], about.getField("file_name"), about.getField("row_index")
    )
    return rows.toDF(*(f"c{place}" for place in range(len(names))), "file", "line")


def _percent(stages: Sequence[tuple[int, int]]) -> float:
    """Spark plans a stage only when the one before has ended, so one more is always assumed."""
    return 100 * sum(done / max(tasks, 1) for done, tasks in stages) / (len(stages) + 1)


def _explain(error: Exception) -> str:
    """The cause, without the JVM's stack."""
    text = str(error)
    with suppress(Exception):
        text += f"\n{error.getStackTrace()}"  # type: ignore[attr-defined]
    if own := _OWN_ERROR.search(text):
        return own[1]
    if "StatusCode.UNAVAILABLE" in text or "RETRIES_EXCEEDED" in text:
        return "The Spark Connect server does not answer."
    for name, said in _NAMED_ERROR.findall(text):
        if not name.startswith(_WRAPPERS):
            return f"Spark failed: {_SPARKS_ADVICE.sub('', said).strip()}"
    lines = [each.strip(" :") for each in text.splitlines() if each.strip()]
    return f"Spark failed: {' '.join(lines[:2]) or type(error).__name__}"
