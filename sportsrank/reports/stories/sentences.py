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
    possessive,
    spelled,
)

Change: TypeAlias = Literal["be", "go", "stay", "finish"]
"""How a first place compares with the week before's. It is "be" where there was none."""

FINAL, SETTLED = "The final", "Now certain"
# In percentage points, between the figures as they are printed.
_LEAST_CHANGE = 3
# Gaps in rating that make a match about 56–44, and 65–35.
_NARROW_GAP, _WIDE_GAP = 0.25, 0.6


class Lead(NamedTuple):
    """First place in a table, and the next team, if there is one."""

    points: float
    unit: str
    margin: float = 0
    second: Who | None = None
    in_hand: int = 0
    """How many more matches the first has played."""
    tie_break: str = "a tie-break"


def title_in_the_table(who: Who, competition: str, top: Lead) -> Story:
    return Story("The title", who.do(f"win {_the(competition, 'title')}"), _tally(top))


def cut_short(story: Story, cancelled: int) -> Story:
    """A story of what a table settled, with the matches that it never had, if any."""
    why = f" with {counted(cancelled, 'match')} cancelled" * bool(cancelled)
    return story._replace(headline=story.headline + why)


def unlikely_title(team: str, competition: str, before: float, since: date) -> Story:
    chance_was = f"{_chance_of(team, 'winning the title', competition)} was {_percent(before)}"
    return Story("The odds", f"{chance_was} on {day_and_month(since)}")


def title_in_the_final(win: Win, competition: str, prize: str = "title") -> Story:
    headline = win.winner.do(f"win {_the(competition, prize)}")
    return Story("The title", headline, f", after beating {win.over} in the final")


def knockout_won(win: Win, competition: str, stage: str) -> Story:
    """``stage`` is "final", "playoff final" or "playoffs"."""
    return Story("Knockouts", f"{win} in {_the(competition, stage)}")


def knockout_match(win: Win, stage: str, *, is_draw: bool = False) -> Story:
    """``stage`` is such as "the first leg of the final"."""
    return Story("Knockouts", f"{_result(win, is_draw=is_draw)} in {stage}")


def in_series(story: Story, won: float, lost: float) -> Story:
    return story._replace(detail=f", to make it {plain(won)}–{plain(lost)} in their series")


def settled(who: Who, phrase: str, competition: str, *, is_ahead: bool) -> Story:
    """``phrase`` is what became certain, such as "be relegated". It may still lie ahead."""
    headline = who.do(f"{'be sure to ' * is_ahead}{phrase}{_in(competition, phrase)}")
    detail = f": {list_names(who.names, len(who.names))}" if who.are_many else ""
    return Story(SETTLED, headline, detail)


def ties_won(wins: Sequence[Win], phrase: str, competition: str) -> Story:
    """``phrase`` is what the winners have done, such as "reach the final"."""
    phrase += _in(competition)
    if len(wins) == 1:
        return Story("Knockouts", f"{wins[0]} to {phrase}")
    who = Who([name for win in wins for name in win.winner.names], wins[0].winner.noun)
    return Story("Knockouts", who.do(phrase), f": {'; '.join(map(str, wins))}")


def top_on_points(who: Who, change: Change, table: str, top: Lead, before: Lead | None) -> Story:
    """``before`` is the lead a week ago, of one who stays top."""
    margin, where = _points(top.margin, top.unit), f"at the top of {_the(table, 'table')}"
    if not top.margin or len(who.names) > 1 or change not in ("stay", "finish"):
        return Story("In the table", _top(who, change, table), _tally(top))
    verb = "move" if before and top.margin > before.margin else change
    headline = who.do(f"{verb} {margin} clear {where}")
    if before and top.margin < before.margin:
        headline = f"{possessive(who.names[0])} lead {where} is cut to {margin}"
    return Story("In the table", headline, _tally(top, is_margin_told=True))


def top_on_record(who: Who, change: Change, table: str, record: str) -> Story:
    return Story(
        "In the table", _top(who, change, table), f", with a record of {record}" if record else ""
    )


def ruling(who: Who, points: float, unit: str, table: str) -> Story:
    change = f"{'gain' if points > 0 else 'lose'} {_points(abs(points), unit)}"
    return Story("In the table", who.do(f"{change} in {_the(table, 'table')} by a ruling"))


def withdrawal(who: Who, table: str) -> Story:
    detail = f", so their matches no longer count in {_the(table, 'table')}"
    return Story("In the table", who.do("have withdrawn"), detail)


