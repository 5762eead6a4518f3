"""``state-space``: each team's level and form drift at random, and matches are noisy readings."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property
from typing import ClassVar

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.ranking.models.base import Model
from sportsrank.ranking.models.pairings import Gaps, Pairings
from sportsrank.ranking.models.schedule import Careers
from sportsrank.ranking.models.state_space.bank import Trust, stretches
from sportsrank.ranking.models.state_space.chains import Chains
from sportsrank.ranking.models.state_space.dynamics import Dynamics, Records, Timeline
from sportsrank.ranking.models.state_space.errors import StateSpaceErrors
from sportsrank.ranking.models.state_space.evidence import tabulate
from sportsrank.ranking.models.state_space.filter import ANSWER, QUESTION, Filter
from sportsrank.ranking.models.state_space.periods import Periods
from sportsrank.ranking.models.state_space.seats import NOBODY
from sportsrank.ranking.ratings import Ratings

_DISPERSION_PRIOR_MATCHES = 30


class StateSpace(Model):
    tunable: ClassVar[Mapping[str, tuple[float, float]]] = {
        "state_space.spread": (0.1, 4),
        "state_space.half_life": (200, 100_000),
        "state_space.form_half_life": (7, 2000),
        "state_space.margin_weight": (0.2, 3),
    }

    def strengths(self, days: Floats, teams: Sequence[Ints], *, hindsight: bool) -> Ratings:
        counts = [len(each) for each in teams]
        moments = self._timeline(days)
        questions = np.empty(sum(counts), QUESTION)
        questions["known"] = np.repeat(np.floor(days), counts)
        questions["home"], questions["away"] = np.concatenate(teams), NOBODY
        for key in ("clock", "season"):
            questions[key] = np.repeat(moments[key], counts)
        stops = np.cumsum(counts).tolist()

        def by_day(values: Floats) -> list[Floats]:
            return [values[stop - count : stop] for count, stop in zip(counts, stops, strict=True)]

        def independent_variances() -> list[Floats]:
            variances = self._chains.variances(questions, hindsight=hindsight)
            size = np.repeat(counts, counts)
            return by_day(self._dispersion * variances * (1 - 1 / size) ** 1.5)

        values = self._chains.means(questions) if hindsight else self._answer(questions)["gap"]
        errors = StateSpaceErrors(
            teams,
            lambda: Periods(self._chains, days, moments, teams, hindsight),
            independent_variances,
            self._dispersion,
            hindsight=hindsight,
        )
        return Ratings(days, teams, by_day(values), errors)

    def gaps(self, pairings: Pairings) -> Gaps:
        answers = self._answer(self._questions(pairings))
        return Gaps(answers["gap"], answers["variance"])

    def past_gaps(self, past: Pairings, rows: Ints) -> Gaps:
        answers = self._mix([each[rows] for each in self._weekly_answers], past.known)
        return Gaps(answers["gap"], answers["variance"])

    def _questions(self, pairings: Pairings) -> Records:
        questions = np.empty(len(pairings), QUESTION)
        questions["known"] = pairings.known
        questions["home"], questions["away"] = pairings.home, pairings.away
        moments = self._timeline(pairings.day)
        questions["clock"], questions["season"] = moments["clock"], moments["season"]
        return questions

    def _answer(self, questions: Records) -> Records:
        self._weekly_answers
        return self._mix([each.answer(questions) for each in self._filters], questions["known"])

    def _mix(self, answers: Sequence[Records], known: Ints) -> Records:
        if len(answers) == 1:
            return answers[0]
        mixed = np.zeros(len(known), ANSWER)
        shares, slopes = self._trust.shares(known)
        for share, slope, each in zip(shares.T, slopes.T, answers, strict=True):
            mixed["gap"] += share * slope * each["gap"]
            mixed["variance"] += share * slope**2 * each["variance"]
            mixed["goals"] += share * each["goals"]
        return mixed

    @cached_property
    def _timeline(self) -> Timeline:
        return Timeline(self.history, Careers(self.matches), static=self.static)

    @cached_property
    def _weekly(self) -> Pairings:
        return Pairings.weekly(self.matches, np.arange(len(self.matches)))

    @cached_property
    def _tables(self) -> tuple[Records, Records]:
        return tabulate(self.matches, self._weekly, self._timeline)

    def _dynamics(self, stretch: float) -> Dynamics:
        return Dynamics.of(self.settings.state_space, stretch, static=self.static)

    @cached_property
    def _filters(self) -> list[Filter]:
        size = len(self.history.teams)
        return [
            Filter(*self._tables, size, self.settings, self._dynamics(stretch))
            for stretch in stretches(self.settings.state_space.filters)
        ]

    @cached_property
    def _weekly_answers(self) -> list[Records]:
        questions = self._questions(self._weekly)
        last = questions[-1:].copy()
        last["known"] = self.matches.day[-1]
        questions = np.concatenate((questions, last))
        return [each.answer(questions)[:-1] for each in self._filters]

    @property
    def _middle(self) -> Filter:
        self._weekly_answers
        return self._filters[len(self._filters) // 2]

    @cached_property
    def _trust(self) -> Trust:
        forecasts = np.array([each["gap"] for each in self._weekly_answers])
        return Trust(forecasts, self._middle.sites, self._tables[1])

    @cached_property
    def _dispersion(self) -> float:
        misfit = self._middle.sites["misfit"]
        return float(misfit.sum() + _DISPERSION_PRIOR_MATCHES) / (
            len(misfit) + _DISPERSION_PRIOR_MATCHES
        )

    @cached_property
    def _chains(self) -> Chains:
        middle, size = self._middle, len(self.history.teams)
        dynamics = self._dynamics(self._trust.stretch)
        return Chains(*self._tables, middle.sites, middle.newcomer, size, dynamics)
