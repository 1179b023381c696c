"""What Python recipes and notebooks import. See docs/recipes/python.md.

A recipe has `inputs`, `outputs`, `partition`, `variables` and `progress`. A notebook or a script
starts with `open_project`. Importing this loads neither Django nor pandas.
"""

from typing import TYPE_CHECKING

from flowstudio.core.errors import Refused, UserError
from flowstudio.sdk import recipe as _recipe
from flowstudio.sdk.recipe import inputs, outputs, partition, progress, variables

if TYPE_CHECKING:
    from flowstudio.sdk.notebook import Project

__all__ = ["UserError", "inputs", "open_project", "outputs", "partition", "progress", "variables"]


def open_project(key: str) -> "Project":
    """A project of the studio that FLOWSTUDIO_HOME and DATABASE_URL name, as for a command."""
    if _recipe.is_running():
        raise Refused(
            "A recipe reads its inputs only, so that the Flow knows when it is outdated. "
            'Add the dataset as an input, and use inputs["NAME"].'
        )
    from flowstudio.sdk.startup import start_django

    start_django()
    from flowstudio.sdk.notebook import Project

    return Project(key)
