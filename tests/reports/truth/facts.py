"""What one page ought to know: the matches up to its day, and what the public calls say of them."""

from dataclasses import replace
from datetime import date, timedelta
from functools import cache, cached_property

import sportsrank
from sportsrank.errors import NotEnoughDataError
from tests.reports.truth.league import WEEK
from tests.reports.truth.oracle import Table, record

LARGEST_LEAGUE, LEADING = 64, 50
USUAL_RUNS = 10_000


class Commands:
    """The public calls, for what only the model knows. It shares no work with the reports."""

    def __init__(self, league, history):
        self.league, self.ranker = league, sportsrank.Ranker(history)
        self.ask = cache(self._ask)
        self.stated_runs = {}
        """By day and competition. An archive's earlier weeks may have fewer than usual."""

    def _ask(self, command, day, *sides, **options):
        """Its rows, or none if the results cannot give them."""
        options["as_of"] = day if self.league.is_dated else None
        try:
            if hasattr(self.ranker, command):
                return list(getattr(self.ranker, command)(*sides, **options))
            return list(getattr(sportsrank, command)(self.ranker, *sides, **options))
        except NotEnoughDataError:
            return []

    def by_team(self, command, day, **options):
        return {row["team"]: row for row in self.ask(command, day, **options)}

    def forecast(self, match, day):
        """None for a pairing that was not known on that day."""
        rows = self.ask("forecast", day, days=400 if self.league.is_dated else None)
        key = match.day if self.league.is_dated else None, *match.sides
        return next((r for r in rows if (r["date"], r["home"], r["away"]) == key), None)


