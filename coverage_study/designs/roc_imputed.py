"""Three equally good normal scores, of which one is partly missing and is imputed."""

from functools import partial
from typing import Any, NamedTuple

from numpy.random import Generator
from scipy.special import ndtr, ndtri

from coverage_study import Design, Verdict, covers, rejects
from coverage_study.imputing import imputed
from roc_engine import roc


class Incomplete(NamedTuple):
    cases: int
    controls: int
    auc: float
    share: float  # of the score `a` that is missing
    sets: int

    @property
    def shift(self) -> float:
        return float(2**0.5 * ndtri(self.auc))

    def draw(self, rng: Generator) -> dict[str, Any]:
        """Draw scores with a correlation of 0.5, and `noise`, which is unrelated to anything."""
        size = self.cases + self.controls
        is_case = rng.random(size) < self.cases / size
        scores = (rng.normal(size=(3, size)) + rng.normal(size=size)) / 2**0.5
        rows = dict(zip("abc", scores + self.shift * is_case, strict=True))
        rows |= {"outcome": is_case, "noise": rng.normal(size=size)}
        return imputed(rng, rows, "a", self.share, self.sets)

    def __str__(self) -> str:
        sizes = f"About {self.cases} + {self.controls}, AUC {self.auc}"
        return f"{sizes}, {self.share:.0%} imputed {self.sets} times"


STUDIES = [Incomplete(40, 60, 0.9, 0.2, 5), Incomplete(100, 200, 0.75, 0.4, 10)]


def study(rng: Generator, design: Incomplete) -> dict[str, Verdict]:
    keys = {"data": design.draw(rng), "outcome": "outcome", "imputation": "set"}
    result = roc(**keys, score=["a", "b", "c"], cutoffs={"x": 0.5})
    chosen = roc(**keys, score="a", optimism="quick")
    true_sensitivity = ndtr(design.shift - chosen["at.youden.threshold"])
    verdicts = {
        "The AUC": covers(result, "a.auc", design.auc),
        "Sensitivity": covers(result, "a.at.x.sensitivity", ndtr(design.shift - 0.5)),
        "Corrected sensitivity": covers(
            chosen, "at.youden.corrected.sensitivity", true_sensitivity
        ),
        "A difference of AUCs": covers(result, "a.vs.b.difference", 0),
        "The test of two AUCs": rejects(result, "a.vs.b.p"),
        "The test of two sensitivities": rejects(result, "a.vs.b.at.x.sensitivity.p"),
        "The test of three AUCs": rejects(result, "all_equal.p"),
    }
    return {f"{words}, pooled": verdict for words, verdict in verdicts.items()}


METHOD = "roc"
DESIGNS = [Design(str(each), partial(study, design=each)) for each in STUDIES]
