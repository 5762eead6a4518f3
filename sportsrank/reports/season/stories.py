"""Chooses what a season's front page says: what happened, and then what the ratings add."""

from collections.abc import Iterator

from sportsrank.reports.season import sentences
from sportsrank.reports.season.review import SeasonReview, table_name
from sportsrank.reports.sections.outcomes import PROMOTED
from sportsrank.reports.sections.race import Race
from sportsrank.reports.stories.grammar import Bulletin, Story
from sportsrank.reports.stories.knockouts import latest_round
from sportsrank.reports.stories.sentences import knockout_won, settled
from sportsrank.reports.stories.state_of_play import StateOfPlay

# Less luck than this, in points or wins, is not news.
_NOTABLE_LUCK = 1.0
# A team that varied, but whose rating changed by less than this overall, "rose and fell".
_CLEAR_TREND = 0.05
_MOST_GROUPS_TOLD = 2


def bulletin(review: SeasonReview) -> Bulletin:
    state = StateOfPlay(review.scope, review.power, review.races, review.results)
    cup = [] if review.races else review.knockouts.get("")
    tops = [story] if cup and (story := latest_round(state, "", cup)) else []
    tops += [
        _filed(review, race, at) for race in review.races for at in _top(review, state, race) if at
    ]
    varies = any(row["varies"] for row in review.variation)
    return Bulletin.of(
        [
            *(tops or [state.strongest()]),
            *(
                _filed(review, race, at)
                for race in review.races
                for at in _foot(review, state, race)
            ),
            state.strongest(),
            state.strongest_alone(),
            Story(f"Luck{review.luck_in}", _luck(review)),
            Story("Real change", real_change(review) if varies else ""),
        ]
    )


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


def _filed(review: SeasonReview, race: Race, story: Story) -> Story:
    """Of several competitions, each has its stories under its name."""
    return story._replace(label=race.name or "The league") if len(review.races) > 1 else story


def _top(review: SeasonReview, state: StateOfPlay, race: Race) -> Iterator[Story | None]:
    """Weightiest first. The favourite comes before the table where that cannot settle it."""
    is_complete, groups = review.is_complete(race), len(race.table.groups)
    yield state.title(race)
    if rounds := review.knockouts.get(race.name):
        yield latest_round(state, race.name, rounds)
    elif not race.title.is_knockout and (final := state.final(race)):
        yield knockout_won(final, race.name, "playoff final")
    for outcome in race.outcomes:
        if outcome.phrase == PROMOTED and (sure := race.certain(outcome)):
            story = settled(state.who(*sure), outcome.phrase, race.name, is_ahead=False)
            yield story._replace(label="Promotion")
    favourite = state.favourite(race, race.title)
    if is_complete or groups > 1:
        yield favourite
    is_told = race.champion and not race.title.is_knockout
    for group in race.leaders if groups <= _MOST_GROUPS_TOLD and not is_told else ():
        yield state.table_top(race, group, "finish" if is_complete else "be")
    yield favourite


def _foot(review: SeasonReview, state: StateOfPlay, race: Race) -> Iterator[Story]:
    table, is_complete = race.table, review.is_complete(race)
    rows = [row for rows in table.groups.values() for row in rows]
    for zone in reversed(table.zones.values()):
        teams = [row["team"] for row in rows if zone.name in table.team_zones[row["team"]]]
        if zone.is_bad and teams:
            own = (at for at in race.outcomes if at.column == f"p_{zone.name}" and not is_complete)
            sure = race.certain(outcome) if (outcome := next(own, None)) else []
            if outcome and sure:
                story = settled(state.who(*sure), outcome.phrase, race.name, is_ahead=True)
                yield story._replace(label=zone.label)
            if others := [team for team in teams if team not in sure]:
                places = "other " * bool(sure) + zone.label.lower()
                yield Story(zone.label, sentences.in_places(others, places, is_complete))
            return
    if len(table.groups) == 1 and rows[-1]["position"] > 1:
        teams = [row["team"] for row in rows if row["position"] == rows[-1]["position"]]
        yield Story("At the bottom", sentences.last_in_table(teams, table_name(race), is_complete))


def _luck(review: SeasonReview) -> str:
    rows = list(review.luck.values())
    if not rows or min(rows[0]["luck"], -rows[-1]["luck"]) < _NOTABLE_LUCK:
        return ""
    most, least, unit = rows[0], rows[-1], review.races[0].table.unit
    return sentences.luckiest(most["team"], most["luck"], least["team"], -least["luck"], unit)
