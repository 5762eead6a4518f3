"""Takes a written page apart, so that every word of it is in some sentence, table or list item."""

import html
import re
from typing import NamedTuple
from xml.etree.ElementTree import Element

from tests.reports.reading import read_page, text
from tests.reports.truth.patterns import Shown

_INLINE = {"a", "abbr", "b", "bdi", "i", "small", "span", "time"}
_UNREAD = {"script", "style", "meta", "link"}
_LISTS = {"upsets", "stakes", "days", "bracket", "archive", "multiples"}
_CARRYING_ON = (
    "After",
    "Ahead",
    "But",
    "Though",
    "Despite",
    "Down",
    "In",
    "On",
    "Since",
    "So",
    "Up",
    "Well",
    "With",
)
_STATISTICS = re.compile("for statisticians|The statistics")


class Part(NamedTuple):
    kind: str
    """``sentence``, ``table``, ``chart``, or the class of a list."""
    content: object
    heading: str
    """That of its section or story, which may name a competition."""
    is_for_fans: bool = True


class Grid(NamedTuple):
    label: str
    caption: str
    rows: list[dict[str, Shown]]
    """By heading. The entrant is under ``Name``, and any small print under ``HEADING small``."""


def sentences(prose):
    prose = " ".join(prose.replace("\N{LEFT-TO-RIGHT MARK}", "").replace("'", "’").split())
    return [each for each in re.split(r"(?<=\.) ", prose) if each]


def _carried_on(headline, standfirst):
    """The words under a headline finish its sentence, and mean nothing alone."""
    word = standfirst.partition(" ")[0]
    if word in _CARRYING_ON:
        return f"{headline}{',' * (word != 'Since')} {standfirst[0].lower()}{standfirst[1:]}"
    return f"{headline}: {standfirst}" if standfirst else headline


def html_parts(path):
    page = read_page(path)
    if (standfirst := page.find(".//p[@class='standfirst']")) is not None:
        headline = page.find(".//h1")
        headline.text, standfirst.text = _carried_on(text(headline), text(standfirst)), ""
    return list(_parts(page, "", True))


def _parts(element, heading, is_for_fans):
    if element.tag == "section" or (
        element.tag == "li" and element.find("p[@class='label']") is not None
    ):
        heading = text(element[0])
    if element.tag == "details" and _STATISTICS.search(text(element[0])):
        is_for_fans = False
    kind = element.get("class", "").partition(" ")[0]
    if element.tag in _UNREAD or (
        element.tag == "details" and "The statistics" in text(element[0])
    ):
        return
    if element.tag == "svg" and kind == "chart":
        yield Part("chart", element.get("aria-label"), heading)
    elif element.tag == "table":
        yield Part("table", _grid(element), heading)
    elif kind in _LISTS:
        yield Part(kind, element, heading)
        yield from (Part("chart", each.get("aria-label"), heading) for each in element.iter("svg"))
    else:
        for piece in _pieces(element):
            if isinstance(piece, Element):
                yield from _parts(piece, heading, is_for_fans)
            else:
                yield from (Part("sentence", s, heading, is_for_fans) for s in sentences(piece))


def _pieces(element):
    """Runs of text, and the elements that interrupt them. A term and its figures make one run."""
    if (
        element.tag == "div"
        and element[:1]
        and element[0].tag == "dt"
        and text(element[0]) not in ("Method", "Data")
    ):
        yield " ¦ ".join(map(text, element))
        return
    is_apart = element.tag in ("nav", "figcaption") or "downloads" in element.get("class", "")
    run = element.text or ""
    for child in element:
        if child.tag in _INLINE and not is_apart:
            run += "".join(child.itertext())
        else:
            yield from (run, child)
            run = ""
        run += child.tail or ""
    yield run


def _grid(table):
    headings = [text(each[0]) for each in table.find("thead/tr")]
    rows = []
    for row in table.find("tbody"):
        rows.append(cells := {})
        for heading, cell in zip(headings, row, strict=True):
            heading = "Name" if heading in ("Team", "Player") else heading
            asides = [each for each in cell if each.tag == "small" or each.get("class") == "spoken"]
            cells[f"{heading} small"] = Shown(" ".join(map(text, asides)).strip(", "))
            for each in asides:
                cell.remove(each)
            cells[heading] = Shown(text(cell))
    caption = table.find("caption")
    return Grid(table.get("aria-label"), "" if caption is None else text(caption), rows)


def markdown_parts(path):
    heading, day, parts = "", "", []
    blocks = path.read_text(encoding="utf-8").strip().split("\n\n")
    if not blocks[1].startswith("*"):
        blocks[:2] = [_carried_on(*blocks[:2])]
    for block in blocks:
        lines = html.unescape(block).replace("\\", "").splitlines()
        if block.startswith("|"):
            headings, _, *rows = ([c.strip() for c in line.split("|")[1:-1]] for line in lines)
            headings = ["Name" if each in ("Team", "Player") else each for each in headings]
            rows = [dict(zip(headings, map(Shown, row), strict=True)) for row in rows]
            parts.append(Part("table", Grid(f"Markdown: {heading}", "", rows), heading))
            continue
        if block.startswith("### ") or (
            block.startswith("- ") and heading in ("Results", "Forecasts")
        ):
            if block.startswith("- "):
                parts.append(
                    Part("summaries", (heading, day, [line[2:] for line in lines]), heading)
                )
            day = lines[0].removeprefix("### ")
            continue
        for line in lines:
            prose = line.lstrip("#- ").replace("*", "")
            heading = prose if line.startswith("##") else heading
            parts += [Part("sentence", each, heading) for each in sentences(prose)]
    return parts


def lead(path):
    """A page's headline and stories."""
    page = read_page(path)
    told = [*page.findall(".//p[@class='standfirst']"), *page.findall(".//ul[@class='stories']/li")]
    return [text(page.find(".//h1")), *map(text, told)]
