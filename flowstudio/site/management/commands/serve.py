import socket
import threading
import webbrowser
from argparse import ArgumentParser
from contextlib import ExitStack
from typing import Any

from django.conf import settings

from flowstudio.accounts.links import sign_in_link
from flowstudio.core.errors import Refused
from flowstudio.framework.commands import Verb
from flowstudio.jobs.keeper import keeping
from flowstudio.projects.example import create_example_once
from flowstudio.site import processes
from flowstudio.site.celery import use_broker
from flowstudio.site.duties import DUTIES
from flowstudio.site.server_record import Server, recorded, running_server

DEFAULT_PORTS = range(8000, 8020)


class Command(Verb):
    help = "Start the studio, with a broker and workers, and print the address to open."
    holds = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, help="default: the first free one from 8000")
        parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
        parser.add_argument(
            "--workers",
            type=int,
            default=processes.DEFAULT_WORKERS,
            help="activities to run at once; 0 leaves them to `flowstudio worker`",
        )
        parser.add_argument(
            "--no-redis", action="store_true", help="use threads even if Redis is installed"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        if server := running_server():
            self.say("Flow Studio is already running on this home.")
            self._announce(server.address, options)
            return
        if not (settings.ASSETS / "static/dist/studio.js").is_file():
            raise Refused("The browser's bundle is not built. Run `make run` in the checkout.")
        with processes.stopping_on_sigterm(), ExitStack() as stack:
            listener = stack.enter_context(_listen(options["host"], options["port"]))
            private_url = self._start_broker(stack, options)
            address = _address(options["host"], listener.getsockname()[1])
            stack.enter_context(recorded(Server(address=address, redis_url=private_url)))
            stack.enter_context(processes.workers(options["workers"]))
            create_example_once()
            stack.enter_context(keeping(DUTIES))
            self._serve(listener, address, options)

    def _start_broker(self, stack: ExitStack, options: dict[str, Any]) -> str | None:
        count, private_url = options["workers"], None
        program = None if options["no_redis"] else processes.redis_program()
        if settings.REDIS_URL and not options["no_redis"]:
            processes.wait_for_redis(settings.REDIS_URL, seconds=5)
            broker = f"Redis at REDIS_URL, with {count} worker processes here"
        elif program:
            use_broker(private_url := stack.enter_context(processes.private_redis(program)))
            broker = f"a private Redis, with {count} worker processes"
        else:
            use_broker(None)
            broker = f"this process's memory (no Redis), with {count} worker threads"
        if count < (0 if settings.REDIS_URL else 1):
            raise Refused("--workers must be at least 1, or 0 with Redis.")
        self.say(f"Home: {settings.HOME}\nBroker: {broker}")
        return private_url

    def _serve(self, listener: socket.socket, address: str, options: dict[str, Any]) -> None:
        import uvicorn

        from flowstudio.site.asgi import application

        config = uvicorn.Config(
            application,
            lifespan="off",
            log_config=None,
            timeout_graceful_shutdown=2,
            forwarded_allow_ips=settings.PROXIES,
            ws_per_message_deflate=False,  # Every socket would compress each small event anew.
        )
        self._announce(address, options)
        uvicorn.Server(config).run(sockets=[listener])

    def _announce(self, address: str, options: dict[str, Any]) -> None:
        link = sign_in_link(_behind_proxy(address) if settings.SECURE_SSL_REDIRECT else address)
        self.stdout.write(f"Open Flow Studio at {link}")
        self.stdout.flush()
        if not options["no_browser"]:
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()


def _listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for candidate in DEFAULT_PORTS if port is None else [port]:
        try:
            return socket.create_server((host, candidate), family=family)
        except (OSError, OverflowError) as error:
            problem = f"Cannot listen on {host}, port {candidate}: {error}"
    raise Refused(f"{problem}. Choose another with --host or --port.")


def _behind_proxy(address: str) -> str:
    """The server's own address would only be redirected, to a port that speaks no HTTPS."""
    named = (f"https://{host.lstrip('.')}" for host in settings.HOSTS if host != "*")
    return settings.PUBLIC_URL or next(named, address)


def _address(host: str, port: int) -> str:
    if host in ("0.0.0.0", "::", ""):
        host = "localhost"
    host = f"[{host}]" if ":" in host else host
    settings.ALLOWED_HOSTS.append(host)
    return f"http://{host}:{port}"
