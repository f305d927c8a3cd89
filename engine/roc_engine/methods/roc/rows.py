"""List the rows of a small example whose data are published."""

from functools import partial

import numpy as np

from roc_engine.authoring import Findings, Value, stored
from roc_engine.stats.printing import score_text
from roc_engine.stats.sample import Sample, Study

MOST_ROWS = 200


def add_rows(findings: Findings, study: Study) -> None:
    """Offer a table for each set of people, under its first curve, with all of their scores."""
    sets: list[list[Sample]] = []
    for sample in study.samples:
        for own in sets:
            if study.are_paired(own[0], sample) and own[0].present is sample.present is None:
                own.append(sample)
                break
        else:
            sets.append([sample])
    for own in sets:
        # The privacy gate would take a private file's table out. It is not even made.
        rows = list if own[0].curve.is_private else partial(_listed, own)
        findings.under(own[0].curve.name).tabulate("rows", rows)


def _listed(samples: list[Sample]) -> list[dict[str, Value]]:
    """List the rows from the most suspicious score down, whatever their order in the file."""
    is_case = samples[0].is_case
    order = np.lexsort([is_case, *(each.oriented(each.scores) for each in reversed(samples))])

    def score(sample: Sample, row: int) -> Value:
        measured = sample.measured(sample.oriented(sample.scores[row]))
        return stored(measured, "score", score_text(measured, sample.levels))

    return [
        {f"{each.curve.prefix}score": score(each, row) for each in samples}
        | {"case": stored(int(is_case[row]), "count")}
        for row in order[::-1][:MOST_ROWS]
    ]
