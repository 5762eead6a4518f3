"""Chooses what a season's front page says: what happened, and then what the ratings add."""

from typing import Any

from sportsrank.reports.scope import ReportScope
from sportsrank.reports.season import sentences
from sportsrank.reports.season.review import SeasonReview, table_name
from sportsrank.reports.sections.matches import PlayedMatch
from sportsrank.reports.sections.outcomes import Outcome
from sportsrank.reports.sections.power_ranking import PowerRanking
from sportsrank.reports.sections.race import Race

# Less luck than this, in points or wins, is not news.
_NOTABLE_LUCK = 1.0
# A team that varied, but whose rating changed by less than this overall, "rose and fell".
_CLEAR_TREND = 0.05
_MOST_GROUPS_TOLD = 2


def headline(review: SeasonReview) -> str:
    verb, race = review.scope.verb, next(iter(review.races), None)
    if final := _cup_final(review):
        return sentences.champion_headline(final.home, "", verb)
    if race is None or not race.leaders:
        return sentences.strength_headline(strongest_teams(review.power), verb)
    if race.champion:
        return sentences.champion_headline(race.champion, race.name, verb)
    is_complete, is_divided = review.is_complete(race), len(race.table.groups) > 1
    if (is_divided or is_complete) and (found := likeliest(race, race.title)):
        return sentences.favourite_headline(found[0], aim(race, race.title), verb)
    if race.table.has_groups:
        return sentences.strength_headline(strongest_teams(review.power), verb)
    first = [row["team"] for row in race.table.whole if row["position"] == 1]
    name = table_name(race, "overall" if is_divided else "")
    return sentences.table_headline(first, name, is_complete, verb)


def stories(review: SeasonReview) -> dict[str, str]:
    """The sentences under the headline, by label. One is empty if there is nothing to say."""
    final = _cup_final(review)
    told = {"The title": sentences.final_won(final.home, final.away, "", "final")} if final else {}
    for race in review.races:
        (top_label, top), (foot_label, foot) = _top(review, race), _foot(review, race)
        if len(review.races) > 1:
            told[race.name or "The league"] = _joined(top, foot)
        else:
            told |= {top_label: top, foot_label: foot}
    alone = [team for team, rank in review.ranks_alone.items() if rank == 1]
    differs = alone and alone != strongest_teams(review.power)
    return told | {
        "By strength": _joined(
            strength(review.power, review.scope),
            sentences.strongest_alone(alone, review.scope.verb) if differs else "",
        ),
        "Luck": _luck(review),
        "Real change": real_change(review) if any(r["varies"] for r in review.variation) else "",
    }


def strongest_teams(power: PowerRanking) -> list[str]:
    return [row.team for row in power.everyone if row.rank == 1]


def strength(power: PowerRanking, scope: ReportScope) -> str:
    first, *others = power.everyone
    second = others[0].team if others else ""
    return sentences.strongest(strongest_teams(power), second, first.likely_worst == 1, scope.verb)


def likeliest(race: Race, outcome: Outcome) -> tuple[str, float] | None:
    """The one with the greatest chance of it, while that is still open."""
    chances = race.odds.chances(outcome) if race.odds and not race.is_over else {}
    greatest = max(chances.values(), default=1)
    teams = [team for team, chance in chances.items() if chance == greatest]
    return (teams[0], greatest) if len(teams) == 1 and greatest < 1 else None


def aim(race: Race, outcome: Outcome) -> str:
    return f"{outcome.phrase} in {race.name}" if race.name else outcome.phrase


def real_change(review: SeasonReview) -> str:
    varied = [(row["team"], row["change"]) for row in review.variation if row["varies"]]
    return sentences.real_change(
        [team for team, change in varied if change >= _CLEAR_TREND],
        [team for team, change in varied if change <= -_CLEAR_TREND],
        [team for team, change in varied if abs(change) < _CLEAR_TREND],
        review.scope.noun,
    )


def stayed_near_top(review: SeasonReview) -> str:
    """Empty unless someone provably stayed in the upper half."""
    worst = review.worst_ranks
    within = min(worst.values(), default=0)
    if not 0 < within <= len(review.power.everyone) // 2:
        return ""
    return sentences.stayed_within([team for team in worst if worst[team] == within], within)


