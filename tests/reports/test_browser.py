"""What the pages show and do in Chromium. Their layout is checked in test_layout.py."""

import re
from dataclasses import replace
from urllib.parse import urldefrag, urlparse
from urllib.request import url2pathname

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from sportsrank import Ranker, read_results, report_weekly
from sportsrank.reports.words import chance, signed, span
from tests.reports.browsers import launched_chromium
from tests.reports.leagues import tour, wins_and_losses
from tests.reports.reading import each_kind_of_page, read_page, section

DESKTOP, PHONE = {"width": 1280, "height": 900}, {"width": 375, "height": 700}
SMALLEST_LABEL = """Math.min(99, ...[...document.querySelectorAll('.chart text')]
    .map(label => parseFloat(getComputedStyle(label).fontSize) * label.getScreenCTM().a))"""


@pytest.fixture(scope="module")
def browser():
    with launched_chromium() as chromium:
        yield chromium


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


def cells(page, selector):
    return [" ".join(cell.split()) for cell in page.locator(selector).all_text_contents()]


def serious_findings(page):
    found = Axe().run(page).response["violations"]
    return [
        (each["id"], each["nodes"][0]["html"])
        for each in found
        if each["impact"] in ("serious", "critical")
    ]


@pytest.mark.parametrize("site", ["demo", "odd"])
def test_every_kind_of_page_is_accessible_in_light_and_dark(request, visit, site):
    for path in each_kind_of_page(request.getfixturevalue(site)):
        page = visit(path)
        assert site == "odd" or not serious_findings(page), path

        page.set_viewport_size(PHONE)
        page.emulate_media(color_scheme="dark")
        assert page.evaluate(SMALLEST_LABEL) >= 8.5, path
        assert not serious_findings(page), path

        page.emulate_media(media="print")
        paper = page.evaluate("getComputedStyle(document.body).backgroundColor")
        assert paper == "rgb(255, 255, 255)"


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


def test_real_leagues_weigh_little(shared, nba, tmp_path):
    atp = read_results(shared / "data/layouts/sackmann-atp-2023.csv", sport="tennis")
    for history, day in ((nba, "2016-01-18"), (atp, "2023-07-16")):
        report = report_weekly(Ranker(history), tmp_path, as_of=day)
        assert sum(path.stat().st_size for path in report.files) < 500_000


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


def test_a_sorted_table_goes_back_to_its_first_order(visit, demo):
    page = visit(demo / "weekly/index.html")
    ranked = cells(page, ".power tbody .name")
    back = page.get_by_role("button", name="Back to the first order")
    assert back.count() == 0
    for go_back in (back.click, lambda: back.press("Enter")):
        page.locator(".power thead .name button").press("Enter")
        assert cells(page, ".power tbody .name") != ranked
        expect(back).to_be_in_viewport()
        go_back()
        assert cells(page, ".power tbody .name") == ranked
        assert back.count() == page.locator("[aria-sort]").count() == 0
        expect(page.locator(".power thead .name button")).to_be_focused()


@pytest.fixture(scope="module")
def crowd(tmp_path_factory):
    """A weekly page of 90 players, and their names by rank."""
    history = tour()
    names = (*history.teams[:-2], "Zoë O’Neill-Ångström", "Łukasz Søren")
    ranker = Ranker(replace(history, teams=names))
    return report_weekly(ranker, tmp_path_factory.mktemp("crowd")).path, list(ranker.rank()["team"])


def names_in_view(page):
    return cells(page, "#ranking tbody .name:visible")


def test_every_ranked_player_can_be_read_without_javascript(visit, crowd):
    path, ranked = crowd
    page = visit(path, java_script_enabled=False)
    assert page.locator("button, input").count() == 0
    assert names_in_view(page) == ranked[:50]
    page.get_by_text("The other 40 players").click()
    assert names_in_view(page) == ranked


def test_the_filter_finds_anyone_and_says_when_it_finds_nobody(visit, crowd):
    path, ranked = crowd
    page = visit(path)
    box, status = page.get_by_role("searchbox"), page.get_by_role("status")
    for typed, found in [
        (ranked[-1].upper(), [name for name in ranked if ranked[-1] in name]),
        (" angstrom  ZOE o'neill", ["Zoë O’Neill-Ångström"]),
        ("lukasz soren", ["Łukasz Søren"]),
        ("<b>.*", []),
    ]:
        box.fill(typed)
        assert names_in_view(page) == found
    assert status.text_content() == "No name here matches “<b>.*”."
    box.fill("")
    assert names_in_view(page) == ranked[:50]
    assert not status.text_content()


