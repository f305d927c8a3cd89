"""Run the designs, and count their verdicts."""

import math
import pkgutil
from collections import defaultdict
from importlib import import_module
from types import ModuleType
from zlib import crc32

from numpy.random import default_rng

from coverage_study import Design, Verdict, designs
from roc_docs_plugin.hosts.sections.coverage_figures.section import CoverageCell

NAMES = [module.name for module in pkgutil.iter_modules(designs.__path__)]
FIRST_REPEATS = 3


def design_file(name: str) -> ModuleType:
    return import_module(f"{designs.__name__}.{name}")


def simulate(design: Design, repeats: int) -> list[CoverageCell]:
    """Run a design's first repeats. Each has a seed of its own."""
    verdicts: dict[str, list[Verdict]] = defaultdict(list)
    for repeat in range(repeats):
        rng = default_rng([crc32(design.words.encode()), repeat])
        for default, verdict in design.study(rng).items():
            verdicts[default].append(verdict)
    return [
        CoverageCell(
            default=default,
            design=design.words,
            kind=own[0].kind,
            repeats=len(own),
            given=sum(bool(verdict.numbers) for verdict in own),
            hits=sum(verdict.is_hit for verdict in own),
            first=[_rounded(verdict.numbers) for verdict in own[:FIRST_REPEATS]],
        )
        for default, own in verdicts.items()
    ]


def is_reproduced(design: Design, recorded: list[CoverageCell]) -> bool:
    """Tell whether the engine still gives what the design's first repeats recorded."""
    before = {cell.default: cell.first for cell in recorded if cell.repeats == design.repeats}
    today = {cell.default: cell.first for cell in simulate(design, FIRST_REPEATS)}
    return before.keys() == today.keys() and all(
        len(old) == len(new) and all(map(_is_close, old, new))
        for default in today
        for old, new in zip(before[default], today[default], strict=True)
    )


def _rounded(numbers: list[float]) -> list[float]:
    # JSON has no infinity.
    return [float(f"{max(-1e300, min(number, 1e300)):.7g}") for number in numbers]


def _is_close(old: float, new: float) -> bool:
    return math.isclose(old, new, rel_tol=1e-5, abs_tol=1e-9)
