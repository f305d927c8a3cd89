"""Sort the rows into cases and controls at one time, and weight them for censoring."""

from functools import cached_property

import numpy as np
from msgspec import Struct

from roc_engine.keys.follow_up import DEPENDENCE_P, FEWEST_FOR_COX
from roc_engine.stats.censoring import Censoring
from roc_engine.stats.dropout import CoxCensoring, RiskSets, trend_statistics
from roc_engine.stats.intervals import critical_z
from roc_engine.stats.ranking import Floats
from roc_engine.stats.sample import Indices, Mask


class Horizon(Struct, frozen=True, dict=True):
    """Who is a case and who a control at one time. A row censored before it is neither."""

    censoring: Censoring
    earlier: int  # how many rows end before it
    is_case: Mask
    is_control: Mask
    is_followed: Mask  # the controls that are known to be free of any event at it
    covariates: Floats  # for a Cox model of censoring
    weighting: str  # the key `censoring`
    copies: int = 1  # of each person, where the rows are several imputed sets

    @classmethod
    def at(
        cls,
        time: float,
        censoring: Censoring,
        is_event: Mask,
        covariates: Floats,
        weighting: str,
        copies: int,
    ) -> "Horizon":
        earlier, ended = censoring.ended_around(time)
        is_followed = censoring.is_censored.copy()
        is_followed[:earlier], is_followed[ended:] = False, True
        is_case = is_event & ~is_followed
        is_control = is_followed | ~(is_event | censoring.is_censored)
        return cls(
            censoring, earlier, is_case, is_control, is_followed, covariates, weighting, copies
        )

    def within(self, kept: Indices, weighting: str) -> "Horizon":
        """Take some rows, in order, whose weights are then estimated from them alone."""
        censoring = Censoring(self.censoring.times[kept], self.censoring.is_censored[kept])
        return Horizon(
            censoring,
            int(kept.searchsorted(self.earlier)),
            self.is_case[kept],
            self.is_control[kept],
            self.is_followed[kept],
            self.covariates[:, kept],
            weighting,
            self.copies,
        )

    @property
    def followed(self) -> int:
        return int(np.count_nonzero(self.is_followed))

    @cached_property
    def dependent_sets(self) -> RiskSets | None:
        """Return the risk sets of censoring, if the weights should come from a Cox model."""
        is_lost = ~(self.is_case | self.is_control)
        fewest = FEWEST_FOR_COX * self.copies if self.weighting == "auto" else 1
        if self.weighting == "kaplan-meier" or np.count_nonzero(is_lost) < fewest:
            return None
        if not (self.is_followed.any() and self.is_case.any()):
            return None
        sets = RiskSets(self.censoring, is_lost)
        trend = trend_statistics(sets, self.covariates).max() / self.copies**0.5
        is_dependent = trend > critical_z(1 - DEPENDENCE_P)
        return sets if is_dependent or self.weighting == "cox" else None

    @cached_property
    def cox(self) -> CoxCensoring | None:
        """Return the Cox model behind the weights, or None if they are Kaplan-Meier's."""
        sets = self.dependent_sets
        return CoxCensoring.fitted(sets, self.covariates) if sets else None

    @cached_property
    def weights(self) -> Floats:
        """Return 1 / G for each case and control, and 0 for the rest. The last row must be one."""
        is_known = self.is_case | self.is_control
        if self.cox:
            return np.asarray(np.exp(self.cox.cumulative * is_known) * is_known)
        weights = 1 / self.censoring.before
        weights[self.earlier :] = weights[self.earlier : self.earlier + 1]
        return np.asarray(weights * is_known)

    @cached_property
    def shares(self) -> tuple[Floats, Floats]:
        """Return each row's share of the cases' weight, and of the controls'."""
        cases, controls = self.weights * self.is_case, self.weights * self.is_control
        return cases / cases.sum(), controls / controls.sum()

    def influence(self, terms: Floats) -> Floats:
        """Add the estimation of the weights to each row's influence at known weights."""
        if self.cox:
            return self.cox.influence(terms)
        return self.censoring.influence(terms, self.earlier) if self.earlier else terms
