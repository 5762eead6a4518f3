"""Each sport's points, tie-breakers and words."""

from itertools import product

import numpy as np
import pytest

from sportsrank import Ranker, SportsrankError, luck, odds, read_results, standings
from sportsrank.forecasting.season.certainty import merit_bounds, possible_positions
from sportsrank.results.extras import with_extras
from sportsrank.results.positions import positions
from sportsrank.results.scorelines import Scorelines
from sportsrank.results.season import SeasonSoFar
from sportsrank.results.tally import MatchSet
from sportsrank.settings.presets import sports
from tests.forecasting.seasons import by_team, round_robin, unplayed
from tests.leagues import club_rows, doubles_history, history_of

RUGBY = """Date,Home,Away,Home Score,Away Score,Home Tries,Away Tries,Home BP,Away BP
2026-09-05,Ayr,Bude,31,27,5,4,1,2
2026-09-05,Cork,Deal,12,3,0,0,0,0
2026-09-12,Bude,Cork,40,10,6,1,1,0
2026-09-12,Deal,Ayr,15,14,2,2,0,1"""
VOLLEYBALL = """Date,Home,Away,Score
2026-09-05,Ayr,Bude,25-20 20-25 25-23 22-25 15-13
2026-09-05,Cork,Deal,25-10 25-12 25-20
2026-09-12,Bude,Cork,25-23 25-23 10-25 25-22
2026-09-12,Deal,Ayr,25-20 20-25 25-23 22-25 12-15"""
HOCKEY = """Date,Home,Away,Score
2024-10-10,Ayr,Cork,3-2 OT
2024-10-11,Bude,Deal,3-2 SO
2024-10-12,Ayr,Deal,0-5
2024-10-13,Bude,Cork,1-2"""
CHESS = """Date,White,Black,Result
2024-03-01,Ann,Bo,1-0
2024-03-01,Cy,Di,0-0
2024-03-01,Ed,BYE,1-0
2024-03-08,Ed,Ann,½-½
2024-03-08,Bo,Cy,1-0
2024-03-08,Di,BYE,1-0"""


@pytest.fixture
def read(tmp_path):
    def read(text, sport, without=()):
        rows = [line.split(",") for line in text.splitlines()]
        kept = [at for at, header in enumerate(rows[0]) if not header.endswith(without)]
        path = tmp_path / "results.csv"
        path.write_text("\n".join(",".join(row[at] for at in kept) for row in rows), "utf-8")
        return read_results(path, sport=sport)

    return read


def header(table):
    return table.to_text().splitlines()[0].split()


@pytest.mark.parametrize("without", [(), ("BP",), ("Tries",)])
def test_rugby_bonuses_come_from_tries_and_margins_or_from_the_file(read, without):
    table = standings(read(RUGBY, "rugby-union", without))
    assert by_team(table, "points") == {"Bude": 7, "Ayr": 6, "Deal": 4, "Cork": 4}
    assert table["bonus"] == [3, 2, 0, 0]
    assert not table.notes


def test_results_without_tries_earn_only_the_losing_bonus_and_the_table_says_so(read):
    table = standings(read(RUGBY, "rugby-union", ("BP", "Tries")))
    assert by_team(table, "bonus") == {"Bude": 1, "Ayr": 1, "Deal": 0, "Cork": 0}
    assert "No try bonus is counted in 4" in table.notes[0]


def test_a_league_can_have_its_own_bonuses_in_place_of_the_files(read):
    french = "win=4,draw=2,close-loss=1,close-margin=3,try-lead=3,listed-bonus=0"
    table = standings(read(RUGBY, "rugby-union").with_settings({"points": french}))
    assert by_team(table, "bonus") == {"Bude": 1, "Ayr": 1, "Deal": 0, "Cork": 0}


def test_a_fifth_set_shares_volleyballs_points(read):
    table = standings(read(VOLLEYBALL, "volleyball"))
    assert list(by_team(table, "points").items()) == [
        ("Ayr", 4),
        ("Bude", 4),
        ("Cork", 3),
        ("Deal", 1),
    ]
    assert table["tiebreaker"] == ["wins", "wins", None, None]


@pytest.mark.parametrize(
    ("score", "problem"),
    [("2-2", "2-2 is level"), ("25-20 20-25", "1-1 is level"), ("25-20", "more than 5 sets")],
)
def test_a_score_that_no_volleyball_match_ends_with_is_refused(read, score, problem):
    with pytest.raises(SportsrankError, match=f"row 6.*{problem}"):
        read(f"{VOLLEYBALL}\n2026-09-19,Ayr,Cork,{score}", "volleyball")


