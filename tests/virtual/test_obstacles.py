"""What cannot be virtual is refused when it is saved."""

import pytest

from flowstudio.core.errors import Refused
from flowstudio.engines.stability import unstable_part
from flowstudio.projects.flowfile.dumping import dump
from flowstudio.projects.flows import load
from flowstudio.projects.models import Project
from tests.partitions.flows import by, redispatch, sql
from tests.virtual.flows import VIRTUAL, python, set_up, visual

CHECKS = [{"type": "row_count", "min": 1}]


@pytest.mark.parametrize(
    ("query", "part"),
    [
        ("select RANDOM()", "random()"),
        ("select 1 where (select uuid()) is null", "uuid()"),
        ("select now()", "now()"),
        ("select current_date", "current_date"),
        ("select ago(interval 1 day)", "ago()"),
        ("select age(t) from a", "age()"),
        ("from a using sample 5", "a sample without a seed"),
        ("from a using sample 5 percent (bernoulli, 1)", None),
        ("select age(t, t), year(t) + 1, 'random()', error('no'), localtime from a", None),
    ],
)
def test_unstable_values_are_found(query, part):
    assert unstable_part(query, frozenset({"t", "localtime"})) == part


def test_each_obstacle_is_told_and_refused(studio):
    counted = {"keys": ["x"], "column": "y", "aggregates": [{"function": "count"}]}
    copy = visual("sync", "src")
    cases = {
        "No recipe": {},
        "Python": python("pass"),
        "only when its recipe runs": visual("pivot", "src", recompute=True, **counted),
        "data checks": copy | {"checks": CHECKS},
        "random()": visual("filter", "src", conditions=[{"formula": "random() < 0.5"}]),
        "redispatches": redispatch("src") | by("y"),
        "writes a table": visual("write_table", "src"),
        "explicit request": copy | {"rebuild": "explicit"},
        "write-protected": copy | {"rebuild": "protected"},
    }
    names = {f"d{n}": words for n, words in enumerate(cases)}
    set_up(studio, fine=copy, **{name: cases[words] for name, words in names.items()})
    names["src"] = "a source"
    nodes = studio.nodes()
    told = studio.post("virtual-obstacles/", {"items": [*names, "fine"]})["obstacles"]
    assert len(told) == len(names)
    for name, words in names.items():
        assert words in (reason := told[nodes[name]["id"]])
        error = studio.update(name, **VIRTUAL, status=400)
        assert error["message"] == f"{name} cannot be virtual. {reason}"


def test_an_edit_that_would_make_it_unfoldable_is_refused(studio):
    set_up(studio, v=sql("select x from src", "src") | VIRTUAL)
    assert "virtual: true" in dump("shop", load(studio.project).flow)
    for error in (
        studio.update("v", checks=CHECKS, status=400),
        studio.update("v", rebuild="protected", status=400),
        studio.update("compute_v", settings={"query": "select now() as x"}, status=400),
        studio.remove("compute_v", status=400),
    ):
        assert error["message"].startswith("v is virtual, and could not be after this edit.")


def test_a_refused_file_leaves_no_project(studio):
    with pytest.raises(Refused, match="v cannot be virtual"):
        set_up(studio, v=sql("select random() as r from src", "src") | VIRTUAL)
    assert not Project.objects.exists()


def test_what_was_broken_when_it_was_saved_is_refused_when_it_runs(studio):
    code = "import pyarrow as pa\noutputs['made'].write(pa.table({'a': [1]}))"
    unstable = sql("select a, random() as r from made", "made") | VIRTUAL
    set_up(studio, made=python(code), v=unstable, out=visual("sync", "v"))
    assert "v cannot be virtual" in studio.build("out", ending="failed")["message"]
