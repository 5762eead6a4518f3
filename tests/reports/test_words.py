import pytest

from sportsrank.reports.words import chance, counted, left_to_right, ordinal, signed


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ([ordinal(n) for n in (1, 2, 3, 11, 13, 22, 111)], "1st 2nd 3rd 11th 13th 22nd 111th"),
        ([signed(x) for x in (1.5, -0.25, -0.001)], "+1.50 −0.25 0.00"),
        ([chance(p) for p in (0, 0.001, 0.5, 0.999, 1)], "0% <1% 50% >99% 100%"),
        ([counted(1, "match"), counted(1230, "match")], "one match 1,230 matches"),
    ],
)
def test_numbers_read_as_on_a_sports_page(written, expected):
    assert " ".join(written) == expected


def test_a_number_does_not_join_the_arabic_name_before_it():
    assert left_to_right("الأهلي, 0.17 ahead") == "الأهلي\u200e, 0.17 ahead"
    assert left_to_right("Ada, 0.17 ahead") == "Ada, 0.17 ahead"