def test_volleyball_takes_an_awarded_score_and_a_league_of_single_sets(read):
    assert len(read(f"{VOLLEYBALL}\n2026-09-19,Ayr,Cork,75-0 awarded", "volleyball")) == 5
    assert len(read("Date,Home,Away,Score\n2026-09-19,Ayr,Cork,25-20", "volleyball")) == 1


def test_badminton_parts_three_by_games_and_then_two_by_their_match():
    games = [("Ann", "Bo", 2, 0), ("Cy", "Ann", 2, 1), ("Bo", "Cy", 2, 0)]
    games += [("Ann", "Di", 2, 0), ("Bo", "Di", 2, 1), ("Cy", "Di", 2, 0)]
    table = standings(history_of([("2024-03-01", *game) for game in games], "badminton"))
    assert table["team"] == ["Ann", "Bo", "Cy", "Di"]
    assert table["tiebreaker"] == ["difference", "head-to-head", "head-to-head", None]


def test_an_unknown_sport_gets_every_choice(read, cli):
    with pytest.raises(SportsrankError) as refusal:
        read(CHESS, "judo")
    for text in (str(refusal.value), "".join(cli("load", "--help").stdout.split())):
        assert all(sport in text for sport in sports())


def test_a_tie_that_is_broken_without_divisions_gets_a_note():
    rows = [("2020-09-01", "A", "B", 7, 0), ("2020-09-01", "C", "D", 9, 0)]
    history = history_of(rows, "american-football")
    assert "load a list of teams" in standings(history).notes[0]
    assert not standings(history.with_groups({"East": "AB", "West": "CD"})).notes
    assert not standings(history_of(rows[:1], "american-football")).notes


def test_hockey_counts_fewer_games_first_and_then_wins_before_a_shootout(read):
    table = standings(read(HOCKEY, "hockey"))
    assert (table["team"][2:], table["tiebreaker"][2]) == (["Ayr", "Bude"], "wins-before-shootout")
    assert (header(table)[3:5], by_team(table, "record")["Cork"]) == (
        ["W-L-OTL", "points"],
        "1-0-1",
    )
    table = standings(read(HOCKEY + "\n2024-10-14,Ayr,Cork,0-1", "hockey"))
    assert (table["team"][2:], table["tiebreaker"][2]) == (["Bude", "Ayr"], "fewer-played")


def test_table_tennis_players_who_are_still_level_start_afresh():
    games = "Ann Bo 2,Ann Cy 2,Di Ann 0,Bo Cy 0,Bo Di 0,Cy Di 2,Ann Ed 0,Flo Ann 0,Bo Flo 0"
    games += ",Ed Bo 0,Cy Ed 0,Cy Flo 0,Di Ed 0,Di Flo 0,Ed Flo 0"
    rows = [("2024-03-01", a, b, 3, int(lost)) for a, b, lost in map(str.split, games.split(","))]
    table = standings(history_of(rows, "table-tennis"))
    assert table["team"][:4] == ["Ann", "Bo", "Cy", "Di"]
    assert header(table)[1] == "player"
    assert not {"drawn", "points"} & {*header(table)}


def test_a_chess_table_shows_its_tiebreaker_and_no_scores(read):
    table = standings(read(CHESS, "chess"))
    assert by_team(table, "points") == {"Ann": 1.5, "Ed": 1.5, "Bo": 1, "Di": 1, "Cy": 0}
    assert by_team(table, "sonneborn_berger") == {
        "Ann": 1.75,
        "Ed": 0.75,
        "Bo": 0,
        "Di": 0,
        "Cy": 0,
    }
    assert "scored" in table.columns
    assert "scored" not in header(table)


@pytest.mark.parametrize(("score", "shown", "record"), [(7, "W-L", "1-1"), (3, "W-L-T", "1-0-1")])
def test_a_record_is_displayed_and_exports_keep_every_column(score, shown, record):
    rows = [("2020-09-01", "A", "B", 7, 0), ("2020-09-08", "C", "A", score, 3)]
    table = standings(history_of(rows, "american-football"))
    assert header(table)[:5] == ["position", "team", "played", shown, "win_percentage"]
    assert by_team(table, "record")["A"] == record
    assert list(table.to_frame())[2:9] == [
        "played",
        "won",
        "drawn",
        "lost",
        "scored",
        "conceded",
        "points",
    ]
    assert f"<th>{shown}</th>" in table._repr_html_()
    assert "<th>won</th>" not in table._repr_html_()


