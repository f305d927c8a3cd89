"""The risks of `calibration`'s designs, for an event by time 1 in a cohort with dropout."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator
from scipy.special import logit

from coverage_study import Design, Verdict
from coverage_study.designs.calibration import RiskPopulation, judged
from roc_engine import calibration


class Cohort(NamedTuple):
    size: int
    population: RiskPopulation
    dropout: float  # the hazard of censoring
    link: float = 0.0  # its log rises by this for each SD of the predicted log odds
    competing: float = 0.0  # the share of the controls who have a competing event
    per_cluster: int = 1

    def draw(self, rng: Generator) -> dict[str, Any]:
        """Draw the keys of one study."""
        rows = self.population.draw(rng, self.size, self.per_cluster)
        ending = np.where(rows["outcome"], 1, 2 * (rng.random(self.size) < self.competing))
        ends = np.where(ending > 0, rng.random(self.size), 1.5)
        z = (logit(rows["score"]) - self.population.mean) / self.population.sd
        lost = rng.exponential(1 / (self.dropout * np.exp(self.link * z)))
        outcome = ending * (ends <= lost)
        if np.count_nonzero(outcome == 1) < 2:
            return self.draw(rng)
        keys = {"outcome": outcome, "time": np.minimum(ends, lost), "horizon": 1, "positive": 1}
        return rows | keys | ({"competing": 2} if 2 in outcome else {})


COHORTS = {
    "150 people, a third censored": Cohort(150, RiskPopulation(-1, 1.5), 0.5),
    "600 people, 8% cases, half censored": Cohort(600, RiskPopulation(-2.9, 1), 0.75),
    "400 people, slope 0.5, competing events": Cohort(
        400, RiskPopulation(-1, 2, -0.3, 0.5), 0.5, competing=0.3
    ),
    "1,000 people, more dropout at high risk": Cohort(1000, RiskPopulation(-1, 1.5), 0.5, 0.5),
    "60 clusters of 5, a third censored": Cohort(300, RiskPopulation(-1, 1.5), 0.5, per_cluster=5),
}


def study(rng: Generator, cohort: Cohort) -> dict[str, Verdict]:
    keys = cohort.draw(rng)
    verdicts = judged(rng, calibration(**keys), keys["score"], cohort.population)
    return {f"{words}, with censoring": verdict for words, verdict in verdicts.items()}


METHOD = "calibration"
DESIGNS = [Design(words, partial(study, cohort=cohort)) for words, cohort in COHORTS.items()]