class Facts:
    """``kind`` is week, front, team or preview. Changes are measured from the day ``since``."""

    def __init__(self, case, commands, kind, season, day, since=None, *, today=None):
        self.case, self.commands, self.kind, self.season = case, commands, kind, season
        self.day, self.today, self.team = day, today or day, None
        self.is_latest = today is not None
        """Whether it is the week of the last result, whose day is ``today``."""
        self.league, self.competition, self.noun = (
            case.league,
            case.competition,
            case.league.sport.noun,
        )
        self.since = since if self.league.is_dated else None
        self.table = next(iter(self.tables), None)
        """That of the part of the page being read."""
        self.told = []
        """Each prize that the page has announced, with its team."""
        self.listed, self.headlines, self.sentence = [], {}, ""

    def on(self, day):
        return Facts(self.case, self.commands, self.kind, self.season, day)

    @cached_property
    def before(self):
        """As last week's report had it, which knew of nothing that has been loaded since."""
        before, league = self.on(self.since), self.league
        has_fixtures = any(m.status in ("scheduled", "postponed") for m in league.matches)
        earlier = [match for match in league.matches if match.day <= self.since]
        if self.is_latest and earlier and not (has_fixtures or league.is_year_round):
            then = replace(
                league, matches=earlier, zones={}, groups={}, withdrawn="", deductions=[]
            )
            then.settings = {k: v for k, v in league.settings.items() if k != "competition"}
            if self.competition in (None, *then.competitions):
                before.ranks = Commands(then, then.history()).by_team(
                    "likely_ranks", self.since, competition=self.competition
                )
        return before

    @cached_property
    def matches(self):
        return [m for m in self.league.matches if self.competition in (None, m.competition)]

    @cached_property
    def all_results(self):
        return [m for m in self.league.matches if m.has_result and m.day <= self.day]

    @cached_property
    def results(self):
        return [m for m in self.matches if m.has_result and m.day <= self.day]

    @cached_property
    def season_results(self):
        return [match for match in self.results if match.season == self.season]

    @cached_property
    def week_results(self):
        return [match for match in self.results if self.since and match.day > self.since]

    @cached_property
    def coming(self):
        """Fixtures, and later results whose pairings give no earlier one away."""
        later = [m for m in self.matches if m.day > self.today and not m.is_playoff]
        return [m for m in later if not (self.league.is_year_round and m.round)]

    def is_due(self, match):
        """Whether it has been neither called off nor left by a team that withdrew."""
        is_void = not match.has_result and self.league.withdrawn in match.sides
        return not (match.is_called_off or is_void)

    @cached_property
    def active_days(self):
        return 730 if self.league.sport.name == "chess" else 365

    def record(self, team):
        """The one beside the power ranking."""
        if not self.league.is_year_round or self.competition:
            return record(self.season_results, team)
        start = self.day - timedelta(self.active_days)
        return record([match for match in self.results if match.day > start], team)

    @property
    def mixes_competitions(self):
        return len({match.competition for match in self.season_results}) > 1

    @property
    def has_earlier_seasons(self):
        return any(match.season < self.season for match in self.all_results)

    @cached_property
    def tables(self):
        played = {match.competition for match in self.matches if match.season == self.season}
        names = [name for name in self.league.tables if name in played]
        return [Table(self.league, self.season, name, self.day) for name in names]

    def table_of(self, team, competition=None):
        table = next(table for table in self.tables if team in table.teams)
        assert competition in (None, table.competition), "that is another competition"
        return table

    def counts_in(self, unit):
        """Whether "points" or "wins" is a true word for what the tables go by."""
        if self.league.sport.by_percentage or unit.lower() == "points":
            return unit.lower() == ("wins" if self.league.sport.by_percentage else "points")
        own = [self.table_of(self.team)] if self.team else [self.table]
        return all(table.points[t] == table.records[t]["W"] for table in own for t in table.teams)

    def earlier(self, table):
        return next(each for each in self.before.tables if each.competition == table.competition)

    def _of_table(self, table):
        return {"season": self.season, "competition": table.competition or None}

    def runs(self, table):
        return self.commands.stated_runs.get((self.day, table.competition), USUAL_RUNS)

    @property
    def slack(self):
        """How far off a chance of a week ago may be, if no page of an archive gives its runs."""
        days = {day for day, _ in self.commands.stated_runs}
        return 0.03 * bool(days and self.since not in days)

    def odds(self, table):
        return self.commands.by_team(
            "odds", self.day, runs=self.runs(table), **self._of_table(table)
        )

    def chances(self, table, prize):
        """Each team's. It fails if one is called certain that is not, or the reverse."""
        chances = {team: row[f"p_{prize}"] for team, row in self.odds(table).items()}
        for team, chance in chances.items():
            assert chance < 1 or not table.can_miss(team, prize), f"{team} can still miss {prize}"
            assert chance > 0 or not table.can_get(team, prize), f"{team} can still get {prize}"
            assert chance == 1 or not table.is_sure(team, prize), f"{team} is sure of {prize}"
        return chances

    def stakes(self, table):
        return self.commands.ask("stakes", self.day, runs=self.runs(table), **self._of_table(table))

    @cached_property
    def luck(self):
        asked = (self.commands.ask("luck", self.day, **self._of_table(t)) for t in self.tables)
        return {row["team"]: row for rows in asked for row in rows if row["schedule"] is not None}

    @cached_property
    def ranks(self):
        return self.commands.by_team("likely_ranks", self._ranked_on, competition=self.competition)

    @property
    def _ranked_on(self):
        """A preview ranks the teams of the opening day."""
        own = (match.day for match in self.matches if match.season == self.season)
        return min(own) if self.kind == "preview" else self.day

    @property
    def everyone(self):
        return {player for match in self.league.matches for player in match.players}

    @property
    def line_up(self):
        return sorted({p for m in self.matches if m.season == self.season for p in m.players})

    @property
    def bands(self):
        return self.commands.by_team("rank", self._ranked_on, competition=self.competition)

    @property
    def ranks_alone(self):
        options = {"competition": self.competition, "season_only": True}
        return self.commands.by_team("rank", self.day, **options)

    @property
    def variation(self):
        options = {"competition": self.competition, "season": self.season}
        rows = self.commands.ask("test_variation", self.day, **options)
        return {row["team"]: row for row in rows if row["p_value"] is not None}

    @property
    def backtest(self):
        return self.commands.ask("backtest", self.day, season=self.season, market=False)

    def at_rank(self, rank, ranks=None):
        return {team for team, row in (ranks or self.ranks).items() if row["rank"] == rank}

    @cached_property
    def moves(self):
        """Places gained by each team that was ranked a week ago."""
        before = self.before.ranks if self.since else {}
        return {t: before[t]["rank"] - row["rank"] for t, row in self.ranks.items() if t in before}

    def shown(self, count):
        return min(count, self.case.top or self.leading(count))

    @staticmethod
    def leading(count):
        return LEADING if count > LARGEST_LEAGUE else count

    def beforehand(self, match, player):
        """That side's chance of a win at the end of the week before, and how exactly it is known.

        A knockout was no fixture then, and a named pairing has no date. Nor was it known then
        whether a side would really play in the days before, and be tired.
        """
        day = self.league.week_end(match.day) - WEEK
        if match.status != "played" or not any(m.day <= day for m in self.played):
            return None, 0
        row, slack = self.commands.forecast(match, day), 1e-6
        if row is None:
            (row,), slack = (
                self.commands.ask("forecast", day, *match.sides, neutral=match.neutral),
                0.06,
            )
        eve = [m for m in self.league.matches if 0 < (match.day - m.day).days <= 3]
        if any({*m.sides} & {*match.sides} for m in eve if m.status != "played" or m.round):
            slack = 0.06
        return row["p_home" if match.side_of(player) == match.home else "p_away"], slack

    @cached_property
    def played(self):
        """The results that ratings learn from."""
        return [match for match in self.all_results if match.status == "played"]

    @cached_property
    def weeks(self):
        """The last day of each week of a season's archive."""
        ends = sorted({self.league.week_end(match.day) for match in self.season_results})
        ends = [end for end in ends[:-1] if self.on(end).ranks]
        return [*ends, self.day] if self.league.is_dated else []


