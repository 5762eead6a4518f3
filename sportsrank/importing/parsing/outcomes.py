"""Each row's scores, outcome and status, from whichever columns speak of them."""

import math
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sportsrank.arrays import Bools, Floats, Ints
from sportsrank.importing.parsing.scores import (
    SCORE,
    Score,
    forfeit,
    outcome_of,
    parse_number,
    parse_scores,
)
from sportsrank.importing.parsing.winners import is_blank_or_mark, named_outcomes, word_outcome
from sportsrank.importing.tables.layouts import HOME_AWAY, WINNER_LOSER, Header
from sportsrank.importing.tables.sheet import Sheet
from sportsrank.importing.tables.vocabulary import WordMeaning, says, words
from sportsrank.results.codes import DecidedBy, Status

RESULT_ROLES = ("home_score", "away_score", "score", "away_home_score", "result", "winner")
_TWO_NUMBERS = re.compile(r"[\d½] ?(?:[-‐-―−:xv]|to) ?[\d½]")
_STOPPED = (WordMeaning.RETIREMENT, WordMeaning.DISQUALIFICATION)
# Fewer scores than this that go against their winners are mistakes, not a convention.
_CONVENTION = 3
_DECIDED_BY = np.array([DecidedBy.__members__.get(mark.name, 0) for mark in WordMeaning], np.int8)


def read_outcomes(sheet: Sheet, header: Header, score_kind: str) -> dict[str, NDArray[Any]]:
    """The result columns of a History, with the side that is named first as the home side."""
    score = _scores(sheet)
    named = named_outcomes(sheet, header, score)
    if "home_score" not in sheet:
        _put_winner_first(score, named, header)
    _add_extra_time_and_shootout(sheet, score)
    first, second = score["first"], score["second"]

    marks = [score["mark"], *_marks(sheet)]
    mark = np.maximum.reduce(marks)
    how = np.maximum.reduce([_DECIDED_BY[each] for each in marks])
    # Whoever retires may be ahead.
    by_score = np.where(np.isin(mark, _STOPPED), np.nan, score["outcome"])
    outcome = np.where(np.isnan(named) | header.layout.scores_decide, by_score, named)
    mark[_played_after_all(mark, outcome, first + second, header)] = WordMeaning.PLAYED

    ordinary = (mark <= WordMeaning.OVERTIME) & ~score["in_sets"]
    # Totals of games can favour the loser, and an export may hold them under any sport.
    if score_kind == "goals" or (score_kind != "games" and not header.layout.is_export):
        _refuse_contradiction(sheet, ordinary, outcome, score)
    if score_kind == "goals" and not header.layout.is_export:
        how[ordinary & (first == second) & (outcome != 0.5)] = DecidedBy.SHOOTOUT
    _settle_the_rest(sheet, mark, outcome)

    unplayed = mark >= WordMeaning.SCHEDULED
    return {
        "home_score": np.where(unplayed, np.nan, first),
        "away_score": np.where(unplayed, np.nan, second),
        "outcome": np.where(unplayed, np.nan, outcome),
        "decided_by": np.where(unplayed, DecidedBy.REGULATION, how),
        "status": _statuses(mark, outcome, has_score=~np.isnan(first)),
    }


def _settle_the_rest(sheet: Sheet, mark: Ints, outcome: Floats) -> None:
    """A finished match with a blank for its winner is a draw, if it can be one."""
    if "winner" in sheet:
        can_be_drawn = np.isin(
            mark, (WordMeaning.PLAYED, WordMeaning.OVERTIME, WordMeaning.AWARDED)
        )
        outcome[np.isnan(outcome) & can_be_drawn] = 0.5
    undecided = np.isnan(outcome) & (mark > WordMeaning.NONE) & (mark < WordMeaning.SCHEDULED)
    undecided |= (mark == WordMeaning.SHOOTOUT) & (outcome == 0.5)
    sheet.refuse(
        undecided,
        "",
        "the match is over, but nothing says who won. Name them in a column 'winner'.",
    )


def _statuses(mark: Ints, outcome: Floats, has_score: Bools) -> Ints:
    return np.select(
        [
            mark == WordMeaning.CANCELLED,
            mark == WordMeaning.POSTPONED,
            (mark >= WordMeaning.SCHEDULED) | np.isnan(outcome),
            (mark >= WordMeaning.AWARDED) | ((mark == WordMeaning.DISQUALIFICATION) & ~has_score),
        ],
        [Status.CANCELLED, Status.POSTPONED, Status.SCHEDULED, Status.AWARDED],
        Status.PLAYED,
    )


