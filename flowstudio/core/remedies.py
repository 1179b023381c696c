"""What would let a source's files be read, as data from which a form can offer it."""

from flowstudio.core.values import Value


class FileChoice(Value):
    label: str
    settings: dict[str, bool | int | str]
    """The read settings that it sets."""


class FileQuestion(Value):
    text: str
    reason: str
    """What was seen in the first file that raised it."""
    choices: tuple[FileChoice, ...]
    warnings: tuple[str, ...]
    """Those that it stands for."""


class MissingColumn(Value):
    """To mend it, add a candidate to the column's `aliases`, or make the column `optional`."""

    name: str
    file: str
    """The first that lacks it."""
    candidates: tuple[str, ...]
    """That file's undeclared columns, the likeliest first."""


class Remedy(Value):
    item: str | None = None
    """The id of the source."""
    missing: tuple[MissingColumn, ...] = ()
    question: FileQuestion | None = None
