"""What is news in a week, weightiest first."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from sportsrank.reports.scope import leading
from sportsrank.reports.sections.bracket import Tie
from sportsrank.reports.sections.matches import upsets
from sportsrank.reports.sections.power_ranking import RankingRow
from sportsrank.reports.sections.race import Race, Swing
from sportsrank.reports.stories import sentences
from sportsrank.reports.stories.grammar import Story
from sportsrank.reports.stories.sentences import Change
from sportsrank.reports.stories.state_of_play import StateOfPlay, likeliest

_MOST_OF_A_KIND, _MOST_SETTLED = 3, 6
# A change in a chance is news from this size: in that of the title, and in any other.
_TITLE_SWING, _OTHER_SWING = 0.15, 0.25
# A change of this size in the race for a table's title comes before any place that is settled.
_TURNING_POINT = 0.3
# An upset is news if the loser was this many times as likely to win, and is one of the strongest.
_SHOCK_ODDS, _FEWEST_GIANTS, _MOST_GIANTS = 3.5, 3, 10
_NOTABLE_CLIMB, _FEWEST_PLACES = 1.3, 2


class News(StateOfPlay):
    def stories(self) -> list[Story]:
        """What changed, and then how things stand. The first gives the headline."""
        leaders, before = self.power.leaders, self.power.leaders_before
        # Where the order by strength is partly a guess, its changes are not news.
        is_sound = not self.power.caution
        strongest = self.strongest(before if is_sound else ())
        is_new = is_sound and len(leaders) == 1 and before not in ([], leaders)
        at_the_top = [*self._new_leaders(), *map(self._swing_story, self._swings[:1])]
        table, has_played = self._table_as_it_stands()
        told = [
            *self._titles(),
            *self._finals(),
            *at_the_top * self._is_turning_point(),
            *self._settled(),
            *self._new_leaders(),
            *self._playoff_matches(),
            *at_the_top,
            *self._shock(),
            *[strongest] * is_new,
            *[sentences.no_results()] * bool(self.scope.date and not self.results),
        ]
        standing = [table, *self._favourite()]
        if not has_played:
            told = told or [*self._top_match()]
        lead = (
            [*filter(None, [*told, *standing])] or [*self._top_match()] or [*self._notable_climb()]
        )
        rest = [strongest, self.strongest_alone(), *self._movers()] if is_sound else []
        stories = list(dict.fromkeys(filter(None, [*lead, *rest]))) or [strongest]
        return [
            story
            for at, story in enumerate(stories)
            if sum(each.label == story.label for each in stories[:at])
            < (_MOST_SETTLED if story.label == sentences.SETTLED else _MOST_OF_A_KIND)
        ]

    @cached_property
    def movers(self) -> tuple[list[RankingRow], list[RankingRow]]:
        """Of those that played, the ones that rose and the ones that fell, biggest move first.

        In a large field, only those that are or were among the leaders count, and a move is
        measured against its place: tenth to third is more than sixtieth to fortieth.
        """
        rows = self.power.everyone
        count = leading(len(rows))

        def size(row: RankingRow) -> float:
            move = row.move or 0
            return abs(move) / (1 if count == len(rows) else min(row.rank, row.rank + move))

        moved = [row for row in rows if row.move and row.rank + min(row.move, 0) <= count]
        moved = sorted((row for row in moved if row.team in self._players), key=size, reverse=True)
        return [r for r in moved if (r.move or 0) > 0], [r for r in moved if (r.move or 0) < 0]

    @cached_property
    def _players(self) -> set[str]:
        return {team for each in self.results for team in (*each.home_players, *each.away_players)}

    @cached_property
    def _in_play(self) -> list[Race]:
        """The races that have had a result in the week."""
        played = {each.competition for each in self.results}
        return [race for race in self.races if race.competition in played or _has_moved(race)]

    def is_reported(self, tie: Tie) -> bool:
        return bool(tie.last_date and tie.last_date > self.scope.last_week_date)

    def _titles(self) -> Iterator[Story]:
        for race in self.races:
            if _has_new_champion(race) and (title := self.title(race)):
                yield title
                own = race.champion, race.title
                for team, outcome, before, _ in () if race.title.is_knockout else race.swings:
                    if (team, outcome) == own and before < 0.5:
                        yield sentences.unlikely_title(
                            team, race.name, before, self.scope.last_week_date
                        )

    def _finals(self) -> Iterator[Story]:
        """Those of one match, in cups and tour events with no bracket. The largest comes first."""
        in_brackets = {race.competition for race in self.races if race.rounds}
        league, finals = self.scope.ranker.results, []
        for match in (each.winner_first for each in self.results if each.is_final):
            event = league.competition == league.competitions.index(match.competition)
            event &= league.season == league.seasons.index(self.scope.season)
            legs = np.count_nonzero(league.round[event] == league.rounds.index(match.round))
            is_won = legs <= 1 and match.home_share == 1 and not match.is_awarded
            if is_won and match.competition not in in_brackets:
                finals.append((np.count_nonzero(event), match))
        for _, match in sorted(finals, key=lambda final: -final[0]):
            yield sentences.knockout_won(self.win(match), match.competition, "final")

    def _settled(self) -> Iterator[Story]:
        """Places that became certain, by winning a tie or otherwise. A team gets its furthest."""
        for race in self.races:
            wins, through = self.ties_won(race), set[str]()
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
                    yield sentences.settled(who, phrase, race.name, is_ahead=is_ahead)

    def _playoff_matches(self) -> Iterator[Story]:
        """The week's last, where it settled no tie or no structure says what it was for."""
        for race in self.races:
            own = (each for each in self.results if each.competition == race.competition)
            played = [each for each in own if each.is_playoff and not each.is_awarded]
            if played and not self.ties_won(race) and played[-1].home_share != 0.5:
                match = played[-1].winner_first
                if race.rounds or not match.is_final:
                    yield sentences.knockout_won(self.win(match), race.name, "playoffs")

    def _new_leaders(self) -> Iterator[Story]:
        """A team that has gone top alone, or has finished there."""
        for race in self.races:
            alone = {teams[0]: part for part, teams in race.leaders.items() if len(teams) == 1}
            for team in self._by_strength(list(alone)):
                change = _change(race, alone[team])
                is_last = change == "finish" and _has_moved(race) and len(race.table.groups) <= 2
                if (change == "go" or is_last) and not race.champion:
                    yield self.table_top(race, alone[team], change)

    def _table_as_it_stands(self) -> tuple[Story | None, bool]:
        """Of several groups, the one with the best record. Also whether its leader has played."""
        race = next(filter(_has_moved, self._in_play), None)
        if race is None or race.table.has_groups or _has_new_champion(race):
            return None, True
        best = race.table.whole["team"][0]
        part = next((part for part, teams in race.leaders.items() if best in teams), None)
        if part is None:
            return None, True
        return self.table_top(race, part, _change(race, part)), best in self._players

    def _is_turning_point(self) -> bool:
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
                race.swings, key=lambda s: (s.outcome != race.title, s.now < s.before)
            )
            if 0 < swing.now < 1
            and abs(swing.now - swing.before)
            >= (_TITLE_SWING if swing.outcome == race.title else _OTHER_SWING)
        ]

    def _swing_story(self, found: tuple[Race, Swing]) -> Story:
        race, (team, outcome, before, now) = found
        story = sentences.swing(team, outcome.gerund, race.name, now, before)
        return sentences.with_change(story, now, before, self.scope.last_week_date)

    def _favourite(self) -> Iterator[Story]:
        """Unless a swing has told of the same chance."""
        for race in self._in_play[:1]:
            story, own = self.favourite(race, race.title), (likeliest(race, race.title), race.title)
            swing = next((each for each in race.swings if (each.team, each.outcome) == own), None)
            if story and (race, swing) not in self._swings[:1]:
                since = self.scope.last_week_date
                yield (
                    sentences.with_change(story, swing.now, swing.before, since) if swing else story
                )

    def _shock(self) -> Iterator[Story]:
        everyone = self.power.everyone
        giants = min(max(len(everyone) // 4, _FEWEST_GIANTS), _MOST_GIANTS)
        for match in upsets(self.results, {row.team for row in everyone[:giants]})[:1]:
            if match.p_away >= _SHOCK_ODDS * match.p_home:
                yield sentences.upset(self.win(match), match.p_home)

    def _top_match(self) -> Iterator[Story]:
        """That whose weaker side is the strongest, if that is one of the leaders."""
        rows = self.power.by_team
        weaker = {
            max(rows[each.home].rank, rows[each.away].rank): each.winner_first
            for each in self.results
            if each.home in rows and each.away in rows and not each.is_awarded
        }
        if weaker and min(weaker) <= leading(len(rows)):
            match = weaker[min(weaker)]
            yield sentences.top_match(self.win(match), is_draw=match.home_share == 0.5)

    def _notable_climb(self) -> Iterator[Story]:
        """A place means more near the top."""
        for row in self.movers[0][:1]:
            if 1 + (row.move or 0) / row.rank >= _NOTABLE_CLIMB:
                yield self._mover(row)

    def _movers(self) -> Iterator[Story]:
        biggest = [rows[0] for rows in self.movers if rows]
        yield from (self._mover(row) for row in biggest if abs(row.move or 0) >= _FEWEST_PLACES)
        count, rows = len(self.power.everyone), self.power.everyone
        if self.power.has_moves and not any(row.move != 0 for row in rows[: leading(count)]):
            among = leading(count) if leading(count) < count else None
            yield sentences.no_moves(among, self.scope.last_week_date)

    def _mover(self, row: RankingRow) -> Story:
        return sentences.mover(self.who(row.team), row.move or 0, row.rank)

    def _by_strength(self, teams: Sequence[str]) -> list[str]:
        rows = self.power.by_team
        return sorted(teams, key=lambda team: rows[team].rank if team in rows else len(rows) + 1)


def _change(race: Race, part: str) -> Change:
    if race.odds and not race.odds.remaining:
        return "finish"
    if race.before is None:
        return "be"
    return "stay" if race.before.leaders.get(part) == race.leaders[part] else "go"


def _has_new_champion(race: Race) -> bool:
    """A deduction can pass a title that was won to someone else."""
    return race.champion not in (None, race.before and race.before.champion)


def _has_moved(race: Race) -> bool:
    """Whether the table has had results in the week."""
    before = race.before
    return not before or sum(before.table.whole["played"]) != sum(race.table.whole["played"])
