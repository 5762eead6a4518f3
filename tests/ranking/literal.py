"""The procedure of "Tests on Dynamic Ranking" as it is written, one team at a time.

It shares no code with sportsrank's, so that it can be the oracle for it.
"""

import numpy as np


class Literal:
    def __init__(self, history, bandwidth=0.1):
        self.size, self.bandwidth = len(history.teams), bandwidth
        self.home, self.away, self.outcome = history.home, history.away, history.outcome
        self.clock = np.empty(len(history))
        for season in range(len(history.seasons)):
            days = history.day[history.season == season]
            elapsed = (days - days.min()) / (days.max() - days.min())
            self.clock[history.season == season] = (season + elapsed) / len(history.seasons)

    def estimate(self, time):
        """π, and for each team the term that each match adds to the error in its π."""
        home, away = self.home, self.away
        weight = np.exp(-(((self.clock - time) / self.bandwidth) ** 2) / 2)
        wins = np.zeros((self.size, self.size))
        np.add.at(wins, (home, away), weight * self.outcome)
        np.add.at(wins, (away, home), weight * (1 - self.outcome))
        total = wins + wins.T
        met = total > 0
        moves = np.divide(wins.T, total, out=np.zeros_like(wins), where=met) / (2 * self.size)
        moves += np.diag(1 - moves.sum(axis=1))
        eigenvalues, vectors = np.linalg.eig(moves.T)
        scores = vectors[:, eigenvalues.real.argmax()].real
        scores /= scores.sum()

        losing = (met * scores / (scores[:, None] + scores)).sum(axis=1)
        both = scores[home] + scores[away]
        surprise = both * (self.outcome - scores[home] / both) * weight / total[home, away]
        terms = np.zeros((self.size, len(home)))
        terms[home, np.arange(len(home))] = surprise / losing[home]
        terms[away, np.arange(len(home))] = -surprise / losing[away]
        return scores, terms

    def maxima(self, team, estimates, rng, draws, *, signed, one_sided=False):
        """Draws of V, V†, U or U†, with constant γ."""
        multipliers = rng.standard_normal((len(self.home), draws))
        largest = np.full(draws, -np.inf)
        for scores, terms in estimates:
            rivals = np.delete(np.arange(self.size), team)
            errors = (terms[team] - terms[rivals]) @ multipliers
            signs = np.sign(scores[team] - scores[rivals])[:, None]
            if one_sided:
                errors = np.where((signs > 0) | (not signed), errors, -np.inf)
            else:
                errors = signs * errors if signed else np.abs(errors)
            largest = np.maximum(largest, errors.max(axis=0))
        return largest

    def bands(self, times, rng, draws=1000, *, signed=True):
        """The best and worst rank at 95%, by team, time and end."""
        estimates = [self.estimate(time) for time in times]
        scores = np.array([each for each, _ in estimates])
        bands = []
        for team in range(self.size):
            critical = np.quantile(self.maxima(team, estimates, rng, draws, signed=signed), 0.95)
            leads = scores[:, [team]] - scores
            above, below = (leads < -critical).sum(axis=1), (leads > critical).sum(axis=1)
            bands.append(np.column_stack((1 + above, self.size - below)))
        return np.array(bands)

    def top_k(self, team, top, times, rng, draws=1000, *, signed=True):
        estimates = [self.estimate(time) for time in times]
        lead = min(scores[team] - np.sort(scores)[::-1][top] for scores, _ in estimates)
        maxima = self.maxima(team, estimates, rng, draws, signed=signed, one_sided=True)
        return 1.0 if lead <= 0 else np.mean(maxima >= lead)
