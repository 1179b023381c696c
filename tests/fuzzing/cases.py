"""Schemathesis's cases for our own description, steered to things that exist, and sent."""

import json
import re
from urllib.parse import quote, urlencode

import requests
import schemathesis
from asgiref.sync import async_to_sync
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
from hypothesis import HealthCheck, Phase, given, seed, settings
from pydantic.json_schema import models_json_schema
from schemathesis.core import NOT_SET
from schemathesis.errors import InvalidSchema

from flowstudio.recipes import TYPES
from tests.fuzzing.world import BASES
from tests.studio import HOST

ODD_TEXT = ("", " ", "\0", "\ud800", "${", "${floor}", "'\"`", "%", "../..", "İß🙂", "x" * 3000)
ODD_NUMBERS = (-1, 0, 2**31, 2**62 - 1, 2**63, 10**30)


def spelled_out(description):
    """It has a recipe's settings and an update's fields as free JSON, which chance never hits."""
    schemas = description["components"]["schemas"]
    _, found = models_json_schema(
        [(each, "validation") for each in TYPES.values()],
        ref_template="#/components/schemas/{model}Given",
    )
    schemas |= {f"{name}Given": each for name, each in found["$defs"].items()}

    def one_field_of(*names):
        fields = {k: v for name in names for k, v in schemas[name]["properties"].items()}
        return {"type": "object", "anyOf": [_only({k: v}) for k, v in fields.items()]}

    nodes = ("ItemRequest", "ZoneRequest", "ScenarioRequest", "RecipeRequest")
    schemas["UpdateRequest"]["properties"]["fields"] = one_field_of(*nodes)
    schemas["UpdateProjectRequest"]["properties"]["fields"] = one_field_of("NewProjectRequest")
    for name in ("RecipeRequest", "RecipeDraftRequest"):
        general, kinds = schemas[name], []
        for kind, each in TYPES.items():
            reference = {"$ref": f"#/components/schemas/{each.__name__}Given"}
            own = {"type": {"const": kind}, "settings": reference}
            kinds.append(general | {"properties": general["properties"] | own})
        schemas[name] = {"anyOf": kinds}
    return description


def _only(properties):
    return {"properties": properties, "required": [*properties], "additionalProperties": False}


def load(description):
    config = schemathesis.Config.from_dict({"generation": {"with-security-parameters": False}})
    schema = schemathesis.openapi.from_dict(description, config=config)
    return [each.ok() for each in schema.get_all_operations()]


def generate(operation, mode, count, series):
    cases = []

    @seed(series)
    @settings(
        max_examples=count,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=[*HealthCheck],
    )
    @given(operation.as_strategy(generation_mode=mode))
    def keep(case):
        cases.append(case)

    try:
        keep()
    except InvalidSchema:  # It gives up on some deeply nested lists, such as those of conditions.
        if not cases:
            raise
    return cases


class Request:
    def __init__(self, case, world, fence, random, in_path):
        """`in_path` has the path's parameters that are not left to chance."""
        self.case, self._world, self._fence, self._random = case, world, fence, random
        self._words = world.words_for(case.path, in_path=True)
        self._chance = random.choice((0, 0, 0, 0.05, 0.3))
        given = self._steered(case.path_parameters or {}) | in_path
        self._path = re.sub(
            r"{(\w+)}",
            lambda name: _quoted(given.get(name[1], "")) or "_",
            case.path,
        )
        self._words = world.words_for(case.path, in_path=False)
        self._set(self._steered(case.query or {}), self._steered(case.body))

    def _set(self, query, body):
        for route, basis in BASES.items():
            if self.case.path.endswith(route) and isinstance(body, dict):
                body = basis | body
        server_paths = "/files/" not in self.case.path
        pinned = self._fence.pin([query, body], self._random, server_paths=server_paths)
        self._query, self.body = pinned
        query = {name: str(value) for name, value in self._query.items() if value is not None}
        self.url = f"{self._path}?{urlencode(query, errors='surrogatepass')}".removesuffix("?")

    def leave_out(self, field):
        """Drops what a refusal is about, so that the next try gets further. Says if it did."""
        holder, step, value = None, None, self._query or self.body
        for part in field.split("."):
            if isinstance(value, dict) and part in value:
                holder, step, value = value, part, value[part]
            elif isinstance(value, list) and part.isdigit() and int(part) < len(value):
                holder, step, value = value, int(part), value[int(part)]
        if holder is not None:
            del holder[step]
            self._set(self._query, self.body)
        return holder is not None

    def _steered(self, value, name=None):
        random, stray = self._random, self._random.random() < self._chance
        if name == "inputs" and not stray:
            chosen = random.choice(
                (["orders"], ["orders"], ["orders", "big"], ["visits"], ["orders", "forecast"])
            )
            return [{"item": self._world.nodes[each]["id"], "alias": each} for each in chosen]
        if isinstance(value, list):
            return [self._steered(each, name) for each in value[: None if stray else 2]]
        if isinstance(value, dict):
            return {key: self._steered(each, key) for key, each in value.items()}
        if type(value) not in (str, int):
            return value
        if stray:
            odd = ODD_TEXT if isinstance(value, str) else ODD_NUMBERS
            return random.choice((value, random.choice(odd)))
        return random.choice(self._words.get(name, [value]))

    def send(self):
        data, kind = b"", "application/json"
        if self.case.media_type == "multipart/form-data" and isinstance(self.body, dict):
            data, kind = self._form(), MULTIPART_CONTENT
        elif self.body is not NOT_SET:
            data = json.dumps(self.body, default=repr)
        answer = self._world.studio.client.generic(self.case.method, self.url, data, kind)

        async def read():
            return b"".join([chunk async for chunk in answer.streaming_content])

        return schemathesis.Response(
            answer.status_code,
            {name: [value] for name, value in answer.items()},
            async_to_sync(read)() if answer.streaming else answer.content,
            requests.Request(self.case.method, f"http://{HOST}{self.url}").prepare(),
            elapsed=0,
            verify=False,
        )

    def _form(self):
        fields = {_quoted(k): [_bytes(v)] for k, v in self.body.items() if v is not None}
        if "file" in fields:
            content = self._random.choice((*fields["file"], *self._world.files))
            fields["file"] = SimpleUploadedFile("any.csv", content)
        return encode_multipart(BOUNDARY, fields)

    def __str__(self):
        body = "" if self.body is NOT_SET else json.dumps(self.body, default=repr)
        return f"{self.case.method} {self.url} {body}"


def _bytes(value):
    return str(value).encode(errors="surrogatepass")


def _quoted(value):
    return quote(_bytes(value), safe="")
