"""Builds through virtual datasets."""

import json

import pytest

from flowstudio.projects import folding
from tests.partitions.flows import files, flow, plan, sql
from tests.studio import outcomes
from tests.virtual.flows import NUMBERS, VIRTUAL, column, python, refusal, set_up, visual


@pytest.fixture
def chain(studio):
    """src → kept → v → w → out, where v and w are virtual. Not built."""
    set_up(
        studio,
        {"variables": {"factor": 10}},
        kept=sql("select * from src", "src"),
        v=sql("select x * ${factor} as x from kept", "kept") | VIRTUAL,
        w=sql("select x + 1 as x from v", "v") | VIRTUAL,
        out=sql("select x from w", "w"),
    )
    return studio


def rewrite(studio, dataset, query):
    studio.update(f"compute_{dataset}", settings={"query": query})


def why(studio, target="out"):
    [activity] = plan(studio, target)["activities"]
    return activity["reason"], activity["explanation"]


def test_it_has_no_activity_and_no_version_and_the_job_names_it(chain):
    assert [each["folded"] for each in plan(chain, "out")["groups"]] == [[], ["v", "w"]]
    assert (chain.state("w")["state"], chain.state("w")["reason"]) == (
        "virtual",
        "upstream_rebuilt",
    )
    job = chain.start("out")
    assert outcomes(chain.job(job)) == {"kept": "queued", "out": "waiting"}
    assert outcomes(chain.finish(job), "folded") == {"kept": [], "out": ["v", "w"]}
    assert column(chain, "out") == ["11", "21", "31"]
    assert (chain.get("items/v/versions/")["total"], chain.stray_files()) == (0, set())
    assert (chain.outdated(), chain.build("out")["activities"]) == ({}, [])


def test_what_would_outdate_it_outdates_its_reader(chain):
    chain.build("out")
    rewrite(chain, "v", "select x * 2 as x from kept")
    assert why(chain) == ("recipe_changed", "The recipe of the virtual dataset v changed")
    chain.post("undo/")
    assert chain.outdated() == {}
    chain.configure(variables={"factor": 3})
    assert why(chain) == (
        "variable_changed",
        "The variable factor changed (through the virtual dataset v)",
    )
    chain.build("out")
    chain.write("src.csv", "x,y\n5,a\n")
    assert why(chain, "kept")[0] == "source_changed"
    chain.build("kept")
    assert chain.outdated() == {"out": "input_changed"}
    chain.build("out")
    assert column(chain, "out") == ["16"]


def test_a_change_to_a_column_that_no_folded_recipe_reads_is_skipped(chain):
    chain.build("out")
    chain.write("src.csv", NUMBERS.replace("a", "other"))
    job = chain.build("out")
    assert outcomes(job) == {"kept": "done", "out": "skipped"}
    assert "Reads only x of kept" in job["activities"][1]["message"]
    assert chain.outdated() == {}


def test_virtual_targets_share_one_warning(chain):
    said = "v, w are virtual, so they are not stored: their recipes run within each reader."
    assert chain.build("v", "w")["warnings"] == [f"{said} Only what they need upstream is built."]
    alone = chain.build("v", "w", mode="only")
    assert alone["warnings"] == [f"{said} There is nothing to build for them alone."]


def test_a_source_right_behind_a_fold_runs_the_reader_whichever_column_changed(chain):
    chain.update("kept", virtual=True)
    chain.build("out")
    chain.write("src.csv", NUMBERS.replace("a", "other"))
    assert outcomes(chain.build("out")) == {"out": "done"}


