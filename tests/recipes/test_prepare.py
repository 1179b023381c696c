"""What the cases cannot show about Prepare: its coverage, many rows, many steps, partitions."""

import decimal
import re
from decimal import Decimal
from typing import get_args

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from flowstudio.core.errors import Broken
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Input, Item, ProjectSettings, Recipe
from flowstudio.core.quoting import quote_text
from flowstudio.engines.connections import Sandbox, open_cursor
from flowstudio.engines.inference import compile_recipe
from flowstudio.engines.queries import bind, define_tables, write_parquet
from flowstudio.recipes import check_recipe, logic_of
from flowstudio.recipes.prepare import STEPS
from tests.partitions.flows import by, files, flow, partitions
from tests.recipes.test_cases import CASES
from tests.test_docs import page

KINDS = {get_args(step.model_fields["type"].annotation)[0]: step for step in STEPS}
MANY = range(300_000)


def flow_of(steps, schema):
    items = [
        Item(kind="dataset", id="i", name="t", schema=schema),
        Item(kind="dataset", id="o", name="o"),
    ]
    links = {"inputs": [Input(item="i", alias="t")], "outputs": ["o"]}
    recipe = Recipe(
        kind="recipe", id="r", name="r", type="prepare", settings={"steps": steps}, **links
    )
    check_recipe(recipe, {})
    return Flow.of(ProjectSettings(name="Test"), [*items, recipe]), recipe


@pytest.fixture
def prepare(tmp_path):
    """The columns that steps make of some columns, from file to file."""
    sandbox = Sandbox(tmp_path, tmp_path / "spill", "512MiB")

    def run(steps, **columns):
        pq.write_table(pa.table(columns), source := tmp_path / "in.parquet", row_group_size=20_000)
        scan = f"FROM read_parquet({quote_text(str(source))})"
        with open_cursor(sandbox) as cursor:
            outputs = compile_recipe(sandbox, *flow_of(steps, bind(cursor, scan)))
            if isinstance(outputs, Broken):
                raise outputs
            define_tables(cursor, {"t": scan})
            write_parquet(cursor, outputs[0].query, tmp_path / "out.parquet")
        return pq.read_table(tmp_path / "out.parquet").to_pydict()

    return run


def test_every_step_has_a_case_that_gives_rows():
    tried = {
        step["type"]
        for (kind, _), case in CASES.items()
        if kind == "prepare" and case.get("gives", {}).get("rows")
        for step in case.get("settings", {}).get("steps", ())
        if step.get("enabled", True)
    }
    assert tried == KINDS.keys()


@pytest.mark.parametrize("kind", KINDS)
def test_every_step_has_a_row_in_the_docs_that_names_its_settings(kind):
    row = re.search(rf"^\| `{kind}` \|.*", page("recipes/prepare.md"), re.MULTILINE)
    assert row
    settings = KINDS[kind].model_fields.keys() - {"type", "enabled"}
    assert [name for name in settings if f"`{name}`" not in row[0]] == []


@pytest.mark.parametrize("kind", sorted(KINDS.keys() - {"remove_empty_rows"}))
def test_a_blank_step_can_be_stored_and_asks_for_a_setting(prepare, kind):
    with pytest.raises(Broken) as problem:
        prepare([{"type": kind}], n=[1])
    assert problem.value.field.startswith("settings.steps.0.")
    assert problem.value.message.startswith(("Choose ", "Enter ", "Add "))


def test_a_disabled_step_outdates_nothing():
    steps = [{"type": "remove_empty_rows"}]
    more = [{"type": "formula", "formula": "${x}", "enabled": False}, *steps]
    assert logic_of(*flow_of(steps, None)) == logic_of(*flow_of(more, None))


def test_filling_keeps_the_order_of_many_rows(prepare):
    gaps = [n if n % 21 < 7 else None for n in MANY]
    steps = [
        {"type": "fill_empty", "columns": ["a"], "method": "max", "group_by": ["group"]},
        {"type": "fill_empty", "columns": ["b"], "method": "previous", "group_by": ["group"]},
        {"type": "fill_empty", "columns": ["c"], "method": "next"},
        {"type": "fill_empty", "columns": ["d"], "method": "mode", "group_by": ["group"]},
        {"type": "filter_rows", "conditions": [{"formula": "n % 5 > 0"}]},
    ]
    made = prepare(steps, n=MANY, group=[n % 7 for n in MANY], a=gaps, b=gaps, c=gaps, d=gaps)
    kept = [n for n in MANY if n % 5]
    assert made["n"] == kept
    assert made["b"] == [n - n % 21 + n % 7 for n in kept]
    assert made["c"][:-21] == [n if n % 21 < 7 else n - n % 21 + 21 for n in kept[:-21]]
    assert made["d"] == [n if n % 21 < 7 else n % 7 for n in kept]


