import json
from datetime import UTC, datetime, timedelta

import pytest

from flowstudio.core.errors import Refused
from flowstudio.projects.flows import load
from flowstudio.scenarios.models import ScenarioRun
from flowstudio.scenarios.reporting import claims, delivering, tasks
from flowstudio.scenarios.runs import request_run
from flowstudio.scenarios.state import save
from tests.receivers import TOKEN, webhook
from tests.studio import in_background, wait_until

AT = datetime(2026, 7, 1, 4, tzinfo=UTC)


@pytest.fixture(autouse=True)
def messages(admin, box, hook, monkeypatch):
    """Those for the broker. The channels are `mail` and `chat`."""
    mail = box.destination | {"recipients": ["team@example.com"]}
    for name, destination in {"mail": mail, "chat": hook.destination}.items():
        admin.post("/channels/", {"name": name, "destination": destination}, 201)
    monkeypatch.setattr(tasks.report, "delay", (sent := []).append)
    monkeypatch.setattr(delivering, "PAUSES", (0, 0))
    return sent


def queued(studio, *reporters, name="Shop", steps=2):
    scenario = {"steps": [{"type": "check_flow"}] * steps, "reporters": reporters}
    file = {"format": 1, "key": "shop", "name": name, "timezone": "Europe/Berlin"}
    studio.apply(json.dumps(file | {"scenarios": {"nightly": scenario}}))
    [scenario] = load(studio.project).flow.scenarios.values()
    return request_run(studio.project, scenario, trigger="schedule", scheduled_at=AT)


def ended(run, failure=None, warnings=()):
    """With a failure, in its last step."""
    state = "failed" if failure else "done"
    outcomes = [each | {"state": "done", "title": "Look"} for each in run.outcomes]
    outcomes[-1] |= {"state": state, "message": failure or "", "warnings": warnings}
    times = {"started_at": AT, "finished_at": AT + timedelta(seconds=83)}
    save(run, state=state, message=failure or "", outcomes=outcomes, **times)
    return run


def reports(studio, run):
    found = studio.get(f"scenario-runs/{run.pk}/")["reports"]
    return {each["channel"]: f"{each['state']}: {each['message']}" for each in found}


def reported(studio, run):
    delivering.start_reports(run.pk).join()
    assert studio.get(f"scenario-runs/{run.pk}/")["reported_at"]
    return reports(studio, run)


def test_a_failure_is_told_by_mail_and_webhook(admin, box, hook, settings, sent_events):
    settings.PUBLIC_URL = "https://studio.example.com"
    run = queued(admin, {"channel": "mail"}, {"channel": "Chat"})
    ended(run, "No such column.", ["A row is short."])
    sent_events.clear()
    assert reported(admin, run) == {
        "mail": "sent: Sent to team@example.com.",
        "Chat": "sent: The webhook took the message.",
    }
    assert [event["run"]["id"] for event in sent_events] == [run.pk] * 2
    [(_, mail)], [body] = box.mails, hook.bodies
    link = f"https://studio.example.com/projects/shop/scenarios/{run.scenario}/runs/{run.pk}"
    lines = [
        *("nightly failed in Shop", "No such column.", ""),
        *("Project: Shop (shop)", f"Scenario: nightly, run {run.pk}", "Trigger: A schedule"),
        *("Scheduled for: 2026-07-01 06:00 (Europe/Berlin)", "Duration: 1 min 23 s"),
        *(f"Link: {link}", "", "Steps", "1. Look: done", "2. Look: failed. No such column."),
        *("", "Warnings", "- A row is short."),
    ]
    assert mail.get_content().splitlines() == body["text"].splitlines() == lines
    assert mail["Subject"] == lines[0]
    facts = {"outcome": "failed", "failure": "No such column.", "url": link, "duration_seconds": 83}
    assert (facts | {"scheduled_at": "2026-07-01T06:00:00+02:00"}).items() <= body.items()


def test_each_ending_has_its_reporters_and_an_abort_is_a_failure(admin, box):
    reporters = [
        {"channel": "mail", "when": when, "to": [f"{when}@example.com"]}
        for when in ("failure", "success", "always")
    ]
    reporters.append({"channel": "mail", "when": "always", "enabled": False})

    def told(run):
        box.mails.clear()
        reported(admin, run)
        return sorted(to.partition("@")[0] for (to,), _ in box.mails)

    assert told(ended(queued(admin, *reporters))) == ["always", "success"]
    assert told(ended(queued(admin, *reporters), "No.")) == ["always", "failure"]
    run = queued(admin, *reporters)
    assert not claims.claim(run.pk)
    admin.post(f"scenario-runs/{run.pk}/abort/")
    assert told(run) == ["always", "failure"]
    text = box.mails[0][1].get_content()
    assert "Aborted by ada" in text and "Link" not in text


