"""How every method grows with its rows."""

import json
import tracemalloc
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pyarrow
import pyarrow.csv

import roc_engine
from benchmarks import builds
from benchmarks.statistics import study
from benchmarks.timing import cli, duration, heading, race, row, seconds
from data.simulate_studies import studies
from roc_docs_plugin.render.views import view_of

SIZES = (240, 10**4, 10**6)
# At 10⁶ rows the default would take minutes for the whole table. Time is linear in this.
RESAMPLES = 200

ONE = {"outcome": "outcome", "score": "a"}
TWO = {"outcome": "outcome", "score": ["a", "b"]}
RISK = {"outcome": "outcome", "score": "risk"}
READINGS = {"reader": "reader", "modality": "modality", "subject": "subject"}
READ = {"outcome": "outcome", "test": "reading"}
SAMPLED = {"sampling_weight": "w", "strata": "site"}
CENSORED = {"time": "time", "horizon": 0.5}
DRAWN = {"resamples": RESAMPLES}
ANALYSES: dict[str, tuple[str, dict[str, Any]]] = {
    "roc": ("roc", ONE),
    "two scores": ("roc", TWO),
    "by group": ("roc", ONE | {"group": "site"}),
    "bootstrap interval": ("roc", ONE | DRAWN | {"interval": "bootstrap"}),
    "band": ("roc", ONE | DRAWN | {"band": True}),
    "partial": ("roc", ONE | DRAWN | {"partial": {"specificity": [0.8, 1]}}),
    "optimism": ("roc", ONE | DRAWN | {"optimism": True}),
    "smooth": ("roc", ONE | DRAWN | {"smooth": True}),
    "permutation": ("roc", TWO | DRAWN | {"permutation": True}),
    "cluster": ("roc", ONE | DRAWN | {"cluster": "patient"}),
    "accuracy": ("accuracy", {"outcome": "outcome", "test": "test"}),
    "precision-recall": ("precision-recall", ONE | DRAWN),
    "calibration": ("calibration", RISK),
    "decision-curve": ("decision-curve", RISK),
    "multiclass": ("multiclass", DRAWN | {"outcome": "stage", "score": "a", "classes": [0, 1, 2]}),
    "subgroups": ("roc", ONE | {"subgroups": ["site", "modality"]}),
    "folds": ("roc", ONE | {"folds": "fold"}),
    "bands": ("roc", ONE | {"bands": [0, 1]}),
    "smooth, by likelihood": ("roc", ONE | {"smooth": "maximum-likelihood"}),
    "describe": ("describe", {"outcome": "outcome", "columns": ["a", "b", "modality"]}),
    "model": ("model", DRAWN | {"outcome": "outcome", "predictors": ["a", "b", "modality"]}),
    "time-dependent": ("time-dependent", ONE | {"time": "time", "horizons": [0.5, 1]}),
    "readers": ("readers", READINGS | {"outcome": "truth", "score": "a"}),
    "define": ("roc", ONE | {"define": {"ratio": "exp(a) / (1 + exp(b))"}, "score": "ratio"}),
    "indeterminate": ("accuracy", READ | {"indeterminate": "unclear", "test_positive": "yes"}),
    "partial verification": ("roc", ONE | {"outcome": "verified", "verification": "partial"}),
    "sampling weights": ("roc", TWO | SAMPLED),
    "weighted calibration": ("calibration", RISK | SAMPLED),
    "adjust": ("roc", ONE | DRAWN | {"adjust": ["b", "modality"]}),
    "simultaneous band": ("roc", ONE | DRAWN | {"band": "simultaneous"}),
    "spline": ("model", DRAWN | {"outcome": "outcome", "predictors": ["spline(a)", "modality"]}),
    "Firth": ("model", DRAWN | {"outcome": "outcome", "predictors": ["a"], "penalty": "firth"}),
    "imputation": ("roc", ONE | {"imputation": "set"}),
    "censored calibration": ("calibration", RISK | CENSORED),
    "censored decision-curve": ("decision-curve", RISK | CENSORED),
}
# The key without which an output of `roc` has nothing to show.
NEEDS = {"subgroups": "subgroups", "forest": "subgroups", "bands": "bands"}


