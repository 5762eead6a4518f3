"""Structures: how they are read, and whom they send on in real seasons."""

import csv
import gzip
from collections import defaultdict
from dataclasses import replace

import numpy as np
import pytest

from sportsrank import Ranker, SportsrankError, odds, read_results, standings
from sportsrank.results.bracket.engine import Bracket, ByRank
from sportsrank.results.bracket.seeding import final_bracket, records_so_far, season_layout
from sportsrank.results.codes import Stage
from sportsrank.results.season import SeasonSoFar
from sportsrank.settings.structure import parse_structure, structure_text
from tests.forecasting.seasons import by_team, football, round_robin
from tests.forecasting.structured import structured_season


def rows_of(path):
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt") as file:
        return list(csv.DictReader(file))


def with_teams(history, path, **scope):
    groups = defaultdict(list)
    for row in rows_of(path):
        for kind in {"conference", "division", "group"} & row.keys():
            groups[row[kind]].append(row["team"])
    return history.with_groups(groups, **scope)


def without_playoffs(history):
    return history.select(history.stage == Stage.REGULAR)


def first_round(history, season=None):
    """The pairs that meet first under the structure, whatever really happened."""
    state, rng = SeasonSoFar.of(history, season, None), np.random.default_rng(0)
    bracket = Bracket(season_layout(state, state.rules.structure))
    sides = bracket.play(records_so_far(state, 1, rng), ByRank(), 1, rng).rounds[0].sides
    return {(state.names[high], state.names[low]) for high, low in sides[..., 0].T}


@pytest.mark.parametrize(
    ("games", "reference", "count"),
    [
        ("data/layouts/fivethirtyeight-nfl.csv", "nfl-seeds-2002-2020.csv", 19),
        ("reference/nfl-shuffled-games.csv.gz", "nfl-shuffled-seeds.csv", 150),
    ],
)
def test_nfl_seeds_equal_the_reference(shared, games, reference, count):
    history = without_playoffs(read_results(shared / games, sport="american-football"))
    history = with_teams(history, shared / "data/nfl-teams.csv")
    expected = defaultdict(dict)
    for row in rows_of(shared / "reference" / reference):
        place = int(row["division_position"]), int(row["seed"]) if row["seed"] else None
        expected[row["season"]][row["team"]] = place
    assert len(expected) == count
    for season, places in expected.items():
        structure = "nfl-12" if 2002 <= int(season) < 2020 else "nfl-14"
        table = standings(history.with_settings({"structure": structure}), season=season)
        assert {row["team"]: (row["group_position"], row["seed"]) for row in table} == places


def test_unmarked_nfl_playoffs_are_told_apart_in_a_season_of_either_length(shared):
    real = read_results(shared / "data/layouts/fivethirtyeight-nfl.csv", sport="american-football")
    unmarked = replace(real, stage=real.stage * 0).with_settings({"structure": "nfl-14"})
    assert (SeasonSoFar.of(unmarked, "2020", None).history.stage == Stage.PLAYOFF).sum() == 13


def test_nba_first_rounds_are_the_real_ones(shared, nba):
    history = with_teams(nba, shared / "data/nba-teams.csv").with_settings({"structure": "nba-16"})
    expected = defaultdict(set)
    for row in rows_of(shared / "reference/nba-first-round.csv"):
        expected[row["season"]].add((row["higher_seed"], row["lower_seed"]))
    assert len(expected) == 4
    assert {season: first_round(history, season) for season in expected} == expected


