import threading
from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from flowstudio.core.errors import Refused
from flowstudio.framework.commands import Verb
from flowstudio.jobs.keeper import keeping
from flowstudio.site import processes
from flowstudio.site.celery import use_broker
from flowstudio.site.duties import DUTIES
from flowstudio.site.server_record import running_server


class Command(Verb):
    help = "Run activities, on any host that shares the database and the home."
    holds = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--workers",
            type=int,
            default=processes.DEFAULT_WORKERS,
            help="activities to run at once",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        count = options["workers"]
        if count < 1:
            raise Refused("--workers must be at least 1.")
        if settings.REDIS_URL is None and (server := running_server()):
            use_broker(server.redis_url)
        if settings.REDIS_URL:
            processes.wait_for_redis(settings.REDIS_URL, seconds=5)
        kind = "processes on Redis" if settings.REDIS_URL else "threads (no Redis)"
        with (
            processes.stopping_on_sigterm(),
            processes.workers(count),
            keeping(DUTIES),
        ):
            self.say(f"Running {count} worker {kind}. Stop with Ctrl-C.")
            threading.Event().wait()
