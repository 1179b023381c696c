"""A source's declared schema against its table or query. No verdict is kept: nothing vouches."""

from dataclasses import replace

from flowstudio.core.errors import DataError
from flowstudio.projects.consistency.keeping import Verdict
from flowstudio.projects.consistency.reports import finding
from flowstudio.projects.origins.database import DatabaseOrigin
from flowstudio.projects.origins.inquiry import SAMPLE_ROWS
from flowstudio.storage.databases.reading.columns import the_columns


def check_database(origin: DatabaseOrigin, slow: bool) -> Verdict:
    try:
        return _judge(origin, slow)
    except DataError as error:
        message = f"It cannot be read. {error.message}"
        return Verdict(findings=(finding(origin.item, "definition_data", message, "open"),))


def _judge(origin: DatabaseOrigin, slow: bool) -> Verdict:
    from flowstudio.storage.databases.reading.staging import Misfit  # PyArrow is slow to load.

    inquiry, control, item = origin.typed, origin.occasion.control, origin.item
    said, sampled = [], False
    with inquiry.opened(control) as matching:
        if matching.missing:
            said.append(f"{matching.where} lacks {the_columns(matching.missing)}.")
        if matching.extra:
            said.append(
                f"{matching.where} has {the_columns(matching.extra)}, which the schema lacks."
            )
        mends, remedy = bool(said), matching.remedy
        # A missing column must not hide a value that does not fit.
        lenient = replace(matching, schema=tuple(c.but(optional=True) for c in matching.schema))
        with inquiry.slicing(lenient, control) as slicer:
            try:
                rows = slicer.rows(most=None if slow else SAMPLE_ROWS)
                [(count,)] = slicer.work.cursor.execute(f"SELECT count(*) FROM ({rows})").fetchall()
                sampled = not slow and count == SAMPLE_ROWS
            except Misfit as misfit:
                said.append(misfit.message)
                mends = mends or not misfit.column.keep_type
    if not said:
        if problem := origin.listing().problem:
            raise DataError(problem)
        return Verdict(sampled=sampled)
    found = finding(item, "definition_data", " ".join(said), "propagate" if mends else "open")
    return Verdict(
        findings=(found.but(remedy=remedy and remedy.but(item=item.id)),), sampled=sampled
    )
