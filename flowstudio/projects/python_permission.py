"""Python runs unconfined, so only some may bring code into a project. See docs/security.md.

Code that a Flow holds already is anybody's to run, move, copy and delete.
"""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from flowstudio.accounts.models import User
from flowstudio.core.errors import Forbidden
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Recipe
from flowstudio.projects.access import edits

LACKING = "needs the permission to write Python, which an administrator can give you."


class Code(NamedTuple):
    recipe: Recipe
    field: str
    text: str

    @property
    def place(self) -> tuple[str, str]:
        return self.recipe.id, self.field


def code_in(flow: Flow) -> Iterator[Code]:
    for recipe in flow.recipes.values():
        if recipe.type == "python":
            yield Code(recipe, "settings.code", str(recipe.settings.get("code")))
        for item, given in recipe.dependencies.items():
            for name, each in given.items():
                if each.code:
                    yield Code(recipe, f"dependencies.{item}.{name}.code", each.code)


def _new_code(before: Flow, after: Flow, vouched: Collection[str] = ()) -> Code | None:
    known = {*vouched, *(each.text for each in code_in(before))}
    return next((each for each in code_in(after) if each.text not in known), None)


def filling_gaps(before: Flow, after: Flow) -> set[str]:
    """The code that comes to where there was none, and so replaces nothing."""
    taken = {each.place for each in code_in(before)}
    return {each.text for each in code_in(after) if each.place not in taken}


def check_stored(
    author: User | None, before: Flow, after: Flow, vouched: Collection[str] = ()
) -> None:
    """`vouched` is code that the author could run already, though `before` lacks it.

    Without an author it is the command line, which can do anything, or a run that writes no code.
    """
    if author and not author.may_write_python and (new := _new_code(before, after, vouched)):
        raise Forbidden(
            f"This would add or change Python code in {new.recipe.name}. That {LACKING}",
            node=new.recipe.id,
            field=new.field,
        )


def check_draft(user: User, key: str, stored: Flow, drafted: Flow) -> None:
    """Trying code out runs it, so it needs all that saving it would."""
    if new := _new_code(stored, drafted):
        if not edits(user, key):
            message = "Trying out Python code needs the role editor in the project."
            raise Forbidden(message, field=new.field)
        if not user.may_write_python:
            raise Forbidden(f"Trying out new or changed Python code {LACKING}", field=new.field)
