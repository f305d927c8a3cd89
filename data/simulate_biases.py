"""Write simulated-biases.csv: a made-up clinic in which everybody's true diagnosis is known."""

import csv
from pathlib import Path

import numpy as np

from roc_engine.stats.intervals import expit
from roc_engine.stats.streams import Stream

SIZE = 2000


def matched(is_case: np.ndarray, bands: np.ndarray) -> np.ndarray:
    """Pick as many controls as cases in each band. Cases without a partner are left out."""
    picked = np.zeros(len(bands), bool)
    for band in np.unique(bands):
        sides = [np.flatnonzero((bands == band) & (is_case == side)) for side in (True, False)]
        for rows in sides:
            picked[rows[: min(map(len, sides))]] = True
    return picked


def main() -> None:
    def normal(name: str) -> np.ndarray:
        return Stream(1, name).normal(0, SIZE)

    def chance(name: str) -> np.ndarray:
        return Stream(1, name).uniform(0, SIZE)

    age = np.round(60 + 11 * normal("age")).clip(25, 95)
    is_case = chance("disease") < expit(-1.9 + 0.11 * (age - 60))
    is_positive = normal("scan") + 1.5 * is_case > 0.75
    is_biopsied = chance("biopsy") < np.where(is_positive, 0.95, 0.2)
    # A year of follow-up finds only half of the disease that no biopsy was taken of.
    is_found = is_case & (is_biopsied | (chance("follow-up") < 0.5))
    # The rapid test is equivocal in a zone where it would often have been wrong.
    rapid = np.searchsorted([0.55, 1.25], normal("rapid") + 1.8 * is_case)
    outcome = np.where(is_case, "present", "absent")
    columns = {
        "age": age.astype(int),
        "disease": outcome,
        "scan": np.where(is_positive, "positive", "negative"),
        "biopsy": np.where(is_biopsied, outcome, ""),
        "biopsy_or_follow_up": np.where(is_found, "present", "absent"),
        "rapid": np.array(["negative", "equivocal", "positive"])[rapid],
        "marker": (40 + 0.6 * (age - 60) + 5 * (normal("marker") + is_case)).round(1),
        "matched": np.where(matched(is_case, age // 3), "yes", "no"),
    }
    with Path(__file__).with_name("simulated-biases.csv").open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerows([list(columns), *zip(*columns.values(), strict=True)])


if __name__ == "__main__":
    main()
