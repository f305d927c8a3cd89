"""Compare the modalities in one measure of accuracy."""

import math
from itertools import combinations

from roc_engine.authoring import Findings, Kind, Undefined
from roc_engine.methods.readers.keys import ReadersKeys
from roc_engine.methods.readers.variance import Accuracies, Error
from roc_engine.stats.intervals import holm


def compare(
    findings: Findings, accuracies: Accuracies, keys: ReadersKeys, measure: str = ""
) -> dict[str, Accuracies]:
    """Test the modalities together and in pairs, with one error term pooled over them all.

    Return each pair's differences. `measure` is part of each name, and is empty for the AUC.
    """
    modalities, rule = accuracies.design.modalities, keys.degrees_of_freedom
    count, alone = len(modalities), Undefined("there is only one modality")
    error = accuracies.difference_error(rule) if count > 1 else alone
    pairs = {
        f"{first.name}.vs.{second.name}": accuracies[a] - accuracies[b]
        for (a, first), (b, second) in combinations(enumerate(modalities), 2)
    }
    statistic: float | Undefined
    p: float | Undefined
    p_values: list[float | Undefined]
    if isinstance(error, Undefined):
        statistic, p, p_values = error, error, [error] * len(pairs)
    else:
        # F = MS(T) / D is also the mean of the pairs' squared t statistics.
        squares = [pair.mean**2 / error.variance for pair in pairs.values()]
        statistic = math.fsum(squares) / len(squares)
        p, p_values = error.p(statistic, count - 1), [error.p(square) for square in squares]
    test = findings.under(measure)
    test.add("statistic", statistic, "number")
    test.add("df.numerator", count - 1, "count")
    test.add("df", degrees_of_freedom(error), "number")
    test.add("p", p, "p")
    for name, own_p, adjusted in zip(pairs, p_values, holm(p_values), strict=True):
        own = findings.under(name).under(measure)
        add_difference(own, pairs[name].mean, error, keys, "proportion" if measure else "bounded")
        own.add("p", own_p, "p")
        own.add("p_holm", adjusted, "p")
    return pairs


def add_difference(
    findings: Findings, value: float, error: Error | Undefined, keys: ReadersKeys, kind: Kind
) -> None:
    interval = error if isinstance(error, Undefined) else error.interval(value, keys.level, -1.0)
    findings.estimate("difference", value, interval, kind, se=True)


def degrees_of_freedom(error: Error | Undefined) -> float | Undefined:
    if isinstance(error, Undefined):
        return error
    if math.isinf(error.df):
        return Undefined("it is infinite, as the readers agree exactly")
    return error.df
