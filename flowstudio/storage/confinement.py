"""Which of the server's files may be read.

A path is judged by where its links lead, before anything else is asked about it. So a refusal is
the same whether or not there is a file.
"""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from flowstudio.core.errors import DataError
from flowstudio.core.storable import legible


def lies_in(path: Path, folders: Iterable[Path]) -> bool:
    """After following links."""
    return any(map(Path(os.path.realpath(path)).is_relative_to, folders))


@dataclass(frozen=True)
class Confinement:
    allowed: tuple[Path, ...]
    """Real paths. A folder that is later replaced by a link allows nothing."""
    private: tuple[Path, ...]
    """The studio's own data, which no source may read."""

    @cached_property
    def _starts(self) -> tuple[tuple[str, ...], ...]:
        """As text, which is many times quicker to compare."""
        return tuple(
            tuple(f"{str(each).rstrip(os.sep)}{os.sep}" for each in paths)
            for paths in (self.allowed, self.private)
        )

    def is_private(self, real: str) -> bool:
        return f"{real}{os.sep}".startswith(self._starts[1])

    def permits(self, real: str) -> bool:
        return f"{real}{os.sep}".startswith(self._starts[0]) and not self.is_private(real)

    def check(self, given: str) -> str:
        """For a path that a user wrote. Gives the real one."""
        if not given.startswith(os.sep):  # Each worker would start it at its own folder.
            raise DataError(f"{given} is a relative path. Write it in full, starting with /.")
        if os.pardir in Path(given).parts:  # It could go out and back, if there is a way.
            raise DataError(f'{given} has ".." in it. Write the path without.')
        self.check_real(given, real := os.path.realpath(given))
        return real

    def check_real(self, path: str, real: str) -> None:
        if self.permits(real):
            return
        shown = legible(path)
        if f"{real}{os.sep}".startswith(self._starts[0]):
            raise DataError(f"{shown} reaches into Flow Studio's own home. Choose another path.")
        linked = f"{path}{os.sep}".startswith(self._starts[0])
        where = "follows a link out of" if linked else "is outside"
        raise DataError(
            f"{shown} {where} the folders that may be read. Upload the files, or ask an "
            "administrator to add their folder under Allowed folders in the account menu, or with "
            "`flowstudio allowedfolders add FOLDER`."
        )


def real_path(entry: os.DirEntry[str], real_folder: str) -> str:
    real = f"{real_folder.rstrip(os.sep)}{os.sep}{entry.name}"
    return os.path.realpath(real) if entry.is_symlink() else real
