"""Where Flows name a channel."""

from collections.abc import Iterator

from flowstudio.administration.channels.saving import channel_for, mail_server
from flowstudio.core.errors import NotFound
from flowstudio.core.values import Value
from flowstudio.projects.flows import load
from flowstudio.projects.models import Project, StoredNode


class ChannelUse(Value):
    project: str
    node: str
    name: str
    """The scenario's."""


def scenarios_using(channel: str) -> list[ChannelUse]:
    nodes = StoredNode.objects.filter(data__kind="scenario")
    found = [
        ChannelUse(project=key, node=node, name=data["name"])
        for key, node, data in nodes.values_list("project__key", "node", "data")
        if channel.casefold() in (each["channel"].casefold() for each in data.get("reporters", ()))
    ]
    return sorted(found, key=lambda each: (each.project, each.name))


def reporter_warnings(project: Project) -> Iterator[str]:
    """For each reporter that could send nothing on this installation."""
    for scenario in load(project).flow.scenarios.values():
        for reporter in (each for each in scenario.reporters if each.enabled):
            start = f"{scenario.name} cannot report through {reporter.channel}."
            try:
                server = mail_server(channel_for(reporter.channel, project.uid))
            except NotFound as error:
                yield f"{start} {error.message}"
                continue
            if server and not (reporter.to or server.recipients):
                yield f"{start} The channel has no default recipients, so give the reporter some."
