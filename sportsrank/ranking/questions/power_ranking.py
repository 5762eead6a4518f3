"""The ranking on one day, with how sure each rank is."""

from dataclasses import dataclass
from datetime import date
from typing import Any

import numpy as np

from sportsrank.arrays import Bools, Ints
from sportsrank.names import find_by_part
from sportsrank.ranking.inference.bands import RankRange, bands, critical_values
from sportsrank.ranking.inference.comparisons import Comparisons, ranks_of
from sportsrank.ranking.inference.family import bonferroni
from sportsrank.ranking.inference.likely import likely_ranks, shift_islands
from sportsrank.ranking.inference.procedure import Side
from sportsrank.ranking.inference.tiers import tiers
from sportsrank.ranking.questions.question import Question
from sportsrank.ranking.questions.rating_scale import RatingScale
from sportsrank.ranking.ratings import Ratings
from sportsrank.ranking.scope.ranked_teams import names_of
from sportsrank.ranking.scope.staleness import staleness
from sportsrank.results.days import to_date
from sportsrank.results.table import Column, Table
from sportsrank.results.wording import entrant_word


@dataclass(frozen=True, eq=False, repr=False)
class LikelyRanks(Table):
    """Teams from best to worst."""

    as_of: date | None
    level: float
    strangers: tuple[tuple[str, ...], ...]
    """The groups that no chain of matches links. Empty where all teams are linked."""
    left_out: tuple[str, ...]
    """Sentences that name those who have played but are not ranked, and say why."""


@dataclass(frozen=True, eq=False, repr=False)
class Ranking(LikelyRanks):
    """With what the results prove of each rank. Arrays are in the order of the rows."""

    band: RankRange
    """This holds for any one team that was chosen beforehand."""
    joint_band: RankRange
    """This holds for all teams at once."""
    proved_above: Bools
    """Whether the joint band proves each row's team to be above each column's."""

    def is_above(self, team: str, rival: str) -> bool:
        """Whether the joint band proves it, so the pair may be picked after seeing the table."""
        names = self["team"]
        return bool(self.proved_above[tuple(find_by_part(n, names, "team") for n in (team, rival))])

    @property
    def tiers(self) -> tuple[tuple[str, ...], ...]:
        """Runs of teams, best first, within which none is proved to be above another."""
        names, tier = np.array(self["team"], object), np.array(self["tier"])
        return tuple(map(tuple, np.split(names, np.flatnonzero(np.diff(tier)) + 1)))


def likely_ranking(
    question: Question, level: float, scale: RatingScale
) -> tuple[LikelyRanks, Ratings]:
    """The table, and the ratings that it shows."""
    days = np.array([float(question.as_of)])
    ((teams, played),) = question.ranked.on(days, question.when(question.as_of))
    today = question.model.ratings(days, [teams], hindsight=False).one_day(0)
    ranks = ranks_of(today.centred(0))
    order = np.argsort(ranks, kind="stable")
    ratings, errors = scale.apply(question, today)
    likely = _likely(question, today, level)
    left_out = question.ranked.left_out(question.as_of, teams)
    as_of = to_date(question.as_of) if question.results.is_dated else None
    columns: dict[str, Column] = {
        "rank": ranks[order],
        "team": names_of(question.results, teams[order]),
        "rating": ratings[order],
        "rating_se": errors[order],
        "likely_best": likely.best[order],
        "likely_worst": likely.worst[order],
        "played": played[order],
    }
    table = LikelyRanks(
        columns,
        as_of,
        level,
        question.islands.groups(teams[order]),
        tuple(left_out),
        title=_title(question, as_of, level),
        notes=(
            *question.islands.notes(teams[order]),
            *(f"{who} {mend} to list them." for who, mend in left_out.items()),
            *staleness(question.results, question.as_of),
        ),
        formats=scale.formats,
        headers={"team": entrant_word(question.results)},
    )
    return table, today


def power_ranking(
    question: Question, level: float, scale: RatingScale, *, joint: bool, side: Side
) -> Ranking:
    likely, today = likely_ranking(question, level, scale)
    values = today.centred(0)
    order = np.argsort(ranks_of(values), kind="stable")

    # The bootstrap allows for noise and for the number of comparisons. Each comparison must also
    # be significant by itself once drift is allowed for.
    least_lead = bonferroni(level, 2 if side == "both" else 1)
    comparisons = Comparisons(
        question.model.compared(today),
        question.procedure,
        question.rng,
        lag=False,
        islands=question.islands.comparable,
        least_lead=least_lead if question.procedure.studentise else 0,
    )
    for_all = critical_values(comparisons, level, joint=True, side=side)
    for_one = np.minimum(critical_values(comparisons, level, joint=False, side=side), for_all)
    together = comparisons.for_all_at_once(for_all[0], level)
    band = _sorted(bands(comparisons, for_one, side), order)
    joint_band = _sorted(bands(together, for_all, side), order)
    lead = together.leads(0).lead[np.ix_(order, order)]

    shown = joint_band if joint else band
    columns = dict(likely.columns)
    columns |= {
        "band_best": shown.best,
        "band_worst": shown.worst,
        "played": columns.pop("played"),
        "tier": tiers(values[order], lead, for_all[0], level),
    }
    changed: dict[str, Any] = {
        "columns": columns,
        "title": likely.title + joint * " and bands that hold for all teams at once",
        "notes": (*likely.notes, *_too_early(band)),
    }
    return Ranking(
        **vars(likely) | changed, band=band, joint_band=joint_band, proved_above=lead > for_all[0]
    )


def _likely(question: Question, today: Ratings, level: float) -> RankRange:
    draws = question.procedure.draws_for(len(today.teams[0]))
    errors = next(today.draw(question.rng, draws, lag=True))
    island = question.islands.comparable[today.teams[0]]
    if np.ptp(island):
        errors = shift_islands(errors, island, question.rng)
    strengths = today.estimate(0, lag=True)[0] + errors
    return likely_ranks(today.centred(0), strengths, level)


def _title(question: Question, as_of: date | None, level: float) -> str:
    league = f"{question.results.league}: ranks" if question.results.league else "Ranks"
    when = f" as of {as_of}" if as_of else ""
    return f"{league}{question.ranked.description}{when}, with {100 * level:g}% ranges"


def _sorted(ranks: RankRange, order: Ints) -> RankRange:
    return RankRange(ranks.best[order], ranks.worst[order])


def _too_early(band: RankRange) -> tuple[str, ...]:
    count = len(band.best)
    if count > 1 and (band.worst - band.best + 1 == count).all():
        return ("The results do not yet prove any team to be better than any other.",)
    return ()