def test_each_player_gets_the_sides_result_in_doubles_and_singles():
    games = [("Ann/Bo", "Cy/Di", 21, 15), ("Ann/Cy", "Bo/Di", 21, 19), ("Di", "Ann", 21, 3)]
    table = standings(doubles_history([("2026-09-05", *game) for game in games]))
    assert header(table)[1] == "player"
    assert by_team(table, "won") == {"Ann": 2, "Bo": 1, "Cy": 1, "Di": 1}
    assert by_team(table, "difference") == {"Ann": -10, "Bo": 4, "Cy": -4, "Di": 10}


def test_luck_in_doubles_is_the_players():
    history = doubles_history(club_rows(np.linspace(1, -1, 8), nights=6)).with_settings(
        {"points": "1-0"}
    )
    table = luck(Ranker(history))
    assert by_team(table, "points") == by_team(standings(history), "points")
    assert sum(table["luck"]) == pytest.approx(0, abs=1e-6)


def league_with_bonuses(sport, left):
    rows = round_robin(2021, legs=4, spread=0.8)
    if sport == "volleyball":
        lost = [max(3 - max(abs(a - b), 1), 0) for *_, a, b in rows]
        rows = [
            (*r[:3], *(3, n)[:: 1 if r[3] >= r[4] else -1]) for r, n in zip(rows, lost, strict=True)
        ]
        tries = np.full((len(rows), 2), np.nan)
    else:
        tries = 2.0 * np.array([row[3:] for row in rows])
        rows = [(*row[:3], 6 * row[3], 6 * row[4]) for row in rows]
    history = history_of(rows[: len(rows) - left] + unplayed(rows[len(rows) - left :]), sport)
    by_match = dict(zip((row[:3] for row in rows), tries, strict=True))
    keys = zip(history.date.astype(str), history.home, history.away, strict=True)
    return with_extras(
        history, tries=[by_match[day, history.teams[h], history.teams[a]] for day, h, a in keys]
    )


@pytest.mark.parametrize("sport", ["rugby-union", "volleyball"])
def test_luck_and_odds_pay_what_the_table_pays(sport):
    history = league_with_bonuses(sport, left=30)
    table, ranker = standings(history), Ranker(history)
    lucky = luck(ranker)
    assert by_team(lucky, "points") == by_team(table, "points")
    assert sum(lucky["expected_points"]) == pytest.approx(sum(table["points"]), rel=0.03)
    # Half of the season is left, so it should bring about as many points again.
    final = sum(odds(ranker, runs=500)["expected_points"])
    assert final == pytest.approx(2 * sum(table["points"]), rel=0.04)


@pytest.mark.parametrize("sport", ["rugby-union", "volleyball"])
@pytest.mark.parametrize("assumed", [0, 1])
def test_no_position_that_a_bonus_can_bring_is_called_impossible(sport, assumed):
    scores = [(20, 0), (7, 6), (5, 5)] if sport == "rugby-union" else [(3, 0), (3, 2)]
    rows = np.array([(*score, *tries) for score in scores for tries in product((0, 4), repeat=2)])
    home, away = rows.T[:2].astype(float)
    lines = Scorelines.plain((np.sign(home - away) + 1) / 2, home, away, home < 0)
    lines = lines._replace(tries=rows[:, 2:].astype(float))
    lines = Scorelines.joined([lines, lines.swapped(True)])
    sides, everyone, ruled_out = np.array([[0, 2, 1], [1, 3, 2]]), np.arange(6), 0
    endings = np.array([*product(range(len(lines.outcome)), repeat=3)]).T
    endings = endings[:, (lines.outcome[endings[:assumed]] == 1).all(axis=0)]
    history = league_with_bonuses(sport, left=0)
    for day in np.unique(history.date)[1:12:2].tolist():
        season = SeasonSoFar.of(history, None, day)
        tiebreakers = season.rules.tiebreakers
        reached = positions(
            season.meetings(MatchSet(sides, lines)).tally(endings), tiebreakers, everyone
        )
        fixed = season.meetings(MatchSet(sides[:, :assumed], lines)).tally(
            np.zeros((assumed, 1), int)
        )

        possible = possible_positions(
            fixed, merit_bounds(fixed, sides[:, assumed:]), everyone > 3, tiebreakers, everyone
        )

        assert np.take_along_axis(possible, reached - 1, 1).all()
        ruled_out += np.count_nonzero(~possible)
    assert ruled_out > 60
