"""Checks a page's lists: results, fixtures, upsets, the bracket, stakes and the archive."""

import re
from datetime import date

from tests.reports.reading import text
from tests.reports.truth.claims.matches import still_to_come
from tests.reports.truth.claims.titles import fits, prize_of
from tests.reports.truth.figures import REMARKS, ROUNDS, expected_score
from tests.reports.truth.league import WEEK
from tests.reports.truth.patterns import Shown

_VERBS = {"W": "beat", "D": "drew with", "L": "lost to", "O": "lost to"}
_RESULTS = {
    "a win": "p_if_win",
    "a draw": "p_if_draw",
    "a tie": "p_if_draw",
    "a defeat": "p_if_loss",
}


def _names(element):
    return [text(each) for each in element.iter("bdi")]


def _is_on(at, shown, match):
    day, _, competition = shown.partition(" · ")
    is_own = competition in ("", match.competition)
    return is_own and Shown(day) == (match.day if at.league.is_dated else "No date set")


def days(at, element):
    """Each match is noted in ``at.listed``, to see afterwards that none is missing or twice."""
    for day in element:
        for item in day.find("ul"):
            sides, is_result = _names(item), item.get("class") == "match" and at.kind == "week"
            pool = at.week_results if is_result else at.coming
            found = [m for m in pool if _is_on(at, text(day[0]), m) and m not in at.listed]
            found = [
                m
                for m in found
                if [*m.sides] == sides
                or (is_result and (m.neutral or not m.score) and {*m.sides} == {*sides})
            ]
            if is_result:
                found = [match for match in found if _result_text(match, sides[0]) == text(item)]
            assert found, f"there is no such match as {text(item)} on {text(day[0])}"
            at.listed.append(match := found[0])
            if is_result:
                won = [text(each) for each in item.findall("span[@class='won']")]
                assert won == [match.winner] * bool(match.winner)
            else:
                assert at.is_due(match), f"{text(item)} will not be played"
                if item.get("class") == "fixture":
                    _forecast(at, match, item)


def summaries(at, content):
    """A day's results or forecasts in the Markdown."""
    heading, day, lines = content
    own = [
        m for m in (at.week_results if heading == "Results" else at.coming) if _is_on(at, day, m)
    ]
    for line in lines:
        if heading == "Results":
            line = re.sub(r"\((.+ won the shoot-out)\)", r"\1", line)
            written = re.sub(
                r"^(.+) (\d+–\d+|beat|drew with|lost to|both lost) (.+) \((.+)\)$",
                r"\1 \2\4 \3",
                line,
            )
            assert written in [_result_text(match, side) for match in own for side in match.sides]
            continue
        home, win, draw, away, loss = re.fullmatch(
            r"(.+?) (\S+%)(?:, draw (\S+))?, (.+) (\S+)", line
        ).groups()
        match = next(m for m in own if m.sides == (home, away) and at.is_due(m))
        row = at.commands.forecast(match, at.today if still_to_come(at) else at.day)
        assert (Shown(win), Shown(loss)) == (row["p_home"], row["p_away"])
        assert Shown(draw) == row["p_draw"] if draw else row["p_draw"] < 0.005


def _result_text(match, first):
    middle = "both lost" if match.decided_by == "double-forfeit" else _VERBS[match.letter(first)]
    middle = "{}–{}".format(*match.score_of(first)) if match.score else middle
    if match.decided_by == "shootout":
        return f"{first} {middle} {match.against(first)} {match.winner} won the shoot-out"
    return (
        f"{first} {middle}{REMARKS.get(match.decided_by, match.decided_by)} {match.against(first)}"
    )


def _forecast(at, match, item):
    forecast = at.commands.forecast(match, at.today if still_to_come(at) else at.day)
    assert [Shown(text(each)) for each in item.iter("b")] == [
        forecast["p_home"],
        forecast["p_away"],
    ]
    draw, *expected = (text(each) for each in item.iter("small"))
    assert (
        Shown(draw.removeprefix("draw ")) == forecast["p_draw"]
        if draw
        else forecast["p_draw"] < 0.005
    )
    assert all(expected_score(forecast)(each.removeprefix("Expected score ")) for each in expected)