@pytest.mark.parametrize(
    ("file", "structure"),
    [
        ("world-cup-2022", "world-cup-32"),
        ("world-cup-2026", "world-cup-48"),
        ("champions-league-2024-25", "champions-league"),
    ],
)
def test_the_teams_that_went_on_are_sent_on_along_the_real_bracket(shared, file, structure):
    history = read_results(shared / f"data/layouts/openfootball-{file}.json", sport="football")
    history = history.with_settings({"structure": structure})
    assert history.neutral.all() == structure.startswith("world-cup")
    real = history.select(history.stage == Stage.PLAYOFF)
    went_on = {real.teams[team] for team in (*real.home, *real.away)}
    assert {row["team"] for row in standings(without_playoffs(history)) if row["seed"]} == went_on

    # Each real tie must come about in some run with only the earlier rounds' results known.
    state, rng = SeasonSoFar.of(history, None, None), np.random.default_rng(0)
    layout, records = season_layout(state, state.rules.structure), records_so_far(state, 200, rng)
    whole = final_bracket(state, layout)
    whole.try_out(records, 200, rng)
    earlier, points = [], state.tally.total("points")[:, 0]
    assert len(whole.unplaced) == structure.startswith("world-cup")
    for at, ties in enumerate(whole.real.values()):
        sides = Bracket(layout, earlier, points).try_out(records, 200, rng).rounds[at].sides
        met = set(map(frozenset, sides.reshape(2, -1).T.tolist()))
        assert {frozenset(tie.teams) for tie in ties} <= met
        assert len(ties) == sides.shape[1]
        earlier += ties


def test_a_world_cups_unmarked_knockouts_are_not_in_its_table(shared):
    history = read_results(
        shared / "data/international-results.csv", sport="international-football"
    )
    scope = {"season": "2022", "competition": "FIFA World Cup"}
    history = with_teams(history, shared / "data/world-cup-2022-groups.csv", **scope)
    history = history.with_settings({"structure": "world-cup-32"}, **scope)
    table = standings(history, **scope)
    assert set(table["played"]) == {3}
    on_the_eve = SeasonSoFar.of(history, None, "2022-11-19", scope["competition"])
    assert on_the_eve.label == "2022"
    assert table["team"][:4] == ["Netherlands", "Senegal", "Ecuador", "Qatar"]


def test_every_set_of_third_placed_teams_has_an_allocation_that_avoids_its_own_group():
    (orders,) = [s.allocation for s in parse_structure("world-cup-48").stages if s.name == "placed"]
    assert len({frozenset(order) for order in orders if len(set(order)) == 8}) == 495
    assert all(third != winner for o in orders for third, winner in zip(o, "ABDEGIKL", strict=True))


def test_the_nhls_second_and_third_meet_and_its_best_winner_gets_the_worse_wild_card():
    history = structured_season("nhl")
    pairs, table = first_round(history), list(standings(history, group="East"))
    place = {(row["group"], row["group_position"]): row["team"] for row in table}
    winners = [row["team"] for row in table if row["group_position"] == 1]
    wild_cards = [row["team"] for row in table if row["group_position"] > 3]
    assert {(place[group, 2], place[group, 3]) for group in "AB"} <= pairs
    assert {(winners[0], wild_cards[1]), (winners[1], wild_cards[0])} <= pairs
    groups = {row["seed"]: row["group"] for row in table}
    assert groups[1] == groups[3] == groups[5] != groups[2] == groups[4] == groups[6]


def test_a_files_content_is_stored_for_one_season(cli, tmp_path):
    results, own = tmp_path / "results.csv", tmp_path / "own.toml"
    rows = round_robin(2020) + round_robin(2021)
    lines = ["date,home,away,home_score,away_score", *(",".join(map(str, row)) for row in rows)]
    results.write_text("\n".join(lines))
    cli("load", results, "--league", "L", "--sport", "football")
    own.write_text(cli("structure", "promotion-playoffs").stdout.replace('"final"]', '"final W1"]'))
    assert "from a file" in cli("config", "set", "structure", own, "--season", "2021").stdout
    own.unlink()
    assert [row["seed"] for row in cli.json("standings")] == [None, None, 1, 2, 3, 4]
    assert "seed" not in cli.json("standings", "--season", "2020")[0]
    assert sum(row["p_promoted"] for row in cli.json("odds", "--runs", 50)) == pytest.approx(3)
    assert len(cli.json("stakes")) == 4


