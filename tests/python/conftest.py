import json
import textwrap

import pytest

from tests.studio import ORDERS

IMPORTS = "from flowstudio.sdk import inputs, outputs, partition, progress, variables\n"
COPY = "outputs['coded'].write(inputs['orders'].to_arrow())\n"


def settings(code, **more):
    """The code starts at line 2."""
    return {"code": IMPORTS + textwrap.dedent(code).lstrip("\n"), **more}


@pytest.fixture
def coded(studio):
    """Applies orders → coded → last, where a Python recipe builds coded."""

    def apply(code=COPY, last="select * from coded", **more):
        studio.write("orders.csv", ORDERS)
        python = {"type": "python", "inputs": ["orders"], "settings": settings(code, **more)}
        sql = {"type": "sql", "inputs": ["coded"], "settings": {"query": last}}
        file = {
            "format": 1,
            "key": "shop",
            "variables": {"floor": 10, "unused": 1},
            "datasets": {
                "orders": {"source": {"type": "files", "path": "orders.csv"}},
                **dict.fromkeys(("coded", "last")),
            },
            "recipes": {
                "compute_coded": python | {"outputs": ["coded"]},
                "compute_last": sql | {"outputs": ["last"]},
            },
        }
        studio.apply(json.dumps(file))
        return studio

    return apply


def columns(studio, name):
    schema = studio.nodes()[name]["schema"]
    return schema and [each["name"] for each in schema]


def log_of(studio, job, position=0):
    lines = studio.get(f"jobs/{job['id']}/activities/{position}/log/")["lines"]
    return [each["text"] for each in lines]
