"""Other rating libraries, each doing the job that sportsrank is timed on.

Inputs are prepared before the clock starts, and each library runs with its own defaults.
"""

import numpy as np


def _results(history):
    """(day, winner, loser, drawn) for each played match."""
    matches = history.played
    away_won = matches.outcome == 0
    winner = np.where(away_won, matches.away, matches.home).astype(str)
    loser = np.where(away_won, matches.home, matches.away).astype(str)
    columns = (matches.day - matches.day[0], winner, loser, matches.outcome == 0.5)
    return list(zip(*(column.tolist() for column in columns), strict=True))


def _names(results):
    return sorted({name for _, winner, loser, _ in results for name in (winner, loser)})


def whole_history_rating(history):
    from whr import whole_history_rating

    results = [result for result in _results(history) if not result[3]]

    def job():
        ratings = whole_history_rating.Base({"w2": 14})
        for day, winner, loser, _ in results:
            ratings.create_game(winner, loser, "B", day // 7, 0)
        ratings.iterate(50)
        return [ratings.ratings_for_player(name) for name in _names(results)]

    return job


def trueskill_through_time(history):
    import trueskillthroughtime

    results = _results(history)
    sides = [[[winner], [loser]] for _, winner, loser, _ in results]
    scores = [[0, 0] if drawn else [1, 0] for *_, drawn in results]
    weeks = [day // 7 for day, *_ in results]
    draw_rate = float(np.mean([drawn for *_, drawn in results]))

    def job():
        ratings = trueskillthroughtime.History(
            sides, scores, weeks, sigma=1.0, gamma=0.05, p_draw=draw_rate
        )
        ratings.convergence(epsilon=0.01, iterations=10, verbose=False)
        return ratings.learning_curves()

    return job


def kickscore(history):
    import kickscore as library

    results = _results(history)
    has_draws = any(drawn for *_, drawn in results)
    weeks = np.arange(0, results[-1][0], 7) / 365

    def job():
        model = library.TernaryModel(margin=0.3) if has_draws else library.BinaryModel()
        kernel = library.kernel.Constant(var=0.1) + library.kernel.Matern32(var=0.15, lscale=1.5)
        for name in _names(results):
            model.add_item(name, kernel=kernel)
        for day, winner, loser, drawn in results:
            model.observe([winner], [loser], t=day / 365, **({"tie": drawn} if has_draws else {}))
        model.fit()
        return [
            item.predict(weeks[(weeks >= item.fitter.ts[0]) & (weeks <= item.fitter.ts[-1])])
            for item in model.item.values()
        ]

    return job


def evalica_bradley_terry(history):
    import evalica

    _, winners, losers, drawn = zip(*_results(history), strict=True)
    outcomes = [evalica.Winner.Draw if level else evalica.Winner.X for level in drawn]
    return lambda: evalica.bradley_terry(winners, losers, outcomes)


TIME_VARYING = {
    "whole-history-rating": whole_history_rating,
    "trueskillthroughtime": trueskill_through_time,
    "kickscore": kickscore,
}
