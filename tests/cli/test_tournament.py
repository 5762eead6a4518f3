"""The tournament commands, as an organiser types them."""

import csv

import pytest

from sportsrank.tournament.simulated import experiments

PLAYERS = ["Ann", "Bob", "Cy", "Di", "Ed", "Flo Lee"]


@pytest.fixture
def run(cli):
    return lambda *args, **options: cli("tournament", *args, **options)


def play_round(cli, *options):
    pairings = cli.json("tournament", "next", "Cup", *options)
    for pairing in pairings:
        winner = min(pairing["home"], pairing["away"])
        cli("tournament", "record", "Cup", pairing["match"], "--winner", winner)
    return pairings


def test_new_makes_the_organiser_choose_and_names_the_cost(cli, run):
    assert "Choose a budget" in run("new", "Cup", *PLAYERS, "--top", 2, status=2).stderr
    run("new", "Cup", *PLAYERS, "ann", "--top", 2, "--budget", 9, status=2)
    assert not cli.db.exists()
    assert "matches if the field" in run("new", "Cup", *PLAYERS, "--top", 2, "--delta", 0.1).stdout


@pytest.mark.parametrize("typed", [["Ann,Bob,Cy"], ["Ann,", "Bob,", "Cy"]])
def test_entrants_may_be_typed_with_commas(cli, run, typed):
    run("new", "Cup", *typed, "--top", 1, "--budget", 3)
    assert sorted(row["entrant"] for row in cli.json("tournament", "status", "Cup")) == PLAYERS[:3]


def test_an_evening_with_mistakes(cli, run):
    run("new", "Cup", *PLAYERS, "--top", 2, "--rounds", 2, "--courts", 2)
    first = play_round(cli, "--absent", "flo lee,Ed")
    assert list(first[0]) == ["match", "round", "home", "away", "court"]
    assert {p[side] for p in first for side in ("home", "away")} == set(PLAYERS[:4])
    assert "undo it first" in run("record", "Cup", 1, "--draw", status=1).stderr
    run("undo", "Cup", 1)
    run("record", "Cup", 1, "--draw")
    run("record", "Cup", "--between", "Ed,Flo Lee", "--winner", "ed")
    run("add", "Cup", "Gus")
    leaver = cli.json("tournament", "next", "Cup")[0]["home"]
    assert "Called off: match 4" in run("withdraw", "Cup", leaver).stdout
    assert len(play_round(cli)) == 2
    assert "finished" in run("next", "Cup").stderr
    run("extend", "Cup")
    assert [p["round"] for p in play_round(cli)] == [3, 3]

    status = cli.json("tournament", "status", "Cup")
    assert " ".join(status[0]).startswith("rank entrant played won score low high p_top selected")
    assert [row["selected"] for row in status] == [True] * 2 + [False] * 5
    assert len(cli.json("tournament", "results", "Cup")) == 7
    run("remove", "Cup", input="n\n", status=1)
    run("remove", "Cup", "--yes")
    assert cli.json("tournament", "list") == []


def test_a_swiss_takes_scores_and_a_new_name_and_shows_them(cli, run, tmp_path):
    run("new", "Cup", *PLAYERS[:5], "--top", 1, "--policy", "swiss")
    first, _ = cli.json("tournament", "next", "Cup")
    assert "3-1." in run("record", "Cup", 1, "--score", "1-3").stdout
    run("rename", "Cup", first["away"], "Zed")
    points = {row["entrant"]: row["points"] for row in cli.json("tournament", "status", "Cup")}
    assert (points["Zed"], sum(points.values())) == (1, 2)
    cli("report", "tournament", "Cup", "--out", tmp_path / "page")
    page = (tmp_path / "page/index.html").read_text()
    assert ">3–1<" in page
    assert "opponents’ points" in page


def test_simulate_takes_several_budgets(cli):
    options = ["--teams", 4, "--top", 1, "--policy", "round-robin", "--runs", 2]
    rows = cli.json("tournament", "simulate", "--budget", "6,12", 18, *options)
    assert [(row["budget"], row["mean_matches"]) for row in rows] == [(n, n) for n in (6, 12, 18)]


