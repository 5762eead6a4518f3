"""Fills the templates. Everything is escaped, so that users' text stays text."""

import re
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from sportsrank import __version__
from sportsrank.reports import words
from sportsrank.reports.charts.style import PALETTE
from sportsrank.reports.sections import row_graphics

_COMMENTS_AND_INDENTS = re.compile(r"/\*.*?\*/|^\s*//[^\n]*|^\s+", re.DOTALL | re.MULTILINE)
_FILTERS = (
    words.capitalised,
    words.chance,
    words.counted,
    words.duration,
    words.estimate,
    words.left_to_right,
    words.long_date,
    words.ordinal,
    words.plain,
    words.plural,
    words.short_date,
    words.signed,
)


class Story(NamedTuple):
    """A sentence or two under the headline."""

    label: str
    text: str


class MethodNote(NamedTuple):
    """The note that ends a page: paragraphs by topic, for a fan and then for a statistician."""

    summary: dict[str, str]
    details: dict[str, str]


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("sportsrank.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        optimized=False,  # Folding constants takes longer than it saves.
    )
    environment.filters |= {each.__name__: each for each in _FILTERS}
    colours = "".join(f"--{name}:{colour};" for name, colour in PALETTE.items())
    environment.globals |= {
        "version": __version__,
        "stylesheet": Markup(f":root{{{colours}}}") + _asset("page.css") + _asset("tables.css"),
        "script": _asset("sort.js"),
        "graphics": row_graphics,
        "span": words.span,
    }
    return environment


def _asset(name: str) -> Markup:
    text = (files("sportsrank.reports") / "templates" / name).read_text(encoding="utf-8")
    return Markup(_COMMENTS_AND_INDENTS.sub("", text))
