"""A small table file as text cells, for inputs other than results."""

from dataclasses import dataclass

from sportsrank.importing import limits
from sportsrank.importing.tables.decoding import refuse_doubtful_letters
from sportsrank.importing.tables.grids import read_content, read_grids
from sportsrank.importing.tables.sources import Source, source_name


@dataclass(frozen=True)
class Cells:
    name: str
    rows: list[list[str]]
    """Trimmed, of one width, and without the rows and the last columns that are blank."""
    numbers: list[int]
    """Each row's number in the file."""

    def place(self, index: int) -> str:
        """Where ``rows[index]`` is, as a message says it."""
        return f"{self.name}, row {self.numbers[index]}"


def read_cells(source: Source) -> Cells:
    """Read any source that results can come from. Of a workbook, read the first sheet."""
    grid = read_grids(read_content(source), source_name(source))[0]
    rows, numbers = [], []
    for number, row in enumerate(grid.rows, grid.first_row):
        limits.check_limit(grid.name, number - 1, limits.ROWS, "rows")
        if cells := grid.trimmed(row):
            rows.append(cells)
            numbers.append(number)
    texts = (cell for row in rows for cell in row)
    refuse_doubtful_letters(grid.name, texts, grid.encodings, has_option=False)
    width = max(map(len, rows), default=0)
    return Cells(grid.name, [row + [""] * (width - len(row)) for row in rows], numbers)
