"""What a backup holds. docs/keeping-data.md describes it.

Backups outlive releases: raise `FORMAT` for any change that would give an old one a new meaning,
and keep reading the old ones.
"""

import re
from typing import Annotated, Literal

from django.utils.crypto import salted_hmac
from pydantic import AwareDatetime, Field

from flowstudio.core.values import Number, Value

FORMAT = 1
MANIFEST = "backup.json"
CONTENTS = "contents.jsonl"
SECRET_KEY = "secret_key"

_PART = r"[\w-][\w.-]{0,199}"
STORED_FILE = re.compile(rf"projects/[0-9a-f]{{32}}/(uploads|versions)(/{_PART}){{1,8}}", re.ASCII)
"""A file's name in a backup, which is also its path in the home. No part begins with a dot."""

Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9_]{1,255}$")]
Checksum = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]


class BackedUpTable(Value):
    name: Name
    columns: list[Name]
    rows: Number
    last_id: Number | None
    """The highest that it ever gave. Numbers of removed rows are still named in places."""

    @property
    def member(self) -> str:
        return f"database/{self.name}.jsonl"


class BackupManifest(Value):
    backup: Literal["flowstudio"]
    format: Literal[1]
    release: Annotated[str, Field(max_length=50)]
    created_at: AwareDatetime
    migrations: list[tuple[Name, Name]]
    tables: list[BackedUpTable]
    key_check: Checksum
    """Tells whether a secret key is the one that its secrets were encrypted with."""
    contents: Checksum
    """Of `CONTENTS`."""


class BackedUpFile(Value):
    """A line of `CONTENTS`."""

    name: str
    size: Number
    sha256: Checksum
    same_as: str | None = None
    """For a hard link: the earlier file that has its bytes. It is then no member of the zip."""


def key_check(secret_key: str) -> str:
    return salted_hmac("flowstudio.backup", "", secret_key, algorithm="sha256").hexdigest()
