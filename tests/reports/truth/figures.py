"""Checks each cell of a page's tables, and that they have the rows that they should."""

import re
from functools import partial

from tests.reports.truth.claims.standings import written_record
from tests.reports.truth.claims.strength import span
from tests.reports.truth.claims.titles import likely_points, prize_of
from tests.reports.truth.oracle import record
from tests.reports.truth.patterns import Shown

ROUNDS = {"First round": "playoffs", "Semi-finals": "semi-final", "Final": "final"}
REMARKS = {"shootout": "shoot-out", "double-forfeit": "double forfeit"}


def compare(row, truth):
    """A truth may be a test of the text. Small print that has none must be absent."""
    for heading, shown in row.items():
        if shown or not heading.endswith(" small") or heading in truth:
            wanted = truth[heading]
            is_right = wanted(shown) if callable(wanted) else shown == wanted
            assert is_right, f"{heading} is {shown!r}, not {wanted!r}, in {[*row.values()]}"


def about(truth, slack):
    return partial(Shown.is_near, truth=truth, slack=slack)


def _records(row, counts):
    return {each: written_record(counts, each) for each in row if re.fullmatch("W(–[A-Z]+)+", each)}


def _names(grid):
    return [str(row["Name"]) for row in grid.rows]


def _part(at, grid):
    return next(part for part in at.table.parts if part in grid.label)


def _check_leading_rows(at, grid):
    teams = at.table.parts[_part(at, grid)]
    places = sorted(map(at.table.place, _names(grid)))
    assert places == sorted(map(at.table.place, teams))[: at.shown(len(teams))]
    assert len({*_names(grid)}) == len(places)
    assert {*_names(grid)} <= {*teams}


def _is_level(table, team):
    return [*map(table.key, table.teams)].count(table.key(team)) > 1


def _is_zone(table, team, shown):
    """Of teams that are level, any may hold the last place in the playoffs."""
    place = table.place(team)
    if zones := [name for name, places in table.zones.items() if place in places]:
        return shown.lower().removesuffix(" promotion") in zones or not (shown or table.results)
    if not (table.rounds and table.results):
        return not shown
    goes_on = place in table.prizes["champion"].hopeful
    return shown.lower().endswith("playoff places") == goes_on or _is_level(table, team)


def _is_seed(table, team, shown):
    place = table.place(team)
    seed = place if place in table.prizes["champion"].hopeful else None
    return shown == seed or _is_level(table, team)


def standings(at, grid):
    table = at.table
    _check_leading_rows(at, grid)
    assert (places := [row["Pos"].value for row in grid.rows]) == sorted(places)
    for team, row in zip(_names(grid), grid.rows, strict=True):
        counts, place = table.records[team], table.place(team)
        is_zone = partial(_is_zone, table, team)
        seed = partial(_is_seed, table, team)
        compare(
            row,
            _records(row, counts)
            | {"Name": team, "Pos": place, "Pos small": is_zone, "Zone": is_zone, "Seed": seed}
            | {"P": counts["played"], "W": counts["W"], "D": counts["D"]}
            | {"L": counts["L"] + counts["O"], "+/−": counts["difference"]}
            | {"Pts": table.points[team], "Pct": table.merit(team) if counts["played"] else None},
        )
    at.told.append(("table", table.competition))


def _chances(at, row):
    table, team, truth = at.table, row["Name"], {}
    for label in (
        h
        for h in row
        if not h.endswith(" small") and not h.startswith(("Name", "Expected", "Likely"))
    ):
        prize = prize_of(table, label)
        truth[label] = now = at.chances(table, prize)[team]
        if row[f"{label} small"]:
            before = at.before.chances(at.earlier(table), prize)[team]
            move = round(100 * now) - round(100 * before)
            truth[f"{label} small"] = about(move, 100 * at.slack)
    expected = at.odds(table)[team]["expected_points"]
    truth |= dict.fromkeys(("Likely points", "Likely wins"), likely_points(at.odds(table)[team]))
    compare(row, truth | {"Name": team, "Expected points": expected, "Expected wins": expected})


def season_odds(at, grid):
    _check_leading_rows(at, grid)
    for row in grid.rows:
        _chances(at, row)


def each_round(at, grid):
    """Nobody is left out who is likelier to win than one who is listed, or whom the deck denies."""
    table, listed = at.table, _names(grid)
    titles, entries = at.chances(table, "champion"), at.chances(table, table.rounds[0].name)
    for team in {*titles} - {*listed}:
        if len(listed) == at.case.top:
            assert titles[team] <= min(titles[each] for each in listed) + 0.001
        else:
            assert entries[team] < 0.01 if table.remaining else not titles[team]
    for row in grid.rows:
        _chances(at, row)


def power_ranking(at, grid):
    order, shown = list(at.ranks), at.shown(len(at.ranks))
    assert _names(grid) == (order[shown:] if "rest" in grid.label else order[:shown])
    for team, row in zip(_names(grid), grid.rows, strict=True):
        ranked, move = at.ranks[team], at.moves.get(team)
        arrow = "new" if move is None else f"{'▲▼'[move < 0]}{abs(move)}" if move else "–"
        truth = {"Name": team, "Rank": ranked["rank"], "Rating": ranked["rating"], "Move": arrow}
        truth |= {"Likely rank": span(ranked, "likely"), "Trend": "", "Form": _form(at, team)}
        if row.get("Name small"):
            truth["Name small"] = at.table_of(team).part_of(team)
        if "This season" in row:
            truth["This season"] = at.ranks_alone.get(team, {}).get("rank")
        compare(row, truth | _records(row, at.record(team)))


