"""Sentences on places by strength, and what the ratings say of luck and change."""

# A pattern stays on one line, so that a search for its words finds it.
# ruff: noqa: E501

from datetime import datetime

from tests.reports.truth.claims.standings import written_record
from tests.reports.truth.oracle import record
from tests.reports.truth.patterns import claim, claims, fixed


@claim(
    "{who} ({change:is|are|stays?} top|{taken:takes?} top spot) by strength[ from {deposed:team}]"
    "[, [{clear:well} ]ahead of {second:team}][{unsure:, but too narrowly to be sure|, though not beyond doubt}][{guess:, but that is partly a guess, as not all have met}]"
)
def strongest(at, who, change, taken, deposed, clear, second, unsure, guess):
    assert not guess or len(linked_sets(at)) > 1
    assert at.at_rank(1) == {who.one}
    if taken or change.startswith("stay"):
        assert (at.before.at_rank(1) != {who.one}) == bool(taken)
        assert deposed is None or at.before.at_rank(1) == {deposed}
    assert second is None or second in at.at_rank(2)
    assert not (clear or unsure) or (at.ranks[who.one]["likely_worst"] > 1) == bool(unsure)
    if unsure:
        best, next_best, *_ = (row["rating"] for row in at.ranks.values())
        assert ("narrowly" in unsure) == (best - next_best < 0.25)
        assert not clear or best - next_best >= 0.6


@claim("{team} {way:climbs?|falls?} {places} to {place} by strength")
def mover(at, team, way, places, place):
    move = at.moves[team] * (1 if way.startswith("climb") else -1)
    assert (places, place) == (move, at.ranks[team]["rank"])
    assert any(team in match.players for match in at.week_results), "it did not play"


@claim("Nobody[ in the top {number}] has changed places by strength[ since {date}]")
def no_moves(at, number, date):
    teams = list(at.ranks)[: number and int(number.value)]
    assert all(at.moves.get(team) == 0 for team in teams)
    assert date is None or date == at.since


@claim(
    "By strength ¦ {place} ¦ of {number}; (too close to tell|likely {best:place}[ to {worst:place}])"
)
def own_rank(at, place, number, best, worst):
    row = at.ranks[at.team]
    assert (place, number) == (row["rank"], len(at.ranks))
    if best:
        own_range(at, best, worst)
    else:
        assert row["likely_worst"] - row["likely_best"] + 1 > len(at.ranks) / 2


@claim(
    "“Likely {best:place}[ to {worst:place}]”: Results involve luck, so the real place by strength "
    "could be anywhere in this range, which is right about 19 times in 20"
)
def own_range(at, best, worst):
    row = at.ranks[at.team]
    assert (best, worst or best) == (row["likely_best"], row["likely_worst"])


@claim(
    "Record ¦ {record} ¦ {letters:[WDLTO–]+}[ in the last {span:year|two years}][{mixed:, in all competitions}][{playoffs:, playoffs included}]"
)
def own_record(at, record, letters, span, mixed, playoffs):
    assert bool(playoffs) == any(
        m.is_playoff and at.team in m.players for m in at.season_results if at.tables
    )
    assert record == written_record(at.record(at.team), letters)
    assert span is None or covers(at, span)
    assert bool(mixed) == at.mixes_competitions


def covers(at, span):
    return at.league.is_year_round and at.active_days == (365 if span == "year" else 730)


def linked_sets(at):
    """The ranked teams, parted where no chain of matches links them. The largest comes first."""
    found = []
    while unplaced := {*at.ranks}.difference(*found):
        linked = {min(unplaced)}
        while more := {p for m in at.played if linked & {*m.players} for p in m.players} - linked:
            linked |= more
        found.append(linked & {*at.ranks})
    return sorted(found, key=len, reverse=True)


def _are_divisions_apart(at):
    return any({*at.tables[0].teams}.isdisjoint(table.teams) for table in at.tables)