def table(seed: int, rows: int, ties: bool) -> dict[str, np.ndarray]:
    """Make columns for every analysis. Ten rows are one subject's readings, by five readers."""
    data, place = study(seed, rows, ties), np.arange(rows)
    subject = place // 10
    return data | {
        "risk": 1 / (1 + np.exp(1 - data["a"])),
        "test": data["a"] > 0.5,
        "site": place % 3,
        "patient": place // 4,
        "stage": data["outcome"] * (1 + place % 2),
        "fold": place % 5,
        "time": np.random.default_rng(seed).exponential(np.exp(-data["b"] / 2)),
        "reader": place % 5,
        "modality": np.where(place % 2, "new", "old"),
        "subject": subject,
        "truth": data["outcome"][subject * 10],
        "reading": np.where(place % 10, np.where(data["a"] > 0.5, "yes", "no"), "unclear"),
        "verified": np.where((data["a"] > 0.5) | (place % 2), data["outcome"], np.nan),
        "w": 1.5 + place % 3,
        "set": 1 + place % 5,
    }


def in_python(seed: int) -> None:
    heading(
        f"In Python, with {RESAMPLES} resamples: continuous / tied scores",
        ["Analysis", *(f"{n:,} rows" for n in SIZES)],
    )
    tables = {size: [table(seed, size, ties) for ties in (False, True)] for size in SIZES}
    for name, (method, keys) in ANALYSES.items():
        analyse, cells = getattr(roc_engine, method.replace("-", "_")), []
        for size, pair in tables.items():
            runners = {str(i): partial(analyse, data, **keys) for i, data in enumerate(pair)}
            cells.append(
                " / ".join(map(duration, race(runners, 1 if size > 10**5 else 5).values()))
            )
        row(name, *cells)
    planned = {"auc": 0.8, "prevalence": 0.3, "width": 0.1}
    row(
        "sample-size",
        duration(race({"": lambda: roc_engine.sample_size(**planned)}, 5)[""]),
        "",
        "",
    )
    populations = ({"n": size, "prevalence": 0.3, "auc": 0.8} for size in SIZES)
    simulations = (
        partial(roc_engine.simulation, simulate=each, repeats=RESAMPLES) for each in populations
    )
    row(f"simulation, {RESAMPLES} repeats", *(duration(seconds(work)) for work in simulations))
    reviews = (partial(roc_engine.meta_analysis, **studies(seed, size)) for size in SIZES[:2])
    row("meta-analysis, a study in each row", *(duration(seconds(work)) for work in reviews), "")

    peaks = []
    for resamples in (200, 20_000):
        tracemalloc.start()
        roc_engine.roc(tables[10**4][0], **ONE, interval="bootstrap", resamples=resamples)
        peaks.append(f"{tracemalloc.get_traced_memory()[1] / 1e6:.1f} MB with {resamples:,}")
        tracemalloc.stop()
    print(f"\nPeak memory of a bootstrap of 10⁴ rows: {', '.join(peaks)} resamples.")


def from_a_file(seed: int, folder: Path) -> None:
    heading(
        "From a CSV file, with every output: `roc-docs run` / a cold build",
        ["Analysis", *(f"{n:,} rows" for n in SIZES)],
    )
    site = builds.write_site(folder / "one", "roc-docs", "", builds.Shape(pages=1), seed)
    for size in SIZES:
        pyarrow.csv.write_csv(pyarrow.table(table(seed, size, False)), site / f"{size}.csv")
    for name, (method, keys) in ANALYSES.items():
        cells, show = [], list(view_of(method).outputs)
        if method == "roc":
            show = [output for output in show if NEEDS.get(output, "outcome") in keys]
        for size in SIZES:
            block = json.dumps(keys | {"method": method, "data": f"{size}.csv", "show": show})
            (site / "block.yml").write_text(block)
            (site / "docs/index.md").write_text(f"```roc-run\n{block}\n```\n")
            works = (
                partial(cli, "run", "block.yml", folder=site),
                partial(builds.build_cold, site),
            )
            cells.append(" / ".join(duration(seconds(work)) for work in works))
        row(name, *cells)


def main(seed: int) -> None:
    in_python(seed)
    with TemporaryDirectory() as folder:
        from_a_file(seed, Path(folder))
