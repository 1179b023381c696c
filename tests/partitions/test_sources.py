"""Sources that are partitioned by their files' paths, or by a column."""

import pytest

from tests.partitions.flows import (
    D1,
    D2,
    D3,
    D4,
    activities,
    by,
    files,
    flow,
    partitions,
    plan,
    sql,
)

COPY = sql("from sales", "sales") | by("day")


def outdated(studio, item="copy"):
    return [key for key, state in partitions(studio, item).items() if state != "up_to_date"]


def test_the_path_fills_in_the_dimensions_that_a_file_lacks(studio):
    studio.write("in/b/2024-02/2.csv", "n\n2\n")
    studio.write("in/b/2024-02/1.csv", "n,Shop\n1,B\n")
    studio.write("in/a/2024-03/1.csv", "n\n3\n")
    studio.apply(flow(sales=files("in", pattern="%{shop}/%Y-%M/*.csv") | by("shop", "month")))
    page = studio.get("items/sales/rows/")
    assert [each["name"] for each in page["columns"]] == ["n", "Shop", "month"]
    assert page["rows"] == [["3", "a", "2024-03"], ["1", "B", "2024-02"], ["2", "b", "2024-02"]]


@pytest.mark.parametrize(
    ("text", "kind", "value"),
    [
        ("12", "integer", "12"),
        ("13.02.2024", "date", "2024-02-13"),
        ("1.5", "integer", None),
        ("1.25", "decimal(9,1)", None),
        ("0x10", "integer", None),
        ("01-02-20", "date", None),
        ("01.02.2024", "date", None),
        ("2024-02-01T10:00", "date", None),
        ("NA", "integer", None),
        ("1", "binary", None),
    ],
)
def test_a_value_from_a_path_must_fit_its_column_exactly(studio, text, kind, value):
    studio.write(f"in/{text}.csv", "n\n1\n")
    schema = [{"name": "n", "type": "integer"}, {"name": "key", "type": kind}]
    studio.apply(flow(sales=files("in", pattern="%{key}.csv") | by("key") | {"schema": schema}))
    if value:
        assert studio.rows("sales") == [["1", value]]
    else:
        assert f'the path gives "{text}"' in str(studio.get("items/sales/rows/", 422)).replace(
            "\\", ""
        )


def test_other_days_settle_the_date_order_only_if_they_agree(studio):
    studio.write(f"in/{D1}.csv", "paid,n\n03/02/2024,1\n")
    studio.write(f"in/{D2}.csv", "paid,n\n13/02/2024,1\n")
    studio.apply(flow(sales=files("in", pattern="%{day}.csv") | by("day")))
    assert studio.rows("sales", partitions=D1) == [["2024-02-03", "1", D1]]
    studio.write(f"in/{D3}.csv", "paid,n\n02/14/2024,1\n")
    studio.write(f"in/{D4}.csv", "paid,n\n02/04/2024,1\n")
    assert "Set date_order" in str(studio.get("items/sales/rows/", 422, partitions=D4))


def test_files_that_do_not_match_are_listed_and_warned_of(daily):
    strays = ["2024-02-30.csv", f"{D4}.CSV", "old/2024-01-01.csv"]
    for name in (*strays, ".DS_Store", "_SUCCESS"):
        daily.write(f"in/{name}", "n\n100\n")
    assert daily.get("items/sales/partitions/")["unmatched"] == sorted(strays)
    for answer in (daily.build(), daily.get("items/sales/rows/")):
        assert f"The pattern of sales does not match {D4}.CSV" in answer["warnings"][0]
    assert daily.rows("total") == [["11"]]


def test_a_pattern_that_matches_nothing_breaks_the_source_and_orphans_nothing(daily):
    daily.build()
    for path in (daily.folder / "in").iterdir():
        path.rename(path.with_suffix(".txt"))
    assert f"There is {D1}.txt, for one" in daily.state("sales")["explanation"]
    assert set(partitions(daily, "running").values()) == {"outdated"}
    daily.start(status=400)


