import pytest

from sportsrank import TournamentScheduler, report_tournament
from sportsrank.errors import SportsrankError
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
    assert column(page, "entrants", "Best 3") == [estimate(row["p_top"]) for row in status]
    pairings = demo_cli.json("tournament", "next", "Darts Open")
    assert column(page, "sheet", "Court") == [str(row["court"]) for row in pairings] == list("1234")
    sides = [f"{row['home']} v {row['away']}" for row in pairings]
    assert column(page, "sheet", "Who plays whom") == sides
    assert page.find(".//section").get("id") == "sheet"


def test_nobody_is_picked_before_the_first_match(tmp_path):
    scheduler = TournamentScheduler(ENTRANTS, top=2, budget=12)
    report = report_tournament(scheduler, tmp_path)
    assert report.headlines[0] == "Six entrants, two places, and all to play for"
    assert [each.get("id") for each in read_page(report.path).iter("section")] == ["entrants"]
    assert "tournament next" in report.notes[0]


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
    assert column(page, "entrants", "Entrant")[-1] == "Flo Withdrawn"
    assert len(page.findall(".//li[@class='match numbered']")) == len(scheduler.results())
    doubt = report.figures["doubt"].axes[0].lines[0].get_ydata()
    assert list(doubt) == scheduler.doubt()["doubt"]
    assert section(page, "sheet") is None


def test_records_read_as_in_the_leagues_sport(cli, tmp_path):
    cli(
        "fixtures",
        *ENTRANTS,
        "--league",
        "NFL",
        "--sport",
        "american-football",
        "--start",
        "2026-09-01",
    )
    cli(
        "tournament",
        "new",
        "Cup",
        *ENTRANTS[:3],
        "--top",
        1,
        "--policy",
        "round-robin",
        "--league",
        "NFL",
    )
    cli("tournament", "record", "Cup", "--between", "Ada,Bo", "--score", "21-7")
    cli("tournament", "record", "Cup", "--between", "Bo,Cy", "--score", "7-7")
    cli("report", "tournament", "cup", "--out", tmp_path / "out")
    page = read_page(tmp_path / "out/index.html")
    assert column(page, "entrants", "W–L–T") == ["1–0", "0–0–1", "0–1–1"]
    assert text(page.find(".//title")) == "Cup"
    assert "Only who won a match counts, and not its score." in text(section(page, "entrants"))


def test_two_tournaments_of_one_name_are_told_apart_by_their_entrants(tmp_path):
    one, other = (TournamentScheduler(names, top=1) for names in (ENTRANTS[:3], ENTRANTS[3:]))
    pairing = one.next_round()[0]
    one.record(pairing, pairing.home)
    report_tournament(one, tmp_path)
    one.rename(pairing.home, "Zed")
    assert "Zed" in report_tournament(one, tmp_path).path.read_text("utf-8")
    with pytest.raises(SportsrankError, match="among other entrants"):
        report_tournament(other, tmp_path)
