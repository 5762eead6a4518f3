import numpy as np
import pytest

from sportsrank import Ranker, luck, read_results
from sportsrank.errors import NotEnoughDataError
from tests.leagues import club_rows, doubles_history, history_of, simulated_rows

# The earlier season has a team that left, and its order of strength is the other way round.
EARLIER = [(*row[:3], row[4], row[3]) for row in simulated_rows(teams=10, rounds=12)]
EARLIER = [tuple("Gone" if cell == "T09" else cell for cell in row) for row in EARLIER]
JUDGED, LATER = (
    [row for row in simulated_rows(rounds=12, seasons=3) if row[0].startswith(year)]
    for year in ("2021", "2022")
)


@pytest.mark.parametrize("model", ["krc", "elo"])
@pytest.mark.parametrize("as_of", [None, "2021-01-25"])
def test_a_season_is_judged_as_if_it_were_loaded_alone(model, as_of):
    alone = Ranker(history_of(JUDGED, "basketball"), model=model)
    among_others = Ranker(history_of(EARLIER + JUDGED + LATER, "basketball"), model=model)
    when = {"as_of": as_of} if as_of else {"season": "2021"}
    assert list(among_others.rank(season_only=True, **when)) == list(alone.rank(as_of))
    assert among_others.rank(**when)["rating"] != alone.rank(as_of)["rating"]
    assert list(luck(among_others, **when)) == list(luck(alone, as_of=as_of))


def test_the_players_of_doubles_keep_their_sides():
    rows = club_rows(np.linspace(1, -1, 8), nights=60, games=1)
    latest = [row for row in rows if row[0] >= "2021"]
    cut, alone = Ranker(doubles_history(rows)).season_alone("2021").results, doubles_history(latest)
    assert (cut.teams, cut.lineups) == (alone.teams, alone.lineups)
    assert (cut.home == alone.home).all()


def test_a_season_with_no_result_has_no_ranking_of_its_own():
    ranker = Ranker(history_of(EARLIER + JUDGED, "basketball").until("2020-12-31"))
    with pytest.raises(NotEnoughDataError, match="No match has been played"):
        ranker.rank("2021-01-06", season_only=True)


def test_leicesters_title_is_judged_on_its_own_season(shared):
    files = [shared / f"data/premier-league/season-{years}.csv" for years in ("1415", "1516")]
    both, alone = (Ranker(read_results(each, sport="football")) for each in (files, files[1]))
    assert list(luck(both)) == list(luck(alone))
    assert list(both.rank(season_only=True)) == list(alone.rank())
