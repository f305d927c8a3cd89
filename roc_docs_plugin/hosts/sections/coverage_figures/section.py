"""The validation page's table of how often each default interval covers and each test rejects.

`python tasks.py coverage` simulates the figures, and writes them to `FOLDER`.
"""

from collections import defaultdict
from pathlib import Path
from statistics import fmean
from typing import Literal

from msgspec import Struct, json

from roc_docs_plugin.config.changes import changes_of
from roc_docs_plugin.config.methods import working_methods
from roc_docs_plugin.config.templates import render

FOLDER = Path(__file__).parent
LEAST_COVERAGE, LARGEST_SIZE = 0.92, 0.07


class CoverageCell(Struct, frozen=True):
    """How one default interval or test fared in the simulated studies of one design.

    Attributes:
        given: The number of repeats in which the interval or the p-value was defined.
        hits: How many of those intervals covered the truth, or tests rejected at 5%.
        first: The limits or p-values of the first repeats, which the tests compute again.
    """

    default: str
    design: str
    kind: Literal["interval", "test"]
    repeats: int
    given: int
    hits: int
    first: list[list[float]]

    @property
    def share(self) -> float:
        return self.hits / self.given

    @property
    def meets_goal(self) -> bool:
        return self.share <= LARGEST_SIZE if self.kind == "test" else self.share >= LEAST_COVERAGE


class CoverageFigures(Struct, frozen=True):
    """The figures of one file of designs, with the revision of the method that gave them."""

    method: str
    revision: int
    cells: list[CoverageCell]

    @property
    def is_current(self) -> bool:
        return self.revision == len(changes_of(self.method))


def read_figures(file: Path) -> CoverageFigures:
    return json.decode(file.read_bytes(), type=CoverageFigures)


def markdown() -> str:
    """Write the section, without the figures of a method that has changed since."""
    recorded = [read_figures(file) for file in sorted(FOLDER.glob("*.json"))]
    defaults = defaultdict(list)
    for method in working_methods():
        for figures in recorded:
            for cell in figures.cells if figures.method == method and figures.is_current else ():
                defaults[method, cell.default].append(cell)
    return render(
        "markdown/coverage.md.jinja",
        defaults=defaults,
        cells=[cell for cells in defaults.values() for cell in cells],
        stale=sorted({figures.method for figures in recorded if not figures.is_current}),
        least=LEAST_COVERAGE,
        largest=LARGEST_SIZE,
        mean=fmean,
    )
