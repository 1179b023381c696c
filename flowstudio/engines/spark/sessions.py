"""Reaching Spark: one driver for each process, and a light session for each activity."""

import logging
import os
import threading
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Protocol
from uuid import uuid4
from weakref import WeakSet

from flowstudio.core.errors import DataError

# What the translations rely on, whatever the cluster's own defaults are.
_MEANING = {
    "spark.sql.ansi.enabled": "true",
    "spark.sql.caseSensitive": "true",
    "spark.sql.decimalOperations.allowPrecisionLoss": "false",
    "spark.sql.files.ignoreCorruptFiles": "false",
    "spark.sql.files.ignoreMissingFiles": "false",
    "spark.sql.legacy.statisticalAggregate": "false",
    "spark.sql.legacy.timeParserPolicy": "CORRECTED",
    "spark.sql.parquet.datetimeRebaseModeInRead": "CORRECTED",
    "spark.sql.parquet.datetimeRebaseModeInWrite": "CORRECTED",
    "spark.sql.parquet.outputTimestampType": "TIMESTAMP_MICROS",
    "spark.sql.parquet.compression.codec": "snappy",
    "spark.sql.parser.escapedStringLiterals": "false",
    "spark.sql.runSQLOnFiles": "false",
    # It would work out, and fail on, what an AND or an OR guards.
    "spark.sql.subexpressionElimination.enabled": "false",
    "spark.sql.timestampType": "TIMESTAMP_LTZ",
    "spark.sql.variable.substitute": "false",
    # Each operator of a query is a CTE, and Spark resolves one of a chain in each round.
    "spark.sql.analyzer.maxIterations": "100000",
}

_drivers: dict[int, Any] = {}
_driven: WeakSet["_Driven"] = WeakSet()
"""The sessions that are open. One that was still starting at an abort is never closed."""
_lock = threading.Lock()


def why_missing(address: str | None) -> str | None:
    if not address:
        return (
            "This server has no Spark. Choose the engine DuckDB, or have an administrator set "
            "FLOWSTUDIO_SPARK_URL to a master, such as local[2], or to a Spark Connect address."
        )
    if find_spec("pyspark") is None:
        return (
            "This server lacks pyspark. An administrator can install it: "
            "pip install 'pyspark[connect]>=4,<5'."
        )
    return None


class Session(Protocol):
    """Any thread may cancel its work, or ask how far that is."""

    spark: Any

    def join(self) -> None:
        """Makes what this thread runs from now on part of the session's work."""

    def cancel(self) -> None: ...

    def is_busy(self) -> bool:
        """Whether tasks that it has cancelled may still be running, and `force` could end them."""

    def force(self) -> None:
        """For work that does not heed `cancel`, such as a loop in a join's generated code."""

    def stages(self) -> list[tuple[int, int]]:
        """Of each that has begun since `join`: the tasks that are done, and all its tasks."""

    def close(self) -> None: ...


def open_session(address: str | None, timezone: str, scratch: Path) -> Session:
    if missing := why_missing(address):
        raise DataError(missing)
    assert address
    session = _Remote(address) if address.startswith("sc://") else _Driven(address, scratch)
    # These repeat each error, with the whole query, on the worker's output.
    for name in ("SQLQueryContextLogger", "DataFrameQueryContextLogger"):
        from pyspark.logger import PySparkLogger

        PySparkLogger.getLogger(name).setLevel(logging.CRITICAL)
    try:
        for key, value in {**_MEANING, "spark.sql.session.timeZone": timezone}.items():
            session.spark.conf.set(key, value)
    except BaseException:
        session.close()
        raise
    return session


class _Driven:
    """By a JVM beside this process. That ends when its standard input closes, with the process."""

    def __init__(self, master: str, scratch: Path) -> None:
        with _lock:
            root = _driver(master, scratch)
            self.spark, self._context, self._group = root.newSession(), root.sparkContext, ""
            _driven.add(self)

    def join(self) -> None:
        self._group = uuid4().hex
        self._context.setJobGroup(self._group, "Flow Studio", interruptOnCancel=True)

    def cancel(self) -> None:
        self._context.cancelJobGroup(self._group)

    def is_busy(self) -> bool:
        executors = self._context._jsc.sc().statusTracker().getExecutorInfos()
        return len(_driven) == 1 and any(each.numRunningTasks() for each in executors)

    def force(self) -> None:
        """The next activity starts another JVM. Workers that are threads may share this one."""
        with _lock:
            if len(_driven) == 1 and (jvm := getattr(self._context._gateway, "proc", None)):
                jvm.kill()
                jvm.wait()

    def stages(self) -> list[tuple[int, int]]:
        tracker = self._context.statusTracker()
        jobs = filter(None, map(tracker.getJobInfo, tracker.getJobIdsForGroup(self._group)))
        stages = (tracker.getStageInfo(number) for job in jobs for number in job.stageIds)
        begun = (each for each in stages if each and each.numCompletedTasks + each.numActiveTasks)
        return [(each.numCompletedTasks, each.numTasks) for each in begun]

    def close(self) -> None:
        """Its views and settings go with the last reference to it."""
        _driven.discard(self)


def _driver(master: str, scratch: Path) -> Any:
    from pyspark import SparkConf, SparkContext
    from pyspark.sql import SparkSession

    if known := _drivers.get(os.getpid()):
        jvm = getattr(SparkContext._gateway, "proc", None)
        if jvm is not None and jvm.poll() is not None:
            SparkContext._gateway = SparkContext._jvm = None
        elif not known.sparkContext._jsc.sc().isStopped():
            return known
        else:
            known.stop()
        SparkContext._active_spark_context = None
        SparkSession._instantiatedSession = SparkSession._activeSession = None
    options = {
        "spark.master": master,
        "spark.app.name": "Flow Studio",
        "spark.log.level": "FATAL",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.sql.catalogImplementation": "in-memory",
        "spark.sql.warehouse.dir": str(scratch / "spark-warehouse"),
    }
    if master.startswith("local"):
        options["spark.local.dir"] = str(scratch)
        options["spark.driver.host"] = options["spark.driver.bindAddress"] = "127.0.0.1"
    conf = SparkConf(loadDefaults=False).setAll([*options.items()])
    try:
        root = _drivers[os.getpid()] = SparkSession(SparkContext(conf=conf))
    except Exception as error:
        if "JAVA_GATEWAY_EXITED" in str(error):
            raise DataError(
                "Spark did not start. It needs Java 17 or newer on the worker."
            ) from None
        raise
    return root


class _Remote:
    """On a Spark Connect server."""

    def __init__(self, address: str) -> None:
        from pyspark.sql.connect.client.retries import DefaultPolicy
        from pyspark.sql.connect.session import SparkSession

        spark: Any = SparkSession(connection=address)
        # By default it would go on trying for ten minutes.
        spark.client.set_retry_policies([DefaultPolicy(max_retries=4)])
        self.spark = spark
        self.spark.registerProgressHandler(self._note)
        self._stages: list[tuple[int, int]] = []

    def _note(self, stages: Any, **others: object) -> None:
        self._stages = [(each.num_completed_tasks, each.num_tasks) for each in stages or ()]

    def join(self) -> None:
        self._stages = []

    def cancel(self) -> None:
        self.spark.interruptAll()

    def is_busy(self) -> bool:
        return False

    def force(self) -> None:
        """Only the server can, by its task reaper."""

    def stages(self) -> list[tuple[int, int]]:
        return self._stages

    def close(self) -> None:
        self.spark.stop()
