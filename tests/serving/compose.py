"""Running what docker-compose.yml says as processes, since the tests have no Docker engine.

Only what a container would isolate is changed: host names, ports and the home's path.
"""

import os
import re
import secrets
import shlex
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
import yaml
from psycopg import sql

from tests.services import (
    Studio,
    eventually,
    free_port,
    listens,
    postgres_server,
    redis_program,
    running,
)

ROOT = Path(__file__).resolve().parents[2]


def services(variables):
    """With the variables put in. A KeyError names one that is required."""

    def value(match):
        name, operator, default = match.groups()
        return variables[name] if operator == "?" else variables.get(name, default)

    text = (ROOT / "docker-compose.yml").read_text()
    return yaml.safe_load(re.sub(r"\$\{(\w+):([-?])([^}]*)}", value, text))["services"]


def passwords():
    return {f"{name}_PASSWORD": secrets.token_hex(16) for name in ("POSTGRES", "REDIS")}


def _set_up_as_the_image_does(url, environment):
    user = sql.Identifier(environment["POSTGRES_USER"])
    with psycopg.connect(url, autocommit=True) as database:
        role = sql.SQL("CREATE ROLE {} LOGIN SUPERUSER PASSWORD {}")
        database.execute(role.format(user, environment["POSTGRES_PASSWORD"]))
        database.execute(sql.SQL("CREATE DATABASE {0} OWNER {0}").format(user))


@contextmanager
def running_as_processes(folder):
    """Gives the `Studio`, with `health()` for the exit status of each service's check."""
    dotenv = passwords() | {"POSTGRES_MAX_CONNECTIONS": "50", "WORKER_SLOTS": "3"}
    dotenv["FLOWSTUDIO_TOTAL_CONCURRENCY"] = "2"
    described = services(dotenv)
    web, worker, redis, postgres = map(described.get, ("web", "worker", "redis", "postgres"))
    with ExitStack() as stack:
        url = stack.enter_context(postgres_server(*postgres["command"][1:]))
        _set_up_as_the_image_does(url, postgres["environment"])
        ports = {"5432": urlsplit(url).port, "6379": free_port(), "8000": free_port()}

        def here(text):
            text = re.sub(r"(?<=@)(postgres|redis)\b|0\.0\.0\.0", "127.0.0.1", text)
            return re.sub(rf"\b({'|'.join(ports)})\b", lambda port: str(ports[port[0]]), text)

        command = [redis_program(), *redis["command"][1:], "--bind", "127.0.0.1"]
        command += ["--port", str(ports["6379"])]
        stack.enter_context(running(command, stdout=subprocess.DEVNULL, cwd=folder))
        eventually(lambda: listens(ports["6379"]))

        environment = dotenv | {name: here(each) for name, each in web["environment"].items()}
        environment["FLOWSTUDIO_HOME"] = str(folder / "home")
        studio = stack.enter_context(Studio(folder, **environment))
        studio.serve(*shlex.split(here(web["command"]))[1:])
        studio.start(*shlex.split(worker["command"]), until="Running")

        def check(service):
            _, name, *arguments = map(here, service["healthcheck"]["test"])
            client = redis_program().removesuffix("server") + "cli"
            ours = {"python": [sys.executable], "flowstudio": studio.command, "redis-cli": [client]}
            own = studio.environment if "build" in service else os.environ | service["environment"]
            return subprocess.run([*ours.get(name, [name]), *arguments], env=own).returncode

        studio.health = lambda: {name: check(each) for name, each in described.items()}
        yield studio
