import pytest

from flowstudio.projects import previews


def preview(studio, query, *inputs, **more):
    reads = [{"item": studio.id(name), "alias": name} for name in inputs]
    draft = {"type": "sql", "inputs": reads, "settings": {"query": query}, **more}
    return studio.post("recipe-preview/", draft)


def test_inputs_that_are_not_built_are_computed_on_the_way(shop):
    query = (
        "select city, total, ${floor} as floor from totals semi join big using (city) order by 1"
    )
    found = preview(shop, query, "totals", "big")
    assert (found["problem"], found["sampled"]) == (None, False)
    assert found["rows"] == [["Oslo", "30", "10"], ["Rome", "20", "10"]]
    assert shop.state("big")["state"] == "never_built"
    assert shop.get("flow/")["revision"] == 1


def test_an_input_behind_a_broken_recipe_must_be_built(shop):
    shop.update("compute_big", settings={"query": "select nope from orders"})
    found = preview(shop, "from totals", "totals")
    assert found["problem"]["message"] == "Build big to see a preview."
    assert [each["name"] for each in found["columns"]] == ["city", "total"]


def test_the_offered_update_makes_the_schemas_match(shop):
    query = "select city, amount * 1.5 as amount from orders"
    found = preview(shop, query, "orders", id=shop.id("compute_big"), rows=False)
    [update] = found["updates"]
    assert (update["item"], found["rows"]) == (shop.id("big"), [])
    assert [each["name"] for each in update["difference"]["removed"]] == ["id"]
    shop.update("compute_big", settings={"query": query})
    shop.update("big", schema=update["columns"])
    shop.build("big")
    assert shop.rows("big")[0] == ["Oslo", "7.5"]


@pytest.mark.parametrize(
    ("query", "code", "start"),
    [
        ("from copy", "refused", 'Line 1: "copy" is not an input'),
        ("select ${nope}", "refused", "It uses the variable nope"),
        ("select nope from orders", "broken", 'Line 1: There is no column "nope"'),
        ("select city::int from orders", "data_error", "Could not convert string 'Oslo'"),
    ],
)
def test_a_problem_is_an_answer_that_tells_its_kind(shop, query, code, start):
    problem = preview(shop, query, "orders")["problem"]
    assert problem["code"] == code
    assert problem["message"].startswith(start)


def test_a_draft_that_would_make_a_cycle(shop):
    found = preview(shop, "from totals", "totals", id=shop.id("compute_big"))
    assert "cycle" in found["problem"]["message"]


def test_only_the_first_input_is_sampled(shop, monkeypatch):
    monkeypatch.setattr(previews, "SAMPLE_ROWS", 2)
    query = "select (select count(*) from orders), (select count(*) from copy)"
    found = preview(shop, query, "orders", "copy")
    assert (found["rows"], found["sampled"]) == ([["2", "3"]], True)


def test_a_slow_preview_is_stopped(shop, monkeypatch):
    monkeypatch.setattr(previews, "SECONDS", 0.1)
    assert "was stopped" in preview(shop, "select sleep_ms(60000)")["problem"]["message"]
