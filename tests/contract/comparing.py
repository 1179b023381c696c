"""Finds the differences between two descriptions that would break a program written for the first.

Additions break nothing, unless they are required: programs must put up with new fields and values.
"""

import json

from flowstudio.projects.access import ROLES

_NEEDS = ("account", *ROLES, "administrator")
_LEAST = ("minimum", "exclusiveMinimum", "minLength", "minItems")
_MOST = ("maximum", "exclusiveMaximum", "maxLength", "maxItems")
_INNER = ("items", "additionalProperties", "propertyNames")
_UNDERSTOOD = {
    *(*_LEAST, *_MOST, *_INNER, "type", "enum", "const", "default", "properties", "required"),
    *("allOf", "patternProperties", "title", "description", "discriminator", "$defs", "$schema"),
}
"""Any change to another keyword counts as a break."""


def _resolved(schema, document):
    while "$ref" in schema:
        target = document
        for step in schema["$ref"].split("/")[1:]:
            target = target[step]
        schema = target
    return schema


def _variants(schema, document):
    schema = _resolved(schema, document)
    listed = schema.get("anyOf") or schema.get("oneOf")
    return [one for each in listed for one in _variants(each, document)] if listed else [schema]


def _values(schema):
    return [schema["const"]] if "const" in schema else schema.get("enum")


def _tags(schema):
    fields = schema.get("properties", {}).items()
    return {name: each["const"] for name, each in fields if "const" in each}


class Comparison:
    """Of schemas that a program `sends`, or else receives."""

    def __init__(self, old_document, new_document, *, sends):
        self._documents, self._sends, self._under_way = (old_document, new_document), sends, set()

    def breaks(self, old, new, at):
        if new is False and old is not False and self._sends:
            yield f"{at} is no longer taken"
        if isinstance(old, bool) or isinstance(new, bool):
            return
        if self._sends and "default" in old and old["default"] != new.get("default"):
            yield f"{at} has another default"
        olds, news = map(_variants, (old, new), self._documents)
        kinds = {each.get("type") for each in olds}
        if not self._sends and None not in kinds:
            yield from (f"{at} can be {e.get('type')}" for e in news if e.get("type") not in kinds)
        for each in olds:
            fitting = (one for one in news if one.get("type") in (each.get("type"), None))
            found = [
                [*self._within(each, one, at)]
                for one in fitting
                if _tags(each).items() <= _tags(one).items() or len(news) == 1
            ]
            gone = [f"{at} can no longer be {_tags(each) or each.get('type')}"]
            yield from min(found, key=len, default=gone)

    def _within(self, old, new, at):
        if (pair := (id(old), id(new))) in self._under_way:  # Conditions hold conditions.
            return
        self._under_way.add(pair)
        yield from self._limits(old, new, at)
        yield from self._fields(old, new, at)
        for word in _INNER:
            yield from self.breaks(old.get(word, True), new.get(word, True), f"{at}.*")
        cases = {json.dumps(each["if"]): each["then"] for each in new.get("allOf", ())}
        for each in old.get("allOf", ()):
            case = "/".join(_tags(each["if"]).values())
            now = cases.get(json.dumps(each["if"]), False)
            yield from self.breaks(each["then"], now, f"{at}({case})")
        self._under_way.remove(pair)

    def _limits(self, old, new, at):
        for word in sorted({*old, *new} - _UNDERSTOOD):
            if old.get(word) != new.get(word):
                yield f"{at} has another {word}"
        if (values := _values(new)) is not None:
            yield from (f"{at} can no longer be {e}" for e in _values(old) or () if e not in values)
            if self._sends and _values(old) is None:
                yield f"{at} takes only some values"
        for word in (*_LEAST, *_MOST) if self._sends else ():
            sign = 1 if word in _LEAST else -1
            if word in new and (word not in old or sign * new[word] > sign * old[word]):
                yield f"{at} has a tighter {word}"

    def _fields(self, old, new, at):
        for word in ("properties", "patternProperties"):
            for name, each in old.get(word, {}).items():
                if name in new.get(word, {}):
                    yield from self.breaks(each, new[word][name], f"{at}.{name}")
                else:
                    yield f"{at}.{name} is gone"
        before, after = ({*each.get("required", ())} for each in (old, new))
        if self._sends:
            yield from (f"{at}.{name} is now required" for name in sorted(after - before))
        else:
            optional = before & new.get("properties", {}).keys() - after
            yield from (f"{at}.{name} may be missing" for name in sorted(optional))


def schema_breaks(old, new):
    return [each.lstrip(".") for each in Comparison(old, new, sends=True).breaks(old, new, "")]


def _parts(operation):
    """What is sent, and what is received, each as the fields of one object."""
    parameters = operation.get("parameters", ())
    bodies = operation.get("requestBody", {}).get("content", {})
    sent = {
        "properties": {each["name"]: each["schema"] for each in parameters}
        | {kind: each["schema"] for kind, each in bodies.items()},
        "required": [each["name"] for each in parameters if each.get("required")],
    }
    answers = {
        status: {"properties": {k: v["schema"] for k, v in each.get("content", {}).items()}}
        for status, each in operation["responses"].items()
    }
    return sent, {"properties": answers}


def api_breaks(old, new):
    comparisons = [Comparison(old, new, sends=each) for each in (True, False)]
    found = []
    for path, methods in old["paths"].items():
        for method, before in methods.items():
            at = f"{method.upper()} {path}"
            if not (after := new["paths"].get(path, {}).get(method)):
                found.append(f"{at} is gone")
                continue
            if after["operationId"] != before["operationId"]:
                found.append(f"{at} has another operationId")
            if _NEEDS.index(after["x-needs"]) > _NEEDS.index(before["x-needs"]):
                found.append(f"{at} needs a higher role")
            for comparison, *parts in zip(comparisons, _parts(before), _parts(after), strict=True):
                found += comparison.breaks(*parts, at)
    return found
