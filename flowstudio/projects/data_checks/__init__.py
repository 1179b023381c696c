"""Running datasets' data checks, and keeping what they found."""

from flowstudio.projects.data_checks.current import check_now
from flowstudio.projects.data_checks.reports import DataCheckReport, DataCheckResult

__all__ = ["DataCheckReport", "DataCheckResult", "check_now"]