def test_paper_has_the_leaders_and_no_controls(visit, crowd):
    path, ranked = crowd
    page = visit(path)
    page.emulate_media(media="print")
    assert names_in_view(page) == ranked[:50]
    assert page.locator(":is(input, summary):visible").count() == 0


def test_an_explicit_top_leaves_the_rest_out(tmp_path):
    ranker = Ranker(tour())
    page = read_page(report_weekly(ranker, tmp_path, top=4).path)
    names = section(page, "ranking").iterfind(".//tbody//bdi")
    assert [name.text for name in names] == list(ranker.rank()["team"])[:4]


def test_a_range_that_passes_the_scale_ends_in_an_arrow(visit, tmp_path):
    ranker = Ranker(wins_and_losses("tennis", teams=60, rounds=14, spread=8))
    page = visit(report_weekly(ranker, tmp_path, top=20).path)
    last = int(cells(page, ".power .axis span")[-1])
    expected = [worst > last for worst in list(ranker.rank()["likely_worst"])[:20]]
    past = """bars => bars.map(bar => {
        const { left, width } = getComputedStyle(bar, '::after');
        return parseFloat(left) + parseFloat(width) > bar.offsetWidth + 4;
    })"""
    assert page.locator(".power .bar").evaluate_all(past) == expected
    assert set(expected) == {True, False}
    expect(page.get_by_text("An arrow means")).to_be_visible()


def test_the_band_is_only_for_those_who_open_the_details(visit, demo, demo_cli):
    page = visit(demo / "weekly/index.html")
    assert not re.search(r"\b(band|tier)", page.locator("#ranking").inner_text(), re.IGNORECASE)
    page.get_by_text("A more cautious range").click()
    bands = [span(row["band_best"], row["band_worst"]) for row in demo_cli.json("rank")]
    assert cells(page, ".bands dd:visible") == bands


def test_the_numbers_are_those_of_the_commands(visit, demo, demo_cli):
    page = visit(demo / "weekly/index.html")
    ranking = demo_cli.json("rank")
    assert cells(page, ".power tbody .name") == [row["team"] for row in ranking]
    assert cells(page, ".power tbody .rating") == [signed(row["rating"]) for row in ranking]
    assert cells(page, ".power tbody .range") == [
        span(row["likely_best"], row["likely_worst"]) for row in ranking
    ]

    keys = ("team", "played", "won", "drawn", "lost", "points")
    shown = cells(page, "#table tbody tr > :not(:first-child, :nth-child(7))")
    assert shown == [str(row[key]) for row in demo_cli.json("standings") for key in keys]

    before = {row["team"]: row for row in demo_cli.json("odds", "--as-of", "2026-01-11")}
    expected = []
    for row in sorted(demo_cli.json("odds"), key=lambda row: -row["expected_points"]):
        likely = f"{row['points_low']:g}–{row['points_high']:g}"
        expected += [row["team"], f"{row['expected_points']:.1f}", likely]
        for key in ("p_first", "p_europe", "p_relegation", "p_playoffs"):
            now, then = row[key], before[row["team"]][key]
            change = round(100 * now) - round(100 * then) if abs(now - then) >= 0.01 else 0
            expected.append(
                {0: "No", 1: "Yes"}.get(now, chance(now)) + (signed(change, 0) if change else "")
            )
    assert cells(page, "#odds tbody tr > *") == expected

    assert sorted(cells(page, ".fixture")) == sorted(
        f"{row['home']} draw {chance(row['p_draw'])} {row['away']} "
        f"{chance(row['p_home'])}{chance(row['p_away'])} "
        f"Expected score {row['expected_home_score']:.1f}–{row['expected_away_score']:.1f}"
        for row in demo_cli.json("forecast")
        if row["date"] <= "2026-01-25"
    )


def test_a_bar_is_drawn_where_its_numbers_say(visit, demo, demo_cli):
    page = visit(demo / "weekly/index.html")
    measure = """bars => bars.map(bar => {
        const style = getComputedStyle(bar, '::before'), slot = bar.offsetWidth / 16;
        const left = parseFloat(style.left), right = left + parseFloat(style.width);
        return [Math.round(left / slot) + 1, Math.round(right / slot)];
    })"""
    keys = ("likely_best", "likely_worst")
    drawn = page.locator(".power .bar").evaluate_all(measure)
    assert drawn == [[row[key] for key in keys] for row in demo_cli.json("rank")]
