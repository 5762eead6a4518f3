"""Ranking the teams of one competition or group, as they were in the season asked about."""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from sportsrank import Ranker, read_results
from sportsrank.cli.main import main
from sportsrank.errors import NotEnoughDataError, UnknownNameError, UsageError

# C and D change divisions after 2021. The cup is played only in 2021, and the shield only in 2022.
ENTRANTS = {
    2021: {"Upper": "ABC", "Lower": "DEF", "Cup": "ACE"},
    2022: {"Upper": "ABD", "Lower": "CEF", "Shield": "BF"},
}
FRAME = pd.DataFrame(
    [
        (f"{year}-0{month}-{day:02}", year, name, home, away, int(home < away), int(home > away))
        for year, competitions in ENTRANTS.items()
        for month, (name, teams) in enumerate(competitions.items(), 3)
        for day, (home, away) in enumerate(permutations(teams, 2), 1)
    ],
    columns=["date", "season", "competition", "home", "away", "home_score", "away_score"],
)
LEAGUE = read_results(FRAME, sport="football")


def listed(history=LEAGUE, **options):
    return "".join(sorted(Ranker(history).rank(**options)["team"]))


def test_a_competition_lists_its_teams_of_the_season_asked_about():
    assert listed() == "ABCDEF"
    assert listed(competition="upper") == "ABD"
    assert listed(competition="Upper", season="2021") == "ABC"
    assert listed(competition="Lower", as_of="2021-12-01") == "DEF"
    assert " in Upper as of" in Ranker(LEAGUE).rank(competition="upper").title


def test_ratings_still_come_from_all_matches():
    ranker = Ranker(LEAGUE)
    everyone, upper = ranker.rank(), ranker.rank(competition="Upper")
    ratings = dict(zip(everyone["team"], everyone["rating"], strict=True))
    assert np.diff(upper["rating"]) == pytest.approx(np.diff([ratings[t] for t in upper["team"]]))


def test_an_earlier_edition_stands_in_but_a_later_one_does_not():
    assert listed(competition="Cup") == "ACE"
    with pytest.raises(NotEnoughDataError, match="Shield has no match in or before season 2021"):
        listed(competition="Shield", season="2021")
    with pytest.raises(UnknownNameError, match="Did you mean 'Upper'"):
        listed(competition="Uper")


def test_a_history_follows_promotion_and_begins_with_the_first_edition():
    ranker = Ranker(LEAGUE)
    rows = {(row["date"].year, row["team"]) for row in ranker.history(competition="Upper")}
    assert rows == {(year, team) for year in ENTRANTS for team in ENTRANTS[year]["Upper"]}
    assert {day.year for day in ranker.history(competition="Shield")["date"]} == {2022}


def test_tests_take_a_competition():
    ranker = Ranker(LEAGUE)
    assert sorted(ranker.test_top_k_all(1, competition="Lower")["team"]) == list("CEF")
    assert "in Upper" in ranker.test_top_k("C", 2, competition="Upper", season="2021").conclusion
    with pytest.raises(UsageError, match="C is not in Upper on 2022"):
        ranker.test_top_k("C", 2, competition="Upper")


def test_groups_are_those_of_the_season_and_competition():
    history = LEAGUE.with_groups({"North": "ACD"}, season="2021")
    history = history.with_groups({"North": "BDEF"}, season="2022")
    assert listed(history, group="North") == "BDEF"
    assert listed(history, group="North", season="2021") == "ACD"
    assert listed(history, group="North", competition="Upper") == "BD"
    assert listed(history, group="North", competition="Cup") == "AC"
    history = history.with_groups({"Pool": "AE"}, season="2021", competition="Cup")
    assert listed(history, group="Pool", competition="Cup") == "AE"
    with pytest.raises(UnknownNameError, match="no group 'Pool'"):
        listed(history, group="Pool", competition="Upper")


def test_the_command_takes_a_competition(tmp_path):
    FRAME.to_csv(tmp_path / "results.csv", index=False)

    def run(*words):
        result = CliRunner().invoke(main, ["--db", str(tmp_path / "league.db"), *words])
        assert result.exit_code == 0, result.output
        return result.stdout

    run("load", str(tmp_path / "results.csv"), "--league", "County", "--sport", "football")
    rows = run("rank", "--competition", "Lower", "--format", "csv").splitlines()[1:]
    assert sorted(row.split(",")[1] for row in rows) == list("CEF")
