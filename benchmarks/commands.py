"""`roc-docs run` on each kind of file, against R and pandas. Starting up and reading count."""

import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import pyreadstat
import xlwt

from benchmarks.statistics import study
from benchmarks.timing import PEER_COLUMNS, against_peers, cli, command, has_r, heading, race

# The R package and function that read each kind of file, and pandas' call.
READERS = {
    "csv": ("utils", "read.csv", "read_csv(file)"),
    "xlsx": ("readxl", "read_excel", "read_excel(file, engine='calamine')"),
    "xls": ("readxl", "read_excel", "read_excel(file, engine='calamine')"),
    "sav": ("haven", "read_sav", "read_spss(file)"),
    "dta": ("haven", "read_dta", "read_stata(file)"),
}
FILES = [
    ("CSV", "csv", 240, 3),
    ("CSV", "csv", 10**6, 3),
    ("Excel xlsx", "xlsx", 240, 12),
    ("Excel xlsx", "xlsx", 50_000, 12),
    ("Excel xls", "xls", 50_000, 12),
    ("SPSS", "sav", 50_000, 12),
    ("Stata", "dta", 50_000, 12),
]


def study_frame(seed: int, rows: int, columns: int = 12) -> pd.DataFrame:
    """An outcome and two scores; then an id, a site and further measurements."""
    random, data = np.random.default_rng(seed + 1), study(seed, rows)
    frame = pd.DataFrame(data).astype({"outcome": int})
    if columns > len(data):
        frame.insert(0, "id", [f"P{number}" for number in range(rows)])
        frame["site"] = random.choice(["Leeds", "York", "Hull"], rows)
    while len(frame.columns) < columns:
        frame[f"x{len(frame.columns)}"] = random.normal(size=rows).round(3)
    return frame


def save(frame: pd.DataFrame, file: Path) -> None:
    if file.suffix == ".csv":
        frame.to_csv(file, index=False)
    elif file.suffix == ".xlsx":
        frame.to_excel(file, index=False)
    elif file.suffix == ".sav":
        pyreadstat.write_sav(frame, file)
    elif file.suffix == ".dta":
        pyreadstat.write_dta(frame, file)
    else:
        sheet = (book := xlwt.Workbook()).add_sheet("data")
        for row, cells in enumerate([frame.columns, *frame.itertuples(index=False)]):
            for column, cell in enumerate(cells):
                sheet.write(row, column, cell)
        book.save(file)


def timed(file: Path) -> dict[str, float]:
    package, in_r, in_pandas = READERS[file.suffix[1:]]
    (file.parent / "block.yml").write_text(f"{{data: {file.name}, outcome: outcome, score: a}}")
    runners = {"ours": partial(cli, "run", "block.yml", folder=file.parent)}
    if has_r("pROC", package):
        code = f"d <- {package}::{in_r}('{file.name}'); pROC::ci.auc(pROC::roc(d$outcome, d$a))"
        runners["R"] = partial(command, "Rscript", "-e", code, folder=file.parent)
    code = (
        f"import pandas, sklearn.metrics as m; file = '{file.name}'; d = pandas.{in_pandas}; "
        "m.roc_auc_score(d.outcome, d.a)"
    )
    runners["pandas"] = partial(command, sys.executable, "-c", code, folder=file.parent)
    return race(runners, 7)


def main(seed: int) -> None:
    heading("A command on a file", ["File", *PEER_COLUMNS])
    for kind, suffix, rows, columns in FILES:
        with TemporaryDirectory() as folder:
            save(study_frame(seed, rows, columns), file := Path(folder, f"data.{suffix}"))
            times = timed(file)
        against_peers(f"{kind}, {rows:,} rows × {columns} columns", times.pop("ours"), times)
