"""Sentences on what has been won or settled, and on the chances of it."""

# A pattern stays on one line, so that a search for its words finds it.
# ruff: noqa: E501

import re

from tests.reports.truth.patterns import Shown, claim, claims

_PRIZES = {
    "relegated": "relegation",
    "top of the table|their group|best record overall|Top of|Top overall": "first",
    r"win\w* the playoffs|Winners": "champion",
    "[Ss]emi-finals": "semi-final",
    "the final|Final": "final",
    "playoff places|[Pp]layoffs": "playoffs",
}


def prize_of(table, words):
    """The column of ``odds`` that an aim or a heading stands for."""
    if re.search("the title|^Title$", words):
        known = [m for m in table.league.matches if m.is_playoff and m.day <= table.day]
        assert table.rounds or not known, "the table does not decide the title"
        return table.title
    if "utomatic" in words:
        return "automatic"
    if (
        table.rounds
        and table.league.playoffs.promotes
        and re.search("^Playoffs$|reach[a-z]* the playoffs", words)
    ):
        return table.rounds[0].name
    if "promoted" in words:
        return "promoted" if table.rounds else "promotion"
    found = (prize for pattern, prize in _PRIZES.items() if re.search(pattern, words))
    prize = next(found, None) or re.sub(r".* the (\w+?)(an)? place.*", r"\1", words).lower()
    if places := re.search(r"\((.*)\)", words):
        zone = table.zones[prize]
        assert [*map(Shown, places[1].split(" to "))] == sorted({zone[0], zone[-1]})
    if re.search("group|overall", words):
        assert table.prizes[prize].overall == ("overall" in words)
    return prize


def likely_points(row):
    ends = (f"{row[end]:g}".replace("-", "−") for end in ("points_low", "points_high"))
    return "–".join(dict.fromkeys(ends))


def check_certain(at, table, team, prize):
    """On a weekly page it must also be news."""
    assert not table.can_miss(team, prize), f"{team} can still miss it"
    if at.kind == "week" and at.since:
        assert not at.earlier(table).is_sure(team, prize), "it was certain a week ago"
        assert at.before.chances(at.earlier(table), prize).get(team) != 1, "it is no news"
    at.told.append((prize, str(team)))


ON_POINTS = (
    ", on {points}[ against {theirs:number} for {second:team}|, {margin:number} ahead of {behind:team}|, ahead of {level:team}]"
    "[, who (has|have) played {fewer:matches} fewer][[,] on {step:a tie-break|(?:goal|points) difference|(?:goals|points) scored|matches won}]"
)
_STEPS = {"difference": "difference", "scored": "scored", "won": "wins"}


def lead_of(table, part):
    return table.points[min(table.leaders(part))] - table.points[min(table.chasers(part))]


def check_points(table, part, team, points, theirs, second, margin, behind, level, fewer, step):
    """The fields are those of ``ON_POINTS``."""
    assert points is None or points == table.points[team]
    if runner_up := second or behind or level:
        assert runner_up in table.chasers(part), f"second are {table.chasers(part)}"
        assert margin is None or margin == lead_of(table, part)
        assert theirs is None or theirs == table.points[runner_up]
        assert (level is None) == (step is None) == (lead_of(table, part) > 0)
        own, other = table.records[team], table.records[runner_up]
        assert (fewer or 0) == max(own["played"] - other["played"], 0)
        if named := step and _STEPS.get(step.split()[-1]):
            assert named == next(
                each for each in table.league.tiebreakers if own[each] != other[each]
            )


def check_win(at, winner, loser, score):
    """The week's matches that fit."""
    found = [
        match
        for match in at.week_results
        if (match.winner, match.loser) == (winner, loser) and fits(match, winner, score)
    ]
    assert found, "there was no such win this week"
    return found


def fits(match, side, score):
    if score == "in a shoot-out":
        return match.decided_by == "shootout"
    return not score or score == "{}–{}".format(*match.score_of(side))


def check_tie(at, tie, loser, score):
    assert tie, "no such tie was won"
    assert tie.loser == loser
    assert at.kind != "week" or tie.results[-1] in at.week_results, "it was not won this week"
    if tie.round.length == 1:
        assert fits(tie.results[0], tie.winner, score)
    elif score:
        total = f"{tie.total(tie.winner)}–{tie.total(loser)}"
        assert score == total + " on aggregate" * tie.round.on_aggregate