def test_making_rows_keeps_the_order_of_many_rows(prepare):
    steps = [
        {"type": "unpivot", "columns": ["a", "b"]},
        {"type": "split_into_rows", "column": "value", "drop_empty": True},
        {"type": "change_type", "columns": ["value"], "to": "integer"},
    ]
    made = prepare(steps, a=[f"{3 * n},,{3 * n + 1}" for n in MANY], b=[3 * n + 2 for n in MANY])
    assert made["value"] == [*range(3 * len(MANY))]


def test_200_steps_on_one_column_of_a_wide_table(prepare):
    """Were the filters pushed down through these steps, planning would never end."""
    cycle = [
        {"type": "formula", "formula": "n + n - n + 0.6", "output": "n"},
        {"type": "round", "columns": ["n"]},
        {"type": "change_type", "columns": ["n"], "to": "string"},
        {"type": "parse_numbers", "columns": ["n"]},
        {"type": "fill_empty", "columns": ["n"], "method": "previous"},
        {"type": "clip", "columns": ["n"], "min": 0},
        {"type": "change_type", "columns": ["n"], "to": "string"},
        {"type": "split_into_rows", "column": "n"},
        {"type": "change_type", "columns": ["n"], "to": "float"},
        {"type": "filter_rows", "conditions": [{"column": "n", "operator": "<", "value": 110}]},
    ]
    others = {f"c{n}": ["a", "b", "c"] for n in range(30)}
    made = prepare(cycle * 20, n=[1.0, None, 100.0], **others)
    assert (made["n"], made["c29"]) == ([21, 21], ["a", "b"])


def test_a_filter_after_200_computing_steps(prepare):
    steps = [{"type": "formula", "formula": "n + n - n + 1", "output": "n"}] * 200
    steps.append({"type": "filter_rows", "conditions": [{"column": "n", "value": 201}]})
    assert prepare(steps, n=[0, 1]) == {"n": [201]}


@pytest.mark.parametrize("digits", [2, 0, -1])
@pytest.mark.parametrize(
    ("mode", "rule"),
    [
        ("nearest", decimal.ROUND_HALF_UP),
        ("half_even", decimal.ROUND_HALF_EVEN),
        ("down", decimal.ROUND_FLOOR),
        ("up", decimal.ROUND_CEILING),
        ("toward_zero", decimal.ROUND_DOWN),
    ],
)
def test_rounding_agrees_with_decimal_arithmetic(prepare, mode, rule, digits):
    numbers = [Decimal(n).scaleb(-3) for n in (*range(-1500, 1500), *range(-99_000, 99_000, 125))]
    step = {"type": "round", "columns": ["exact", "float"], "digits": digits, "mode": mode}
    made = prepare([step], exact=numbers, float=[*map(float, numbers)])
    expected = [each.quantize(Decimal(1).scaleb(-digits), rule) for each in numbers]
    assert made == {"exact": expected, "float": [*map(float, expected)]}


def recipe(source, steps, **more):
    return {"recipe": {"type": "prepare", "inputs": [source], "settings": {"steps": steps, **more}}}


def test_a_job_redispatches_by_a_prepared_column_and_steps_take_the_partition(studio):
    studio.write("all.csv", "n,shop\n1, Rome\n2,oslo\n3,ROME\n")
    tidy = [{"type": "trim", "columns": ["shop"]}, {"type": "change_case", "columns": ["shop"]}]
    branch = {"conditions": [{"column": "n", "value": 1}], "then": {"value": "${partition.shop}"}}
    mark = [{"type": "if_then_else", "branches": [branch], "output": "first"}]
    studio.apply(
        flow(
            all=files("all.csv"),
            dealt=recipe("all", tidy, redispatch=True) | by("shop"),
            marked=recipe("dealt", mark) | by("shop"),
        )
    )
    studio.build("dealt")
    assert partitions(studio, "dealt", "rows") == {"oslo": 1, "rome": 2}
    studio.build("marked", partitions="rome")
    assert studio.rows("marked") == [["1", "rome", "rome"], ["3", "rome", None]]


def test_too_many_steps_are_reported_at_the_first_that_does_not_fit(prepare):
    with pytest.raises(Broken, match="Move the steps") as problem:
        prepare([{"type": "trim", "columns": ["s"]}] * 801, s=["a"])
    assert problem.value.field == "settings.steps.800"
