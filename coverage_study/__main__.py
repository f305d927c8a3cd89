"""Simulate the coverage of the default intervals, and store it for the validation page."""

import time
from argparse import ArgumentParser

from msgspec import json

from coverage_study.running import NAMES, design_file, is_reproduced, simulate
from roc_docs_plugin.config.changes import changes_of
from roc_docs_plugin.hosts.sections.coverage_figures.section import (
    FOLDER,
    CoverageFigures,
    read_figures,
)


def study(name: str, only_changed: bool) -> None:
    """Simulate one file's designs, print their figures and store them."""
    module, file = design_file(name), FOLDER / f"{name}.json"
    recorded = read_figures(file).cells if only_changed and file.exists() else []
    cells = []
    for design in module.DESIGNS:
        started = time.process_time()
        own = [cell for cell in recorded if cell.design == design.words]
        if not own or not is_reproduced(design, own):
            own = simulate(design, design.repeats)
        print(f"{name}: {design.words} ({time.process_time() - started:.1f} s)")
        for cell in own:
            mark = "" if cell.meets_goal else "  MISSES THE GOAL"
            print(f"  {cell.share:6.1%} of {cell.given:5}  {cell.default}{mark}", flush=True)
        cells += own
    figures = CoverageFigures(module.METHOD, len(changes_of(module.METHOD)), cells)
    FOLDER.mkdir(exist_ok=True)
    # A line for each cell, so that a change to the figures can be read.
    file.write_bytes(json.encode(figures).replace(b'{"default"', b'\n{"default"') + b"\n")


parser = ArgumentParser(prog="python tasks.py coverage", description=__doc__)
parser.add_argument("names", nargs="*", help=f"some of {', '.join(NAMES)}; default all")
parser.add_argument(
    "--changed",
    action="store_true",
    help="keep the figures of each design whose first repeats come out as they were recorded",
)
arguments = parser.parse_args()
if unknown := set(arguments.names) - set(NAMES):
    parser.error(f"there are no designs named {', '.join(sorted(unknown))}")
for each in arguments.names or NAMES:
    study(each, arguments.changed)
