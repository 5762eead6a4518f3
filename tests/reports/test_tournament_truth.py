"""Every sentence and cell of many tournaments' pages, against a naive count of their results."""

import copy
import random
import re
from collections import Counter

import pytest

from sportsrank import TournamentScheduler, report_tournament
from sportsrank.reports.words import estimate
from sportsrank.tournament.rules import CLASSIC, GUARANTEEING, POLICY_NAMES
from tests.reports.reading import read_page, section, text

NAMES = ["Ada", "Bo/Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ida", "Jo"]
NUMBERS = "no one two three four five six seven eight nine ten".split()  # noqa: SIM905
UNEARNED = ("on seeding", "by lot", "by order of entry")
IN = ("Selected", "Place proved", "Likely in", "In a place")
OPEN = ("In doubt", "Level for a place", "Still in", "Yet to play")
MEANINGS = {
    "Place proved": "has done enough to earn a place under the guarantee.",
    "Likely in": "holds a place now, and is at least 90% likely to deserve it.",
    "In doubt": "the results so far do not settle it either way.",
    "Likely out": "holds no place now, and is at most 5% likely to deserve one.",
    "In a place": "would be selected if play stopped now.",
    "Level for a place": "results alone would not decide it if play stopped now.",
}


def number(count, noun=""):
    word = NUMBERS[count] if count <= 10 else f"{count:,}"
    return f"{word} {noun}{('es' if noun == 'match' else 's') * (count != 1)}" if noun else word


