"""Tournaments in a Store, which resume exactly and feed their results to a league."""

import datetime
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, fields
from operator import attrgetter
from typing import Any

import numpy as np
from sqlalchemy import delete, func, insert, select, update

from sportsrank.domain.league import League
from sportsrank.domain.match import Match
from sportsrank.domain.tournament import Entrant, Tournament, TournamentMatch
from sportsrank.errors import SportsrankError
from sportsrank.names import find_name
from sportsrank.results.days import DateLike
from sportsrank.results.table import Table
from sportsrank.storage.store import Store
from sportsrank.tournament.event.ledger import Entry, Ledger, LedgerMatch
from sportsrank.tournament.rules import TournamentRules
from sportsrank.tournament.scheduler import TournamentScheduler

_MATCH_FIELDS = tuple(each.name for each in fields(LedgerMatch))
_COUNTERS = ("seed", "last_serial", "last_number", "last_round", "ended", "lapse")
_as_row = attrgetter(*_MATCH_FIELDS)


def save_tournament(
    store: Store, name: str, scheduler: TournamentScheduler, league: str | None = None
) -> None:
    """Store a new tournament. A ``league`` seeds it with ratings, and receives its results."""
    store.lock()
    tournament = Tournament(name=name)
    if store.session.scalar(select(Tournament).filter_by(key=tournament.key)):
        raise SportsrankError(f"There is already a tournament {name!r}. Choose another name.")
    tournament.league = None if league is None else store.league(league)
    _seed_from_league(tournament, scheduler)
    _save(store, tournament, scheduler.ledger, {}, None)


def load_tournament(store: Store, name: str) -> TournamentScheduler:
    """A stored tournament to look at. Changes to it are not kept."""
    return TournamentScheduler.resume(_read_ledger(find_tournament(store, name)))


@contextmanager
def open_tournament(
    store: Store, name: str, date: DateLike | None = None
) -> Iterator[TournamentScheduler]:
    """A stored tournament to run, which is saved when the block ends without an error.

    Its league gets the new results as played on ``date``, by default today.
    """
    store.lock()
    tournament = find_tournament(store, name)
    ledger = _read_ledger(tournament)
    stored, names = {match.serial: _as_row(match) for match in _all_matches(ledger)}, ledger.names
    scheduler = TournamentScheduler.resume(ledger)
    yield scheduler
    if ledger.names != names:
        _seed_from_league(tournament, scheduler)
    _save(store, tournament, ledger, stored, date)


def remove_tournament(store: Store, name: str) -> None:
    """Delete a tournament. Its league keeps the results."""
    store.lock()
    store.session.delete(find_tournament(store, name))
    store.session.flush()


def list_tournaments(store: Store) -> Table:
    tournaments = store.session.scalars(select(Tournament).order_by(Tournament.id)).all()
    owner = TournamentMatch.tournament_id
    results = select(owner, func.count(TournamentMatch.outcome)).group_by(owner)
    played = {key: count for key, count in store.session.execute(results)}  # noqa: C416
    return Table(
        {
            "tournament": [each.name for each in tournaments],
            "policy": [each.policy for each in tournaments],
            "entrants": [sum(not e.withdrawn for e in each.entrants) for each in tournaments],
            "top": [each.top for each in tournaments],
            "played": [played.get(each.id, 0) for each in tournaments],
            "league": [each.league and each.league.name for each in tournaments],
        }
    )


def find_tournament(store: Store, name: str) -> Tournament:
    tournaments = store.session.scalars(select(Tournament)).all()
    return tournaments[find_name(name, [each.name for each in tournaments], "tournament")]


def _all_matches(ledger: Ledger) -> list[LedgerMatch]:
    return ledger.results + ledger.open + ledger.queue


def _read_ledger(tournament: Tournament) -> Ledger:
    ledger = Ledger(
        TournamentRules(**_values(tournament, TournamentRules)),
        [Entry(**_values(entrant, Entry)) for entrant in tournament.entrants],
        **{name: getattr(tournament, name) for name in _COUNTERS},
    )
    # Rows rather than objects: a guarantee can take tens of thousands of matches.
    columns = select(*(getattr(TournamentMatch, name) for name in _MATCH_FIELDS))
    rows = columns.filter_by(tournament_id=tournament.id).order_by(TournamentMatch.serial)
    for row in tournament.session.execute(rows):
        match = LedgerMatch(*row)
        if match.outcome is not None:
            ledger.results.append(match)
        else:
            (ledger.open if match.number else ledger.queue).append(match)
    ledger.results.sort(key=attrgetter("recorded"))
    ledger.open.sort(key=attrgetter("number"))
    return ledger


