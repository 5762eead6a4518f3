"""The register of all that a page may say, and the notation that it is written in.

In a pattern, ``[this]`` may be absent, ``(this|that)`` is a choice, and ``<win>`` is a verb that
must agree with the subject. ``{name}``, ``{name:type}`` and ``{name:this|that}`` are fields, which
the checker gets by name, after the page's facts. A last full stop is not written.
"""

import re
from collections.abc import Callable
from datetime import date
from functools import cache
from typing import NamedTuple

from tests.reports.truth.generator import COMPETITIONS, GROUPS, PLAYERS, TEAMS

_SPELLED = "no one two three four five six seven eight nine ten".split()  # noqa: SIM905
_SINGULAR = {"be": "is", "have": "has", "go": "goes", "finish": "finishes", "reach": "reaches"}


class Shown(str):
    """Text from a page, which equals any date or number that it rightly stands for."""

    __hash__ = str.__hash__

    def __eq__(self, truth):
        if isinstance(truth, str):
            return str(self) == str(truth)
        if isinstance(truth, date):
            short = f"{truth.day} {truth:%B}"
            forms = short, f"{short} {truth.year}", f"{truth:%A} {short}", f"{truth.day} {truth:%b}"
            return str(self) in forms
        if truth is None or str(self) in ("", "–"):
            return truth is None and str(self) in ("", "–")
        return self.is_near(truth, 1e-6)

    def __ne__(self, truth):
        return not self == truth

    def is_near(self, truth, slack):
        if (certain := {"Yes": 1, "100%": 1, "No": 0, "0%": 0}.get(str(self))) is not None:
            return truth == certain
        if self.endswith("%"):
            return 0 < truth < 1 and abs(self.value / 100 - truth) <= slack + (
                0.01 if self[0] in "<>uo" else 0.005
            )
        decimals = len(self.split()[0].partition(".")[2])
        return abs(self.value - truth) <= slack + (0.5 / 10**decimals if decimals else 0)

    @property
    def value(self):
        if (word := self.split()[0].lower()) in _SPELLED:
            return _SPELLED.index(word)
        return float(re.search(r"-?[\d.]+", self.replace("−", "-").replace(",", ""))[0])


class Names(NamedTuple):
    """Such as "A and B", "A, B and 3 more" or "Five teams"."""

    named: list[str]
    total: int

    @classmethod
    def of(cls, text):
        if re.fullmatch(r"\w+ (teams|players)", text):
            return cls([], Shown(text).value)
        named = re.split(", | and ", text)
        more = Shown(named.pop()).value if named[-1].endswith(" more") else 0
        assert len({*named}) == len(named), "someone is named twice"
        return cls(named, len(named) + more)

    @property
    def one(self):
        assert self.total == 1
        return self.named[0]

    def are(self, truth):
        return {*self.named} <= {*truth} and self.total == len(truth)


def _any_of(words):
    return f"(?:{'|'.join(map(re.escape, words))})"


def _listed(one):
    return rf"{one}(?:(?:, {one})* and (?:{one}|\d+ more))?"


def _counted(singular, plural):
    return rf"(?:(?:[Oo]ne|1) {singular}|(?!(?:[Oo]ne|1) ){_NUMBER} {plural})"