def test_users_text_stays_text_and_is_bounded(admin, box, hook):
    name = "Shöp\r\nBcc: eve@example.com =?utf-8?q?=0A?="
    run = queued(admin, {"channel": "mail"}, {"channel": "chat"}, name=name, steps=60)
    ended(run, "<!channel> @here & <@U1>\n" + "&" * 10**5, ["<" * 1000] * 100)
    reported(admin, run)
    [(to, mail)], [body] = box.mails, hook.bodies
    assert to == ["team@example.com"] and mail["Bcc"] is None
    assert mail["Subject"].strip() == "nightly failed in Shöp Bcc: eve@example.com = ?utf-8?q?=0A?="
    assert "&lt;!channel&gt; @\u200bhere &amp; &lt;@\u200bU1&gt;" in body["text"]
    assert "<" not in body["text"] and len(body["text"]) < 15_010
    assert body["failure"].startswith("<!channel> @here") and len(body["failure"]) == 1500
    assert [each["number"] for each in body["steps"]] == [*range(1, 50), 60]
    assert "And 80 more." in mail.get_content()
    with pytest.raises(Refused, match=r"reporters\.0\.to\.0: .* not a mail address"):
        queued(admin, {"channel": "mail", "to": ["ada@example.com, eve@example.com"]})


def test_only_passing_faults_are_tried_again(admin, box, hook):
    def run():
        return reported(admin, ended(queued(admin, {"channel": "mail"}, {"channel": "chat"}), "x"))

    box.replies += ["451 Later"]
    hook.answers += [(503, ""), (429, "")]
    assert all(each.startswith("sent") for each in run().values())
    assert (len(box.mails), len(hook.bodies)) == (1, 3)
    box.replies += ["554 Spam"]
    hook.answers += [(500, "")] * 3
    assert run() == {
        "mail": "failed: The mail server refused the message: 554 Spam.",
        "chat": "failed: The webhook answered 500 Internal Server Error. It was tried 3 times.",
    }


def test_a_hanging_missing_or_dead_channel_holds_up_nothing(admin, hook, caplog, monkeypatch):
    monkeypatch.setattr(tasks, "_PATIENCE_SECONDS", 0)
    with webhook() as dead:
        admin.post("/channels/", {"name": "dead", "destination": dead.destination}, 201)
    hook.answers.append("hang")
    names = ("chat", "absent", "dead", "mail")
    run = ended(queued(admin, *({"channel": name, "when": "always"} for name in names)))
    tasks.report(run.pk)
    wait_until(lambda: len(reports(admin, run)) == 3)
    found = reports(admin, run)
    assert found["absent"].startswith('failed: There is no channel "absent".')
    assert found["dead"].endswith("connection refused. It was tried 3 times.")
    assert found["mail"].startswith("sent")
    assert admin.get(f"scenario-runs/{run.pk}/")["reported_at"] is None
    hook.released.set()
    wait_until(lambda: admin.get(f"scenario-runs/{run.pk}/")["reported_at"])
    assert admin.get(f"scenario-runs/{run.pk}/")["state"] == "done"
    assert TOKEN not in caplog.text + str(reports(admin, run))


def test_repeated_messages_send_once_and_a_lost_one_is_repeated(admin, hook, messages):
    silent = ended(queued(admin, {"channel": "chat"}))
    run = ended(queued(admin, {"channel": "chat"}), "No.")
    tasks.dispatch_reports()
    tasks.dispatch_reports()
    assert messages == [run.pk] and admin.get(f"scenario-runs/{silent.pk}/")["reported_at"]
    ScenarioRun.objects.update(sent_at=AT.replace(year=2020))
    tasks.dispatch_reports()
    assert messages == [run.pk] * 2
    with in_background(tasks.report, run.pk), in_background(tasks.report, run.pk):
        wait_until(lambda: reports(admin, run))
    reported(admin, run)
    assert len(hook.bodies) == 1


def test_what_a_crash_left_open_is_recorded_and_not_sent_again(admin, box, hook):
    run = ended(queued(admin, {"channel": "mail"}, {"channel": "chat"}), "No.")
    assert claims.claim(run.pk)
    claims.record(run, [claims.outcome("mail", "Sent.", sent=True)])
    claims.settle_lost_claims()
    assert list(reports(admin, run)) == ["mail"]
    ScenarioRun.objects.update(lease_until=AT.replace(year=2020))
    claims.settle_lost_claims()
    found = reported(admin, run)
    assert found["mail"] == "sent: Sent." and "may or may not have arrived" in found["chat"]
    assert box.mails == hook.bodies == []


def test_a_channel_that_is_kept_for_other_projects_sends_nothing(admin, box, hook):
    run = ended(queued(admin, {"channel": "mail"}, {"channel": "chat"}), "No such column.")
    admin.put("/channels/mail/projects/", {"projects": ["shop"]}, 204)
    admin.put("/channels/chat/projects/", {"projects": []}, 204)
    assert "may not use" in reported(admin, run)["chat"]
    assert (len(box.mails), hook.bodies) == (1, [])
