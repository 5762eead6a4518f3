"""A few plain lines on how a source was read."""

from collections.abc import Sequence

import numpy as np

from sportsrank.importing.tables.layouts import Header
from sportsrank.importing.tables.sheet import quoted
from sportsrank.names import list_names
from sportsrank.results.codes import DecidedBy, Stage, Status
from sportsrank.results.history import LINE_UP, History

_MOST_LISTED = 6
_ENDINGS: dict[int, str] = {
    DecidedBy.OVERTIME: "in overtime",
    DecidedBy.SHOOTOUT: "in a shoot-out",
    DecidedBy.RETIREMENT: "by retirement",
    DecidedBy.WALKOVER: "by walkover",
    DecidedBy.DISQUALIFICATION: "by disqualification",
}


def describe_columns(header: Header) -> list[str]:
    def shown(at: int) -> str:
        return quoted(header.cells[at]) if header.cells[at] else f"#{at + 1}"

    in_order = sorted(header.positions.items(), key=lambda each: each[1])
    said = {role: shown(at) for role, at in in_order}
    if header.our_name:
        said["home"] = f"always {header.our_name}"
    roles = [f"{header.file_role(role)} is {text}" for role, text in said.items()]
    used = set(header.positions.values())
    others = [at for at, cell in enumerate(header.cells) if cell or header.index < 0]
    ignored = list_names([shown(at) for at in others if at not in used], most=_MOST_LISTED)
    return [f"Columns: {', '.join(roles)}.", *[f"Ignored: {ignored}."] * bool(ignored)]


def describe_matches(history: History) -> list[str]:
    if not len(history):
        teams = {each.team for each in history.memberships}
        groups = sorted({each.group for each in history.memberships} - {"", LINE_UP})
        in_groups = f", in {list_names(groups, most=_MOST_LISTED)}" if groups else ""
        return [f"Found: a list of {_counted(len(teams), 'team')}{in_groups}."] if teams else []
    counts = {
        "result": history.has_result.sum(),
        "fixture": history.is_fixture.sum(),
        "cancelled game": (history.status == Status.CANCELLED).sum(),
        "bye": len(history.byes or ()),
    }
    found = list_names([_counted(count, noun) for noun, count in counts.items() if count])
    playoffs = (history.stage == Stage.PLAYOFF).sum()
    guessed = " (from the dates)" if history.is_dated and not history.season_named.all() else ""
    entrants = _counted(len(history.teams), history.configuration.settings().entrant)
    if sides := len(history.lineups):
        entrants = f"{_counted(len(history.teams) - sides, 'player')} in {sides:,} line-ups"
    of_playoffs = _counted(playoffs, "playoff game") if playoffs else "no playoffs"
    labels = f"{_listed('Season', history.seasons)}{guessed}."
    if any(history.competitions):
        labels += (
            f" {_listed('Competition', [n or 'one with no name' for n in history.competitions])}."
        )
    return [f"Found: {found} among {entrants}, with {of_playoffs}.", labels, _in_words(history)]


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * int(count != 1)}"


def _listed(noun: str, names: Sequence[str]) -> str:
    return f"{noun}{'s' * (len(names) > 1)}: {list_names(names, most=_MOST_LISTED)}"


def _in_words(history: History) -> str:
    """The file's first match that has a winner, since that shows best how it was read."""
    at = np.lexsort((history.id, ~history.has_result, ~np.isin(history.outcome, (0, 1))))[0]
    sides = [history.teams[history.home[at]], history.teams[history.away[at]]]
    scores = [history.home_score[at], history.away_score[at]]
    outcome, place = history.outcome[at], "at home"
    if outcome == 0:
        sides, scores, place = sides[::-1], scores[::-1], "away"
    verb = "to play" if np.isnan(outcome) else "drew with" if outcome == 0.5 else "beat"
    if history.decided_by[at] == DecidedBy.DOUBLE_FORFEIT:
        verb = "forfeited, as did"
    words = [
        f"{sides[0]} {verb} {sides[1]}",
        "" if np.isnan(scores[0]) else "{:g}-{:g}".format(*scores),
        _ENDINGS.get(int(history.decided_by[at]), ""),
        "on neutral ground" if history.neutral[at] else place,
    ]
    day = history.date[at].item()
    when = f", on {day.day} {day:%B %Y}" if day else ""
    return f"Row {history.id[at]}: {' '.join(filter(None, words))}{when}."
