"""A Python recipe in a job, and in the editor's preview."""

import json

from flowstudio.engines.printing import FIRST_LINES, LAST_LINES, Printed
from flowstudio.projects.api import python_previews
from tests.python.conftest import COPY, log_of, settings


def test_an_exception_is_told_at_the_users_line_and_publishes_nothing(coded):
    studio = coded(COPY + "def ratio(n):\n    return 1 / n\nprint('so far')\nratio(0)\n")
    job = studio.build("last", ending="failed")
    assert job["message"] == "coded: Line 4: ZeroDivisionError: division by zero"
    *_, printed, traceback, _ = log_of(studio, job)
    assert printed == "so far"
    assert 'File "recipe.py", line 6' in traceback
    assert "return 1 / n" in traceback
    assert "host.py" not in traceback
    assert (studio.state("coded")["state"], studio.stray_files()) == ("failed", set())
    assert studio.nodes()["coded"]["schema"] is None


def test_only_the_variables_that_it_read_outdate_it(coded):
    studio = coded("variables['flo' + 'or'], variables.get('later')\n" + COPY)
    studio.build("coded")
    for variables, reason in (
        ({"floor": 10, "unused": 2}, None),
        ({"floor": 11}, "variable_changed"),
        ({"floor": 10, "later": None}, "variable_changed"),
        ({}, "variable_changed"),
        ({"floor": 10}, None),
    ):
        studio.configure(variables=variables)
        assert studio.state("coded")["reason"] == reason


def test_a_failure_ends_with_a_change_to_a_variable_that_it_read(coded):
    studio = coded("assert 'mended' in dict(variables)\n" + COPY)
    studio.build("coded", ending="failed")
    assert studio.state("coded")["state"] == "failed"
    studio.configure(variables={"mended": 1})
    assert studio.state("coded")["state"] == "never_built"


def test_renames_and_limits_outdate_nothing_and_the_code_goes_on_working(coded):
    studio = coded()
    studio.build("last")
    studio.update("orders", name="sales")
    studio.update("coded", name="first")
    studio.update("first", name="result")
    stored = studio.nodes()["compute_coded"]["settings"]
    assert stored["output_aliases"] == {"coded": "result"}
    studio.update("compute_coded", settings=stored | {"time_limit_seconds": 600})
    assert studio.outdated() == {}
    studio.build("result", mode="only")
    assert studio.rows("result") == studio.rows("sales")


def test_it_reads_its_partitions_and_leaves_a_protected_output_alone(studio):
    for name in ("FR", "I,T"):
        studio.write(f"data/{name}.csv", f"n\n{len(name)}\n")
    by = {"partitioning": {"dimensions": [{"name": "country"}]}}
    code = """
        import pyarrow as pa
        table = inputs["orders"].to_arrow().select(["n"])
        outputs["coded"].write(table.append_column("target", [[partition["country"]]]))
    """
    source = {"type": "files", "path": "data", "pattern": "%{country}.csv"}
    recipe = {"type": "python", "inputs": ["orders"], "outputs": ["coded", "kept"]}
    datasets = {
        "orders": by | {"source": source},
        "coded": by,
        "kept": by | {"rebuild": "protected"},
    }
    recipes = {"compute": recipe | {"settings": settings(code)}}
    studio.apply(json.dumps({"format": 1, "key": "shop", "datasets": datasets, "recipes": recipes}))
    studio.build("coded", partitions="*")
    assert studio.rows("coded") == [["2", "FR"], ["3", "I,T"]]
    assert (studio.state("coded")["state"], studio.nodes()["kept"]["schema"]) == (
        "up_to_date",
        None,
    )


def test_the_code_sees_neither_secrets_nor_django(coded, monkeypatch):
    for name in ("FLOWSTUDIO_SECRET_KEY", "DATABASE_URL", "CLOUD_TOKEN"):
        monkeypatch.setenv(name, "hunter2")
    code = """
        import os, sys
        from flowstudio.sdk import open_project
        print("hunter2" in repr(os.environ), "django" in sys.modules)
        open_project("shop")
    """
    studio = coded(code)
    job = studio.build("coded", ending="failed")
    assert "False False" in log_of(studio, job)
    assert "A recipe reads its inputs only" in job["message"]


def test_a_thread_that_dies_fails_the_run(coded):
    studio = coded(COPY + "import threading\nthreading.Thread(target=lambda: [][0]).start()\n")
    assert "Line 4: IndexError" in studio.build("coded", ending="failed")["message"]


def test_the_log_keeps_the_first_and_the_last_lines():
    lines = []
    printed = Printed(lambda text, level: lines.append(text))
    for data in (b"10%\r50", b"%\r\x1b[32m100%\r", b"\n", *[b"x" * 5000] * 3, b"\n\xff\n"):
        printed.feed(data)
    printed.feed(b"".join(b"%d\n" % n for n in range(5000)) + b"end")
    printed.close()
    assert lines[:3] == ["100%", "x" * 2000 + "…", "\ufffd"]
    assert lines[-2:] == ["4999", "end"]
    assert len(lines) == FIRST_LINES + LAST_LINES + 2
    assert lines[FIRST_LINES + 1] == f"Lines left out: {5004 - FIRST_LINES - LAST_LINES:,}"


def draft(studio, code):
    inputs = [{"item": studio.id("big"), "alias": "big"}]
    return {"type": "python", "inputs": inputs, "settings": settings(code)}


def test_code_runs_only_in_the_preview_that_is_asked_for(shop, tmp_path):
    trace = tmp_path / "ran"
    code = f"open({str(trace)!r}, 'w')\nprint('hi')\noutputs['new'].write(inputs['big'].to_arrow())"
    assert shop.post("recipe-preview/", draft(shop, code))["problem"] is None
    assert not trace.exists()
    preview = shop.post("python-preview/", {"recipe": draft(shop, code), "output_names": ["new"]})
    assert preview["printed"] == [{"level": "info", "text": "hi"}]
    assert preview["outputs"][0]["rows"] == [["2", "Rome", "20"], ["3", "Oslo", "30"]]
    assert trace.exists()


def test_a_preview_has_a_short_time_limit(shop, monkeypatch):
    monkeypatch.setattr(python_previews, "SECONDS", 0.2)
    preview = shop.post("python-preview/", {"recipe": draft(shop, "while True: pass")})
    assert "The preview was stopped" in preview["problem"]["message"]
