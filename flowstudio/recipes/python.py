"""Python: the user's own code, which runs in a process of its own. It has no query."""

import warnings
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Annotated, ClassVar, Self

from pydantic import Field

from flowstudio.core.errors import Broken
from flowstudio.core.names import Name
from flowstudio.core.nodes import Item, ItemKind
from flowstudio.core.schema import Text
from flowstudio.recipes.base import Settings


class PythonSettings(Settings):
    input_count: ClassVar[tuple[int, int | None]] = (0, None)
    output_count: ClassVar[tuple[int, int | None]] = (1, None)
    input_kinds: ClassVar[tuple[ItemKind, ...]] = ("dataset", "folder")
    output_kinds: ClassVar[tuple[ItemKind, ...]] = ("dataset", "folder")
    names_its_inputs: ClassVar[bool] = True

    code: Text
    """It imports `inputs` and `outputs` from `flowstudio.sdk`, and writes every output."""
    output_aliases: dict[Name, Name] = Field(default_factory=dict)
    """By the code's name for an output: the dataset's. A rename in the browser adds to it."""
    time_limit_seconds: Annotated[int, Field(ge=1, le=30 * 24 * 3600, strict=True)] = 3600
    memory_limit_mb: Annotated[int, Field(ge=256, le=2**24, strict=True)] = 4096
    """For the code's process together with those that it starts."""

    def has_runtime_schema(self) -> bool:
        return True

    def names_for(self, outputs: Sequence[Item]) -> list[str]:
        """What the code calls each."""
        aliases = {name.casefold(): alias for alias, name in self.output_aliases.items()}
        return [aliases.get(each.name.casefold(), each.name) for each in outputs]

    def essence(self, outputs: Sequence[Item]) -> object:
        ids = (each.id for each in outputs)
        return [self.code, sorted(zip(self.names_for(outputs), ids, strict=True))]

    def after_renames(self, outputs: Sequence[Item], new_names: Mapping[str, str]) -> Self:
        """So that the code keeps its names. `outputs` are as they were, `new_names` by their id."""
        now = (new_names.get(each.id, each.name) for each in outputs)
        pairs = zip(self.names_for(outputs), now, strict=True)
        return self.but(output_aliases={alias: name for alias, name in pairs if alias != name})

    def misfit(self, outputs: Sequence[Item]) -> Broken | None:
        names = self.names_for(outputs)
        if twice := next((each for each in names if names.count(each) > 1), None):
            return Broken(
                f'The code calls two outputs "{twice}". Remove that former name, or rename one.',
                field="settings.output_aliases",
            )
        return _syntax_error(self.code)


@lru_cache(maxsize=5_000)
def _syntax_error(code: str) -> Broken | None:
    if not code.strip():
        return Broken("Enter the code.", field="settings.code")
    try:
        with warnings.catch_warnings(action="ignore", category=SyntaxWarning):
            compile(code, "recipe.py", "exec", dont_inherit=True)
    except SyntaxError as error:
        where = f"Line {error.lineno}: " if error.lineno else ""
        message = f"{where}{type(error).__name__}: {error.msg}"
        return Broken(message, field="settings.code", line=error.lineno)
    except (RecursionError, MemoryError):
        return Broken("The code is nested too deeply.", field="settings.code")
    return None
