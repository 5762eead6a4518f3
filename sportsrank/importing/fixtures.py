"""Starts a league or a season from its teams alone."""

import io
import re
from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from itertools import count, islice
from numbers import Integral

import numpy as np

from sportsrank.arrays import Ints
from sportsrank.domain.league import League
from sportsrank.domain.text import clean_name
from sportsrank.errors import SportsrankError, UsageError
from sportsrank.importing.load import load
from sportsrank.importing.tables.layouts import PAIRS
from sportsrank.names import list_names, name_key, players_in, season_key
from sportsrank.results.calendar import infer_seasons
from sportsrank.results.days import DateLike, to_date, to_day
from sportsrank.results.export import encode
from sportsrank.results.round_robin import circle
from sportsrank.results.table import Table
from sportsrank.storage.store import Database, Store, opened

_MOST_FIXTURES = 100_000
_LONGEST_DAYS = 3653
_DATE = re.compile(r"\d{4}-\d\d?-\d\d?")


def fixtures(
    store: Store | Database,
    teams: Iterable[str],
    *,
    league: str,
    start: DateLike,
    every: int = 7,
    legs: int = 2,
    skip: Iterable[DateLike] = (),
    sport: str | None = None,
    season: str | None = None,
    competition: str | None = None,
) -> Table:
    """Store a round robin in which each pair meets ``legs`` times, with a round ``every`` few days.

    The table is a sheet with blank scores. It is stored as a load of that sheet, so a copy with
    results loads like any newer copy, and ``undo`` takes the fixtures back.
    """
    names = _checked_names(teams)
    rounds = _rounds(len(names), legs)
    skipped = {to_day(day) for day in ([skip] if isinstance(skip, str | date) else skip)}
    days = _match_days(to_day(start), every, len(rounds), skipped)
    with opened(store, "create") as database:
        database.lock()
        label = _season(database.league_called(league), season, competition or "", days)
        round_of = np.repeat(np.arange(len(rounds)), rounds.shape[1])
        home, away = np.array(names, object)[rounds.reshape(-1, 2).T]
        sheet = Table(
            {
                "date": [to_date(days[each]) for each in round_of],
                "round": round_of + 1,
                "home": home,
                "away": away,
                "home_score": [None] * len(home),
                "away_score": [None] * len(home),
                "season": [label] * len(home),
                **({"competition": [competition] * len(home)} if competition else {}),
            }
        )
        file = _as_file(sheet)
        with database.session.begin_nested():
            loaded = load(
                database,
                file,
                league=league,
                sport=sport,
                competition=competition or "",
                columns=_what_pairs_are(names),
            )
            if loaded["added"] != [len(sheet)]:
                raise SportsrankError(
                    "A name cannot be read as a team of its own, as with 'bye', 'TBD' or two "
                    f"names of one team. Choose another. {' '.join(loaded.notes)}"
                )
    first, last = to_date(days[0]), to_date(days[-1])
    when = f"{len(days):,} rounds, from {first} to {last}" if len(days) > 1 else f"on {first}"
    notes = [
        f"Stored {len(sheet):,} fixture{'s' * (len(sheet) > 1)} in {league} {label}: {when}.",
        *_byes(names, rounds),
    ]
    if unused := sorted(day for day in skipped if (day - days[0]) % every):
        listed = list_names([str(to_date(day)) for day in unused])
        notes.append(f"No round falls on {listed}, so there was nothing to skip.")
    return replace(sheet, notes=tuple(notes))


def _checked_names(teams: Iterable[str]) -> list[str]:
    names = [] if isinstance(teams, str) else [clean_name(team, "team") for team in teams]
    if len(names) < 2:
        raise UsageError("Give a list of at least two teams.")
    seen = set()
    for name in names:
        if _DATE.fullmatch(name):
            raise UsageError(f"{name} is a date, not a team. Write --skip before each date.")
        if name_key(name) in seen:
            raise UsageError(f"{name} is listed twice. Give each team a name of its own.")
        seen.add(name_key(name))
    return names


def _rounds(teams: int, legs: int) -> Ints:
    if not isinstance(legs, Integral) or legs < 1:
        raise UsageError(f"Legs must be a whole number, at least 1, not {legs}.")
    if (total := legs * teams * (teams - 1) // 2) > _MOST_FIXTURES:
        raise UsageError(
            f"That makes {total:,} fixtures, past the limit of {_MOST_FIXTURES:,}. "
            "Give fewer teams or legs."
        )
    first = circle(teams)
    # A return leg that began with the first round would put some at one venue three times running.
    back = np.roll(first, -1 if teams % 2 == 0 else 0, axis=0)[..., ::-1]
    return np.concatenate([back if leg % 2 else first for leg in range(legs)])


def _match_days(start: int, every: int, rounds: int, skipped: set[int]) -> list[int]:
    if not isinstance(every, Integral) or every < 1:
        raise UsageError(f"Every must be a whole number of days, at least 1, not {every}.")
    days = list(islice((day for day in count(start, every) if day not in skipped), rounds))
    if days[-1] - start > _LONGEST_DAYS:
        raise UsageError(
            f"{rounds:,} rounds, {every:,} days apart, would take over ten years. "
            "Give fewer teams or legs, or fewer days between rounds."
        )
    return days


def _season(league: League | None, label: str | None, competition: str, days: list[int]) -> str:
    """The season's label, unless that season has this competition already."""
    spans = league.season_spans() if league else {}
    if label is None:
        # A further division joins the season that is under way.
        known = {each.label: span for each, span in spans.items()} if competition else {}
        label = infer_seasons(days, known, year_round=False)[days[0]]
    for season in spans:
        has_it = name_key(competition) in map(name_key, season.competitions())
        if has_it and season_key(season.label) == season_key(label):
            raise SportsrankError(
                f"{season.league.name} already has matches in {season.label}. Name a new season "
                "with --season or another competition with --competition, or `undo` the fixtures."
            )
    return clean_name(label, "season")


def _what_pairs_are(names: list[str]) -> dict[str, str]:
    """The answer to the question that the sheet could raise, which the league then remembers."""
    if all("/" in name for name in names):
        return {PAIRS: "players"}
    return {PAIRS: "teams"} if any(len(players_in(name)) > 1 for name in names) else {}


def _as_file(sheet: Table) -> io.BytesIO:
    file = io.BytesIO(encode(sheet, ".csv"))
    file.name = "fixtures"
    return file


def _byes(names: list[str], rounds: Ints) -> list[str]:
    if len(names) % 2 == 0:
        return []
    resting = sum(range(len(names))) - rounds[: len(names)].sum(axis=(1, 2))
    order = ", ".join(names[team] for team in resting)
    return [f"One team has a bye in each round, in this order: {order}."]
