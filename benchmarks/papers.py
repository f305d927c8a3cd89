"""A paper on a private SPSS file, from its first build to Word."""

import shutil
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.builds import Shape, build, build_cold, write_site
from benchmarks.commands import save, study_frame
from benchmarks.timing import cli, duration, heading, race, row

SIZES = (240, 50_000)
ROWS = "data: study.sav\noutcome: outcome"
BLOCKS = [
    f"id: people\nmethod: describe\n{ROWS}\ncolumns: [site, a, b]",
    f"id: markers\n{ROWS}\nscore: [a, b]",
    f"id: marker\n{ROWS}\nscore: a\nsubgroups: [site]\nbands: [0, 1]",
    f"id: fit\nmethod: model\n{ROWS}\npredictors: [site, b]\nadded: [a]\nresamples: 200",
    "id: both\nmethod: panels\npanels: [markers.curve, marker.forest]",
]
PAGE = "# A paper\n\nThe AUC is `roc:marker.auc`.\n\n" + "".join(
    f"```roc-run\n{block}\n```\n\n" for block in BLOCKS
)


def timed(rows: int, seed: int, folder: Path) -> dict[str, float]:
    site = write_site(folder, "roc-docs", "", Shape(pages=1), seed)
    (site / "docs/index.md").write_text(PAGE)
    save(study_frame(seed, rows), site / "study.sav")
    steps = {
        "Cold build": partial(build_cold, site),
        "Warm build": partial(build, site),
        "`lock`": partial(cli, "lock", folder=site),
    }
    if shutil.which("pandoc"):
        steps["`export` to Word"] = partial(cli, "export", "index.md", "-o", "a.docx", folder=site)
    times = race(steps, 3)
    (site / "study.sav").unlink()
    return times | race({"Cold build without the data": partial(build_cold, site)}, 3)


def main(seed: int) -> None:
    heading("A paper on a private file", ["Step", *(f"{rows:,} rows" for rows in SIZES)])
    with TemporaryDirectory() as folder:
        columns = [timed(rows, seed, Path(folder, str(rows))) for rows in SIZES]
    for step in columns[0]:
        row(step, *(duration(times[step]) for times in columns))
