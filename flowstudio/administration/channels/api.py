from django.urls import path
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowstudio.accounts.authentication import user_of
from flowstudio.administration.channels.destinations import Destination
from flowstudio.administration.channels.saving import (
    ChannelReport,
    NewChannel,
    all_channels,
    channel_named,
    save_channel,
)
from flowstudio.administration.channels.sending import send_test
from flowstudio.core.scenarios.reporters import Recipients
from flowstudio.core.values import Value
from flowstudio.framework.api import answer, body, route


class Channels(Value):
    channels: list[ChannelReport]


class ChannelTrial(Value):
    destination: Destination
    channel: str | None = None
    """The saved channel that is being edited, whose password or URL may be used."""
    to: Recipients = ()
    """For mail. By default the destination's recipients, or else its sender."""


class ChannelVerdict(Value):
    message: str


class ChannelsView(APIView):
    @route("list_channels", needs="account", gives=Channels)
    def get(self, request: Request) -> Response:
        """The channels that reporters can name. Only administrators get their mail servers."""
        return answer(Channels(channels=all_channels(in_full=user_of(request).is_superuser)))

    @route(
        "create_channel", needs="administrator", takes=NewChannel, gives=ChannelReport, status=201
    )
    def post(self, request: Request) -> Response:
        """Add a channel, without sending anything."""
        return answer(ChannelReport.of(save_channel(body(request, NewChannel)), in_full=True), 201)


class ChannelView(APIView):
    @route("replace_channel", needs="administrator", takes=NewChannel, gives=ChannelReport)
    def put(self, request: Request, name: str) -> Response:
        """Change or rename a channel."""
        row = save_channel(body(request, NewChannel), channel_named(name))
        return answer(ChannelReport.of(row, in_full=True))

    @route("delete_channel", needs="administrator")
    def delete(self, request: Request, name: str) -> Response:
        """Delete a channel."""
        channel_named(name).delete()
        return answer()


class ChannelTestView(APIView):
    @route("test_channel", needs="administrator", takes=ChannelTrial, gives=ChannelVerdict)
    def post(self, request: Request) -> Response:
        """Send a test message with these settings, without saving them."""
        trial = body(request, ChannelTrial)
        stored = None if trial.channel is None else channel_named(trial.channel)
        return answer(ChannelVerdict(message=send_test(trial.destination, stored, trial.to)))


urlpatterns = [
    path("channels/", ChannelsView.as_view()),
    path("channels/<str:name>/", ChannelView.as_view()),
    path("channel-test/", ChannelTestView.as_view()),
]