def check_all_listed(at):
    """A weekly page lists each of the week's results, and of the next week's fixtures."""
    assert not [match for match in at.week_results if match not in at.listed]
    due = [m for m in at.coming if m.day <= at.day + WEEK and at.is_due(m)]
    assert not [match for match in due if match not in at.listed]


def upsets(at, element):
    """They are real, and no win over one of the leaders was less likely."""
    results = at.week_results if at.kind == "week" else at.season_results
    leaders = list(at.ranks)[: at.leading(len(at.ranks)) if at.kind == "week" else None]
    wins = [m for m in results if m.winner and {*m.loser.split("/")} & {*leaders}]
    wins = [m for m in wins if m.decided_by != "shootout"]
    wins = {m: at.beforehand(m, m.winner) for m in wins if at.beforehand(m, m.winner)[0]}
    for item in element:
        chance, words = Shown(text(item[0])), text(item[1])
        score, day = re.search(
            r" (\d+–\d+|)(?: in a shoot-out)?Chance beforehand · (.+)", words
        ).groups()
        fitting = (m for m in wins if [m.winner, m.loser] == _names(item) and Shown(day) == m.day)
        match = next(m for m in fitting if fits(m, m.winner, score) and chance.is_near(*wins[m]))
        assert words.startswith(f"{match.winner} beat {match.loser}")
        assert ("shoot-out" in words) == (match.decided_by == "shootout")
        least, slack = wins.pop(match)
        assert least < at.beforehand(match, match.loser)[0] + slack
        clear = [m for m in wins if 2 * wins[m][0] < at.beforehand(m, m.loser)[0]]
        assert all(least - slack <= sum(wins[m]) for m in clear), "there was a bigger upset"


def stakes(at, element):
    """They are the first row of each of the first matches of ``stakes``, in order of date.

    The greatest swing for first place comes before the others, and a final needs no mention.
    """
    firsts = {}
    rows = [row for row in at.stakes(at.table) if at.table.remaining or row["swing"] < 1]
    for row in [row for row in rows if row["outcome"] == "first" and not at.table.rounds][
        :1
    ] + rows:
        firsts.setdefault((row["date"], row["home"], row["away"]), row)
    chosen = sorted([*firsts.values()][:3], key=lambda row: row["date"] or date.max)
    for item, row in zip(element, chosen, strict=True):
        *day, match, sentence = map(text, item)
        assert (match, Shown("".join(day))) == (f"{row['home']} v {row['away']}", row["date"])
        team, aim, figures = re.fullmatch(r"(.+)’s? chance of (.+) is (.+)\.", sentence).groups()
        assert (team, prize_of(at.table, aim)) == (row["team"], row["outcome"])
        for figure in re.split(", | and ", figures):
            chance, result = figure.split(" with ")
            assert Shown(chance) == row[_RESULTS[result]]
        own = [m for m in at.table.remaining if [*m.sides] == _names(item) and m.day == row["date"]]
        # Looking back to an earlier day, nothing says whether a match had been called off yet.
        looks_back = any(m.has_result and m.day > at.day for m in at.league.matches)
        due = [m for m in own if m.day > at.day and (looks_back or at.is_due(m))]
        assert due or not at.table.remaining


