"""What is news in a week, weightiest first."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from sportsrank.reports.scope import leading
from sportsrank.reports.sections.matches import upsets
from sportsrank.reports.sections.played_rounds import PlayedRound, played_rounds
from sportsrank.reports.sections.power_ranking import RankingRow
from sportsrank.reports.stories import sentences
from sportsrank.reports.stories.grammar import Story
from sportsrank.reports.stories.knockouts import latest_round
from sportsrank.reports.stories.state_of_play import StateOfPlay
from sportsrank.reports.weekly.race_news import RaceNews

_MOST_OF_A_KIND, _MOST_SETTLED = 3, 6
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
        races = RaceNews(self.scope, self.power, self.races, self.results)
        new_leaders, swing = [*races.new_leaders()], [*races.swing()]
        knockouts = self._knockouts()
        changes = [
            *races.titles(),
            *(story for story in knockouts if story.label == sentences.FINAL),
            *self._finals(),
            *(new_leaders + swing) * races.is_turning_point(),
            *races.settled(),
            *new_leaders,
            *races.rulings(),
            *races.playoff_matches(),
            *knockouts,
            *swing,
            *self._shock(),
            *[strongest] * is_new,
            *[sentences.no_results()] * bool(self.scope.date and not self.results),
        ]
        standing = [*races.as_it_stands()]
        lead = changes or standing * (not races.has_idle_leader(self._players))
        lead = lead or [*self._top_match()] or [*self._notable_climb()]
        rest = [strongest, self.strongest_alone(), *self._movers()] if is_sound else []
        stories = [*dict.fromkeys(filter(None, [*lead, *standing, *rest]))] or [strongest]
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
    def _rounds(self) -> dict[str, list[PlayedRound]]:
        may_have_ties = not self.races or any(each.is_playoff for each in self.results)
        return played_rounds(self.scope, self.races) if self.results and may_have_ties else {}

    def _knockouts(self) -> list[Story]:
        since = self.scope.last_week_date
        told = (latest_round(self, name, own, since) for name, own in self._rounds.items())
        return [*filter(None, told)]

    def _finals(self) -> Iterator[Story]:
        """Those of one match, in cups and tour events with no bracket. The largest comes first."""
        in_brackets = {race.competition for race in self.races if race.rounds}
        in_brackets |= {own[0].ties[0].matches[0].competition for own in self._rounds.values()}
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
            ranks = {rows[match.home].rank, rows[match.away].rank}
            told = [*ranks] if len(ranks) == 2 and not self.power.caution else []
            yield sentences.top_match(self.win(match), told, is_draw=match.home_share == 0.5)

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
