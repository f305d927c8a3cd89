"""Work out what treating one set of people rather than another is worth, for each person.

A row is one of six kinds: control or case, and treated less, the same or more. A net benefit is a
weighted sum of the kinds' shares. Its interval combines their Wilson intervals and their
correlations, because a normal one fails where a heavily weighted kind is rare.
"""

import math
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from roc_engine.authoring import Interval, Undefined
from roc_engine.methods.decision_curve.keys import DecisionCurveKeys
from roc_engine.stats import intervals
from roc_engine.stats.distributions import critical_t
from roc_engine.stats.independence import effective_size, too_few
from roc_engine.stats.ranking import Floats
from roc_engine.stats.sample import Mask, Sample
from roc_engine.stats.weighted import Linearized, Weighted
from roc_engine.stats.weighted_curve import design_df

Policy = Mask | bool  # who is treated; a bool is everyone or nobody
Benefit = tuple[float | Undefined, Interval | Undefined]


class Shares(NamedTuple):
    """The shares of some kinds of row: the controls' and then the cases'."""

    values: Floats
    covariance: Floats
    sizes: Floats  # the effective sample size of each


def odds(risk: Any) -> Any:
    return risk / (1 - risk)


class Ledger:
    """The accounts of a sample whose rows all count alike."""

    def __init__(self, sample: Sample, keys: DecisionCurveKeys) -> None:
        self.sample, self.keys, self.lacking = sample, keys, too_few(sample)
        # A stated prevalence is no estimate, so a kind is then a share of its own group only.
        groups = np.eye(2, dtype=np.int64) if keys.prevalence else np.ones((2, 2), np.int64)
        self.among = np.kron(groups, np.ones((3, 3), np.int64))
        self.weights = [1 - keys.prevalence, keys.prevalence] if keys.prevalence else [1.0, 1.0]
        self.kinds: NDArray[Any] = 3 * sample.is_case.astype(np.int8) + 1
        self.clusters = 0
        if sample.clusters is not None:
            distinct, clusters = np.unique(sample.clusters, return_inverse=True)
            self.kinds, self.clusters = self.kinds + 6 * clusters, len(distinct)

    @property
    def prevalence(self) -> float:
        return self.keys.prevalence or float(self.sample.is_case.mean())

    def benefit(self, policy: Policy, rival: Policy, threshold: float) -> Benefit:
        """Return one policy's net benefit less another's, with its interval."""
        steps = [1] if rival is False else [-1] if rival is True else [-1, 1]
        if isinstance(shares := self.shares(policy, rival, steps), Undefined):
            return shares, shares
        worth = np.outer(np.multiply([-odds(threshold), 1], self.weights), steps).ravel()
        benefit = math.fsum(worth * shares.values)
        if self.lacking:
            return benefit, self.lacking
        down, up = np.sort(worth[:, None] * self.reaches(shares)).T
        sds = np.sqrt(shares.covariance.diagonal()) * np.sign(worth)
        sds[abs(sds) < 1e-14] = np.inf
        correlation = shares.covariance / np.outer(sds, sds)
        np.fill_diagonal(correlation, 1)
        below, above = (math.sqrt(max(side @ correlation @ side, 0)) for side in (down, up))
        return benefit, Interval(benefit - below, benefit + above)

    def shares(self, policy: Policy, rival: Policy, steps: list[int]) -> Shares | Undefined:
        """Estimate the shares of those whom `policy` treats more (1) or less (-1)."""
        change = np.subtract(policy, rival, dtype=np.int8)
        counts = np.bincount(self.kinds + change, minlength=6 * max(self.clusters, 1))
        # Each line of `tallies` is a cluster or a kind of row, and occurs `copies` times.
        if self.clusters:
            tallies, copies = counts.reshape(-1, 6), np.ones(self.clusters, np.int64)
        else:
            tallies, copies = np.eye(6, dtype=np.int64), counts
        kinds = [3 * is_case + 1 + step for is_case in (0, 1) for step in steps]
        hits, rows = tallies[:, kinds], tallies @ self.among[:, kinds]
        sizes = copies @ rows
        shares = copies @ hits / sizes
        errors = (hits - shares * rows) / sizes
        covariance = errors.T * copies @ errors * copies.sum() / max(copies.sum() - 1, 1)
        if self.clusters:
            sizes = np.array(list(map(effective_size, shares, covariance.diagonal(), rows.T)))
        return Shares(shares, covariance, sizes.astype(np.float64))

    @cached_property
    def critical(self) -> float:
        """Return Student's t, which allows for a variance that is estimated from few clusters."""
        return critical_t(self.keys.level, self.clusters - 1 if self.clusters else math.inf)

    def reaches(self, shares: Shares) -> Floats:
        """Return how far each share's limits lie from it."""
        level = self.keys.level
        sizes = shares.sizes * (intervals.critical_z(level) / self.critical) ** 2
        limits = [
            intervals.binomial(share * size, size, level, "wilson")[:2]
            for share, size in zip(shares.values, sizes, strict=True)
        ]
        return np.asarray(np.array(limits) - shares.values[:, None])

    def treated(self, risks: Floats, grid: Floats) -> tuple[Floats, Floats]:
        """Return the shares that are true and false positives at each threshold."""

        def reaching(group: Floats) -> Floats:
            return np.asarray(1 - np.sort(group).searchsorted(grid) / len(group))

        is_case, prevalence = self.sample.is_case, self.prevalence
        return prevalence * reaching(risks[is_case]), (1 - prevalence) * reaching(risks[~is_case])