def test_every_mode_folds_it(chain):
    assert "kept is not built" in refusal(chain, "out", mode="only")
    job = chain.build("w")
    assert (outcomes(job), "w is virtual" in job["warnings"][0]) == ({"kept": "done"}, True)
    job = chain.build("w", mode="only")
    assert (job["activities"], "nothing to build" in job["warnings"][0]) == ([], True)
    for target, mode, built in [
        ("out", "only", ["out"]),
        ("kept", "downstream", ["out"]),
        ("v", "downstream", ["out"]),
        ("src", "downstream", ["kept", "out"]),
        ("v", "outputs-all", ["kept", "out"]),
    ]:
        assert [*outcomes(chain.build(target, mode=mode))] == built, (target, mode)
    zone = {"kind": "zone", "id": "z", "name": "last"}
    chain.change({"op": "add", "node": zone})
    chain.update("out", zone="z")
    preview = plan(chain, "out", mode="upstream-all", stop_at_zone=True)
    assert outcomes(preview, "folded") == {"out": ["v", "w"]}
    assert [each["name"] for each in preview["held_back"]] == ["kept"]


def test_turning_it_off_and_on_serves_nothing_stale_and_deletes_nothing(chain):
    chain.update("v", virtual=False)
    chain.build("out")
    chain.update("v", **VIRTUAL)
    assert why(chain) == ("recipe_changed", "v is now virtual")
    chain.write("src.csv", "x,y\n7,a\n")
    chain.build("out")
    assert (column(chain, "v"), column(chain, "out")) == (["70"], ["71"])
    [version] = chain.get("items/v/versions/")["versions"]
    assert not version["current"]
    assert column(chain, "v", version=version["id"]) == ["10", "20", "30"]
    assert (
        "virtual" in chain.post(f"items/v/versions/{version['id']}/restore/", status=400)["message"]
    )
    chain.post("undo/")
    assert chain.outdated()["v"] == "input_changed"
    assert chain.state("out")["explanation"] == "v is now stored"


def test_a_folded_recipe_that_does_not_fit_refuses_the_plan(chain):
    rewrite(chain, "v", "select nothing from kept")
    assert "Recipe compute_v is broken" in refusal(chain, "out")
    assert "Recipe compute_v is broken" in refusal(chain, "v")
    rewrite(chain, "v", "select x, y from kept")
    assert "no longer matches the schema of v: it adds y" in refusal(chain, "out")
    chain.build("out", update_schemas=True)
    assert chain.rows("v")[0] == ["1", "a"]


def test_an_error_names_the_folded_recipe_and_stands_until_that_changes(chain):
    rewrite(chain, "v", "select y::bigint as x from kept")
    message = chain.build("out", ending="failed")["activities"][1]["message"]
    assert message.startswith("Recipe compute_v, of the virtual dataset v, failed. Could not")
    assert (chain.state("out")["state"], chain.stray_files()) == ("failed", set())
    rewrite(chain, "v", "select x from kept")
    assert chain.state("out")["state"] == "never_built"


def test_a_cast_that_an_earlier_join_protects_does_not_fail(studio):
    studio.write("src.csv", "x,y\n1,5\n2,many\n")
    set_up(
        studio,
        v=sql("select y from src join range(2) t(x) using (x)", "src") | VIRTUAL,
        out=sql("select y from v where y::int > 1", "v"),
    )
    studio.build("out")
    assert column(studio, "out") == ["5"]


def test_no_name_is_captured(studio):
    def calling(query, **aliases):
        return sql(query, *({"item": item, "as": alias} for alias, item in aliases.items()))

    set_up(
        studio,
        a=calling("with u as (select x * 10 as x from t) from u -- end", t="src") | VIRTUAL,
        b=calling("with t as (select x + 1 as x from u) from t;", u="a") | VIRTUAL,
        out=calling(
            "with a as (select 0 as x), src as (from a) "
            "select t.x, u.x as other from t positional join u",
            u="b",
            t="a",
        ),
    )
    studio.build("out")
    assert studio.rows("out") == [["10", "11"], ["20", "21"], ["30", "31"]]