@pytest.mark.parametrize("change", [("add", "Cup", "Gus"), ("finish", "Cup")])
def test_it_asks_before_ending_a_guarantee(cli, run, change):
    run("new", "Cup", *PLAYERS, "--top", 2, "--epsilon", 0.1)
    play_round(cli)
    assert "guarantee" in run(*change, input="n\n", status=1).stderr
    assert "not been earned yet" in run("status", "Cup").stdout
    assert "guarantee" in run(*change, "--yes").stderr
    assert "There is no guarantee" in run("status", "Cup").stdout


@pytest.mark.parametrize(
    "policies",
    [
        ["--policy", "swiss", "knockout"],
        ["--policy", "swiss,knockout"],
        ["--policy", "swiss", "--policy", "knockout"],
    ],
)
def test_simulate_reads_a_matrix_and_several_policies(cli, tmp_path, policies):
    matrix = tmp_path / "wins.csv"
    matrix.write_text(",A,B,C\nA,,1,1\nB,0,,1\nC,0,0,\n")
    rows = cli.json(
        "tournament", "simulate", *policies, "--top", 1, "--matrix", matrix, "--runs", 9
    )
    assert " ".join(rows[0]).startswith("policy runs mean_matches mean_rounds mistake_rate regret")
    assert [(row["policy"], row["regret"]) for row in rows] == [("swiss", 0), ("knockout", 0)]
    assert not cli.db.exists()


def test_experiments_write_six_figures_with_their_data(run, tmp_path):
    out = tmp_path / "figures"
    run("experiments", "--out", out, "--runs", 2)
    for name in experiments.FIGURES:
        assert (out / f"{name}.png").read_bytes().startswith(b"\x89PNG")
    with (out / "2-matches-by-teams.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["teams"] == "50"]
    by_cost = sorted(rows, key=lambda row: float(row["mean_matches"]))
    assert [row["policy"] for row in by_cost] == ["bayes", "laps", "kl-lucb", "lucb"]


def test_a_round_can_be_drawn_again_after_a_correction(cli, run):
    run("new", "Cup", *PLAYERS[:4], "--top", 1, "--policy", "swiss")
    first, second = play_round(cli)
    assert "has results" in run("next", "Cup", "--redraw", status=1).stderr
    run("next", "Cup")
    assert "Round 2 stays as drawn, unless" in run("undo", "Cup", 1).stdout
    run("record", "Cup", 1, "--winner", upset := max(first["home"], first["away"]))
    redrawn = cli.json("tournament", "next", "Cup", "--redraw")
    assert [(p["match"], p["round"]) for p in redrawn] == [(5, 2), (6, 2)]
    winners = {upset, min(second["home"], second["away"])}
    assert winners in [{p["home"], p["away"]} for p in redrawn]
    assert "drew 0.5-0.5" in run("record", "Cup", 5, "--score", "½-½").stdout
    assert " 2.5-1.5" in run("record", "Cup", 6, "--score", "2½-1½").stdout


def test_a_first_league_is_made_and_a_second_name_is_doubted(cli, run):
    new = ("New", "Old", "--top", 1, "--policy", "round-robin", "--budget", 4, "--league")
    run("new", "Cup", *new, "Engines")
    run("run", "Cup", "--command", "echo New")
    assert [row["team"] for row in cli.json("rank")] == ["New", "Old"]
    assert "Did you mean 'Engines'" in run("new", "Shield", *new, "Engnes", status=1).stderr


def test_a_name_with_a_comma_needs_no_quotes_in_a_list(cli, run):
    run("new", "Cup", "Carlsen, M", "Ann", "Bob", "--top", 1, "--rounds", 2)
    (pairing,) = cli.json("tournament", "next", "Cup", "--absent", "Carlsen, M")
    assert {pairing["home"], pairing["away"]} == {"Ann", "Bob"}
    said = run("record", "Cup", "--between", "Carlsen, M,Ann", "--score", "1-0").stdout
    assert "Carlsen, M beat Ann" in said
