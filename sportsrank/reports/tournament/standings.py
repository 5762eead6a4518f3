"""The rows and columns of a tournament's table: places, records, and the figures that order it."""

from collections import defaultdict
from collections.abc import Callable
from itertools import pairwise
from statistics import fmean
from typing import Any, NamedTuple

from sportsrank.reports.words import estimate, plain, signed
from sportsrank.results.wording import record_counts
from sportsrank.tournament.event.ledger import Ledger
from sportsrank.tournament.event.messages import TIEBREAKERS
from sportsrank.tournament.event.status import Standing
from sportsrank.tournament.event.verdicts import SURE, UNEARNED, UNLIKELY, Verdict

MEANINGS = {
    Verdict.PROVED: "has done enough to earn a place under the guarantee.",
    Verdict.LIKELY_IN: f"holds a place now, and is at least {SURE:.0%} likely to deserve it.",
    Verdict.IN_DOUBT: "the results so far do not settle it either way.",
    Verdict.LIKELY_OUT: f"holds no place now, and is at most {UNLIKELY:.0%} likely to deserve one.",
    Verdict.INSIDE: "would be selected if play stopped now.",
    Verdict.LEVEL: "results alone would not decide it if play stopped now.",
}


class Figure(NamedTuple):
    column: str
    heading: str
    meaning: str
    write: Callable[[float], str]


def figures(standing: Standing) -> list[Figure]:
    """The columns that order the table, the weightiest first."""
    rows = list(standing.table)

    def share(column: str) -> Callable[[float], str]:
        """With a decimal, if whole percentages would make neighbours look level."""
        values = [row[column] for row in rows if row.get(column) is not None]
        close = any(abs(a - b) > 1e-9 and f"{a:.0%}" == f"{b:.0%}" for a, b in pairwise(values))
        return f"{{:.{int(close)}%}}".format

    def net(value: float) -> str:
        return signed(value, 0)

    every = [
        Figure("points", "Pts", "", plain),
        Figure("buchholz", "Opp.", "the opponents’ points, added up.", plain),
        Figure("net", "+/−", "wins less losses.", net),
        Figure("opponents_net", "Opp.", "the opponents’ wins less losses, added up.", net),
        Figure("tests_won", "Tests", "the share of its own tests won.", share("tests_won")),
        Figure("score", "Score", "", share("score")),
    ]
    found = [figure for figure in every if figure.column in standing.criteria]
    if "score" in standing.criteria:
        meaning = "the average score of the opponents met. Higher means harder matches."
        found.insert(0, Figure("opponents", "Opp.", meaning, estimate))
    return found


def table_rows(standing: Standing, ledger: Ledger, letters: list[str]) -> list[dict[str, Any]]:
    """The status's rows, with what the page adds to each."""
    rows, names = list(standing.table), ledger.names
    scores, met = {row["entrant"]: row["score"] for row in rows}, defaultdict(list)
    for match in ledger.results:
        for side, other in ((match.home, match.away), (match.away, match.home)):
            if (score := scores[names[other]]) is not None:
                met[names[side]].append(score)
    place, is_level_with_last = None, False
    for row, verdict in zip(rows, standing.verdicts, strict=True):
        step, lost = row["tiebreaker"], row["played"] - row["won"] - row["drawn"]
        place = place if is_level_with_last else row["rank"]
        is_shared, is_level_with_last = is_level_with_last or step in UNEARNED, step in UNEARNED
        remarks = ["Had a bye"] if row.get("byes") else []
        if step and step not in UNEARNED:
            remarks.append(f"Ahead of {rows[row['rank']]['entrant']} {TIEBREAKERS[step]}")
        row |= {
            "verdict": verdict,
            "place": f"{place}{'=' * is_shared}" if place else "",
            "record": "–".join(map(str, record_counts(letters, row["won"], row["drawn"], lost, 0))),
            "is_level_with_next": step in UNEARNED,
            "remarks": remarks,
            "opponents": fmean(met[row["entrant"]]) if met[row["entrant"]] else None,
        }
    return rows
