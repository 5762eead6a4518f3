"""The ranking on one day, with how sure each rank is."""

from dataclasses import dataclass
from datetime import date

import numpy as np

from sportsrank.arrays import Bools, Floats, Ints
from sportsrank.names import find_name
from sportsrank.ranking.inference.bands import RankRange, bands, critical_values
from sportsrank.ranking.inference.comparisons import Comparisons, ranks_of
from sportsrank.ranking.inference.family import bonferroni
from sportsrank.ranking.inference.likely import likely_ranks, shift_islands
from sportsrank.ranking.inference.one_day import one_day
from sportsrank.ranking.inference.procedure import Side
from sportsrank.ranking.inference.tiers import tiers
from sportsrank.ranking.questions.question import Question
from sportsrank.ranking.ratings import Ratings
from sportsrank.ranking.scope.ranked_teams import names_of
from sportsrank.ranking.scope.staleness import staleness
from sportsrank.results.days import to_date
from sportsrank.results.table import Column, Table

RATING_FORMATS = {"rating": "+.2f", "rating_se": ".2f"}


@dataclass(frozen=True, eq=False, repr=False)
class Ranking(Table):
    """Teams from best to worst. Arrays are in the order of the rows."""

    as_of: date | None
    level: float
    band: RankRange
    """Holds for any one team that was chosen beforehand."""
    joint_band: RankRange
    """Holds for all teams at once."""
    proved_above: Bools
    """Whether the joint band proves each row's team to be above each column's."""
    strangers: tuple[tuple[str, ...], ...]
    """The groups that no chain of matches links. Empty where all teams are linked."""

    def is_above(self, team: str, rival: str) -> bool:
        """Whether that is proved, allowing for the pair having been picked out of the table."""
        names = self["team"]
        return bool(self.proved_above[tuple(find_name(n, names, "team") for n in (team, rival))])

    @property
    def tiers(self) -> tuple[tuple[str, ...], ...]:
        """Runs of teams, best first, within which none is proved to be above another."""
        names, tier = np.array(self["team"], object), np.array(self["tier"])
        return tuple(map(tuple, np.split(names, np.flatnonzero(np.diff(tier)) + 1)))


def power_ranking(inquiry: Question, level: float, *, joint: bool, side: Side) -> Ranking:
    days = np.array([float(inquiry.as_of)])
    ((teams, played),) = inquiry.field.on(days, inquiry.on(inquiry.as_of))
    ratings = inquiry.model.ratings(days, [teams], hindsight=False)
    today = one_day(ratings, 0)
    values = ratings.centred(0)
    ranks = ranks_of(values)
    order = np.argsort(ranks, kind="stable")
    errors, likely = _likely(inquiry, today, level)

    # The bootstrap allows for the number of comparisons, and each must also survive drift alone.
    drift_bar = 0 if inquiry.published else bonferroni(level, 2 if side == "both" else 1)
    comparisons = Comparisons(
        inquiry.compared(ratings) if inquiry.published else today,
        inquiry.procedure,
        inquiry.rng,
        lag=False,
        islands=inquiry.islands.comparable,
        drift_bar=drift_bar,
    )
    for_all = critical_values(comparisons, level, joint=True, side=side)
    for_one = np.minimum(critical_values(comparisons, level, joint=False, side=side), for_all)
    band, joint_band = (_sorted(bands(comparisons, c, side), order) for c in (for_one, for_all))
    lead = comparisons.leads(0).lead[np.ix_(order, order)]

    shown = joint_band if joint else band
    as_of = to_date(inquiry.as_of) if inquiry.results.is_dated else None
    columns: dict[str, Column] = {
        "rank": ranks[order],
        "team": names_of(inquiry.results, teams[order]),
        "rating": values[order],
        "rating_se": errors[order],
        "likely_best": likely.best[order],
        "likely_worst": likely.worst[order],
        "band_best": shown.best,
        "band_worst": shown.worst,
        "played": played[order],
        "tier": tiers(values[order], lead, for_all[0], level),
    }
    return Ranking(
        columns,
        as_of,
        level,
        band,
        joint_band,
        lead > for_all[0],
        inquiry.islands.groups(teams[order]),
        title=_title(inquiry, as_of, level, joint),
        notes=(
            *inquiry.islands.notes(teams[order]),
            *_too_early(band),
            *staleness(inquiry.results, inquiry.as_of),
        ),
        formats=RATING_FORMATS,
    )


def _likely(inquiry: Question, today: Ratings, level: float) -> tuple[Floats, RankRange]:
    """The standard errors and likely ranks of one day's ratings."""
    draws = inquiry.procedure.draws_for(len(today.teams[0]))
    errors = today.scale * next(today.errors.draw(inquiry.rng, draws, lag=True))
    island = inquiry.islands.comparable[today.teams[0]]
    if island.min() < island.max():
        errors = shift_islands(errors, island, inquiry.rng)
    return next(today.standard_errors()), likely_ranks(today.centred(0), errors, level)


def _title(inquiry: Question, as_of: date | None, level: float, joint: bool) -> str:
    league = f"{inquiry.results.league}: ranks" if inquiry.results.league else "Ranks"
    when = f" as of {as_of}" if as_of else ""
    together = " and bands that hold for all teams at once" if joint else ""
    return f"{league}{inquiry.field.description}{when}, with {100 * level:g}% ranges{together}"


def _sorted(ranks: RankRange, order: Ints) -> RankRange:
    return RankRange(ranks.best[order], ranks.worst[order])


def _too_early(band: RankRange) -> tuple[str, ...]:
    count = len(band.best)
    if count > 1 and (band.worst - band.best + 1 == count).all():
        return ("The results do not yet prove any team to be better than any other.",)
    return ()
