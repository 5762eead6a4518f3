"""Numbers, dates and names as a sports page writes them."""

import re
from datetime import date

from sportsrank.forecasting.presentation import percent

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_RIGHT_TO_LEFT_END = re.compile("(?<=[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc])(?=[,.;] )")
_NUMBERS = "no one two three four five six seven eight nine ten".split()  # noqa: SIM905
# strftime would give these in the machine's language, but the rest of the page is in English.
_MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


def printable(text: str) -> str:
    """On one line, and without the control characters that no page or font can show."""
    return _UNPRINTABLE.sub(" ", text)


def left_to_right(sentence: str) -> str:
    """Mark the end of each Arabic or Hebrew name, so that the text after it is not reordered."""
    return _RIGHT_TO_LEFT_END.sub("\N{LEFT-TO-RIGHT MARK}", sentence)


def spelled(number: int) -> str:
    return _NUMBERS[number] if number < len(_NUMBERS) else f"{number:,}"


def counted(number: int, noun: str) -> str:
    """ "one place", "three matches" or "1,230 matches"."""
    return f"{spelled(number)} {noun if number == 1 else plural(noun)}"


def plural(noun: str) -> str:
    return f"{noun}es" if noun.endswith("ch") else f"{noun}s"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def possessive(name: str) -> str:
    return f"{name}’{'s' * (not name.endswith('s'))}"


def ordinal(number: int) -> str:
    ending = "th" if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"


def span(best: int, worst: int) -> str:
    return str(best) if best == worst else f"{best}–{worst}"


def signed(number: float, decimals: int = 2) -> str:
    """With a plus or a true minus sign, unless it rounds to zero."""
    digits = f"{abs(number):.{decimals}f}"
    return digits if not float(digits) else f"{'+' if number > 0 else '−'}{digits}"


def plain(number: float) -> str:
    """A score or some points: 3 rather than 3.0."""
    return f"{number:.10g}".replace("-", "−")


def chance(probability: float) -> str:
    """A whole percentage, which is 0% or 100% only for a certainty."""
    return percent(probability, 0)


def estimate(probability: float) -> str:
    """A whole percentage estimated from random draws, which is never shown as 0% or 100%."""
    return chance(min(max(probability, 0.001), 0.999))


def duration(days: int) -> str:
    """In years where it is a whole number of them."""
    years = round(days / 365.25)
    if years and abs(days - 365.25 * years) < 2:
        return "year" if years == 1 else counted(years, "year")
    return counted(days, "day")


def month(day: date) -> str:
    return _MONTHS[day.month - 1][:3]


def short_date(day: date) -> str:
    return f"{day.day} {month(day)}"


def day_and_month(day: date) -> str:
    return f"{day.day} {_MONTHS[day.month - 1]}"


def long_date(day: date) -> str:
    return f"{day_and_month(day)} {day.year}"


def weekday(day: date) -> str:
    return _WEEKDAYS[day.weekday()]


def weekday_date(day: date) -> str:
    return f"{weekday(day)} {day_and_month(day)}"
