import pytest
from django.conf import settings

from flowstudio.administration.models import AllowedFolder

OUTSIDE, LINKED = "is outside the folders", "follows a link out of the folders"


@pytest.fixture
def confined(shop):
    """Only `in` is allowed, and the user is an administrator."""
    shop.user.is_superuser = True
    shop.user.save()
    AllowedFolder.objects.all().delete()
    for name in ("in/a/1.csv", "in/b/1.csv", "inner/secret.csv", "out/secret.csv"):
        shop.write(name, "n\n1\n")
    shop.post("/allowed-folders/", {"path": f"{shop.folder}/in/"}, 201)
    return shop


def preview(studio, path, status=422, marker=None, pattern=None):
    source = {"type": "files", "path": f"{studio.folder}/{path}", "pattern": pattern}
    source["marker"] = marker and f"{studio.folder}/{marker}"
    draft = {"source": source, "partitioning": pattern and {"dimensions": [{"name": "k"}]}}
    found = studio.post("source-preview/", draft, status)
    return found["files"] if status == 200 else found["message"]


def test_a_refusal_is_the_same_whether_or_not_there_is_a_file(confined):
    (confined.folder / "in/link").symlink_to(confined.folder / "out")
    for path, more, words in (
        ("out/NAME.csv", {}, OUTSIDE),
        ("inner/NAME.csv", {}, OUTSIDE),
        ("*/NAME.csv", {}, OUTSIDE),
        ("in/../out/NAME.csv", {}, '".."'),
        ("out/NAME.csv/../../in/a/1.csv", {}, '".."'),
        ("in/link/NAME.csv", {}, LINKED),
        ("in/*/NAME.csv", {}, LINKED),
        ("in/**/NAME.*", {}, LINKED),
        ("in", {}, LINKED),
        ("in/a", {"marker": "out/NAME.csv"}, OUTSIDE),
        ("out/NAME", {"pattern": "%{k}.csv"}, OUTSIDE),
        ("in", {"pattern": "%{k}/NAME.csv"}, LINKED),
        ("in/a", {"pattern": "%{k}.csv", "marker": "in/link/NAME.csv"}, LINKED),
    ):
        said = {
            preview(
                confined,
                path.replace("NAME", name),
                **{key: value.replace("NAME", name) for key, value in more.items()},
            ).replace(name, "NAME")
            for name in ("secret", "absent")
        }
        assert len(said) == 1 and words in said.pop(), (path, more)


def test_nothing_behind_a_link_is_listed(confined):
    (confined.folder / "in/link").symlink_to(confined.folder / "out")
    (confined.folder / "in/b/deep").symlink_to(confined.folder / "out")
    source = {"type": "files", "path": f"{confined.folder}/in", "pattern": "a/%{k}.csv"}
    draft = {"source": source, "partitioning": {"dimensions": [{"name": "k"}]}, "suggest": True}
    found = confined.post("partitioning-preview/", draft)
    assert (found["total"], found["unmatched"], found["suggestions"]) == (
        1,
        ["b/1.csv", "link"],
        [],
    )

    def browse(**query):
        entries = confined.get("server-files/", **query)["entries"]
        return [each["path"].removeprefix(f"{confined.folder}/") for each in entries]

    assert browse() == ["in"]
    assert browse(folder=f"{confined.folder}/in") == ["in/a", "in/b"]
    for path in ("", "out", "in/link", "in/..", "in/absent", "in/a/1.csv"):
        confined.get("server-files/", 422, folder=f"{confined.folder}/{path}")


def test_links_within_and_between_allowed_folders_are_followed(confined):
    (confined.folder / "in/a/2.csv").symlink_to(confined.folder / "out/secret.csv")
    (confined.folder / "in/a/circle").symlink_to(confined.folder / "in")
    (confined.folder / "in/a/self").symlink_to("self")
    assert LINKED in preview(confined, "in/a/*.csv")
    confined.post("/allowed-folders/", {"path": f"{confined.folder}/out"}, 201)
    for path in ("in", "in/**/*.csv", "in/**"):
        assert preview(confined, path, 200) == ["a/1.csv", "a/2.csv", "b/1.csv"]


def test_the_home_stays_closed_inside_an_allowed_folder(confined, settings):
    settings.HOME = confined.folder / "in/b"
    assert "own home" in preview(confined, "in/b/1.csv")
    assert "own home" in preview(confined, "in")
    assert "own home" in preview(confined, "in", pattern="%{k}/*.csv")
    assert "no file" in preview(confined, "in/[b]/*.csv")


def test_revoking_takes_effect_on_what_was_read_and_on_a_waiting_job(shop):
    shop.user.is_superuser = True
    shop.user.save()
    assert shop.rows("orders")
    job = shop.start("copy")
    shop.delete(f"/allowed-folders/?path={shop.folder}")
    assert shop.finish(job)["state"] == "failed"
    assert shop.state("orders")["state"] == "broken"
    assert "ask an administrator" in shop.get("items/orders/rows/", 422)["message"]
    shop.post("/allowed-folders/", {"path": str(shop.folder)}, 201)
    shop.build("copy")


def test_only_real_folders_are_allowed_and_only_by_administrators(confined):
    for path in ("in", f"{confined.folder}/absent", str(settings.HOME), "/" + "x" * 1000):
        assert confined.post("/allowed-folders/", {"path": path}, 400)["field"] == "path"
    confined.delete("/allowed-folders/?path=/absent", 404)
    confined.configure(flow_folders=["/"], status=400)
    bob = confined.colleague()
    assert (confined.get("/me/")["administrator"], bob.get("/me/")["administrator"]) == (
        True,
        False,
    )
    bob.get("/allowed-folders/", 403)
    bob.post("/allowed-folders/", {"path": str(bob.folder)}, 403)
    bob.delete(f"/allowed-folders/?path={bob.folder}/in", 403)