def test_long_chains_and_stacked_diamonds_are_cut_into_small_queries(studio, monkeypatch):
    datasets = {"n0": sql("select x from src", "src") | VIRTUAL}
    for n in range(1, 200):
        query = "select x + 1 as x from t"
        if n <= 20:
            query = "select x + 1 as x from (from t union all from t where x < 0)"
        datasets[f"n{n}"] = sql(query, {"item": f"n{n - 1}", "as": "t"}) | VIRTUAL
    set_up(studio, **datasets, out=sql("from n199", "n199"))
    lengths, write = [], folding.write_parquet
    monkeypatch.setattr(
        folding, "write_parquet", lambda c, q, to: (lengths.append(len(q)), write(c, q, to))
    )
    studio.build("out")
    assert column(studio, "out") == ["200", "201", "202"]
    assert len(lengths) < 25
    assert max(lengths) < 10_000
    assert studio.stray_files() == set()


def test_order_collation_and_time_zone_are_as_if_it_were_stored(studio):
    moment = "timestamptz '2024-01-01 23:30:00+00'"
    set_up(
        studio,
        {"timezone": "Asia/Tokyo"},
        v=sql(f"select x, {moment} as t from src order by x desc", "src") | VIRTUAL,
        caseless=sql("select y collate nocase as y from src", "src") | VIRTUAL,
        arrival=sql("select first(x), string_agg(x, ''), min(t)::date from v", "v"),
        head=visual("top_n", "v", n=1, order=[{"column": "t"}]),
        upper=sql("from caseless where y = 'A'", "caseless"),
    )
    studio.build()
    assert studio.rows("arrival") == [["3", "321", "2024-01-02"]]
    assert (column(studio, "head"), studio.rows("upper")) == (["3"], [])


def test_a_split_of_unordered_rows_into_stored_and_virtual_outputs_loses_none(studio):
    file = json.loads(
        flow(
            pairs=sql("select i from range(300000) a(i) join range(300000) b(i) using (i)")
            | VIRTUAL,
            half={},
            rest=VIRTUAL,
            whole=sql(
                "select count(*), count(distinct i) from (from half union all from rest)",
                "half",
                "rest",
            ),
        )
    )
    halves = {"by": "ratio", "parts": [{"ratio": 0.5}]}
    links = {"inputs": ["pairs"], "outputs": ["half", "rest"]}
    file["recipes"]["halve"] = {"type": "split", **links, "settings": halves}
    studio.apply(json.dumps(file))
    assert [*outcomes(studio.build("whole"))] == ["half", "whole"]
    assert studio.rows("whole") == [["300000", "300000"]]


def test_warnings_and_a_sources_checks_come_through(studio):
    counted = {"keys": ["x"], "column": "y", "aggregates": [{"function": "count"}]}
    studio.write("src.csv", NUMBERS)
    checked = files("src.csv") | {"checks": [{"type": "range", "column": "x", "max": 3}]}
    studio.apply(
        flow(
            src=checked,
            v=visual("pivot", "src", values=["a"], **counted) | VIRTUAL,
            out=visual("sync", "v"),
        )
    )
    [warning] = studio.build("out")["activities"][0]["warnings"]
    assert warning.startswith("compute_v: ")
    assert studio.get("items/v/rows/")["warnings"] == [warning]
    studio.write("src.csv", "x,y\n4,a\n")
    assert "it was not read" in studio.build("out", ending="failed")["message"]
    studio.update("src", checks=[])
    assert studio.state("out")["state"] == "outdated"


def test_it_takes_its_schema_from_code_that_runs_in_the_same_job(studio):
    def coded(name):
        return python(f"import pyarrow as pa\noutputs['made'].write(pa.table({{'{name}': [1]}}))")

    folds = {"v": visual("sync", "made") | VIRTUAL, "out": visual("sync", "v")}
    set_up(studio, made=coded("a"), **folds)
    studio.build("out")
    set_up(studio, made=coded("b"), **folds)
    studio.build("out", update_schemas=True)
    assert [studio.nodes()[each]["schema"][0]["name"] for each in folds] == ["b", "b"]
    assert studio.outdated() == {}
