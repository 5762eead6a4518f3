"""How a league turns results into a table, and the ways in which people write that down."""

import re
from typing import Annotated, Literal, NamedTuple, TypeAlias, cast, get_args

from pydantic import PlainValidator

from sportsrank.names import list_names, name_key
from sportsrank.settings.section import Section

Criterion: TypeAlias = Literal[
    "points",
    "difference",
    "scored",
    "conceded",
    "ratio",
    "wins",
    "regulation-wins",
    "away-wins",
    "away-scored",
    "buchholz",
    "sonneborn-berger",
]

_NUMBER = r"(?:\d{1,4}(?:\.\d+)?|\.\d+)"
_MOST_MATCHES = 1000
_RESULT_WORDS = {"w": "win", "d": "draw", "t": "draw", "tie": "draw", "l": "loss"}
_RESULT_WORDS |= dict.fromkeys(("otw", "ot-win"), "overtime-win")
_RESULT_WORDS |= dict.fromkeys(("otl", "ot-loss"), "overtime-loss")
_CRITERION_WORDS = {
    "gd": "difference",
    "for": "scored",
    "against": "conceded",
    "average": "ratio",
    "won": "wins",
    "away": "away-scored",
}
_TIMES = {"single": 1, "double": 2, "triple": 3, "quadruple": 4}


class Points(NamedTuple):
    """What each result is worth. Overtime includes a shoot-out."""

    win: float
    draw: float
    loss: float
    overtime_win: float
    overtime_loss: float
    per_match: bool = False
    """Whether teams are ordered by points for each match played, as in win percentage."""

    @property
    def counts_overtime(self) -> bool:
        return (self.overtime_win, self.overtime_loss) != (self.win, self.loss)


class Tiebreaker(NamedTuple):
    criterion: Criterion
    head_to_head: bool = False
    """Whether only the matches among the teams that are level count."""


class Format(NamedTuple):
    """Which matches make a whole season."""

    kind: Literal["auto", "listed", "round-robin", "matches"]
    number: int = 0
    """How often each pair meets, or how many matches each team plays."""

    def __str__(self) -> str:
        if self.kind == "round-robin":
            times = {count: word for word, count in _TIMES.items()}.get(self.number, self.number)
            return f"{times}-round-robin"
        return f"{self.number}-matches" if self.number else self.kind


class Zone(NamedTuple):
    """Some positions with a name, such as the playoffs."""

    name: str
    best: int
    worst: int
    """Positions count from 1 at the top, or from -1 at the bottom."""
    groups: tuple[str, ...] | None = None
    """The groups in whose own tables it counts: () for every group, None for the whole league."""

    def span(self, size: int) -> tuple[int, int]:
        """The best and worst position in a table of that many teams."""
        if self.best < 0:
            return max(size + 1 + self.best, 1), size
        return self.best, min(self.worst, size)


def parse_points(typed: object) -> Points:
    text = name_key(str(typed)).replace("1⁄2", "0.5").replace("–", "-")
    if re.fullmatch(r"(win(ning)?[-_ ]?)?(percent(age)?|pct|%)", text):
        return Points(1, 0.5, 0, 1, 0, per_match=True)
    worth = _named_points(text) if re.search("[a-z]", text) else _listed_points(text)
    if not {"win", "loss"} <= worth.keys() <= {"win", "loss", *_RESULT_WORDS.values()}:
        raise ValueError(
            "Write the points for a win, a draw and a loss like 3-1-0, or name them like "
            "win=2,loss=0,overtime-loss=1, or write win-percentage"
        )
    win, loss = worth["win"], worth["loss"]
    points = Points(
        win,
        worth.get("draw", (win + loss) / 2),
        loss,
        worth.get("overtime-win", win),
        worth.get("overtime-loss", loss),
    )
    if win <= loss or not all(loss <= other <= win for other in points[:5]):
        raise ValueError("A win must be worth most, and a loss least: write it like 3-1-0")
    return points


def _named_points(text: str) -> dict[str, float]:
    entry = rf"([a-z][-_ a-z]*+)[=:] ?(-?{_NUMBER})[,; ]*"
    if not re.fullmatch(f"(?:{entry})+", text):
        return {}
    named = ((_slug(word), float(number)) for word, number in re.findall(entry, text))
    return {"loss": 0.0} | {_RESULT_WORDS.get(word, word): number for word, number in named}


