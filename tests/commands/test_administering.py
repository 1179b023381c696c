import io
import json

from flowstudio.administration.connections import address_in, connection_named
from flowstudio.administration.models import AllowedFolder
from tests.studio import SHOP, sql_flow


def test_apply_lets_one_project_read_the_files_folder_until_that_is_revoked(run, shop):
    assert run("allowedfolders remove .").status == 0
    shop.write("other.yaml", sql_flow(one="select 1").replace("shop", "other"))
    assert run("apply other.yaml").status == 0
    shop.write("bad.yaml", SHOP.replace("inputs: [big]", "inputs: [absent]"))
    assert run("apply bad.yaml").status == 2
    assert json.loads(run("allowedfolders --json").out) == []

    assert run("apply flow.yaml").status == 0
    assert run("allowedfolders").out == f"{shop.folder}\tproject shop\n"
    assert run("export shop orders").status == 0
    draft = {"source": {"type": "files", "path": f"{shop.folder}/orders.csv"}}
    shop.join()
    shop.post("/projects/other/source-preview/", draft, 422)

    assert run("allowedfolders remove .").status == 2
    assert run("allowedfolders remove . --project shop").status == 0
    assert "allowedfolders add" in run("export shop orders").err
    assert run("allowedfolders add .").status == 0
    assert AllowedFolder.objects.get().path == str(shop.folder)


def test_a_password_comes_from_standard_input_and_never_from_an_argument(run, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO(" top secret\nmysql://u:hunter2@h.invalid/d\n"))
    assert run("connections add pg --host h.invalid --database d --user u --ask-password")[0] == 0
    assert run("connections edit pg --database e --allow-writes --rename main").status == 0
    address = address_in(connection_named("main"))
    assert (address.password, address.allow_writes) == (" top secret", True)
    assert "password again" in run("connections edit main --host other.invalid").err

    for url in ("mysql://u:hunter2@h.invalid/d", "mysql://u@h.invalid/d?pwd=hunter2"):
        status, _, said = run(f"connections add my --url {url}")
        assert status == 2 and "--ask-password" in said and "hunter2" not in said
    assert run("connections add my --url -").status == 0
    assert address_in(connection_named("my")).password == "hunter2"
    assert run("connections").out.splitlines() == [
        "main\tpostgresql://u@h.invalid:5432/e?sslmode=prefer\treads and writes",
        "my\tmysql://u@h.invalid/d\treads",
    ]
    assert "host: is required" in run("connections test --database d --user u").err


def test_a_connection_in_use_goes_only_by_force(run, shop):
    assert run("connections add local --sqlite new.db --allow-writes").status == 0
    assert "first write" in run("connections test local").err
    shop.update("compute_copy", type="write_table", settings={"connection": "Local", "table": "t"})
    for line in ("connections remove local", "connections edit local --rename other"):
        assert "used by compute_copy in shop" in run(line).err
    assert run("connections remove local --force").status == 0
    assert run("connections test local").status == 2
