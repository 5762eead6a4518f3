"""A caution for answers about a day long after the last result."""

from sportsrank.results.days import to_date
from sportsrank.results.history import History

_YEAR = 365


def staleness(known: History, day: int) -> tuple[str, ...]:
    """A note, if the last result that is ``known`` is more than a year before ``day``."""
    if not known.is_dated or day - known.last_result_day <= _YEAR:
        return ()
    return (
        f"The last result was on {to_date(known.last_result_day)}, more than a year before "
        f"{to_date(day)}. Strengths may have changed by more than these figures allow for.",
    )
