"""ROC curves, their AUCs, cut-offs and comparisons."""

from roc_engine.authoring import (
    Findings,
    InputError,
    Limits,
    advise_on_missing_codes,
    group_label,
    load_study,
    takes,
)
from roc_engine.methods.roc.adjusted import add_adjusted
from roc_engine.methods.roc.area import add_auc, add_partial_auc
from roc_engine.methods.roc.band import add_band, add_simultaneous_band
from roc_engine.methods.roc.bands import add_bands, check_band_names
from roc_engine.methods.roc.binormal import add_binormal
from roc_engine.methods.roc.checks import check_curve
from roc_engine.methods.roc.comparison import add_comparisons
from roc_engine.methods.roc.cutoff_differences import compare_at_cutoffs
from roc_engine.methods.roc.cutoffs import add_cutoffs
from roc_engine.methods.roc.design import Design, FoldedDesign
from roc_engine.methods.roc.folds import Folds, add_mean_auc
from roc_engine.methods.roc.keys import RocKeys
from roc_engine.methods.roc.listings import add_listings
from roc_engine.methods.roc.optimism import for_optimism
from roc_engine.methods.roc.result import RocResult
from roc_engine.methods.roc.rows import add_rows
from roc_engine.methods.roc.stops import Stops
from roc_engine.methods.roc.subgroups import Subgroups
from roc_engine.methods.roc.weighted import WeightedDesign, add_uncorrected
from roc_engine.stats.ranking import Ranking
from roc_engine.stats.resampling import Resampler
from roc_engine.stats.sample import Study

# Each resample has a fixed cost, which is about that of so many rows.
_LEAST_ROWS = 300


