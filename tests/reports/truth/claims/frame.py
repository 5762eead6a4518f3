"""What surrounds a page's content: its title, dates, links, labels and footer."""

# A pattern stays on one line, so that a search for its words finds it.
# ruff: noqa: E501

from tests.reports.truth.claims.matches import still_to_come
from tests.reports.truth.patterns import claim, claims, fixed

_TITLE = "(League|{competition})"


def _is_about(at, competition, season):
    return competition == at.competition and season in (None, at.season)


@claim(f"{_TITLE} weekly report[, {{date}}][{{unfinished: \\(week not over\\)}}]")
def weekly_title(at, competition, date, unfinished):
    assert _is_about(at, competition, None)
    assert date == (at.day if at.league.is_dated else None)
    assert bool(unfinished) == bool(at.since and still_to_come(at))


@claim(f"[{{team}}: ]{_TITLE} {{season}}[ {{stage:in review|so far|preview}}]")
def season_title(at, team, competition, season, stage):
    assert _is_about(at, competition, season)
    assert team in (None, at.team)
    if stage:
        _check_stage(at, stage)


@claim("[{champion:Champions?} · ]The season {stage:in review|so far}[ · to {date}]")
def season_kicker(at, champion, stage, date):
    _check_stage(at, stage)
    assert date == (at.day if at.league.is_dated else None)
    if champion:
        table = at.table_of(at.team)
        assert not table.can_miss(at.team, table.title)


@claim("Those who {stage:ended up|are now} in front, as they stood at the time each week")
def _check_stage(at, stage):
    assert (stage == "preview") == (at.kind == "preview")
    to_play = [
        m
        for m in [*at.coming, *at.league.unlisted]
        if m.season == at.season and at.competition in (None, m.competition)
    ]
    if stage in ("in review", "ended up"):
        assert all(table.is_over for table in at.tables)
        # Nothing tells of a team that is not yet in the file.
        assert not [m for m in to_play if at.is_due(m) and {*m.players} <= at.everyone]
    elif stage != "preview" and at.tables and not to_play:
        assert not all(table.is_over and at.odds(table) for table in at.tables), "it is over"


@claim(
    "{matches} among {entrants}[{mixed: in all competitions}]"
    "[, on {day:date}|, from {first:date} to {last:date}]"
)
def data(at, matches, entrants, mixed, day, first, last):
    assert (matches, entrants) == (len(at.played), len({p for m in at.played for p in m.players}))
    assert bool(mixed) == (len(at.league.competitions) > 1)
    if at.league.is_dated:
        assert (day or first, day or last) == (at.played[0].day, at.played[-1].day)


@claim("Season preview[ · starts on {date}]")
def preview_kicker(at, date):
    assert at.kind == "preview"
    assert date == min(m.day for m in at.coming if m.season == at.season)


claims(
    {
        "The week to {date}": lambda at, date: date == at.day,
        "No result after {date} is used": lambda at, date: date == at.day,
        "The results so far|They have no dates, so all count alike|These results have no dates"
        "[, so there is no race to follow and no archive of weeks]": lambda at: (
            not at.league.is_dated
        ),
        "{names}": lambda at, names: names.named == [at.team] if at.team else None,
        "{names:[^,]+(?:, (?:[A-Z]\\w+|& Crown| )+)+}": lambda at, names: (
            names.split(", ") in (at.line_up, *map(sorted, at.league.groups.values()))
        ),
        "{part}": lambda at, part: part in at.league.groups,
        "{competition}": lambda at, competition: competition in at.league.competitions,
        "In the [{competition} ]table": lambda at, competition: at.tables,
    }
)
fixed("""
    League|Table[s]|Odds|Ranking|Results|Forecasts|Fixtures|Method|Data|Strength|Teams|Players|Weeks|Place
    The season|← Earlier|Later →|Every week
    Share this ranking|Markdown|Picture|CSV
    The (title|odds|upset|big match|week|teams)|Now certain|Knockouts|By strength|Risers and fallers
    At the bottom|Luck[ in {competition}]|Real change
    In alphabetical order
    The weekly report as it stood at the time
    Method and data
    The power ranking orders teams by strength, judged from their results and allowing for whom they played and where
    Every forecast and chance here comes from those same strengths
    Made with sportsrank[ {version:[\\w.]+}]
""")
