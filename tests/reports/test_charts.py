import io
import re
import warnings
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.font_manager import fontManager

from sportsrank import Ranker, report_weekly
from sportsrank.reports.charts.axes import calendar_axis, signed_axis
from sportsrank.reports.charts.figures import as_figure
from sportsrank.reports.charts.lettering import text_width, wrapped
from sportsrank.reports.charts.lines import chances_chart, lines_chart, places_chart
from sportsrank.reports.charts.svg import inline_svg
from sportsrank.reports.output.report import LazyFigures
from tests.leagues import history_of

DAYS = np.arange(20_000, 20_100, 7)


def chart_of(ends, draw=lines_chart):
    field = {name: np.linspace(0, end, len(DAYS)) for name, end in ends.items()}
    return draw("Rating", DAYS, field, list(field))


def drawn(chart):
    return ElementTree.fromstring(inline_svg(chart))


def strokes(svg):
    """The points of each unbroken piece of the lines."""
    paths = (path.get("d") for path in svg.findall("path[@stroke-width='2']"))
    pieces = (piece for path in paths for piece in path.split("M")[1:])
    return [np.array([point.split(",") for point in piece.split()], float) for piece in pieces]


def heights(svg):
    return {label.text: float(label.get("y")) for label in svg.iter("text")}


def test_labels_of_lines_that_end_together_do_not_overlap_and_keep_their_order():
    ends = {"Top": 1.0, "Second": 0.999, "A long name on two whole lines": 0.998, "Z": 0}
    figure = as_figure(chart_of(ends))
    figure.draw_without_rendering()
    labels = figure.texts[1:]
    assert "".join(label.get_text() for label in labels) == "".join(ends)
    middles = [label.get_window_extent().intervaly.mean() * 72 / figure.dpi for label in labels]
    assert (np.diff(middles) < -10).all()
    assert all(label.get_window_extent().x1 <= figure.bbox.x1 for label in labels)


@pytest.mark.parametrize(("ends", "samples"), [((1, 2, 3, 4), 0), ((1, 0, 0, 0), 4)])
def test_lines_differ_without_colour_and_names_show_the_dashes_if_they_end_together(ends, samples):
    svg = drawn(chart_of(dict(zip("ABCD", ends, strict=True))))
    for width, patterns in ((2, 4), (1.4, samples)):
        paths = svg.findall(f"path[@stroke-width='{width}']")
        assert len({path.get("stroke-dasharray") for path in paths}) == patterns


def test_the_page_and_matplotlib_put_a_line_in_the_same_place():
    chart = lines_chart("Rating", DAYS, {"A": np.random.default_rng(1).normal(size=15)}, ["A"])
    figure = as_figure(chart)
    figure.set_dpi(72)
    x, y = figure.axes[0].transData.transform(figure.axes[0].lines[0].get_xydata()).T
    assert strokes(drawn(chart))[0] == pytest.approx(np.c_[x, figure.bbox.height - y], abs=0.06)


def test_a_chance_is_level_with_its_tick_and_is_described():
    svg = drawn(chart_of({"Ash": 0.75}, chances_chart))
    (line,) = strokes(svg)
    assert (line[0, 1], line[-1, 1]) == (heights(svg)["0%"], heights(svg)["75%"])
    assert svg.get("aria-label") == "Rating. Ash: 0% on 4 Oct, then 75% on 10 Jan."


def test_a_line_has_a_gap_where_nothing_is_known_and_none_if_nothing_ever_is():
    places = {"Ash": np.array([1, 2, np.nan, 3, 3, 4]), "Elm": np.full(6, np.nan)}
    svg = drawn(places_chart("Place", DAYS[:6], places, 8))
    assert [len(piece) for piece in strokes(svg)] == [2, 3]
    assert not {"Elm", "lower"} & heights(svg).keys()


