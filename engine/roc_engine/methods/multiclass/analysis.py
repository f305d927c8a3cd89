"""Estimate AUCs for several classes: each pair's, their mean, and each against the rest."""

from functools import partial
from itertools import chain

import numpy as np
from msgspec.structs import replace

from roc_engine.authoring import (
    SMALL_GROUP,
    Curve,
    Estimate,
    Estimated,
    Findings,
    InputError,
    Limits,
    Named,
    Result,
    Undefined,
    Withheld,
    listed,
    load_classes,
    takes,
    verdict,
)
from roc_engine.methods.multiclass.keys import MulticlassKeys
from roc_engine.methods.multiclass.pairs import ClassPairs, Sides, tallies_of
from roc_engine.stats import intervals
from roc_engine.stats.auc_intervals import AucInterval, default_interval, logit, standard_error
from roc_engine.stats.coarsening import note_withheld
from roc_engine.stats.distributions import critical_t
from roc_engine.stats.independence import independent_units
from roc_engine.stats.ranking import Floats
from roc_engine.stats.resampling import Resampler
from roc_engine.stats.sample import add_exclusions, count_clusters


class MulticlassResult(Result):
    """A class's `n` and its `auc` against the rest are on `curves[NAME]`."""

    n = Named[int]()
    classes = Named[int]()
    excluded = Named[int]()
    level = Named[float]()
    direction = Named[str]()
    auc = Estimated[Estimate]()
    macro_auc = Estimated[Estimate]()


@takes(MulticlassKeys)
def multiclass(keys: MulticlassKeys, limits: Limits) -> MulticlassResult:
    """Estimate Hand and Till's AUC, from a score for each class, or one and ordered `classes`.

    References
    ----------
    Hand DJ, Till RJ (2001). A simple generalisation of the area under the ROC curve for multiple
    class classification problems. Machine Learning 45:171-186.

    DeLong ER, DeLong DM, Clarke-Pearson DL (1988). Comparing the areas under two or more correlated
    receiver operating characteristic curves: a nonparametric approach. Biometrics 44:837-845.

    >>> grades = ["low", "low", "mid", "mid", "high", "high"]
    >>> result = multiclass(outcome=grades, score=[1, 3, 2, 4, 5, 6], classes=grades[::2])
    >>> result["low.vs.mid.auc"], round(result["auc"], 4)
    (0.75, 0.9167)
    """
    classes = load_classes(keys, limits)
    design = ClassPairs(classes, keys.direction)
    if design.ordered and keys.classes is None:
        raise InputError(
            f"one score needs `classes`: list {listed(classes.labels)} from lowest to highest. "
            "The order is never guessed. For classes without an order, map each to its own score.",
            "score",
        )
    findings = Findings("multiclass")
    held = [independent_units(classes.index == place, classes.clusters) for place in design.places]
    _describe(findings, design, held)
    observed = design.aucs(design.observed)
    resampled = _resampled(design, keys, limits) if keys.bootstrap else None
    variances = {} if resampled else design.variances(held)
    few = Undefined(
        f"a class has fewer than two {'participants' if keys.cluster is None else 'clusters'}"
    )
    for name, (values, sides) in observed.items():
        auc, places = float(values[0]), chain(*sides) if sides else design.places
        lacking = few if min(held[place] for place in places) < 2 else None
        if resampled:
            interval = lacking or intervals.percentile(resampled[name], keys.level)
            findings.estimate(name, auc, interval, "bounded", se=True)
            continue
        se = standard_error(auc, lacking or variances[name])
        _interval(design, auc, se, sides, keys.level).add_to(findings, auc, name)
    _check_direction(findings, list(observed))
    findings.add("direction", keys.direction, "text")
    findings.add("level", keys.level, "setting")
    if resampled:
        findings.add("seed", keys.seed, "setting")
        findings.add("resamples", keys.resamples, "count")
    return MulticlassResult(findings)


def _interval(
    design: ClassPairs, auc: float, se: float | Undefined, sides: Sides | None, level: float
) -> AucInterval:
    """Return the interval that `roc` would give, or for a mean of AUCs the logit interval."""
    clusters, places = design.classes.clusters, list(design.places)
    if sides or isinstance(se, Undefined):
        sample, rows = design.sample(*sides or (places[1:], places[:1]))
        sample = replace(sample, clusters=None if clusters is None else clusters[rows])
        return default_interval(auc, se, sample, level)
    index = design.classes.index
    df = min(independent_units(index == place, clusters) for place in places) - 1
    stretch = critical_t(level, df) / intervals.critical_z(level)
    return AucInterval(logit(auc, stretch * se, level), se, "logit-t")


def _resampled(design: ClassPairs, keys: MulticlassKeys, limits: Limits) -> dict[str, Floats]:
    resampler = Resampler(keys.resamples, keys.seed, limits)
    resampler.require(len(design.classes.index) * len(design.pairs) * 2 // len(design.places))
    drawn = resampler.bootstrap_units(
        design.units(), lambda *draws: tallies_of([draw.staircase for draw in draws])
    )
    return {name: values for name, (values, _) in design.aucs(drawn).items()}


def _describe(findings: Findings, design: ClassPairs, held: list[int]) -> None:
    classes = design.classes
    findings.add("n", len(classes.index), "count")
    findings.add("classes", len(classes.names), "count")
    add_exclusions(findings, classes.excluded)
    if classes.clusters is not None:
        findings.add("clusters", count_clusters(classes.clusters), "count")
    # One small class could be found by subtracting the other classes' curves.
    if is_withheld := min(held) < classes.smallest_group:
        units = "rows" if classes.clusters is None else "clusters"
        why = f"the data are not published, and a class has fewer than {classes.smallest_group}"
        note_withheld(findings, "", "the drawn curves", Withheld(f"{why} {units}"))
    for place, size in enumerate(np.bincount(classes.index)):
        column = classes.columns[0 if design.ordered else place]
        curve = Curve(
            classes.names[place],
            classes.labels[place],
            column,
            smallest_group=classes.smallest_group,
        )
        findings.curves.append(curve)
        own = findings.under(curve.name)
        own.add("n", size, "count")
        if place or not design.ordered:
            own.draw("curve", dict if is_withheld else partial(design.curve, place), aggregate=True)
        noun = "participants" if classes.clusters is None else "clusters"
        warning = f"With {SMALL_GROUP} {noun} or fewer in a class, the estimates are rough."
        passed = f"Each class has more than {SMALL_GROUP} {noun}."
        small = held[place] <= SMALL_GROUP
        if small or min(held) > SMALL_GROUP:
            findings.notes.append(verdict("small-group", curve, small, warning, passed))


def _check_direction(findings: Findings, names: list[str]) -> None:
    limits = ((findings.values[name], findings.values[f"{name}.high"]) for name in names)
    findings.notes.append(
        verdict(
            "direction",
            Curve("", ""),
            any(auc.value == 0 or float(high.value or 1) < 0.5 for auc, high in limits),
            "An AUC is clearly below 0.5.",
            "No AUC is clearly below 0.5.",
            "Check the direction, the order of the classes and which score is whose; none of "
            "them is ever changed for you.",
        )
    )
