"""Which release a home belongs to. The settings ask, so nothing here loads Django."""

import re
from pathlib import Path
from uuid import uuid4

from flowstudio import __version__
from flowstudio.core.errors import Refused

_FILE = "release"


def is_newer(release: str) -> bool:
    def numbers(text: str) -> list[int]:
        found = re.match(r"\d{1,9}(\.\d{1,9})*", text)
        return [*map(int, found[0].split("."))] if found else []

    return numbers(release) > numbers(__version__)


def too_new(what: str, release: str) -> Refused:
    return Refused(
        f"{what} comes from a newer release of Flow Studio ({release}), and this is {__version__}. "
        "Nothing was changed. Upgrade Flow Studio to use it."
    )


def _release_of(home: Path) -> str:
    try:
        return (home / _FILE).read_text(errors="replace").strip()[:50]
    except OSError:
        return ""


def check_home(home: Path) -> None:
    if is_newer(release := _release_of(home)):
        raise too_new(f"The home {home}", release)


def claim_home(home: Path) -> None:
    """From now on, older releases refuse it."""
    if _release_of(home) != __version__:
        draft = home / f"{_FILE}.{uuid4().hex}"
        try:
            draft.write_text(f"{__version__}\n")
            draft.replace(home / _FILE)
        finally:
            draft.unlink(missing_ok=True)
