"""Reading and writing YAML, without the guesses of YAML 1.1 that would change a value."""

import re
from pathlib import Path
from typing import Any

import yaml

from flowstudio.core.errors import Refused
from flowstudio.core.storable import check_storable
from flowstudio.core.values import refusing_invalid
from flowstudio.projects.flowfile.document import FlowFile

_TAG = "tag:yaml.org,2002:"
_WHOLE_NUMBER = r"(0|[1-9][0-9]*|[1-9][0-9]{0,2}(_[0-9]{3})+)"
# `NO` is a country, `007` and `2024_01` are codes, `12:30` is a time, and `2024-01-31` stays text.
_PLAIN = {
    f"{_TAG}bool": r"true|True|TRUE|false|False|FALSE",
    f"{_TAG}int": rf"[-+]?{_WHOLE_NUMBER}",
    f"{_TAG}float": rf"[-+]?({_WHOLE_NUMBER}\.[0-9]*|\.[0-9]+)([eE][-+][0-9]+)?",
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
        style = None
        if re.search("[\x85\u2028\u2029]", data):  # Line breaks to YAML, unless they are escaped.
            style = '"'
        elif "\n" in data:
            style = "|"
        elif any(re.fullmatch(pattern, data) for pattern in _PLAIN.values()):
            style = "'"
        return self.represent_scalar(f"{_TAG}str", data, style=style)


_Dumper.add_representer(str, _Dumper.represent_str)


def read_flow_file(path: Path) -> FlowFile:
    try:
        data = yaml.load(path.read_bytes(), _Loader)
    except OSError as error:
        raise Refused(f"Cannot read {path}: {error.strerror}.") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        raise Refused(f"{path}, line {line}: {error.problem}.", line=line) from None
    except (yaml.YAMLError, RecursionError, ValueError, LookupError, AttributeError) as error:
        # PyYAML raises the last three for a value that does not fit its tag, as in `!!bool 7`.
        raise Refused(f"{path} is not YAML in UTF-8: {error}") from None
    check_storable(data, str(path))
    with refusing_invalid(str(path)):
        return FlowFile.model_validate(data)


def to_yaml(data: dict[str, Any]) -> str:
    return yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=100)
