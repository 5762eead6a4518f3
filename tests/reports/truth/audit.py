"""Writes a league's reports, and checks each part of each page."""

import re
import traceback
from collections import Counter
from contextlib import contextmanager
from itertools import product
from pathlib import Path

from sportsrank import Ranker, report_season, report_weekly
from tests.reports.truth import graphics, pages
from tests.reports.truth.claims import frame, matches, standings, strength, titles  # noqa: F401
from tests.reports.truth.facts import Commands, Facts, season_facts, weekly_facts
from tests.reports.truth.figures import TABLES
from tests.reports.truth.league import WEEK
from tests.reports.truth.lists import LISTS, check_all_listed
from tests.reports.truth.patterns import PATTERNS, matching

_JARGON = re.compile(
    r"(?i)\b(tiers?|true rank|bands?|p-values?|log-\w+|krc|elo|state-space|kernel|config|nan)\b"
    r"|\w_\w|--\w|`|\d{4}-\d\d-\d\d"
)
_BIG_NEWS = ("relegation", "promotion", "promoted")


class Audit:
    def __init__(self):
        self.faults, self.reached, self.counts = [], set(), Counter()
        self._where = ""

    @property
    def unreached(self):
        checks = [*(pattern.written for pattern in PATTERNS), *TABLES, *LISTS]
        return [check for check in checks if check not in self.reached]

    def league(self, case, folder):
        self.counts["leagues"] += 1
        self._where = f"seed {case.seed} ({case.shape})"
        with self._noting("the reports"):
            history = case.league.history()
            commands, ranker = Commands(case.league, history), Ranker(history)
            options = {"competition": case.competition, "as_of": case.as_of}
            for report, check in [(report_weekly, self._weekly), (report_season, self._site)][
                : 1 + case.has_site
            ]:
                out = folder / report.__name__
                check(case, commands, report(ranker, out, top=case.top, **options))
                if case.top:
                    report(ranker, whole := folder / f"{out.name}_whole", **options)
                    self._compare_leads(out, whole)

    def _compare_leads(self, cut, whole):
        for path in [cut / "index.html", *cut.glob("weeks/*")]:
            with self._noting(f"the stories of {path.name} with --top"):
                assert pages.lead(path) == pages.lead(whole / path.relative_to(cut))

    def _weekly(self, case, commands, report):
        at, out = weekly_facts(case, commands), report.path.parent
        self._page(at, report.path)
        if (out / "ranking.md").exists():
            self._page(weekly_facts(case, commands), out / "ranking.md")
            with self._noting("the card"):
                headline = graphics.card(at, report.figures["card"])
                self._sentence(at, pages.Part("sentence", headline, ""))
            with self._noting("the CSV"):
                graphics.spreadsheet(at, out / "ranking.csv")

    def _site(self, case, commands, report):
        front, told, out = season_facts(case, commands), Counter(), report.path.parent
        for day in front.weeks if front.kind == "front" else ():
            since = front.since if day == front.day else day - WEEK
            at, path = (
                Facts(front.case, front.commands, "week", front.season, day, since),
                out / f"weeks/{day}.html",
            )
            self._page(at, path)
            front.headlines[day] = pages.lead(path)[0]
            told.update({news for news in at.told if news[0] != "table"})
        with self._noting("the archive"):
            assert max(told.values(), default=1) == 1, f"{told.most_common(1)} is told again"
            for table in front.tables if front.weeks and front.kind == "front" else ():
                assert all(told[news] for news in _sealed(front, table)), "it is never told"
        self._page(front, out / "index.html")
        for path in sorted(out.glob("teams/*"))[:: 12 if len(front.ranks) > 12 else 1]:
            front.kind, front.team = "team", pages.lead(path)[0]
            self._page(front, path)

    def _page(self, at, path):
        self.counts["pages"] += 1
        self._where = f"seed {at.case.seed} ({at.case.shape}), {path.parent.name}/{path.name}"
        is_html = path.suffix == ".html"
        parts = pages.html_parts(path) if is_html else pages.markdown_parts(path)
        for part, table in product(parts if path.parent.name == "weeks" else (), at.tables):
            runs = part.kind == "sentence" and re.search(
                r"playing out .* ([\d,]+) times", part.content
            )
            if runs and table.competition in part.heading:
                at.commands.stated_runs[at.day, table.competition] = int(runs[1].replace(",", ""))
        for part in parts:
            named = (table for table in at.tables if table.competition in part.heading)
            at.table = next(named, next(iter(at.tables), None))
            if part.kind == "sentence":
                with self._noting(repr(part.content)):
                    self._sentence(at, part)
            elif part.kind == "chart":
                with self._noting("a chart"):
                    self.counts["charts"] += 1
                    graphics.chart(at, part.content)
            elif part.kind == "table":
                with self._noting(f"the table {part.content.label!r}"):
                    self._table(at, part.content)
            else:
                with self._noting(f"the list of {part.kind}"):
                    self.reached.add(part.kind)
                    self.counts["lists"] += 1
                    LISTS[part.kind](at, part.content)
        if at.kind == "week" and at.since:
            with self._noting("what is left out"):
                _check_big_news(at)
                if is_html:
                    check_all_listed(at)

    def _sentence(self, at, part):
        at.sentence = sentence = part.content
        found = matching(sentence)
        assert len(found) == 1, f"it fits the patterns {[each.written for each, _ in found]}"
        ((pattern, fields),) = found
        self.reached.add(pattern.written)
        self.counts["claims" if pattern.check else "fixed sentences"] += 1
        pattern.verify(fields, at)
        assert not (part.is_for_fans and _JARGON.search(sentence)), "it has jargon"
        other = "player" if at.noun == "team" else "team"
        assert not re.search(rf"(?i)(?<!change of )\b{other}s?\b", sentence), f"it says {other}"

    def _table(self, at, grid):
        (label,) = (label for label in TABLES if re.fullmatch(label, grid.label))
        self.reached.add(label)
        self.counts["cells"] += sum(bool(cell) for row in grid.rows for cell in row.values())
        TABLES[label](at, grid)

    @contextmanager
    def _noting(self, what):
        """A fault is noted with the line that found it, and the audit goes on."""
        try:
            yield
        except Exception as error:
            line = traceback.extract_tb(error.__traceback__)[-1]
            place = f"{Path(line.filename).name}:{line.lineno}"
            self.faults.append(f"{self._where}: {what}: {error!r} at {place}")


def _sealed(at, table):
    """The title, and each promotion and relegation, that is certain, with its team."""
    prizes = {*_BIG_NEWS}
    if table.rounds or not (at.league.playoffs or at.league.sport.by_percentage):
        prizes.add(table.title)
    chances = {prize: at.chances(table, prize) for prize in prizes & {*table.prizes}}
    sure = {(prize, team) for prize, own in chances.items() for team in own if own[team] == 1}
    # A champion's promotion goes without saying.
    return {(prize, t) for prize, t in sure if prize == table.title or (table.title, t) not in sure}


def _check_big_news(at):
    """Each table is there, and what was sealed this week is told."""
    for table in at.tables:
        assert ("table", table.competition) in at.told or not table.results, "a table is missing"
        untold = _sealed(at, table) - _sealed(at.before, at.earlier(table)) - {*at.told}
        assert not untold, f"{untold} is not told"
