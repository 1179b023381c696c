import pytest

FLOW = """
format: 1
key: shop
variables: {opening: "2024-03-01"}
datasets:
  logs:
    source: {type: files, path: logs, pattern: "%Y/%M/%D/*.csv"}
    partitioning: {dimensions: [{name: day, period: day}]}
  sales: {source: {type: files, path: sales.csv}}
  logs_copy:
  sales_copy:
recipes:
  copy_logs: {type: sync, inputs: [logs], outputs: [logs_copy]}
  copy_sales: {type: sync, inputs: [sales], outputs: [sales_copy]}
"""
SALES = "sold,country,n\n2024-03-01,FR,1\n2024-03-01,I/T,2\n2024-04-02,FR,3\n2024-04-02,,4\n"


def by(name, period=None, column=None):
    return {"dimensions": [{"name": name, "period": period, "column": column}]}


@pytest.fixture
def studio(studio):
    for day in (1, 3, 4):
        studio.write(f"logs/2024/03/{day:02}/part.csv", f"n\n{day}\n")
    studio.write("logs/notes.csv", "n\n99\n")
    studio.write("sales.csv", SALES)
    studio.apply(FLOW)
    return studio


def trial(studio, name, partitioning=None, source=None, **more):
    item = studio.nodes()[name]
    source = source and item["source"] | source
    draft = {"item": item["id"], "partitioning": partitioning, "source": source, **more}
    return studio.post("partitioning-preview/", draft)


def counts(partitions, what):
    return {each["id"]: each[what] for each in partitions}


def names(columns):
    return [each["name"] for each in columns]


def preview(studio, dependency, **more):
    logs = studio.id("logs")
    draft = {
        "type": "sql",
        "inputs": [{"item": logs, "alias": "logs"}],
        "settings": {"query": "select sum(n) as total from logs"},
        "dependencies": {logs: {"day": dependency}},
        "partitioning": by("day", "day"),
    }
    return studio.post("recipe-preview/", draft | more)


def last_days(back):
    return {"function": "time_range", "from": f"{back} days", "to": "0 days"}


def test_a_pattern_lists_its_files_and_swaps_its_columns(studio):
    found = trial(studio, "logs", by("month", "month"), {"pattern": "%Y/%M/*/*.csv"})
    assert counts(found["partitions"], "files") == {"2024-03": 3}
    assert found["unmatched"] == ["notes.csv"]
    assert names(found["update"]["columns"]) == ["n", "month"]
    assert names(trial(studio, "logs", None, {"pattern": None})["update"]["columns"]) == ["n"]
    assert studio.get("flow/")["revision"] == 1


def test_a_column_that_the_files_have_outlives_the_pattern(studio):
    studio.write("logs/2024/03/05/part.csv", "n,day\n5,Tuesday\n")
    assert trial(studio, "logs", None, {"pattern": None})["update"] is None


@pytest.mark.parametrize(
    ("source", "field"),
    [({"pattern": "%Y/*.csv"}, "source.pattern"), ({"marker": "/%{shop}"}, "source.marker")],
)
def test_a_bad_pattern_is_told_at_its_field(studio, source, field):
    problem = trial(studio, "logs", by("day", "day"), source)["problem"]
    assert (problem["code"], problem["field"]) == ("refused", field)


def test_a_pattern_that_matches_nothing_shows_what_there_is(studio):
    found = trial(studio, "logs", by("day", "day"), {"pattern": "%Y-%M-%D.csv"})
    assert (found["problem"], found["total"], len(found["unmatched"])) == (None, 0, 4)


def test_columns_are_suggested_and_counted(studio):
    found = trial(studio, "sales", by("country"), suggest=True)
    labels = [each["label"] for each in found["suggestions"]]
    assert labels == ["By day of sold", "By month of sold", "By country"]
    assert counts(found["partitions"], "rows") == {"FR": 2, "I\\/T": 1, "\\N": 1}
    assert trial(studio, "sales", by("shop"))["problem"]["field"] == "partitioning"


def test_a_glob_that_is_yet_to_be_added_gets_a_folder_and_a_pattern(studio):
    source = {"type": "files", "path": f"{studio.folder}/logs/*/*/*/*.csv"}
    [found] = studio.post("partitioning-preview/", {"source": source, "suggest": True})[
        "suggestions"
    ]
    assert (found["path"], found["pattern"]) == (f"{studio.folder}/logs", "%Y/%M/%D/*.csv")
    assert studio.post("partitioning-preview/", {}, 400)["field"] == "item"


def test_a_built_dataset_is_listed_only_if_it_is_redispatched(studio):
    monthly = by("month", "month", "sold")
    assert trial(studio, "sales_copy", monthly)["partitions"] is None
    found = trial(studio, "sales_copy", monthly, redispatch=True)
    assert counts(found["partitions"], "rows") == {"2024-03": 2, "2024-04": 2}
    [like] = trial(studio, "logs_copy", suggest=True)["suggestions"]
    assert like["partitioning"]["dimensions"] == by("day", "day")["dimensions"]


def test_the_last_target_that_can_be_built_is_tried(studio):
    found = preview(studio, last_days(1))
    assert (found["partition"], found["rows"]) == ("2024-03-04", [["7"]])
    [read] = found["reads"]
    assert (read["count"], read["partitions"]) == (2, ["2024-03-03/2024-03-04"])


def test_gaps_are_missing_or_empty(studio):
    found = preview(studio, last_days(3))
    assert (found["partition"], found["reads"][0]["missing"]) == ("2024-03-04", ["2024-03-02"])
    studio.update("logs", partitioning=by("day", "day") | {"missing_as_empty": True})
    found = preview(studio, last_days(3), partition="2024-03-03")
    [read] = found["reads"]
    assert (read["missing"], read["empty"]) == ([], ["2024-02-29", "2024-03-02"])
    assert found["rows"] == [["4"]]


@pytest.mark.parametrize("spec", ["soon", "2024-03-01/2024-03-03"])
def test_a_target_is_one_partition(studio, spec):
    found = preview(studio, last_days(1), partition=spec)
    assert found["problem"]["field"] == "partition"
    assert "2024-03-04" in found["partitions"]


def test_a_python_function_gets_the_target_and_the_variables(studio):
    code = "def reads(partition):\n    return [variables['opening'], partition['day']]"
    found = preview(studio, {"function": "python", "code": code}, partition="2024-03-04")
    assert found["rows"] == [["5"]]


@pytest.mark.parametrize("body", ["return (", "return 1 / 0"])
def test_a_python_error_has_its_line(studio, body):
    code = f"def reads(partition):\n    {body}"
    problem = preview(studio, {"function": "python", "code": code})["problem"]
    assert problem["field"].startswith(f"dependencies.{studio.id('logs')}.day")
    assert problem["line"] == 2


def test_a_redispatch_tells_what_it_would_make(studio):
    recipe = studio.nodes()["copy_sales"]
    draft = {key: recipe[key] for key in ("id", "type", "inputs")}
    draft["settings"] = {"redispatch": True}
    found = studio.post("recipe-preview/", draft | {"partitioning": by("year", "year", "sold")})
    assert (counts(found["split"], "rows"), len(found["rows"])) == ({"2024": 4}, 4)
    found = studio.post("recipe-preview/", draft | {"partitioning": by("day", "day", "country")})
    assert found["problem"]["field"] == "partitioning"
    assert studio.post("recipe-preview/", draft)["problem"]["field"] == "settings.redispatch"
