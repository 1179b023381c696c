"""The consistency check: whether schemas, recipes and data still agree. It changes nothing."""

from flowstudio.projects.consistency.checking import check_flow
from flowstudio.projects.consistency.reports import CheckFinding, CheckReport, CheckRequest

__all__ = ["CheckFinding", "CheckReport", "CheckRequest", "check_flow"]
