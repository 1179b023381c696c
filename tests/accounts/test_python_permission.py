import io

import pytest
from django.core.management import call_command

from flowstudio.accounts.models import User

READS = "def reads(partition): return partition['city']"
FLOW = f"""
format: 1
key: shop
datasets:
  orders:
    source: {{type: files, path: orders.csv}}
    partitioning: &cities {{dimensions: [{{name: city}}]}}
  copy: {{partitioning: *cities}}
  made:
  one:
recipes:
  compute_copy:
    type: sync
    inputs: [orders]
    outputs: [copy]
    dependencies: {{orders: {{city: {{function: python, code: "{READS}"}}}}}}
  compute_made: {{type: python, inputs: [], outputs: [made], settings: {{code: first = 1}}}}
  compute_one: {{type: sql, inputs: [], outputs: [one], settings: {{query: select 1 as n}}}}
"""


@pytest.fixture
def bob(studio):
    """An editor who may not write Python, in a project that has some. `studio` may."""
    studio.write("orders.csv", "city\nOslo\n")
    studio.apply(FLOW)
    bob = studio.colleague()
    User.objects.filter(username="bob").update(writes_python=False)
    return bob


def function(studio, code):
    return {studio.id("orders"): {"city": {"function": "python", "code": code}}}


def draft(studio, name, **fields):
    recipe = studio.nodes()[name]
    return {
        key: recipe[key] for key in ("id", "type", "inputs", "settings", "dependencies")
    } | fields


def code(studio):
    return studio.nodes()["compute_made"]["settings"]["code"]


def test_no_edit_adds_or_changes_code(bob):
    before = bob.get("flow/")
    error = bob.update("compute_made", settings={"code": "other = 1"}, status=403)
    assert (error["node"], error["field"]) == (bob.id("compute_made"), "settings.code")
    assert "permission to write Python" in error["message"]
    bob.update("compute_one", type="python", settings={"code": "other = 1"}, status=403)
    bob.update("compute_copy", dependencies=function(bob, f"{READS} * 2"), status=403)
    new = bob.nodes()["compute_made"] | {"id": "r", "name": "r", "outputs": ["d"]}
    nodes = ({"kind": "dataset", "id": "d", "name": "d"}, new | {"settings": {"code": "other = 1"}})
    bob.change(*({"op": "add", "node": each} for each in nodes), status=403)
    assert bob.get("flow/") == before


def test_stored_code_is_run_renamed_deleted_and_brought_back_by_whoever_deleted_it(bob):
    bob.build("copy", partitions="Oslo")
    bob.update("made", name="renamed")
    bob.update("compute_made", position={"x": 1, "y": 2}, description="Moved")
    bob.remove("compute_made", "compute_copy")
    for step in ("undo/", "redo/", "undo/"):
        bob.post(step)
    assert code(bob) == "first = 1"


def test_the_history_brings_back_no_code(bob, studio):
    revision = studio.update("compute_made", settings={"code": "second = 2"})["revision"]
    bob.post(f"history/{revision}/revert/", status=403)
    bob.post(f"history/{revision - 1}/restore/", status=403)

    User.objects.update(writes_python=False)
    studio.post("undo/", status=403)
    assert code(bob) == "second = 2"
    User.objects.filter(username="ada").update(writes_python=True)
    studio.post("undo/")  # The refusal has not used the step up.
    User.objects.update(writes_python=False)
    studio.post("redo/", status=403)
    assert code(bob) == "first = 1"


def test_what_the_command_line_removed_stays_removed(bob):
    bob.apply("".join(each for each in FLOW.splitlines(True) if "compute_made" not in each))
    bob.step("undo", status=403)


def test_a_draft_runs_no_code_of_someone_who_may_not_save_it(bob, studio):
    mark = studio.folder / "ran"
    touch = f"open({str(mark)!r}, 'w').close()"
    reading = draft(bob, "compute_copy", dependencies=function(bob, f"{touch}\n{READS}"))
    writing = {"recipe": draft(bob, "compute_made", settings={"code": touch})}
    bob.post("recipe-preview/", reading, 403)
    bob.post("python-preview/", writing, 403)
    studio.join("viewer")
    assert "role editor" in studio.post("recipe-preview/", reading, 403)["message"]
    assert studio.post("recipe-preview/", draft(bob, "compute_copy"))["rows"] == [["Oslo"]]
    assert not mark.exists()
    studio.join("editor")
    studio.post("recipe-preview/", reading)
    assert mark.exists()


def test_only_who_can_run_the_code_already_copies_it_without_the_permission(bob, studio):
    def imported(who, status):
        form = {"file": io.BytesIO(archive.read_bytes()), "key": "imported"}
        response = who.client.post("/api/v1/archives/", form)
        assert response.status_code == status
        return response.json()

    call_command("archive", "shop", str(archive := studio.folder / "shop.zip"))
    assert "permission to write Python" in imported(bob, 403)["message"]
    imported(studio, 201)
    bob.post("duplicate/", {"key": "edited"}, 201)
    bob.join("viewer")
    bob.post("duplicate/", {"key": "viewed"}, 403)
    assert "viewed" not in str(bob.get("/projects/"))
