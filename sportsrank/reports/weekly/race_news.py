"""What changed in a week in each competition's table, odds and bracket."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import product

from sportsrank.reports.sections.bracket import Tie
from sportsrank.reports.sections.race import Race, Swing
from sportsrank.reports.stories import sentences
from sportsrank.reports.stories.grammar import Story
from sportsrank.reports.stories.sentences import Change
from sportsrank.reports.stories.state_of_play import StateOfPlay, likeliest
from sportsrank.results.days import to_day
from sportsrank.results.table_matches import involving, withdrawn

# A change in a chance is news from this size: in that of the title, and in any other.
_TITLE_SWING, _OTHER_SWING = 0.15, 0.25
# A change of this size in the race for a table's title comes before any place that is settled.
_TURNING_POINT = 0.3
# A withdrawal has no date, but comes within about so many days of the team's last match.
_WITHDRAWN_LATELY = 21


class RaceNews(StateOfPlay):
    @cached_property
    def _in_play(self) -> list[Race]:
        """The races that have had a result in the week."""
        played = {each.competition for each in self.results}
        return [race for race in self.races if race.competition in played or _has_moved(race)]

    def is_reported(self, tie: Tie) -> bool:
        return bool(tie.last_date and tie.last_date > self.scope.last_week_date)

    def titles(self) -> Iterator[Story]:
        for race in self.races:
            if _has_new_champion(race) and (title := self.title(race)):
                yield title
                own = race.champion, race.title
                for team, outcome, before, _ in (
                    () if race.title.is_knockout else self._swings_of(race)
                ):
                    if (team, outcome) == own and before < 0.5:
                        yield sentences.unlikely_title(
                            team, race.name, before, self.scope.last_week_date
                        )

    def settled(self) -> Iterator[Story]:
        """Places that became certain, by winning a tie or otherwise. A team gets its furthest."""
        for race in self.races:
            wins = self.ties_won(race)
            # It is no news that a side reached a round in which it has since been beaten.
            through = {win.loser for win in wins.values()}
            is_open = bool(race.odds and race.odds.remaining)
            for outcome, sure in race.newly_certain.items():
                teams = [team for team in self._by_strength(sure) if team != race.champion]
                if outcome.is_knockout:
                    teams = [team for team in teams if team not in through]
                    through.update(teams)
                    if won := [wins[team] for team in teams if team in wins]:
                        yield sentences.ties_won(won, outcome.phrase, race.name)
                    teams = [team for team in teams if team not in wins]
                if teams:
                    who, phrase = self.who(*teams), outcome.phrase
                    is_bye = outcome in race.knockout_outcomes[1:]
                    is_ahead = is_bye or (is_open and phrase.startswith("finish"))
                    story = sentences.settled(who, phrase, race.name, is_ahead=is_ahead)
                    yield sentences.cut_short(story, race.cancelled * (not outcome.is_knockout))

    def playoff_matches(self) -> Iterator[Story]:
        """The week's last, where it settled no tie of a structure."""
        for race in (each for each in self.races if each.table.layout):
            own = (each for each in self.results if each.competition == race.competition)
            played = [each for each in own if each.is_playoff and not each.is_awarded]
            if played and not self.ties_won(race) and played[-1].home_share != 0.5:
                match = played[-1].winner_first
                yield sentences.knockout_won(self.win(match), race.name, "playoffs")

    def new_leaders(self) -> Iterator[Story]:
        """A team that has gone top alone, or has finished there."""
        for race in self.races:
            alone = {teams[0]: part for part, teams in race.leaders.items() if len(teams) == 1}
            for team in self._by_strength(list(alone)):
                change = self._change(race, alone[team])
                is_last = change == "finish" and _has_moved(race) and len(race.table.groups) <= 2
                if (change == "go" or is_last) and not race.champion:
                    yield self.table_top(race, alone[team], change)

    def rulings(self) -> Iterator[Story]:
        """Points that were given or taken in the week."""
        scope = self.scope
        for race, given in product(self.races, scope.ranker.results.adjustments):
            is_own = (given.season, given.competition) == (scope.season, race.competition)
            is_own &= given.team in race.table.whole["team"]
            if is_own and given.since and scope.last_week < to_day(given.since) <= scope.day:
                who = self.who(given.team)
                yield sentences.ruling(who, given.points, race.table.unit, race.name)

    def as_it_stands(self) -> Iterator[Story]:
        """The top of one table that has had results, the favourite, and any withdrawal."""
        if race := self._told_table:
            best = race.table.whole["team"][0]
            for part in (part for part, teams in race.leaders.items() if best in teams):
                yield self.table_top(race, part, self._change(race, part))
        yield from self._favourite()
        for race in self.races:
            if gone := self._withdrawn_lately(race):
                yield sentences.withdrawal(self.who(*gone), race.name)

    def has_idle_leader(self, players: set[str]) -> bool:
        return bool((race := self._told_table) and race.table.whole["team"][0] not in players)

    @cached_property
    def _told_table(self) -> Race | None:
        race = next(filter(_has_moved, self.races), None)
        return race if race and not (race.table.has_groups or _has_new_champion(race)) else None

    def _withdrawn_lately(self, race: Race) -> list[str]:
        """Last week's table is worked out without them, so it may not be the one that fans saw."""
        scope, league = self.scope, self.scope.ranker.results
        found = []
        for team in withdrawn(league, league.find_season(scope.season), race.competition):
            days = league.day[league.has_result & involving(league, team)]
            if len(days) and 0 <= scope.day - days[-1] <= _WITHDRAWN_LATELY:
                found.append(league.teams[team])
        return found

    def _change(self, race: Race, part: str) -> Change:
        if race.odds and not race.odds.remaining:
            return "finish"
        if race.before is None or self._withdrawn_lately(race):
            return "be"
        return "stay" if race.before.leaders.get(part) == race.leaders[part] else "go"

    def _swings_of(self, race: Race) -> list[Swing]:
        return [] if self._withdrawn_lately(race) else race.swings

    def swing(self) -> Iterator[Story]:
        for race, (team, outcome, before, now) in self._swings[:1]:
            story = sentences.swing(team, outcome.gerund, race.name, now, before)
            yield sentences.with_change(story, now, before, self.scope.last_week_date)

    def is_turning_point(self) -> bool:
        return any(
            swing.outcome == race.title
            and not race.title.is_knockout
            and abs(swing.now - swing.before) >= _TURNING_POINT
            for race, swing in self._swings[:1]
        )

    @cached_property
    def _swings(self) -> list[tuple[Race, Swing]]:
        """In each race those in the title come first, and of two in the title, the rise."""
        return [
            (race, swing)
            for race in self._in_play
            for swing in sorted(
                self._swings_of(race), key=lambda s: (s.outcome != race.title, s.now < s.before)
            )
            if 0 < swing.now < 1
            and abs(swing.now - swing.before)
            >= (_TITLE_SWING if swing.outcome == race.title else _OTHER_SWING)
        ]

    def _favourite(self) -> Iterator[Story]:
        """Unless a swing has told of the same chance."""
        for race in self._in_play[:1]:
            story, own = self.favourite(race, race.title), (likeliest(race, race.title), race.title)
            swing = next(
                (each for each in self._swings_of(race) if (each.team, each.outcome) == own), None
            )
            if story and (race, swing) not in self._swings[:1]:
                since = self.scope.last_week_date
                yield (
                    sentences.with_change(story, swing.now, swing.before, since) if swing else story
                )

    def _by_strength(self, teams: Sequence[str]) -> list[str]:
        rows = self.power.by_team
        return sorted(teams, key=lambda team: rows[team].rank if team in rows else len(rows) + 1)


def _has_new_champion(race: Race) -> bool:
    """A deduction can pass a title that was won to someone else."""
    return race.champion not in (None, race.before and race.before.champion)


def _has_moved(race: Race) -> bool:
    """Whether the table has had results in the week."""
    before = race.before
    return not before or sum(before.table.whole["played"]) != sum(race.table.whole["played"])