def _played_tie(at, item):
    """In knockouts that no structure describes."""
    sides = item.findall("p")
    teams = [_names(side)[0] for side in sides]
    own = [
        m for m in at.season_results if {*m.sides} == {*teams} and (m.is_playoff or not at.tables)
    ]
    for side, team in zip(sides, teams, strict=True):
        wins = sum(match.winner == team for match in own)
        single = own[0].score and own[0].score_of(team)[0]
        total = sum(m.score_of(team)[0] for m in own if m.score)
        is_legs = "Legs" in text(item)
        assert Shown(text(side.find("b"))) in (
            [total] if is_legs else [single] if len(own) == 1 else [wins, None]
        )
        plays_on = any(team in m.sides and m.day > own[-1].day for m in at.season_results)
        assert (
            "(winner)" not in text(side)
            or plays_on
            or wins == len(own) == 1
            or (
                is_legs
                and (2 * total, own[-1].winner == team) > (sum(sum(m.score) for m in own), False)
            )
        )


def bracket(at, element):
    if not (at.table and at.table.rounds):
        for item in element.iter("li"):
            _played_tie(at, item)
        return
    table, shown = at.table, []
    for column in element:
        label, length = re.fullmatch("(.+?)(?: ((?:over|best) .*))?", text(column[0])).groups()
        round_ = next(each for each in table.rounds if each.name == ROUNDS[label])
        assert length == {1: None, 2: "over two legs", 3: "best of three"}[round_.length]
        for item in column.find("ul"):
            shown.append(_tie(at, round_, item))
    assert all(tie in shown for tie in table.ties), "a tie is missing"


def _tie(at, round_, item):
    table, sides = at.table, item.findall("p")
    teams = [_names(side) for side in sides]
    is_parted = len({*map(table.key, table.teams)}) == len(table.teams)
    for side, own in zip(sides, teams, strict=True):
        if is_parted:
            assert all(table.can_get(team, round_.name) or table.remaining for team in own)
            assert all(table.place(team) in table.prizes["champion"].hopeful for team in own)
        if (seed := side.find("small")) is not None and text(seed) and is_parted:
            assert Shown(text(seed)) == table.place(own[0])
    pair = {team for own in teams for team in own}
    if is_parted and round_ == table.rounds[0]:
        assert pair in map(set, table.pairings(round_, [])), f"{pair} would not meet"
    elif [*map(len, teams)] == [1, 1] and is_parted:
        assert all(not table.can_miss(team, round_.name) for team in pair), "they may not meet"
    tie = next((each for each in table.ties if (each.round, each.sides) == (round_, pair)), None)
    has_scores = tie and (tie.results[0].score or not (round_.length == 1 or round_.on_aggregate))
    for side, own in zip(sides, teams, strict=True):
        assert Shown(text(side.find("b"))) == (tie.total(own[0]) if has_scores else None)
        assert ("(winner)" in text(side)) == bool(tie and tie.winner == own[0])
    if item[-1].tag == "small":
        _check_remark(at, tie, teams[0], text(item[-1]))
    return tie


def _check_remark(at, tie, first, remark):
    legs = (
        ", ".join("{}–{}".format(*m.score_of(first[0])) for m in tie.results if m.score)
        if tie
        else ""
    )
    true = [f"Legs: {legs}.", *["After the first leg."] * bool(tie and len(tie.results) == 1)]
    if tie and tie.results[-1].decided_by == "shootout":
        true.append(f"{tie.winner} won the shoot-out.")
    own = [m for m in at.league.matches if m.is_playoff and m.day > at.day and first[0] in m.sides]
    for sentence in re.split(r"(?<=\.) ", remark):
        assert sentence in true or (own and Shown(sentence.removeprefix("Next: ")) == own[0].day), (
            sentence
        )


def archive(at, element):
    """Each headline is checked on its own week's page."""
    for item, day in zip(element, at.weeks, strict=True):
        assert Shown(text(item.find(".//time"))) == day
        assert text(item.find(".//span")) == at.headlines[day]


def multiples(at, element):
    captions = [text(figure[0]) for figure in element]
    assert captions == [
        team for team in list(at.ranks)[: at.shown(len(at.ranks))] if team in captions
    ]


LISTS = {
    check.__name__: check
    for check in (days, summaries, upsets, stakes, bracket, archive, multiples)
}
"""By the list's class."""
