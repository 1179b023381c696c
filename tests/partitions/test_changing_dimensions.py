import pytest

from tests.partitions.flows import D1, D2, D3, activities, by, partitions, plan


@pytest.fixture
def built(daily):
    daily.update("compute_running", settings={"query": "select sum(n) as n from sales"})
    daily.build(update_schemas=True)
    return daily


def test_partitions_under_other_dimensions_are_set_aside_until_an_undo(built):
    before = built.rows("running")
    built.update("running", **by("month"))
    assert True not in partitions(built, "running", "exists").values()
    assert "is not built" in str(built.get("items/running/rows/", 422))
    assert built.state("total")["state"] == "outdated"
    built.post("undo/")
    assert (built.rows("running"), built.outdated()) == (before, {})


def test_an_id_of_the_same_form_is_not_taken_for_the_old_partition(built):
    built.update("compute_running", dependencies={})
    built.update("running", **by("label"))
    job = built.build("running", partitions=D1)
    assert activities(job, "reason") == {f"running {D1}": "settings_changed"}
    assert [*partitions(built, "running")] == [D1]


def test_removing_the_partitioning_leaves_no_old_rows_to_read(built):
    built.update("compute_running", dependencies={})
    built.update("running", partitioning=None)
    built.build()
    assert built.rows("running") == built.rows("total") == [["7"]]
    built.post("undo/")
    assert [*partitions(built, "running")] == [D1, D2, D3]
    assert built.state("total")["state"] == "outdated"


def test_a_job_that_was_planned_before_the_change_publishes_under_the_old_dimensions(built):
    job = built.start("running", mode="only", partitions=D1)
    built.update("running", **by("year"))
    assert built.finish(job)["state"] == "done"
    assert True not in partitions(built, "running", "exists").values()


def test_a_reader_of_a_dimension_that_is_gone_is_broken(built):
    built.update("sales", **by({"name": "date", "period": "day"}))
    assert 'dependency for the dimension "day"' in built.state("compute_running")["explanation"]
    assert [each["kind"] for each in plan(built, "total")["problems"]] == ["broken"]
    assert built.state("running")["state"] == "outdated"


def test_a_recipe_cannot_use_a_dimension_that_its_output_lacks(daily):
    settings = {"query": "select ${partition.day} as n from running"}
    refusal = daily.update("compute_total", settings=settings, status=400)
    assert "its output is not partitioned" in str(refusal)
    daily.update("running", **by("month"))
    assert daily.state("compute_running")["state"] == "broken"


@pytest.mark.parametrize(
    ("item", "fields", "words"),
    [
        ("running", by("day", "month"), "only one may have a period"),
        ("running", by("a", "A"), "two dimensions named"),
        ("running", by({"name": "a b"}), "cannot name a dimension"),
        ("running", by(), "should number from 1 to 10"),
        ("sales", {"partitioning": None}, "a pattern needs a partitioning"),
        ("sales", by("hour"), "needs %H"),
    ],
)
def test_dimensions_that_cannot_be_are_refused(daily, item, fields, words):
    assert words in str(daily.update(item, status=400, **fields))
