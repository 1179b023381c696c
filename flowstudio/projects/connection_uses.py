"""Where Flows name a connection."""

from django.db.models import Q

from flowstudio.core.values import Value
from flowstudio.projects.models import StoredNode


class ConnectionUse(Value):
    project: str
    node: str
    name: str
    writes: bool
    """A recipe that writes a table. Otherwise it is a source."""


def uses_of(connection: str) -> list[ConnectionUse]:
    nodes = StoredNode.objects.filter(Q(data__source__type="sql") | Q(data__type="write_table"))
    found = [
        ConnectionUse(project=key, node=node, name=data["name"], writes=data["kind"] == "recipe")
        for key, node, data in nodes.values_list("project__key", "node", "data")
        if (data.get("source") or data.get("settings", {})).get("connection", "").casefold()
        == connection.casefold()
    ]
    return sorted(found, key=lambda each: (each.project, each.name))
