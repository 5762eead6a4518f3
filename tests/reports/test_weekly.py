import csv
import html
import re
from dataclasses import replace
from datetime import date

import matplotlib
import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure
from matplotlib.image import imread

from sportsrank import Ranker, backtest, report_weekly
from sportsrank.errors import NotEnoughDataError
from sportsrank.reports.words import chance, ordinal
from sportsrank.results.history import Adjustment
from tests.leagues import history_of, simulated_rows
from tests.reports import leagues
from tests.reports.reading import column, read_page, section, text


def weekly(history, out, **options):
    report = report_weekly(Ranker(history), out, **options)
    return report, read_page(report.path)


def sections(page):
    return [each.get("id") for each in page.iter("section")]


def test_the_demo_has_every_section(demo):
    page = read_page(demo / "weekly/index.html")
    assert sections(page) == [
        "table",
        "odds",
        "bracket",
        "stakes",
        "ranking",
        "trends",
        "results",
        "forecasts",
    ]
    assert "No result after 18 January 2026 is used" in text(page.find(".//footer"))


def test_later_results_and_settings_change_nothing(tmp_path):
    rows, day = simulated_rows(rounds=24), "2020-02-16"
    others = [row if row[0] <= day else (*row[:3], row[4] + 30, row[3]) for row in rows]
    honest, changed = (
        history_of(each, "basketball").with_settings({"format": "listed"})
        for each in (rows, others)
    )
    changed = replace(
        changed,
        adjustments=(Adjustment("T00", "2020", -9, date(2020, 3, 1)),),
        configuration=changed.configuration.set("krc.bandwidth", 5, since=date(2020, 3, 1)),
    )
    one, page = weekly(honest, tmp_path / "one", as_of=day)
    other, _ = weekly(changed, tmp_path / "other", as_of=day)
    assert {"trends", "odds", "forecasts"} <= set(sections(page))
    assert [path.read_bytes() for path in one.files] == [path.read_bytes() for path in other.files]


def test_the_csv_is_the_rank_command_with_moves_and_records(demo, demo_cli):
    with (demo / "weekly/ranking.csv").open(encoding="utf-8") as stream:
        rows = list(csv.DictReader(stream))
    printed = list(csv.DictReader(demo_cli("rank", "--format", "csv").stdout.splitlines()))
    assert [{key: row[key] for key in printed[0]} for row in rows] == printed
    before = {row["team"]: row for row in demo_cli.json("rank", "--as-of", "2026-01-11")}
    table = {row["team"]: row for row in demo_cli.json("standings")}
    for row in rows:
        was = before[row["team"]]
        assert int(row["move"]) == was["rank"] - int(row["rank"])
        assert float(row["rating_change"]) == pytest.approx(float(row["rating"]) - was["rating"])
        assert all(int(row[key]) == table[row["team"]][key] for key in ("won", "drawn", "lost"))


def test_each_zone_is_marked_on_its_places_and_relegation_as_bad(demo):
    rows = section(read_page(demo / "weekly/index.html"), "table").find(".//tbody")
    zones = [(row.get("class") or "").replace("cut", "").strip() for row in rows]
    assert zones == ["zone0"] * 4 + ["zone9"] * 2 + [""] * 8 + ["zone-bad"] * 2
    assert [place for place, row in enumerate(rows, 1) if "cut" in row.get("class")] == [4, 6, 14]


def test_the_title_race_says_which_way_the_odds_moved(demo, demo_cli):
    now = max(demo_cli.json("odds"), key=lambda row: row["p_champion"])
    earlier = {
        row["team"]: row["p_champion"] for row in demo_cli.json("odds", "--as-of", "2026-01-11")
    }
    before = earlier[now["team"]]
    way = "up" if now["p_champion"] > before else "down"
    sentence = f"{chance(now['p_champion'])}, {way} from {chance(before)} on 11 January."
    assert sentence in text(read_page(demo / "weekly/index.html").find(".//main"))


def test_a_trend_is_drawn_higher_where_the_rating_is_higher(demo, demo_ranker):
    page = read_page(demo / "weekly/index.html")
    points = section(page, "ranking").find(".//polyline").get("points").split()
    heights = [-float(point.split(",")[1]) for point in points]
    sundays = np.datetime64("2026-01-18") - 7 * np.arange(len(points))[::-1]
    leader = column(page, "ranking", "Team")[0]
    ratings = demo_ranker.history([leader], at=sundays.tolist(), hindsight=False)["rating"]
    assert np.corrcoef(heights, ratings)[0, 1] > 0.99