def _form(at, team):
    """Within a day, wins come first."""
    own = [(m.day, "WDLO".index(m.letter(team))) for m in at.results if team in m.players]
    recent = sorted(own)[len(own) - at.record(team)["played"] :]
    return "".join("WDLL"[letter] for _, letter in recent[-5:])


def luck(at, grid):
    ordered, listed = sorted(row["luck"] for row in at.luck.values()), len(grid.rows)
    assert listed == at.shown(len(ordered))
    ends = [*ordered[: listed // 2], *ordered[len(ordered) - (listed + 1) // 2 :]]
    assert [row["Luck"] for row in grid.rows] == ends[::-1]
    for team, row in zip(_names(grid), grid.rows, strict=True):
        own, played = at.luck[team], [m for m in at.table_of(team).results if m.status == "played"]
        counts = record(played, team)
        points = sum(worth * counts[letter] for letter, worth in at.league.sport.worth.items())
        truth = {"Name": team, "Points": points, "Wins": points, "Schedule": own["schedule"]}
        compare(
            row,
            truth | {"Expected": own["expected_points"], "Luck": points - own["expected_points"]},
        )


def changes(at, grid):
    assert {*_names(grid)} == {team for team, row in at.variation.items() if row["varies"]}
    for team, row in zip(_names(grid), grid.rows, strict=True):
        compare(row, {"Name": team, "Change in rating, looking back": at.variation[team]["change"]})


def _round_label(at, match):
    ties = (tie for table in at.tables for tie in table.ties if match in tie.results)
    labels = {name: label for label, name in ROUNDS.items()}
    return next((labels[tie.round.name] for tie in ties), match.round or "Playoffs")


def _opponent(at, match, own):
    partners = [player for player in match.side_of(at.team).split("/") if player != at.team]
    venue = (
        "neutral" if match.neutral else "home" if match.side_of(at.team) == match.home else "away"
    )
    notes = [f"with {partner}" for partner in partners]
    notes += [venue] * any(not each.neutral for each in own)
    if match.is_playoff and match in at.results:
        notes.append(f"· {_round_label(at, match)}")
    notes += [f"· {match.competition}"] * (at.mixes_competitions and match in at.results)
    date = match.day if at.league.is_dated else None
    return {"Date": date, "Opponent": match.against(at.team), "Opponent small": " ".join(notes)}


def _pair_off(rows, truths):
    """The order within a day is free."""
    assert len(rows) == len(truths), f"there are {len(rows)} rows for {len(truths)} matches"
    for row in rows:
        keys = [key for key in ("Date", "Opponent", "Opponent small", "Result") if key in row]
        truth = next((t for t in truths if all(row[key] == t[key] for key in keys)), truths[0])
        truths.remove(truth)
        compare(row, truth)


def own_results(at, grid):
    own, truths = [match for match in at.season_results if at.team in match.players], []
    for match in own:
        score = "{}–{}".format(*match.score_of(at.team)) if match.score else ""
        truth = {"Result": f"{match.letter(at.team).replace('O', 'L')} {score}".strip()}
        truth["Result small"] = REMARKS.get(match.decided_by, match.decided_by)
        chance, slack = at.beforehand(match, at.team) if at.league.is_dated else (None, 0)
        truth["Chance"] = chance and about(chance, slack)
        truths.append(truth | _opponent(at, match, own))
    _pair_off(grid.rows, truths)


def expected_score(forecast, *, is_reversed=False):
    scores = [forecast[f"expected_{side}_score"] for side in ("home", "away")][
        :: -1 if is_reversed else 1
    ]
    return lambda shown: all(
        Shown(text).is_near(score, 0 if "." in text else 0.5)
        for text, score in zip(shown.split("–"), scores, strict=True)
    )


def own_fixtures(at, grid):
    own = [m for m in at.coming if at.team in m.players and m.season == at.season and at.is_due(m)]
    truths = []
    for match in own:
        forecast, is_away = (
            at.commands.forecast(match, at.day),
            match.side_of(at.team) == match.away,
        )
        win, lose = (forecast["p_home"], forecast["p_away"])[:: -1 if is_away else 1]
        truth = {"Win": win, "Draw": forecast["p_draw"], "Lose": lose}
        truth["Expected score"] = expected_score(forecast, is_reversed=is_away)
        truths.append(truth | _opponent(at, match, own))
    _pair_off(grid.rows, truths)


def own_weeks(at, grid):
    truths = []
    for then in map(at.on, at.weeks):
        ranked = then.ranks.get(at.team, {})
        table = next(
            (t for t in then.tables if at.team in t.teams and t.records[at.team]["played"]), None
        )
        points = table and table.points[at.team]
        truth = {
            "Week to": then.day,
            f"In {(table and table.part_of(at.team)) or 'the table'}": table
            and table.place(at.team),
        }
        truth |= {key: None for key in grid.rows[0] if key.startswith("In ") and not table}
        truth |= {"By strength": ranked.get("rank"), "Rating": ranked.get("rating")}
        truths += [truth | {"Points": points, "Wins": points}] * bool(ranked or table)
    for row, truth in zip(grid.rows, truths, strict=True):
        compare(row, truth)


TABLES = {
    ".*standings|Markdown: The.* table": standings,
    ".*season odds": season_odds,
    ".*chance of each round": each_round,
    ".*[Pp]ower ranking": power_ranking,
    "Luck": luck,
    "Changes in strength": changes,
    "Results": own_results,
    "Coming fixtures": own_fixtures,
    "Places each week": own_weeks,
}
"""By a pattern of the table's label."""