def test_a_place_past_the_edge_is_not_drawn_as_the_last_place():
    svg = drawn(places_chart("Place", DAYS[:4], {"Ash": np.array([310, 41, 40, 1])}, 40))
    ticks = heights(svg)
    assert list(strokes(svg)[0][:, 1]) == [ticks[row] for row in ("lower", "lower", "40th", "1st")]
    assert ticks["1st"] < ticks["40th"] < ticks["lower"] - 11
    assert "lower than 40th" in svg.get("aria-label")


@given(st.floats(-500, 500), st.floats(0, 500), st.integers(4, 6))
def test_ticks_are_few_and_say_their_own_values(low, length, most):
    axis = signed_axis(low, low + length, "", most)
    assert 1 <= len(axis.ticks) <= most + 1
    for tick, text in axis.ticks.items():
        assert axis.start - 1e-6 <= tick <= axis.end + 1e-6
        assert float(re.sub("−", "-", text.replace(",", ""))) == pytest.approx(tick)


@given(st.integers(-30_000, 30_000), st.integers(0, 400), st.integers(3, 7))
def test_a_calendar_of_any_length_has_room_for_its_dates(first, length, most):
    axis = calendar_axis(np.array([first, first + length]), most)
    assert 1 <= len(axis.ticks) <= most
    assert all(0 <= share <= 1 for share in axis.share(list(axis.ticks)))


def test_a_name_that_looks_like_markup_or_mathematics_stays_text():
    chart = chart_of({'"><b>': 1, r"$\frac$": 2, "a\x00b": 3})
    assert {'"><b>', r"$\frac$", "a b"} <= heights(drawn(chart)).keys()
    assert '"><b>' in drawn(chart).get("aria-label")
    as_figure(chart).draw_without_rendering()


def test_a_name_that_reads_from_the_right_still_lies_in_the_margin():
    labels = {
        label.text: label for label in drawn(chart_of({"2 الأهلي": 1, "Ash": 2})).iter("text")
    }
    ways = {name: (each.get("direction"), each.get("text-anchor")) for name, each in labels.items()}
    assert (ways["2 الأهلي"], ways["Ash"]) == (("rtl", "end"), (None, "start"))


def test_a_figure_is_made_once_and_without_the_users_settings():
    figures = LazyFigures({"race": chart_of({"Ash": 1})})
    with matplotlib.rc_context({"text.usetex": True, "font.size": 40}):
        before = dict(matplotlib.rcParams)
        figure = figures["race"]
        assert dict(matplotlib.rcParams) == before
    assert figure is figures["race"]
    assert figures.get("other") is None
    figure.savefig(io.BytesIO(), format="pdf")
    assert {text.get_size() for text in (*figure.texts, *figure.axes[0].get_xticklabels())} == {11}
    assert figure._repr_png_().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("name", "family"), [("東京", "Noto Sans CJK"), ("ไทย", "Noto Sans Thai"), ("Київ −", "DejaVu")]
)
def test_other_scripts_are_drawn_where_the_machine_has_a_font(name, family):
    if not any(font.name.startswith(family) for font in fontManager.ttflist):
        pytest.skip(f"{family} is not installed")
    with warnings.catch_warnings():
        warnings.filterwarnings("error", "Glyph")
        as_figure(chart_of({name: -1})).draw_without_rendering()


@given(st.text("ab W東", max_size=80))
def test_a_label_is_whole_or_says_that_it_was_cut(name):
    lines = wrapped(name)
    assert "".join(lines) == name or "…" in "".join(lines)
    assert max(text_width(line, 11) for line in lines) <= 165


def test_the_command_says_when_the_card_has_no_font_for_a_name(tmp_path, monkeypatch):
    monkeypatch.setattr("sportsrank.reports.charts.fonts._fallbacks", list)
    name = "\N{LINEAR B SYLLABLE B008 A}"
    report = report_weekly(Ranker(history_of([("2025-03-01", name, "Elm", 1, 0)])), tmp_path)
    assert f"boxes for {name}." in report.notes[-1]
