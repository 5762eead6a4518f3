"""Shorthand for the tests of reading."""

import io
import math
import re
import shlex
import textwrap

import pytest
from openpyxl import Workbook

from sportsrank import SportsrankError
from sportsrank.importing.source_reader import read_source
from sportsrank.results.codes import DecidedBy, Stage, Status
from sportsrank.results.history import LABELS
from sportsrank.settings.configuration import Configuration


def read(content, sport="generic", **options):
    if isinstance(content, str) and not content.startswith("http"):
        content = textwrap.dedent(content).lstrip("\n").encode()
    source = io.BytesIO(content) if isinstance(content, bytes) else content
    return read_source(source, configuration=Configuration(sport), **options)


def lines(history):
    """Each match in words, in the order of the file, with only what is out of the ordinary."""
    described = []
    for at in history.id.argsort(kind="stable"):
        home, away = history.teams[history.home[at]], history.teams[history.away[at]]
        scores, outcome = (history.home_score[at], history.away_score[at]), history.outcome[at]
        parts = [home, "v" if math.isnan(scores[0]) else "{:g}-{:g}".format(*scores), away]
        by_score = 0.5 + (int(scores[0] > scores[1]) - int(scores[0] < scores[1])) / 2
        if not math.isnan(outcome) and (math.isnan(scores[0]) or outcome != by_score):
            parts.append({1: f"won:{home}", 0: f"won:{away}", 0.5: "drawn"}[outcome])
        if history.status[at] > Status.PLAYED:
            parts.append(Status(history.status[at]).word)
        if history.decided_by[at]:
            parts.append(DecidedBy(history.decided_by[at]).word)
        parts += ["neutral"] * int(history.neutral[at])
        parts += ["playoff"] * int(history.stage[at] == Stage.PLAYOFF)
        described.append(" ".join(parts))
    return described


def matches(content, sport="generic", **options):
    return lines(read(content, sport, **options).history)


def refusal(content, sport="generic", **options):
    with pytest.raises(SportsrankError) as error:
        read(content, sport, **options)
    return str(error.value)


def labels(history, name):
    """Each match's competition, group, round or ground, in the order of the file."""
    texts = getattr(history, LABELS[name])
    return [texts[code] for code in getattr(history, name)[history.id.argsort(kind="stable")]]


def advised(message):
    """Each run of options in an error, split as a shell would and turned into keywords."""
    value = r"""(?:'[^']*'(?:"'"'[^']*')*|[^\s']*[^\s',.])"""
    choices = []
    for run in re.findall(rf"(?:--(?:column|encoding|date-format) {value} ?)+", message):
        words, options = shlex.split(run), {}
        for option, typed in zip(words[::2], words[1::2], strict=True):
            if option == "--column":
                options.setdefault("columns", {}).update([typed.split("=", 1)])
            else:
                options[option[2:].replace("-", "_")] = typed
        choices.append(options)
    return choices


def answers(content, sport="generic", **options):
    """The reading under each piece of advice that the refusal gives."""
    return [
        read(content, sport, **options | each)
        for each in advised(refusal(content, sport, **options))
    ]


def workbook(**sheets):
    """The bytes of a workbook, from the lines of comma-separated text of each sheet."""
    book = Workbook()
    for title, text in sheets.items():
        sheet = book.create_sheet(title)
        for line in text.splitlines():
            sheet.append(line.split(","))
    book.save(stream := io.BytesIO())
    return stream.getvalue()
