"""Any input gives matches or a clear error."""

import contextlib
import csv
import io
import json

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from sportsrank.errors import SportsrankError
from sportsrank.importing.parsing.dates import parse_dates
from sportsrank.importing.parsing.scores import parse_number, parse_scores
from sportsrank.importing.tables.vocabulary import headers
from sportsrank.names import name_key
from tests.importing.reading import read

thorough = settings(max_examples=300)


def made_of(pieces):
    pieces = st.sampled_from([*pieces.split(), " "])
    return st.lists(pieces, max_size=8).map("".join) | st.text(max_size=12)


DATES = made_of("0 1 02 13 31 99 2024 00000 ٣ ² / - . : T Z Mar Sat pm (P) th")
SCORES = made_of("0 1 6-4 11-9 ½ 1/2 ٣ ² - – : , . ( ) [ ] + ? x RET pens OT W L w/o")
CELLS = st.sampled_from(
    [
        *["", "", "", "A", "B", "a", "C", "0", "1", "2", "NA", "2024-01-06", "2024-09-14", "2-1"],
        *["6-1 6-1", "W/O", "H", "W", "@", "draw", "played", "postponed", "OT", "Playoffs", "TBD"],
    ]
)
SIDES = st.sampled_from(
    ["home away", "team1 team2", "winner loser", "team opponent", "team game_id", "current former"]
)
HEADERS = st.sampled_from(["", "pts", *(names[0] for names in headers().roles.values())])
JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | CELLS,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["home", "away", "score", "matches", "0"]), inner)
    ),
)


def check(content, sport="generic"):
    try:
        history = read(content, sport).history
    except SportsrankError as error:
        assert str(error).startswith("stream")  # noqa: PT017
        return
    assert (history.home != history.away).all()
    assert len({name_key(team) for team in history.teams} - {""}) == len(history.teams)
    assert all(history.seasons)
    assert (history.has_result == np.isin(history.outcome, (0, 0.5, 1))).all()
    assert (np.isnan(history.home_score) == np.isnan(history.away_score)).all()
    assert np.isnan(history.home_score[~history.has_result]).all()


@thorough
@given(st.lists(DATES, max_size=3), st.none() | made_of("%d %m %Y %y % / dmy"))
def test_dates(texts, date_format):
    with contextlib.suppress(SportsrankError):
        days = parse_dates(texts, date_format)
        assert len(days) == len(texts)
        assert not (days < np.datetime64("1700-01-01")).any()


@thorough
@given(SCORES)
def test_scores(text):
    with contextlib.suppress(SportsrankError):
        (score,) = parse_scores([text])
        assert np.isnan(score["first"]) or min(score["first"], score["second"]) >= 0
    with contextlib.suppress(SportsrankError):
        assert not parse_number(text).first < 0


@thorough
@given(SIDES, st.lists(HEADERS, max_size=4), st.sampled_from(["generic", "football"]), st.data())
def test_layouts(sides, others, sport, data):
    header = [*sides.split(), *others]
    row = st.lists(CELLS, min_size=len(header) - 1, max_size=len(header))
    csv.writer(text := io.StringIO()).writerows([header, *data.draw(st.lists(row, max_size=4))])
    check(text.getvalue().encode(), sport)


@thorough
@given(st.lists(st.tuples(st.integers(0, 80), st.binary(max_size=3)), max_size=4))
def test_damaged_bytes(damage):
    data = bytearray(
        b'date,home,away,score\n2024-01-06,"Ayr",Bude,2-1\n13/01/24,Bude,Cork,6-1 6-0\n'
    )
    for at, replacement in damage:
        data[at : at + 1] = replacement
    check(bytes(data))


@thorough
@given(JSON)
def test_json(document):
    check(json.dumps(document).encode())
