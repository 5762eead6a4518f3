"""Loads files of results into a league."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from sqlalchemy import select

from sportsrank.domain.league import League
from sportsrank.domain.match import Superseded
from sportsrank.errors import SportsrankError, UnknownNameError, UsageError
from sportsrank.importing.changes.find import Changes, find_changes
from sportsrank.importing.changes.matching import STRAY_SEASON_DAYS, Intent
from sportsrank.importing.changes.notes import change_notes, listing
from sportsrank.importing.changes.roster import Roster
from sportsrank.importing.changes.rows import LeagueMatches, day_numbers, file_rows
from sportsrank.importing.changes.writing import write_changes
from sportsrank.importing.source_reader import read_sources
from sportsrank.importing.source_results import Reading, SkippedRow
from sportsrank.importing.tables.sources import Source
from sportsrank.names import list_names, name_key
from sportsrank.results.history import History
from sportsrank.results.table import Table
from sportsrank.settings.configuration import Configuration
from sportsrank.settings.presets import DEFAULT_SPORT, find_sport
from sportsrank.storage.store import Database, Store

_COUNTS = ("added", "updated", "unchanged", "skipped")
_EVERY_COLUMN = frozenset(History.__annotations__)


def load(
    store: Store | Database,
    sources: "Source | Iterable[Source] | History",
    *,
    league: str | None = None,
    sport: str | None = None,
    season: str | None = None,
    columns: Mapping[str, str] | None = None,
    date_format: str | None = None,
    encoding: str | None = None,
    intent: Intent = None,
    overwrite: bool = False,
    dry_run: bool = False,
) -> Table:
    """Add new matches, fill in and move fixtures, and correct results, all or nothing.

    ``store`` is an open Store, or a database to open. The table counts what happened to each
    file's rows, and its notes say what changed. ``intent`` settles whether rows like stored ones
    are new matches (``"append"``) or the same (``"update"``). ``overwrite`` lets the files undo
    what was done by hand.
    """
    if intent not in (None, "append", "update"):
        raise UsageError(f"intent cannot be {intent!r}. Choose append or update.")

    def run(store: Store) -> Table:
        found = _stored_league(store, league)
        if isinstance(sources, History):
            readings = [Reading(sources.league or "results", sources, _EVERY_COLUMN, True)]
            chosen = sport or (None if found else sources.configuration.sport)
        else:
            chosen = sport
            readings = _read(
                sources,
                found,
                sport,
                season=season,
                columns=columns,
                date_format=date_format,
                encoding=encoding,
            )
        # Only now, so that a slow download keeps no other writer waiting.
        store.lock()
        with store.session.begin_nested() as attempt:
            table = _load(store, readings, league, chosen, intent, overwrite)
            if dry_run:
                attempt.rollback()
                table = replace(table, notes=(*table.notes, "A dry run: nothing was stored."))
        store.session.expire_all()
        return table

    if isinstance(store, Store):
        return run(store)
    with Store(store) as opened:
        if dry_run:
            opened.discard()
        return run(opened)


def _stored_league(store: Store, name: str | None) -> League | None:
    if name is not None:
        return store.league_called(name)
    if not store.leagues():
        raise UsageError("Name the new league with --league.")
    return store.league()


def _read(
    sources: "Source | Iterable[Source]",
    league: League | None,
    sport: str | None,
    **options: Any,
) -> list[Reading]:
    configuration = league.configuration if league else Configuration()
    spans = league.season_spans() if league else {}
    return read_sources(
        sources,
        configuration=replace(configuration, sport=_sport(league, sport)),
        known_seasons={season.label: span for season, span in spans.items()},
        **options,
    )


def _sport(league: League | None, asked: str | None) -> str:
    current = league.sport if league else DEFAULT_SPORT
    try:
        sport = find_sport(asked or current)
    except UnknownNameError as error:
        raise UsageError(str(error)) from None
    if league and current not in (sport, DEFAULT_SPORT):
        raise SportsrankError(
            f"{league.name} is a {current} league, not {sport}. Leave out --sport, "
            f"or change it first with `config set sport {sport}`."
        )
    return sport


def _load(
    store: Store,
    readings: Sequence[Reading],
    name: str | None,
    sport: str | None,
    intent: Intent,
    overwrite: bool,
) -> Table:
    notes = []
    league = _stored_league(store, name)
    is_new = league is None
    if league is None:
        others = [other.name for other in store.leagues()]
        league = store.add_league(str(name), _sport(None, sport))
        beside = f", beside {list_names(others)}" if others else ""
        notes.append(f"{league.name} is a new league ({league.sport}){beside}.")
    elif _sport(league, sport) != league.sport:
        league.configure("sport", sport)
        notes.append(f"{league.name} is now a {league.sport} league.")

    loader = _Loader(store, league, intent, overwrite, list_added=not is_new)
    counts = []
    for reading in readings:
        count, remarks = loader.load(reading)
        counts.append(count)
        several = len(readings) > 1
        notes += (
            [f"{reading.name}:", *(f"  {r}" for r in remarks)] if several and remarks else remarks
        )
    totals = {name: [count[name] for count in counts] for name in _COUNTS}
    return Table({"file": [reading.name for reading in readings], **totals}, notes=tuple(notes))


class _Loader:
    """Loads files one after another, so that those which overlap double nothing."""

    def __init__(
        self, store: Store, league: League, intent: Intent, overwrite: bool, list_added: bool
    ) -> None:
        self._store, self._league = store, league
        self._intent, self._overwrite, self._list_added = intent, overwrite, list_added
        self._roster = Roster(store, league)

    def load(self, reading: Reading) -> tuple[dict[str, int], list[str]]:
        if reading.renamings:
            return self._load_former_names(reading)
        history = reading.history
        (home, away), team_notes = self._roster.identify(reading)
        spans = self._league.season_spans()
        labels = {season.id: season.label for season in spans}
        # A new season gets a provisional id, and is made only if some match ends up in it.
        known = {name_key(label): season_id for season_id, label in labels.items()}
        unused = max(labels, default=0) + 1
        ids = [known.get(name_key(label), unused + n) for n, label in enumerate(history.seasons)]
        new = {i: label for i, label in zip(ids, history.seasons, strict=True) if i >= unused}

        rows = file_rows(history, np.array(ids, np.int32)[history.season], home, away)
        alone = rows["home_id"] == rows["away_id"]
        skipped = [SkippedRow(row, "both names mean one team") for row in rows.index[alone]]
        skipped = sorted([*reading.skipped, *skipped], key=lambda each: each.row)
        near = [s.id for s, span in spans.items() if s.id in ids or _is_near(span, history)]
        stated = reading.stated - {"season"} | ({"season"} if reading.seasons_named else set())
        try:
            changes = find_changes(
                rows[~alone],
                LeagueMatches.read(self._store.session, near, list(labels)),
                stated=stated,
                superseded=self._superseded,
                intent=self._intent,
                overwrite=self._overwrite,
                double_headers=reading.shared_dates
                or self._league.configuration.settings().double_headers,
            )
        except SportsrankError as error:
            raise SportsrankError(f"{reading.name}: {error}") from None
        season_ids, season_notes = self._open_seasons(new, changes)
        write_changes(self._store, changes, season_ids)

        added = len(changes.added) + int(changes.restored.sum())
        updated, left_out = int(changes.updated.sum()), int(changes.stays_removed.sum())
        unchanged = int((~changes.before.removed).sum()) - updated
        counts = (added, updated, unchanged, len(skipped) + left_out)
        return dict(zip(_COUNTS, counts, strict=True)), [
            *reading.notes,
            *season_notes,
            *change_notes(changes, self._roster.names, labels | new, list_added=self._list_added),
            *listing("Skipped:", skipped, lambda each: f"row {each.row}: {each.reason}"),
            *team_notes,
            *self._roster.merges((home, away), changes.renamed),
        ]

    def _superseded(self) -> set[tuple[int, str]]:
        rows = self._store.session.execute(select(Superseded.match_id, Superseded.version))
        return {(row.match_id, row.version) for row in rows}

    def _load_former_names(self, reading: Reading) -> tuple[dict[str, int], list[str]]:
        league, added = self._league, 0
        matches_before = league.match_count
        for name in reading.renamings:
            try:
                team = league.team(name.current, create=True)
                added += team.add_former_name(name.former, name.since, name.until)
            except SportsrankError as error:
                raise SportsrankError(f"{reading.name}, row {name.row}: {error}") from None
        self._roster = Roster(self._store, league)
        notes = ["A list of former names: matches under them now go to the current teams."]
        if repeats := matches_before - league.match_count:
            notes.append(f"Matches that were stored under both names, and now once: {repeats:,}.")
        counts = (added, 0, len(reading.renamings) - added, 0)
        return dict(zip(_COUNTS, counts, strict=True)), notes

    def _open_seasons(
        self, new: Mapping[int, str], changes: Changes
    ) -> tuple[dict[int, int], list[str]]:
        starts: dict[Any, float] = {}
        for rows in (changes.listed, changes.added):
            starts |= rows.groupby("season_id")["date"].min().to_dict()
        seasons = {
            provisional: self._league.open_season(
                label, None if np.isnan(starts[provisional]) else int(starts[provisional])
            )
            for provisional, label in new.items()
            if provisional in starts
        }
        remarks = [season.remark for season in seasons.values() if season.remark]
        return {provisional: season.id for provisional, season in seasons.items()}, remarks


def _is_near(span: tuple[int, int] | tuple[None, None], history: History) -> bool:
    """Whether a season with those first and last days could hold any of these matches."""
    first, last = span
    if first is None or last is None or last - first < STRAY_SEASON_DAYS:
        return True
    days = day_numbers(history.date)
    return not ((days < first) | (days > last)).all()
