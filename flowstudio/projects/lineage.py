"""Tracing a column through a project's present Flow."""

from functools import partial

from flowstudio.core.lineage import Lineage, trace
from flowstudio.engines.lineage import derive
from flowstudio.projects.models import Project
from flowstudio.projects.reading import flow_to_read


def lineage_of(project: Project, dataset: str, column: str) -> Lineage:
    flow = flow_to_read(project)
    return trace(flow, flow.find_dataset(dataset), column, partial(derive, project.sandbox, flow))
