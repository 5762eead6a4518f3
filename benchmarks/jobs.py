"""What benchmarks.speed times: the leagues, and each job as a command and as a Python call."""

from typing import NamedTuple


class Case(NamedTuple):
    sport: str
    day: str
    """In the middle of a season."""
    teams: tuple[str, str] | None
    """None stands for that day's two strongest."""
    backtest_from: str
    has_table: bool = True
    playoffs: tuple[str, str] | None = None
    """Its list of teams, and its structure."""


CASES = {
    "club": Case("football", "2026-01-18", None, "2024-08-01"),
    "premier-league": Case("football", "2016-01-17", ("Leicester", "Arsenal"), "2015-08-01"),
    "nba": Case("basketball", "2016-01-18", ("SAS", "GSW"), "2015-08-01"),
    "nfl": Case(
        "american-football", "2019-10-29", None, "2015-08-01", playoffs=("nfl-teams.csv", "nfl-12")
    ),
    "internationals": Case(
        "international-football", "2024-07-15", ("Spain", "Brazil"), "2015-01-01", has_table=False
    ),
    "atp": Case(
        "tennis", "2024-07-15", ("Jannik Sinner", "Carlos Alcaraz"), "2015-01-01", has_table=False
    ),
    "atp-x10": Case("tennis", "2024-07-15", None, "2015-01-01", has_table=False),
}


class Job(NamedTuple):
    command: str
    call: str
    """In which `r` is a new Ranker and `h` its History."""
    needs_table: bool = False
    writes: bool = False
    """Whether it changes the database, and so is given a copy."""


JOBS = {
    "load": Job(
        "load {files} --league L --sport {sport}",
        "load(new_database(), files, league='L', sport=sport)",
    ),
    "loads": Job("loads", "loads(database)"),
    "undo": Job("undo --yes", "undo(copied_database())", writes=True),
    "leagues": Job("leagues", "leagues(database)"),
    "seasons": Job("seasons", "seasons(h)"),
    "competitions": Job("competitions", "competitions(h)"),
    "teams": Job("teams", "teams(h)"),
    "matches": Job("matches --format csv", "matches(h).to_frame()"),
    "standings": Job(
        "standings --competition {competition}", "standings(h, competition=competition)"
    ),
    "config show": Job("config show", "h.configuration.values()"),
    "rank": Job("rank", "r.rank()"),
    "rank --model state-space": Job(
        "rank --model state-space", "Ranker(h, model='state-space').rank()"
    ),
    "rank --model elo": Job("rank --model elo", "Ranker(h, model='elo').rank()"),
    "rank --static": Job("rank --static", "r.rank(static=True)"),
    "rank --season-only": Job("rank --season-only", "r.rank(season_only=True)"),
    "history": Job("history --format csv", "r.history().to_frame()"),
    "history --bands": Job("history --bands --format csv", "r.history(bands=True)"),
    "history --bands --team": Job(
        "history --team {a} --season {season} --bands", "r.history(a, season=season, bands=True)"
    ),
    "test variation": Job("test variation --season {season}", "r.test_variation(season=season)"),
    "test equality": Job(
        "test equality {a} {b} --season {season}", "r.test_equality(a, b, season=season)"
    ),
    "test top-k": Job("test top-k {a} --top 5", "r.test_top_k(a, top=5)"),
    "test above": Job("test above {a} {b}", "r.test_above(a, b)"),
    "test between": Job("test between {a} --best 1 --worst 9", "r.test_between(a, 1, 9)"),
    "forecast": Job("forecast {a} {b}", "forecast(r, a, b)"),
    "forecast --scores": Job(
        "forecast {a} {b} --scores", "forecast(r, a, b, scores=True)", needs_table=True
    ),
    "odds": Job("odds --as-of {day}", "odds(r, as_of=day)", needs_table=True),
    "odds --weekly": Job(
        "odds --weekly --season {season}", "odds(r, weekly=True, season=season)", needs_table=True
    ),
    "odds --draw": Job("odds --draw {draw} --as-of {day}", "odds(r, draw=draw, as_of=day)"),
    "stakes": Job("stakes --as-of {day}", "stakes(r, as_of=day)", needs_table=True),
    "backtest": Job("backtest --from {start} --model krc", "backtest(r, start, models=['krc'])"),
    "report weekly": Job(
        "report weekly --as-of {day} --out {out}/week",
        "report_weekly(r, new_folder(), as_of=day)",
    ),
    "report season": Job(
        "report season --season {season} --out {out}/site",
        "report_season(r, new_folder(), season=season)",
    ),
    "tune": Job("tune", "tune(r)", writes=True),
}

# Commands that do not depend on a league's size, in an order in which each can run.
OTHER_COMMANDS = [
    "--help",
    "demo --out {out}",
    "fixtures {twenty} --league Small --start 2027-01-09 --sport football",
    "fixtures {two_hundred} --league Large --start 2027-01-09 --sport football",
    "tournament new Cup {twenty} --top 2 --rounds 6 --courts 4",
    "tournament next Cup",
    "tournament record Cup 1 --draw",
    "tournament status Cup",
    "report tournament Cup --out {out}/cup",
    "tournament simulate --teams 20 --top 4 --policy kl-lucb --policy laps",
]
