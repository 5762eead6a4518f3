"""The pages in real Chromium. One browser serves them all, since it is slow to start."""

import base64
import re
import shutil
from functools import cache
from pathlib import Path
from urllib.parse import urldefrag, urlparse
from urllib.request import url2pathname

import matplotlib
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright

from sportsrank import Ranker, read_results, report_weekly
from sportsrank.reports.words import chance, signed, span
from tests.reports.reading import read_page

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="There is no chromium on PATH")

DESKTOP, PHONE = {"width": 1280, "height": 900}, {"width": 375, "height": 700}
A4_TEXT = {"width": 703, "height": 1016}
PAGES = [
    ("demo", "weekly/index.html"),
    ("demo", "season/index.html"),
    ("demo", "season/teams/ironbeck.html"),
    ("demo", "season/weeks/2025-08-31.html"),
    ("demo", "tournament/index.html"),
    ("odd", "weekly/index.html"),
    ("odd", "season/index.html"),
    ("odd", "tournament/index.html"),
]
SIDEWAYS = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
SCROLLING_TABLES = """[...document.querySelectorAll('.scroll')]
    .filter(box => box.scrollWidth > box.clientWidth + 1).map(box => box.ariaLabel)"""
SMALLEST_LABEL = """Math.min(99, ...[...document.querySelectorAll('.chart text')]
    .map(label => parseFloat(getComputedStyle(label).fontSize) * label.getScreenCTM().a))"""


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def visit(browser):
    """Opens a file, and fails the test if the page complains or asks for anything else."""
    contexts, problems = [], []

    def open_(path, **options):
        contexts.append(browser.new_context(viewport=DESKTOP, **options))
        page = contexts[-1].new_page()
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", problems.append)
        page.on("request", lambda each: each.url == path.as_uri() or problems.append(each.url))
        page.goto(path.as_uri())
        return page

    yield open_
    for context in contexts:
        context.close()
    assert not problems


@cache
def wide_fonts():
    """A style sheet that sets all text in DejaVu, which is wide and comes with matplotlib."""
    sheet = "body { font-family: WideSans; --serif: WideSerif; }"
    for family in ("Sans", "Serif"):
        for weight, ending in ((400, ""), (700, "-Bold")):
            font = Path(matplotlib.get_data_path(), f"fonts/ttf/DejaVu{family}{ending}.ttf")
            source = f"url(data:font/ttf;base64,{base64.b64encode(font.read_bytes()).decode()})"
            sheet += (
                f"@font-face {{ font-family: Wide{family}; font-weight: {weight}; src: {source} }}"
            )
    return sheet


def use_wide_fonts(page):
    page.add_style_tag(content=wide_fonts())
    page.evaluate("Promise.all([...document.fonts].map(font => font.load())).then(() => null)")


def cells(page, selector):
    return [" ".join(cell.split()) for cell in page.locator(selector).all_text_contents()]


def serious_findings(page):
    found = Axe().run(page).response["violations"]
    return [
        (each["id"], each["nodes"][0]["html"])
        for each in found
        if each["impact"] in ("serious", "critical")
    ]


@pytest.mark.parametrize(("site", "name"), PAGES)
def test_a_page_is_sound_on_a_desktop_a_phone_and_paper(request, visit, site, name):
    page = visit(request.getfixturevalue(site) / name)
    use_wide_fonts(page)
    assert page.evaluate(SIDEWAYS) == 0
    assert not serious_findings(page)

    page.set_viewport_size(PHONE)
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(SIDEWAYS) == 0
    assert page.evaluate(SMALLEST_LABEL) >= 8.5
    assert site == "odd" or not page.evaluate(SCROLLING_TABLES)
    assert not serious_findings(page)

    page.set_viewport_size(A4_TEXT)
    page.emulate_media(media="print")
    assert page.evaluate(SIDEWAYS) == 0
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(255, 255, 255)"


@pytest.mark.parametrize("site", ["demo", "odd"])
def test_every_link_leads_somewhere(request, visit, site):
    folder = request.getfixturevalue(site)
    page = visit(folder / "season/index.html")
    resolve = "([links, base]) => links.map(link => new URL(link, base).href)"
    trees = {path: read_page(path) for path in folder.rglob("*.html")}
    ids = {path: {each.get("id") for each in tree.iter()} for path, tree in trees.items()}
    reached = set()
    for path, tree in trees.items():
        links = sorted({link.get("href") for link in tree.iter("a")})
        for address, fragment in map(urldefrag, page.evaluate(resolve, [links, path.as_uri()])):
            target = folder / url2pathname(urlparse(address).path)
            assert target.is_file(), (path, address)
            assert not fragment or fragment in ids[target]
            reached |= {target} - {path}
    assert {path for path in trees if path.name != "index.html"} <= reached


