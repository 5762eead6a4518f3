from sportsrank import TournamentScheduler, report_tournament
from sportsrank.reports.words import estimate
from tests.reports.reading import column, read_page, section, text

ENTRANTS = ["Ada", "Bo", "Cy", "Di", "Ed", "Flo"]


def test_the_page_has_the_status_and_issues_no_pairing(demo_cli, tmp_path):
    before = demo_cli.db.read_bytes()
    demo_cli("report", "tournament", "Darts Open", "--out", tmp_path / "out")
    assert demo_cli.db.read_bytes() == before
    page = read_page(tmp_path / "out/index.html")
    status = demo_cli.json("tournament", "status", "Darts Open")
    names = [text(name) for name in section(page, "entrants").iter("bdi")]
    assert names == [row["entrant"] for row in status]
    assert column(page, "entrants", "Top 3") == [estimate(row["p_top"]) for row in status]
    ranges = [f"{100 * row['low']:.0f}–{100 * row['high']:.0f}%" for row in status]
    assert column(page, "entrants", "Range of score") == ranges
    pairings = demo_cli.json("tournament", "next", "Darts Open")
    assert pairings
    assert column(page, "sheet", "Entrant") == [row["home"] for row in pairings]
    assert column(page, "sheet", "Opponent") == [row["away"] for row in pairings]


def test_nobody_is_picked_before_the_first_match(tmp_path):
    scheduler = TournamentScheduler(ENTRANTS, top=2, budget=12)
    report = report_tournament(scheduler, tmp_path)
    assert report.headlines[0] == "Six entrants, two places, and all to play for"
    assert [each.get("id") for each in read_page(report.path).iter("section")] == ["entrants"]
    assert not read_page(report.path).findall(".//tr[@class='zone1']")


def test_a_finished_tournament_names_its_selection_and_how_doubt_fell(tmp_path):
    scheduler = TournamentScheduler(ENTRANTS, top=2, budget=30, courts=3)
    scheduler.record(scheduler.next_round()[0], draw=True)
    scheduler.withdraw("Flo")
    while not scheduler.finished:
        for pairing in scheduler.next_round():
            scheduler.record(pairing, winner=min(pairing.home, pairing.away))
    report = report_tournament(scheduler, tmp_path)
    page = read_page(report.path)
    assert report.headlines[0] == "Ada and Bo are selected"
    assert column(page, "entrants", "Entrant")[-1] == "Flo withdrawn"
    assert len(page.findall(".//li[@class='match numbered']")) == len(scheduler.results())
    doubt = report.figures["doubt"].axes[0].lines[0].get_ydata()
    assert list(doubt) == scheduler.doubt()["doubt"]
    assert section(page, "sheet") is None
