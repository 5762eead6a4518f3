"""A season's knockout rounds: who meets whom, and the results so far."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import NamedTuple

import numpy as np

from sportsrank.arrays import DEFAULT_SEED, Floats, Ints
from sportsrank.forecasting.knockout.rounds import Knockouts
from sportsrank.forecasting.season.schedule import due_dates
from sportsrank.reports.sections.outcomes import round_name
from sportsrank.reports.words import capitalised, plain, spelled
from sportsrank.results.bracket.engine import Bracket
from sportsrank.results.bracket.real_ties import RealTie
from sportsrank.results.bracket.seeding import records_so_far
from sportsrank.results.codes import DecidedBy
from sportsrank.results.season import SeasonSoFar
from sportsrank.settings.structure import RoundStage

# Enough for each way that lots can fall to show.
_TRIAL_RUNS = 64
_MOST_CANDIDATES = 2


class Side(NamedTuple):
    teams: tuple[str, ...]
    """The one that is there, the two that may be, or none where more may be."""
    seed: int | None = None
    score: str = ""
    """The match's score, that over the legs, or the matches won in a series."""
    has_won: bool = False


class Tie(NamedTuple):
    sides: tuple[Side, ...]
    part: str
    """The conference, where each has its own ties."""
    remark: str = ""
    """Such as the score of each leg."""
    next_date: date | None = None
    last_date: date | None = None
    """That of its latest result."""

    @property
    def winner(self) -> Side | None:
        return next((side for side in self.sides if side.has_won), None)

    @property
    def loser(self) -> Side | None:
        return self.sides[self.sides[0].has_won] if self.winner else None


class Round(NamedTuple):
    label: str
    length: str
    """Such as "best of seven". Empty for one match."""
    ties: list[Tie]


def bracket_rounds(
    season: SeasonSoFar, knockouts: Knockouts, seeds: Mapping[str, int | None]
) -> list[Round]:
    """Those in which a side is known. Until the table is complete, they are as if it ended now,
    and there are none while lots would decide who meets whom.
    """
    layout, trial = knockouts.layout, knockouts.trial
    if trial is None:
        rng = np.random.default_rng(DEFAULT_SEED)
        trial = Bracket(layout).try_out(records_so_far(season, _TRIAL_RUNS, rng), _TRIAL_RUNS, rng)
    rounds: list[Round] = []
    for step, played in zip(layout.knockout_steps, trial.rounds, strict=True):
        stage = step.stage
        assert isinstance(stage, RoundStage)
        real = {frozenset(tie.teams): tie for tie in knockouts.bracket.real.get(stage.name, ())}
        winners, ties = trial.places[step.outputs[0]], []
        for at, pair in enumerate(_candidates(played.sides)):
            sides = [Side(tuple(layout.names[team] for team in each)) for each in pair]
            sides = [
                side._replace(seed=seeds[side.teams[0]]) if len(side.teams) == 1 else side
                for side in sides
            ]
            tie = Tie(tuple(sides), _part(season, stage, int(played.sides[0, at, 0])))
            if found := real.get(frozenset(pair[0] + pair[1])):
                teams = pair[0] + pair[1]
                won = [(winners == team).any(axis=0).all() for team in teams]
                tie = _with_results(tie, stage, found, teams, played.standing[:, at, 0], won)
            ties.append(tie)
        if (
            knockouts.trial is None
            and not rounds
            and any(len(side.teams) != 1 for tie in ties for side in tie.sides)
        ):
            return []
        needed = 1 if rounds else _MOST_CANDIDATES
        if any(0 < len(side.teams) <= needed for tie in ties for side in tie.sides):
            rounds.append(Round(capitalised(round_name(stage)), _length(stage), ties))
    return rounds


def _candidates(sides: Ints) -> list[list[list[int]]]:
    """For both sides of each tie, the few teams that can be there, from the runs of a trial."""
    found = []
    for at, (one, other) in enumerate(sides[:, :, 0].T.tolist()):
        if ((sides == one) & (sides[::-1] == other)).any(axis=(0, 1)).all():
            found.append([[one], [other]])
            continue
        pair = [np.unique(each).tolist() for each in sides[:, at]]
        if both := {*pair[0]} & {*pair[1]}:
            # Which is the higher side depends on who gets there.
            sure = [team for team in both if (sides[:, at] == team).any(axis=0).all()]
            pair = [sure, sorted({*pair[0], *pair[1]} - {*sure}) if sure else []]
        found.append([each if len(each) <= _MOST_CANDIDATES else [] for each in pair])
    return found


def _with_results(
    tie: Tie,
    stage: RoundStage,
    real: RealTie,
    teams: Sequence[int],
    standing: Floats,
    won: Sequence[bool],
) -> Tie:
    matches = real.matches
    results, due = (
        matches.select(matches.has_result),
        due_dates(matches)[matches.is_fixture].tolist(),
    )
    tie = tie._replace(next_date=due[0] if due and not any(won) else None)
    if not len(results):
        return tie
    scores = np.array([results.home_score, results.away_score])
    scores = np.where(real.sides[0, matches.has_result] == teams[0], scores, scores[::-1])
    has_scores, remarks = not np.isnan(scores).any(), []
    shown = scores[:, -1] if len(stage.venues) == 1 else standing
    totals = ["" if np.isnan(total) else plain(total) for total in shown]
    if has_scores and (stage.aggregate or len(stage.venues) == 1 < len(results)):
        listed = ", ".join(f"{plain(one)}–{plain(other)}" for one, other in scores.T)
        what = "Legs" if stage.aggregate else "Matches"
        if len(results) > 1 or not any(won):
            remarks.append("After the first leg." if len(results) == 1 else f"{what}: {listed}.")
    # Two scores that are level, or a missing match, do not show why one side went on.
    if any(won) and has_scores and shown[won.index(True)] <= shown[won.index(False)]:
        by_shootout = results.decided_by[-1] == DecidedBy.SHOOTOUT
        winner = tie.sides[won.index(True)].teams[0]
        remarks.append(f"{winner} {'won the shoot-out' if by_shootout else 'went through'}.")
    sides = zip(tie.sides, totals, won, strict=True)
    return tie._replace(
        sides=tuple(side._replace(score=total, has_won=bool(wins)) for side, total, wins in sides),
        remark=" ".join(remarks),
        last_date=results.date[-1].item(),
    )


def _part(season: SeasonSoFar, stage: RoundStage, team: int) -> str:
    if stage.per == "league":
        return ""
    groups = season.conferences if stage.per == "conference" else season.divisions
    return str(list(season.groups)[groups[team]])


def _length(stage: RoundStage) -> str:
    count = len(stage.venues)
    if count == 1:
        return ""
    return f"over {spelled(count)} legs" if stage.aggregate else f"best of {spelled(count)}"
