"""Who has won, who leads and who is likeliest, as every report on a league tells it."""

from collections.abc import Sequence
from dataclasses import dataclass

from sportsrank.reports.scope import ReportScope
from sportsrank.reports.sections.bracket import Round, Tie
from sportsrank.reports.sections.matches import PlayedMatch
from sportsrank.reports.sections.outcomes import Outcome
from sportsrank.reports.sections.power_ranking import PowerRanking
from sportsrank.reports.sections.race import Race
from sportsrank.reports.stories import sentences
from sportsrank.reports.stories.grammar import Story, Who, Win
from sportsrank.reports.stories.sentences import Change, Lead
from sportsrank.results.codes import DecidedBy

# A smaller lead in the odds may be an accident of the runs.
_CLEAR_FAVOURITE = 0.02


@dataclass(frozen=True, eq=False)
class StateOfPlay:
    """It is found in all of the data, not the rows shown."""

    scope: ReportScope
    power: PowerRanking
    races: Sequence[Race]
    results: Sequence[PlayedMatch] = ()
    """Those of the week or the season that is reported."""

    def title(self, race: Race) -> Story | None:
        if (champion := race.champion) is None:
            return None
        if race.title.is_knockout:
            final = self.final(race)
            return sentences.title_in_the_final(final, race.name) if final else None
        story = sentences.title_in_the_table(self.who(champion), race.name, self._lead(race, ""))
        return sentences.cut_short(story, race.cancelled)

    def final(self, race: Race) -> Win | None:
        """The last tie of the side that won the bracket."""
        winners = race.certain(race.outcomes[-1])
        return self.ties_won(race).get(winners[0]) if winners else None

    def ties_won(self, race: Race) -> dict[str, Win]:
        """The last tie that each team won."""
        return {
            tie.winner.teams[0]: self._tie_win(tie, round_)
            for round_ in race.rounds
            for tie in round_.ties
            if tie.winner and self.is_reported(tie)
        }

    def is_reported(self, tie: Tie) -> bool:
        return True

    def table_top(self, race: Race, part: str, change: Change) -> Story:
        rows, who = race.table.groups[part], self.who(*race.leaders[part])
        name = f"{race.name} {part}".strip()
        if race.table.by_percentage:
            record = rows[0]["record"].replace("-", "–") if len(who.names) == 1 else ""
            return sentences.top_on_record(who, change, name, record)
        before = self._lead(race.before, part) if change == "stay" and race.before else None
        return sentences.top_on_points(who, change, name, self._lead(race, part), before)

    def favourite(self, race: Race, outcome: Outcome) -> Story | None:
        if not (race.odds and (team := likeliest(race, outcome))):
            return None
        chance = race.odds.chances(outcome)[team]
        return sentences.favourite(self.who(team), outcome.phrase, race.name, chance)

    def strongest(self, before: Sequence[str] = ()) -> Story:
        """``before`` are those who were first last week, where the story is of the change."""
        everyone, leaders = self.power.everyone, self.power.leaders
        if len(leaders) == len(everyone) > 1:
            return sentences.all_level(self.scope.noun)
        change: Change = "be" if not before else "stay" if leaders == before else "go"
        deposed = before[0] if len(before) == 1 else ""
        second, is_clear = "".join(row.team for row in everyone[1:2]), everyone[0].likely_worst == 1
        who, gap = self.who(*leaders), everyone[0].rating - everyone[:2][-1].rating
        story = sentences.strongest(who, change, deposed, second, gap, is_clear=is_clear)
        return sentences.guessed(story) if self.power.caution else story

    def strongest_alone(self) -> Story | None:
        """Where the season's own matches put someone else first."""
        leaders = [team for team, rank in self.power.ranks_alone.items() if rank == 1]
        who = self.who(*leaders)
        if leaders in ([], self.power.leaders) or who.are_many or self.power.caution:
            return None
        return sentences.strongest_alone(who)

    def win(self, match: PlayedMatch) -> Win:
        """From a match with its winner first. A count of games won says little of a match."""
        is_telling = self.scope.settings.scores != "games" and match.home_score != match.away_score
        score = match.score * is_telling
        if match.decided_by == DecidedBy.SHOOTOUT:
            score = "in a shoot-out"
        noun = "team" if len(match.home_players) > 1 else self.scope.noun
        return Win(Who([match.home], noun), match.away, score)

    def who(self, *names: str) -> Who:
        return Who(names, self.scope.noun)

    def _lead(self, race: Race, part: str) -> Lead:
        first, *others = rows = race.table.groups.get(part) or list(race.table.whole)
        if (second := next((row for row in others if row["position"] > 1), None)) is None:
            return Lead(first["points"], race.table.unit)
        margin = round(first["points"] - second["points"], 6)
        lead = Lead(
            first["points"],
            race.table.unit,
            margin,
            self.who(second["team"]),
            first["played"] - second["played"],
        )
        # A row names the step that placed it in the whole table, among all who are level.
        is_pair = not part and sum(row["points"] == first["points"] for row in rows) == 2
        steps = {"head-to-head": "head-to-head results", "wins": "matches won"}
        if (unit := self.scope.settings.scores) in ("goals", "points"):
            steps |= {
                "difference": f"{unit.replace('goals', 'goal')} difference",
                "scored": f"{unit} scored",
            }
        return lead._replace(
            tie_break=steps.get(first["tiebreaker"] if is_pair else "", lead.tie_break)
        )

    def _tie_win(self, tie: Tie, round_: Round) -> Win:
        winner, loser = sorted(tie.sides, key=lambda side: not side.has_won)
        pair = (*winner.teams, *loser.teams)
        if not round_.length:
            own = (each.winner_first for each in self.results if each.date == tie.last_date)
            won = [each for each in own if (each.home, each.away) == pair and each.home_share == 1]
            if won:
                return self.win(won[-1])
        score = f"{winner.score}–{loser.score}" + " on aggregate" * ("legs" in round_.length)
        return Win(self.who(pair[0]), pair[1], score if winner.score != loser.score else "")


def likeliest(race: Race, outcome: Outcome) -> str | None:
    """The one that clearly has the greatest chance of it, while that is still open."""
    chances = race.odds.chances(outcome) if race.odds and not race.is_over else {}
    order = sorted(chances, key=chances.__getitem__, reverse=True)
    if len(order) < 2 or chances[order[0]] == 1:
        return None
    return order[0] if chances[order[0]] - chances[order[1]] >= _CLEAR_FAVOURITE else None
