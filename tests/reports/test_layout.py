"""Every kind of page on a phone, a desktop and paper, in both browsers and in a wide font."""

import re
import subprocess
from pathlib import Path

import pytest

from tests.reports.browsers import Chromium, Firefox, launched_chromium, program
from tests.reports.reading import each_kind_of_page

CHECKS = Path(__file__).with_name("layout.js").read_text(encoding="utf-8")
PHONE, DESKTOP = 375, 1280


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request, tmp_path_factory):
    if request.param == "firefox":
        with Firefox.launched(tmp_path_factory.mktemp("firefox")) as firefox:
            yield firefox
    else:
        with launched_chromium() as chromium:
            yield Chromium(chromium)


def screen_faults(browser, path, width, spoil=""):
    browser.open(path, width)
    return browser.run(f"""{CHECKS}; useWideFonts(); {spoil};
        for (const each of all("details")) each.open = true;
        return [...new Set([...textFaults(), ...tableFaults()])];""")


def paper_faults(browser, path, spoil=""):
    browser.open(path, DESKTOP)
    browser.run(f"{CHECKS}; useWideFonts(); {spoil}; markForPrint();")
    command = [program("pdftotext"), "-raw", "-", "-"]
    text = subprocess.run(command, input=browser.pdf(), capture_output=True, check=True).stdout
    faults, kinds = [], ("head", "row", "start", "end")
    for sheet in re.sub(r"[ \n]", "", text.decode()).split("\f"):
        heads, rows, starts, ends = (set(re.findall(rf"\[{kind}:(.*?)]", sheet)) for kind in kinds)
        faults += [f"{name} has rows with no headings" for name in rows - heads]
        faults += [f"{name} has headings with no rows" for name in heads - rows]
        faults += [f"{name} is split or cut off" for name in starts - ends]
    assert b"[start:" in text
    # Firefox gives no sure way to keep a title with what follows it.
    return [each for each in faults if isinstance(browser, Chromium) or ".title" not in each]


@pytest.mark.parametrize(
    ("site", "width"), [("long_names", PHONE), ("long_names", DESKTOP), ("odd", PHONE)]
)
def test_every_kind_of_page_can_be_read_on_a_screen(request, browser, site, width):
    pages = list(each_kind_of_page(request.getfixturevalue(site)))
    assert len(pages) >= 5
    assert not {path: found for path in pages if (found := screen_faults(browser, path, width))}


def test_every_kind_of_page_can_be_read_on_paper(browser, long_names):
    # Firefox is slow to print, so it has only the page with the most tables.
    is_quick = isinstance(browser, Chromium)
    pages = each_kind_of_page(long_names) if is_quick else [long_names / "season/index.html"]
    assert not {path: found for path in pages if (found := paper_faults(browser, path))}


@pytest.mark.parametrize(
    ("style", "fault"),
    [
        ("td { min-width: 90px }", "is off screen"),
        ("td { min-width: 90px }", "is too wide"),
        ("bdi { word-break: break-all }", "is broken"),
        (".name::after { display: none }", "overlaps"),
        (".rows { overflow-x: auto }", "loses its headings"),
        ("thead { display: table-row-group } td { height: 80px }", "rows with no headings"),
    ],
)
def test_the_checks_see_a_spoilt_page(browser, long_names, style, fault):
    path = long_names / "weekly/index.html"
    rules = style.replace(" }", " !important }")
    spoil = f"document.querySelector('style').append('{rules}')"
    on_paper = "rows" in fault
    found = (
        paper_faults(browser, path, spoil)
        if on_paper
        else screen_faults(browser, path, PHONE, spoil)
    )
    assert any(fault in each for each in found)


def test_sorting_and_the_filter_work_in_each_browser(browser, demo):
    browser.open(demo / "weekly/index.html", PHONE)
    first, by_name, back, found = browser.run(f"""{CHECKS};
        const names = () => all(".power tbody bdi").filter(isSeen).map((each) => each.textContent);
        const after = (selector) => (all(`#ranking ${{selector}}`)[0].click(), names());
        const orders = [names(), after("thead .name"), after(".reset")];
        const [input] = all("#ranking input");
        input.value = "SAO";
        input.dispatchEvent(new Event("input"));
        return [...orders, names()];""")
    assert back == first != by_name == sorted(first)
    assert found == ["São Telmo"]
