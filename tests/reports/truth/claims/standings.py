"""Sentences on who stands where in a table, and those that go with tables, odds and brackets."""

# A pattern stays on one line, so that a search for its words finds it.
# ruff: noqa: E501

from collections import Counter

from tests.reports.truth.claims.titles import ON_POINTS, check_points, lead_of, prize_of
from tests.reports.truth.oracle import Table
from tests.reports.truth.patterns import claim, claims, fixed

_TABLE = "the [{competition} ][{part} ]table"


def written_record(counts, letters):
    """Such as 5–1–2 under W–D–L. A record that would end in no ties omits them."""
    letters = letters.split("–")
    late = counts["O"] * ("OTL" in letters)
    by_letter = {"W": counts["W"], "L": counts["L"] + counts["O"] - late, "OTL": late}
    parts = [by_letter.get(letter, counts["D"]) for letter in letters]
    assert sum(parts) == counts["played"], "the record leaves out some matches"
    return "–".join(map(str, parts[:-1] if letters[-1] == "T" and not parts[-1] else parts))


def check_top(at, who, competition, part, change):
    """Gives the table, and the first of its leaders."""
    table = at.table_of(who.named[0], competition) if who.named else at.table
    if competition and not who.named:
        table = next(each for each in at.tables if each.competition == competition)
    leaders = table.leaders(part)
    assert who.are(leaders), f"the leaders are {leaders}"
    assert any(table.records[team]["played"] for team in table.parts.get(part, table.teams))
    if change.startswith("finish"):
        assert not table.remaining, "the table is not complete"
    elif change.startswith(("go", "stay", "move")):
        before = at.earlier(table)
        was_top = bool(before.results) and before.leaders(part) == leaders
        assert was_top != change.startswith("go"), f"last week's were {before.leaders(part)}"
    return table, min(leaders)


@claim(
    f"{{who}} {{change:is|are|go|goes|stays?|finish|finishes}} top of {_TABLE}"
    f"[{ON_POINTS}|, with a record of {{record}}]",
    f"{{who}} {{change:share}} top spot in {_TABLE}[{ON_POINTS}]",
)
def at_the_top(at, who, change, competition, part, record=None, **points):
    table, team = check_top(at, who, competition, part, change)
    assert (who.total > 1) == (change == "share")
    check_points(table, part, team, **points)
    if record:
        assert record == written_record(table.records[team], "W–L–T")


@claim("{team} <lose> {points} in the [{competition} ]table by a ruling")
def ruling(at, team, points, competition):
    own = [each for each in at.table_of(team, competition).deductions if each.team == team]
    assert any(points == -each.points and each.since > at.since for each in own)


@claim("{team} <have> withdrawn[, so their matches no longer count in the table]")
def withdrawal(at, team):
    assert team == at.league.withdrawn


@claim(f"{{who}}’[s] lead at the top of {_TABLE} is cut to {{cut:points}}[{ON_POINTS}]")
def lead_cut(at, who, competition, part, cut, **points):
    table, team = check_top(at, who, competition, part, "stay")
    check_points(table, part, team, **points)
    assert cut == lead_of(table, part) < lead_of(at.earlier(table), part)


@claim(
    "{who} {change:moves?|stays?|finish|finishes} {clear:points} clear at the top of "
    f"{_TABLE}[{ON_POINTS}]"
)
def clear_at_the_top(at, who, change, clear, competition, part, **points):
    table, team = check_top(at, who, competition, part, change)
    check_points(table, part, team, **points)
    assert clear == lead_of(table, part)
    if not change.startswith("finish"):
        gained = lead_of(table, part) - lead_of(at.earlier(table), part)
        assert gained > 0 if change.startswith("move") else gained == 0


@claim(
    "{names} {is_over:finished} in the {zone:relegation} place[s]",
    "As the table stands, the [{other:other} ]{zone:relegation} (places go|place goes) to {names}",
)
def in_the_zone(at, names, zone, is_over=None, other=None):
    sure = {team for team, own in at.chances(at.table, zone).items() if own == 1} if other else ()
    assert names.are({team for team in at.table.in_zone(zone) if team not in sure})
    assert len(at.table.zones[zone]) >= names.total, "more are named than there are places"
    assert not (is_over and at.table.remaining)


@claim(
    "{names} {is_over:finished} last in the [{competition} ]table",
    "Last in the [{competition} ]table for now: {names}",
)
def last(at, names, competition, is_over=None):
    table = at.table_of(names.named[0], competition)
    assert names.are({t for t in table.teams if table.key(t) == table.key(table.order[-1])})
    assert not (is_over and table.remaining)


@claim("In the [{competition} ][{part} ]table ¦ {place} ¦ with {points}[ from {matches}]")
def own_place(at, competition, part, place, points, matches):
    table = at.table_of(at.team, competition)
    assert (part or "", place) == (table.part_of(at.team), table.place(at.team))
    counts = table.records[at.team]
    assert (points, matches) == (
        (counts["W"], counts["played"]) if matches else (table.points[at.team], None)
    )


@claim("The [{final:final} ][{competition} ][{part} ]table[s]")
def table_heading(at, final, competition, part):
    assert not (final and at.table.remaining)
    assert competition in (None, at.table.competition)


