"""Each row's scores, outcome and status, from whichever columns speak of them."""

import math
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sportsrank.arrays import Bools, Floats, Ints
from sportsrank.importing.layouts import HOME_AWAY, WINNER_LOSER, Header
from sportsrank.importing.scores import SCORE, Score, outcome_of, parse_number, parse_scores
from sportsrank.importing.sheet import CellError, Sheet
from sportsrank.importing.vocabulary import Mark, is_missing, says, words
from sportsrank.names import name_key
from sportsrank.results.codes import DecidedBy, Status

RESULT_ROLES = ("home_score", "away_score", "score", "result", "winner")
_TWO_NUMBERS = re.compile(r"[\d½] ?(?:[-‐-―−:x]|to) ?[\d½]|^[+-]\W?[+-]$")
_DECIDED_BY = np.array([DecidedBy.__members__.get(mark.name, 0) for mark in Mark], np.int8)


def read_outcomes(sheet: Sheet, header: Header, score_kind: str) -> dict[str, NDArray[Any]]:
    """The result columns of a History, with the side that is named first as the home side."""
    score = _scores(sheet)
    named = _named_outcome(sheet, header, score)
    if "home_score" not in sheet:
        _put_winner_first(score, named, header)
    _add_extra_time_and_shootout(sheet, score)
    first, second = score["first"], score["second"]

    marks = [score["mark"], *_marks(sheet)]
    mark = np.maximum.reduce(marks)
    how = np.maximum.reduce([_DECIDED_BY[each] for each in marks])
    stopped = np.isin(mark, (Mark.RETIREMENT, Mark.DISQUALIFICATION))
    outcome = np.where(np.isnan(named), np.where(stopped, np.nan, score["outcome"]), named)
    if header.layout.scores_decide:
        outcome = score["outcome"].copy()
    mark[_played_after_all(mark, outcome, first + second, header)] = Mark.PLAYED
    unplayed = mark >= Mark.SCHEDULED

    ordinary = (mark <= Mark.OVERTIME) & ~score["in_sets"]
    is_export = "status" in sheet and "decided_by" in sheet
    if score_kind != "games" and not (is_export and score_kind != "goals"):
        _refuse_contradiction(sheet, ordinary, outcome, score)
    if score_kind == "goals" and not is_export:
        how[ordinary & (first == second) & (outcome != 0.5)] = DecidedBy.SHOOTOUT

    undecided = np.isnan(outcome) & ~unplayed & (mark > Mark.NONE)
    if "winner" in sheet:
        drawn = undecided & np.isin(mark, (Mark.PLAYED, Mark.OVERTIME, Mark.AWARDED))
        outcome[drawn] = 0.5
        undecided &= ~drawn
    undecided |= (mark == Mark.SHOOTOUT) & (outcome == 0.5) & ("status" not in sheet)
    sheet.refuse(
        undecided, "", "the match is over, but nothing says who won. Add a column 'winner'."
    )

    status = np.select(
        [
            mark == Mark.CANCELLED,
            mark == Mark.POSTPONED,
            unplayed | np.isnan(outcome),
            (mark >= Mark.AWARDED) | ((mark == Mark.DISQUALIFICATION) & np.isnan(first)),
        ],
        [Status.CANCELLED, Status.POSTPONED, Status.SCHEDULED, Status.AWARDED],
        Status.PLAYED,
    )
    return {
        "home_score": np.where(unplayed, np.nan, first),
        "away_score": np.where(unplayed, np.nan, second),
        "outcome": np.where(unplayed, np.nan, outcome),
        "decided_by": np.where(unplayed, DecidedBy.REGULATION, how),
        "status": status,
    }


def _played_after_all(mark: Ints, outcome: Floats, total: Floats, header: Header) -> Bools:
    """The rows whose result was filled in while their status was left as it stood."""
    waiting = np.isin(mark, (Mark.SCHEDULED, Mark.POSTPONED))
    # Some sites write 0-0 for every match that is still to come.
    zero_is_blank = not (waiting & np.isnan(total)).any()
    has_winner = ~np.isnan(outcome) & (header.shape is not WINNER_LOSER)
    played: Bools = waiting & ((total > 0) | (has_winner & ~((total == 0) & zero_is_blank)))
    return played


def _scores(sheet: Sheet) -> NDArray[Any]:
    if "home_score" not in sheet and "away_score" not in sheet:
        if "score" in sheet:
            return sheet.parse_all("score", parse_scores)
        return sheet.parse_all("result", _scores_among_words)
    score, other = (sheet.parse(role, parse_number, SCORE) for role in HOME_AWAY.scores)
    score["second"] = other["first"]
    score["mark"] = np.maximum(score["mark"], other["mark"])
    for role, ours, theirs in zip(
        HOME_AWAY.scores, ("first", "second"), ("second", "first"), strict=True
    ):
        mend = "Give both, or neither." if role in sheet else f"Pass --column {role}=HEADER."
        lone = np.isnan(score[ours]) & ~np.isnan(score[theirs])
        sheet.refuse(lone, role, f"only one side has a score. {mend}")
    score["outcome"] = outcome_of(score["first"], score["second"])
    return score


def _scores_among_words(texts: Sequence[str]) -> NDArray[Any]:
    """A column headed "result" may hold scores, or words for who won, or both."""
    is_score = [bool(_TWO_NUMBERS.search(t)) and math.isnan(_word_outcome(t)) for t in texts]
    scores = np.array([Score(mark=words().mark(text)) for text in texts], dtype=SCORE)
    scores[is_score] = parse_scores([t for t, s in zip(texts, is_score, strict=True) if s])
    return scores