@claim("Not ranked, with no match in the last {number} days: {names}")
def not_ranked(at, number, names):
    everyone = {player for match in at.results for player in match.players}
    assert names.are(everyone - {*at.ranks})
    assert number == at.active_days
    assert not any(at.record(team)["played"] for team in names.named)


@claim(
    "{lucky:team} took {gained:number} more {unit} than this season’s play would usually bring, and {unlucky:team} {lost:number} fewer"
)
def luckiest(at, lucky, gained, unit, unlucky, lost):
    luck = {team: row["luck"] for team, row in at.luck.items()}
    assert gained == luck[lucky] > max(luck.values()) - 1e-9
    assert lost == -luck[unlucky] > -min(luck.values()) - 1e-9


@claim(
    "[{stronger:names} grew stronger, [while ]][{weaker:names} grew weaker, [while ]]"
    "[{uneven:names} rose and fell, ]by more than chance can explain"
)
def real_change(at, stronger, weaker, uneven):
    varied = {team: row["change"] for team, row in at.variation.items() if row["varies"]}
    assert sum(names.total for names in (stronger, weaker, uneven) if names) == len(varied)
    for names, sign in ((stronger, 1), (weaker, -1), (uneven, 0)):
        assert all(sign * varied[team] >= 0 for team in (names.named if names else ()))


@claim(
    "The smallest p-values of constant strength, before allowing for there being {number} test[s]: {listed:text}"
)
def p_values(at, number, listed):
    smallest = sorted(at.variation.values(), key=lambda row: row["p_value"])[:6]
    written = (
        f"{r['team']} {'<0.001' if r['p_value'] < 0.001 else format(r['p_value'], '.3f')}"
        for r in smallest
    )
    assert (number, listed) == (len(at.variation), " ".join(written))


@claim(
    "Looking back, it is at least 95% sure that {names} stayed (first|in the top {number}) by strength in every week"
)
def stayed_within(at, names, number):
    rows = at.commands.ask(
        "history", at.day, joint=True, season=at.season, competition=at.competition
    )
    for team in names.named:
        assert (number or 1) == max(row["band_worst"] for row in rows if row["team"] == team)


def span(row, kind):
    return "–".join(map(str, sorted({row[f"{kind}_best"], row[f"{kind}_worst"]})))


