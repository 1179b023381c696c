from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from flowstudio.core.storable import legible
from flowstudio.framework.commands import Verb
from flowstudio.projects.channel_uses import reporter_warnings
from flowstudio.projects.flowfile.applying import apply_file
from flowstudio.projects.flowfile.text import read_flow_file
from flowstudio.projects.flows import load
from flowstudio.projects.states import statuses


class Command(Verb):
    help = "Create a project from a flow file, or make its Flow match the file. Data is kept."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, **options: Any) -> None:
        path = Path(options["file"])
        project, change = apply_file(
            read_flow_file(path), path.absolute().parent, f"Apply {legible(path.name)}", grant=True
        )
        nodes = load(project).flow.nodes
        for key, status in statuses(project).items():
            if status.state == "broken":
                self.warn(f"{nodes[key].name} is broken. {status.explanation}")
            elif status.schema_difference:
                self.warn(
                    f"The recipe of {nodes[key].name} no longer matches its schema: it "
                    f"{status.schema_difference}. Build with --update-schemas to accept that."
                )
        for warning in reporter_warnings(project):
            self.warn(warning)
        self.say(f"Applied {path} to {project.key}." if change else f"{project.key} is unchanged.")
