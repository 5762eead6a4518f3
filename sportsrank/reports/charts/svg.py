"""A chart as SVG to put inside a page, where the stylesheet sets its colours and type."""

import re
from xml.etree import ElementTree

from markupsafe import Markup

from sportsrank.reports.charts.style import PALETTE, Chart, saved
from sportsrank.reports.words import printable

_VARIABLES = {colour: f"var(--{name})" for name, colour in PALETTE.items()}
_COLOUR = re.compile("#[0-9a-f]{6}")
_FONT = re.compile(r"font(-size|-family)?: ([^;]*)(; )?")
_FINE_DIGITS = re.compile(r"(\.\d)\d+")
_REFERENCE = re.compile(r"#([\w-]+)")
_NO_METADATA = dict.fromkeys(("Creator", "Date", "Format", "Type"))


def inline_svg(chart: Chart, name: str) -> Markup:
    """``name`` keeps the chart's ids apart from those of others on the page."""
    svg = ElementTree.fromstring(
        saved(chart, format="svg", transparent=True, metadata=_NO_METADATA)
    )
    for element in svg.iter():
        _tidy(element, name)
    for definitions in svg.findall("defs[style]"):
        # matplotlib's own style sheet would apply to the whole page.
        svg.remove(definitions)
    svg.attrib = {
        "class": "chart",
        "viewBox": svg.attrib["viewBox"],
        "role": "img",
        "aria-label": printable(chart.description),
    }
    return Markup(ElementTree.tostring(svg, encoding="unicode"))


def _tidy(element: ElementTree.Element, name: str) -> None:
    element.tag = _local(element.tag)
    element.tail = None
    attributes = {_local(key): value for key, value in element.attrib.items()}
    if element.tag == "text":
        attributes["style"] = _FONT.sub("", attributes["style"])
        if attributes.get("transform", "").startswith("rotate(-0 "):
            del attributes["transform"]
    else:
        element.text = None
    if element.tag == "g":
        attributes.pop("id", None)
    element.attrib = {key: _tidy_value(key, value, name) for key, value in attributes.items()}


def _tidy_value(key: str, value: str, name: str) -> str:
    if key == "style":
        return _COLOUR.sub(lambda colour: _VARIABLES.get(colour[0], colour[0]), value)
    if key == "id":
        return f"{name}-{value}"
    if key in ("href", "clip-path"):
        return _REFERENCE.sub(rf"#{name}-\1", value)
    if key in ("d", "x", "y"):
        return " ".join(_FINE_DIGITS.sub(r"\1", value).split())
    return value


def _local(qualified: str) -> str:
    return qualified.rpartition("}")[2]
