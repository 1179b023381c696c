"""Writing an activity's rows to another database, just before they are published."""

from flowstudio.administration.connections import address_of
from flowstudio.core.errors import Interrupted
from flowstudio.core.flow import Flow
from flowstudio.engines.inference import context_in
from flowstudio.jobs.models import Activity
from flowstudio.jobs.transitions import held
from flowstudio.jobs.watcher import Watcher
from flowstudio.projects import sources
from flowstudio.projects.models import Version
from flowstudio.projects.versions import schema_of
from flowstudio.recipes import settings_of
from flowstudio.recipes.write_table import WriteTableSettings


def deliver(activity: Activity, flow: Flow, version: Version, watcher: Watcher) -> None:
    """Does nothing for the recipes that only fill the store."""
    recipe, project = flow.recipes[activity.recipe], activity.job.project
    if not isinstance(settings := settings_of(recipe), WriteTableSettings):
        return
    from flowstudio.storage.databases.writing import Place, Rows, write_table

    context = context_in(project.sandbox, flow, recipe, activity.partition)
    namespace = context.text(settings.namespace) or None
    place = Place(context.text(settings.table), namespace, settings.alter_table)
    if not settings.write:
        watcher.log(f"Writing is turned off, so the table {place} was left alone.", "warning")
        return

    def still_wanted() -> None:
        if not held(activity).exists():
            raise Interrupted

    query, dimensions = project.store.scan(version.files), flow.items[version.item].dimensions
    rows = Rows(query, schema_of(version), dimensions, version.partition, flow.settings.timezone)
    address = address_of(settings.connection, project.uid)
    watcher.log(f"Writing the table {place} of {address.name}")
    with sources.workspace(flow.settings.timezone, watcher.control) as work:
        said = write_table(address, place, rows, work, watcher.control.interrupting, still_wanted)
    for warning in said:
        watcher.log(warning, "warning")