def swing(team: str, gerund: str, competition: str, now: float, before: float) -> Story:
    way = "rises" if now > before else "falls"
    return Story("The odds", f"{_chance_of(team, gerund, competition)} {way} to {_percent(now)}")


def favourite(who: Who, phrase: str, competition: str, now: float) -> Story:
    aim = phrase + _in(competition, phrase)
    return Story("The odds", who.do(f"be the likeliest to {aim}, at {_percent(now)}"))


def with_change(story: Story, now: float, before: float, since: date) -> Story:
    """A story of a chance, with what that was before, unless that is within the runs' own noise."""
    way = "up" if now > before else "down"
    detail = f", {way} from {_percent(before)} on {day_and_month(since)}"
    change = abs(round(100 * now) - round(100 * before))
    return story if change < _LEAST_CHANGE else story._replace(detail=detail)


def upset(win: Win, beforehand: float) -> Story:
    detail = f", despite being given a chance of {_percent(beforehand)}"
    return Story("The upset", win.winner.do(f"stun {win.over}"), detail)


def top_match(win: Win, ranks: Sequence[int], *, is_draw: bool) -> Story:
    """``ranks`` are the two sides' places by strength, if they are worth giving."""
    places = " and ".join(map(ordinal, sorted(ranks)))
    detail = places and f", in a meeting of the sides now {places} by strength"
    return Story("The big match", _result(win, is_draw=is_draw), detail)


def strongest(
    who: Who, change: Change, deposed: str, second: str, gap: float = 0, *, is_clear: bool
) -> Story:
    """``is_clear`` says that the leader's likely rank is first alone. ``gap`` is in rating."""
    if len(who.names) > 1:
        return Story("By strength", who.do("share top spot by strength"))
    phrase = f"{change} top by strength"
    if change == "go":
        phrase = f"take top spot by strength{deposed and ' from '}{deposed}"
    is_named = second and not (change == "go" and second == deposed)
    ahead = f", {'well ' * (is_clear or gap >= _WIDE_GAP)}ahead of {second}" if is_named else ""
    doubt = ", but too narrowly to be sure" if gap < _NARROW_GAP else ", though not beyond doubt"
    return Story("By strength", who.do(phrase), ahead + doubt * (not is_clear))


def guessed(story: Story) -> Story:
    return story._replace(detail=", but that is partly a guess, as not all have met")


def strongest_alone(who: Who) -> Story:
    stands = strongest(who, "be", "", "", is_clear=True).headline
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


def _result(win: Win, *, is_draw: bool) -> str:
    """In a draw, the side that is written first stands for the winner."""
    drew = " ".join(filter(None, ("draw", win.score, "with", win.loser)))
    return win.winner.do(drew) if is_draw else str(win)


def _top(who: Who, change: Change, table: str) -> str:
    where = _the(table, "table")
    return who.do(
        f"share top spot in {where}" if len(who.names) > 1 else f"{change} top of {where}"
    )


def _tally(top: Lead, *, is_margin_told: bool = False) -> str:
    own = f", on {_points(top.points, top.unit)}"
    if top.second is None:
        return own
    second, fewer = top.second.names[0], ""
    if top.in_hand > 0:
        has_played = top.second.do(f"have played {counted(top.in_hand, 'match')} fewer")
        fewer = f", who{has_played.removeprefix(second)}"
    if is_margin_told:
        return f"{own} against {_number(top.points - top.margin)} for {second}{fewer}"
    if top.margin:
        return f"{own}, {_number(top.margin)} ahead of {second}{fewer}"
    return f"{own}, ahead of {second}{fewer and f'{fewer},'} on {top.tie_break}"


def _chance_of(team: str, gerund: str, competition: str) -> str:
    return f"{possessive(team)} chance of {gerund}{_in(competition, gerund)}"


def _percent(probability: float) -> str:
    return chance(probability).replace(">", "over ").replace("<", "under ")


def _number(points: float) -> str:
    return spelled(int(points)) if points > 0 and points == int(points) else plain(points)


def _points(points: float, unit: str) -> str:
    return f"{_number(points)} {unit.removesuffix('s' * (points == 1))}"


def _the(name: str, thing: str) -> str:
    return " ".join(filter(None, ("the", name, thing)))


def _in(competition: str, phrase: str = "") -> str:
    leaves = phrase.endswith(("relegated", "promoted"))
    return competition and f" {'from' if leaves else 'in'} {competition}"
