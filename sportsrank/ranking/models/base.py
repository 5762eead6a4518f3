"""Model: what every model offers, and the calibration that they share."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import ClassVar

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.errors import NotEnoughDataError
from sportsrank.ranking.inference.procedure import Procedure
from sportsrank.ranking.models.chances.link import Link, Links, fit_links
from sportsrank.ranking.models.chances.pairings import Gaps, Pairings
from sportsrank.ranking.models.chances.totals import UsualTotals
from sportsrank.ranking.models.inputs.margins import margins, usual_scorelines
from sportsrank.ranking.posterior.strengths import LeagueDrift, LearnedPosterior
from sportsrank.ranking.ratings import Posterior, Ratings
from sportsrank.results.history import History

# To bound its cost, the link is learned from between this many and twice as many latest matches.
_LINK_MATCHES = 8_000


class Model(ABC):
    """A subclass gives strengths in its own units; this class learns what they are in log-odds.

    A model sees all of the history that it is given, so give it ``history.until(day)``. With
    ``static``, every match counts alike whenever it was played.
    """

    tunable: ClassVar[Mapping[str, tuple[float, float]]] = {}
    """The positive settings that ``tune`` may change, each with its range."""
    kernel_section: ClassVar[str | None] = None
    """The section of the settings with its ``kernel`` and ``bandwidth``, if it has them."""
    procedure: ClassVar[Procedure] = Procedure()
    """How its bands and tests of rank are computed, unless a question's options say otherwise."""
    rates_players: ClassVar[bool] = False
    """Whether it can rate the players of doubles, whose sides change from match to match."""
    serves_earlier_days: ClassVar[bool] = True
    """Whether the models of earlier days are to take their ratings and forecasts from it."""

    def __init__(self, history: History, *, static: bool = False) -> None:
        if not len(history.played):
            raise NotEnoughDataError("No match has been played yet, so there is nothing to rate.")
        self.history = history
        self.matches = history.played
        self.settings = history.configuration.settings()
        self.static = static
        self._drift = LeagueDrift(history, static=static)
        self._links: dict[int, Links] = {}
        self._checked: dict[int, tuple[Pairings, Gaps, Floats]] = {}

    @abstractmethod
    def strengths(self, days: Floats, teams: Sequence[Ints], *, hindsight: bool) -> Ratings:
        """:meth:`ratings`, in the model's own units."""

    @abstractmethod
    def gaps(self, pairings: Pairings) -> Gaps:
        """Home strength less away strength, from the results up to each pairing's ``known``."""

    def past_gaps(self, rows: Ints) -> tuple[Pairings, Gaps]:
        """Those rows of ``matches`` as weekly pairings, and their :meth:`gaps`.

        A model that has already computed them on its way through the matches overrides this.
        """
        past = Pairings.weekly(self.matches, rows)
        return past, self.gaps(past) if len(rows) else Gaps(np.zeros(0), np.zeros(0))

    @property
    def expected_scale(self) -> float:
        """Log-odds for each of the model's units, before any forecast has been checked."""
        return 1.0

    def ratings(self, days: Floats, teams: Sequence[Ints], *, hindsight: bool) -> Ratings:
        """The strengths of ``teams[t]`` at the end of ``days[t]``, which ascend.

        With ``hindsight`` all matches inform each day, and otherwise only those up to it.
        """
        scale = self.link(int(self.matches.day[-1])).scale
        strengths = self.strengths(days, teams, hindsight=hindsight)
        posterior = self.posterior(days, teams, hindsight=hindsight)
        return replace(strengths, scale=float(scale), posterior=posterior)

    def posterior(
        self, days: Floats, teams: Sequence[Ints], *, hindsight: bool
    ) -> Posterior | None:
        """Where those teams' true strengths may lie. It does not depend on a model's settings."""
        return LearnedPosterior(self._drift, days, teams, hindsight=hindsight)

    def compared(self, ratings: Ratings) -> Ratings:
        """This model's ratings, on the scale whose differences bands and tests of rank compare."""
        return ratings

    def asymptotic_curves(
        self, days: Floats, teams: Sequence[Ints]
    ) -> tuple[Floats, Floats] | None:
        """For ``p_values="normal"``, estimates and the reciprocals of their standard errors.

        Both hold each day's teams in turn. A model with no theory of its own for them gives None,
        and the tests then use its ratings and the spread of their draws.
        """
        return None

    def predict(self, pairings: Pairings) -> Floats:
        """Rows of the chances of a home win, a draw and an away win.

        Forecasts, backtests, reports and simulated matches all take their chances from here.
        """
        gaps = self.gaps(pairings)
        return self.links(pairings.known).chances(pairings, gaps)

    def expected_totals(self, pairings: Pairings) -> Floats:
        """The two sides' scores added together, as expected if they were equally strong.

        With :meth:`predict` this gives the chance of each scoreline. A model that tracks how much
        each team scores overrides it.
        """
        return self._totals.of(pairings) if len(self.scored) else np.full(len(pairings), np.nan)

    @cached_property
    def scored(self) -> History:
        """The matches whose scores show how the league's usually end."""
        return usual_scorelines(self.matches)

    @cached_property
    def _totals(self) -> UsualTotals:
        return UsualTotals(self.scored)

    def link(self, day: int) -> Link:
        """Scale, home advantage, rest and draws, as the results up to that day show them."""
        return self.links(np.array([day]))[0]

    def links(self, known: Ints) -> Links:
        """:meth:`link` for each of several ascending days."""
        if (day := int(known[0])) != known[-1]:
            return self._links_on(known)
        if day not in self._links:
            self._links[day] = self._links_on(known[:1])
        return self._links[day].take(np.zeros(len(known), int))

    def _links_on(self, known: Ints) -> Links:
        seen = np.searchsorted(self.matches.day, known, "right")
        first_rows = np.maximum(seen // _LINK_MATCHES - 1, 0) * _LINK_MATCHES
        parts = [self._fit_links(row, known[first_rows == row]) for row in np.unique(first_rows)]
        return Links(
            np.concatenate([part.coefficients for part in parts]),
            np.concatenate([part.draw for part in parts]),
            np.concatenate([part.usual_best_of for part in parts]),
        )

    def _fit_links(self, first_row: int, known: Ints) -> Links:
        past, gaps, outcome = self._checked_forecasts(first_row)
        seen = slice(np.searchsorted(past.day, known[-1], "right"))
        past, gaps, outcome = past.take(seen), Gaps(*(each[seen] for each in gaps)), outcome[seen]
        days = self.matches.day
        first_day = self.matches.select(slice(np.searchsorted(days, days[0], "right")))
        by_outcomes = bool(np.isnan(margins(first_day)).all())
        link, scale = self.settings.link, self.expected_scale
        return fit_links(past, gaps, outcome, known, link, scale, by_outcomes=by_outcomes)

    def _checked_forecasts(self, first_row: int) -> tuple[Pairings, Gaps, Floats]:
        """The forecasts and outcomes for every link that learns from that row's day onwards."""
        if first_row not in self._checked:
            days = self.matches.day
            stop = min(first_row + 2 * _LINK_MATCHES, len(days))
            rows = np.arange(np.searchsorted(days, days[first_row]), stop)
            # Questions about one week after another go to and fro between two of these at most.
            self._checked = dict(list(self._checked.items())[-1:])
            self._checked[first_row] = *self.past_gaps(rows), self.matches.outcome[rows]
        return self._checked[first_row]
