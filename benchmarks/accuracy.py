"""The log loss of every model's weekly forecasts beside its peers', and the time that they take.

python -m benchmarks.accuracy [--league nba]... [--fresh]

The peers are slow, so their forecasts are kept in benchmarks/out until --fresh is given.
"""

import argparse
import time

import numpy as np

from benchmarks.accuracy_peers import PEERS
from benchmarks.common import OUT, league, show
from sportsrank import Ranker
from sportsrank.forecasting.evaluation import scoring
from sportsrank.forecasting.evaluation.backtest import backtest
from sportsrank.forecasting.evaluation.walk_forward import forecastable_rows, walk_forward
from sportsrank.results.days import sunday_before

# The first day of each test period, and the targets for krc and for the best model.
PERIODS = {
    "nba": ("2015-08-01", 0.6090, 0.6075),
    "premier-league": ("2015-08-01", 0.9785, 0.9720),
    "internationals": ("2015-01-01", 0.8670, 0.8610),
    "atp": ("2015-01-01", None, 0.6140),
    "nfl": ("2010-08-01", None, None),
}
MODELS = ("state-space", "krc", "elo")
TIMES_FASTER = 20


def peer_forecasts(peer, name, *, fresh):
    """Its chances, and the seconds of processor time that they took."""
    path = OUT / f"accuracy-{name}-{peer.replace(' ', '-').lower()}.npz"
    if fresh or not path.exists():
        matches, began = league(name).played, time.process_time()
        chances = PEERS[peer][0](matches, forecastable_rows(matches, PERIODS[name][0]))
        OUT.mkdir(exist_ok=True)
        np.savez(path, chances=chances, seconds=time.process_time() - began)
    with np.load(path) as saved:
        return saved["chances"], float(saved["seconds"])


def compare(name, *, fresh):
    start, krc_target, best_target = PERIODS[name]
    history = league(name)
    rows = forecastable_rows(history, start)
    chances = {model: walk_forward(Ranker(history, model=model), rows) for model in MODELS}
    unaided = Ranker(history, sport="generic", model="state-space")
    chances["state-space, generic preset"] = walk_forward(unaided, rows)
    for peer, (_, leagues) in PEERS.items():
        if name in leagues:
            chances[f"peer: {peer}"] = peer_forecasts(peer, name, fresh=fresh)[0]

    actual, week = scoring.happened(history.outcome[rows]), sunday_before(history.day[rows])
    losses = {model: scoring.log_loss(each, actual) for model, each in chances.items()}
    table = [
        {
            "model": model,
            "log_loss": loss.mean(),
            "target": {"state-space": best_target, "krc": krc_target}.get(model) or np.nan,
            **scoring.mean_difference(loss - losses["state-space"], week)._asdict(),
            "rps": scoring.rps(chances[model], actual).mean(),
        }
        for model, loss in losses.items()
    ]
    formats = dict.fromkeys(("log_loss", "target", "rps"), ".4f")
    formats |= dict.fromkeys(scoring.Difference._fields, "+.4f")
    show(f"{name} from {start}: {len(rows):,} matches", table, formats)


def compare_speed():
    name = "premier-league"
    _, peer_seconds = peer_forecasts("Dixon-Coles", name, fresh=False)
    table = []
    for model in MODELS:
        began = time.process_time()
        backtest(Ranker(league(name), model=model), PERIODS[name][0])
        seconds = time.process_time() - began
        table.append({"model": model, "seconds": seconds, "times_faster": peer_seconds / seconds})
    title = f"A Premier League backtest, where Dixon-Coles took {peer_seconds:.1f} s"
    show(f"{title} (target: {TIMES_FASTER} times faster)", table, {"times_faster": ".0f"})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--league", action="append", choices=PERIODS)
    parser.add_argument("--fresh", action="store_true")
    options = parser.parse_args()
    for name in options.league or PERIODS:
        compare(name, fresh=options.fresh)
        if name == "premier-league":
            compare_speed()


if __name__ == "__main__":
    main()
