"""A model's version holds two files, as a folder's would."""

from pathlib import Path

from pydantic import ValidationError

from flowstudio.core.errors import DataError
from flowstudio.core.nodes import Item
from flowstudio.engines.learning.reports import REPORT_FILE, ModelReport
from flowstudio.projects.folders.reading import entries_of
from flowstudio.projects.models import Project, Version

_LARGEST_REPORT = 20 * 2**20


def file_of(project: Project, item: Item, version: Version, name: str) -> Path:
    entry = next((each for each in entries_of(version) if each.path == name), None)
    if entry is None:
        raise _untrained(item, f'it has no "{name}"')
    if not (path := project.store.versions / entry.file).is_file():
        raise DataError(f"The store has lost a file of {item.name}. Retrain it.", node=item.id)
    return path


def report_of(project: Project, item: Item, version: Version) -> ModelReport:
    path = file_of(project, item, version, REPORT_FILE)
    if path.stat().st_size > _LARGEST_REPORT:
        raise _untrained(item, "its report is too large")
    try:
        return ModelReport.model_validate_json(path.read_bytes())
    except ValidationError:
        raise _untrained(item, "its report cannot be read") from None


def _untrained(item: Item, reason: str) -> DataError:
    return DataError(
        f"This version of {item.name} is no trained model: {reason}. "
        "Build it with a train recipe, or activate another version.",
        node=item.id,
    )
