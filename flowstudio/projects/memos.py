"""What a project remembers beside its Flow. It is not versioned, and losing it loses no data."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.db import transaction

from flowstudio.projects import events
from flowstudio.projects.models import Memo, Project


def recall(project: Project, keys: Iterable[str]) -> dict[str, Any]:
    return dict(project.memos.filter(key__in=[*keys]).values_list("key", "value"))


def remember(project: Project, values: Mapping[str, object]) -> None:
    if values:
        with transaction.atomic():
            events.lock(project.pk)
            Memo.objects.bulk_create(
                [Memo(project=project, key=key, value=value) for key, value in values.items()],
                update_conflicts=True,
                unique_fields=["project", "key"],
                update_fields=["value"],
            )


def remember_specs(project: Project, specs: Mapping[str, str | None]) -> None:
    remember(project, {f"spec {item}": spec for item, spec in specs.items() if spec})


def last_specs(project: Project, items: Iterable[str]) -> dict[str, str]:
    """By item: the spec with which it was last built."""
    found = recall(project, (f"spec {item}" for item in items))
    return {key.removeprefix("spec "): spec for key, spec in found.items()}
