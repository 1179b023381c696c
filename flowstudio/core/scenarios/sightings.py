"""When a watched source counts as changed."""

from flowstudio.core.planning.facts import Listing
from flowstudio.core.values import Value, digest


class Sighting(Value):
    """What is remembered of a source between looks. None stands for a look that failed."""

    baseline: str | None
    """A digest of its stamps when it last fired, or else at the first look."""
    seen: str | None
    """The same at the latest look."""
    problem: str | None = None


def sighted(before: Sighting | None, listing: Listing) -> tuple[Sighting, bool]:
    """What to remember of a look, and whether it fires: the source changed, and then held still."""
    seen = None if listing.problem else digest(dict(listing.stamps))
    if before is None:
        return Sighting(baseline=seen, seen=seen, problem=listing.problem), False
    fires = seen is not None and seen == before.seen and seen != before.baseline
    baseline = seen if fires else before.baseline
    return Sighting(baseline=baseline, seen=seen, problem=listing.problem), fires
