"""Keeps generated requests inside the test.

`pin` replaces whatever names a server, a file or code to run. The guards stop anything that gets
past that before it happens, and note it in `breaches`.
"""

import re
import socket
import sqlite3
import subprocess
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
from celery import Task
from sqlalchemy import make_url

from flowstudio.storage.databases import drivers
from tests import receivers

LOOPBACK = "127.0.0.1"
CODE = (
    "def reads(partition):\n    return partition['day']",
    "print('Nothing is written.')",
    "def (",
)
QUERIES = ("select * from orders", "select max(id) from orders", "select ${floor}", "select (", "")
PATHS = ("path", "folder", "marker")
PINNED = {*PATHS, "pattern", "host", "url", "code", "query", "probe"}


class Fence(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder, self.breaches = folder, []
        self.database = folder / "shop.db"
        with closing(sqlite3.connect(self.database)) as database:
            database.executescript("create table orders (id); insert into orders values (1)")
        self.mail = self.enter_context(receivers.mail_server())
        self.hook = self.enter_context(receivers.webhook())
        self.ports = (self.mail.destination["port"], self.hook.server_port)

    def pin(self, value, random, *, server_paths=True):
        """The paths within a managed folder are only names, and need not be pinned."""
        if isinstance(value, list):
            return [self.pin(each, random, server_paths=server_paths) for each in value]
        if not isinstance(value, dict):
            return value
        pinned = {}
        for name, given in value.items():
            if name in PINNED and given is not None and (server_paths or name not in PATHS):
                pinned[name] = self._in_place_of(name, str(given), value.get("type"), random)
            else:
                pinned[name] = self.pin(given, random, server_paths=server_paths)
        return pinned | ({"port": self.ports[0]} if "host" in pinned else {})

    def _in_place_of(self, name, given, kind, random):
        flat = re.sub(r"[/\\.]", "_", given)
        match name:
            case "host":
                return LOOPBACK
            case "url":
                return self.hook.url if kind == "webhook" else f"sqlite:///{self.database}"
            case "code":
                return random.choice(CODE)
            case "query" | "probe":
                return random.choice(QUERIES)
            case "pattern":
                return random.choice(("%Y-%M-%D.csv", flat))
            case _:
                own = ("", "shop.db") if kind == "sqlite" else ("", "visits", "orders.csv")
                return f"{self.folder}/{random.choice((*own, flat))}"

    def guard(self):
        patch = self.enter_context(pytest.MonkeyPatch.context())

        def allow(owner, name, test):
            original = getattr(owner, name)

            def guarded(*arguments, **options):
                if not test(*arguments, **options):
                    self.breaches.append((name, arguments))
                    raise PermissionError(f"The test does not allow this {name}.")
                return original(*arguments, **options)

            patch.setattr(owner, name, guarded)

        servers = [(LOOPBACK, port) for port in self.ports]
        for name in ("connect", "connect_ex"):
            allow(socket.socket, name, lambda _, address: address in servers)
        allow(socket, "getaddrinfo", lambda host, *_, **__: host == LOOPBACK)
        allow(subprocess.Popen, "__init__", lambda _, command, **__: "warden.py" in str(command))
        allow(Task, "apply_async", lambda *_, **__: False)

        # Drivers such as libpq connect without Python's sockets, so none of them is reached.
        def only_sqlite(address, writing, engine_for=drivers.engine_for):
            url = make_url(address.url)
            if url.drivername == "sqlite" and Path(url.database).is_relative_to(self.folder):
                return engine_for(address, writing)
            if (url.host, url.port) not in servers:
                self.breaches.append(("database", address.url))
            raise ConnectionRefusedError("No database answers there.")

        patch.setattr(drivers, "engine_for", only_sqlite)