def _values(source: object, kind: Any) -> dict[str, Any]:
    return {each.name: getattr(source, each.name) for each in fields(kind)}


def _save(
    store: Store,
    tournament: Tournament,
    ledger: Ledger,
    stored: dict[int, tuple[Any, ...]],
    date: DateLike | None,
) -> None:
    """Write what has changed. ``stored`` has each match's row as it was read, by its serial."""
    session = store.session
    _copy_all_but_matches(ledger, tournament)
    session.add(tournament)
    session.flush()
    ours = TournamentMatch.tournament_id == tournament.id
    matches = {match.serial: match for match in _all_matches(ledger)}
    changed = [match for serial, match in matches.items() if stored.get(serial) != _as_row(match)]
    gone = stored.keys() - matches.keys()

    def outcome_was(serial: int) -> float | None:
        return LedgerMatch(*stored[serial]).outcome if serial in stored else None

    rescored = [match for match in changed if match.outcome != outcome_was(match.serial)]
    for serial in [*gone, *(match.serial for match in rescored)]:
        if outcome_was(serial) is not None:
            link = select(TournamentMatch.match_id).where(ours).filter_by(serial=serial)
            if match_id := session.scalar(link):
                Match.find(session, match_id).remove()
    for serial in gone:
        session.execute(delete(TournamentMatch).where(ours).filter_by(serial=serial))

    rows = {
        match: {"tournament_id": tournament.id, **_values(match, LedgerMatch)} for match in changed
    }
    # Its results stay together, in whichever competition has the earlier ones.
    earlier = session.scalar(select(Match.competition).join(TournamentMatch).where(ours).limit(1))
    competition = tournament.name if earlier is None else earlier
    for match in rescored:
        if tournament.league and match.outcome is not None:
            added = _add_to_league(tournament.league, competition, ledger, match, date)
            rows[match]["match_id"] = added.id
    for write, is_stored in ((update, True), (insert, False)):
        if batch := [row for match, row in rows.items() if (match.serial in stored) == is_stored]:
            session.execute(write(TournamentMatch), batch)


def _copy_all_but_matches(ledger: Ledger, tournament: Tournament) -> None:
    for name, value in asdict(ledger.rules).items():
        setattr(tournament, name, value.item() if isinstance(value, np.generic) else value)
    for name in _COUNTERS:
        setattr(tournament, name, getattr(ledger, name))
    del tournament.entrants[len(ledger.entries) :]
    for position, entry in enumerate(ledger.entries):
        if position == len(tournament.entrants):
            tournament.entrants.append(Entrant(position=position))
        for name, value in asdict(entry).items():
            setattr(tournament.entrants[position], name, value)


def _add_to_league(
    league: League, competition: str, ledger: Ledger, match: LedgerMatch, date: DateLike | None
) -> Match:
    pairing, winner = ledger.pairing(match), ledger.winner(match)
    return league.add_match(
        pairing.home,
        pairing.away,
        new_teams=True,
        extra=True,
        competition=competition,
        date=date or datetime.date.today(),
        neutral=True,
        winner=winner,
        draw=winner is None,
    )


def _seed_from_league(tournament: Tournament, scheduler: TournamentScheduler) -> None:
    league = tournament.league
    if league is None:
        return
    from sportsrank.tournament.league_ratings import past_ratings

    teams: dict[str, str] = {}
    for entrant in scheduler.entrants:
        if team := league.team_called(entrant):
            if twin := next((other for other in teams if teams[other] == team.name), None):
                raise SportsrankError(
                    f"{twin} and {entrant} are both {team.name} in {league.name}."
                )
            teams[entrant] = team.name
    # Without the tournament's own results, which would otherwise count twice.
    links = select(TournamentMatch.match_id).filter_by(tournament_id=tournament.id)
    own = [match_id for match_id in league.session.scalars(links) if match_id]
    history = league.history()
    scheduler.set_ratings(past_ratings(history.select(~np.isin(history.id, own)), teams))
