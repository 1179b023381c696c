import io
import json

from tests.receivers import TOKEN, mail_server, webhook
from tests.studio import SHOP

REPORTING = SHOP + "scenarios: {nightly: {reporters: [{channel: Slack}, {channel: mail}]}}"


def test_channels_are_added_tested_and_removed_only_by_force_while_in_use(run, shop, monkeypatch):
    shop.write("flow.yaml", REPORTING)
    status, _, said = run("apply flow.yaml")
    assert status == 0 and "nightly cannot report through Slack. There is no channel" in said

    with webhook() as hook, mail_server() as box:
        monkeypatch.setattr("sys.stdin", io.StringIO(f"{hook.url}\n"))
        assert run("channels add slack").status == 2
        assert run("channels add slack --ask-url").status == run("channels test slack").status == 0
        server = f"--host 127.0.0.1 --port {box.destination['port']} --security none"
        assert "host: is required" in run("channels add mail --sender s@example.com").err
        assert run(f"channels add mail {server} --sender s@example.com").status == 0
        assert "no default recipients" in run("apply flow.yaml").err
        assert run("channels edit mail --recipients a@example.com,b@example.com").status == 0
        assert run("channels test mail").err == "Sent to a@example.com, b@example.com.\n"
        assert run("channels test mail --to nobody@example.com").status == 1
        assert len(hook.bodies) == len(box.mails) == 1
    assert "cannot report" not in run("apply flow.yaml").err
    assert TOKEN not in run("channels").out + run("channels --json").out + run("dump shop").out

    shop.user.is_superuser = True
    shop.user.save()
    assert [each["name"] for each in shop.get("/channels/slack/uses/")["uses"]] == ["nightly"]
    for line in ("channels remove slack", "channels edit slack --rename chat"):
        assert "used by nightly in shop" in run(line).err
    assert run("channels remove slack --force").status == 0
    assert [each["name"] for each in json.loads(run("channels --json").out)] == ["mail"]


def test_without_a_server_the_command_reports_on_its_run_and_those_it_called(
    run, shop, monkeypatch
):
    shop.apply(f"""{SHOP}scenarios:
  inner: {{steps: [{{type: check_flow}}], reporters: [{{channel: chat, when: always}}]}}
  outer:
    steps: [{{type: run_scenario, scenario: inner}}]
    reporters: [{{channel: chat, when: success}}, {{channel: absent, when: always}}]
""")
    with webhook() as hook:
        monkeypatch.setattr("sys.stdin", io.StringIO(f"{hook.url}\n"))
        run("channels add chat --ask-url")
        status, printed, said = run("run shop outer --json")
    assert status == 0 and "Reported through chat." in said
    assert "Warning: The report through absent failed. There is no channel" in said
    assert sorted(each["state"] for each in json.loads(printed)["reports"]) == ["failed", "sent"]
    assert sorted(each["scenario"] for each in hook.bodies) == ["inner", "outer"]
