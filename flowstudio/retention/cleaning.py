"""One cleanup of the whole home."""

import logging
import math
import time
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import DatabaseError
from django.utils import timezone
from filelock import BaseFileLock, FileLock

from flowstudio.core.errors import Interrupted, NotFound
from flowstudio.framework.home import checked_executor
from flowstudio.jobs.watcher import shutting_down
from flowstudio.projects.models import Project
from flowstudio.retention import orphans
from flowstudio.retention.history import expire_history
from flowstudio.retention.ledger import Ledger
from flowstudio.retention.tally import Tally
from flowstudio.retention.versions import expire_versions
from flowstudio.storage import passing
from flowstudio.storage.holds import held

logger = logging.getLogger(__name__)

GRACE_SECONDS = 30 * 60
"""For the short work that takes no hold, and for work that could not get one."""
UPLOAD_SECONDS = 2 * 24 * 3600
"""Between requests, nothing holds the upload of an import that its user is still setting up."""


def cleanup_lock() -> BaseFileLock:
    return FileLock(settings.HOME / "cleanup.lock")


def clean_up(*, dry_run: bool = False, at_once: bool = False) -> Tally:
    """For whoever has `cleanup_lock`. `at_once` waits for work under way, and for nothing else."""
    checked_executor()  # A newer release may have started since, and name files in new ways.
    tally = Tally()
    cleanup = _Cleanup(tally, Ledger(settings.HOME, tally, dry_run), dry_run, at_once)
    # One round marks versions, the next removes them and marks their files, the third deletes.
    for _ in range(3 if at_once and not dry_run else 1):
        cleanup.round()
    cleanup.ledger.save()
    expired = Session.objects.filter(expire_date__lt=timezone.now())
    tally.sessions = expired.count() if dry_run else expired.delete()[0]
    return tally


@dataclass
class _Cleanup:
    tally: Tally
    ledger: Ledger
    dry_run: bool
    at_once: bool

    def round(self) -> None:
        self.tally.waiting, self.tally.warnings, self.tally.errors = 0, [], []
        self.ledger.begin_round()
        # Holds come first: work that has ended by now has also published all that it wrote.
        self._now, self._held = time.time(), held(settings.HOME)
        self._horizon = self._held.horizon(self._now - (0 if self.at_once else GRACE_SECONDS))
        since = self._held.since
        self.tally.work_since = None if since is None else datetime.fromtimestamp(since, UTC)
        for project in Project.objects.order_by("key"):
            if shutting_down.is_set():
                raise Interrupted
            try:
                self._clean(project)
            except NotFound:  # It was deleted meanwhile.
                continue
            except DatabaseError:
                raise
            except Exception as error:
                logger.debug("Cannot clean up %s", project.key, exc_info=True)
                self.tally.errors.append(f"Cannot clean up {project.key}: {error}")
        self._collect(orphans.in_scratch())
        for store in orphans.stores_without_project():
            if store.disposal.exists():
                self._collect([store.root])
            elif any(each.is_file() for each in store.root.rglob("*")):
                self.tally.warnings.append(
                    f"{store.root} belongs to no project of this database, and was left alone."
                )

    def _clean(self, project: Project) -> None:
        store = project.store
        horizon = None if self.dry_run else datetime.fromtimestamp(self._horizon, UTC)
        expired = expire_versions(project, horizon)
        self.tally.versions += len(expired.versions)
        self.tally.waiting += expired.waiting
        # Someone may have opened such a version a moment ago, so its files wait from now.
        self.ledger.forget(store.versions / file for file in expired.files)
        gone = {*expired.versions}
        self._collect(orphans.in_versions(project, gone))
        abandoned = min(self._horizon, self._now - UPLOAD_SECONDS)
        self.ledger.collect(orphans.in_uploads(project), abandoned)
        expire_history(project, gone, self.tally, self.dry_run)
        if not self.dry_run:
            store.disposal.unlink(missing_ok=True)
            passing.sweep(store)

    def _collect(self, found: Iterable[Path]) -> None:
        # A dry run tells what is due. It cannot know what work under way is about to publish.
        unheld = (path for path in found if str(path) not in self._held.files)
        self.ledger.collect(unheld, math.inf if self.dry_run else self._horizon)
