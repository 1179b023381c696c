"""Reading and writing YAML, without the guesses of YAML 1.1 that would change a value."""

import re
from pathlib import Path
from typing import Any

import yaml

from flowstudio.core.errors import Refused
from flowstudio.core.values import refusing_invalid
from flowstudio.projects.flowfile.document import FlowFile

_TAG = "tag:yaml.org,2002:"
_MAX_VALUES = 5_000_000
# `NO` is a country, `007` a code, `12:30` a time and `2024-01-31` stays the text that it is.
_PLAIN = {
    f"{_TAG}bool": r"true|True|TRUE|false|False|FALSE",
    f"{_TAG}int": r"[-+]?(0|[1-9][0-9_]*)",
    f"{_TAG}float": r"[-+]?([0-9][0-9_]*\.[0-9]*|\.[0-9]+)([eE][-+][0-9]+)?",
    f"{_TAG}null": r"~|null|Null|NULL|",
    f"{_TAG}merge": r"<<",
}


class _Loader(yaml.SafeLoader):
    yaml_implicit_resolvers = {
        None: [(tag, re.compile(f"(?:{pattern})$")) for tag, pattern in _PLAIN.items()]
    }

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node = super().compose_mapping_node(anchor)
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode) and key.tag != f"{_TAG}merge":
                if key.value in seen:
                    problem = f'the key "{key.value}" appears twice'
                    raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
                seen.add(key.value)
                key.tag = f"{_TAG}str"
        return node


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_str(self, data: str) -> yaml.ScalarNode:
        return self.represent_scalar(f"{_TAG}str", data, style="|" if "\n" in data else None)


_Dumper.add_representer(str, _Dumper.represent_str)


def read_flow_file(path: Path) -> FlowFile:
    try:
        data = yaml.load(path.read_bytes(), _Loader)
    except OSError as error:
        raise Refused(f"Cannot read {path}: {error.strerror}.") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        raise Refused(f"{path}, line {line}: {error.problem}.", line=line) from None
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        raise Refused(f"{path} is not YAML in UTF-8: {error}") from None
    _check_size(data, path)
    with refusing_invalid(str(path)):
        return FlowFile.model_validate(data)


def _check_size(data: object, path: Path) -> None:
    """Anchors can repeat one another, or themselves, without bound."""
    stack, count = [data], 0
    while stack:
        if isinstance(value := stack.pop(), dict | list):
            stack += value.values() if isinstance(value, dict) else value
            count += len(value)
        if count > _MAX_VALUES:
            raise Refused(f"{path} expands to more than {_MAX_VALUES:,} values.")


def to_yaml(data: dict[str, Any]) -> str:
    return yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=100)
