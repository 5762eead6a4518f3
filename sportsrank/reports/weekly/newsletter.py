"""The week's news, tables, ranking and matches as Markdown."""

import html
import re
from collections.abc import Iterator, Mapping, Sequence

from sportsrank.reports.preview.page import Preview
from sportsrank.reports.scope import ReportScope
from sportsrank.reports.sections.method import data_note
from sportsrank.reports.sections.power_ranking import PowerRanking
from sportsrank.reports.sections.race import Race
from sportsrank.reports.weekly.page import Week
from sportsrank.reports.words import capitalised, left_to_right, printable, signed

_MARKUP = re.compile(r"[\\`*_\[\]|$~#{}^]")
_LEFT, _RIGHT = ":--", "--:"


def newsletter(told: Week | Preview, power: PowerRanking) -> str:
    scope, bulletin, notice = told.scope, told.bulletin, told.notice
    races = told.races if isinstance(told, Week) else []
    blocks = [
        f"# {_prose(bulletin.headline)}",
        _prose(bulletin.standfirst),
        f"*{_text(told.title).strip()}*",
        notice and f"**{_prose(notice)}**",
        "\n".join(f"- **{label}.** {_prose(text)}" for label, text in bulletin.stories.items()),
        *(block for race in races for block in _league_table(scope, race)),
        *_power_ranking(scope, power, races),
        *(_matches(told) if isinstance(told, Week) else ()),
        f"{data_note(scope)} Made with sportsrank.",
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _league_table(scope: ReportScope, race: Race) -> Iterator[str]:
    table = race.table
    for part, rows in table.parts.items():
        zones = [table.zone_of(row["team"]) for row in rows]
        columns = {
            ("Pos", _RIGHT): [str(row["position"]) for row in rows],
            (capitalised(scope.noun), _LEFT): [_text(row["team"]) for row in rows],
            **{(at.heading, _RIGHT): [*map(at.text, rows)] for at in table.columns},
        }
        if any(zones):
            columns["Zone", _LEFT] = [_text(zone.label) if zone else "" for zone in zones]
        yield "## " + _text(" ".join(filter(None, ("The", race.name, part, "table"))))
        yield _markdown_table(columns)
    yield from map(
        _prose, dict.fromkeys([*table.caveats, *(race.odds.caveats if race.odds else ())])
    )


def _power_ranking(scope: ReportScope, power: PowerRanking, races: Sequence[Race]) -> Iterator[str]:
    rows, alone = power.shown, power.ranks_alone
    yield "## The power ranking"
    yield f"{power.deck(scope, races, of_week=True)} A rating of 0 is average."
    yield _markdown_table(
        {
            ("Rank", _RIGHT): [str(row.rank) for row in rows],
            ("Move", _LEFT): [row.move_text for row in rows] if power.has_moves else [],
            (capitalised(scope.noun), _LEFT): [_text(row.team) for row in rows],
            (power.record_heading, _RIGHT): [power.record(row) for row in rows],
            ("Rating", _RIGHT): [signed(row.rating) for row in rows],
            ("This season", _RIGHT): [str(alone.get(r.team, "–")) for r in rows if alone],
            ("Likely rank", _RIGHT): [row.likely for row in rows],
        }
    )
    yield f"**This season.** {power.alone_meaning}" * bool(alone)
    yield f"**Likely rank.** {power.range_meaning}"
    yield from map(_prose, (power.caution, *power.left_out))


def _matches(week: Week) -> Iterator[str]:
    """A busy week has only those between the strongest sides, as the page has in view."""
    for title, listing in zip(("Results", "Forecasts"), week.listings, strict=True):
        if days := listing.days:
            yield f"## {title}"
            yield listing.shortfall(week.scope.noun)
        for day, own in days:
            yield f"### {_text(day)}"
            yield "\n".join(f"- {_prose(each.summary)}" for each in own)


def _markdown_table(columns: Mapping[tuple[str, str], Sequence[str]]) -> str:
    """The keys are each column's heading and alignment."""
    rows = zip(*([*heading, *cells] for heading, cells in columns.items() if cells), strict=True)
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _prose(sentence: str) -> str:
    return _text(left_to_right(sentence))


def _text(typed: str) -> str:
    """Escape text. < and & become entities, since not every reader takes a backslash there."""
    return html.escape(_MARKUP.sub(r"\\\g<0>", printable(typed)), quote=False)
