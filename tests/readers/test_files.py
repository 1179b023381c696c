"""Files that cannot be read, odd paths, and aborts."""

import gzip
import io
import zipfile

import duckdb
import pytest

from flowstudio.core.errors import DataError, Interrupted
from flowstudio.core.sources import ReadSettings
from flowstudio.storage.readers import SourceFile, Workspace, detect, read
from tests.readers.helpers import columns, load, load_files, parquet, refusal, workspace, written


def zipped(member):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        archive.writestr(member, "a,b\n1,2\n")
    return output.getvalue()


OTHER_FORMATS = [
    (b"%PDF-1.7\na,b\n", "PDF"),
    (b"\x89PNG\r\n", "image"),
    (bytes(range(256)), "binary"),
    (b"<!DOCTYPE html>\n<p>Sign in, please", "HTML"),
]


@pytest.mark.parametrize(("content", "kind"), OTHER_FORMATS, ids=[k for _, k in OTHER_FORMATS])
def test_other_formats_are_refused_whatever_their_name(content, kind):
    message = refusal(content)
    assert kind in message
    assert "CSV, Excel, JSON or Parquet" in message


def test_a_zip_archive_is_refused():
    assert "zip archive" in refusal(zipped("t.csv"))


@pytest.mark.parametrize("first", ["[id]", "PAR1", "PK", "{id}", "<5"])
def test_a_header_may_resemble_another_format(first):
    assert load(f"{first},n\n1,2\n", name="export.xls").names == [first, "n"]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf\r\n,,\r\n", "empty"),
        (gzip.compress(b"a\n1\n")[:-5], "incomplete"),
        (parquet([1])[:-5], "incomplete"),
        ("a\n1\n".encode("utf-16")[:-1], "line 2"),
    ],
    ids=["nothing", "blank rows", "gzip", "parquet", "utf-16"],
)
def test_a_failed_export_is_named(content, words):
    message = refusal("a\n1\n", content)
    assert message.startswith("2.csv")
    assert words in message


def test_a_file_that_is_gone(tmp_path):
    with workspace() as work, pytest.raises(DataError, match=r"gone\.csv could not be read"):
        detect([SourceFile(tmp_path / "nothing", "gone.csv")], ReadSettings(), work)


@pytest.mark.parametrize("content", [b"a\n1\n", parquet([1])], ids=["text", "parquet"])
@pytest.mark.parametrize("name", ["*", "[x]", "?", "it's", "b\\[x]", "a=2/x", "x.gz", "\udce9"])
def test_a_path_is_taken_literally(tmp_path, name, content):
    (tmp_path / "x").write_text("a\n9\n")
    (tmp_path / "a=2").mkdir()
    (tmp_path / name).write_bytes(content)
    scratch = tmp_path / "scratch [1]"
    scratch.mkdir()
    with workspace() as usual:
        work = Workspace(usual.cursor, scratch, usual.check)
        assert load_files([SourceFile(tmp_path / name, "t")] * 2, work).rows == [(1,), (1,)]


def test_a_failed_read_leaves_no_target(tmp_path):
    with workspace() as work, pytest.raises(DataError) as caught:
        files = [written(work, "a\n1\nx\n")]
        read(files, ReadSettings(), columns(a="integer"), tmp_path / "target", work)
    assert caught.value.line == 3
    assert not (tmp_path / "target").exists()


@pytest.mark.parametrize("abort", [Interrupted, duckdb.InterruptException])
def test_an_abort_passes_through_wherever_it_comes(abort):
    content = gzip.compress("Title\n\na;b\n1,5;é\n2\n".encode("cp1252"))
    calls = []
    with workspace(lambda: calls.append(None)) as work:
        load_files([written(work, content)], work)

    def check():
        if not next(countdown):
            raise abort

    for allowed in range(len(calls)):
        countdown = iter(range(allowed, -1, -1))
        with workspace(check) as work, pytest.raises(abort):
            load_files([written(work, content)], work)
