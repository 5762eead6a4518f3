"""Checks what is drawn or handed on: the ends of each chart's lines, the card and the CSV."""

import csv
import re
from datetime import timedelta

from tests.reports.truth.claims.standings import written_record
from tests.reports.truth.claims.strength import span
from tests.reports.truth.claims.titles import prize_of
from tests.reports.truth.patterns import Shown

_CARD_ROWS = 10


def chart(at, description):
    """From what a screen reader hears: "Scale. Ash: 14% on 8 Dec, then 60% on 22 Jan."."""
    if description.startswith("How often forecasts came true"):
        return
    described = re.sub(r"^(Rating of (.+), looking back):", r"\1. \2:", description)
    scale, *lines = described.removesuffix(".").split(". ")
    assert lines
    for name, ends in (line.split(": ") for line in lines):
        for shown, written in (end.split(" on ") for end in ends.split(", then ")):
            days = [at.day - timedelta(back) for back in range(380)]
            truths = (_drawn(at, scale, name, day) for day in days if Shown(written) == day)
            assert Shown(shown) in truths, f"{scale}: {name} was not {shown} on {written}"


def _drawn(at, scale, name, day):
    then = at.on(day)
    if scale.startswith("Rating of"):
        options = {"season": at.season, "competition": at.competition}
        rows = at.commands.ask("history", at.day, **options)
        return next(row["rating"] for row in rows if (row["team"], row["date"]) == (name, day))
    if scale.startswith("Rating"):
        # A competition's line keeps to its present teams, also in an earlier season.
        among = tuple(at.ranks) if at.competition and at.kind == "week" else None
        # In `rank`, the state-space model solves a league's first day exactly, and not in turn.
        is_first_day = at.kind == "week" and len({match.day for match in then.played}) == 1
        if not (among or is_first_day):
            return then.ranks.get(name, {}).get("rating")
        rows = at.commands.ask("history", at.day, at=(day, at.day), among=among, hindsight=False)
        return next(
            (row["rating"] for row in rows if (row["team"], row["date"]) == (name, day)), None
        )
    if name == "By strength":
        return then.ranks[at.team]["rank"]
    if (
        name
        == f"In {(at.team and at.tables and at.table_of(at.team).part_of(at.team)) or 'the table'}"
    ):
        return then.table_of(at.team).place(at.team)
    table = then.table_of(name)
    if scale.startswith("Chance of"):
        return then.chances(table, prize_of(table, scale))[name]
    assert at.counts_in(scale.removesuffix(" above an average pace"))
    played = {team: counts["played"] for team, counts in table.records.items()}
    return table.points[name] - played[name] * sum(table.points.values()) / sum(played.values())


def card(at, figure):
    """Gives its headline."""
    (axes,) = figure.axes
    lines = {}
    for label in axes.texts:
        lines.setdefault(round(label.get_position()[1]), []).append(Shown(label.get_text()))
    _, (written,), heads, *_ = (lines[height] for height in sorted(lines))
    letters = next((head for head in heads if head.startswith("W–")), "")
    teams = list(at.ranks)[: min(at.shown(len(at.ranks)), _CARD_ROWS)]
    rows = [line for _, line in sorted(lines.items()) if len(line) > 4 and line is not heads]
    for team, (rank, *_, name, record, rating, likely) in zip(teams, rows, strict=True):
        row = at.ranks[team]
        is_new = at.kind == "preview" and not any(team in match.players for match in at.played)
        assert (rank, name, rating, likely) == (
            row["rank"],
            "* " * is_new + team,
            row["rating"],
            span(row, "likely"),
        )
        assert at.kind == "preview" or record == written_record(at.record(team), letters)
    last = max(len(teams), *(at.ranks[team]["likely_worst"] for team in teams))
    assert last in [head for head in heads if head[:1].isdigit()], "the scale cuts a range short"
    return str(written)


def spreadsheet(at, path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["team"] for row in rows] == list(at.bands)
    for row in rows:
        counts = at.record(team := row["team"])
        truth = at.bands[team] | {"move": at.moves.get(team), "won": counts["W"]}
        truth |= {"drawn": counts["D"], "lost": counts["L"] + counts["O"]}
        for column, value in truth.items():
            assert Shown(row[column]) == value or abs(float(row[column]) - value) < 1e-9, column