@pytest.mark.parametrize(("legs", "played"), [(2, 2), (2, 3), (1, 3)])
def test_playoffs_after_a_round_robin_are_told_apart_with_no_format(legs, played):
    rows = round_robin(2021, legs=legs)
    a, b, c, d, *_ = standings(football(rows))["team"]
    ties = [("2021-06-01", a, d, 0, 1), ("2021-06-01", b, c, 1, 0), ("2021-06-08", b, d, 0, 1)]
    top_four = '[[stage]]\ntable = "league"\n[[stage]]\nround = "semi"\nties = ["1 v 4", "2 v 3"]'
    structure = f'{top_four}\n[[stage]]\nround = "final"'
    history = football(rows + ties[:played], structure=structure)
    table = standings(history)
    assert set(table["played"]) == {5 * legs}
    assert "seed" not in table.to_text()
    assert by_team(odds(Ranker(history), runs=50), "p_champion")[a] == 0
    second_half_begun = football(round_robin(2021)[:17], structure=structure)
    assert sum(standings(second_half_begun)["played"]) == 2 * 17


def test_seeds_say_which_conference_they_are_in():
    table = standings(structured_season("nba-16"))
    seeds = sorted((row["conference"], row["seed"]) for row in table if row["seed"])
    assert seeds == [(side, seed) for side in ("East", "West") for seed in range(1, 9)]


@pytest.mark.parametrize(("days_before", "label"), [(1, "2021"), (150, "2020")])
def test_on_the_eve_of_a_season_with_a_structure_that_season_is_meant(days_before, label):
    rows = round_robin(2020) + round_robin(2021)
    eve = str(np.datetime64(round_robin(2021)[0][0]) - days_before)
    assert SeasonSoFar.of(football(rows, structure="promotion-playoffs"), None, eve).label == label
    assert SeasonSoFar.of(football(rows), None, eve).label == "2020"


def test_a_leagues_own_setting_beats_its_structures():
    history = football(round_robin(2021), structure="nhl")
    assert history.configuration.settings().points.win == 2
    assert history.with_settings({"points": "3-1-0"}).configuration.settings().points.win == 3


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[rules]", "[rules", "not valid TOML"),
        ("days = 10", "dys = 10", "stage 3, dys: There is no such key"),
        ("days = 10", "legs = 2", "Choose from round, label, per, ties, higher, venues"),
        ("days = 12", "matches = 10", "at the top of the file"),
        ("[[stage]]", "[[stages]]", "stages: There is no such key.*stage"),
        ('"semi-final"', '"Semi Finals"', "one word"),
        ('["1 v 4", "2 v 3"]', '"1 v 4, 2 v 3"', "Write a list"),
        ('"1 v 4"', '"1 v bye"', "For a bye"),
        ('"AH"', '"AX"', "H, A or N"),
        ("aggregate = true", "", "odd number"),
        ('"league 3-6"', '"leage 3-6"', "needs a stage 'leage'"),
        ('"league 3-6"', '"league 6-3"', "Cannot read the places"),
        ('"1 v 4"', '"1, 4"', "like '1 v 8'"),
        ('table = "seeds"', 'table = "league"', "Two stages"),
        ("promoted =", "final =", "two columns"),
        ('"double-round-robin"', '"often"', "format cannot be"),
        ('"1 v 4"', '"1 v 3"', "takes '3' twice"),
        ('"1 v 4"', '"1 v league 4"', "already playing on"),
        ('"league 3-6"', '"league 4-7"', "does not have"),
        ('"1 v 4"', '"1-2 v 4"', "needs one team"),
        ('venues = "N"', 'ties = ["W1 v L2", "W2 v L1"]', "has 2 ties"),
        ('table = "league"', 'table = "league"\nper = "group"', "needs the group of every team"),
    ],
)
def test_a_faulty_structure_gets_a_clear_error(old, new, message):
    def laid_out(text):
        state = SeasonSoFar.of(football(round_robin(2021), structure=text), None, None)
        return season_layout(state, state.rules.structure)

    with pytest.raises(SportsrankError, match=message):
        laid_out(structure_text("promotion-playoffs").replace(old, new))
