from typing import Any

from flowstudio.framework.commands import Verb
from flowstudio.projects.flowfile.document import json_schema


class Command(Verb):
    help = "Print the flow file's JSON Schema, for editors."

    def handle(self, *args: Any, **options: Any) -> None:
        self.print_json(json_schema())
