"""Writes a report's files, and describes them to the caller."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

from sportsrank.reports.charts.chart import Chart
from sportsrank.reports.output.folder import INDEX as INDEX
from sportsrank.reports.output.folder import write_files
from sportsrank.reports.stories.grammar import Bulletin
from sportsrank.results.export import encode
from sportsrank.results.table import Table

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class LazyFigures(Mapping[str, "Figure"]):
    """Makes a chart's figure when it is first asked for, since a site has hundreds."""

    def __init__(self, charts: Mapping[str, "Chart | Figure"]) -> None:
        self._charts = dict(charts)

    def __getitem__(self, name: str) -> "Figure":
        from sportsrank.reports.charts.figures import as_figure

        found = self._charts[name]
        figure = self._charts[name] = as_figure(found) if isinstance(found, Chart) else found
        return figure

    def __contains__(self, name: object) -> bool:
        return name in self._charts

    def __iter__(self) -> Iterator[str]:
        return iter(self._charts)

    def __len__(self) -> int:
        return len(self._charts)

    def __repr__(self) -> str:
        return f"<Figures {list(self)}>"


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    path: Path
    """The front page."""
    files: tuple[Path, ...]
    headlines: tuple[str, ...]
    figures: Mapping[str, "Figure"]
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
        bulletin: Bulletin,
        figures: Mapping[str, "Chart | Figure"],
        notes: Sequence[str] = (),
    ) -> Self:
        write_files(out, kind, files, subject)
        paths = tuple(Path(out) / name for name in files)
        told = bulletin.headline, bulletin.standfirst, *bulletin.stories.values()
        headlines = tuple(filter(None, told))
        return cls(Path(out) / INDEX, paths, headlines, LazyFigures(figures), tuple(notes))

    def __repr__(self) -> str:
        return f"<Report at {self.path}: {self.headlines[0]}>"


def csv_text(table: Table) -> str:
    return encode(table, ".csv").decode()
