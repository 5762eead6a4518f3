"""What a season can bring a team, such as the title or relegation, in a fan's words."""

import re
from typing import NamedTuple

from sportsrank.reports.words import capitalised, ordinal
from sportsrank.results.bracket.layout import CHAMPION, Layout
from sportsrank.results.bracket.marking import with_knockouts_marked
from sportsrank.results.codes import Stage
from sportsrank.results.season import Places, SeasonSoFar, stretched
from sportsrank.settings.structure import RoundStage

PROMOTED = "be promoted"
_PHRASES = {
    "relegation": "be relegated",
    "relegated": "be relegated",
    "promotion": PROMOTED,
    "promoted": PROMOTED,
    "division": "win their division",
}


class Outcome(NamedTuple):
    column: str
    """Of ``odds``."""
    label: str
    """For a heading."""
    phrase: str
    """It follows "are sure to"."""
    is_bad: bool = False
    is_knockout: bool = False
    """Whether it is a round of the bracket, or winning the last."""
    stretched: "Outcome | None" = None
    """For a zone in the middle of a table, that or any place beyond it."""

    @property
    def gerund(self) -> str:
        """It follows "the chance of"."""
        verb, rest = self.phrase.split(" ", 1)
        return f"{'winn' if verb == 'win' else verb}ing {rest}"


def is_at_foot(places: Places) -> bool:
    return places.best > 1 and places.worst == len(places.members)


def label_of(name: str) -> str:
    """From a zone's name, whose words are joined by underscores or hyphens."""
    words = re.sub(r"_|(?<!play)-(?=league|play|promotion|relegation)", " ", name)
    words = "automatic promotion" if words == "automatic" else words
    return capitalised(words).replace(" league", " League")


def round_name(stage: RoundStage) -> str:
    """As it is written after "the": "round of 16", "semi-finals" or "Super Bowl"."""
    name = stage.name.replace("_", " ")
    words = name.replace("-", " ") if "round" in name else name
    usual = (
        "first round" if name == "playoffs" else f"{words}s" if name.endswith("-final") else words
    )
    return stage.label or usual


def season_outcomes(season: SeasonSoFar, layout: Layout | None, *, in_parts: bool) -> list[Outcome]:
    """In the order of the columns of ``odds``. ``in_parts`` says that it has several tables."""
    found = {"first": _first(season, layout, in_parts=in_parts)}
    found |= {name: _zone(name, places) for name, places in season.zones()[0].items() if places}
    if layout is None:
        return list(found.values())
    found |= {name: _places(name, "") for name in layout.columns}
    for at, name in enumerate(layout.rounds[:-1]):
        stage = layout.stage(name).stage
        assert isinstance(stage, RoundStage)
        words = "playoffs" if name == "playoffs" or (layout.prize and not at) else round_name(stage)
        of_what = " of the playoffs" if layout.prize and "play" not in words else ""
        found[name] = Outcome(
            f"p_{name}", capitalised(words), f"reach the {words}{of_what}", is_knockout=True
        )
    label, phrase = ("Winners", "win the playoffs") if layout.prize else ("Title", "win the title")
    return [*found.values(), Outcome(f"p_{CHAMPION}", label, phrase, is_knockout=True)]


def _zone(name: str, places: list[Places]) -> Outcome:
    spans = {" to ".join(map(ordinal, sorted({each.best, each.worst}))) for each in places}
    outcome = _places(name, *spans if len(spans) == 1 else [""])
    wider, (reach, *_) = stretched(name, places)
    if wider == name:
        return outcome._replace(is_bad=is_at_foot(reach))
    edge = (
        f"{ordinal(reach.worst)} or higher"
        if reach.best == 1
        else f"{ordinal(reach.best)} or lower"
    )
    phrase = f"finish {edge}" if len(spans) == 1 else outcome.phrase + wider.removeprefix(name)
    return outcome._replace(stretched=Outcome(f"p_{wider}", edge, phrase, is_at_foot(reach)))


def _first(season: SeasonSoFar, layout: Layout | None, *, in_parts: bool) -> Outcome:
    if season.rules.structure and season.rules.structure.has_groups:
        return Outcome("p_first", "Top of group", "win their group")
    if in_parts:
        return Outcome("p_first", "Top overall", "finish with the best record overall")
    if not season.surplus and (layout.prize if layout else not _has_playoffs(season)):
        return Outcome("p_first", "Title", "win the title")
    return Outcome("p_first", "Top of table", "finish top of the table")


def _has_playoffs(season: SeasonSoFar) -> bool:
    """Whether the table's winner may have to play on, though no structure says so."""
    editions = season.editions
    if season.index:
        editions = with_knockouts_marked(editions, season.index - 1, season.competition)
    knockouts = editions.select(
        (editions.stage == Stage.PLAYOFF) & (abs(editions.season - season.index + 0.5) < 1)
    )
    zones = season.zones()[0].items()
    leads_on = any(
        re.search("(?i)play|final", name) and at[0].best == 1 for name, at in zones if at
    )
    return bool(len(knockouts)) or leads_on or season.rules.points.per_match


def _places(name: str, span: str) -> Outcome:
    """``span`` is such as "5th" or "1st to 4th", or empty where there is none to give."""
    label = label_of(name)
    words = label.lower().replace("top-", "top ").replace("bottom-", "bottom ")
    if words.startswith(("top ", "bottom ")):
        return Outcome(f"p_{name}", capitalised(words), f"finish in the {words}")
    # A zone is often named after another competition, such as the Champions League.
    is_common = words.startswith(("play", "automatic", "promotion", "relegation", "finals"))
    words = words.replace("offs", "off") if is_common else label.replace("Europe", "European")
    where = f"place{'s' * (not span or ' ' in span)}{span and f' ({span})'}"
    return Outcome(f"p_{name}", label, _PHRASES.get(name.lower(), f"finish in the {words} {where}"))
