"""DuckDB's errors, in plain words."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager

import duckdb

from flowstudio.core.errors import DataError, Interrupted, suggestion
from flowstudio.core.limits import check_disk


def explain(error: duckdb.Error) -> tuple[str, int | None]:
    """A message, and the byte of the statement that it is about."""
    text = str(error)
    try:
        details = json.loads(text[text.index("{") :])
        message = details["exception_message"]
    except (ValueError, KeyError, TypeError):
        return text.split("\n\nLINE")[0], None
    unknown = details.get("error_subtype") == "COLUMN_NOT_FOUND" and "name" in details
    if unknown and "FROM clause is missing" not in message:
        known = (each.rpartition(".")[2] for each in details.get("candidates", "").split(","))
        message = f'There is no column "{details["name"]}".{suggestion(details["name"], known)}'
    message = re.split(r"\n\s*Candidate", message)[0].strip()
    return message, int(details["position"]) if "position" in details else None


@contextmanager
def reporting_data_errors() -> Iterator[None]:
    try:
        yield
    except duckdb.InterruptException:
        raise Interrupted from None
    except duckdb.Error as error:
        if isinstance(error, duckdb.IOException):
            check_disk("the result", error)
        raise DataError(explain(error)[0]) from None
