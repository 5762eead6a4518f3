"""Writes a report's files, and describes them to the caller."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from sportsrank.reports.charts.style import Chart
from sportsrank.reports.output.folder import INDEX as INDEX
from sportsrank.reports.output.folder import write_files
from sportsrank.results.export import write_csv
from sportsrank.results.table import Table


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    path: Path
    """The front page."""
    files: tuple[Path, ...]
    headlines: tuple[str, ...]
    figures: Mapping[str, Chart]
    """Its charts by name, as matplotlib figures."""
    notes: tuple[str, ...]
    """What was left out, and how to get it."""

    @classmethod
    def write(
        cls,
        out: str | Path,
        kind: str,
        subject: str,
        files: Mapping[str, str | bytes],
        headline: str,
        stories: Mapping[str, str],
        figures: Mapping[str, Chart],
        notes: Sequence[str] = (),
    ) -> Self:
        write_files(out, kind, files, subject)
        paths = tuple(Path(out) / name for name in files)
        headlines = (headline, *filter(None, stories.values()))
        return cls(Path(out) / INDEX, paths, headlines, figures, tuple(notes))

    def __repr__(self) -> str:
        return f"<Report at {self.path}: {self.headlines[0]}>"


def csv_text(table: Table) -> str:
    stream = io.StringIO()
    write_csv(table, stream)
    return stream.getvalue()
