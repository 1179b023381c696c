from flowstudio.administration.models import AllowedFolder
from tests.studio import Studio


def roles(studio):
    return {each["username"]: each["role"] for each in studio.get("members/")["members"]}


def test_an_owner_gives_and_takes_roles_and_anyone_leaves(shop, sent_events):
    bob = Studio("bob", shop.folder, shop.broker)
    assert "shop" not in bob.get("/projects/shoq/", 404)["message"]
    shop.put("members/bob/", {"role": "viewer"})
    assert (bob.get("")["role"], roles(bob)) == ("viewer", {"ada": "owner", "bob": "viewer"})
    assert shop.put("members/bob/", {"role": "boss"}, 400)["field"] == "role"
    shop.put("members/nobody/", {"role": "viewer"}, 404)
    bob.delete("members/bob/")
    assert bob.get("/projects/") == {"projects": []}
    shop.delete("members/bob/", 404)
    assert [each["type"] for each in sent_events] == ["members"] * 2


def test_the_last_active_owner_stays(shop, root):
    shop.colleague().join("owner")
    root.patch("/accounts/bob/", {"active": False})
    assert "last owner" in shop.delete("members/ada/", 400)["message"]
    assert "last owner" in root.put("members/ada/", {"role": "editor"}, 400)["message"]
    shop.delete("members/bob/")
    assert "deactivated" in shop.put("members/bob/", {"role": "owner"}, 400)["message"]
    shop.put("members/root/", {"role": "owner"})
    shop.delete("members/ada/")
    assert roles(root) == {"root": "owner"}


def test_only_an_administrators_duplicate_keeps_the_projects_folders(shop, root):
    AllowedFolder.objects.all().delete()
    root.post("/allowed-folders/", {"path": str(shop.folder), "project": "shop"}, 201)
    assert shop.rows("orders")
    [notice] = shop.post("duplicate/", {"key": "mine"}, 201)["notices"]
    assert notice["kind"] == "closed_paths"
    shop.get("/projects/mine/items/orders/rows/", 422)
    assert root.post("duplicate/", {"key": "roots"}, 201)["notices"] == []


def test_the_verb(run, root):
    assert run("members shop set root viewer").status == 0
    assert run("members shop").out == "ada\towner\nroot\tviewer\n"
    for line in ("set root", "remove", "remove ada", "set nobody owner"):
        assert run(f"members shop {line}").status == 2
    assert run("members shop remove root").status == 0
    assert roles(root) == {"ada": "owner"}