def listed(names, most=10):
    names = names if len(names) <= most + 1 else [*names[:most], f"{len(names) - most} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def sentences(prose):
    return [each[0].upper() + each[1:] for each in re.split(r"(?<=[.]) (?=[A-Z0-9])", prose)]


class Event:
    """A tournament with mishaps, and its own notes of all that happened."""

    def __init__(self, policy, seed):
        self.policy, self.rng = policy, random.Random(f"{policy} {seed}")
        rng = self.rng
        self.names = rng.sample(NAMES, rng.randint(3, 4 if policy in GUARANTEEING else 8))
        self.top = rng.randint(1, len(self.names) - 1)
        self.ratings = {name: rng.choice([0, 0.5]) for name in self.names[1:] if seed % 3 == 2}
        limits = [{"rounds": rng.randint(1, 5)}, {"budget": rng.randint(2, 14)}, {}][seed // 2 % 3]
        if policy not in CLASSIC and not limits:
            limits = {"epsilon": 0.9 if "lucb" in policy else 0.3, "delta": 0.25}
        self.live = TournamentScheduler(
            self.names,
            self.top,
            policy=policy,
            courts=rng.choice([None, 4, 2, 1]),
            ratings={name: (rating, 0.5) for name, rating in self.ratings.items()},
            seed=seed,
            **limits,
        )
        self.draws = 0.25 * (seed % 2)
        self.results, self.gone, self.byes, self.away, self.drawn = [], [], {}, [], []
        self.stopped, self.lapse = False, None

    def states(self):
        """Play it, and pause wherever the page is to be read."""
        rng, live = self.rng, self.live
        if rng.random() < 0.2:
            yield
        while not live.finished:
            round_ = live.ledger.last_round
            if rng.random() < 0.06 * (round_ < 6):
                self.stopped = True
                live.finish(force=True)
                break
            self.away = rng.sample(self.entered, rng.random() < 0.2)
            self.drawn = live.next_round(self.away)
            playing = {side for each in self.drawn for side in (each.home, each.away)}
            spare = set(self.entered) - playing - set(self.away)
            if self.drawn and self.by_points and len(spare) == 1:
                self.byes.setdefault(spare.pop(), self.drawn[0].round)
            for pairing in rng.sample(self.drawn, len(self.drawn)):
                if rng.random() < 0.6 / (round_ + 2) ** 1.2:
                    yield
                self.record(pairing, (pairing.home, pairing.away))
            if rng.random() < 0.1 and not live.finished:
                self.record(None, rng.sample(self.entered, 2))
            is_proving = self.policy in GUARANTEEING
            can_spare = len(self.entered) > self.top + 1 and self.results and round_ < 8
            if rng.random() < (0.04 if is_proving else 0.15) and can_spare:
                self.gone.append(rng.choice(self.entered))
                live.withdraw(self.gone[-1], force=True)
                if is_proving:
                    self.policy = "bayes"
                    self.lapse = f"{self.gone[-1]} withdrew, with {len(self.results)} played"
            if rng.random() < 0.7 / (round_ + 2) ** 0.7 and not live.finished:
                yield
        yield

    def record(self, pairing, sides):
        (winner,) = self.rng.choices(sides, [2 ** NAMES.index(side) for side in sides])
        winner = None if self.rng.random() < self.draws else winner
        between = None if pairing else sides
        played = self.live.record(pairing, winner, draw=not winner, between=between)
        self.results.append((played, winner))

    @property
    def entered(self):
        return [name for name in self.names if name not in self.gone]

    @property
    def by_points(self):
        return self.policy == "swiss" and (self.live.rules.courts or 9) >= len(self.entered) // 2

    def matches(self, name, against=NAMES):
        """Each opponent, and 1, 0 or -1 for a win, a draw or a loss."""
        return [
            (other, (winner == name) - (winner == other))
            for played, winner in self.results
            for side, other in ((played.home, played.away), (played.away, played.home))
            if side == name and other in against
        ]

    def has_bye(self, name):
        return any(played.round == self.byes.get(name, -1) for played, _ in self.results)

    def points(self, name):
        return sum((result + 1) / 2 for _, result in self.matches(name)) + self.has_bye(name)

    def net(self, name):
        return sum(result for _, result in self.matches(name, self.entered)) + self.has_bye(name)

    def knockout_results(self, name):
        """The stage of each decided match, and whether it was won."""
        stages = {match.number: match.step for match in self.live.ledger.results}
        return [
            (stages[played.match], winner == name)
            for played, winner in self.results
            if played.round and winner and name in (played.home, played.away)
        ]

    def is_alive(self, name):
        return all(won for _, won in self.knockout_results(name))

    def share_of_tests(self, name):
        """Up to the first test that is still to be played."""
        ledger, shares = self.live.ledger, []
        for match in sorted(ledger.results + ledger.open + ledger.queue, key=lambda m: m.step):
            if match.step and self.names[match.away if match.away_pulled else match.home] == name:
                if match.outcome is None:
                    break
                shares.append(abs(match.away_pulled - match.outcome))
        return sum(shares) / (len(shares) or 1)

    def merits(self, name, score):
        """What orders the table, under the words for a tie that each one splits."""
        seeding = {"on seeding": self.ratings.get(name, -9)} if self.ratings else {}
        if self.by_points:
            theirs = sum(self.points(other) for other, _ in self.matches(name))
            return {"": self.points(name), "on opponents’ points": theirs} | seeding
        if self.policy == "swiss":
            theirs = sum(self.net(other) for other, _ in self.matches(name, self.entered))
            return {"": self.net(name), "on opponents’ wins less losses": theirs} | seeding
        if self.policy == "round-robin":
            level = [other for other in self.entered if self.net(other) == self.net(name)]
            among = sum(result for _, result in self.matches(name, level))
            return {"": self.net(name), "on head-to-head results": among}
        if self.policy == "knockout":
            stage = max((stage + won for stage, won in self.knockout_results(name)), default=1)
            return {"": (self.is_alive(name), stage)} | seeding
        if "lucb" in self.policy:
            return {"": self.share_of_tests(name), "by order of entry": -self.names.index(name)}
        is_laps, at = self.policy == "laps", self.names.index(name)
        proved = is_laps and self.live._settled_policy().entrants["through"][at] > 0
        return {"": (proved, round(score, 9))}


class Truth:
    """What may be said of an event as it stands. Only the model's estimates are taken on trust."""

    def __init__(self, event):
        self.event, self.top, self.finished = event, event.top, event.live.finished
        self.status = {row["entrant"]: row for row in event.live.status()}
        self.order = [name for name in self.status if name not in event.gone]
        self.merits = {name: event.merits(name, self.status[name]["score"]) for name in self.order}
        assert sorted(self.order) == sorted(event.entered)
        ranked = [list(each.values()) for each in self.merits.values()]
        assert ranked == sorted(ranked, reverse=True)
        self.verdicts = {name: self.verdict(name) for name in self.status}
        self.by_score = event.policy in ("bayes", "laps")
        done = {played.match for played, _ in event.results}
        self.open = [each for each in event.drawn if each.match not in done]
        self.round = max(
            (p.round or 0 for p in self.open + [p for p, _ in event.results]), default=0
        )

    def split(self, one, other):
        differ = (
            how for how, merit in self.merits[one].items() if merit != self.merits[other][how]
        )
        return next(differ, "by lot")

    def at_the_cut(self, name):
        return self.split(name, self.order[self.top - (name not in self.order[: self.top])])

    def verdict(self, name):
        event, is_in = self.event, name in self.order[: self.top]
        if name in event.gone:
            return "Withdrawn"
        is_level, is_knockout = self.at_the_cut(name) in UNEARNED, event.policy == "knockout"
        if self.finished and is_level:
            return f"{'Selected' if is_in else 'Missed out'} {self.at_the_cut(name)}"
        if self.finished and is_in:
            return "Selected" + " without a win" * (is_knockout and self.merits[name][""][1] == 1)
        if is_knockout and not event.is_alive(name):
            return "Knocked out"
        if self.finished:
            return "Not selected"
        if not event.results:
            return "Yet to play"
        if is_knockout:
            return "Still in"
        if event.policy in CLASSIC:
            return "Level for a place" if is_level else ["Outside the places", "In a place"][is_in]
        chance = self.status[name]["p_top"]
        if is_in and not is_level and event.policy == "laps" and self.merits[name][""][0]:
            return "Place proved"
        if is_level or (chance < 0.9 if is_in else chance > 0.05):
            return "In doubt"
        return "Likely in" if is_in else "Likely out"

    def having(self, verdict):
        return [name for name, own in self.verdicts.items() if own == verdict]

    def has_winner(self):
        """It was played out to a table or a bracket, and the results put one entrant first."""
        event, (first, second, *_) = self.event, self.order
        is_clear = self.verdicts[first] == "Selected" and self.split(first, second) not in UNEARNED
        if event.policy == "knockout":
            return (
                is_clear and not event.stopped and self.top == 1 and not self.having("Not selected")
            )
        return is_clear and not event.stopped and event.policy in CLASSIC

    def headline(self):
        top, places, leaders = self.top, number(self.top, "place"), self.order[: self.top]
        if top == 1 and self.has_winner():
            return f"{leaders[0]} wins the tournament"
        if self.finished:
            said = listed(leaders) if top <= 4 else number(top, "entrant")
            said += " is selected" if top == 1 else " are selected"
            for how, count in Counter(self.verdicts[name][8:] for name in leaders).items():
                said += how if count == top or not how else f", {number(count)}{how}"
            return said
        if not self.event.results:
            return f"{number(len(self.order), 'entrant')}, {places}, and all to play for"
        if self.event.policy == "knockout":
            return f"{number(len(self.having('Still in')))} are still in, for {places}"
        if top > 4 or self.at_the_cut(leaders[-1]) in UNEARNED:
            return f"The race for {places}"
        return f"{listed(leaders)} lead{'s' * (top == 1)} the race for {places}"

    def round_title(self, said):
        """The page's own, once the event has been played on to see how many rounds it takes."""
        how, rounds = re.search(
            rf"Round {self.round}(?: of (at most |about |)(\d+))?", said
        ).groups()
        rules = self.event.live.rules
        if rules.stops_when_sure:
            assert (how, rounds) == (
                ("at most ", str(rules.rounds)) if rules.rounds else (None, None)
            )
        else:
            rest = copy.deepcopy(self.event.live)
            while pairings := rest.next_round():
                for pairing in pairings:
                    rest.record(pairing, pairing.home)
            assert abs(rest.ledger.last_round - int(rounds)) <= {"": 0, "about ": 2}[how]
        return f"Round {self.round}" + (f" of {how}{rounds}" if rounds else "")

    def progress(self, said):
        event, budget = self.event, self.event.live.rules.budget
        played = f"{number(len(event.results), 'match')} played"
        if self.finished:
            yield played + (f", in {number(self.round, 'round')}." if self.round else ".")
            yield from ["Play was stopped early."] * event.stopped
            return
        yield played + (f", of at most {budget}." if budget else ".")
        if not self.open:
            yield (
                f"{self.round_title(said)} is over, and the next has not been drawn yet."
                if self.round
                else "The first round has not been drawn yet."
            )
            return
        yield f"{number(len(self.open), 'match')} to be played now."
        yield from ["Some have already played in this round."] * (len(self.open) < len(event.drawn))
        yield "In print this is a sheet of its own, with a box to tick for each winner."
        resting, is_knockout = {}, event.policy == "knockout"
        for name in sorted(self.order):
            if any(name in (each.home, each.away) for each in event.drawn):
                continue
            if not is_knockout or event.is_alive(name):
                reason = "Still in, with no match" if is_knockout else "Sitting out"
                reason = "Away" if name in event.away else reason
                is_bye = event.byes.get(name) == self.round
                resting.setdefault("A bye, which scores as a win" if is_bye else reason, []).append(
                    name
                )
        stages = {1: ": the final", 2: ": the semi-finals", 4: ": the quarter-finals"}
        is_whole = is_knockout and self.top == 1 and not resting
        yield self.round_title(said) + stages.get(len(event.drawn), "") * is_whole
        yield from (f"{reason}: {listed(names)}." for reason, names in resting.items())

    def caveats(self):
        event, picks = self.event, self.order[: self.top] * self.finished
        for how in {self.at_the_cut(name) for name in picks} - {""}:
            level = listed([name for name in picks if self.at_the_cut(name) == how])
            ending = ", not on results." if how in UNEARNED else "."
            steps = [*self.merits[picks[-1]], "by lot"]
            close = steps[steps.index(how) :]
            beaten = [o for o in self.order[self.top :] if self.split(picks[-1], o) in close]
            yield f"{level} finished level with {listed(beaten)}, and got in {how}{ending}"
        if walked := self.having("Selected without a win"):
            assert not any(won for name in walked for _, won in event.knockout_results(name))
            yield f"{listed(walked)} got in without knocking anyone out."
            yield "Byes go on seeding." if event.ratings else "Byes go by lot."
        least = event.live.rules.minimum(len(self.order))
        if few := [
            f"{n} ({len(event.matches(n))})" for n in picks if len(event.matches(n)) < least
        ]:
            yield f"Picked on fewer than {least} match{'es' * (least > 1)}: {listed(few)}."
        if event.policy in ("swiss", "round-robin") and not event.by_points:
            if any(map(event.matches, event.gone)):
                yield "Matches against those who withdrew do not count towards the order."
            if any(map(event.has_bye, event.names)):
                yield "A bye counts as a win."
        is_scheduled_only = event.policy in ("knockout", "lucb", "kl-lucb")
        if is_scheduled_only and not all(played.round for played, _ in event.results):
            yield "Unscheduled matches do not count towards the order."

    def assurance(self):
        event, estimates = self.event, "the scores and chances are estimates."
        if event.policy in CLASSIC:
            return "There is no guarantee that the best get the places: results have luck in them."
        if event.lapse:
            return f"There is no guarantee: it ended when {event.lapse}."
        if event.policy == "bayes":
            return f"There is no guarantee: {estimates}"
        if not self.finished:
            return f"The guarantee has not been earned yet: {estimates}"
        if event.stopped or event.live.rules.is_limited:
            return "There is no guarantee: play stopped before it was earned."
        return (
            "It is at least 75% sure that nobody selected is more than "
            f"{30 if event.policy == 'laps' else 90} percentage points worse than the true "
            f"{['', '2nd ', '3rd '][self.top - 1]}best at beating an opponent picked at random."
        )

    def what_orders_it(self):
        """What is said of the order, and the heading and meaning of each figure."""
        event, steps = self.event, [how for how in self.merits[self.order[0]] if how]
        ties = (
            f" Ties are split {', then '.join(steps + ['by lot'] * ('lucb' not in event.policy))}."
        )
        if event.by_points:
            said = "The order goes by points: one for a win or a bye, and a half for a draw."
            return said + ties, {"Pts": "", "Opp.": "the opponents’ points, added up."}
        if event.policy == "knockout":
            said = "One loss and out. The order goes by who is still in, and how far each has got."
            return said + ties, {}
        if event.policy in CLASSIC:
            said = "The order goes by wins less losses, however many matches those took."
            theirs = {"Opp.": "the opponents’ wins less losses, added up."}
            return said + ties, {"+/−": "wins less losses."} | (
                theirs if event.policy == "swiss" else {}
            )
        if not self.by_score:
            return (
                "Each match tests one of its two sides against an opponent picked at random. The "
                "order goes by the share of its own tests that each has won, and not by all of its "
                f"matches.{ties}"
            ), {"Tests": "the share of its own tests won."}
        return (
            "Those whose place is proved come first. "
            * (event.policy == "laps")
            + "The order goes by score, which is the estimated chance of beating another entrant "
            "picked at random. It allows for whom each has met, so fewer wins against strong "
            "opponents can stand above more wins against weak ones."
            + " Results from before this tournament count towards it too." * bool(event.ratings)
            + ties
        ), {"Opp.": "the average score of the opponents met. Higher means harder matches."}

    def prose(self, said):
        event, top, played = self.event, self.top, len(self.event.results)
        state = (
            "finished" if self.finished else "in progress" if played or self.open else "not started"
        )
        yield from (f"Tournament · {state}", self.headline(), "Progress", *self.progress(said))
        for verdict in set(self.verdicts.values()) - {"Yet to play"}:
            names = self.having(verdict)
            if verdict.startswith(IN + OPEN) and not (self.finished and len(names) == top <= 4):
                yield verdict
                yield "Everyone." if len(names) == len(self.status) else f"{listed(names, 8)}."
            if verdict in MEANINGS:
                yield f"{verdict}: {MEANINGS[verdict]}"
        yield from [f"{self.order[0]} finishes first."] * (top > 1 and self.has_winner())
        order, figures = self.what_orders_it()
        yield from ("How sure", self.assurance(), *self.caveats(), order)
        yield "Final standings" if self.finished else "Standings" if played else "The entrants"
        if played or self.finished:
            yield from (f"{heading}: {meaning}" for heading, meaning in figures.items() if meaning)
        if played or (self.finished and self.by_score):
            best = "Best: the chance of truly being the best"
            if top > 1:
                best = f"Best {top}: the chance of truly being among the best {number(top)}"
            yield f"{best}, luck aside. It is not the chance of being selected."
            yield "Range of score: nine times in ten, the real score is inside it."
        if not played:
            return
        if self.by_score:
            yield "How much doubt is left"
        else:
            yield "Estimates of strength, which do not decide the places"
            yield "Score: the estimated chance of beating another entrant picked at random."
        yield "The lower the line, the clearer it is who is really best."
        yield "It counts the wrong picks to be expected if the estimates chose."
        first = f"The last 240 of {number(played, 'match')}, latest" if played > 240 else "Latest"
        yield f"{first} first. All results as CSV"
        yield "Results"
        for match, winner in event.results[-240:]:
            loser = match.home if winner == match.away else match.away
            yield f"{match.match}{winner or match.home} {'beat' if winner else 'drew'} {loser}"

    def check_row(self, name, cells):
        event, row = self.event, self.status[name]
        said = [name, self.verdicts[name], *["Had a bye"] * event.has_bye(name)]
        below = dict(zip(self.order, self.order[1:], strict=False)).get(name)
        if below and self.split(name, below) not in ("", *UNEARNED):
            said.append(f"Ahead of {below} {self.split(name, below)}")
        assert cells.pop("Entrant") == " ".join(said)
        if not event.results and not self.finished:
            return
        count = Counter(result for _, result in event.matches(name))
        parts = (1, 0, -1) if any(not winner for _, winner in event.results) else (1, -1)
        heading = "–".join("DWL"[part] for part in parts)
        assert cells.pop(heading) == "–".join(str(count[part]) for part in parts)
        if name in event.gone:
            assert not any(cells.popitem()[1] for _ in range(len(cells)))
            return
        level = [o for o in self.order if o == name or self.split(name, o) in UNEARNED]
        assert cells.pop("Place") == f"{self.order.index(level[0]) + 1}{'=' * (len(level) > 1)}"
        figures = dict(zip(self.what_orders_it()[1], self.merits[name].values(), strict=False))
        if self.by_score:
            met = [self.status[other]["score"] for other, _ in event.matches(name, self.order)]
            figures = {"Opp.": sum(met) / len(met) if met else None}
            self.check_estimates(name, cells)
        for heading, figure in figures.items():
            cell = cells.pop(heading).replace("−", "-")
            if cell.endswith("%"):
                assert float(cell[:-1]) == pytest.approx(100 * figure, abs=0.501)
            else:
                assert (float(cell) if cell else None) == figure
        assert row["selected"] == (name in self.order[: self.top])

    def check_estimates(self, name, cells):
        row = self.status[name]
        assert float(cells.pop("Score")[:-1]) == pytest.approx(100 * row["score"], abs=0.501)
        assert cells.pop("Range of score") == f"{100 * row['low']:.0f}–{100 * row['high']:.0f}%"
        assert cells.pop("Best" + f" {self.top}" * (self.top > 1)) == estimate(row["p_top"])


def rows_of(part):
    table = None if part is None else part.find(".//table")
    for row in [] if table is None else table.find("tbody"):
        headings = [text(each[0]) for each in table.find("thead/tr")]
        yield text(row.find(".//bdi")), dict(zip(headings, map(text, row), strict=True))


def prose_of(part):
    """All the text outside tables and charts, block by block."""
    if part.tag in ("table", "svg"):
        return
    if (
        part.tag in ("h1", "h2", "h3", "p", "li", "summary", "figcaption")
        and part.find("p") is None
    ):
        yield text(part)
        return
    assert not "".join([part.text or "", *(child.tail or "" for child in part)]).strip()
    for child in part:
        yield from prose_of(child)


def check_page(event, out):
    truth, page = Truth(event), read_page(report_tournament(event.live, out).path)
    blocks = list(prose_of(page.find(".//main")))
    rounds = [
        f"Round {match.round}" if match.round else "Unscheduled" for match, _ in event.results
    ]
    said = {each for block in blocks for each in sentences(block)} - set(rounds)
    lead = " ".join(blocks[: blocks.index("How sure")])
    assert said == {each for block in truth.prose(lead) for each in sentences(block)} - set(rounds)
    visible = text(page.find(".//main")) + text(page.find(".//footer/dl"))
    assert not re.search("bayes|lucb|laps|buchholz|epsilon|delta|p_top|policy|`|--", visible, re.I)

    rows = list(rows_of(section(page, "entrants")))
    is_ranked = event.results or truth.finished
    assert [name for name, _ in rows] == (list if is_ranked else sorted)(truth.status)
    for name, cells in rows:
        truth.check_row(name, cells)
        assert not cells
    for name, cells in rows_of(page.find(".//details[@id='estimates']")):
        truth.check_estimates(name, cells)
        assert cells == {"Entrant": name}

    sheet = {cells["Match"]: cells for _, cells in rows_of(section(page, "sheet"))}
    assert len(sheet) == len(event.drawn) * bool(truth.open)
    for court, match in enumerate(event.drawn * bool(truth.open), 1):
        cells = sheet[str(match.match)]
        assert cells["Who plays whom"] == f"{match.home} v {match.away}"
        assert cells["Court"] == (str(court) if match in truth.open else "Played")

    conclusion = event.live.status().conclusion
    assert all(caveat in conclusion for caveat in truth.caveats())
    for name, verdict in truth.verdicts.items():
        short = "in" if verdict.startswith(IN) else "in doubt" if verdict in OPEN else "out"
        assert truth.status[name]["verdict"] == ("withdrawn" if name in event.gone else short)
        assert not is_ranked or f"{verdict}: {listed(truth.having(verdict))}." in conclusion
    return set(truth.verdicts.values())


@pytest.mark.parametrize("policy", POLICY_NAMES)
def test_a_page_says_only_what_is_true(policy, tmp_path):
    verdicts = set()
    for seed in range(6 if policy in GUARANTEEING else 24):
        event = Event(policy, seed)
        for _ in event.states():
            verdicts |= check_page(event, tmp_path / str(seed))
    assert len(verdicts) >= 4