def forecast_record(review: SeasonReview) -> str:
    if not review.forecasts:
        return ""
    model, *_, base = review.forecasts
    return sentences.forecast_record(model["accuracy"], model["matches"], base["accuracy"])


def _top(review: SeasonReview, race: Race) -> tuple[str, str]:
    table, verb = race.table, review.scope.verb
    told = [_final(race) if race.rounds else _latest_playoff(review, race)]
    if len(table.groups) <= _MOST_GROUPS_TOLD:
        for group, leaders in race.leaders.items():
            tally = _tally(race, table.groups[group], is_shared=len(leaders) > 1)
            name, is_complete = table_name(race, group), review.is_complete(race)
            told.append(sentences.first_in_table(leaders, name, is_complete, tally, verb))
    if found := likeliest(race, race.title):
        told.append(sentences.best_chance(found[0], aim(race, race.title), found[1], verb))
    return "The title" if race.champion else "At the top", _joined(*told)


def _final(race: Race) -> str:
    winners = race.certain(race.outcomes[-1])
    ties = (tie for each in reversed(race.rounds) for tie in each.ties)
    final = next((tie for tie in ties if tie.winner and [*tie.winner.teams] == winners), None)
    if final is None:
        return ""
    won, lost = sorted(final.sides, key=lambda side: not side.has_won)
    score = f"{won.score}–{lost.score}" if won.score != lost.score else ""
    which = "final" if winners == [race.champion] else "playoff final"
    return sentences.final_won(won.teams[0], lost.teams[0], score, which)


def _latest_playoff(review: SeasonReview, race: Race) -> str:
    """Where no structure says what the playoffs decide."""
    own = [m for m in review.results if m.is_playoff and m.competition == race.competition]
    if not (won := _only_win([match for match in own if match.date == own[-1].date])):
        return ""
    which = "playoff final" if won.is_final else "latest playoff match"
    return sentences.final_won(won.home, won.away, "", which)


def _cup_final(review: SeasonReview) -> PlayedMatch | None:
    """That of a report on a single competition that has no table."""
    if review.races or review.scope.mixes_competitions:
        return None
    return _only_win([match for match in review.results if match.is_final])


def _only_win(matches: list[PlayedMatch]) -> PlayedMatch | None:
    """With its winner first, if there is one match and it had one."""
    wins = [match.winner_first for match in matches]
    return wins[0] if len(wins) == 1 and wins[0].home_share == 1 else None


def _tally(race: Race, rows: list[dict[str, Any]], *, is_shared: bool) -> str:
    first = rows[0]
    if race.table.by_percentage:
        return "" if is_shared else sentences.wins_tally(first["won"], first["played"])
    if is_shared or len(rows) == 1:
        return sentences.points_tally(first["points"], race.table.unit)
    lead = first["points"] - rows[1]["points"]
    return sentences.points_tally(first["points"], race.table.unit, rows[1]["team"], lead)


def _foot(review: SeasonReview, race: Race) -> tuple[str, str]:
    table, is_complete = race.table, review.is_complete(race)
    rows = [row for rows in table.groups.values() for row in rows]
    for zone in reversed(table.zones.values()):
        teams = [row["team"] for row in rows if zone.name in table.team_zones[row["team"]]]
        if zone.is_bad and teams:
            return zone.label, sentences.in_places(teams, zone.label.lower(), is_complete)
    if len(table.groups) > 1 or rows[-1]["position"] == 1:
        return "", ""
    teams = [row["team"] for row in rows if row["position"] == rows[-1]["position"]]
    return "At the bottom", sentences.last_in_table(teams, table_name(race), is_complete)


def _luck(review: SeasonReview) -> str:
    rows = list(review.luck.values())
    if not rows or min(rows[0]["luck"], -rows[-1]["luck"]) < _NOTABLE_LUCK:
        return ""
    most, least, unit = rows[0], rows[-1], review.races[0].table.unit
    return sentences.luckiest(most["team"], most["luck"], least["team"], -least["luck"], unit)


def _joined(*told: str) -> str:
    return " ".join(filter(None, told))
