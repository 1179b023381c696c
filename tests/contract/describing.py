"""Today's public surface, as `contract/` keeps it. Flags and arguments are schemas too."""

import inspect
import json
import re
from pathlib import Path

from django.conf import settings
from django.core.management import get_commands, load_command_class
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.renderers import OpenApiJsonRenderer

from flowstudio import sdk
from flowstudio.framework.commands import Verb
from flowstudio.projects.flowfile.document import json_schema
from flowstudio.sdk.folders import FolderReader, FolderWriter
from flowstudio.sdk.notebook import Dataset, Project
from flowstudio.sdk.reading import Readable
from flowstudio.sdk.writing import Writer
from flowstudio.site.launcher import VERBS
from tests.contract.comparing import api_breaks, schema_breaks

ROOT = Path(__file__).resolve().parents[2]


def _object(fields, required=()):
    return {"properties": fields} | ({"required": [*required]} if required else {})


def api():
    text = OpenApiJsonRenderer().render(SchemaGenerator().get_schema(public=True)).decode()
    # Each installation names its cookie differently.
    return json.loads(text.replace(settings.SESSION_COOKIE_NAME, "flowstudio_session_ID"))


def _verb(name):
    common = Verb().create_parser("flowstudio", name)._option_string_actions
    parser = load_command_class(get_commands()[name], name).create_parser("flowstudio", name)
    fields, required = {}, []
    for action in parser._actions:
        place = f"argument {sum(not each.startswith('-') for each in fields) + 1}"
        field = {"values": action.nargs} | ({"enum": [*action.choices]} if action.choices else {})
        for flag in [each for each in action.option_strings or [place] if each not in common]:
            fields[flag] = field
            required += [flag] if action.required and action.nargs != "*" else []
    return _object(fields, required)


def commands():
    manual = (ROOT / "docs/running.md").read_text()
    variables = re.findall(r"^\| `([A-Z_]+)` \|", manual, re.MULTILINE)
    verbs = {name: _verb(name) for name in VERBS}
    return _object({"verbs": _object(verbs), "environment": _object({e: {} for e in variables})})


def _signature(function):
    if not inspect.isfunction(function):
        return {"callable": False}
    fields, required = {}, []
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        fields[each.name] = {} if each.kind is each.KEYWORD_ONLY else {"place": place}
        if each.default is not each.empty:
            fields[each.name]["default"] = each.default
        elif each.kind not in (each.VAR_KEYWORD, each.VAR_POSITIONAL):
            required.append(each.name)
    return _object(fields, required)


def python():
    def members(owner, names=None):
        names = names or [each for each in dir(owner) if not each.startswith("_")]
        return _object({name: _signature(getattr(owner, name)) for name in names})

    classes = (Project, Dataset, Readable, FolderReader, FolderWriter)
    return _object(
        {"flowstudio.sdk": members(sdk, sdk.__all__), "Writer": members(Writer, ["write"])}
        | {each.__name__: members(each) for each in classes}
    )


FILES = {
    "openapi.json": (api, api_breaks),
    "flow-file.schema.json": (json_schema, schema_breaks),
    "commands.json": (commands, schema_breaks),
    "sdk.json": (python, schema_breaks),
}


def kept(name):
    return json.loads((ROOT / "contract" / name).read_text())


def current(name):
    return json.loads(json.dumps(FILES[name][0]()))


def breaks(name, now):
    return FILES[name][1](kept(name), now)
