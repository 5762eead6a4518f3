"""How each kind of news is worded. A function here knows only the plain values that it is given."""

from collections.abc import Sequence
from datetime import date
from typing import Literal, NamedTuple, TypeAlias

from sportsrank.names import list_names
from sportsrank.reports.words import (
    capitalised,
    chance,
    counted,
    day_and_month,
    ordinal,
    plain,
    plural,
    spelled,
)

Change: TypeAlias = Literal["be", "go", "stay", "finish"]
"""How a first place compares with the week before's. It is "be" where there was none."""

_MOST_IN_A_HEADLINE = 4
_SINGULAR = {"be": "is", "go": "goes", "finish": "finishes", "reach": "reaches"}


class Story(NamedTuple):
    label: str
    headline: str
    detail: str = ""
    """It carries on from the headline, to make a sentence."""

    @property
    def sentence(self) -> str:
        return f"{self.headline}{self.detail}."


class Who(NamedTuple):
    """The subject of a sentence. A team takes a plural verb, and one player a singular."""

    names: Sequence[str]
    noun: str

    def do(self, phrase: str) -> str:
        """Such as "Ash win the title" or "Ann is sure to", from a phrase that opens with a verb."""
        verb, _, rest = phrase.partition(" ")
        if self.noun == "team" or len(self.names) > 1:
            verb = "are" if verb == "be" else verb
        else:
            verb = _SINGULAR.get(verb, f"{verb}s")
        number = capitalised(counted(len(self.names), self.noun))
        return f"{number if self.are_many else list_names(self.names)} {verb} {rest}"

    @property
    def are_many(self) -> bool:
        """Whether a headline counts them, in place of naming them."""
        return len(self.names) > _MOST_IN_A_HEADLINE


class Win(NamedTuple):
    """A match, or a tie of several."""

    winner: Who
    loser: str
    score: str = ""
    """Such as "2–1" or "in a shoot-out". Empty if there is none worth giving."""

    @property
    def over(self) -> str:
        return f"{self.loser} {self.score}".rstrip()

    def __str__(self) -> str:
        return self.winner.do(f"beat {self.over}")


class Lead(NamedTuple):
    """First place in a table, and the next team, which is empty if there is none."""

    points: float
    margin: float = 0
    second: str = ""


def title_in_the_table(who: Who, competition: str, points: float, played: int) -> Story:
    detail = f", with {_points(points)} from {counted(played, 'match')}"
    return Story("The title", who.do(f"win {_the(competition, 'title')}"), detail)


def title_in_the_final(win: Win, competition: str) -> Story:
    headline = win.winner.do(f"win {_the(competition, 'title')}")
    return Story("The title", headline, f", beating {win.over} in the final")


def final_won(win: Win, competition: str) -> Story:
    """Where no structure says what the final is for."""
    return Story("Finals", f"{win} in {_the(competition, 'final')}")


def settled(who: Who, phrase: str, competition: str, *, is_ahead: bool) -> Story:
    """``phrase`` is what became certain, such as "be relegated". It may still lie ahead."""
    headline = who.do(f"{'be sure to ' * is_ahead}{phrase}{_in(competition)}")
    detail = f": {list_names(who.names, len(who.names))}" if who.are_many else ""
    return Story("Now certain", headline, detail)


def ties_won(wins: Sequence[Win], phrase: str, competition: str) -> Story:
    """``phrase`` is what the winners have done, such as "reach the final"."""
    phrase += _in(competition)
    if len(wins) == 1:
        return Story("Knockouts", f"{wins[0]} to {phrase}")
    who = Who([name for win in wins for name in win.winner.names], wins[0].winner.noun)
    return Story("Knockouts", who.do(phrase), f": {'; '.join(map(str, wins))}")


def playoff_match(win: Win, competition: str) -> Story:
    return Story("Knockouts", f"{win} in {_the(competition, 'playoffs')}")


