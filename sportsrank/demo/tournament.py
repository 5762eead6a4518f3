"""The demo's made-up darts tournament, caught part of the way through."""

import numpy as np

from sportsrank.tournament.scheduler import TournamentScheduler

NAME = "Darts Open"

# Each entrant's true log-strength.
_ENTRANTS = {
    "The Crown": 1.7,
    "Anchor Inn": 1.1,
    "Red Lantern": 0.8,
    "Old Mill": 0.4,
    "The Ferry": 0.0,
    "Three Herons": -0.3,
    "Café Olé": -0.6,
    "The Plough": -0.9,
    "Market Arms": -1.2,
    "Signal Box": -1.6,
}
_ROUNDS_PLAYED = 14
_SEED = 0


def play_tournament() -> TournamentScheduler:
    """Ten pubs play for three places. The next round has been issued and not yet played."""
    rng = np.random.default_rng(_SEED)
    scheduler = TournamentScheduler(list(_ENTRANTS), top=3, budget=80, courts=4)
    for _ in range(_ROUNDS_PLAYED):
        for pairing in scheduler.next_round():
            edge = _ENTRANTS[pairing.home] - _ENTRANTS[pairing.away] + rng.logistic()
            scheduler.record(pairing, winner=pairing.home if edge > 0 else pairing.away)
    scheduler.next_round()
    return scheduler
