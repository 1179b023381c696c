from dataclasses import dataclass, field
from datetime import datetime


@dataclass
class Tally:
    """What a cleanup removed, or in a dry run would remove."""

    versions: int = 0
    """Typed copies of sources count too."""
    jobs: int = 0
    logs: int = 0
    scenario_runs: int = 0
    data_check_runs: int = 0
    propagations: int = 0
    sessions: int = 0
    files: int = 0
    size: int = 0
    """Not those of a file that has another hard link, as a duplicated project's do."""
    waiting: int = 0
    """The versions, files and folders that are due, and left for a later cleanup."""
    work_since: datetime | None = None
    """When the oldest work that is still under way began."""
    warnings: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