claims(
    {
        "{who} share top spot by strength[, but that is partly a guess, as not all have met]": lambda at, who: (
            who.are(at.at_rank(1))
        ),
        "Nothing separates the teams by strength yet": lambda at: at.at_rank(1) == {*at.ranks},
        "On this season’s matches alone, {who} (<be> top|share top spot) by strength": (
            lambda at, who: who.are(at.at_rank(1, at.ranks_alone))
        ),
        "Places by strength, judged from results and opponents[{carried:, in earlier seasons too}]": (
            lambda at, carried: bool(carried) == at.has_earlier_seasons
        ),
        "The field falls into {number} sets that have not met, even through common opponents, so the order by strength between sets is a guess": (
            lambda at, number: number == len(linked_sets(at))
        ),
        "No chain of matches links {names} with the rest, so where they stand by strength is a guess": (
            lambda at, names: names.are({*at.ranks} - linked_sets(at)[0])
        ),
        "Different divisions seldom meet, so places across them are rough": _are_divisions_apart,
        "The matches of {team} count here, though not in the table": lambda at, team: (
            team == at.league.withdrawn and team in at.ranks
        ),
        "They can differ from those in the table": lambda at: at.tables,
        "Moves are since {date}": lambda at, date: date == at.since,
        "These are the leading {shown:number} of {number} active teams": lambda at, shown, number: (
            (shown, number) == (at.shown(len(at.ranks)), len(at.ranks))
        ),
        "The other {entrants}, from {place} by strength": lambda at, entrants, place: (
            (entrants, place) == (len(at.ranks) - 50, [*at.ranks.values()][50]["rank"])
        ),
        "Ratings come from all competitions": lambda at: len(at.league.competitions) > 1,
        "Records cover only this competition": lambda at: at.competition,
        "Records cover all competitions": lambda at: at.mixes_competitions,
        "Records include the knockout rounds": lambda at: any(
            m.is_playoff for m in at.season_results
        ),
        "Records cover the last {span:year|two years}": covers,
        "Ratings at the time since {date}, each from the results up to that day": lambda at, date: (
            at.played[0].day <= datetime.strptime(date, "%d %B %Y").date() < at.day
        ),
        "This week’s biggest movers by strength": lambda at: any(at.moves.values()),
        "This season alone ¦ {place} ¦ by strength, with earlier seasons left out": lambda at, place: (
            place == at.ranks_alone[at.team]["rank"]
        ),
        "Rating ¦ {number} ¦ where 0 is average": lambda at, number: (
            number == at.ranks[at.team]["rating"]
        ),
        "Luck[ in {competition}] ¦ {luck:number} ¦ looking back, such play usually brings {number} {unit}[, against {won:number} won in play]": lambda at, competition, luck, number, unit, won: (
            (won or at.table_of(at.team).points[at.team]) == at.luck[at.team]["points"]
            and (luck, number) == (at.luck[at.team]["luck"], at.luck[at.team]["expected_points"])
        ),
        "Schedule ¦ {number} ¦ opponents’ average rating, looking back": lambda at, number: (
            number == at.luck[at.team]["schedule"]
        ),
        "These are the most and the least lucky of {number}": lambda at, number: (
            number == len(at.luck)
        ),
        "No team’s ups and downs went clearly beyond chance": lambda at: (
            at.variation and not any(row["varies"] for row in at.variation.values())
        ),
        "Every team’s season": lambda at: at.shown(len(at.ranks)) == len(at.ranks),
        "{team} ¦ {band:[\\d–]+}": lambda at, team, band: band == span(at.bands[team], "band"),
        "The band for the place by strength is {band:[\\d–]+}": lambda at, band: (
            band == span(at.bands[at.team], "band")
        ),
        "The rating’s standard error is {number}": lambda at, number: (
            number == at.ranks[at.team]["rating_se"]
        ),
        "There is no result yet for {names}, so what this page says of them is a guess": lambda at, names: (
            names.are({team for team in at.ranks if not record(at.played, team)["played"]})
        ),
    }
)
fixed("""
    The power ranking
    Likely rank|Rating|This season
    Results involve luck, so the real place by strength could be anywhere in this range, which is right about 19 times in 20
    An arrow means that it runs past the scale
    0 is average, and 0.4 more is about a 60–40 edge
    A rating of 0 is average
    The place by strength on this season’s matches alone
    Places by strength, carried over from earlier results
    Nothing that has happened since, such as a change of players, is allowed for
    How they got here
    The leaders by strength
    Among those who played
    A more cautious range, for statisticians
    The likely rank is right about 95% of the time on average over teams
    The band below is right at least 95% of the time for any one team, whatever the true strengths are, and so is usually wider
    It is right at least 95% of the time whatever the true strengths are
    That is by a band that holds for all teams and weeks at once, so it is wider than the likely rank
    Who was lucky[ in {competition}]
    Luck is the actual {unit}, less what play of that standard usually brings against the same opponents, looking back over this season alone
    Only matches that were played, and that count in the table, are included, with no deductions[, and a tie is half a win]
    The zero line is the average after as many matches
    Schedule is the opponents’ average rating: higher is harder
    The race
    The leading teams’ seasons
    Ratings on one scale, strongest first
    The line is looking back, with the whole season known
    The dots are the ratings given at the time
    Who really rose or fell
    Any team has good and bad runs, so a change counts as real only if it is too large to be one of those
    The (tests|score), for statisticians
    Through the season
    In each week’s [table and ]power ranking
    Looking back uses later results too, so it is smoother than the ratings given at the time
    Week by week
    Places as they stood at the time
""")
