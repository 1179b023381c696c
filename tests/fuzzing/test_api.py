"""No request makes a server error, and every answer is as the OpenAPI description says.

For a longer search, set FUZZ_EXAMPLES=50, FUZZ_SEED for other series, and FUZZ_ONLY to a pattern
for the ids of some operations.
"""

import os
import re
import select
import smtplib
import socket
import subprocess
import traceback
from collections import Counter
from random import Random

import pytest
from schemathesis import GenerationMode
from schemathesis.errors import FailureGroup
from schemathesis.specs.openapi import checks

from tests.fuzzing import cases
from tests.fuzzing.fence import PINNED, Fence
from tests.fuzzing.world import World
from tests.scenarios.conftest import runs  # noqa: F401

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "3"))
SEED = int(os.environ.get("FUZZ_SEED", "0"))
ONLY = os.environ.get("FUZZ_ONLY", "")
CHECKS = [
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]
# In this order, and after all others: each takes away what those before it need.
LAST = (
    *(
        "accept_propagation",
        "stop_propagation",
        "undo_propagation",
        "close_propagation",
        "start_propagation",
    ),
    *("abort_job", "clear_data"),
    *("change_flow", "undo", "redo", "revert_change", "restore_revision"),
    *("replace_channel", "replace_connection", "delete_channel", "delete_connection"),
    *("revoke_folder", "remove_member", "delete_account", "delete_project"),
)


@pytest.fixture
def fence(tmp_path):
    with Fence(tmp_path) as fence:
        yield fence


def name_of(operation):
    return operation.definition.raw["operationId"]


def turn(operation):
    name = name_of(operation)
    late = LAST.index(name) if name in LAST else -1
    return late, ("get", "post", "put", "patch", "delete").index(operation.method)


def cases_of(operation):
    """Each with the path parameters to force. Schemathesis draws none that a database refuses."""
    found = cases.generate(operation, GenerationMode.POSITIVE, EXAMPLES, SEED)
    if operation.body or operation.query:
        found += cases.generate(operation, GenerationMode.NEGATIVE, EXAMPLES // 3 or 1, SEED)
    for name, value in (found[0].path_parameters or {}).items():
        yield found[0], {name: "a\0" if isinstance(value, str) else 10**30}
    yield from ((case, {}) for case in found)


def answers_to(request):
    for _ in range(6):
        yield (response := request.send())
        field = response.status_code >= 400 and response.json()["field"]
        if not field or not request.leave_out(field):
            return


def test_no_request_makes_a_server_error(studio, runs, fence):  # noqa: F811
    description = studio.get("/openapi.json")
    # A new field that names a server, a file or code must be pinned before anything is sent.
    requests = str([v for k, v in description["components"]["schemas"].items() if "Request" in k])
    fields = re.findall(r"'(\w+)': \{'[^}]*'string'", requests)
    risky = r"(\w+_)?(path|folder|directory|url|uri|host|server|master|remote|code|command)s?"
    assert {each for each in fields if re.fullmatch(risky, each)} <= PINNED

    world, faults, answers = World(studio, runs, fence), {}, Counter()
    operations = cases.load(cases.spelled_out(description))
    operations = [each for each in operations if re.search(ONLY, name_of(each))]
    fence.guard()
    for operation in sorted(operations, key=turn):
        name = name_of(operation)
        random = Random(f"{SEED} {name}")
        for case, in_path in cases_of(operation):
            request = cases.Request(case, world, fence, random, in_path)
            try:
                for response in answers_to(request):
                    answers[name, response.status_code] += 1
                    case.validate_response(response, checks=CHECKS)
                if name == "change_flow" and response.status_code == 200:
                    world.look_at_flow()
            except FailureGroup as failure:
                faults.setdefault((name, "description"), f"{request}\n{failure.message[:2000]}")
            except Exception as error:
                place = traceback.extract_tb(error.__traceback__)[-1][:2]
                faults.setdefault((name, place), f"{request}\n{traceback.format_exc(-8)}")
            assert fence.breaches == [], str(request)

    print(*(f"{name} {status}: {count}" for (name, status), count in answers.items()), sep="\n")
    if faults:
        pytest.fail("\n\n".join(faults.values()), pytrace=False)
    assert {status for _, status in answers}.isdisjoint({401, 403})
    assert len({name for name, status in answers if status < 300}) > len(operations) * 2 / 3


def test_the_fence_stops_what_was_not_pinned(studio, fence, tmp_path_factory):
    studio.user.is_superuser = True
    studio.user.save()
    listener = fence.enter_context(socket.create_server(("127.0.0.1", 0)))
    port, elsewhere = listener.getsockname()[1], tmp_path_factory.mktemp("elsewhere") / "other.db"
    server = {"type": "postgresql", "host": "127.0.0.1", "port": port, "database": "d", "user": "u"}
    fence.guard()
    for address in (server, {"type": "sqlite", "path": str(elsewhere)}):
        studio.post("/connection-test/", {"address": address}, 422)
    with pytest.raises(PermissionError):
        smtplib.SMTP("127.0.0.1", port, "tests")
    with pytest.raises(PermissionError):
        subprocess.run(["true"])
    assert [kind for kind, _ in fence.breaches] == ["database", "database", "connect", "__init__"]
    assert select.select([listener], [], [], 0)[0] == [], "A connection arrived."
