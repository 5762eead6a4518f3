"""A league table worked out slowly, in exact fractions, one set of level teams at a time."""

from fractions import Fraction
from itertools import groupby


def naive_positions(teams, games, rules, adjustments=None):
    """Games are (home, away, home_score, away_score, overtime). Only ``teams`` are placed."""
    worth = [Fraction(str(value)) for value in rules.points[:5]]
    win, draw, loss, overtime_win, overtime_loss = worth

    def record(team, among=None):
        for home, away, home_score, away_score, overtime in games:
            if among is None or {home, away} <= set(among):
                if team == home:
                    yield away, home_score, away_score, overtime, False
                if team == away:
                    yield home, away_score, home_score, overtime, True

    def points(team, among=None):
        total = Fraction(0) if among else Fraction(str((adjustments or {}).get(team, 0)))
        for _, ours, theirs, overtime, _ in record(team, among):
            if ours == theirs:
                total += draw
            elif ours > theirs:
                total += overtime_win if overtime else win
            else:
                total += overtime_loss if overtime else loss
        return total

    def share(part, whole):
        return Fraction(part) / whole if whole else Fraction(1, 2)

    def value(criterion, team, among=None):
        rows = list(record(team, among))
        scored, conceded = sum(row[1] for row in rows), sum(row[2] for row in rows)
        won = [row for row in rows if row[1] > row[2]]
        drawn = [row for row in rows if row[1] == row[2]]
        total = points(team, among)
        return {
            "points": lambda: share(total, len(rows)) if rules.points.per_match else total,
            "difference": lambda: scored - conceded,
            "scored": lambda: scored,
            "conceded": lambda: -conceded,
            "ratio": lambda: share(scored, scored + conceded),
            "wins": lambda: len(won),
            "regulation-wins": lambda: sum(not row[3] for row in won),
            "away-wins": lambda: sum(row[4] for row in won),
            "away-scored": lambda: sum(row[1] for row in rows if row[4]),
            "buchholz": lambda: sum(points(row[0]) for row in rows),
            "sonneborn-berger": lambda: (
                sum(points(row[0]) for row in won) + sum(points(row[0]) / 2 for row in drawn)
            ),
        }[criterion]()

    def split(level, criteria, mutual):
        def key(team):
            return [value(criterion, team, level if mutual else None) for criterion in criteria]

        sets = [list(same) for _, same in groupby(sorted(level, key=key, reverse=True), key)]
        if mutual and len(sets) > 1:
            return [part for same in sets for part in split(same, criteria, mutual)]
        return sets

    sets = split(list(teams), ["points"], False)
    for mutual, run in groupby(rules.tiebreakers, lambda each: each.head_to_head):
        criteria = [each.criterion for each in run]
        sets = [part for level in sets for part in split(level, criteria, mutual)]
    return {team: 1 + sum(map(len, sets[:at])) for at, level in enumerate(sets) for team in level}
