"""Pages, the API and the websocket, as one ASGI application."""

import os
import warnings

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "flowstudio.site.settings")
# WhiteNoise's responses are read whole under ASGI, which is fine for assets.
warnings.filterwarnings("ignore", "StreamingHttpResponse must consume synchronous iterators")
django.setup(set_prefix=False)

from channels.routing import ProtocolTypeRouter, URLRouter  # noqa: E402
from django.urls import path, re_path  # noqa: E402

import flowstudio.site.celery  # noqa: E402, F401
from flowstudio.accounts.sockets import refuse, signed_in_only  # noqa: E402
from flowstudio.jobs.consumers import EventsConsumer  # noqa: E402
from flowstudio.site.bodies import GuardedHandler  # noqa: E402

sockets = URLRouter(
    [
        path("api/v1/projects/<str:key>/events/", EventsConsumer.as_asgi()),
        re_path("", refuse),  # type: ignore[arg-type]
    ]
)
application = ProtocolTypeRouter({"http": GuardedHandler(), "websocket": signed_in_only(sockets)})
