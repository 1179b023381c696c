"""Which of the server's files may be read."""

import os
from collections.abc import Iterable
from pathlib import Path


def lies_in(path: Path, folders: Iterable[Path]) -> bool:
    """After following links."""
    return any(map(Path(os.path.realpath(path)).is_relative_to, folders))