class SampledLedger(Ledger):
    """The accounts of a sample with sampling weights."""

    def __init__(self, weighted: Weighted, keys: DecisionCurveKeys) -> None:
        super().__init__(weighted.sample, keys)
        self.weighted = weighted

    @property
    def prevalence(self) -> float:
        return self.sample.prevalence

    @cached_property
    def critical(self) -> float:
        return critical_t(self.keys.level, max(design_df(self.sample), 1))

    def shares(self, policy: Policy, rival: Policy, steps: list[int]) -> Shares:
        sampling, is_case = self.sample.sampling, self.sample.is_case
        assert sampling is not None
        change = np.subtract(policy, rival, dtype=np.intp) + np.zeros(len(is_case), np.intp)
        kinds = [(rows, change == step) for rows in (~is_case, is_case) for step in steps]
        shares = [self.weighted.mean(rows & changed) for rows, changed in kinds]
        covariance = self.weighted.covariance(np.array([share.influence for share in shares]))
        missed, total, sizes = sampling.missed(is_case, change + 1), sampling.weights.sum(), []
        for (rows, changed), (share, _), variance in zip(
            kinds, shares, covariance.diagonal(), strict=True
        ):
            unseen = float(np.linalg.norm(missed[~rows & changed])) / total
            if variance > 1e-18:
                sizes.append(share * (1 - share) / (variance + unseen**2))
            else:  # it could still be off by a few people
                sizes.append(1 / (unseen or sampling.typical_weight(rows) / total))
        return Shares(np.array([share.value for share in shares]), covariance, np.array(sizes))

    def treated(self, risks: Floats, grid: Floats) -> tuple[Floats, Floats]:
        reached, weights = grid.searchsorted(risks, "right"), self.weighted.weights / len(risks)
        true, false = (
            np.bincount(reached, weights * rows, len(grid) + 1)[:0:-1].cumsum()[::-1]
            for rows in (self.sample.is_case, ~self.sample.is_case)
        )
        return true, false


class WeightedLedger(Ledger):
    """The accounts of a censored sample. The cases among the treated are their observed risk."""

    def __init__(self, weighted: Weighted, keys: DecisionCurveKeys) -> None:
        super().__init__(weighted.sample, keys)
        self.weighted, self.everyone = weighted, np.ones(len(weighted), bool)
        # Each threshold asks for the same few policies several times.
        self._split_of = lru_cache(4)(self._split)

    @property
    def prevalence(self) -> float:
        return self.weighted.outcome_mean(self.sample.is_case).value

    def split(self, policy: Policy) -> tuple[Linearized, Linearized] | Undefined:
        """Estimate the shares that are treated controls, and treated cases."""
        return self._split_of((self.everyone & policy).tobytes())

    def _split(self, policy: bytes) -> tuple[Linearized, Linearized] | Undefined:
        rows = np.frombuffer(policy, bool)
        treated = self.weighted.mean(rows)
        if isinstance(risk := self.weighted.risk(rows) if rows.any() else treated, Undefined):
            return Undefined("nobody at or above the threshold was followed to the horizon")
        cases = treated.times(risk)
        return treated.minus(cases), cases

    def shares(self, policy: Policy, rival: Policy, steps: list[int]) -> Shares | Undefined:
        splits = []
        for treated in (policy & rival, *(policy if step > 0 else rival for step in steps)):
            if isinstance(split := self.split(treated), Undefined):
                return split
            splits.append(split)
        both, *each = splits
        shares = [own[side].minus(both[side]) for side in (0, 1) for own in each]
        return Shares(
            np.array([share.value for share in shares]),
            self.weighted.covariance(np.array([share.influence for share in shares])),
            np.full(len(shares), self.weighted.plain_size),
        )

    def reaches(self, shares: Shares) -> Floats:
        """Add to Wilson's limits the variance that they lack, or take away what they overstate.

        One Kaplan-Meier share less another can be 0 or below, and still be uncertain.
        """
        within = shares._replace(values=shares.values.clip(0, 1))
        binomial = within.values * (1 - within.values) / shares.sizes
        variances = shares.covariance.diagonal()
        shrunk = np.divide(variances, binomial, np.ones_like(binomial), where=variances < binomial)
        sizes = np.minimum(shares.sizes / shrunk.clip(1e-9), len(self.weighted))
        reaches = super().reaches(within._replace(sizes=sizes))
        lacking = self.critical**2 * np.maximum(variances - binomial, 0)
        return np.asarray(np.sqrt(reaches**2 + lacking[:, None]) * [-1, 1])

    def treated(self, risks: Floats, grid: Floats) -> tuple[Floats, Floats]:
        treated, observed = np.zeros((2, len(grid)))
        for at, threshold in enumerate(grid):
            if (rows := risks >= threshold).any():
                treated[at], observed[at] = rows.mean(), self.weighted.risk_value(rows)
        return treated * observed, treated * (1 - observed)