def test_a_changed_file_outdates_just_the_partitions_that_read_it(daily):
    daily.build()
    daily.write(f"in/{D2}.csv", "n\n20\n")
    assert outdated(daily, "running") == [D2, D3]
    daily.build()
    assert daily.rows("running") == [[D1, "1"], [D2, "21"], [D3, "25"]]


def test_a_rebuild_to_the_same_rows_skips_what_follows(daily):
    daily.build()
    daily.write(f"in/{D3}.csv", "n\n3\n1\n")
    assert activities(daily.build()) == {f"running {D3}": "done", "total": "skipped"}
    assert daily.outdated() == {}


def test_a_file_that_vanishes_after_planning_fails_its_readers(daily):
    job = daily.start("running", partitions=f"{D1}/{D2}")
    (daily.folder / f"in/{D2}.csv").unlink()
    assert [*activities(daily.finish(job), "message").values()] == [
        "",
        f"sales has no partition {D2}.",
    ]


def test_a_missing_day_can_count_as_empty(daily):
    (daily.folder / f"in/{D1}.csv").unlink()
    assert plan(daily, "running", partitions=D2)["problems"][0]["kind"] == "gap"
    daily.update("sales", **by("day", missing_as_empty=True))
    daily.build("running", partitions=f"{D1}/{D2}")
    assert daily.rows("running") == [[D1, None], [D2, "2"]]
    daily.write(f"in/{D1}.csv", "n\n1\n")
    assert partitions(daily, "running", "reason")[D1] == "source_changed"


@pytest.mark.parametrize("marker", ["in/%Y-%M-%D/READY", "100%%/%{day}.ok"])
def test_each_partition_has_its_own_marker(studio, marker):
    def mark(day, text):
        name = marker.replace("%Y-%M-%D", day).replace("%{day}", day).replace("%%", "%")
        studio.write(name, text)

    for day in (D1, D2):
        studio.write(f"in/{day}/a.csv", "n\n1\n")
        mark(day, "")
    studio.apply(flow(sales=files("in", pattern="%{day}/*", marker=marker) | by("day"), copy=COPY))
    assert studio.build()["warnings"] == []
    for day in (D1, D2):
        studio.write(f"in/{day}/a.csv", "n\n22\n")
    assert outdated(studio) == []
    mark(D2, "again")
    studio.build()
    assert studio.rows("copy") == [["1", D1], ["22", D2]]


def test_a_marker_that_matches_the_pattern_is_no_partition(studio):
    for name in ("z", "done-z"):
        studio.write(f"in/{name}", "n\n1\n")
    studio.apply(flow(sales=files("in", pattern="%{shop}", marker="in/done-%{shop}") | by("shop")))
    assert [*partitions(studio, "sales")] == ["z"]


def test_uploads_are_partitioned_by_their_names(daily):
    uploads = [daily.upload(name, "n\n1\n") for name in (f"{D2}.csv", "notes.csv")]
    given = [{"id": each["id"], "name": each["name"]} for each in uploads]
    daily.update("sales", source={"type": "upload", "files": given, "pattern": "%{day}.csv"})
    assert daily.rows("sales") == [["1", D2]]
    assert daily.get("items/sales/partitions/")["unmatched"] == ["notes.csv"]


def test_correcting_one_day_in_a_file_outdates_one_day(studio):
    studio.write("all.csv", f"day,n\n{D1},1\n{D2},2\n")
    studio.apply(flow(sales=files("all.csv") | by("day"), copy=COPY))
    studio.build()
    studio.write("all.csv", f"day,n\n{D3},3\n{D1},1\n{D2},20\n")
    assert outdated(studio) == [D2, D3]


def test_another_time_zone_moves_rows_to_other_days(studio):
    studio.write("all.csv", f"day,n\n{D1}T12:00:00Z,1\n{D1}T23:30:00Z,2\n")
    studio.apply(flow(sales=files("all.csv") | by("day"), copy=COPY))
    studio.build()
    studio.configure(timezone="Europe/Oslo")
    reasons = activities(studio.build(), "reason")
    assert reasons == {f"copy {D1}": "settings_changed", f"copy {D2}": "never_built"}
    assert partitions(studio, "copy", "rows") == {D1: 1, D2: 1}