def _played_after_all(mark: Ints, outcome: Floats, total: Floats, header: Header) -> Bools:
    """The rows whose result was filled in while their status was left as it stood."""
    waiting = np.isin(mark, (WordMeaning.SCHEDULED, WordMeaning.POSTPONED))
    # Some sites write 0-0 for every match that is still to come.
    zero_is_blank = not (waiting & np.isnan(total)).any()
    has_winner = ~np.isnan(outcome) & (header.shape is not WINNER_LOSER)
    played: Bools = waiting & ((total > 0) | (has_winner & ~((total == 0) & zero_is_blank)))
    return played


def _scores(sheet: Sheet) -> NDArray[Any]:
    if "home_score" not in sheet and "away_score" not in sheet:
        if "away_home_score" in sheet:
            score = sheet.parse_all("away_home_score", parse_scores)
            _turn(score, ~np.isnan(score["first"]))
            return score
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
    is_score = [
        (bool(_TWO_NUMBERS.search(text)) and math.isnan(word_outcome(text)))
        or forfeit(text) is not None
        for text in texts
    ]
    scores = np.array([Score(mark=words().mark(text)) for text in texts], dtype=SCORE)
    scores[is_score] = parse_scores([t for t, s in zip(texts, is_score, strict=True) if s])
    return scores


def _put_winner_first(score: NDArray[Any], named: Floats, header: Header) -> None:
    """Turn round the score cells that are not in the order of the sides."""
    if header.shape is WINNER_LOSER:
        turn = (score["outcome"] == 0) & ~score["in_sets"] & (score["mark"] <= WordMeaning.SHOOTOUT)
    else:
        # Some files always give the winner's score first, whichever side that is.
        turn = named == 0
        against = turn & (score["outcome"] == 1)
        is_convention = against.sum() >= _CONVENTION or score["in_sets"][against].any()
        if (score["outcome"] == 0).any() or not is_convention:
            return
    _turn(score, turn)


def _turn(score: NDArray[Any], rows: Bools) -> None:
    score["first"][rows], score["second"][rows] = score["second"][rows], score["first"][rows]
    score["outcome"][rows] = 1 - score["outcome"][rows]


def _add_extra_time_and_shootout(sheet: Sheet, score: NDArray[Any]) -> None:
    if "extra_time_score" in sheet:
        extra = sheet.parse_all("extra_time_score", parse_scores)
        extra["mark"] = WordMeaning.OVERTIME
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
        score["mark"][decided] = WordMeaning.SHOOTOUT


def _marks(sheet: Sheet) -> list[Ints]:
    def strictly(role: str) -> Ints:
        sheet.refuse(
            ~sheet[role].map(is_blank_or_mark),
            role,
            "{} is not a known word. Use played, scheduled, postponed, cancelled, awarded, "
            "overtime, shootout, retirement or walkover. "
            f"If the column is about something else, leave it out with --column {role}=.",
        )
        return sheet[role].map(words().mark, np.int8)

    def flag(role: str, mark: WordMeaning) -> Ints:
        def read(text: str) -> WordMeaning:
            is_set = says(words().yes, text) or (role == "overtime" and text in list("23456"))
            return mark if is_set else words().mark(text)

        return sheet[role].map(read, np.int8)

    marks = [strictly("status"), strictly("decided_by")]
    marks += [sheet[role].map(words().mark, np.int8) for role in ("note", "result")]
    marks += [flag("overtime", WordMeaning.OVERTIME), flag("shootout", WordMeaning.SHOOTOUT)]
    marks.append(
        sheet["played"].map(lambda text: says(words().no, text) * WordMeaning.SCHEDULED, np.int8)
    )
    # Only the status can say that a match with no score was played.
    return [
        marks[0],
        *(np.where(mark == WordMeaning.PLAYED, WordMeaning.NONE, mark) for mark in marks[1:]),
    ]


def _refuse_contradiction(sheet: Sheet, rows: Bools, outcome: Floats, score: NDArray[Any]) -> None:
    role = "winner" if "winner" in sheet else "result" if "result" in sheet else "home"
    sheet.refuse(
        rows & np.isin(score["outcome"], (0, 1)) & (outcome != score["outcome"]),
        role,
        "{} goes against the score. Correct one of them, or give the row the status 'awarded'."
        + (" To go by the scores alone, pass --column result=." if role == "result" else ""),
    )
