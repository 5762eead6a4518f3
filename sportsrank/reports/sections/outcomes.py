"""What a season can bring a team, such as the title or relegation, in a fan's words."""

from typing import NamedTuple

from sportsrank.reports.words import capitalised, ordinal
from sportsrank.results.bracket.layout import CHAMPION, Layout
from sportsrank.results.codes import Stage
from sportsrank.results.season import Places, SeasonSoFar

_PHRASES = {
    "relegation": "be relegated",
    "relegated": "be relegated",
    "promotion": "be promoted",
    "promoted": "be promoted",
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

    @property
    def gerund(self) -> str:
        """It follows "the chance of"."""
        verb, rest = self.phrase.split(" ", 1)
        return f"{'winn' if verb == 'win' else verb}ing {rest}"


def is_at_foot(places: Places) -> bool:
    return places.best > 1 and places.worst == len(places.members)


def label_of(name: str) -> str:
    return capitalised(name.replace("_", " ")).replace(" league", " League")


def round_label(name: str) -> str:
    """ "Round of 16", "Semi-finals" or "Play-in"."""
    words = name.replace("-", " ") if "round" in name else name
    return label_of(f"{words}s" if name.endswith("-final") else words)


def season_outcomes(season: SeasonSoFar, layout: Layout | None, *, in_parts: bool) -> list[Outcome]:
    """In the order of the columns of ``odds``. ``in_parts`` says that it has several tables."""
    found = {"first": _first(season, layout, in_parts=in_parts)}
    for name, places in season.zones()[0].items():
        if places:
            spans = {_span(each) for each in places}
            where = f" ({spans.pop()})" if len(spans) == 1 else ""
            found[name] = _places(name, where)._replace(is_bad=is_at_foot(places[0]))
    if layout is None:
        return list(found.values())
    found |= {name: _places(name, "") for name in layout.columns}
    for name in layout.rounds[:-1]:
        label = round_label(name)
        of_what = " of the playoffs" if layout.prize and "play" not in name else ""
        phrase = f"reach the {label.lower()}{of_what}"
        found[name] = Outcome(f"p_{name}", label, phrase, is_knockout=True)
    label, phrase = ("Winners", "win the playoffs") if layout.prize else ("Title", "win the title")
    return [*found.values(), Outcome(f"p_{CHAMPION}", label, phrase, is_knockout=True)]


def _first(season: SeasonSoFar, layout: Layout | None, *, in_parts: bool) -> Outcome:
    if season.rules.structure and season.rules.structure.has_groups:
        return Outcome("p_first", "Top of group", "win their group")
    if in_parts:
        return Outcome("p_first", "Top overall", "finish with the best record overall")
    if layout.prize if layout else not _has_playoffs(season):
        return Outcome("p_first", "Title", "win the title")
    return Outcome("p_first", "Top of table", "finish top of the table")


def _has_playoffs(season: SeasonSoFar) -> bool:
    """Whether the table's winner may have to play on, though no structure says so."""
    editions = season.editions
    knockouts = editions.select(
        (editions.stage == Stage.PLAYOFF) & (abs(editions.season - season.index + 0.5) < 1)
    )
    zones = season.zones()[0].items()
    leads_on = any("play" in name.lower() and at[0].best == 1 for name, at in zones if at)
    return bool(len(knockouts)) or leads_on or season.rules.points.per_match


def _places(name: str, where: str) -> Outcome:
    words = name.replace("_", " ")
    if words.startswith(("top-", "top ", "bottom-", "bottom ")):
        words = words.replace("-", " ")
        return Outcome(f"p_{name}", label_of(words), f"finish in the {words}")
    # A zone is often named after another competition, such as the Champions League.
    is_common = words.lower().startswith(("play", "automatic", "promotion", "relegation"))
    words = words.lower().replace("offs", "off") if is_common else label_of(name)
    phrase = _PHRASES.get(name.lower(), f"finish in the {words} places{where}")
    return Outcome(f"p_{name}", label_of(name), phrase)


def _span(places: Places) -> str:
    return " to ".join(map(ordinal, sorted({places.best, places.worst})))
