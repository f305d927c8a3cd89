"""Pool the sets' named values. No method is named here: a value's name and kind say how.

- `X` with `X.low` and `X.high` is an estimate, pooled by Rubin's rules, as is `X.se`.
- `X.p` tests the estimate `X`, and `P.p` the estimate `P.difference`, by the pooled t.
- A Wald test of the estimates in `Findings.tested` is pooled from those, as D1.
- Any other p-value is of a χ² statistic with the nearest `df`, pooled as D2, or else is lost.
- A threshold is that of all the sets together. Any other number is the sets' mean.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from roc_engine.errors import InputError
from roc_engine.keys.equation import Equation
from roc_engine.results.findings import Findings, Undefined, stored
from roc_engine.results.record import Value
from roc_engine.stats import intervals
from roc_engine.stats.distributions import chi_squared_tail
from roc_engine.stats.rubin import (
    Pooled,
    Scale,
    between_sets,
    mean_of,
    pooled_chi_squared,
    pooled_wald,
)

Values = Mapping[str, Value]

_RATIO = r"(.*\.)?(lr_positive|lr_negative|likelihood_ratio|observed_expected|odds_ratio(\..*)?)"
_SIGNED = r"(.*\.)?(difference|youden|mcc|gain)"
_SIZE = r"(.*\.)?(n|cases|controls|clusters|missing)"
_NOT_POOLED = Undefined("this test cannot be pooled over imputed sets")
_NO_VARIANCE = Undefined("the estimated variance is zero")


def pooled_values(
    together: Values, sets: list[Findings], level: float, fewest: int
) -> tuple[dict[str, Value], list[str]]:
    """Pool every value, and name the rules by which χ² tests were pooled.

    A set of under `fewest` people is never rounded up to that many.
    """
    names = sets[0].values.keys()
    for lacking in (names ^ own.values.keys() for own in sets):
        if lacking:
            raise InputError(
                f"only some imputed sets have `{min(lacking, key=len)}`, so it cannot be pooled. "
                "If that is a rare group or level, merge it with another by `recode`.",
                "imputation",
            )
    pool = _Pool(sets, level)
    pool.share_out()
    for name in names:
        if pool.first[name].kind == "threshold" and name in together:
            pool.values[name] = pool.undefined(name, only_withheld=True) or together[name]
        elif f"{name}.low" in names and pool.first[name].kind not in ("threshold", "text"):
            pool.add_estimate(name)
    for name in names:
        if name.rpartition(".")[2] == "p" and pool.first[name].kind == "p":
            pool.add_test(name.removesuffix("p"))
    pool.adjust_tests()
    values = {name: pool.values.get(name) or pool.plain(name) for name in names}
    for name, value in values.items():
        is_size = (
            value.kind == "count" and isinstance(value.value, int) and re.fullmatch(_SIZE, name)
        )
        if is_size and mean_of(pool.numbers(name)) < fewest:
            values[name] = Value(min(int(value.value or 0), fewest - 1), "count")
    return values, sorted(pool.rules)


class _Pool:
    def __init__(self, sets: list[Findings], level: float) -> None:
        self.sets, self.first, self.level = [own.values for own in sets], sets[0].values, level
        self.tested, self.rules = [own.tested for own in sets], set[str]()
        self.values: dict[str, Value] = {}
        self.estimates: dict[str, Pooled] = {}

    def numbers(self, name: str) -> list[Any]:
        return [own[name].plain for own in self.sets]

    def put(self, name: str, value: float | Undefined) -> None:
        if name in self.first:
            self.values[name] = stored(value, self.first[name].kind)

    def undefined(self, *names: str, only_withheld: bool = False) -> Value | None:
        """Return the reason why one of these values is lacking in any set."""
        lacking = [own[n] for n in names for own in self.sets if own[n].value is None]
        if found := next((value for value in lacking if value.withheld), None):
            return found
        if not lacking or only_withheld:
            return None
        if any(all(own[name].value is None for own in self.sets) for name in names):
            return lacking[0]
        return Value(None, lacking[0].kind, f"in some imputed sets, {lacking[0].reason}")

    def nearest(self, name: str, word: str) -> float | None:
        """Return the count or setting called `word` that shares most of this name's prefix."""
        words = name.split(".")
        for kept in range(len(words) - 1, -1, -1):
            found = ".".join([*words[:kept], word])
            is_size = found in self.first and self.first[found].kind in ("count", "setting")
            if is_size and isinstance(
                number := (self.values.get(found) or self.plain(found)).value, int | float
            ):
                return number
        return None

    def plain(self, name: str) -> Value:
        """Pool a value that has no interval."""
        each = [own[name] for own in self.sets]
        if lacking := self.undefined(name):
            return lacking
        kind, numbers = each[0].kind, self.numbers(name)
        if kind == "threshold" or len(set(numbers)) == 1:
            # The limits of a threshold are somebody's score, which a mean would not be.
            return (max if name.endswith(".high") else min)(each, key=lambda own: own.plain or 0)
        if kind == "text":
            return Value(_pooled_text(numbers), kind)
        if kind != "count":
            return stored(mean_of(numbers), kind)
        # A half goes the way of the first set, so that a total's two parts still add up to it.
        mean = sum(numbers) / len(numbers)
        return Value(round(mean + math.copysign(1e-6, numbers[0] - mean)), kind)

    def share_out(self) -> None:
        """Round the sizes of levels, or of bins, so that they add up if they do in every set."""
        families = defaultdict[tuple[str, str], list[str]](list)
        for name in self.first:
            if (
                part := re.fullmatch(r"(.+)\.[^.]+\.(n|cases|controls)", name)
            ) and not self.undefined(name):
                families[part[1], part[2]].append(name)
        for names in families.values():
            sizes = np.array(list(map(self.numbers, names)))
            if len(set(sizes.sum(axis=0))) == 1:
                rounded, rests = np.divmod(sizes.sum(axis=1), len(self.sets))
                rounded[np.argsort(-rests, kind="stable")[: rests.sum() // len(self.sets)]] += 1
                self.values |= {
                    name: stored(size, "count") for name, size in zip(names, rounded, strict=True)
                }
        for name in [name for name in self.values if name.endswith(".n")]:
            sides = [
                name[:-1] + side
                for side in ("cases", "controls")
                if name[:-1] + side in self.values
            ]
            if (
                np.array_equal(
                    np.sum([self.numbers(side) for side in sides], 0), self.numbers(name)
                )
                and sides[1:]
            ):
                self.put(name, sum(int(self.values[side].value or 0) for side in sides))

    def add_estimate(self, name: str) -> None:
        parts = [name, f"{name}.low", f"{name}.high"]
        if f"{name}.se" in self.first and not self.undefined(name, f"{name}.se"):
            within = np.square(self.numbers(f"{name}.se")).mean()
            self.put(f"{name}.se", math.sqrt(within + between_sets(np.array(self.numbers(name)))))
        lacking = self.undefined(*parts)
        if lacking or not np.isfinite(sets := np.array(list(map(self.numbers, parts)))).all():
            endless = Value(None, self.first[name].kind, "in some imputed sets, it has no limit")
            self.values |= dict.fromkeys(parts[1:], lacking or endless)
            return
        pooled = Pooled.of(sets.T, self.scale(name), self.level, self.complete_df(name))
        self.estimates[name] = pooled
        least, most = self.range(name)
        if sets[0].min() < sets[0].max():
            self.put(name, pooled.value)
        for part, limit in zip(parts[1:], pooled.limits(self.level), strict=True):
            self.put(part, min(max(limit, least), most))

    def complete_df(self, name: str) -> float:
        """Count the participants, less the coefficients that were estimated, as mice does."""
        size = self.nearest(name, "n") or math.inf
        return max(min(size - 1 - (self.nearest(name, "coefficients") or 0), 1e9), 1)

    def range(self, name: str) -> tuple[float, float]:
        if self.first[name].kind in ("proportion", "bounded"):
            return -1.0 if re.fullmatch(_SIGNED, name) else 0.0, 1.0
        return 0.0 if re.fullmatch(_RATIO, name) else -math.inf, math.inf

    def scale(self, name: str) -> Scale:
        least, most = self.range(name)
        return "plain" if least else "logit" if most == 1 else "log"

    def add_test(self, prefix: str) -> None:
        """Pool the p-value under this prefix, and its statistic."""
        name, is_one_sided = f"{prefix}p", prefix.endswith("noninferiority.")
        of = prefix.removesuffix("noninferiority.")
        tested = next((n for n in (of[:-1], f"{of}difference") if f"{n}.low" in self.first), "")
        statistic: float | Undefined
        p: float | Undefined
        if lacking := self.undefined(name):
            statistic = p = Undefined(lacking.reason or "")
        elif pooled := self.estimates.get(tested):
            null = {"plain": 0.0, "log": 1.0, "logit": 0.5}[self.scale(tested)]
            t = pooled.statistic(-(self.nearest(name, "margin") or 0) if is_one_sided else null)
            statistic = _NO_VARIANCE if t is None else t
            p = _NO_VARIANCE if t is None else pooled.p(t, is_one_sided=is_one_sided)
            if not is_one_sided:
                self.put(f"{prefix}df", pooled.df)
        elif prefix in self.tested[0]:
            estimates, covariances = zip(*(own[prefix] for own in self.tested), strict=True)
            complete_df = self.complete_df(name)
            statistic, p = pooled_wald(np.array(estimates), np.array(covariances), complete_df)
            self.rules.add("D1")
        elif not tested and (df := self.nearest(name, "df")):
            statistic, p = pooled_chi_squared(self.chi_squares(prefix, round(df)), round(df))
            self.rules.add("D2")
        else:
            statistic = p = _NOT_POOLED
        self.put(f"{prefix}statistic", statistic)
        self.put(name, p)

    def chi_squares(self, prefix: str, df: int) -> Any:
        """Return the χ² of each set's p-value, which keeps any correction for small samples."""

        def quantile(p: float, own: Value | None) -> float:
            statistic = own and own.plain
            if isinstance(statistic, float) and math.isclose(chi_squared_tail(statistic, df), p):
                return statistic
            return intervals.limit_of(lambda x: chi_squared_tail(x, df) > p, 0.0, 2000.0 + 2 * df)

        found = (own.get(f"{prefix}statistic") for own in self.sets)
        return np.array(list(map(quantile, self.numbers(f"{prefix}p"), found)))

    def adjust_tests(self) -> None:
        """Make Holm's adjustment again, over the pairs of curves that have the same test."""
        families = defaultdict[str, list[str]](list)
        for name in self.first:
            if name.endswith("p_holm"):
                pair = max((p for p in self.pairs if name.startswith(p)), key=len, default="")
                families[name.removeprefix(pair)].append(name)
        for names in families.values():
            tests = [self.values[name.removesuffix("_holm")] for name in names]
            each = [
                own.value if isinstance(own.value, float) else Undefined(own.reason or "")
                for own in tests
            ]
            for name, adjusted in zip(names, intervals.holm(each), strict=True):
                self.put(name, adjusted)

    @property
    def pairs(self) -> list[str]:
        return [name.removesuffix("design") for name in self.first if name.endswith(".design")]


def _pooled_text(texts: list[str]) -> str:
    """Average the equations of a model. Of other words, such as a method's name, take the usual."""
    equations = [equation for text in texts if (equation := Equation.parse(text))]
    if len(equations) < len(texts):
        return Counter(texts).most_common(1)[0][0]

    def mean(sizes: list[float]) -> float:
        return float(f"{mean_of(sizes):.12g}")

    first = equations[0]
    sizes = {
        term: mean([own.coefficients[term] for own in equations]) for term in first.coefficients
    }
    return str(
        replace(first, intercept=mean([own.intercept for own in equations]), coefficients=sizes)
    )
