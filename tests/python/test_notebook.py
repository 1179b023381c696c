"""The SDK outside a recipe."""

import asyncio
import os
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from flowstudio.sdk import UserError, inputs, open_project
from tests.studio import ORDERS, SHOP

DAILY = """
format: 1
key: shop
datasets:
  daily: {partitioning: {dimensions: [{name: day, period: day}], missing_as_empty: true}}
"""


def test_a_write_to_a_protected_dataset_is_a_version_that_outdates_its_readers(shop, sent_events):
    shop.build("totals")
    shop.update("big", rebuild="protected")

    async def cell():
        big = open_project("shop").dataset("big")
        big.write(big.to_pandas().assign(amount=1)[["amount", "city", "id"]])

    asyncio.run(cell())
    assert sent_events[-1]["type"] == "data"
    assert shop.rows("big") == [["2", "Rome", "1"], ["3", "Oslo", "1"]]
    assert shop.outdated()["totals"] == "input_changed"
    assert "from a notebook" in shop.state("big")["explanation"]
    shop.build("totals")
    assert shop.rows("totals") == [["Oslo", "1"], ["Rome", "1"]]


def test_other_columns_need_consent(shop):
    copy = open_project("shop").dataset("copy")
    with pytest.raises(UserError, match="adds n; removes id, city, amount"):
        copy.write(pd.DataFrame({"n": [1]}))
    with pytest.warns(UserWarning, match="The next build of copy replaces"):
        copy.write(pd.DataFrame({"n": [1]}), update_schema=True)
    assert (shop.rows("copy"), shop.stray_files()) == ([["1"]], set())


def test_partitions_are_read_by_spec_and_written_one_at_a_time(studio):
    studio.apply(DAILY)
    project = open_project("shop")
    for day in (2, 1, 3):
        project.dataset("daily", f"2024-01-0{day}").write(pd.DataFrame({"n": [day]}))
    assert project.dataset("daily").partitions() == ["2024-01-01", "2024-01-02", "2024-01-03"]
    some = project.dataset("daily", "2024-01-02/2024-01-09")
    assert (some.to_polars()["n"].to_list(), some.count()) == ([2, 3], 2)
    for dataset in (some, project.dataset("daily")):
        with pytest.raises(UserError, match="one partition at a time"):
            dataset.write(pd.DataFrame({"n": [0]}))


def test_what_a_notebook_cannot_do_is_said(shop):
    project = open_project("shop")
    for attempt, says in (
        (lambda: project.dataset("orders").write(pd.DataFrame({"n": [1]})), "is a source"),
        (lambda: project.dataset("big").to_pandas(), "Build it first"),
        (lambda: project.dataset("order"), 'Did you mean "orders"'),
        (lambda: open_project("shops"), 'Did you mean "shop"'),
        (lambda: inputs["orders"], "only while Flow Studio runs a Python recipe"),
    ):
        with pytest.raises(UserError, match=says):
            attempt()


def test_the_examples_in_the_docs_work(shop):
    page = (Path(__file__).parents[2] / "docs/recipes/python.md").read_text()
    *recipes, notebook = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    for code in recipes:
        shop.update("compute_big", type="python", settings={"code": code})
        shop.build("big")
        assert [amount for *_, amount in shop.rows("big")] == ["20", "30"]
    shop.update("big", rebuild="protected")
    shop.configure(variables={"floor": 25})
    exec(notebook, {})
    assert shop.rows("big") == [["3", "Oslo", "30"]]


def test_a_script_starts_django_itself_and_keeps_its_own_settings(tmp_path):
    (tmp_path / "orders.csv").write_text(ORDERS)
    (tmp_path / "flow.yaml").write_text(SHOP)
    script = """
import asyncio, logging, os
from flowstudio.sdk import open_project

async def cell():
    print(open_project("shop").dataset("orders").to_pandas().amount.sum())

asyncio.run(cell())
print(os.environ["TZ"], logging.root.handlers)
"""
    environment = os.environ | {"FLOWSTUDIO_HOME": str(tmp_path / "home"), "TZ": "Asia/Tokyo"}
    del environment["DJANGO_SETTINGS_MODULE"]
    for arguments in (["-m", "flowstudio", "apply", tmp_path / "flow.yaml"], ["-c", script]):
        said = subprocess.check_output([sys.executable, *arguments], env=environment, text=True)
    assert said == "55\nAsia/Tokyo []\n"
