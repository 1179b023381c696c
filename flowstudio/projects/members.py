"""Giving and taking roles in a project."""

from django.db import transaction
from django.db.models.functions import Lower

from flowstudio.accounts.models import User
from flowstudio.core.errors import NotFound, Refused
from flowstudio.core.values import Value
from flowstudio.projects import events
from flowstudio.projects.access import Role
from flowstudio.projects.models import Member, Project


class ProjectMember(Value):
    username: str
    role: Role
    active: bool
    """False for a deactivated account, which keeps its role and cannot use it."""

    @classmethod
    def of(cls, row: Member) -> "ProjectMember":
        return cls(username=row.user.username, role=row.role, active=row.user.is_active)


def members_of(project: Project) -> list[ProjectMember]:
    rows = project.members.select_related("user").order_by(Lower("user__username"))
    return [*map(ProjectMember.of, rows)]


def set_role(project: Project, user: User, role: Role) -> ProjectMember:
    with transaction.atomic():
        locked = events.lock(project.pk)
        if not user.is_active and not locked.members.filter(user=user).exists():
            raise Refused(f"The account {user.username} is deactivated.")
        if role != "owner":
            _check_other_owner(locked, user, "role")
        row, _ = locked.members.update_or_create(user=user, defaults={"role": role})
        events.announce(locked, {"type": "members"})
    return ProjectMember.of(row)


def remove_member(project: Project, user: User) -> None:
    with transaction.atomic():
        locked = events.lock(project.pk)
        _check_other_owner(locked, user, None)
        if not locked.members.filter(user=user).delete()[0]:
            raise NotFound(f"{user.username} is no member of {project.key}.")
        events.announce(locked, {"type": "members"})


def _check_other_owner(locked: Project, user: User, field: str | None) -> None:
    owners = locked.members.filter(role="owner", user__is_active=True)
    if [*owners.values_list("user", flat=True)] == [user.pk]:
        message = f"{user.username} is the last owner. Make someone else an owner first."
        raise Refused(message, field=field)