def test_real_leagues_fit_a_phone_and_weigh_little(visit, shared, nba, tmp_path):
    tour = read_results(shared / "data/layouts/sackmann-atp-2023.csv", sport="tennis")
    for history, day in ((nba, "2016-01-18"), (tour, "2023-07-16")):
        report = report_weekly(Ranker(history), tmp_path, as_of=day)
        assert sum(path.stat().st_size for path in report.files) < 500_000
        page = visit(report.path)
        use_wide_fonts(page)
        page.set_viewport_size(PHONE)
        assert page.evaluate(SIDEWAYS) == 0
        assert not page.evaluate(SCROLLING_TABLES)


def test_charts_follow_dark_mode(visit, demo):
    def brightness(page, selector, style):
        colour = page.locator(selector).first.evaluate(f"each => getComputedStyle(each).{style}")
        return sum(map(int, re.findall(r"\d+", colour))) / 3

    for scheme, is_dark in (("light", False), ("dark", True)):
        page = visit(demo / "weekly/index.html", color_scheme=scheme)
        assert (brightness(page, "body", "backgroundColor") < 128) == is_dark
        assert (brightness(page, ".chart text", "fill") > 128) == is_dark


def test_tables_sort_on_a_click_and_from_the_keyboard(visit, demo):
    page = visit(demo / "weekly/index.html")
    ranked = cells(page, ".power tbody .name")
    team = page.locator(".power thead .name")
    team.click()
    assert cells(page, ".power tbody .name") == sorted(ranked)
    assert team.get_attribute("aria-sort") == "ascending"
    page.locator(".power thead .rating").click()
    assert cells(page, ".power tbody .name") == ranked
    page.locator(".power thead .rating button").press("Enter")
    assert cells(page, ".power tbody .name") == ranked[::-1]
    page.locator("#table").get_by_role("button", name="+/−").click()
    differences = [int(cell.replace("−", "-")) for cell in cells(page, "#table td:nth-child(7)")]
    assert differences == sorted(differences, reverse=True)


def test_tables_read_without_javascript(visit, demo):
    page = visit(demo / "weekly/index.html", java_script_enabled=False)
    assert page.locator(".power tbody tr:visible").count() == 16
    assert page.locator("button").count() == 0


def test_the_numbers_are_those_of_the_commands(visit, demo, demo_cli):
    page = visit(demo / "weekly/index.html")
    ranking = demo_cli.json("rank")
    assert cells(page, ".power tbody .name") == [row["team"] for row in ranking]
    assert cells(page, ".power tbody .rating") == [signed(row["rating"]) for row in ranking]
    assert cells(page, ".power tbody .range") == [
        f"{span(row['likely_best'], row['likely_worst'])}, "
        f"band {span(row['band_best'], row['band_worst'])}"
        for row in ranking
    ]

    keys = ("team", "played", "won", "drawn", "lost", "points")
    shown = cells(page, "#table tbody tr > :not(:first-child, :nth-child(7))")
    assert shown == [str(row[key]) for row in demo_cli.json("standings") for key in keys]

    before = {row["team"]: row for row in demo_cli.json("odds", "--as-of", "2026-01-11")}
    expected = []
    for row in demo_cli.json("odds"):
        expected += [row["team"], f"{row['expected_points']:.1f}"]
        for key in ("p_first", "p_europe", "p_relegation"):
            now, then = row[key], before[row["team"]][key]
            change = round(100 * now) - round(100 * then) if abs(now - then) >= 0.01 else 0
            expected.append(chance(now) + (signed(change, 0) if change else ""))
    assert cells(page, "#odds tbody tr > *") == expected

    assert sorted(cells(page, ".fixture")) == sorted(
        f"{row['home']} draw {chance(row['p_draw'])} {row['away']} "
        f"{chance(row['p_home'])}{chance(row['p_away'])}"
        for row in demo_cli.json("forecast")
        if row["date"] <= "2026-01-25"
    )


def test_a_bar_is_drawn_where_its_numbers_say(visit, demo, demo_cli):
    page = visit(demo / "weekly/index.html")
    measure = """bars => bars.map(bar => ['::before', '::after'].flatMap(part => {
        const style = getComputedStyle(bar, part), slot = bar.offsetWidth / 16;
        const left = parseFloat(style.left), right = left + parseFloat(style.width);
        return [Math.round(left / slot) + 1, Math.round(right / slot)];
    }))"""
    keys = ("band_best", "band_worst", "likely_best", "likely_worst")
    drawn = page.locator(".power .bar").evaluate_all(measure)
    assert drawn == [[row[key] for key in keys] for row in demo_cli.json("rank")]
