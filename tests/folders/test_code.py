import os

import pytest

from flowstudio.core.errors import UserError
from flowstudio.sdk import open_project
from flowstudio.sdk.folders import FolderReader, FolderWriter
from flowstudio.storage.folders import files_below
from tests.folders.conftest import DAILY, apply, edit, held, python, stored
from tests.studio import outcomes

SHOUT = """
    import pyarrow as pa
    inbox, out = inputs["inbox"], outputs["out"]
    for path in inbox.list("*.txt"):
        out.write_bytes(path, inbox.read_bytes(path).upper())
    inbox.path("a.txt").write_text("scribbled")
    (out.path() / "plain").write_text(inbox.read_text("a.txt"))
    left_open = out.open("log/open", "w")
    left_open.write("é")
    outputs["names"].write(pa.table({"name": inbox.list("*.txt")}))
"""
COUNT = "outputs['last'].write_text('n', str(len(inputs['out'].list())))"


def test_code_reads_and_writes_folders(shop):
    recipes = {
        "shout": python(SHOUT, ["inbox"], ["out", "names"]),
        "count": python(COUNT, ["out"], ["last"]),
    }
    apply(shop, {"last": None}, {"names": None}, **recipes)
    assert "Upload files to it first" in shop.start("last", status=400)["message"]
    edit(shop, {"a.txt": "one", "d/b.txt": "two"})
    assert [each["rows"] for each in shop.build("last")["activities"]] == [2, None]
    written = {"a.txt": b"ONE", "d/b.txt": b"TWO", "plain": b"one", "log/open": "é".encode()}
    assert (held(shop, "out"), held(shop, "last")) == (written, {"n": b"4"})
    assert held(shop)["a.txt"] == b"one"
    assert shop.rows("names") == [["a.txt"], ["d/b.txt"]]

    edit(shop, {"unread.bin": "x"})
    assert shop.outdated()["out"] == "input_changed"
    assert outcomes(shop.build("last"))["last"] == "skipped"
    assert len(stored(shop, "out")) == 4

    recipe = shop.nodes()["shout"]
    draft = {key: recipe[key] for key in ("type", "inputs", "settings")}
    draft |= {"outputs": [None, None], "output_kinds": ["folder", "dataset"]}
    trial = shop.post("python-preview/", {"recipe": draft, "output_names": ["out", "names"]})
    assert [each["path"] for each in trial["outputs"][0]["files"]] == sorted(written)
    assert not shop.stray_files()


def test_a_link_fails_the_activity_and_publishes_no_output(shop):
    code = """
        outputs["inbox"].write_text("fine", "x")
        outputs["out"].path("link").symlink_to(outputs["inbox"].path("fine"))
    """
    apply(shop, write=python(code, [], ["inbox", "out"]))
    [activity] = shop.build("write", ending="failed")["activities"]
    assert '"link" in out is a symbolic link' in activity["message"]
    assert (shop.project.versions.count(), shop.stray_files()) == (0, set())


def test_code_reads_the_partitions_that_its_dependencies_give(shop):
    code = """
        inbox = inputs["inbox"]
        texts = [inbox.partition(day).read_text("a") for day in inbox.partitions()]
        outputs["out"].write_text(partition["day"], "+".join(texts))
    """
    window = {"dependencies": {"inbox": {"day": {"function": "since_month_start"}}}}
    apply(shop, {"inbox": DAILY, "out": DAILY}, sum=python(code, ["inbox"], ["out"]) | window)
    for day in "123":
        edit(shop, {"a": day}, partitions=f"2024-05-0{day}")
    shop.build("out", partitions="2024-05-02")
    assert held(shop, "out") == {"day=2024-05-02/2024-05-02": b"1+2"}
    edit(shop, {"a": "x"}, partitions="2024-05-03")
    assert not shop.start("out", partitions="2024-05-02")["activities"]
    edit(shop, {"a": "x"}, partitions="2024-05-01")
    assert outcomes(shop.start("out", partitions="2024-05-02"), "reason") == {
        "out": "input_changed"
    }


@pytest.mark.parametrize(
    ("make", "said"),
    [
        (lambda top: os.mkfifo(top / "pipe"), "special file"),
        (lambda top: (top / "up").symlink_to(top.parent), "symbolic link"),
        (lambda top: (top / "dangling").symlink_to("nowhere"), "symbolic link"),
        (lambda top: (top / "a\\b").touch(), "backslash"),
        (lambda top: FolderWriter("out", top).write_text("../x", ""), "a name cannot be"),
        (lambda top: FolderWriter("out", top).write([]), "is a folder"),
    ],
)
def test_what_an_output_cannot_hold(tmp_path, make, said):
    def write():
        make(tmp_path)
        files_below("out", tmp_path)

    with pytest.raises(UserError, match=said):
        write()


def test_a_reader_gives_no_way_to_write(tmp_path):
    (file := tmp_path / "stored").write_text("kept")
    both = FolderReader("inbox", {day: {"d/a": str(file)} for day in "12"}, tmp_path)
    with pytest.raises(UserError, match="Several partitions"):
        both.list()
    reader = both.partition("1")
    for mode in ("w", "ab", "r+b"):
        with pytest.raises(UserError, match="only be read"):
            reader.open("d/a", mode)
    with pytest.raises(FileNotFoundError, match='Did you mean "d/a"'):
        reader.read_bytes("d/aa")
    (reader.path() / "d/a").write_text("changed")
    assert reader.read_text("d/a") == file.read_text() == "kept"


def test_a_notebook_writes_whole_or_not_at_all(shop):
    project = open_project("shop")
    assert project.folders == ["inbox", "out"]
    with project.write_folder("inbox") as inbox:
        inbox.write_text("d/a", "one")

    def fail():
        with project.write_folder("inbox") as inbox:
            inbox.write_text("b", "two")
            raise KeyError

    with pytest.raises(KeyError):
        fail()
    assert project.folder("inbox").list() == ["d/a"]
    assert project.folder("inbox").path("d/a").read_text() == "one"
