"""Random Flows and schema edits. `SEEDS=200 pytest …` tries more."""

import os
from random import Random

import pytest

from flowstudio.projects.consistency import CheckRequest, check_flow
from flowstudio.projects.flows import load
from tests.schemas.propagating import Panel, content, flow_file, sql, visual

SEEDS = range(int(os.environ.get("SEEDS", "6")))
CELLS = {
    "id": ["1", "2", "3", "4"],
    "city": ["Oslo", "Rome", "Oslo", "Bern"],
    "amount": ["5", "20", "30", "7"],
    "tax": ["1", "0", "2", "1"],
}
NEW_NAMES = ["price", "net sum", "select", 'a"b', "größe", "made1", "n", "amount_sum", "t"]


def write_source(studio, cells):
    header = ",".join(map(quoted, cells))
    studio.write("src.csv", "\n".join([header, *map(",".join, zip(*cells.values(), strict=True))]))


def quoted(name):
    return '"' + name.replace('"', '""') + '"'


def random_recipe(random, schemas, number):
    one, other = random.choice([*schemas]), random.choice([*schemas])
    names = [each.name for each in schemas[one]]
    numbers = [each.name for each in schemas[one] if each.type == "integer"] or names
    key, value, made = random.choice(names), random.choice(numbers), f"made{number}"
    total = [{"function": "max", "column": value}]
    formula = {"type": "formula", "formula": f"{quoted(value)} is null", "output": made}
    equal = {"left": key, "right": key}
    choices = [
        visual("sync", one),
        sql(f"select *, {quoted(value)} as {made} from {one}", one),
        sql(f"select t.{quoted(key)}, count(*) as n from {one} t group by 1 order by 1", one),
        sql(f"with t as (from {one}) select * from t where {quoted(value)} is not null", one),
        visual("prepare", one, steps=[formula, {"type": "copy_column", "column": made}]),
        visual("prepare", one, steps=[{"type": "delete_columns", "columns": [key]}]),
        visual("group", one, keys=[key], aggregates=total),
        visual("distinct", one, keys=[key]),
        visual("top_n", one, n=3, order=[{"column": value}]),
        visual("pivot", one, keys=[names[0]], column=key, aggregates=total, recompute=True),
        visual("pivot", one, keys=[names[0]], column=key, aggregates=total, values=[None]),
    ]
    if other != one:
        columns = [{}, {"prefix": f"r{number}_"}]
        choices += [
            visual("stack", one, other),
            visual("join", one, other, joins=[{"conditions": [equal]}], columns=columns),
            sql(f"select l.* from {one} l join {other} using ({quoted(key)})", one, other),
        ] * 2
    return random.choice(choices)


def random_flow(studio, random):
    """Built and consistent. A recipe that does not fit is drawn again."""
    write_source(studio, CELLS)
    recipes, schemas = {}, {}
    studio.apply(flow_file(recipes))
    while len(recipes) < 6:
        schemas = {each.name: each.columns for each in load(studio.project).flow.items.values()}
        name = f"d{len(recipes)}"
        studio.apply(flow_file(recipes | {name: (new := random_recipe(random, schemas, name[1]))}))
        if new["settings"].get("recompute") and studio.state(f"make_{name}")["state"] != "broken":
            studio.finish(studio.start(name))
        if studio.nodes()[name]["schema"]:
            recipes[name] = new
        else:
            studio.apply(flow_file(recipes))
    assert Panel(studio).accept(build=True).report["built"]
    return [*recipes]


def errors(studio):
    report = check_flow(studio.project, CheckRequest(slow=True))
    return [each for each in report.findings if each.kind != "unchecked"]


def edited(random):
    cells = dict(CELLS)
    for _ in range(random.randint(1, 2)):
        name, edit = random.choice([*cells]), random.choice(["add", "drop", "type", "order", "row"])
        if edit == "add":
            cells[random.choice(NEW_NAMES)] = ["a", "b", "c", "d"]
        elif edit == "drop":
            del cells[name]
        elif edit == "type":
            cells[name] = ["1.5", "2.5", "3", "4"]
        elif edit == "order":
            cells[name] = cells.pop(name)
        else:
            cells[name] = [each + "9" for each in cells[name]]
    return cells


@pytest.mark.parametrize("seed", SEEDS)
def test_after_propagating_and_building_the_check_is_clean_or_a_recipe_is_broken(studio, seed):
    random_flow(studio, random := Random(seed))
    for _ in range(2):
        before = content(studio)
        write_source(studio, edited(random))
        panel = Panel(studio).accept(build=True)
        if "broken" not in panel.statuses.values():
            assert (panel.report["message"], errors(studio), studio.outdated()) == ("", [], {})
        if panel.report["can_undo"]:
            studio.post("undo/")
        assert content(studio) == before


@pytest.mark.parametrize("seed", SEEDS)
def test_a_confirmed_rename_leaves_all_values_as_they_were(studio, seed):
    datasets = random_flow(studio, random := Random(-seed - 1))

    def values():
        return {name: sorted(studio.rows(name), key=repr) for name in datasets}

    before = values()
    renames = dict(zip(random.sample([*CELLS], 2), random.sample(NEW_NAMES, 2), strict=True))
    write_source(studio, {renames.get(name, name): cells for name, cells in CELLS.items()})
    pairs = [{"item": "src", "before": old, "after": new} for old, new in renames.items()]
    panel = Panel(studio, renames=pairs).accept(build=True)
    assert panel.report["built"], panel.report["recipes"]
    assert (values(), errors(studio)) == (before, [])
