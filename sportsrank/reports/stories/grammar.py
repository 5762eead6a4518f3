"""What stories are made of, and how they are set out at the top of a page."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from sportsrank.names import list_names
from sportsrank.reports.words import capitalised, counted

_MOST_IN_A_HEADLINE = 4
_SINGULAR = {"be": "is", "go": "goes", "have": "has", "finish": "finishes", "reach": "reaches"}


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


class Story(NamedTuple):
    label: str
    headline: str
    detail: str = ""
    """It carries on from the headline, to make a sentence. After a colon it begins with a name."""

    @property
    def sentence(self) -> str:
        return _stopped(self.headline + self.detail)

    @property
    def standfirst(self) -> str:
        """The detail as it stands under the headline."""
        words = self.detail.lstrip(",: ")
        return words and _stopped(words if self.detail.startswith(":") else capitalised(words))


@dataclass(frozen=True)
class Bulletin:
    """The words that open a page."""

    headline: str
    standfirst: str = ""
    stories: Mapping[str, str] = field(default_factory=dict)
    """By label."""

    @classmethod
    def of(cls, stories: Iterable[Story | None]) -> Self:
        """The first gives the headline. None is told twice."""
        lead, *others = dict.fromkeys(story for story in stories if story and story.headline)
        told: dict[str, list[str]] = {}
        for story in others:
            told.setdefault(story.label, []).append(story.sentence)
        return cls(lead.headline, lead.standfirst, {at: " ".join(own) for at, own in told.items()})


def _stopped(text: str) -> str:
    return f"{text.removesuffix('.')}."
