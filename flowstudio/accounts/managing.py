"""Adding, changing and deleting accounts, for the API and the command line alike."""

import re
from datetime import datetime
from typing import Annotated

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import IntegrityError, models, transaction
from django.db.models.functions import Lower
from pydantic import Field

from flowstudio.accounts.links import OWNER
from flowstudio.accounts.models import User
from flowstudio.core.errors import NotFound, Refused, suggestion
from flowstudio.core.values import Value

Password = Annotated[str, Field(max_length=1000)]


class NewAccount(Value):
    username: str
    password: Password | None = None
    """Without one, nobody can sign in as it until one is set."""
    administrator: bool = False
    writes_python: bool = False


class AccountSettings(Value):
    """What is left out stays as it is."""

    administrator: bool | None = None
    writes_python: bool | None = None
    active: bool | None = None


class Account(Value):
    """All but the name is only for administrators."""

    username: str
    administrator: bool | None = None
    writes_python: bool | None = None
    """As it is set. An administrator may write Python whatever this says."""
    active: bool | None = None
    has_password: bool | None = None
    last_sign_in: datetime | None = None

    @classmethod
    def of(cls, user: User) -> "Account":
        return cls(
            username=user.username,
            administrator=user.is_superuser,
            writes_python=user.writes_python,
            active=user.is_active,
            has_password=user.has_password,
            last_sign_in=user.last_login,
        )


def list_accounts(*, in_full: bool) -> list[Account]:
    users = User.objects.order_by(Lower("username"))
    if in_full:
        return [*map(Account.of, users)]
    return [Account(username=each.username) for each in users.filter(is_active=True)]


def account_named(name: str) -> User:
    if name.isprintable():
        for found in (
            User.objects.filter(username=name),
            User.objects.filter(username__iexact=name),
        ):
            if user := found.first():
                return user
    active = User.objects.filter(is_active=True).values_list("username", flat=True)
    raise NotFound(f'There is no account "{name}".{suggestion(name, active)}')


def create_account(new: NewAccount) -> User:
    name = User.normalize_username(new.username)
    if not re.fullmatch(r"\w[\w.@+-]{0,149}", name):
        message = "A username has up to 150 letters, digits and . @ + - _, and starts with no sign."
        raise Refused(message, field="username")
    taken = Refused(f'There is an account "{name}" already.', field="username")
    if name.casefold() in map(str.casefold, User.objects.values_list("username", flat=True)):
        raise taken
    user = User(username=name, is_superuser=new.administrator, writes_python=new.writes_python)
    if new.password is not None:
        _check_password(user, new.password)
    user.set_password(new.password)
    try:
        with transaction.atomic():
            user.save()
    except IntegrityError:
        raise taken from None
    return user


def change_account(user: User, settings: AccountSettings) -> None:
    given = {
        "is_superuser": settings.administrator,
        "writes_python": settings.writes_python,
        "is_active": settings.active,
    }
    fields = {name: value for name, value in given.items() if value is not None}
    with transaction.atomic():
        if settings.administrator is False:
            _check_other_administrator(user, "administrator")
        if settings.active is False:
            _check_other_administrator(user, "active")
        User.objects.filter(pk=user.pk).update(**fields)
    for name, value in fields.items():
        setattr(user, name, value)


def set_password(user: User, password: str) -> None:
    """This ends the account's sessions, which hold a digest of the old one. Its tokens stay."""
    _check_password(user, password)
    user.set_password(password)
    user.save(update_fields=["password"])


def delete_account(user: User) -> None:
    """Only one that has left no trace: work without an author counts as the command line's."""
    with transaction.atomic():
        _check_other_administrator(user, None)
        # Work that is being stored under its name then either is seen here, or fails.
        User.objects.select_for_update().filter(pk=user.pk).first()
        if user.username == OWNER:
            why = f"The next `flowstudio serve` would make {OWNER} again."
        elif _is_an_author(user):
            why = f"The history of a project names {user.username}."
        elif owned := user.memberships.filter(role="owner").select_related("project").first():
            why = f"{user.username} is an owner of the project {owned.project.key}."
        else:
            user.delete()
            return
    raise Refused(f"{why} Deactivate the account instead of deleting it.")


def _is_an_author(user: User) -> bool:
    return any(
        each.related_model._default_manager.filter(**{each.field.name: user}).exists()
        for each in User._meta.get_fields(include_hidden=True)
        if isinstance(each, models.ManyToOneRel) and each.on_delete is not models.CASCADE
    )


def _check_other_administrator(user: User, field: str | None) -> None:
    """The lock keeps two administrators from demoting each other at once."""
    active = User.objects.filter(is_superuser=True, is_active=True).order_by("pk")
    if [*active.select_for_update(no_key=True)] == [user]:
        message = f"{user.username} is the last administrator. Make another account one first."
        raise Refused(message, field=field)


def _check_password(user: User, password: str) -> None:
    try:
        validate_password(password, user)
    except ValidationError as error:
        raise Refused(" ".join(error.messages), field="password") from None
