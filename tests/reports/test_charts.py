import re
import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.font_manager import fontManager

from sportsrank.reports.charts.figures import as_figure
from sportsrank.reports.charts.lettering import text_width, wrapped
from sportsrank.reports.charts.lines import lines_chart
from sportsrank.reports.charts.svg import inline_svg

DAYS = np.arange(20_000, 20_100, 7)


def chart_of(ends):
    field = {name: np.linspace(0, end, len(DAYS)) for name, end in ends.items()}
    return lines_chart("Rating", DAYS, field, list(field))


def test_labels_of_lines_that_end_together_do_not_overlap_and_keep_their_order():
    ends = {"Top": 1.0, "Second": 0.999, "A long name on two whole lines": 0.998, "Z": 0}
    chart = as_figure(chart_of(ends))
    chart.draw_without_rendering()
    labels = chart.texts[1:]
    middles = [label.get_window_extent().intervaly.mean() * 72 / chart.dpi for label in labels]
    assert (np.diff(middles) < -10).all()
    assert all(label.get_window_extent().x1 <= chart.bbox.x1 for label in labels)


def test_lines_differ_without_colour():
    svg = inline_svg(chart_of({"A": 1, "B": 2, "C": 3, "D": 4}))
    assert len(set(re.findall('stroke-width="2" stroke-dasharray="(.*?)"', svg))) == 4


def test_a_name_that_looks_like_style_or_mathematics_stays_text():
    svg = inline_svg(chart_of({"fill: #1c1b1a": 1, r"$\frac$": 2, "a\x00b": 3}))
    assert all(f">{name}</text>" in svg for name in ("fill: #1c1b1a", r"$\frac$", "a b"))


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
