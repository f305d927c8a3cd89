"""Estimate interval likelihood ratios: what a score in each band says of the odds of a case."""

from itertools import pairwise

import numpy as np

from roc_engine.authoring import Findings, InputError, Undefined, Withheld, aliases, suggestion
from roc_engine.methods.roc.keys import RocKeys
from roc_engine.methods.roc.stops import Stops
from roc_engine.stats.confusion import Measurer
from roc_engine.stats.independence import independent_units
from roc_engine.stats.printing import given_score, score_text, threshold_value
from roc_engine.stats.ranking import Ranking
from roc_engine.stats.resampling import Resampler
from roc_engine.stats.sample import Study

_NOBODY = Undefined("nobody has a score in this band")
_NO_CONTROL = Undefined("no control has a score in this band")


def add_bands(findings: Findings, stops: Stops, keys: RocKeys, resampler: Resampler) -> None:
    """Add each band, from the lowest. A score at a limit is in the band nearer to the cases."""
    ranking, sample = stops.ranking, stops.ranking.sample
    given = keys.bands_for(sample.curve)
    resampler.limits.require("cutoffs", len(given), "limits of bands", "bands")
    limits = sorted(given_score(limit, ranking, "bands") for limit in given)
    if not limits:
        return
    if len(set(limits)) < len(limits):
        raise InputError("`bands` lists a limit twice.", "bands")
    for number, limit in enumerate(limits, 1):
        value = threshold_value(limit, [ranking], score_text(limit), given=True)
        findings.put(f"bands.limit.{number}", value)
    order = slice(None, None, 1 if sample.direction == "higher" else -1)
    edges = [(0, 0), *map(ranking.negatives, limits[order]), (ranking.m, ranking.n)]
    if not (why := _withheld(ranking, limits)):
        stops.cutoffs += limits
    measurer = Measurer.of(keys)
    for number, (start, end) in enumerate(list(pairwise(edges))[order], 1):
        own, cases, controls = (
            findings.under(f"bands.{number}"),
            end[0] - start[0],
            end[1] - start[1],
        )
        own.add("cases", why or cases, "count")
        own.add("controls", why or controls, "count")
        # Being in the band is a yes/no test, whose LR+ and PPV are what we want.
        table, parts = measurer.tables_between(ranking, start, end, resampler)
        found = measurer.estimates(
            why or (table if cases + controls else _NOBODY), None if why else parts
        )
        ratio, interval = found["lr_positive"]
        is_infinite = not why and cases and not controls
        own.estimate("likelihood_ratio", _NO_CONTROL if is_infinite else ratio, interval)
        own.estimate("probability", *found["ppv"], "proportion")


def _withheld(ranking: Ranking, limits: list[float]) -> Withheld | None:
    """Say why all bands are withheld, if one is small: the others would give it away."""
    sample, fewest = ranking.sample, ranking.sample.curve.smallest_group
    if not sample.curve.is_coarse:
        return None
    band = np.sum([ranking.positives(limit) for limit in limits], axis=0)
    sizes = (independent_units(band == at, sample.clusters) for at in range(len(limits) + 1))
    if any(0 < size < fewest for size in sizes):
        return Withheld(f"the data are not published, and a band has fewer than {fewest} people")
    return None


def check_band_names(keys: RocKeys, study: Study) -> None:
    known = [name for sample in study.samples for name in aliases(sample.curve) if name]
    for name in keys.bands if isinstance(keys.bands, dict) else ():
        if name not in known:
            raise InputError(f"`{name}` is no curve. {suggestion(name, known)}", "bands", name)