def test_form_is_the_last_five_results_with_the_latest_last(tmp_path):
    scores = [(9, 0), (0, 1), (1, 1), (2, 0), (2, 0), (0, 3)]
    rows = [(f"2025-03-{day + 1:02}", "A", "B", *score) for day, score in enumerate(scores)]
    _, page = weekly(history_of(rows, "football"), tmp_path)
    form = dict(zip(column(page, "ranking", "Team"), column(page, "ranking", "Form"), strict=True))
    assert form == {"A": "LDWWL", "B": "WDLLW"}


def test_upsets_are_the_wins_that_the_backtest_found_least_likely(demo_ranker, tmp_path):
    page = read_page(report_weekly(demo_ranker, tmp_path, as_of="2025-11-30").path)
    wins = sorted(
        (row["p_home"], row["home"]) if row["outcome"] else (row["p_away"], row["away"])
        for row in backtest(demo_ranker, "2025-11-24", "2025-11-30").predictions
        if row["outcome"] != 0.5
    )
    cards = [text(card) for card in page.findall(".//ul[@class='upsets']/li")]
    assert cards
    for card, (probability, winner) in zip(cards, wins, strict=False):
        assert card.startswith(f"{chance(probability)}{winner} beat")


@pytest.mark.parametrize("calendar", ["year-round", "seasons"])
def test_one_who_is_not_ranked_is_named_unless_not_in_this_seasons_league(tmp_path, calendar):
    rows = [row for row in simulated_rows(seasons=2) if row[0] < "2021" or "T00" not in row]
    rules = {"calendar": calendar, "active_days": 200}
    _, page = weekly(history_of(rows, "basketball").with_settings(rules), tmp_path)
    for written in (text(section(page, "ranking")), (tmp_path / "ranking.md").read_text("utf-8")):
        named = ["with no match in the last 200 days: T00"] * (calendar == "year-round")
        assert re.findall(r"Not ranked, ([^.]*)", written) == named
        assert "--inactive" not in written


def test_the_rank_on_this_season_alone_stands_beside_the_one_that_carries_over(tmp_path):
    rows = [
        (day, home, away, *(scores if day < "2021" else scores[::-1]))
        for day, home, away, *scores in simulated_rows(seasons=2, spread=9)
        if day < "2021-01-10"
    ]
    report, page = weekly(history_of(rows, "basketball"), tmp_path, as_of="2021-01-09")
    alone = Ranker(history_of([row for row in rows if row[0] > "2021"], "basketball")).rank()
    teams, places = (column(page, "ranking", name) for name in ("Team", "This season"))
    assert dict(zip(teams, places, strict=True)) == {r["team"]: ordinal(r["rank"]) for r in alone}
    assert f"season’s matches alone, {alone['team'][0]} are top" in " ".join(report.headlines)


def test_a_first_week_claims_nothing_and_says_why_it_has_no_odds(tmp_path):
    report, page = weekly(leagues.first_week(), tmp_path)
    assert "by strength" not in " ".join(report.headlines)
    assert sections(page) == ["table", "ranking", "results"]
    assert "three sets that have not met" in text(section(page, "ranking"))
    assert "no season odds" in text(section(page, "table"))
    assert "config set format" in report.notes[0]


def test_results_without_scores_say_who_beat_whom(tmp_path):
    _, page = weekly(leagues.wins_and_losses(), tmp_path)
    assert {text(score) for score in page.findall(".//span[@class='score']")} == {"beat"}
    assert "+/−" not in text(section(page, "table"))
    assert not re.search(r"\b(nan|None)\b", text(page.find("body/main")))


def test_results_without_dates_get_a_ranking_and_a_table(tmp_path):
    _, page = weekly(leagues.wins_and_losses(dated=False), tmp_path)
    assert sections(page) == ["table", "ranking"]
    assert "1970" not in text(page.find("body"))


def test_conferences_have_their_own_tables_and_zones(tmp_path):
    _, page = weekly(leagues.conferences(), tmp_path, as_of="2020-02-10")
    for name in ("table", "odds"):
        assert [text(each) for each in section(page, name).iter("caption")] == ["East", "West"]
    assert column(page, "table", "Pos") == ["1, Playoffs", "2, Playoffs", "3", "4"] * 2


def test_a_tour_shows_its_leading_players_and_no_table(tmp_path):
    _, page = weekly(leagues.tour(), tmp_path)
    assert len(column(page, "ranking", "Player")) == 50
    assert "table" not in sections(page)
    assert len((tmp_path / "ranking.csv").read_text().splitlines()) == 91
    assert len(column(weekly(leagues.tour(), tmp_path, top=7)[1], "ranking", "Player")) == 7


