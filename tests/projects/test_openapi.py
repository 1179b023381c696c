import json
import re

from django.core.management import call_command
from jsonschema import Draft202012Validator


def test_the_description_is_valid_and_complete(tmp_path):
    path = tmp_path / "openapi.json"
    call_command("spectacular", "--validate", "--fail-on-warn", format="openapi-json", file=path)
    text = path.read_text()
    described = json.loads(text)
    referred = set(re.findall(r'"#/components/schemas/([^"]+)"', text))
    assert referred <= described["components"]["schemas"].keys()
    assert all(each["description"] for p in described["paths"].values() for each in p.values())


def test_answers_are_as_described(shop):
    job = shop.build()
    components = shop.get("/openapi.json")["components"]
    for name, answer in {
        "FlowSnapshot": shop.get("flow/"),
        "States": shop.get("states/"),
        "Rows": shop.get("items/big/rows/"),
        "PlanReport": shop.post("plan/", {"all": True, "mode": "upstream-all"}),
        "JobReport": job,
        "Error": shop.get("items/nope/rows/", 404),
    }.items():
        schema = {"$ref": f"#/components/schemas/{name}", "components": components}
        assert [*Draft202012Validator(schema).iter_errors(answer)] == []
