"""The names by which Flows know connections and channels."""

import re

from flowstudio.core.errors import Refused


def check_name(name: str) -> None:
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]{0,49}", name):
        message = "A name starts with a letter, and has up to 50 letters, digits, _ and -."
        raise Refused(message, field="name")
