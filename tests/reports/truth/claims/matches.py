"""Sentences on results, fixtures and forecasts."""

# A pattern stays on one line, so that a search for its words finds it.
# ruff: noqa: E501

from datetime import timedelta

from tests.reports.truth.claims.titles import check_win, fits
from tests.reports.truth.league import WEEK
from tests.reports.truth.patterns import claim, claims, fixed


@claim("{who} <stun> {loser:team}[ {score}][, despite being given a chance of {chance}]")
def upset(at, who, loser, score, chance):
    given = [
        (at.beforehand(match, who.one), at.beforehand(match, loser)[0])
        for match in check_win(at, who.one, loser, score)
        if match.status == "played"
    ]
    assert any(
        2 * own < other and (not chance or chance.is_near(own, slack))
        for (own, slack), other in given
        if own
    )


@claim(
    "{who} (<beat> {loser:team}[ {score}]|<draw> [{level:score} ]with {other:team})"
    "[, in a meeting of the sides now {high:place} and {low:place} by strength]"
)
def top_match(at, who, loser, score, level, other, high, low):
    ranks = sorted(at.ranks[side]["rank"] for side in (who.one, loser or other))
    assert not high or [high, low] == ranks
    if loser:
        check_win(at, who.one, loser, score)
    else:
        own = [m for m in at.week_results if {*m.sides} == {who.one, other}]
        assert any(m.letter(other) == "D" and fits(m, who.one, level) for m in own)

    def weaker(sides):
        return max(at.ranks[side]["rank"] for side in sides)

    played = [m.sides for m in at.week_results if m.status == "played"]
    assert weaker([who.one, loser or other]) == min(map(weaker, played))


@claim("{what:Postponed|Cancelled|No result yet}: {pairs}")
def not_played(at, what, pairs):
    statuses, last = ([what.lower()], at.day) if " " not in what else (["scheduled"], at.today)
    own = [m for m in at.matches if at.since < m.day <= last and m.status in statuses]
    assert pairs.are([" v ".join(m.sides) for m in own if m.is_called_off or at.is_due(m)])


def still_to_come(at):
    return [m for m in at.matches if at.today < m.day <= at.day and at.is_due(m)]


@claim("Results run to {date}, with {matches} still to come, so places and chances may yet change")
def unfinished_week(at, date, matches):
    assert (date, matches) == (at.today, len(still_to_come(at)))


@claim("The result with the best chance happened in {chance} of {matches}")
def forecast_record(at, chance, matches):
    assert (chance, matches) == (at.backtest[0]["accuracy"], at.backtest[0]["matches"])
    assert matches.value <= sum(match.season == at.season for match in at.played)


def _is_in_games(at):
    return at.league.sport.name in ("table-tennis", "badminton")


claims(
    {
        "This week is not over": still_to_come,
        "No results this week|There were none": lambda at: not at.week_results,
        "From {first:date} to {date}": lambda at, first, date: (
            (first, date) == (at.since + timedelta(1), at.day)
        ),
        "The last results came on {date}": lambda at, date: date == at.results[-1].day,
        "Some events are listed whole under one date, which may be the day they began": lambda at: (
            len({(m.day, m.competition) for m in at.week_results})
            < len({(m.round, m.competition) for m in at.week_results})
        ),
        "These are the 64 of {matches} between the strongest teams": lambda at, matches: (
            matches == len(at.week_results)
        ),
        "No match is listed for {names}": lambda at, names: (
            not any(
                {*names.named} & {*match.sides}
                for match in at.listed
                if match not in at.week_results
            )
        ),
        "Scores are totals for the whole match": _is_in_games,
        "Biggest upset[s][ against the top {number} by strength]": lambda at, number: (
            (number or len(at.ranks)) == at.leading(len(at.ranks))
        ),
        "The other {number} result[s], between teams lower by strength": lambda at, number: (
            number == len(at.week_results) - 64
        ),
        "Next week’s forecasts": lambda at: any(m.day <= at.day + WEEK for m in at.coming),
        "The expected score is an average of all the ways that the match could go[{games:, in games won}]": (
            lambda at, games: bool(games) == _is_in_games(at)
        ),
        "A guess that knew nothing of the two sides would have been right in {chance}": lambda at, chance: (
            chance == at.backtest[-1]["accuracy"]
        ),
        "Log loss is {own:number}, against {number} without ratings": lambda at, own, number: (
            (own, number) == (at.backtest[0]["log_loss"], at.backtest[-1]["log_loss"])
        ),
        "This covers all competitions": lambda at: len(at.league.competitions) > 1,
        "The chance of each result for {team}[, whose expected score comes first]": lambda at, team: (
            team == at.team
        ),
        "There are not yet enough results for a ranking or for odds": lambda at: not at.ranks,
        "{entrants} are ready to start": lambda at, entrants: entrants == len(at.line_up),
        "The fixtures of {season}": lambda at, season: season == at.season,
    }
)
fixed("""
    The week’s results
    Forecasts of the next matches
    Each side’s chance of winning
    How the forecasts did
    Each match was forecast at the time, from the results before its week
    The biggest upset[s]
    Lower is better
    Did the chances come true?
    What is given a 60% chance should happen 6 times in 10
    Dots on the dashed line came true that well, and bigger dots hold more forecasts
    Coming fixtures
    That is an average, not a tip
    With the chance of a win, as forecast at the time
    The [opening ]fixtures
""")
