"""Reads a written page back without a browser."""

import re
from html.parser import HTMLParser
from xml.etree import ElementTree

_VOID = {"meta", "link"}


class _Builder(HTMLParser):
    def __init__(self):
        super().__init__()
        self.tree = ElementTree.TreeBuilder()
        self.open = []

    def handle_starttag(self, tag, attributes):
        self.tree.start(tag, dict(attributes))
        if tag in _VOID:
            self.tree.end(tag)
        else:
            self.open.append(tag)

    def handle_endtag(self, tag):
        assert self.open.pop() == tag, f"</{tag}> is out of place at {self.getpos()}"
        self.tree.end(tag)

    def handle_data(self, data):
        self.tree.data(data)


def read_page(path):
    """The page as an element tree. Every tag must be closed in order."""
    builder = _Builder()
    builder.feed(path.read_text(encoding="utf-8"))
    assert not builder.open
    return builder.tree.close()


def text(element):
    return " ".join("".join(element.itertext()).split())


def section(page, name):
    return page.find(f".//section[@id='{name}']")


def column(page, name, heading):
    """The text under a heading, in all the tables of a section that are not folded away."""
    cells, folded = [], section(page, name).findall(".//details//table")
    for table in section(page, name).iter("table"):
        if table in folded:
            continue
        place = [text(th[0]) for th in table.find("thead/tr")].index(heading)
        cells += [text(row[place]) for row in table.find("tbody")]
    return cells


def each_kind_of_page(folder):
    """In each folder, the largest pages that between them have every section."""
    seen = set()
    for path in sorted(folder.rglob("*.html"), key=lambda path: (-path.stat().st_size, path)):
        names = re.findall(r'<section id="([a-z]+)', path.read_text(encoding="utf-8"))
        parts = {(path.parent, name) for name in names}
        if parts - seen:
            seen |= parts
            yield path
