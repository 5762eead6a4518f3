"""The log loss of every model's weekly forecasts beside its peers', and the time that they take.

python -m benchmarks.accuracy [--league nba]... [--fresh] [--no-peers]

The peers are slow, so their forecasts are kept in benchmarks/out until --fresh is given. Where a
league has odds, only the matches with odds are scored.
"""

import argparse
import time
from itertools import product

import numpy as np

from benchmarks.accuracy_peers import PEERS
from benchmarks.common import OUT, league, show
from sportsrank import Ranker
from sportsrank.forecasting.evaluation import scoring
from sportsrank.forecasting.evaluation.backtest import backtest
from sportsrank.forecasting.evaluation.walk_forward import forecastable_rows, walk_forward
from sportsrank.forecasting.score_chances import ScoreForecast
from sportsrank.forecasting.usual_scores import UsualScores
from sportsrank.ranking.models.chances.pairings import Pairings
from sportsrank.ranking.models.inputs.margins import usual_scorelines
from sportsrank.results.codes import Status
from sportsrank.results.days import sunday_before, to_date
from sportsrank.results.extras import best_of, odds

# The first day of each test period, and the targets for krc and for state-space.
PERIODS = {
    "nba": ("2015-08-01", 0.6089, 0.6076),
    "premier-league": ("2015-08-01", 0.9715, 0.9690),
    "england": ("2015-08-01", 1.0350, 1.0310),
    "internationals": ("2015-01-01", 0.8607, 0.8576),
    "atp": ("2015-01-01", 0.6080, 0.6020),
    "nfl": ("2010-08-01", 0.6455, 0.6458),
    "mlb": ("2012-01-01", 0.6835, 0.6835),
    "nhl": ("2012-01-01", None, None),
}
MODELS = ("state-space", "krc", "elo")
TIMES_FASTER = 20
CLEAR_FAVOURITE = 0.75


def peer_forecasts(peer, name, *, fresh):
    """Its chances, and the seconds of processor time that they took."""
    path = OUT / f"accuracy-{name}-{peer.replace(' ', '-').lower()}.npz"
    if fresh or not path.exists():
        played_rows = np.flatnonzero(league(name).status == Status.PLAYED)
        matches, began = league(name).played, time.process_time()
        chances = PEERS[peer][0](matches, np.searchsorted(played_rows, tested_rows(name)))
        OUT.mkdir(exist_ok=True)
        np.savez(path, chances=chances, seconds=time.process_time() - began)
    with np.load(path) as saved:
        return saved["chances"], float(saved["seconds"])


def tested_rows(name):
    rows = forecastable_rows(league(name), PERIODS[name][0])
    priced = rows[~np.isnan(odds(league(name))[rows, 0])]
    return priced if len(priced) else rows


def compare(name, *, fresh, with_peers):
    start, krc_target, best_target = PERIODS[name]
    history, rows = league(name), tested_rows(name)
    chances = {model: walk_forward(Ranker(history, model=model), rows) for model in MODELS}
    unaided = Ranker(history, sport="generic", model="state-space")
    chances["state-space, generic preset"] = walk_forward(unaided, rows)
    for peer, (_, leagues) in PEERS.items():
        if with_peers and name in leagues:
            chances[f"peer: {peer}"] = peer_forecasts(peer, name, fresh=fresh)[0]
    if not np.isnan(odds(history)[rows, 0]).any():
        implied = np.nan_to_num(1 / odds(history)[rows])
        chances["market"] = implied / implied.sum(axis=1, keepdims=True)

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
    if best_of(history).any():
        compare_favourites(chances, actual, best_of(history)[rows])
    else:
        compare_scores(history, rows, chances)


def compare_favourites(chances, actual, length):
    table = []
    for model, sets in product(MODELS, (3, 5)):
        given = chances[model].max(axis=1)
        clear = (length == sets) & (given >= CLEAR_FAVOURITE)
        won = scoring.accuracy(chances[model], actual)[clear].mean()
        table.append({"model": model, "best_of": sets, "given": given[clear].mean(), "won": won})
    formats = dict.fromkeys(("given", "won"), ".1%")
    show(f"Favourites of {CLEAR_FAVOURITE:.0%} or more", table, formats)


def compare_scores(history, rows, chances):
    """Expected scores against real ones. How matches usually end is from before the period."""
    pairings = Pairings.weekly(history, rows)
    before = history.until(to_date(pairings.known[0])).played
    usual = UsualScores.of(usual_scorelines(before), sets=0, neutral=False)
    home, away = history.home_score[rows], history.away_score[rows]
    table = []
    for model in MODELS:
        scores = ScoreForecast(
            usual, Ranker(history, model=model).model(), pairings, chances[model]
        )
        total, margin = (scores.expected() @ [[1, 1], [1, -1]]).T
        ratio = margin @ margin / (margin @ (home - away))
        slope_error = np.std(home - away - margin / ratio) / np.linalg.norm(margin)
        table.append(
            {
                "model": model,
                "total": total.mean() / (home + away).mean(),
                "margin": ratio,
                "plus_or_minus": 1.96 * slope_error * ratio**2,
            }
        )
    formats = dict.fromkeys(("total", "margin", "plus_or_minus"), ".2f")
    show("Expected scores over real ones", table, formats)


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
    parser.add_argument("--no-peers", action="store_true")
    options = parser.parse_args()
    for name in options.league or PERIODS:
        compare(name, fresh=options.fresh, with_peers=not options.no_peers)
        if name == "premier-league" and not options.no_peers:
            compare_speed()


if __name__ == "__main__":
    main()