@claim(
    "{who} <win> the [{competition} ]title[ with {cancelled:matches} cancelled]"
    f"[{ON_POINTS}|, after beating {{loser:team}}[ {{score}}] in the final]"
)
def title(at, who, competition, loser, score, cancelled, **points):
    if not at.tables:
        (final,) = (match for match in at.season_results if match.round in ("F", "Final"))
        assert final.winner == who.one
        assert not loser or (final.loser == loser and fits(final, who.one, score))
        return
    table = at.table_of(who.one, competition)
    check_certain(at, table, who.one, prize_of(table, "the title"))
    check_points(table, "", who.one, **points)
    assert cancelled is None or cancelled == table.cancelled
    if loser:
        check_tie(at, table.tie_won(who.one, "final"), loser, score)


@claim(
    "{team} (are champions|is champion)",
    "Champion[s] {team}",
)
def champions(at, team):
    assert not at.table.can_miss(team, prize_of(at.table, "the title"))


@claim("{who} <beat> {loser:team}[ {score}] in the [{competition} ]{stage:final|playoffs}")
def knockout_win(at, who, loser, score, competition, stage):
    wins = [m for m in check_win(at, who.one, loser, score) if m.competition == (competition or "")]
    assert any(m.round in ("F", "Final") if stage == "final" else m.is_playoff for m in wins)


def check_played_tie(at, team, loser, score, stage):
    """Of knockouts that no structure need describe. Gives the tie's results."""
    own = [m for m in at.season_results if {*m.sides} == {team, loser} and m.round]
    name = own[-1].round
    own = [match for match in own if match.round == name]
    assert at.kind != "week" or own[-1] in at.week_results, "it was not this week"
    written = {"SF": "semi-finals", "QF": "quarter-finals", "F": "final"}.get(name, name.lower())
    assert stage.removeprefix("playoff ") in ("playoffs", re.sub(r"^r(?=\d)", "round of ", written))
    if score and "aggregate" in score:
        totals = [sum(match.score_of(side)[0] for match in own) for side in (team, loser)]
        assert len(own) == 2
        assert score.endswith("{}–{} on aggregate".format(*totals))
        assert (totals[0] == totals[1]) == ("after" in score)
        assert "shoot-out" not in score or (own[-1].winner, own[-1].decided_by) == (
            team,
            "shootout",
        )
    else:
        assert own[-1].winner == team
        assert fits(own[-1], team, score)
    return own


@claim(
    "{team} (<beat> {loser:team}[ {score}]|<draw> [{level:score} ]with {other:team}) in the [{leg:first|second} leg of the ][{competition} ]{stage:playoff final|(?:playoff )?(?:semi|quarter)-finals?|round of [0-9]+}"
)
def knockout_match(at, team, loser, score, level, other, leg, competition, stage):
    if loser:
        own = check_played_tie(at, team, loser, score, stage)
    else:
        own = [m for m in at.season_results if {*m.sides} == {team, other} and m.is_playoff]
        assert not own[-1].winner
        assert fits(own[-1], team, level)
    assert own[-1].competition == (competition or "") or not at.tables
    assert leg in (None, "first" if len(own) == 1 else "second")


@claim(
    "{who} (<beat> {loser:team}[ {score}] to get|<get>) through the [{competition} ]{stage:(?:playoff )?(?:semi|quarter)-finals?|round of [0-9]+}[: {detail:text}]"
)
def got_through(at, who, loser, score, competition, stage, detail):
    wins = [(who.one, loser, score)] if loser else _wins(detail)
    assert who.are([team for team, *_ in wins])
    for win in wins:
        last = check_played_tie(at, *win, stage)[-1]
        later = [m for m in at.league.matches if m.round != last.round and m.day >= last.day]
        later = {side for m in later if m.season == last.season for side in m.sides}
        assert win[0] in later or last.decided_by == "shootout" or "aggregate" in win[2]