def _listed_points(text: str) -> dict[str, float]:
    if re.search("[-,; ]", text):
        text = text.replace("1/2", "0.5")
    # After a comma a dash is a minus sign. Anywhere else it separates.
    cells = re.split(" ?, ?" if "," in text else "[-/:; ]+", text)
    if not all(re.fullmatch(f"-?{_NUMBER}", cell) for cell in cells):
        return {}
    numbers = [float(cell) for cell in cells]
    words = {2: "win loss", 3: "win draw loss", 4: "win draw loss overtime-loss"}
    if len(numbers) == 4 and numbers[3] < numbers[2]:  # Hockey's own order, as in 3-2-1-0.
        words[4] = "win overtime-win overtime-loss loss"
    return dict(zip(words.get(len(numbers), "").split(), numbers, strict=False))


def parse_tiebreakers(typed: object) -> tuple[Tiebreaker, ...]:
    return tuple(dict.fromkeys(map(_tiebreaker, _entries(typed))))


def _tiebreaker(typed: str) -> Tiebreaker:
    rest, head_to_head = re.subn(r"^(head-?(to|2)-?head|h2h)-?", "", _slug(typed))
    word = re.sub(r"^(goal|point|run|game)s?-|-(goal|point|run)s$", "", rest) or "points"
    word = _CRITERION_WORDS.get(word, "scored" if word == "goals" else word)
    names = [name for name in get_args(Criterion) if name != "points"]
    if word not in (["points", *names[:-2]] if head_to_head else names):
        choices = ["head-to-head", "head-to-head-difference", "head-to-head-scored", *names]
        raise ValueError(
            f"There is no tie-breaker {typed!r}. Choose from {list_names(choices, len(choices))}"
        )
    return Tiebreaker(cast("Criterion", word), bool(head_to_head))


def parse_format(typed: object) -> Format:
    text = _slug(str(typed)).replace("home-and-away", "double-round-robin")
    if text in ("auto", "listed", "none"):
        return Format("auto" if text == "auto" else "listed")
    found = Format("auto")
    if match := re.fullmatch(rf"(?:({'|'.join(_TIMES)}|\d{{1,4}})x?-)?round-?robin", text):
        found = Format("round-robin", _TIMES.get(match[1]) or int(match[1] or 1))
    elif match := re.fullmatch(r"(\d{1,4})-?(matches|games|rounds)", text):
        found = Format("matches", int(match[1]))
    if not 1 <= found.number <= _MOST_MATCHES:
        raise ValueError(
            "Write auto, single-round-robin, double-round-robin, a number of meetings like "
            f"6-round-robin, each team's matches like 82-matches (at most {_MOST_MATCHES:,}), "
            "or listed if every fixture is loaded"
        )
    return found


def parse_zones(typed: object) -> tuple[Zone, ...]:
    zones = tuple(map(_zone, _entries(typed)))
    names = [name_key(zone.name) for zone in zones]
    if any(name == "first" or name.isdigit() for name in names):
        raise ValueError("Odds already have p_first, p_1, p_2 and so on. Choose another name")
    if len(set(names)) < len(names):
        raise ValueError("Give each zone a name of its own")
    return zones


def _zone(typed: str) -> Zone:
    match = re.fullmatch(
        r"(?P<name>[^=:]+?) ?[=:] ?"
        r"(?:(?P<end>top|bottom|last)[- ]?(?P<size>\d{1,6})"
        r"|(?P<best>\d{1,6})(?: ?(?:[-–]|to) ?(?P<worst>\d{1,6}))?)"
        r"(?: (?:(?P<each>(?:per|in each)[- ](?:group|conference|division))|in (?P<groups>.+)))?",
        typed,
        re.IGNORECASE,
    )
    if match is None:
        raise ValueError(
            "Write zones like europe=1-4,relegation=18-20, or relegation=bottom 3, "
            "or playoffs=1-8 per group, or playoffs=1-8 in East+West"
        )
    best = int(match["best"] or 1)
    worst = int(match["worst"] or match["size"] or best)
    if not 1 <= best <= worst:
        raise ValueError(f"Positions start at 1 and the better comes first, unlike in {typed!r}")
    if match["end"] and match["end"].lower() != "top":
        best, worst = -worst, -1
    groups = tuple(name.strip() for name in match["groups"].split("+")) if match["groups"] else None
    return Zone(match["name"], best, worst, () if match["each"] else groups)


def _entries(typed: object) -> list[str]:
    entries = [" ".join(entry.split()) for entry in re.split("[,;]", str(typed))]
    return [entry for entry in entries if entry.lower() not in ("", "none")]


def _slug(text: str) -> str:
    return re.sub("[-_– ]+", "-", name_key(text))


class Rules(Section):
    """The settings that may differ between seasons and between competitions."""

    points: Annotated[Points, PlainValidator(parse_points)]
    tiebreakers: Annotated[tuple[Tiebreaker, ...], PlainValidator(parse_tiebreakers)]
    format: Annotated[Format, PlainValidator(parse_format)]
    zones: Annotated[tuple[Zone, ...], PlainValidator(parse_zones)]