def _with_later_deductions(case, commands, day):
    """A report's last page counts those that are dated after its day, but not after ``as_of``."""
    league, limit = case.league, case.as_of or date.max
    given = [replace(d, since=day) if day < d.since <= limit else d for d in league.deductions]
    if given == league.deductions:
        return case, commands
    league = replace(league, deductions=given)
    return case._replace(league=league), Commands(league, league.history())


def weekly_facts(case, commands):
    league = case.league
    if preview := _preview(case, commands):
        return preview
    last = max(match.day for match in league.matches if match.has_result)
    day = case.as_of or league.week_end(last)
    begun = {match.season for match in league.matches if match.day <= day}
    own = {m.season for m in league.matches if case.competition in (None, m.competition)}
    season = max(begun & own)
    case, commands = _with_later_deductions(case, commands, day)
    return Facts(
        case, commands, "week", season, day, day - WEEK, today=None if case.as_of else last
    )


def season_facts(case, commands):
    """A season's site stops at its last result."""
    if preview := _preview(case, commands):
        return preview
    last = Facts(case, commands, "", "", case.as_of or date.max).results[-1]
    since = case.league.week_end(last.day) - WEEK
    case, commands = _with_later_deductions(case, commands, last.day)
    return Facts(case, commands, "front", last.season, last.day, since)


def _preview(case, commands):
    league = case.league
    days = [m.day for m in league.matches if m.has_result and m.day <= (case.as_of or date.max)]
    opening = min(match.day for match in league.matches if match.season == league.seasons[-1])
    if days and days[-1] >= opening:
        return None
    day = case.as_of or max(days, default=opening - timedelta(1))
    if case.as_of:
        commands = Commands(league, commands.ranker.results.until(day))
    return Facts(case, commands, "preview", league.seasons[-1], day)
