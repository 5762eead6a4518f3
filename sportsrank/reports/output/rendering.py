"""Fills the templates. Everything is escaped, so that users' text stays text."""

from collections.abc import Mapping
from functools import cache
from inspect import getmembers, isfunction
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from sportsrank import __version__
from sportsrank.reports import words
from sportsrank.reports.charts.chart import Chart
from sportsrank.reports.charts.style import PALETTE
from sportsrank.reports.charts.svg import inline_svg
from sportsrank.reports.sections import row_graphics


class MethodNote(NamedTuple):
    """The note that ends a page: paragraphs by topic, for a fan and then for a statistician."""

    summary: dict[str, str]
    details: dict[str, str]


def render(template: str, charts: Mapping[str, Chart], **values: Any) -> str:
    drawn = {name: inline_svg(chart) for name, chart in charts.items()}
    return _environment().get_template(template).render(values, charts=drawn)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("sportsrank.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= dict(getmembers(words, isfunction))
    environment.globals |= {"version": __version__, "palette": PALETTE, "graphics": row_graphics}
    return environment
