"""What has been released keeps working."""

import pytest

from tests.contract.describing import FILES, breaks, current, kept


@pytest.mark.parametrize("name", FILES)
def test_nothing_breaks_and_all_that_is_new_is_kept(name):
    now = current(name)
    assert breaks(name, now) == []
    is_kept = now == kept(name)
    assert is_kept, f"Run `make contract`, which brings contract/{name} up to date."


API, FLOW, JOBS = "openapi.json", "flow-file.schema.json", "paths>/api/v1/projects/{key}/jobs/"
JOB, BUILD = "components>schemas>JobReport", "components>schemas>BuildRequestRequest"
VERB = "properties>verbs>properties>build"
BATCHES = "properties>Readable>properties>batches"
TEXT, GONE = {"type": "string"}, object()
CHANGES = [
    (API, JOBS, GONE, "is gone"),
    (API, f"{JOBS}>post>x-needs", "owner", "higher role"),
    (API, f"{JOBS}>post>x-needs", "viewer", None),
    (API, f"{JOBS}>post>responses>201", GONE, "201 is gone"),
    (API, f"{JOBS}>get>parameters", [], "limit is gone"),
    (API, f"{JOB}>properties>title", GONE, "title is gone"),
    (API, f"{JOB}>properties>title", {"anyOf": [TEXT, {"type": "null"}]}, "can be null"),
    (API, f"{JOB}>properties>state>enum", ["queued", "finished"], "no longer be done"),
    (API, f"{JOB}>required", [], "may be missing"),
    (API, f"{JOB}>properties>colour", TEXT, None),
    (API, f"{BUILD}>properties>mode>default", "only", "another default"),
    (API, f"{BUILD}>properties>targets>maxItems", 1, "tighter maxItems"),
    (API, f"{BUILD}>properties>targets>items>pattern", "a", "another pattern"),
    (API, f"{BUILD}>required", ["zone"], "now required"),
    (API, f"{BUILD}>properties>colour", TEXT, None),
    (FLOW, "$defs>TopNSettings>properties>order", GONE, "(top_n).settings.order is gone"),
    (FLOW, "$defs>TrimStep>properties>side>enum", ["both"], "no longer be start"),
    (FLOW, "$defs>TrimStep>properties>type>const", "strip", "no longer be {'type': 'trim'}"),
    (FLOW, "$defs>Condition>properties>column>type", "integer", "no longer be string"),
    (FLOW, "$defs>TrimStep>properties>colour", TEXT, None),
    ("commands.json", f"{VERB}>properties>--dry-run", GONE, "--dry-run is gone"),
    ("commands.json", f"{VERB}>properties>--json>values", None, "another values"),
    ("sdk.json", f"{BATCHES}>properties>rows>place", 2, "another place"),
    ("sdk.json", f"{BATCHES}>properties>format>default", "arrow", "another default"),
]


@pytest.mark.parametrize(("name", "place", "value", "says"), CHANGES)
def test_breaking_changes_are_told_from_additions(name, place, value, says):
    holder = changed = kept(name)
    *steps, last = place.split(">")
    for step in steps:
        holder = holder[step]
    if value is GONE:
        del holder[last]
    else:
        holder[last] = value
    found = breaks(name, changed)
    assert says in "\n".join(found) if says else found == []
