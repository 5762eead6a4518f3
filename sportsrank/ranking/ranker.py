"""Ranker: ranks, rating histories and tests, for one history of results under one model."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, Unpack

import numpy as np

from sportsrank.arrays import DEFAULT_SEED, Seed
from sportsrank.errors import NotEnoughDataError, UsageError
from sportsrank.names import find_name, list_names
from sportsrank.ranking.inference.procedure import (
    DEFAULT_LEVEL,
    Method,
    PValues,
    Side,
)
from sportsrank.ranking.models.base import Model
from sportsrank.ranking.models.earlier import EarlierModel
from sportsrank.ranking.models.registry import MODELS, model_class, model_for
from sportsrank.ranking.questions.power_ranking import (
    LikelyRanks,
    Ranking,
    likely_ranking,
    power_ranking,
)
from sportsrank.ranking.questions.question import Options, PeriodOptions, Question
from sportsrank.ranking.questions.rank_tests import RankTests
from sportsrank.ranking.questions.rating_history import BandOptions, rating_history
from sportsrank.ranking.questions.rating_scale import Anchor, RatingScale, ScaleName
from sportsrank.ranking.questions.verdict import Verdict
from sportsrank.ranking.questions.without_hindsight import tuning_days
from sportsrank.ranking.scope.period import Period, When
from sportsrank.ranking.scope.ranked_teams import RankedTeams, find_teams
from sportsrank.results.days import DateLike, to_date
from sportsrank.results.history import History
from sportsrank.results.reshaping import season_alone
from sportsrank.results.table import Table

_MODELS_KEPT = 4
# This is enough that a p-value near 0.05 seldom crosses it with the seed.
_RANK_TEST_DRAWS = 4000


class Ranker:
    """Answers questions about a History. The options replace the league's own settings.

    ``bandwidth`` is the days over which a match's weight halves, or for ``krc-paper`` the paper's
    h on the season clock. Every question also takes the keywords of :class:`Options`, and those
    about a period take :class:`PeriodOptions`.
    """

    def __init__(
        self,
        history: History,
        *,
        sport: str | None = None,
        model: str | None = None,
        bandwidth: float | None = None,
        kernel: str | None = None,
    ) -> None:
        if not isinstance(history, History):
            raise UsageError("A Ranker takes a History. Make one with read_results(source).")
        if sport is not None:
            history = history.with_sport(sport)
        if model is not None:
            names = list(MODELS)
            history = history.with_settings({"model": names[find_name(model, names, "model")]})
        self.model_name = model_for(history)
        self.results = history.with_settings(_kernel_settings(self.model_name, bandwidth, kernel))
        """The history, with the options applied to its settings."""
        self._models: dict[tuple[int, bool], Model] = {}
        self._latest_day: int | None = None
        self._alone: dict[int, Ranker] = {}

    def __repr__(self) -> str:
        return f"<Ranker with {self.model_name} of {self.results!r}>"

    def model(self, as_of: DateLike | None = None, static: bool = False) -> Model:
        """The model of the results up to that day. Results with no dates are always static.

        Once a day has been asked about, the models of earlier days share its work.
        """
        key = (self._day(as_of), static or not self.results.is_dated)
        model = self._models.pop(key, None) or self._new_model(*key)
        self._models = dict([*self._models.items(), (key, model)][-_MODELS_KEPT:])
        return model

    def season_alone(self, season: str) -> "Ranker":
        """The Ranker that this would be if no other season had been loaded."""
        index = self.results.find_season(season)
        if len(self.results.seasons) == 1:
            return self
        if index not in self._alone:
            self._alone = {index: Ranker(season_alone(self.results, index), model=self.model_name)}
        return self._alone[index]

    def rank(
        self,
        as_of: DateLike | None = None,
        *,
        season: str | None = None,
        season_only: bool = False,
        level: float = DEFAULT_LEVEL,
        joint: bool = False,
        side: Side = "both",
        scale: ScaleName = "log-odds",
        anchor: Anchor | None = None,
        **options: Unpack[Options],
    ) -> Ranking:
        """The active teams from best to worst, from the results up to ``as_of`` only.

        The likely rank is right at that ``level`` on average over teams. The band holds for any
        one team whatever the true strengths are, or with ``joint`` for all teams at once. With a
        ``season``, the day is that of its last result. With ``season_only`` nothing carries over
        from earlier seasons: the ranking is the one that the day's season gives if loaded alone.

        ``scale="elo"`` gives ratings in Elo points. ``anchor`` is the average rating, a team to put
        at 0, or a team and its rating. With a team, standard errors are of the gaps from it.
        """
        ranker, basis = self, ""
        if season_only:
            label = season or self.results.seasons[self.results.season_at(self._day(as_of))]
            ranker = self.season_alone(label)
            basis = f", on {ranker.results.seasons[0]} alone"
        if season is not None:
            as_of = to_date(ranker._with_period(as_of=as_of, season=season)[1].last)
        question = ranker._question(as_of, season, **options).for_band(level, side)
        shown_on = RatingScale.of(question, scale, anchor)
        ranking = power_ranking(question, level, shown_on, joint=joint, side=side)
        return replace(ranking, title=ranking.title + basis)

    def likely_ranks(
        self,
        as_of: DateLike | None = None,
        *,
        level: float = DEFAULT_LEVEL,
        **options: Unpack[Options],
    ) -> LikelyRanks:
        """:meth:`rank` without its bands and tiers, which are most of a large league's work."""
        question = self._question(as_of, None, **options).for_band(level, "both")
        return likely_ranking(question, level, RatingScale.of(question, "log-odds", None))[0]

    def history(
        self,
        team: str | Iterable[str] | None = None,
        *,
        hindsight: bool = True,
        bands: bool = False,
        level: float = DEFAULT_LEVEL,
        joint: bool = False,
        side: Side = "both",
        **options: Unpack[PeriodOptions],
    ) -> Table:
        """Ranks and ratings of one team, several or all: each week, or ``at`` some times.

        With ``hindsight`` all results up to ``as_of`` inform every row, and otherwise each is
        as :meth:`rank` gave it on its date. ``bands`` hold over the whole period. ``rating_se`` is
        computed when it is first read, so ratings alone are cheap.
        """
        question, period = self._with_period(**options)
        question = question.for_band(level, side)
        shown = find_teams(self.results, () if team is None else team)
        band_options = BandOptions(level, joint, side) if bands or joint else None
        model_on = None if hindsight else partial(self.model, static=question.model.static)
        return rating_history(question, period, shown, band_options, model_on)

    def test_variation(
        self, *, p_values: PValues = "bootstrap", **options: Unpack[PeriodOptions]
    ) -> Table:
        """Which teams changed in strength against the league's mean, by default in all seasons.

        ``varies`` keeps the share of false discoveries to 5% (Benjamini and Yekutieli).
        """
        from sportsrank.ranking.questions.strength_tests import variation

        return variation(*self._with_period(**options), p_values)

    def test_equality(
        self,
        team: str,
        rival: str,
        *,
        p_values: PValues = "bootstrap",
        **options: Unpack[PeriodOptions],
    ) -> Verdict:
        """A small p-value shows that the two differed at some time, by default in all seasons."""
        from sportsrank.ranking.questions.strength_tests import equality

        return equality(*self._with_period(**_both_ranked(options)), (team, rival), p_values)

    def test_top_k(self, team: str, top: int, **options: Unpack[PeriodOptions]) -> Verdict:
        """A small p-value shows that the team was in the top so many throughout the period."""
        return self._rank_tests(options).top_k(team, top)

    def test_top_k_all(self, top: int, **options: Unpack[PeriodOptions]) -> Table:
        """:meth:`test_top_k` for every team. ``proven`` holds for all of them at once (Holm)."""
        return self._rank_tests(options).top_k_all(top)

    def test_above(self, team: str, rival: str, **options: Unpack[PeriodOptions]) -> Verdict:
        """A small p-value shows that the team was better than its rival throughout the period."""
        return self._rank_tests(_both_ranked(options)).above(team, rival)

    def test_between(
        self, team: str, best: int, worst: int, **options: Unpack[PeriodOptions]
    ) -> Verdict:
        """A small p-value shows that the team's rank stayed from ``best`` to ``worst``."""
        return self._rank_tests(options).between(team, best, worst)

    def test_property(
        self,
        team: str,
        holds: Callable[[Mapping[str, int]], bool],
        **options: Unpack[PeriodOptions],
    ) -> Verdict:
        """A small p-value shows that ``holds(ranks)`` was true throughout the period.

        ``ranks`` maps names to ranks. Only this team's place is treated as uncertain, so the
        property must be about that, as in ``ranks["A"] <= 4 and ranks["A"] < ranks["B"]``.
        """
        return self._rank_tests(options).custom(team, holds)

    def _new_model(self, day: int, static: bool) -> Model:
        known = self.results.until(to_date(day))
        if not len(known.played) and len(self.results.played):
            raise NotEnoughDataError(
                f"No match had been played by {to_date(day)}. "
                f"The first was on {to_date(self.results.played.day[0])}."
            )
        model = model_class(self.model_name)(known, static=static)
        # One day's matches alone are rated as a static league's are.
        if static or not model.serves_earlier_days or not np.ptp(model.matches.day[[0, -1]]):
            return model
        self._latest_day = max(day, self._latest_day or day)
        untuned_until = (each - 1 for each in tuning_days(self.results) if each > day)
        later = min([self._latest_day, *untuned_until])
        return model if later == day else EarlierModel(model, day, self.model(to_date(later)))

    def _rank_tests(self, options: PeriodOptions) -> RankTests:
        if options.get("draws") is None:
            options = {**options, "draws": _RANK_TEST_DRAWS}
        return RankTests(*self._with_period(**options))

    def _with_period(
        self,
        *,
        as_of: DateLike | None = None,
        at: When | Iterable[When] | None = None,
        season: str | None = None,
        start: When | None = None,
        end: When | None = None,
        **options: Unpack[Options],
    ) -> tuple[Question, Period]:
        question = self._question(as_of, season, **options)
        matches = question.model.matches
        return question, Period(matches, question.as_of, at=at, season=season, start=start, end=end)

    def _question(
        self,
        as_of: DateLike | None,
        season: str | None,
        *,
        among: Iterable[str] | None = None,
        competition: str | None = None,
        group: str | None = None,
        min_played: int | None = None,
        inactive: bool = False,
        static: bool = False,
        method: Method = "dris",
        step_down: bool | None = None,
        draws: int | None = None,
        seed: Seed = DEFAULT_SEED,
    ) -> Question:
        given = _not_none(method=method, step_down=step_down, draws=draws)
        procedure = replace(model_class(self.model_name).procedure, **given)
        model = self.model(as_of, static)
        ranked = RankedTeams(
            model.history, among, group, min_played, competition, season, inactive=inactive
        )
        return Question(model, self._day(as_of), ranked, procedure, np.random.default_rng(seed))

    def _day(self, as_of: DateLike | None) -> int:
        return self.results.as_of_day(as_of if self.results.is_dated else None)


def _not_none(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def _kernel_settings(model: str, bandwidth: float | None, kernel: str | None) -> dict[str, Any]:
    if not (given := _not_none(bandwidth=bandwidth, kernel=kernel)):
        return {}
    if (section := model_class(model).kernel_section) is None:
        others = list_names([name for name in MODELS if model_class(name).kernel_section])
        raise UsageError(f"{model} has no {' or '.join(given)}: only {others} do.")
    if bandwidth is not None and not 0 < bandwidth < math.inf:
        raise UsageError(f"bandwidth must be a positive number, not {bandwidth}.")
    return {f"{section}.{key}": value for key, value in given.items()}


def _both_ranked(options: PeriodOptions) -> PeriodOptions:
    """Compare two named teams however seldom they play, unless ``min_played`` is given."""
    return {**options, "min_played": options.get("min_played") or 0}
