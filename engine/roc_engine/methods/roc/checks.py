"""Check one curve for what a reader should be told."""

import sys

import numpy as np

from roc_engine.authoring import Findings, Note, check_group_sizes, verdict
from roc_engine.methods.roc.keys import RocKeys
from roc_engine.stats.ranking import Ranking
from roc_engine.stats.sample import Scores

_NARROW_DELONG = (
    "In small groups DeLong's interval is too narrow when the AUC is high.",
    "Remove `interval: delong`: the default interval holds its level.",
)


def check_curve(findings: Findings, ranking: Ranking, keys: RocKeys) -> None:
    """Note what is odd about a curve: its size, its direction or its scores."""
    curve, auc = ranking.sample.curve, findings.values[findings.prefix + "auc"].value
    check_group_sizes(findings, curve, *(_NARROW_DELONG if keys.interval == "delong" else ()))
    findings.notes.append(
        verdict(
            "separation",
            curve,
            auc in (0, 1),
            "The score separates the groups perfectly here. That is unlikely to hold in new data.",
            "The groups' scores overlap.",
            "Check that the score was not used to decide the outcome.",
        )
    )
    high = findings.values[findings.prefix + "auc.high"].value
    other = "lower" if ranking.sample.direction == "higher" else "higher"
    findings.notes.append(
        verdict(
            "direction",
            curve,
            auc == 0 or (isinstance(high, float) and high < 0.5),
            f"The AUC is clearly below 0.5: in these data, cases have {other} scores.",
            "The AUC is not clearly below 0.5.",
            "Check the direction and which outcome is positive; neither is ever flipped for you.",
        )
    )
    findings.late_notes.append(lambda: _check_rounding_noise(ranking))


def _check_rounding_noise(ranking: Ranking) -> Note:
    steps, controls = ranking.steps, ranking.controls
    # The more distinct scores there are, the closer two lie by chance alone.
    distinct = len(steps) + np.count_nonzero(controls[1:] != controls[:-1])
    tolerance = np.clip(1e-3 / distinct**2, 8 * sys.float_info.epsilon, 1e-12)

    def are_close(lower: Scores, upper: Scores) -> bool:
        with np.errstate(over="ignore", invalid="ignore"):
            gaps = upper - lower
            return bool(((gaps > 0) & (gaps < tolerance * abs(upper))).any())

    noisy = steps.dtype.kind == "f" and (
        are_close(steps[:-1], steps[1:])
        or are_close(controls[:-1], controls[1:])
        or are_close(controls.take(ranking.below - 1, mode="clip"), steps)
        or are_close(steps, controls.take(ranking.upto, mode="clip"))
    )
    return verdict(
        "rounding-noise",
        ranking.sample.curve,
        noisy,
        "Some scores differ only by rounding noise, as 0.1 + 0.2 does from 0.3, and were ranked "
        "as different.",
        "No two scores differ only by rounding noise.",
        "If they are meant to tie, round the scores first.",
    )
