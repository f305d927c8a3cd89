"""Joining two files and defining five columns, as a whole command, against pandas and dplyr."""

import json
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.timing import PEER_COLUMNS, against_peers, cli, command, has_r, heading, race

# The outcome and the score are made from all five columns, so that each must be worked out.
BLOCK = """
data: markers.csv
join: {data: outcomes.csv, by: patient}
define:
  ratio: free / total
  logged: log(ratio)
  bmi: weight / height ^ 2
  index: logged + bmi / 50
  dead5: status == 'dead' and months <= 60
outcome: dead5
score: index
show: [summary]
"""
PANDAS = """
import numpy, pandas, sklearn.metrics
d = pandas.read_csv('markers.csv')
d = d.merge(pandas.read_csv('outcomes.csv'), 'left', 'patient', validate='m:1')
d['ratio'] = d.free / d.total
d['logged'] = numpy.log(d.ratio)
d['bmi'] = d.weight / d.height ** 2
d['index'] = d.logged + d.bmi / 50
d['dead5'] = (d.status == 'dead') & (d.months <= 60)
print(sklearn.metrics.roc_auc_score(d.dead5, d['index']))
"""
DPLYR = """
library(dplyr, warn.conflicts = FALSE)
d <- left_join(read.csv('markers.csv'), read.csv('outcomes.csv'), by = 'patient') |>
  mutate(ratio = free / total, logged = log(ratio), bmi = weight / height^2,
         index = logged + bmi / 50, dead5 = status == 'dead' & months <= 60)
cat(pROC::ci.auc(pROC::roc(d$dead5, d$index, direction = '<', quiet = TRUE))[2])
"""


def write_files(folder: Path, seed: int, rows: int, prefix: str) -> None:
    random = np.random.default_rng(seed)
    ids = np.array([f"{prefix}{number + 1}" for number in range(rows)], object)
    markers = {
        "patient": ids,
        "free": (random.gamma(2, size=rows) + 0.1).round(2),
        "total": (random.gamma(6, size=rows) + 0.1).round(2),
        "weight": random.normal(78, 12, rows).round(1),
        "height": random.normal(1.72, 0.08, rows).round(2),
    }
    outcomes = {
        "patient": random.permutation(ids),
        "status": random.choice(["dead", "alive"], rows),
        "months": random.integers(1, 120, rows),
    }
    pd.DataFrame(markers).to_csv(folder / "markers.csv", index=False)
    pd.DataFrame(outcomes).to_csv(folder / "outcomes.csv", index=False)
    (folder / "block.yml").write_text(BLOCK)


def timed(folder: Path) -> dict[str, float]:
    ours = partial(cli, "run", "block.yml", folder=folder)
    peers = {"pandas": partial(command, sys.executable, "-c", PANDAS, folder=folder)}
    if has_r("dplyr", "pROC"):
        peers["dplyr"] = partial(command, "Rscript", "-e", DPLYR.strip(), folder=folder)
    auc = json.loads(ours("--json"))["auc"]
    for name, peer in peers.items():
        if abs(float(peer()) - auc) > 1e-6:
            raise SystemExit(f"{name} gives another AUC.")
    return race({"ours": ours, **peers}, 3)


def main(seed: int) -> None:
    heading("A join and five defined columns", ["Files", *PEER_COLUMNS])
    for rows, prefix, ids in ((240, "P", "text"), (10**6, "", "numbers"), (10**6, "P", "text")):
        with TemporaryDirectory() as folder:
            write_files(Path(folder), seed, rows, prefix)
            times = timed(Path(folder))
        against_peers(f"Two of {rows:,} rows, with {ids} as ids", times.pop("ours"), times)
