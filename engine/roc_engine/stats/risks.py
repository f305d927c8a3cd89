"""Check the scores of the methods that need predicted probabilities."""

import numpy as np

from roc_engine.errors import InputError
from roc_engine.results.findings import Findings, Undefined
from roc_engine.stats.ranking import Floats
from roc_engine.stats.sample import Sample

_OWN_ROWS = Undefined(
    "the model was fitted to these participants, in whom even a useless one looks good"
)


def in_own_rows(*samples: Sample) -> Undefined | None:
    """Return why risks cannot be judged, if any are from a model fitted to the same people."""
    return _OWN_ROWS if any(sample.curve.is_apparent for sample in samples) else None


def note_own_rows(findings: Findings, sample: Sample) -> None:
    """Say why a curve is not drawn, if its model was fitted to its own people."""
    if sample.curve.is_apparent:
        text = "No curve is drawn for the participants to whom the model was fitted."
        advice = "Judge the model in new participants, or from cross-validated risks."
        findings.note("own-rows", text, curve=sample.curve.name or None, advice=advice)


def risks_of(sample: Sample, method: str) -> Floats:
    """Return the sample's scores in row order, or raise an error if they cannot be risks."""
    scores, column = sample.scores, f"`{sample.curve.score or 'score'}`"
    needs = f"`method: {method}` needs each row's predicted probability of being a case"
    if sample.direction == "lower":
        raise InputError(
            f"{needs}, so `direction` cannot be `lower`. If {column} predicts the other "
            "outcome, make that one `positive`.",
            "direction",
        )
    if sample.levels:
        raise InputError(f"{needs}, but {column} is a rating.", "score")
    lowest, highest = scores.min(), scores.max()
    if lowest < 0 or highest > 1:
        outside = np.count_nonzero((scores < 0) | (scores > 1))
        are_percentages = lowest >= 0 and highest <= 100
        hint = " If they are percentages, divide them by 100." if are_percentages else ""
        raise InputError(
            f"{needs}, but {column} lies outside 0 to 1 in {outside:,} of {len(scores):,} rows."
            + hint,
            "score",
        )
    if scores.dtype == np.float32:
        # Through its text a float32 0.7 is 0.7, and so reaches a threshold of 0.7.
        distinct, places = np.unique(scores, return_inverse=True)
        return distinct.astype(str).astype(np.float64)[places]
    return scores.astype(np.float64, copy=False)
