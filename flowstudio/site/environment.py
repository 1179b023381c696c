"""Reading the environment and the home, for the settings."""

import os
import re
import secrets
import sys
from ipaddress import ip_network
from pathlib import Path
from typing import Any, NoReturn

from flowstudio.core.errors import Refused
from flowstudio.framework.releases import check_home


def home_path() -> Path:
    return Path(os.environ.get("FLOWSTUDIO_HOME") or "~/.flowstudio").expanduser().resolve()


def open_home() -> Path:
    home = home_path()
    try:
        check_home(home)
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
    except Refused as error:
        _refuse(error.message)
    except OSError as error:
        _refuse(f"Cannot use {home} as FLOWSTUDIO_HOME: {error.strerror}.")
    return home


def secret_key(home: Path) -> str:
    if given := os.environ.get("FLOWSTUDIO_SECRET_KEY"):
        # Django's own measure. Whoever guesses the key can make the owner's sign-in link.
        if len(given) < 50 or len(set(given)) < 5 or given.startswith("django-insecure-"):
            _refuse(
                "FLOWSTUDIO_SECRET_KEY is too easy to guess. It needs 50 random characters or "
                "more, such as `openssl rand -hex 32` prints."
            )
        return given
    path = home / "secret_key"
    if not path.exists():
        # Linked into place, so that of two first starts one wins and neither reads half a key.
        draft = home / f"secret_key.{secrets.token_hex(8)}"
        try:
            draft.touch(mode=0o600)
            draft.write_text(secrets.token_urlsafe(50))
            os.link(draft, path)
        except FileExistsError:
            pass
        except OSError as error:
            _refuse(f"Cannot write to FLOWSTUDIO_HOME, {home}: {error.strerror}.")
        draft.unlink()
    return path.read_text()


def whole_number(name: str, default: int) -> int:
    text = os.environ.get(name) or str(default)
    if not text.isdecimal() or int(text) < 1:
        _refuse(f'{name} must be a whole number from 1 up, not "{text}".')
    return int(text)


def optional_number(name: str) -> int | None:
    return whole_number(name, 1) if os.environ.get(name) else None


def token(name: str) -> str | None:
    text = os.environ.get(name, "").strip()
    if text and not re.fullmatch(r"[!-~]{16,}", text):
        _refuse(f"{name} must be 16 or more ASCII characters, without spaces.")
    return text or None


def byte_size(name: str, default: str) -> int:
    text = os.environ.get(name) or default
    if not (size := re.fullmatch(r"([1-9]\d*(?:\.\d+)?) ?([MGT])(i?)B", text, re.IGNORECASE)):
        _refuse(f'{name} must look like 500MB or 4GiB, not "{text}".')
    power = 2 + "MGT".index(size[2].upper())
    return int(float(size[1]) * (1024 if size[3] else 1000) ** power)


def scratch(home: Path) -> Path:
    try:
        (home / "scratch").mkdir(exist_ok=True)
    except OSError as error:
        _refuse(f"Cannot write to FLOWSTUDIO_HOME, {home}: {error.strerror}.")
    return home / "scratch"


def listed(name: str) -> list[str]:
    return [each.strip() for each in os.environ.get(name, "").split(",") if each.strip()]


def switch(name: str) -> bool:
    if (text := os.environ.get(name, "")) not in ("", "0", "1"):
        _refuse(f'{name} must be 1 or 0, not "{text}".')
    return text == "1"


def networks(name: str) -> list[str]:
    try:
        return [str(ip_network(each, strict=False)) for each in listed(name)]
    except ValueError:
        _refuse(f'{name} must look like 127.0.0.1,10.0.0.0/8, not "{os.environ[name]}".')


def public_url() -> str | None:
    text = os.environ.get("FLOWSTUDIO_PUBLIC_URL", "").strip()
    if text and not re.fullmatch(r"https?://([\w.-]+|\[[\da-fA-F:.]+\])(:\d{1,5})?/?", text):
        _refuse(f'FLOWSTUDIO_PUBLIC_URL must look like https://studio.example.com, not "{text}".')
    return text.removesuffix("/") or None


def spark_url() -> str | None:
    """A host is required, since pyspark would otherwise choose one. The text may hold a token."""
    text = os.environ.get("FLOWSTUDIO_SPARK_URL", "").strip()
    if text and not re.fullmatch(r"local(\[[\d*, ]+\])?|yarn|(sc|spark|k8s)://[\w\[]\S*", text):
        _refuse(
            "FLOWSTUDIO_SPARK_URL must be a Spark master, such as local[2] or spark://host:7077, "
            "or a Spark Connect address, such as sc://host:15002."
        )
    return text or None


def memory_limit() -> str:
    """By default a quarter of the machine's memory."""
    quarter = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") // 4
    text = os.environ.get("FLOWSTUDIO_MEMORY_LIMIT") or f"{quarter // 2**20}MiB"
    if not re.fullmatch(r"[1-9]\d*(\.\d+)? ?[MGT]i?B", text, re.IGNORECASE):
        _refuse(f'FLOWSTUDIO_MEMORY_LIMIT must look like 500MB or 4GiB, not "{text}".')
    return text


def database(home: Path) -> dict[str, Any]:
    config: dict[str, Any] = {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": home / "flowstudio.sqlite3",
    }
    if url := os.environ.get("DATABASE_URL"):
        import dj_database_url

        try:
            config = dict(dj_database_url.parse(url))
        except ValueError:
            _refuse("DATABASE_URL must look like postgres://user:password@host/database.")
    if config["ENGINE"].endswith("sqlite3"):
        config["OPTIONS"] = {
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL",
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
        }
    elif config["ENGINE"].endswith("postgresql"):
        # Without these, a host that has vanished is waited for up to two hours.
        limits = {"connect_timeout": 10, "keepalives_idle": 10, "keepalives_interval": 5}
        config["OPTIONS"] = limits | {"tcp_user_timeout": 25_000} | config.get("OPTIONS", {})
    return config


def channel_layers(redis_url: str | None) -> dict[str, Any]:
    if redis_url is None:
        return {"default": {"BACKEND": "channels.layers.InMemoryChannelLayer"}}
    # The list-based Redis layer drops idle sockets, and new events once 100 wait.
    backend = "channels_redis.pubsub.RedisPubSubChannelLayer"
    return {"default": {"BACKEND": backend, "CONFIG": {"hosts": [redis_url]}}}


def _refuse(message: str) -> NoReturn:
    print(f"Error: {message}", file=sys.stderr)
    sys.exit(2)