@claim("The standings, by {order:win percentage|points|wins}")
def table_order(at, order):
    table = at.table
    assert (order == "win percentage") == at.league.sport.by_percentage
    assert order != "wins" or all(table.points[t] == table.records[t]["W"] for t in table.teams)


@claim("{team} had {points} deducted[ \\({reason:text}\\)]")
def deduction(at, team, points, reason):
    given = at.table_of(team).deductions
    assert (team, points, reason or "") in [(d.team, -d.points, d.reason) for d in given]
    assert ("win" in points) == at.league.sport.by_percentage


@claim("Those who are not listed have under a 1% chance of {aim}")
def unlisted(at, aim):
    chances = at.chances(at.table, prize_of(at.table, aim))
    order = at.chances(at.table, "champion")
    listed = sorted(order, key=order.get, reverse=True)
    assert at.shown(len(listed)) >= sum(chance >= 0.01 for chance in chances.values())


@claim(
    "Too few matches to forecast well: {names} (has|have) played fewer than {number}, so these chances rest on very little and may be far out"
)
def thin_evidence(at, names, number):
    played = Counter(player for match in at.played for player in match.players)
    assert number == 3
    assert all(played[team] < 3 for team in names.named)
    assert names.total <= sum(played[team] < 3 for team in at.everyone)


@claim("The chances( come|,) from playing out the (season|rest[ of the season]) {number} times")
def runs(at, number):
    """The chances are checked against ``odds`` with so many runs."""
    table = at.table_of(at.team) if at.team else at.table
    assert not table.is_over
    assert number == at.runs(table)


@claim("No tie-breaker parts {names}, so their seeds here are a guess")
def level_seeds(at, names):
    keys = [*map(at.table.key, at.table.teams)]
    assert all(keys.count(at.table.key(team)) > 1 for team in names.named)


@claim("{team} won the title in {season}")
def holders(at, team, season):
    assert season != at.season
    assert not Table(at.league, season, at.table.competition, at.day).can_miss(team, at.table.title)


@claim("Postponed, with no new date: {listed:text}")
def postponed(at, listed):
    own = (m for m in at.league.matches if m.season == at.season and at.team in m.players)
    waiting = [m for m in own if m.status == "postponed" and at.league.withdrawn not in m.sides]
    assert sorted(listed.split(", ")) == sorted(f"v {m.against(at.team)}" for m in waiting)


def _is_cut(at):
    return any(at.shown(len(teams)) < len(teams) for teams in at.table.parts.values())


def _has_odds(at):
    return bool(at.odds(at.table))


claims(
    {
        "Other competitions do not count": lambda at: at.mixes_competitions,
        "Only the leading teams are shown": _is_cut,
        "({team} withdrew, and none of its matches count|The season was cut short, and {number} matches were cancelled)": (
            lambda at, team, number: team == at.table.gone if team else number == at.table.cancelled
        ),
        "There are no season odds, since too little is known about the rest of the season": (
            lambda at: not _has_odds(at)
        ),
        "With {matches} left in all": lambda at, matches: matches == len(at.table.remaining),
        "Small figures are the change since {date}, in percentage points": lambda at, date: (
            date == at.since
        ),
        "Who would meet if the table[s] ended now": lambda at: at.table.remaining,
        "Only the {number} likeliest winners are listed": lambda at, number: number == at.case.top,
        "Only those who are still in it are listed": lambda at: not at.table.remaining,
        "Of those (in the seven days after {date}|that come next), these have most riding on them": (
            lambda at, date: date == at.day if date else not at.table.remaining
        ),
        "The season is taken to be played as the last one was": lambda at: at.has_earlier_seasons,
        "The season is taken to end once each pair has met {often:once|twice}": lambda at, often: (
            "format" not in at.league.settings
            and sum(
                {*[*at.table.results, *at.table.remaining][0].sides} == {*m.sides}
                for m in (*at.table.results, *at.table.remaining)
            )
            == 1 + (often == "twice")
        ),
        "The tables of all weeks now leave out the matches of {team}, who withdrew": lambda at, team: (
            team == at.league.withdrawn
        ),
        "The number before a name is its {what:seed|place in the table}": lambda at, what: (
            (what != "seed") == at.league.playoffs.promotes
        ),
        "These odds end with the table": lambda at: at.league.playoffs and not at.table.rounds,
        "{competition} season odds": lambda at, competition: competition == at.table.competition,
    }
)
fixed("""
    Season odds
    (The|{competition}: the) (playoffs|matches that matter most)
    (How|{competition}: how) the odds moved
    Title|Top of table|Top overall|Top of group|Semi-finals|Europe|Relegation|Promotion|Automatic promotion|Promoted|Playoffs|[Other p|P]layoff places
    Only Yes and No are certain, whatever the results to come
    A seed is a place in the order for the playoffs
    The final total should be within the likely (points|wins) about 8 times in 10
    (The|{competition}: the) knockout results
    The chance of reaching each round
    Each week’s chances at the time, from the results up to then
    A chart has up to four teams, chosen by how far their chances moved
    How it may end
    The holders
""")
