"""Where a database is, as people enter it and as a URL whose secrets are kept apart."""

import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, Literal, get_args

from pydantic import Field, StringConstraints

from flowstudio.core.errors import Refused
from flowstudio.core.values import UNTAGGED, Value

if TYPE_CHECKING:
    from sqlalchemy import URL

HIDDEN = "***"
_SECRET_KEY = re.compile(r"pass|pwd|secret|token|key|credential|odbc_connect", re.IGNORECASE)
_SECRET_INSIDE = re.compile(r"(password|pwd)\s*=|://[^/]*:.*@", re.IGNORECASE)
_SERVER_OPTIONS = {"host", "hostaddr", "unix_socket", "dsn", "odbc_connect", "service"}

Filled = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=4000)]
SslMode = Literal["disable", "allow", "prefer", "require", "verify-ca", "verify-full"]


class PostgresAddress(Value):
    type: Literal["postgresql"]
    host: Filled
    port: Annotated[int, Field(ge=1, le=65535)] = 5432
    database: Filled
    user: Filled
    ssl_mode: SslMode = "prefer"


class SqliteAddress(Value):
    type: Literal["sqlite"]
    path: Filled
    """Of the file, on the server."""


class UrlAddress(Value):
    type: Literal["url"]
    url: Filled
    """For SQLAlchemy. A secret in its query is shown as `***`, which keeps it when sent back."""


Entered = Annotated[
    PostgresAddress | SqliteAddress | UrlAddress, Field(discriminator="type"), UNTAGGED
]


@dataclass(frozen=True)
class Parts:
    url: str
    """With `HIDDEN` for each of `secret_options`."""
    password: str = field(default="", repr=False)
    secret_options: dict[str, str] = field(default_factory=dict, repr=False)


def parts_of(entered: Entered) -> Parts:
    from sqlalchemy import URL

    match entered:
        case SqliteAddress():
            return Parts(_sqlite_url(entered.path, "address.path"))
        case UrlAddress():
            return _split(entered.url)
    host = entered.host.removeprefix("[").removesuffix("]")
    if not re.fullmatch(r"[\w.-]+|[\da-fA-F.]*:[\da-fA-F.]*:[\da-fA-F:.]*", host):
        message = "Give only the host's name or IP address, such as db.example.com."
        raise Refused(message, field="address.host")
    options = {"sslmode": entered.ssl_mode}
    url = URL.create(
        "postgresql", entered.user, None, host, entered.port, entered.database, options
    )
    if _SECRET_INSIDE.search(entered.database) or _parsed(_text(url)) != url:
        raise Refused("Give only the database's name.", field="address.database")
    return Parts(_text(url))


def entered_as(text: str) -> Entered:
    """The simplest form that says all that a stored URL does."""
    url = _parsed(text)
    if kind_of(text) == "sqlite":
        return SqliteAddress(type="sqlite", path=url.database or "")
    options = dict(url.query)
    mode = options.pop("sslmode", "prefer")
    plain = kind_of(text) == "postgresql" and not options and mode in get_args(SslMode)
    if plain and url.host and url.database and url.username:
        fields = {"host": url.host, "database": url.database, "user": url.username}
        fields |= {"type": "postgresql", "ssl_mode": str(mode)}
        return PostgresAddress.model_validate({**fields, "port": url.port or 5432})
    return UrlAddress(type="url", url=text)


def kind_of(url: str) -> str:
    kind = re.split(r"[+:]", url)[0]
    return "postgresql" if kind == "postgres" else kind


def same_account(first: str, second: str) -> bool:
    """Whether a secret for one URL would go to the same user of the same server with the other."""

    def account(text: str) -> object:
        url, kind = _parsed(text), kind_of(text)
        port = url.port or (5432 if kind == "postgresql" else None)
        # Any other option may name a server too.
        options = {key: value for key, value in url.query.items() if key != "sslmode"}
        return kind, url.host, port, url.username, options

    return account(first) == account(second)


def _split(text: str) -> Parts:
    url = _parsed(text)
    if kind_of(text) == "sqlite":
        return Parts(_sqlite_url(url.database or "", "address.url"))
    # Such a URL is ambiguous, and a part of its password would be taken for the host.
    if re.search(r"[@/?].*@", text.partition("://")[2], re.DOTALL):
        raise _bad_url("Write @, / and ? in a user, password or option as %40, %2F and %3F.")
    if _SECRET_INSIDE.search(f"{url.username} {url.host} {url.database}"):
        raise _bad_url("Take the password out of the URL, and enter it on its own.")
    if not url.host and not _SERVER_OPTIONS & {key.lower() for key in url.query}:
        raise _bad_url("The URL must name a host.")
    if url.port is not None and not 0 < url.port < 65536:
        raise _bad_url("The port must be from 1 to 65535.")
    secrets = {
        key: values[-1]
        for key, values in url.normalized_query.items()
        if _SECRET_KEY.search(key) or HIDDEN in values or any(map(_SECRET_INSIDE.search, values))
    }
    shown = url._replace(password=None).update_query_dict(dict.fromkeys(secrets, HIDDEN))
    return Parts(_text(shown).replace("%2A%2A%2A", HIDDEN), url.password or "", secrets)


def _sqlite_url(path: str, field: str) -> str:
    from sqlalchemy import URL

    text = _text(URL.create("sqlite", database=path))
    if not path.startswith("/") or _parsed(text).database != path:
        raise Refused("Give the file's full path, such as /srv/data/shop.db.", field=field)
    return text


def _parsed(text: str) -> "URL":
    from sqlalchemy import make_url
    from sqlalchemy.exc import ArgumentError

    try:
        return make_url(text)
    except (ArgumentError, ValueError):  # Their messages quote the URL.
        raise _bad_url("A URL looks like mysql+pymysql://user@host:3306/database.") from None


def _text(url: "URL") -> str:
    return url.render_as_string()


def _bad_url(message: str) -> Refused:
    return Refused(message, field="address.url")
