"""An activity's data checks: on the sources that it reads, and on what it has written."""

from collections.abc import Mapping, Sequence

from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item
from flowstudio.core.partitions import WHOLE
from flowstudio.jobs.models import Activity
from flowstudio.jobs.reports import DataCheckLink
from flowstudio.jobs.watcher import Watcher
from flowstudio.projects.data_checks.current import check_source
from flowstudio.projects.data_checks.examining import Examiner, Versions
from flowstudio.projects.data_checks.keeping import place_of, record, refuse_errors
from flowstudio.projects.data_checks.reports import outcomes_of
from flowstudio.projects.facts import StoredFacts
from flowstudio.projects.models import DataCheckRun, Version
from flowstudio.projects.version_writing import WrittenParts

_MOST_TOLD = 20


def check_input(
    activity: Activity,
    flow: Flow,
    facts: StoredFacts,
    item: Item,
    partitions: Sequence[str],
    watcher: Watcher,
) -> None:
    """Raises `DataCheckFailed`. A built input was checked when it was published."""
    if item.source and item.is_checked:
        runs = check_source(facts, flow, item, partitions, activity.job_id)
        _tell(flow, runs, watcher)
        refuse_errors(flow, runs, "it was not read")


def check_outputs(
    activity: Activity,
    flow: Flow,
    facts: StoredFacts,
    written: Mapping[str, WrittenParts],
    watcher: Watcher,
) -> list[DataCheckRun]:
    """`flow` has the written schemas. Raises `DataCheckFailed`, once the attempt is recorded."""
    items = [flow.items[key] for key in written if flow.items[key].is_checked]
    beside = {key: _versions(each) for key, each in written.items()}
    runs = []
    for item in items:
        examiner = Examiner(facts, flow, item, "build", activity.job_id, beside)
        # A redispatch of no rows has no partition, and must not slip past a row count for that.
        runs += examiner.runs(beside[item.id] or {WHOLE: Version(rows=0)})
    record(facts.project, runs)
    _tell(flow, runs, watcher)
    refuse_errors(flow, runs, "nothing was published")
    return runs


def _versions(written: WrittenParts) -> Versions:
    kept = Version.objects.defer("digests").in_bulk([e.version for e in written.kept.values()])
    found = {each.partition: each for each in (*kept.values(), *written.new)}
    return dict(sorted(found.items()))


def _tell(flow: Flow, runs: Sequence[DataCheckRun], watcher: Watcher) -> None:
    outcomes = [(run, each) for run in runs for each in outcomes_of(run)]
    failures = sorted((p for p in outcomes if not p[1].passed), key=lambda p: p[1].level)
    watcher.log(f"Data checks: {len(outcomes) - len(failures):,} of {len(outcomes):,} passed")
    for run, each in failures[:_MOST_TOLD]:
        link = DataCheckLink(item=run.item, run=run.pk, position=each.position, level=each.level)
        watcher.log(f"{place_of(flow, run)}: {each.message}", each.level, data_check=link)
    if len(failures) > _MOST_TOLD:
        watcher.log(f"{len(failures) - _MOST_TOLD:,} more data checks failed.", "warning")
