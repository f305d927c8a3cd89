"""Draw synthetic studies, and compute the truth about their population."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from roc_engine.errors import InputError
from roc_engine.keys.checking import check
from roc_engine.keys.limits import Limits
from roc_engine.keys.simulate import Population, Simulate
from roc_engine.stats.sample import Mask, Scores
from roc_engine.stats.streams import Stream
from roc_engine.synthetic.binormal import Floats, model_of


def simulate(*, limits: Mapping[str, int] | None = None, **keys: Any) -> dict[str, NDArray[Any]]:
    """Draw synthetic columns: `outcome`, 1 for a case, and `score` or the named scores.

    >>> int(simulate(seed=7, n=240, prevalence=0.3, auc=0.77)["outcome"].sum())
    72
    """
    simulation = check(Simulate, keys)
    scores, is_case = draw_columns(simulation, check(Limits, limits or {}))
    return {"outcome": is_case.astype(np.int64), **cluster_numbers(simulation), **scores}


def draw_columns(simulation: Simulate, limits: Limits) -> tuple[dict[str, Scores], Mask]:
    count = len(simulation.markers)
    limits.require("curves", count, "scores", "simulate")
    limits.require("rows", simulation.size, "rows", "simulate")
    limits.require("cells", simulation.size * count, "scores in all", "simulate")
    scores, is_case = _draw(simulation, simulation.seed, "data", 0, 1)
    return {name: values[0] for name, values in scores.items()}, is_case[0]


def draw_studies(
    population: Population, seed: int, stream: str, first: int, count: int, score: str | None = None
) -> tuple[Scores, Mask]:
    """Draw `count` studies of a stream from `first` on: scores and is_case, both (count, n).

    With fixed group sizes the controls come first. `score` names a score; the default is the first.
    """
    scores, is_case = _draw(population, seed, f"data/{stream}", first, count)
    return scores[score or next(iter(scores))], is_case


def true_auc(population: Population, score: str | None = None) -> float:
    """Return the AUC of the scores as delivered, for the direction `higher`. Ties count half."""
    return model_of(population, score).auc()


def true_rates(
    population: Population, thresholds: ArrayLike, score: str | None = None
) -> tuple[Floats, Floats]:
    """Return the true sensitivity and specificity of calling scores from a threshold positive."""
    return model_of(population, score).rates(np.asarray(thresholds, np.float64))


def _draw(
    population: Population, seed: int, stream: str, first: int, count: int
) -> tuple[dict[str, Scores], Mask]:
    size = population.size
    stretch, shape = (first * size, count * size), (count, size)
    if population.sizes == "random":
        chances = Stream(seed, f"{stream}/outcome").uniform(*stretch)
        is_case: Mask = chances.reshape(shape) < population.share
    else:
        is_case = np.tile(np.arange(size) >= size - population.case_count, (count, 1))
    # Each score has its own stream, so adding a score changes none of those before it.
    independent: list[Floats] = []
    scores = {}
    for name, weights in zip(population.markers, _mixing(population), strict=True):
        own = Stream(seed, f"{stream}/score/{len(independent)}")
        independent.append(_in_clusters(population, own.normal(*stretch).reshape(shape), own))
        deviates = weights[0] * independent[0]
        for weight, other in zip(weights[1:], independent[1:], strict=True):
            deviates += weight * other
        scores[name] = model_of(population, name).scores(deviates, is_case)
    return scores, is_case


def _in_clusters(population: Population, deviates: Floats, stream: Stream) -> Floats:
    """Give each cluster's rows a share of one more deviate. All stay standard normal."""
    if not isinstance(population, Simulate) or not population.cluster_size or not population.icc:
        return deviates
    size, icc = population.cluster_size, population.icc
    shared = stream.normal(population.size, population.size // size).repeat(size)
    return np.asarray(icc**0.5 * shared + (1 - icc) ** 0.5 * deviates)


def cluster_numbers(simulation: Simulate) -> dict[str, NDArray[np.intp]]:
    """Return the column `cluster`, if there is one."""
    size = simulation.cluster_size
    return {"cluster": np.arange(simulation.size) // size + 1} if size else {}


def _mixing(population: Population) -> list[list[float]]:
    """Return the Cholesky factor of the correlations. NumPy's refuses a correlation of 1."""
    factor: list[list[float]] = []
    for at, correlations in enumerate(population.correlations):
        row: list[float] = []
        possible = True
        for earlier, correlation in zip(factor, correlations, strict=False):
            rest = correlation - sum(a * b for a, b in zip(row, earlier, strict=False))
            possible &= earlier[-1] > 0 or abs(rest) < 1e-9
            row.append(rest / earlier[-1] if earlier[-1] else 0.0)
        variance = 1 - sum(weight**2 for weight in row)
        if not possible or variance < -1e-9:
            raise InputError(
                f"no {at + 1} scores can have these correlations with one another.",
                "simulate",
                "correlation",
            )
        factor.append([*row, variance**0.5 if variance > 1e-12 else 0.0])
    return factor
