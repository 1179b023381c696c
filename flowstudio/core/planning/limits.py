"""How large a plan may be. Sizes are checked by arithmetic, before anything is listed."""

from flowstudio.core.errors import Refused

MAX_ACTIVITIES = 250_000
MAX_READS = 5_000_000


def check_activities(count: int) -> None:
    if count > MAX_ACTIVITIES:
        raise Refused(
            f"This takes at least {count:,} partitions, and the limit is {MAX_ACTIVITIES:,}. "
            "Choose fewer at a time.",
            field="partitions",
        )


def check_reads(count: int) -> None:
    if count > MAX_READS:
        raise Refused(
            f"The activities would read more than {MAX_READS:,} partitions between them, which "
            "is the limit. Choose fewer at a time.",
            field="partitions",
        )
