import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from sportsrank.ranking.scope.islands import Islands
from sportsrank.results.history import History

TEAMS = [f"T{team:02}" for team in range(30)]
pairs = st.lists(st.integers(0, 29), min_size=2, max_size=2, unique=True)


@given(st.lists(pairs, min_size=1, max_size=40))
def test_islands_are_the_connected_components(matches):
    home, away = np.transpose(matches)
    label = Islands(History.from_columns(TEAMS, ["1"], {"home": home, "away": away})).label
    linked = np.eye(30)
    linked[home, away] = linked[away, home] = 1
    assert ((label[:, None] == label) == (np.linalg.matrix_power(linked, 30) > 0)).all()
