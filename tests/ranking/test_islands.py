import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from sportsrank.ranking.scope.islands import Islands
from sportsrank.results.history import History

TEAMS = [f"T{team:02}" for team in range(30)]
pairs = st.lists(st.integers(0, 29), min_size=2, max_size=2, unique=True)


@given(st.lists(pairs, min_size=1, max_size=40))
def test_islands_are_the_connected_components(matches):
    home, away = np.transpose(matches)
    label = Islands(History.from_columns(TEAMS, ["1"], {"home": home, "away": away})).label
    graph = coo_array((np.ones(len(home)), (home, away)), shape=(30, 30))
    _, expected = connected_components(graph, directed=False)
    assert ((label[:, None] == label) == (expected[:, None] == expected)).all()
