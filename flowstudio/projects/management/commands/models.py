from argparse import ArgumentParser
from typing import Any

from flowstudio.core.errors import NotFound, Refused
from flowstudio.core.nodes import Item
from flowstudio.framework.commands import Verb, printable
from flowstudio.projects.flows import load
from flowstudio.projects.models import Project, find_project
from flowstudio.projects.restoring import restore
from flowstudio.projects.trained.listing import ModelVersion, find_model, model_versions
from flowstudio.projects.versions import with_numbers


class Command(Verb):
    help = "List a model's versions with their metrics, newest first, or choose the active one."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project")
        parser.add_argument("model")
        parser.add_argument("--partition", metavar="ID", help="only this partition's versions")
        parser.add_argument("--activate", type=int, metavar="N", help="activate version N first")
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, **options: Any) -> None:
        project, partition = find_project(options["project"]), options["partition"]
        item = find_model(load(project).flow, options["model"])
        if partition and not item.dimensions:
            raise Refused(f"{item.name} is not partitioned.")
        if options["activate"] is not None:
            _activate(project, item, partition or "", options["activate"])
        versions = model_versions(project, item, partition, slice(None)).versions
        if options["json"]:
            self.print_json([each.plain() for each in versions])
            return
        if not versions:
            self.say(f"{item.name} has no versions{f' of {partition}' if partition else ''}.")
        lines = [[*map(printable, _cells(each))] for each in versions]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        for cells in lines:
            padded = (cell.ljust(width) for cell, width in zip(cells, widths, strict=True) if width)
            self.stdout.write("  ".join(padded).rstrip())


def _activate(project: Project, item: Item, partition: str, number: int) -> None:
    if item.dimensions and not partition:
        raise Refused(f"Each partition of {item.name} has its own versions. Add --partition.")
    own = project.versions.filter(item=item.id, partition=partition)
    keys = dict(with_numbers(own).values_list("number", "pk"))
    if number not in keys:
        raise NotFound(f"{item.name} has no version {number}{partition and f' of {partition}'}.")
    restore(project, item.id, keys[number])


def _cells(version: ModelVersion) -> list[str]:
    def shown(value: float | None) -> str:
        return "none" if value is None else f"{value:.4g}"

    said = version.problem or ""
    if summary := version.summary:
        figures = (
            f"{each.metric} {shown(each.value)} (baseline {shown(each.baseline)})"
            for each in summary.metrics
            if each.metric == summary.metric
        )
        said = ", ".join([summary.algorithm, *figures])
    active, at = "active" if version.active else "", f"{version.created_at:%Y-%m-%d %H:%M} UTC"
    return [version.partition or "", str(version.number), active, at, said]