def _word_outcome(text: str) -> float:
    result = words().result
    if says(result.won, text) or says(result.home, text):
        return 1.0
    if says(result.lost, text) or says(result.away, text):
        return 0.0
    return 0.5 if says(result.drawn, text) else math.nan


def _named_outcome(sheet: Sheet, header: Header, score: NDArray[Any]) -> Floats:
    """The outcome where a column names the winner, or says it in a word."""
    if header.shape is WINNER_LOSER:
        drawn = sheet["result"].map(_word_outcome, float) == 0.5
        return np.where(drawn, 0.5, 1.0)
    outcome = np.full(len(sheet), np.nan)
    for role in filter(sheet.__contains__, ("result", "winner")):
        said = _said(sheet, role)
        understood = ~np.isnan(said) | sheet[role].map(_is_blank_or_mark)
        if role == "result":
            # Beside scores, a number may be the margin or the points won.
            is_number = sheet[role].map(lambda text: text[:1].isdigit())
            said[is_number & ~np.isnan(score["first"])] = np.nan
            understood |= ~np.isnan(score["outcome"])
        sheet.refuse(~understood, role, "{} is neither of the two sides, nor a draw.")
        outcome = np.where(np.isnan(said), outcome, said)
    return outcome


def _said(sheet: Sheet, role: str) -> Floats:
    """The outcomes in a column of winners' names, or of codes such as H, D and A."""
    column = sheet[role]
    by_word: Floats = column.map(_word_outcome, float)
    if "2" in column.values:
        # Beside 1 and 2, a 0 is a draw, not a defeat.
        by_word[column.map("0".__eq__)] = 0.5
    by_name = np.full(len(sheet), np.nan)
    numbers: dict[str, int] = {"": 0}
    name = column.keyed(name_key, numbers)
    for side in (*(HOME_AWAY.ids if role == "winner" else ()), *HOME_AWAY.sides):
        by_name[(sheet[side].keyed(name_key, numbers) == name) & (name > 0)] = "home" in side
    # Teams may be called A and D, so the whole column decides what those mean.
    only_codes = (~np.isnan(by_word) | column.map(_is_blank_or_mark)).all()
    names_nobody = (np.isin(by_word, (0, 1)) & np.isnan(by_name)).any()
    if only_codes and (role == "result" or names_nobody):
        return by_word
    return np.where(np.isnan(by_name), by_word, by_name)


def _is_blank_or_mark(text: str) -> bool:
    return is_missing(text) or bool(words().mark(text))


def _put_winner_first(score: NDArray[Any], named: Floats, header: Header) -> None:
    """Turn round the score cells that are not in the order of the sides."""
    if header.shape is WINNER_LOSER:
        turn = (score["outcome"] == 0) & ~score["in_sets"] & (score["mark"] <= Mark.SHOOTOUT)
    else:
        # Some files always give the winner's score first, whichever side that is.
        turn = named == 0
        if (score["outcome"] == 0).any() or not (score["outcome"][turn] == 1).any():
            return
    score["first"][turn], score["second"][turn] = score["second"][turn], score["first"][turn]
    score["outcome"][turn] = 1 - score["outcome"][turn]


def _add_extra_time_and_shootout(sheet: Sheet, score: NDArray[Any]) -> None:
    if "extra_time_score" in sheet:
        extra = sheet.parse_all("extra_time_score", parse_scores)
        extra["mark"] = Mark.OVERTIME
        played = ~np.isnan(extra["first"])
        score[played] = extra[played]
    if "shootout_score" in sheet:
        kicks = sheet.parse_all("shootout_score", _scores_among_words)["outcome"]
    elif "home_shootout" in sheet:
        roles = ("home_shootout", "away_shootout")
        kicks = outcome_of(*(sheet.parse(role, parse_number, SCORE)["first"] for role in roles))
    else:
        return
    decisive = np.isin(kicks, (0, 1))
    decided = decisive & (score["outcome"] == 0.5)
    # "Penalties" that are mostly in matches with a winner are fouls, as in hockey.
    if 2 * decided.sum() >= decisive.sum():
        score["outcome"][decided] = kicks[decided]
        score["mark"][decided] = Mark.SHOOTOUT


def _marks(sheet: Sheet) -> list[Ints]:
    def strictly(text: str) -> Mark:
        if not _is_blank_or_mark(text):
            raise CellError(
                text,
                "is not a known word. Use played, scheduled, postponed, cancelled, awarded, "
                "overtime, shootout, retirement or walkover. "
                "If the column is about something else, pass --column status= to leave it out.",
            )
        return words().mark(text)

    def flag(role: str, mark: Mark) -> Ints:
        def read(text: str) -> Mark:
            is_set = says(words().yes, text) or (role == "overtime" and text in list("23456"))
            return mark if is_set else words().mark(text)

        return sheet[role].map(read, np.int8)

    marks = [sheet.parse(role, strictly, np.int8) for role in ("status", "decided_by")]
    marks += [sheet[role].map(words().mark, np.int8) for role in ("note", "result")]
    marks += [flag("overtime", Mark.OVERTIME), flag("shootout", Mark.SHOOTOUT)]
    # Only the status can say that a match with no score was played.
    return [marks[0], *(np.where(mark == Mark.PLAYED, Mark.NONE, mark) for mark in marks[1:])]


def _refuse_contradiction(sheet: Sheet, rows: Bools, outcome: Floats, score: NDArray[Any]) -> None:
    role = "winner" if "winner" in sheet else "result" if "result" in sheet else "home"
    sheet.refuse(
        rows & np.isin(score["outcome"], (0, 1)) & (outcome != score["outcome"]),
        role,
        "{} goes against the score. Correct one of them, or give the row the status 'awarded'.",
    )
