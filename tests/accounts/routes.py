"""Every route, with the least that it takes to use it. A new one is added here by hand.

A path without a leading slash is below the project's. A row for viewers must succeed with its body,
unless it gives the status that it gets in the walk's project.
"""

from typing import NamedTuple

LADDER = ("stranger", "non-member", "viewer", "editor", "owner", "administrator")


class Route(NamedTuple):
    method: str
    path: str
    body: dict | None = None
    status: int | None = None


def get(*paths):
    return [Route("GET", each) for each in paths]


def post(*paths):
    return [Route("POST", each) for each in paths]


def put(*paths):
    return [Route("PUT", each) for each in paths]


def delete(*paths):
    return [Route("DELETE", each) for each in paths]


DRAFT = {"type": "sql", "inputs": [], "settings": {"query": "select 1 as one"}}

FROM = {
    "stranger": [
        *get("/sign-in/", "/api/nothing/"),
        *post("/sign-in/", "/sign-out/"),
        *put("/sign-in/"),
    ],
    "non-member": [
        *get("/", "/api/docs/", "/api/v1/openapi.json", "/api/v1/functions/"),
        *get("/api/v1/me/", "/api/v1/tokens/", "/api/v1/accounts/", "/api/v1/projects/"),
        *get("/api/v1/connections/", "/api/v1/connections/none/tables/", "/api/v1/channels/"),
        *post("/api/v1/me/password/", "/api/v1/tokens/", "/api/v1/projects/", "/api/v1/archives/"),
        *delete("/api/v1/tokens/0/"),
    ],
    "viewer": [
        *get("", "members/", "flow/", "flow-file/", "states/", "history/"),
        *get("archive/", "archive-size/", "retention/"),
        *get("items/big/rows/", "items/big/rows/?version={version}", "items/big/versions/"),
        *get("items/big/export/", "items/big/export/?version={version}"),
        *get("items/big/partitions/", "items/big/lineage/?column=city"),
        *get("items/big/data-checks/", "items/big/data-checks/runs/"),
        *get("items/big/data-checks/runs/{checks}/"),
        *get("items/reports/files/", "items/reports/files/zip/"),
        *get("items/reports/files/content/?path=big.csv"),
        *get("items/reports/files/preview/?path=big.csv"),
        *get("jobs/", "jobs/{job}/", "jobs/{job}/activities/0/log/"),
        *get("scenarios/", "scenarios/nightly/runs/", "scenario-runs/{run}/", "propagations/"),
        Route("GET", "propagations/{propagation}/", status=404),  # Each is its author's alone.
        Route("GET", "items/none/model-versions/", status=404),
        Route("GET", "items/none/model-versions/0/", status=404),
        *post("items/big/search/", "items/big/search/export/"),
        Route("POST", "items/big/statistics/", {"columns": ["city"]}),
        Route("POST", "items/big/chart/", {"chart": {"x": "city"}}),
        Route("POST", "plan/", {"all": True}),
        Route("POST", "recipe-preview/", DRAFT),
        Route("POST", "schedule-preview/", {"cron": "0 6 * * *"}),
        Route("POST", "virtual-obstacles/", {"items": []}),
        Route("POST", "duplicate/", {"key": "shop"}, status=400),
    ],
    "editor": [
        *get("server-files/"),
        *post("changes/", "undo/", "redo/", "history/0/revert/", "history/999/restore/"),
        *post("uploads/", "source-preview/", "probe-preview/", "python-preview/"),
        *post(
            "partitioning-preview/",
            "consistency-check/",
            "data-checks/",
            "items/big/data-check-preview/",
        ),
        *post("items/none/refresh/", "items/none/clear/", "items/none/versions/0/restore/"),
        *post("items/none/files/", "items/none/model-versions/0/activate/"),
        *post("items/big/versions/{version}/restore/"),
        *post("jobs/", "jobs/{job}/abort/", "jobs/{job}/retry/"),
        *post("scenarios/none/runs/", "scenario-runs/{run}/abort/", "propagations/"),
        *(
            Route("POST", f"propagations/{{propagation}}/{step}/")
            for step in ("accept", "options", "decisions", "renames", "replace", "stop", "undo")
        ),
        *delete("propagations/{propagation}/"),
    ],
    "owner": [Route("PATCH", "retention/"), *put("members/ada/"), *delete("members/none/", "")],
    "administrator": [
        *get("/api/v1/allowed-folders/", "/api/v1/status/"),
        *get("/api/v1/connections/none/uses/", "/api/v1/connections/none/projects/"),
        *get("/api/v1/channels/none/uses/", "/api/v1/channels/none/projects/"),
        *post("/api/v1/accounts/", "/api/v1/accounts/none/password/", "/api/v1/allowed-folders/"),
        *post("/api/v1/connections/", "/api/v1/connection-test/"),
        *post("/api/v1/channels/", "/api/v1/channel-test/"),
        Route("PATCH", "/api/v1/accounts/none/"),
        *put("/api/v1/connections/none/", "/api/v1/channels/none/"),
        *put("/api/v1/connections/none/projects/", "/api/v1/channels/none/projects/"),
        *delete("/api/v1/accounts/none/", "/api/v1/connections/none/", "/api/v1/channels/none/"),
        *delete("/api/v1/allowed-folders/"),
    ],
}
SOCKETS = {"events/": "viewer"}
# A middleware answers these, and takes tokens only.
PROBES = {"/health/live": "stranger", "/health/ready": "stranger", "/metrics": "administrator"}