_FIRST, _LAST = (_any_of({name.split()[at] for name in PLAYERS}) for at in (0, 1))
_ONE = rf"(?:{_any_of(TEAMS)}|{_FIRST} {_LAST})"
_SIDE = rf"{_ONE}(?:/{_ONE})?"
_NUMBER = rf"(?:(?i:{_any_of(_SPELLED)})|[-−+]?\d+(?:,\d\d\d)*(?:\.\d+)?)"
_ENTRANTS = _counted("(?:team|player)", "(?:teams|players)")
_OTHER_AIMS = (
    r"(?:be|is|are|being) (?:relegated|promoted)|win(?:s|ning)? (?:the playoffs|their group)"
    r"|reach(?:es|ing)? the (?:playoffs|semi-finals|final)(?: of the playoffs)?"
    r"|finish(?:es|ing)? (?:with the best record overall|in the [\w ]+ places?(?: \([\w ]+\))?)"
)
_TYPES = {
    "team": _SIDE,
    "names": _listed(_SIDE),
    "who": f"{_listed(_SIDE)}|{_ENTRANTS}",
    "pairs": _listed(f"{_SIDE} v {_SIDE}"),
    "competition": _any_of(COMPETITIONS),
    "part": _any_of(GROUPS),
    "season": r"20\d\d(?:-\d\d)?",
    "date": r"(?:[A-Z][a-z]+day )?\d\d? [A-Z][a-z]+(?: 20\d\d)?",
    "number": _NUMBER,
    "points": _counted("(?:point|win)", "(?:points|wins)"),
    "matches": _counted("match", "matches"),
    "places": _counted("place", "places"),
    "entrants": _ENTRANTS,
    "unit": "[Pp]oints|[Ww]ins",
    "place": r"(?:\d*1\dth|\d*(?<!1)(?:1st|2nd|3rd|[04-9]th))",
    "chance": r"(?:[<>]|over |under )?\d+%",
    "score": r"(?:[io]n a (?:shoot-out|tie-break) after )?\d+–\d+(?: on aggregate)?|in a shoot-out",
    "record": r"\d+(?:–\d+)+",
    "feat": _OTHER_AIMS,
    "aim": rf"{_OTHER_AIMS}|win(?:ning)? the title|finish(?:ing)? top of the table",
    "text": ".+",
}
_NOTATION = re.compile(r"\{(\w+)(?::([^}]+))?\}|<(\w+)>|\\(.)|(team)|(.)")
_BRACKETS = {"[": "(?:", "]": ")?", "(": "(?:", ")": ")", "|": "|"}


class Pattern:
    def __init__(self, written: str, check: Callable | None):
        self.written, self.check, self.types, self.verbs = written, check, {}, {}
        self.regex = re.compile(_NOTATION.sub(self._translated, written))
        PATTERNS.append(self)

    def _translated(self, token):
        field, kind, verb, escaped, noun, letter = token.groups()
        if field:
            self.types[field] = kind = kind or field
            return f"(?P<{field}>{_TYPES.get(kind, kind)})"
        if verb:
            forms = "are" if verb == "be" else verb, _SINGULAR.get(verb, f"{verb}s")
            self.verbs[name := f"verb{len(self.verbs)}"] = forms
            return f"(?P<{name}>{'|'.join(forms)})"
        if noun:
            return "(?:team|player)"
        return _BRACKETS.get(letter) or re.escape(escaped or letter)

    def verify(self, found, facts):
        fields = {name: self._value(name, found[name]) for name in self.types}
        subject = fields.get("who") or Names([fields.get("team") or ""], 1)
        is_one = facts.noun == "player" and subject.total == 1 and "/" not in subject.one
        for name, forms in self.verbs.items():
            assert found[name] in (None, forms[is_one]), "the verb does not agree"
        if unit := fields.get("unit"):
            assert facts.counts_in(unit), f"the table does not count {unit}"
        if competition := fields.get("competition"):
            assert competition in facts.league.competitions
        if self.check:
            self.check(facts, **fields)

    def _value(self, name, text):
        is_list = self.types[name] in ("names", "who", "pairs")
        return text and (Names.of(text) if is_list else Shown(text))


PATTERNS: list[Pattern] = []


def claim(*patterns):
    """Registers a checker, which asserts all that those sentences say."""

    def register(check):
        for written in patterns:
            Pattern(written, check)
        return check

    return register


def claims(tests):
    """Registers patterns that each have a test of one expression."""

    def asserting(test):
        def check(at, **fields):
            assert test(at, **fields), "it is not so"

        return check

    for written, test in tests.items():
        Pattern(written, asserting(test))


def fixed(lines):
    """Registers text that says nothing about the data, one pattern to a line."""
    for written in lines.strip().splitlines():
        Pattern(written.strip(), None)


@cache
def matching(sentence):
    found = ((each, each.regex.fullmatch(sentence.removesuffix("."))) for each in PATTERNS)
    return [(pattern, fields) for pattern, fields in found if fields]
