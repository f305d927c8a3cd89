"""Simulate a reader study. Run this file to write simulated-readers.csv again."""

import csv
from pathlib import Path

import numpy as np

# Each score has these independent normal parts, by the axes along which a part varies.
# Their variances add up to 1.
SUBJECT_VARIANCES = {
    "subject": 0.3,
    "modality subject": 0.3,
    "reader subject": 0.2,
    "modality reader subject": 0.2,
}
# These move a reader's cases away from the controls.
SKILL_VARIANCES = {"reader": 0.03, "modality reader": 0.03}


def reader_study(
    seed, separations=(1.5, 1.5), readers=5, cases=50, controls=50, skill_variances=SKILL_VARIANCES
):
    """Columns with one row for each reading. `separations` has one entry for each modality."""
    random = np.random.default_rng(seed)
    sizes = {"modality": len(separations), "reader": readers, "subject": cases + controls}

    def noise(variances):
        return sum(
            random.normal(0, variance**0.5, [sizes[axis] if axis in axes else 1 for axis in sizes])
            for axes, variance in variances.items()
        )

    modality, reader, subject = np.indices(list(sizes.values()))
    outcome = subject < cases
    skill = np.array(separations)[modality] + noise(skill_variances)
    score = outcome * skill + noise(SUBJECT_VARIANCES)
    columns = {"modality": modality + 1, "reader": reader + 1, "subject": subject + 1}
    columns |= {"outcome": outcome.astype(int), "score": score}
    return {name: column.ravel() for name, column in columns.items()}


def split_plot(study, blocks):
    """Keep the readings of a study whose readers and subjects are dealt in turn into blocks."""
    kept = study["reader"] % blocks == study["subject"] % blocks
    return {name: column[kept] for name, column in study.items()}


if __name__ == "__main__":
    study = reader_study(3, separations=(1.7, 1.2), readers=5, cases=40, controls=60)
    columns = {
        "reader": study["reader"],
        "modality": np.array(["Aided", "Unaided"])[study["modality"] - 1],
        "patient": study["subject"],
        "half": np.array(["first", "second"])[study["subject"] % 2],
        "fracture": study["outcome"],
        "rating": np.digitize(study["score"], [-0.4, 0.4, 1.1, 1.9]) + 1,
    }
    with Path(__file__).with_name("simulated-readers.csv").open("w", newline="") as file:
        rows = zip(*columns.values(), strict=True)
        csv.writer(file, lineterminator="\n").writerows([columns, *rows])
