import pytest


@pytest.fixture(autouse=True)
def _no_picture(monkeypatch):
    """The card is read from its figure, and drawing it would double the time."""
    monkeypatch.setattr("sportsrank.reports.weekly.report.png", lambda *_: b"")
