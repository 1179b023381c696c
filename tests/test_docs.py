"""The manual names everything that a user can set, and its examples work."""

import json
import re
import shlex
from pathlib import Path

import pytest
from django.core.management import call_command, get_commands, load_command_class
from pydantic import TypeAdapter

from flowstudio.core.partitions.dependencies import Dependency
from flowstudio.core.partitions.dimensions import Partitioning
from flowstudio.core.scenarios.steps import ScenarioStep
from flowstudio.core.sources import ReadSettings
from flowstudio.framework.commands import Verb
from flowstudio.recipes import TYPES
from flowstudio.site.launcher import VERBS
from tests.studio import ORDERS

ROOT = Path(__file__).resolve().parent.parent


def page(name):
    return (ROOT / "docs" / name).read_text()


def words_of(schema):
    for part in (schema, *schema.get("$defs", {}).values()):
        for name, field in part.get("properties", {}).items():
            yield from (name, *field.get("enum", [field["const"]] if "const" in field else ()))


@pytest.mark.parametrize("kind", TYPES)
def test_every_recipe_setting_is_documented(kind):
    """In its own section. A part that several types share, in any of theirs."""
    text = "".join(path.read_text() for path in sorted((ROOT / "docs").rglob("*.md")))
    schemas = {name: each.model_json_schema() for name, each in TYPES.items()}
    sections = {name: re.search(rf"\n## `{name}`(.*?)(\n##? |$)", text, re.S) for name in TYPES}
    assert sections[kind], "It has no section."
    for title, part in {None: schemas[kind], **schemas[kind].get("$defs", {})}.items():
        users = [name for name in TYPES if name == kind or title in schemas[name].get("$defs", {})]
        told = "".join(sections[name][1] for name in users if sections[name])
        assert [word for word in words_of(part | {"$defs": {}}) if f"`{word}`" not in told] == []


def test_every_read_setting_is_documented():
    assert [
        name for name in ReadSettings.model_fields if name not in page("reading-files.md")
    ] == []


@pytest.mark.parametrize("model", [Partitioning, Dependency])
def test_every_partition_setting_is_documented(model):
    words = words_of(model.model_json_schema())
    assert [word for word in words if f"`{word}`" not in page("partitions.md")] == []


def test_every_step_setting_is_documented():
    words = words_of(TypeAdapter(ScenarioStep).json_schema())
    assert [word for word in words if f"`{word}`" not in page("scenarios.md")] == []


def test_every_verb_and_flag_is_documented():
    ours = {verb: app for verb, app in get_commands().items() if app.startswith("flowstudio")}
    assert ours.keys() <= VERBS.keys()
    common = set(Verb().create_parser("flowstudio", "any")._option_string_actions)
    for verb, app in ours.items():
        row = re.search(rf"^\| `{verb}\b.*", page("command-line.md"), re.MULTILINE)[0]
        flags = load_command_class(app, verb).create_parser("flowstudio", verb)
        assert set(re.findall(r"--[a-z-]+", row)) == set(flags._option_string_actions) - common


def test_every_command_in_the_manual_is_understood():
    paths = (ROOT / "README.md", *(ROOT / "docs").rglob("*.md"))
    blocks = (e for path in paths for e in re.findall(r"```sh\n(.*?)```", path.read_text(), re.S))
    lines = re.findall(r"(?:^| )flowstudio ([^>&\n]+)", "".join(blocks).replace("\\\n", ""), re.M)
    assert len(lines) > 30
    for verb, *arguments in (shlex.split(each, comments=True) for each in lines):
        parser = load_command_class(get_commands()[verb], verb).create_parser("flowstudio", verb)
        parser.parse_intermixed_args(arguments)


def test_every_environment_variable_is_documented():
    source = "".join(path.read_text() for path in (ROOT / "flowstudio/site").glob("*.py"))
    read = set(re.findall(r'"(FLOWSTUDIO_[A-Z_]+|[A-Z]+_URL)"', source))
    assert read == set(re.findall(r"^\| `([A-Z_]+)` \|", page("running.md"), re.MULTILINE))


def test_every_link_leads_somewhere():
    for path in (ROOT / "README.md", *(ROOT / "docs").rglob("*.md")):
        for target, anchor in re.findall(r"\]\((?!http)([^)#]+)#?([^)]*)\)", path.read_text()):
            assert (path.parent / target).is_file(), f"{path.name}: {target}"
            if anchor:
                heading = f"# {anchor.replace('-', ' ')}\n"
                text = (path.parent / target).read_text().lower().replace("`", "")
                assert heading in text, anchor


def example(name, language):
    return re.search(rf"```{language}\n(.*?)```", page(name), re.DOTALL)[1]


def test_the_flow_file_example_builds(studio):
    studio.write("data/orders/may.csv", "amount\n5\n50\n")
    studio.apply(example("command-line.md", "yaml"))
    studio.finish(studio.start("large_orders"))
    assert studio.rows("large_orders") == [["50"]]


def test_the_partition_examples_build(studio):
    for day in (1, 2, 3, 4):
        studio.write(f"orders/2020/11/0{day}/a.csv", f"amount\n{day}\n")
    flow, spec = example("partitions.md", "yaml"), example("partitions.md", "sh").split()[-1]
    studio.apply(flow)
    studio.finish(studio.start("month_to_date", partitions=spec))
    assert [amount for _, amount in studio.rows("month_to_date")] == ["3", "6", "10"]

    code = json.dumps(example("partitions.md", "python"))
    studio.apply(flow.replace("since_month_start", f"python, code: {code}") + "variables: {lag: 1}")
    studio.finish(studio.start("month_to_date", partitions=spec))
    assert [amount for _, amount in studio.rows("month_to_date")] == ["3", "5", "7"]


def test_the_example_of_a_new_recipe_type_builds_and_follows_a_rename(shop, monkeypatch):
    exec(example("adding-a-recipe.md", "python"), defined := {})
    monkeypatch.setitem(TYPES, "reverse", defined["ReverseSettings"])
    shop.update("compute_copy", type="reverse", settings={"column": "city"})
    shop.build("copy")
    assert [city for _, city, _ in shop.rows("copy")] == ["olsO", "emoR", "olsO"]
    shop.write("orders.csv", ORDERS.replace("city", "town"))
    call_command("propagate", "shop", "orders", "--rename", "orders", "city", "town")
    assert shop.nodes()["compute_copy"]["settings"] == {"column": "town"}


def test_the_change_example_is_accepted(shop):
    change = json.loads(example("api.md", "json").replace("ID OF SALES", shop.id("orders")))
    shop.post("changes/", change)
    shop.finish(shop.start("sales_copy"))
    assert shop.rows("sales_copy") == shop.rows("orders")