@claim(
    "{team} <win> the [{competition} ]playoffs, after beating {loser:team}[ {score}] in the final"
)
def playoffs_won(at, team, loser, score, competition):
    assert check_played_tie(at, team, loser, score, "final")[-1].competition == (competition or "")


def _wins(detail):
    wins = (
        re.fullmatch(r"(.+) beats? (.+?)(?: (\d.*|[io]n a .*))?", w) for w in detail.split("; ")
    )
    return [win.groups() for win in wins]


@claim("{who} <beat> {loser:team}[ {score}] to {aim}[ in {competition}]")
def tie_won(at, who, loser, score, aim, competition):
    table = at.table_of(who.one, competition)
    prize = prize_of(table, aim)
    check_certain(at, table, who.one, prize)
    check_tie(at, table.tie_won(who.one, table.prizes[prize].round), loser, score)


@claim(
    "{who} <be> sure to {aim}[ (in|from) {competition}][: {detail:text}]",
    "{who} {aim:feat}[ (in|from) {competition}][ with {cancelled:matches} cancelled][: {detail:text}]",
    "{who} {aim:finish(?:es)? top of the table} in {competition}[: {detail:text}]",
)
def settled(at, who, aim, competition, detail, cancelled=None):
    teams = who.named
    if detail and " beat" in detail:
        wins = _wins(detail)
        for team, loser, score in wins:
            table = at.table_of(team)
            tie = table.tie_won(team, table.prizes[prize_of(table, aim)].round)
            check_tie(at, tie, loser, score)
        teams = [win[0] for win in wins]
    elif detail:
        teams = who.of(detail).named
    assert not teams or who.are(teams)
    for team in teams:
        table = at.table_of(team, competition)
        check_certain(at, table, team, prize_of(table, aim))
        assert cancelled is None or cancelled == table.cancelled
        assert not (aim.startswith("finish") and table.remaining) or "sure" in at.sentence


def check_chance(at, table, team, aim, chance, way=None, before=None, since=None):
    prize = prize_of(table, aim)
    now = at.chances(table, prize)[team]
    assert chance is None or chance == now
    if before:
        then = at.before.chances(at.earlier(table), prize)[team]
        assert before.is_near(then, at.slack + 1e-6)
        assert (since, way) == (at.since, "up" if chance.value > before.value else "down")


_MOVED = ", {way:up|down} from {before:chance} on {since:date}"


@claim("{team}’[s] chance of winning the title[ in {competition}] was {chance} on {date}")
def unlikely_title(at, team, competition, chance, date):
    table = at.earlier(at.table_of(team, competition))
    assert date == at.since
    assert chance.is_near(at.before.chances(table, table.title)[team], at.slack + 1e-6)


@claim(
    f"{{team}}’[s] chance of {{aim}}[ (in|from) {{competition}}] {{verb:rises|falls}} to {{chance}}[{_MOVED}]"
)
def swing(at, team, chance, aim, competition, verb, **moved):
    assert moved["way"] in (None, "up" if verb == "rises" else "down")
    check_chance(at, at.table_of(team, competition), team, aim, chance, **moved)


@claim(
    f"{{team}} <be> the likeliest to {{aim}}[ (in|from) {{competition}}], at {{chance}}[{_MOVED}]",
)
def favourite(at, team, aim, chance, competition, **moved):
    table = at.table_of(team, competition)
    check_chance(at, table, team, aim, chance, **moved)
    chances = at.chances(table, prize_of(table, aim))
    assert chances.pop(team) > max(chances.values()), "another is as likely"


@claim(
    "{label:Title|Top of table|Top overall|Top of group|Europe|Relegation|Promotion|Automatic promotion|Promoted|Playoffs|Semi-finals|Final|Winners} ¦ {chance:Yes|No|[<>]?\\d+%}"
)
def own_chance(at, label, chance):
    table = at.table_of(at.team)
    assert chance == at.chances(table, prize_of(table, label))[at.team]


claims(
    {
        "Playoff winner[s] {team}": lambda at, team: at.table.tie_won(team, "final"),
        "Expected {unit} ¦ {number} ¦ 8 times in 10, {likely:text}": lambda at, unit, number, likely: (
            number == (row := at.odds(at.table_of(at.team))[at.team])["expected_points"]
            and likely == likely_points(row)
        ),
    }
)
