"""A source that is a table or a query in a database."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from typing import TypeVar

from django.db import DatabaseError, connections, transaction
from django.db.models import Max

from flowstudio.administration.connections import address_of
from flowstudio.core.errors import DataError, NotFound
from flowstudio.core.partitions import WHOLE
from flowstudio.core.planning.facts import Listing
from flowstudio.core.sources import SqlSource
from flowstudio.engines.control import Control
from flowstudio.projects import events
from flowstudio.projects.models import Version
from flowstudio.projects.origins import answers
from flowstudio.projects.origins.base import Origin
from flowstudio.projects.origins.database_copies import (
    DROPPED,
    DatabaseCopier,
    copies_of,
    copy_keys,
    latest_copies,
)
from flowstudio.projects.origins.inquiry import Found, Inquiry
from flowstudio.storage.readers import Detection

T = TypeVar("T")


class DatabaseOrigin(Origin):
    @cached_property
    def inquiry(self) -> Inquiry:
        assert isinstance(self.item.source, SqlSource)
        try:
            address = address_of(self.item.source.connection, self.project.uid)
            return Inquiry(address, self.item, self.settings)
        except DataError as error:
            raise DataError(error.message, field="source.connection") from None

    @cached_property
    def typed(self) -> Inquiry:
        """With a schema, even if the source has none yet."""
        if self.item.columns:
            return self.inquiry
        return replace(self.inquiry, item=self.item.but(columns=self.detect().schema))

    @property
    def _subject(self) -> str:
        return f"{self.project.uid} {self.item.id}"

    def _ask(self, question: answers.Question, work: Callable[[Control], T]) -> T:
        match self.occasion.haste:
            case "fresh":
                return question.fresh(work, self.occasion.control)
            case "recent":
                return question.recent(work)
            case "hurried":
                return question.hurried(work, self._announce_late)

    def _announce(self) -> None:
        with transaction.atomic():
            events.announce(events.lock(self.project.pk), {"type": "data"})

    def _announce_late(self) -> None:
        """On the thread that asked, which ends here."""
        with suppress(NotFound, DatabaseError):
            self._announce()
        connections.close_all()

    def detect(self) -> Detection:
        inquiry = self.inquiry
        question = answers.Question(inquiry.address, self._subject, inquiry.grounds)
        return self._ask(question, inquiry.detect)

    @cached_property
    def _which_partitions(self) -> answers.Question:
        # A job in another process may have seen more than our last answer did.
        last_job = copies_of(self.project, self.item.id).aggregate(last=Max("job"))["last"]
        grounds = (self.typed.grounds, self.typed.probing, last_job)
        return answers.Question(self.typed.address, self._subject, grounds)

    @cached_property
    def found(self) -> Mapping[str, Found]:
        if self.only is not None and self.occasion.haste == "fresh":
            return self.typed.partitions(self.occasion.control, self.only)
        return self._ask(self._which_partitions, self.typed.partitions)

    def prepare(self) -> None:
        with suppress(DataError):
            if self.item.columns:
                self._which_partitions.start(self.typed.partitions)

    def listing(self) -> Listing:
        try:
            return Listing({key: each.stamp for key, each in self.found.items()})
        except DataError as error:
            stamp = None
            with suppress(DataError):
                stamp = None if self.inquiry.source.probe else self.inquiry.stamp()
            return Listing({} if self.item.dimensions else {WHOLE: stamp}, problem=error.message)

    def versions(self, partitions: Sequence[str]) -> list[Version]:
        stamps = {each: self.found[each].stamp for each in partitions}
        are_all = self.only is None and len(stamps) == len(self.found)
        return DatabaseCopier(self.project, self.typed, self.occasion).copies(
            stamps, are_all=are_all
        )

    @cached_property
    def _keys(self) -> dict[str, str]:
        return copy_keys(self.typed, {key: each.stamp for key, each in self.found.items()})

    def identities(self) -> dict[str, object]:
        latest = latest_copies(self.project, [self.item.id])
        copies = {p: rest for p, *rest in latest.values_list("partition", "pk", "imported_from")}
        return {partition: [key, copies.get(partition)] for partition, key in self._keys.items()}

    @classmethod
    def rows(cls, origins: Sequence[Origin]) -> dict[str, dict[str, int | None]]:
        latest = latest_copies(origins[0].project, [each.item.id for each in origins])
        counted = dict(latest.values_list("imported_from", "rows"))
        rows = {}
        for origin in origins:
            assert isinstance(origin, cls)
            found = origin.found.items()
            rows[origin.item.id] = {
                p: each.rows or counted.get(origin._keys[p]) for p, each in found
            }
        return rows

    def read_at(self, versions: Sequence[Version]) -> datetime | None:
        return min((each.created_at for each in versions), default=None)

    def refresh(self) -> None:
        answers.forget(self._subject)
        latest = latest_copies(self.project, [self.item.id]).values("pk")
        Version.objects.filter(pk__in=latest).update(imported_from=DROPPED)
        self._announce()
