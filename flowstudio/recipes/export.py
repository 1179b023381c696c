"""Export: datasets as files in a folder. It has no query."""

import re
from typing import ClassVar, Literal

from flowstudio.core.entries import UNFIT_IN_A_NAME, check_path
from flowstudio.core.errors import Broken, Refused
from flowstudio.core.nodes import ItemKind
from flowstudio.core.variables import REFERENCE
from flowstudio.recipes.base import Context, Settings
from flowstudio.recipes.fields import Template

_FIELD = "settings.file_name"


class ExportSettings(Settings):
    input_count: ClassVar[tuple[int, int | None]] = (1, None)
    output_kinds: ClassVar[tuple[ItemKind, ...]] = ("folder",)

    format: Literal["csv", "xlsx", "json", "parquet"] = "csv"
    file_name: Template = ""
    """A path in the folder. Where it is empty or ends with /, the input's name is the file's."""
    one_workbook: bool = False
    """For xlsx: whether the inputs are the sheets of one file."""

    def files(self, context: Context) -> dict[str, list[str]]:
        """By path: the aliases of the inputs that go into each file. Raises `Broken`."""
        *subfolders, name = (_filled(each, context) for each in self.file_name.strip().split("/"))
        stem = re.sub(r"\.(csv|xlsx|json|parquet)$", "", name, flags=re.IGNORECASE)
        aliases = [each.name for each in context.tables]
        if name in (".", ".."):
            raise Broken('A name cannot be "." or "..".', field=_FIELD)
        if not aliases[1:] or (self.one_workbook and self.format == "xlsx"):
            stems = {stem or aliases[0]: aliases}
        else:
            stems = {f"{stem}_{alias}" if stem else alias: [alias] for alias in aliases}
        try:
            return {
                check_path("/".join([*subfolders, f"{each}.{self.format}"])): inputs
                for each, inputs in stems.items()
            }
        except Refused as error:
            raise Broken(error.message, field=_FIELD) from None


def _filled(name: str, context: Context) -> str:
    """A value is part of one name, whatever it holds."""
    text = REFERENCE.sub(lambda match: UNFIT_IN_A_NAME.sub("_", context.text(match[0])), name)
    return "_" * max(len(text), 1) if text != name and not text.strip(".") else text
