import pytest

from tests.archives.helpers import (
    archive,
    either_way,
    send,
    states,
    unzipped,
    with_json,
    within,
    zipped,
)
from tests.folders.conftest import apply, edit, export, fetch

FILES = {"a/ü.txt": b"same", "b.txt": b"same", "empty": b""}


@pytest.fixture
def filled(studio):
    studio.write("orders.csv", "n\n1\n")
    apply(studio, compute_out=export(format="parquet"))
    edit(studio, FILES | {"gone.txt": b"gone"})
    edit(studio, remove=["gone.txt"])
    studio.build("out")
    return studio


@either_way
def test_folders_keep_their_files(filled, make):
    before = states(filled)
    make(filled, "trial")
    other = within(filled, "trial")
    assert states(other) == before
    edit(other, {"b.txt": b"other"})
    assert unzipped(fetch(filled, "items/inbox/files/zip/")[0]) == FILES
    filled.delete("")
    assert unzipped(fetch(other, "items/inbox/files/zip/")[0]) == FILES | {"b.txt": b"other"}
    assert [*unzipped(fetch(other, "items/out/files/zip/")[0])] == ["orders.parquet"]


def test_entries_that_do_not_hold_are_refused(filled):
    members = unzipped(archive(filled))

    def refused(data, words):
        assert words in send(filled, data, 400, key="new")["message"]

    def entry(position, value):
        def change(rows):
            rows[0]["version"]["entries"][0][position] = value

        return with_json(members, "partitions.jsonl", change)

    assert b"gone" not in members.values()
    refused(entry(0, "../out"), "cannot be a path in a folder")
    refused(entry(0, "b.txt"), "repeated")
    refused(entry(0, "a"), "do not add up")
    refused(entry(3, "../../secret"), "is not the name of a file in the project")
    refused(entry(3, f"other/{'0' * 32}"), "not those of its stored files")
    stored = next(name for name, content in members.items() if content == b"same")
    refused(zipped(members | {stored: b"SAME"}), "does not have its stated size and hash")
