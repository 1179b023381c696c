"""The step that takes JSON apart."""

import re
from collections.abc import Sequence
from typing import Literal

from flowstudio.core.schema import Column, Text
from flowstudio.core.values import Value
from flowstudio.recipes.fields import Template
from flowstudio.recipes.formulas import Typed
from flowstudio.recipes.prepare.chain import Chain, Needs, Output
from flowstudio.recipes.prepare.constants import Constant, chosen_type
from flowstudio.recipes.prepare.conversion import (
    Attempt,
    OnMisfit,
    attempt,
    settled,
)
from flowstudio.recipes.prepare.step import Step
from flowstudio.recipes.prepare.terms import (
    STRING,
    call,
    case,
    cell,
)

_NESTED = Needs(("string", "struct", "map", "list"), "JSON text or nested values", "Change type")
_KEY = re.compile(r'\."((?:[^"]|"")*)"|\.([^.\["\]]+)|\[([0-9]{1,9})\]')


class JsonField(Value):
    path: Template = ""
    """Such as `address.city` or `items[0].price`."""
    output: Text = ""
    """By default the path's keys, joined by `_`."""
    output_type: Text = "string"


class UnnestJsonStep(Step):
    type: Literal["unnest_json"]
    column: Text = ""
    """JSON text, or a struct, map or list."""
    fields: tuple[JsonField, ...] = ()
    """Each gives a new column. For a struct, none means all of its own."""
    keep_column: bool = True
    on_misfit: OnMisfit = "fail"
    """For text that is not JSON, and for a value that does not fit its type."""

    def apply(self, chain: Chain) -> None:
        column = chain.column(self.column, needs=_NESTED)
        outputs = self._listed(column, chain) if self.fields else _members(column, chain)
        chain.add(outputs, column.name, [] if self.keep_column else [column.name])
        if not self.keep_column and all(each.name != column.name for each in outputs):
            chain.select(
                {name: each for name, each in chain.cells().items() if name != column.name}
            )

    def removes(self, name: str) -> bool:
        return name == self.column and not self.keep_column

    def _listed(self, column: Column, chain: Chain) -> list[Output]:
        keys = [f"fields.{index}" for index in range(len(self.fields))]
        paths = [
            _path(each.path, chain, f"{key}.path")
            for each, key in zip(self.fields, keys, strict=True)
        ]
        if column.parsed_type == STRING:
            found = self._from_text(column, paths, chain)
        else:
            found = [
                _within(cell(column), path, chain, f"{key}.path")
                for path, key in zip(paths, keys, strict=True)
            ]
        names = [
            each.output or "_".join(path) for each, path in zip(self.fields, paths, strict=True)
        ]
        attempts = []
        for each, key, name, value in zip(self.fields, keys, names, found, strict=True):
            to = chosen_type(each.output_type, chain, f"{key}.output_type")
            attempts.append(attempt(name, value, to, chain, f"{key}.output_type"))
        values = settled(attempts, self.on_misfit, chain)
        return [*map(Output, names, (f"{key}.output" for key in keys), values)]

    def _from_text(self, column: Column, paths: list[list[str]], chain: Chain) -> list[Typed]:
        text = cell(column)
        valid = Typed(case((call("json_valid", text.tree), text.tree)), STRING)
        [document] = settled([Attempt(column.name, text, valid, "JSON")], self.on_misfit, chain)
        # As JSON pointers, in which no key is a wildcard.
        pointers = (
            "".join("/" + key.replace("~", "~0").replace("/", "~1") for key in path)
            for path in paths
        )
        [found] = chain.aside(
            [call("json_extract_string", document.tree, call("list_value", *pointers))]
        )
        return [
            Typed(call("list_extract", found, index + 1), STRING) for index in range(len(paths))
        ]


def _path(template: str, chain: Chain, key: str) -> list[str]:
    text = re.sub(r"^\$(?=[.\[])", "", chain.context.text(template).strip())
    if not text:
        raise chain.broken(key, "Enter a path, such as address.city.")
    text = text if text[0] in ".[" else f".{text}"
    if _KEY.sub("", text):
        raise chain.broken(key, 'A path is written like address.city, items[0] or "key.with.dots".')
    return [
        quoted.replace('""', '"') or plain or index for quoted, plain, index in _KEY.findall(text)
    ]


def _within(value: Typed, path: Sequence[str], chain: Chain, key: str) -> Typed:
    for name in path:
        tree, kind = value
        if name in kind.names:
            value = Typed(call("struct_extract", tree, name), kind.parts[kind.names.index(name)])
        elif kind.kind == "list" and re.fullmatch(r"[0-9]{1,9}", name):
            value = Typed(call("list_extract", tree, int(name) + 1), kind.parts[0])
        elif kind.kind == "map":
            wanted = Constant(name, chain.at(key), False, False).tree(
                kind.parts[0], "The map's key"
            )
            value = Typed(call("map_extract_value", tree, wanted), kind.parts[1])
        else:
            raise chain.broken(key, f'There is no "{name}" in a value of type {kind}.')
    return value


def _members(column: Column, chain: Chain) -> list[Output]:
    if not column.parsed_type.names:
        raise chain.broken("fields", "Enter at least one path.")
    return [
        Output(f"{column.name}_{name}", "fields", _within(cell(column), [name], chain, "fields"))
        for name in column.parsed_type.names
    ]
