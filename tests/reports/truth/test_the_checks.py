"""The audit notices each way of spoiling a true page."""

import re

import pytest

from sportsrank import report_weekly
from tests.reports.truth import audit
from tests.reports.truth.generator import generate

# In this league's week, Fir win the title, Rose & Crown are relegated and Oak win a cup.
_SEED = 99
_SPOILS = {
    "nothing": ("<h1", "<h1"),
    "the wrong champion": (r"(<h1[^>]*>)Fir", r"\1Oak"),
    "the wrong points": (r"(standfirst.+?)18 points", r"\g<1>19 points"),
    "the wrong score": ("5–0", "4–0"),
    "the wrong date": ("since 14 December 2025", "since 15 December 2025"),
    "a verb that does not agree": (r"(<h1[^>]*>Fir win)", r"\1s"),
    "a sentence that nobody checks": ("</main>", "<p>Fir are unbeaten.</p></main>"),
    "a relegation that is not told": (r"Rose &amp; Crown are relegated[^.]*\.", ""),
    "a wrong cell": (">18</td>", ">17</td>"),
    "a result that is left out": (r'(?s)<li class="match">.*?</li>', ""),
    "a wrong line in a chart": (r'(aria-label="Rating[^:]*: )[^ ]+', r"\1+9.99"),
}


@pytest.mark.parametrize("spoil", _SPOILS)
def test_a_spoilt_page_is_noticed(spoil, tmp_path, monkeypatch):
    def spoilt(*arguments, **options):
        report = report_weekly(*arguments, **options)
        page, changes = re.subn(*_SPOILS[spoil], report.path.read_text(encoding="utf-8"), count=1)
        report.path.write_text(page, encoding="utf-8")
        made.append(changes)
        return report

    monkeypatch.setattr(audit, "report_weekly", spoilt)
    made, found = [], audit.Audit()
    found.league(generate(_SEED)._replace(top=None, has_site=False), tmp_path)
    assert made == [1], "the page no longer has the words that were to be spoilt"
    assert bool(found.faults) == (spoil != "nothing"), found.faults
