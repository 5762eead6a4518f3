"""The news of knockout rounds that no structure describes."""

import re
from collections.abc import Sequence
from datetime import date

from sportsrank.reports.sections.played_rounds import PlayedRound, PlayedTie
from sportsrank.reports.stories import sentences
from sportsrank.reports.stories.grammar import Story, Win
from sportsrank.reports.stories.state_of_play import StateOfPlay
from sportsrank.reports.words import plain
from sportsrank.results.codes import DecidedBy

_MOST_TOLD = 8
_PLAIN_ROUND = re.compile(r"finals?$|^(qualifying, |play-in )?round (of )?\d+$", re.IGNORECASE)


def latest_round(
    state: StateOfPlay, name: str, rounds: Sequence[PlayedRound], since: date | None = None
) -> Story | None:
    """The final, or else the last round. Only results after ``since`` count."""

    def is_new(tie: PlayedTie) -> bool:
        return since is None or (tie.matches[-1].date or date.min) > since

    # The match for third place may come after the final.
    last = next((each for each in rounds[-2:] if each.final and is_new(each.final)), rounds[-1])
    ties = [*filter(is_new, last.ties)]
    story = _told(state, name, last, ties) if ties else None
    return story._replace(label=sentences.FINAL) if story and last.final else story


def _told(
    state: StateOfPlay, name: str, last: PlayedRound, ties: Sequence[PlayedTie]
) -> Story | None:
    """Who went through, or where that is not known, the match of the strongest sides."""
    race = next((each for each in state.races if each.name == name), None)
    if (final := last.final) and final.winner and final.is_sure:
        # After a league's table, playoffs may as well be for promotion.
        prize = "playoffs" if race and not race.table.has_groups else "title"
        return sentences.title_in_the_final(_win(state, final), name, prize)
    if race is None and not _PLAIN_ROUND.search(last.name):
        return None  # The first weeks of an open field look like a cup's.
    stage = _stage(last, name, is_cup=race is None)
    won = [_win(state, tie) for tie in ties if tie.winner and tie.is_sure]
    if 0 < len(won) <= _MOST_TOLD and _PLAIN_ROUND.search(last.name):
        return sentences.ties_won(won, f"get through {stage}", "")
    rows = state.power.by_team
    tie = min(ties, key=lambda at: max(rows[t].rank if t in rows else len(rows) for t in at.teams))
    match = tie.matches[-1].winner_first
    if match.is_awarded:
        return None
    if tie.kind == "legs" and tie.winner:
        return sentences.knockout_match(_win(state, tie), stage)
    if tie.kind == "legs":
        stage = f"the {'first' if len(tie.matches) == 1 else 'second'} leg of {stage}"
    story = sentences.knockout_match(state.win(match), stage, is_draw=match.home_share == 0.5)
    if tie.kind == "series":
        return sentences.in_series(story, tie.total(match.home), tie.total(match.away))
    return story


def _stage(round_: PlayedRound, competition: str, *, is_cup: bool) -> str:
    """Such as "the playoff semi-finals", or "round 2 of the Clausura playoffs"."""
    whole = " ".join(filter(None, ("the", competition, "playoffs")))
    if not _PLAIN_ROUND.search(round_.name) or (round_.final and round_.final.kind == "series"):
        return whole
    name = round_.name.lower().replace(", ", " ")
    if re.search(r"round \d", name):
        return name if is_cup else f"{name} of {whole}"
    return f"the {name}" if is_cup else f"{whole.removesuffix('s')} {name}"


def _win(state: StateOfPlay, tie: PlayedTie) -> Win:
    last = tie.matches[-1]
    win = state.win(last if last.home == tie.winner else last.reversed())
    own, other = tie.total(tie.winner), tie.total(win.loser)
    if not tie.kind:
        return (
            win if own >= other or last.winner_first.home == tie.winner else win._replace(score="")
        )
    score = f"{plain(own)}–{plain(other)}" + " on aggregate" * (tie.kind == "legs")
    if own <= other:
        how = "in a shoot-out" if last.decided_by == DecidedBy.SHOOTOUT else "on a tie-break"
        score = f"{how} after {score}" * (own == other)
    return win._replace(score=score)
