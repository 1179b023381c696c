"""Who may do what in a project. Every route and socket asks here."""

from collections.abc import Collection
from typing import Literal, NamedTuple, get_args

from django.db.models import QuerySet

from flowstudio.accounts.models import User
from flowstudio.core.errors import Forbidden, NotFound, suggestion
from flowstudio.projects.models import Member, Project

Role = Literal["viewer", "editor", "owner"]
ROLES: tuple[Role, ...] = get_args(Role)
"""Each can do all that those before it can."""


def visible_to(user: User) -> QuerySet[Project]:
    projects = Project.objects.all()
    return projects if user.is_superuser else projects.filter(members__user=user)


class Onlooker(NamedTuple):
    """The ids of a socket's user and project."""

    user: int
    project: int


def still_seeing(onlookers: Collection[Onlooker]) -> set[Onlooker]:
    """For sockets, which outlast their users' rights. One query reads all the accounts anew."""
    users = User.objects.filter(pk__in={each.user for each in onlookers}, is_active=True)
    rows = [*users.values_list("id", "is_superuser", "memberships__project")]
    administrators = {user for user, administers, _ in rows if administers}
    members = {(user, project) for user, _, project in rows}
    return {each for each in onlookers if each.user in administrators or each in members}


def role_in(user: User, key: str) -> Role | None:
    """An administrator owns every project."""
    if user.is_superuser:
        return "owner"
    if not key.isprintable():
        return None
    held = Member.objects.filter(user=user, project__key=key).values_list("role", flat=True).first()
    return next((each for each in ROLES if each == held), None)


def edits(user: User, key: str) -> bool:
    return role_in(user, key) in ("editor", "owner")


def require_role(user: User, key: str, needed: Role) -> None:
    """To someone without a role, a project looks like one that does not exist."""
    if (held := role_in(user, key)) is None:
        hint = suggestion(key, visible_to(user).values_list("key", flat=True))
        raise NotFound(f'There is no project "{key}" that you have a role in.{hint}')
    if ROLES.index(held) < ROLES.index(needed):
        raise Forbidden(f"This needs the role {needed} in the project, and yours is {held}.")
