"""The week's ranking as Markdown."""

import html
import re

from sportsrank.reports.weekly.page import Week
from sportsrank.reports.words import capitalised, left_to_right, printable, signed, span

_MARKUP = re.compile(r"[\\`*_\[\]|$~#{}^]")


def newsletter(week: Week) -> str:
    power = week.power
    columns = {
        ("Rank", "--:"): [str(line.rank) for line in power.lines],
        ("Move", ":--"): [line.move_text for line in power.lines] if power.has_moves else [],
        (capitalised(week.coverage.noun), ":--"): [_text(line.team) for line in power.lines],
        ("Record", "--:"): [power.record(line) for line in power.lines],
        ("Rating", "--:"): [signed(line.rating) for line in power.lines],
        ("Likely rank", "--:"): [span(line.likely_best, line.likely_worst) for line in power.lines],
    }
    rows = zip(*([*heading, *cells] for heading, cells in columns.items() if cells), strict=True)
    blocks = [
        f"# {_text(left_to_right(week.headline))}",
        f"*{_text(week.title).strip()}*",
        "\n".join(
            f"- **{story.label}.** {_text(left_to_right(story.text))}" for story in week.stories
        ),
        "\n".join(f"| {' | '.join(row)} |" for row in rows),
        _text(power.caution),
        "The likely rank is the range that holds the true rank about 95% of the time. "
        f"{week.method.summary['Data']} Made with sportsrank.",
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _text(typed: str) -> str:
    """So that it reads as typed. Not every Markdown reader takes a backslash before < or &."""
    return html.escape(_MARKUP.sub(r"\\\g<0>", printable(typed)), quote=False)