@takes(RocKeys)
def roc(keys: RocKeys, limits: Limits) -> RocResult:
    """Estimate the ROC curve and AUC of one or more scores, with cut-offs and comparisons.

    Give columns by name with a data frame, a mapping or a file, or give arrays directly.

    References
    ----------
    DeLong, DeLong and Clarke-Pearson (1988), Biometrics 44:837, for the AUC's variance and tests.
    Newcombe (2006), Stat Med 25:559, for its interval in small studies. Obuchowski (1997),
    Biometrics 53:567, for clusters. LeDell, Petersen and van der Laan (2015), Electron J Stat
    9:1583, and Nadeau and Bengio (2003), Mach Learn 52:239, for cross-validation. Janes and Pepe
    (2009), Biometrika 96:371, for covariates. Campbell (1994), Stat Med 13:499, for the
    simultaneous band. Alonzo and Pepe (2005), Appl Stat 54:173, for partial verification.

    >>> result = roc(outcome=[0, 0, 1, 1], score=[1, 2, 2, 3], cutoffs={"low": 2})
    >>> result["auc"], result["at.low.specificity"]
    (0.875, 0.5)
    """
    limits.require("cutoffs", len(keys.cutoffs), "cut-offs", "cutoffs")
    study = load_study(keys, limits)
    clustered = any(sample.clusters is not None for sample in study.samples)
    if clustered:
        keys.refuse_unsound(cluster=True)
    resampler = Resampler(keys.resamples, keys.seed, limits)
    if resamples := _resampled_rows(study, keys, clustered):
        resampler.require(resamples)
    repeater = for_optimism(resampler, keys, sum(len(each.scores) for each in study.samples))
    is_quick = keys.optimism == "quick" and keys.chooses_cutoff

    def add_settings(findings: Findings) -> None:
        findings.add("level", keys.level, "setting")
        findings.add("interval", keys.interval, "text")
        findings.add("seed", keys.seed, "setting")
        if resamples or is_quick:
            findings.add("resamples", (resampler if resamples else repeater).resamples, "count")
        if is_quick:
            findings.add("optimism.resamples", repeater.resamples, "count")

    findings = Findings("roc")
    study.describe(findings)
    advise_on_missing_codes(findings, keys, study)
    rankings = [Ranking(sample) for sample in study.samples]
    stops = list(map(Stops, rankings))
    folds = {} if keys.folds is None else {ranking: Folds(ranking) for ranking in rankings}
    weighted = WeightedDesign(study) if study.samples[0].sampling else None
    for ranking, own_stops in zip(rankings, stops, strict=True):
        own = ranking.sample.describe(findings)
        add_settings(own)
        own.add("direction", ranking.sample.direction, "text")
        own.add("prevalence", keys.prevalence or ranking.sample.prevalence, "proportion")
        source = (keys.samples or {}).get(group_label(ranking.sample.curve))
        if ranking.sample.true_auc is not None and (
            drawn := (source and source.simulate) or keys.simulate
        ):
            own.add("simulate.seed", drawn.seed, "setting")
        if folds:
            add_mean_auc(own, folds[ranking], keys)
        elif weighted:
            weighted.add_auc(own, ranking, keys.level)
        else:
            add_auc(own, ranking, keys, resampler)
        if keys.partial:
            add_partial_auc(own, ranking, keys.partial, keys, resampler)
        if keys.smooth:
            add_binormal(own, ranking, keys, resampler)
        if keys.adjust is not None:
            add_adjusted(own, own_stops, keys.level, resampler)
        if keys.band in (True, "pointwise"):
            add_band(own, own_stops, keys.level, resampler, widens=keys.interval == "auto")
        add_listings(own, own_stops, keys.prevalence)
        check_curve(own, ranking, keys)
    if keys.imputation is None:
        add_rows(findings, study)
    thresholds = add_cutoffs(findings, study, stops, keys, resampler, repeater)
    for each in stops if keys.band == "simultaneous" else ():
        own = findings.under(each.ranking.sample.curve.name)
        add_simultaneous_band(own, each, keys.level, resampler)
    for ranking in rankings if keys.verification == "partial" else ():
        own = findings.under(ranking.sample.curve.name).under("verified")
        add_uncorrected(own, ranking, thresholds, keys, resampler)
    if keys.bands:
        check_band_names(keys, study)
        for each in stops:
            add_bands(findings.under(each.ranking.sample.curve.name), each, keys, resampler)
    if keys.subgroups is not None:
        subgroups = Subgroups(keys, limits, resampler, thresholds)
        for ranking in rankings:
            subgroups.add(findings.under(ranking.sample.curve.name), ranking)
    if len(rankings) > 1:
        add_settings(findings)
        is_default = keys.interval == "auto"
        design = FoldedDesign(study, is_default, folds) if folds else Design(study, is_default)
        add_comparisons(findings, weighted or design, rankings, keys, resampler)
        compare_at_cutoffs(findings, design, rankings, thresholds, keys, repeater)
    elif keys.margin or keys.permutation:
        key = "margin" if keys.margin else "permutation"
        raise InputError(f"`{key}` compares curves, and there is only one.", key)
    return RocResult(findings)


def _resampled_rows(study: Study, keys: RocKeys, clustered: bool) -> int:
    """Count the rows that one resample costs, over every statistic that draws its own."""
    least_squares = keys.smooth in (True, "binormal")
    passes = sum(map(bool, (keys.interval == "bootstrap", keys.partial, keys.band, least_squares)))
    passes += keys.adjust is not None
    clustered &= keys.cluster_interval == "bootstrap"
    corrects = keys.optimism not in (None, False, "quick")
    tables = 1 if keys.indeterminate is None else 3
    per_cutoff = clustered * tables + corrects * len(study.samples)
    per_cutoff += keys.optimism == "cross-validation"
    per_pair = bool(keys.partial) + keys.permutation
    passes += per_cutoff * len(keys.cutoffs) + per_pair * (len(study.samples) - 1)
    if keys.subgroups is not None:
        columns = len(study.samples[0].variables.each("subgroups"))
        passes += columns * ((keys.interval == "bootstrap") + clustered * len(keys.cutoffs))
    if clustered and keys.bands:
        passes += 1 + max(len(keys.bands_for(sample.curve)) for sample in study.samples)
    return passes * sum(max(len(sample.scores), _LEAST_ROWS) for sample in study.samples)
