"""Simulate the studies of a meta-analysis. Run this file to write simulated-studies.csv again."""

import csv
from pathlib import Path

import numpy as np


def studies(seed, count, accuracy=(0.8, 0.9), sds=(0.6, 0.7), correlation=-0.4, largest=120):
    """Two-by-two tables from the bivariate model. Pairs are for sensitivity and specificity."""
    random = np.random.default_rng(seed)
    first, second = random.normal(size=(2, count))
    effects = np.column_stack([first, correlation * first + (1 - correlation**2) ** 0.5 * second])
    odds = np.divide(accuracy, np.subtract(1, accuracy)) * np.exp(effects * sds)
    totals = random.integers(largest // 6, largest, (count, 2), endpoint=True) * [1, 2]
    correct = random.binomial(totals, odds / (1 + odds))
    (tp, tn), (fn, fp) = correct.T, (totals - correct).T
    return {"tp": tp, "fp": fp, "fn": fn, "tn": tn}


def grouped_studies(seed, counts, accuracies, **settings):
    """The same for the groups A, B and so on, each with its number of studies and its accuracy."""
    random = np.random.default_rng(seed)
    parts = [studies(random, *own, **settings) for own in zip(counts, accuracies, strict=True)]
    tables = {cell: np.concatenate([part[cell] for part in parts]) for cell in parts[0]}
    return tables | {"group": np.repeat(list("ABCDEFGH")[: len(counts)], counts)}


if __name__ == "__main__":
    review = grouped_studies(2, [10, 10], [(0.87, 0.88), (0.7, 0.92)], sds=(0.45, 0.65))
    review["setting"] = np.where(review.pop("group") == "A", "hospital", "community")
    in_turn = np.arange(20).reshape(2, 10).T.ravel()
    columns = {"study": [f"Study {letter}" for letter in "ABCDEFGHIJKLMNOPQRST"]}
    columns |= {name: column[in_turn] for name, column in review.items()}
    with Path(__file__).with_name("simulated-studies.csv").open("w", newline="") as file:
        rows = zip(*columns.values(), strict=True)
        csv.writer(file, lineterminator="\n").writerows([columns, *rows])