def top_on_points(who: Who, change: Change, table: str, top: Lead, before: Lead | None) -> Story:
    headline, detail = _top(who, change, table), f", on {_points(top.points)}"
    margin, is_clear = _points(top.margin), top.margin and len(who.names) == 1
    if is_clear and change == "stay" and before and top.margin < before.margin:
        headline += f", with the lead cut to {margin}"
    elif is_clear and change in ("stay", "finish"):
        verb = "move" if change == "stay" and before and top.margin > before.margin else change
        headline = who.do(f"{verb} {margin} clear at the top of {_the(table, 'table')}")
    elif top.second:
        gap = f"{margin} ahead of" if top.margin else "level with"
        return Story("In the table", headline, f"{detail}, {gap} {top.second}")
    return Story("In the table", headline, f"{detail}{top.second and ', ahead of '}{top.second}")


def top_on_record(who: Who, change: Change, table: str, record: str) -> Story:
    return Story(
        "In the table", _top(who, change, table), f", with a record of {record}" if record else ""
    )


def swing(who: Who, phrase: str, competition: str, now: float, before: float, since: date) -> Story:
    headline = who.do(f"be now {_percent(now)} likely to {phrase}{_in(competition)}")
    return Story("The odds", headline, _moved(now, before, since))


def favourite(
    who: Who, phrase: str, competition: str, now: float, before: float | None, since: date
) -> Story:
    headline = who.do(f"be the likeliest to {phrase}{_in(competition)}, at {_percent(now)}")
    is_same = before is None or chance(before) == chance(now)
    return Story("The odds", headline, "" if is_same else _moved(now, before or 0, since))


def upset(win: Win, beforehand: float) -> Story:
    detail = f", having been given a chance of {_percent(beforehand)}"
    return Story("The upset", win.winner.do(f"stun {win.over}"), detail)


def top_match(win: Win, *, is_draw: bool) -> Story:
    """In a draw, the side that is written first stands for the winner."""
    drew = " ".join(filter(None, ("draw", win.score, "with", win.loser)))
    headline = win.winner.do(drew) if is_draw else str(win)
    return Story("The big match", headline, ", in the week’s meeting of the strongest sides")


def strongest(who: Who, change: Change, deposed: str, rivals: Sequence[str]) -> Story:
    """``rivals`` are the others who have a likely rank that reaches first place."""
    if len(who.names) > 1:
        return Story("By strength", who.do("share top spot by strength"))
    phrase = f"{change} top by strength"
    if change == "go":
        phrase = f"take top spot by strength{deposed and ' from '}{deposed}"
    other = rivals[0] if len(rivals) == 1 else f"any of {counted(len(rivals), 'other')}"
    detail = (
        f", though {other} could really be the strongest" if rivals else ", with no close rival"
    )
    return Story("By strength", who.do(phrase), detail)


def all_level(noun: str) -> Story:
    return Story("By strength", f"Nothing separates the {plural(noun)} by strength yet")


def mover(who: Who, move: int, rank: int) -> Story:
    way = f"{'climb' if move > 0 else 'fall'} {counted(abs(move), 'place')}"
    return Story("Risers and fallers", who.do(f"{way} to {ordinal(rank)} by strength"))


def no_moves(leading: int | None, since: date) -> Story:
    """``leading`` is how many of a large field were looked at."""
    among = f" in the top {leading}" if leading else ""
    headline = f"Nobody{among} has changed places by strength"
    return Story("Risers and fallers", headline, f" since {day_and_month(since)}")


def no_results() -> Story:
    return Story("The week", "No results this week")


def _top(who: Who, change: Change, table: str) -> str:
    where = _the(table, "table")
    return who.do(
        f"share top spot in {where}" if len(who.names) > 1 else f"{change} top of {where}"
    )


def _moved(now: float, before: float, since: date) -> str:
    return f", {'up' if now > before else 'down'} from {_percent(before)} on {day_and_month(since)}"


def _percent(probability: float) -> str:
    return chance(probability).replace(">", "over ").replace("<", "under ")


def _points(points: float) -> str:
    number = spelled(int(points)) if points > 0 and points == int(points) else plain(points)
    return f"{number} point{'s' * (points != 1)}"


def _the(name: str, thing: str) -> str:
    return " ".join(filter(None, ("the", name, thing)))


def _in(competition: str) -> str:
    return f" in {competition}" if competition else ""
