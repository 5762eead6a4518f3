"""How each kind of news is worded. A function here knows only the plain values that it is given."""

from collections.abc import Sequence
from datetime import date
from typing import Literal, NamedTuple, TypeAlias

from sportsrank.names import list_names
from sportsrank.reports.stories.grammar import Story, Who, Win
from sportsrank.reports.words import (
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
    return Story("The title", headline, f", after beating {win.over} in the final")


def knockout_won(win: Win, competition: str, stage: str) -> Story:
    """``stage`` is "final", "playoff final" or "playoffs"."""
    return Story("Knockouts", f"{win} in {_the(competition, stage)}")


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


def swing(who: Who, phrase: str, competition: str, now: float) -> Story:
    return Story("The odds", who.do(f"be now {_percent(now)} likely to {phrase}{_in(competition)}"))


def favourite(who: Who, phrase: str, competition: str, now: float) -> Story:
    headline = who.do(f"be the likeliest to {phrase}{_in(competition)}, at {_percent(now)}")
    return Story("The odds", headline)


def with_change(story: Story, now: float, before: float, since: date) -> Story:
    """A story of a chance, with what that was before, unless it reads the same."""
    way = "up" if now > before else "down"
    detail = f", {way} from {_percent(before)} on {day_and_month(since)}"
    return story if chance(before) == chance(now) else story._replace(detail=detail)


def upset(win: Win, beforehand: float) -> Story:
    detail = f", despite being given a chance of {_percent(beforehand)}"
    return Story("The upset", win.winner.do(f"stun {win.over}"), detail)


def top_match(win: Win, *, is_draw: bool) -> Story:
    """In a draw, the side that is written first stands for the winner."""
    drew = " ".join(filter(None, ("draw", win.score, "with", win.loser)))
    headline = win.winner.do(drew) if is_draw else str(win)
    return Story("The big match", headline, ", in the week’s meeting of the strongest sides")


def strongest(
    who: Who, change: Change, deposed: str, rivals: Sequence[str], *, is_clear: bool
) -> Story:
    """``rivals`` are the others who have a likely rank that reaches first place."""
    if len(who.names) > 1:
        return Story("By strength", who.do("share top spot by strength"))
    phrase = f"{change} top by strength"
    if change == "go":
        phrase = f"take top spot by strength{deposed and ' from '}{deposed}"
    other = rivals[0] if len(rivals) == 1 else f"any of {counted(len(rivals), 'other')}"
    doubt = f", though {other} could really be the strongest"
    return Story(
        "By strength", who.do(phrase), doubt if rivals else ", with no close rival" * is_clear
    )


def strongest_alone(who: Who) -> Story:
    stands = strongest(who, "be", "", (), is_clear=False).headline
    return Story("By strength", f"On this season’s matches alone, {stands}")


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


def _percent(probability: float) -> str:
    return chance(probability).replace(">", "over ").replace("<", "under ")


def _points(points: float) -> str:
    number = spelled(int(points)) if points > 0 and points == int(points) else plain(points)
    return f"{number} point{'s' * (points != 1)}"


def _the(name: str, thing: str) -> str:
    return " ".join(filter(None, ("the", name, thing)))


def _in(competition: str) -> str:
    return f" in {competition}" if competition else ""
