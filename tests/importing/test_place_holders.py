"""Names that hold a place in playoff fixtures, whatever their language."""

from itertools import combinations

import pytest

from tests.importing.reading import read

LEAGUE = [f"Matchday 1,{home},{away},1-0" for home, away in combinations("PQRS", 2)]
CUP = ["Round 1,P,Q,1-0", "Round 1,R,S,1-0"]


@pytest.mark.parametrize(
    ("rows", "outsiders"),
    [
        ([*LEAGUE, "Semi-final,Q,R,", "Final,P,Sieger HF,"], []),
        ([*LEAGUE, "Final,Primero,Segundo,"], []),
        ([*LEAGUE, "Playoff,S,Elversberg,"], ["Elversberg"]),
        ([*CUP, "Semi-final,P,R,", "Final,Holders,P,"], ["Holders"]),
    ],
)
def test_only_real_teams_are_kept(rows, outsiders):
    history = read("\n".join(["round,home,away,score", *rows])).history
    assert sorted(history.teams) == [*outsiders, *"PQRS"]