def test_a_quiet_week_says_so(demo_ranker, tmp_path):
    page = read_page(report_weekly(demo_ranker, tmp_path, as_of="2025-06-01").path)
    assert "The last results came on 16 March 2025" in text(section(page, "results"))
    assert "Saturday 23 August" in text(section(page, "forecasts"))
    assert "odds" not in sections(page)


def test_a_day_before_any_result_is_refused_and_writes_nothing(tmp_path):
    with pytest.raises(NotEnoughDataError, match="first was on 2025-09-06"):
        weekly(leagues.first_week(), tmp_path / "out", as_of="2025-01-01")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("model", ["krc-paper", "state-space", "elo"])
def test_one_model_speaks(demo_ranker, tmp_path, model):
    ranker = Ranker(demo_ranker.results, model=model)
    page = read_page(report_weekly(ranker, tmp_path).path)
    assert column(page, "ranking", "Team") == ranker.rank()["team"]
    assert f"model {model};" in text(page.find(".//footer"))


def test_names_appear_as_typed_in_the_page_and_its_charts(odd):
    page = read_page(odd / "weekly/index.html")
    assert set(column(page, "ranking", "Team")) == set(leagues.ODD_NAMES)
    assert len(page.findall(".//script")) == 1
    labels = "".join(label.text for label in section(page, "trends").iter("text"))
    assert all(name in labels for name in column(page, "ranking", "Team")[:4])
    assert "Ca$h | Carry $x^2$" in labels


def test_names_appear_as_typed_in_markdown_and_stay_text_in_csv(odd):
    lines = (odd / "weekly/ranking.md").read_text(encoding="utf-8").split("## The power")[1]
    rows = [re.split(r"(?<!\\)\|", line) for line in lines.splitlines() if line.startswith("|")][2:]
    assert {len(row) for row in rows} == {8}
    cells = [row[3].strip() for row in rows]
    assert not any(re.search(r"(?<!\\)[*\[`$]|<", cell) for cell in cells)
    assert {html.unescape(re.sub(r"\\(.)", r"\1", cell)) for cell in cells} == {*leagues.ODD_NAMES}
    assert "\"'=SUM(" in (odd / "weekly/ranking.csv").read_text(encoding="utf-8")


def test_the_card_is_a_link_preview(demo):
    picture = imread(demo / "weekly/card.png")
    assert picture.shape[:2] == (630, 1200)
    assert 0.05 < np.mean(picture[..., 0] < 0.9) < 0.5


def test_figures_are_matplotlibs_and_leave_its_settings_alone(demo_ranker, tmp_path):
    with matplotlib.rc_context({"text.usetex": True, "font.size": 40, "savefig.bbox": "tight"}):
        before = dict(matplotlib.rcParams)
        report = report_weekly(demo_ranker, tmp_path)
        assert dict(matplotlib.rcParams) == before
    assert imread(tmp_path / "card.png").shape[:2] == (630, 1200)
    assert all(isinstance(figure, Figure) for figure in report.figures.values())
    ends = [line.get_ydata()[-1] for line in report.figures["leaders"].axes[0].lines[:4]]
    assert ends == pytest.approx(demo_ranker.rank()["rating"][:4])


def test_the_command_prints_where_the_page_is_and_keeps_a_users_own(demo_cli, tmp_path):
    out = tmp_path / "site"
    assert demo_cli("report", "weekly", "--out", out).stdout == f"{out / 'index.html'}\n"
    (out / "index.html").write_text("mine now")
    assert "has changed since" in demo_cli("report", "weekly", "--out", out, status=1).stderr
    assert (out / "index.html").read_text() == "mine now"


@settings(max_examples=25)
@given(
    rows=st.lists(
        st.tuples(
            st.none() | st.dates(date(2024, 12, 1), date(2025, 2, 1)).map(str),
            st.permutations("ABCD"),
            st.sampled_from([(1, 0), (0, 2), (1, 1), (None, None)]),
        ).map(lambda match: (match[0], *match[1][:2], *match[2])),
        min_size=1,
        max_size=12,
    ),
    sport=st.sampled_from(["football", "hockey", "chess"]),
    format_=st.sampled_from(["auto", "double-round-robin"]),
)
def test_whatever_can_be_ranked_can_be_reported(tmp_path_factory, rows, sport, format_):
    assume(any(score is not None for *_, score in rows))
    history = history_of(rows, sport).with_settings({"format": format_, "zones": "up=1-2"})
    _, page = weekly(history, tmp_path_factory.mktemp("any"))
    assert len(section(page, "ranking").find(".//tbody")) == len(Ranker(history).rank())
    assert not re.search(r"\b(nan|None|1970)\b", text(page.find("body")))
