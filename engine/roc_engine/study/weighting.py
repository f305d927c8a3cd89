"""Weight a study's samples as its keys ask, and stop at outcomes that are missing selectively."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np
from msgspec.structs import replace

from roc_engine.errors import InputError
from roc_engine.keys.data import TableKeys
from roc_engine.keys.sampling import can_correct, weighting_key
from roc_engine.results.curves import group_label, group_name
from roc_engine.stats.independence import independent_units
from roc_engine.stats.sample import Sample, Scores, Study
from roc_engine.stats.sampling import Sampling, Strata
from roc_engine.stats.verification import (
    NobodyVerifiedError,
    Verification,
    classes_of,
    dependence,
)
from roc_engine.study.sampling import numbered_units, samplings


def with_weights(study: Study, keys: TableKeys) -> Study:
    """Give each sample its `sampling`, if the keys weight the rows."""
    if getattr(keys, "verification", "") is None:
        _refuse_selective_verification(study, keys)
    if (key := weighting_key(keys)) is None:
        return study
    is_split = getattr(keys, "group", None) is not None
    by_group = groupby(study.samples, lambda sample: is_split and group_name(sample.curve))
    groups = [list(samples) for _, samples in by_group]  # each has its scores on the same rows
    made = _verifications(groups, is_split) if key == "verification" else _samplings(groups)
    pairs = zip(groups, made, strict=True)
    return replace(study, samples=[replace(s, sampling=own) for group, own in pairs for s in group])


def _samplings(groups: list[list[Sample]]) -> list[Sampling]:
    firsts = [group[0] for group in groups]
    made = samplings([(s.variables, s.clusters) for s in firsts], firsts[0].curve.smallest_group)
    for sample, own in zip(firsts, made, strict=True):
        if own.is_telling(sample.is_case) or own.is_telling(~sample.is_case):
            raise InputError(
                f"with fewer than {own.fewest} cases or controls, the weighted results would show "
                "who they are. Add `publish: exact` if that may be shown.",
                "sampling_weight",
            )
    return made


def _verifications(groups: list[list[Sample]], is_split: bool) -> list[Sampling]:
    tested = [[sample.with_unverified() for sample in group] for group in groups]
    units = numbered_units([(len(own[0].scores), own[0].clusters) for own in tested])
    count = max(own.max() for own in units) + 1
    rows = sum(len(group[0].scores) for group in groups)
    strata = Strata(np.zeros(count, np.intp), np.array([count]), rows)
    made: list[Sampling] = []
    for (sample, *_), everybody, own in zip(groups, tested, units, strict=True):
        is_verified = np.arange(len(own)) < len(sample.scores)
        where = f" in `{group_label(sample.curve)}`" if is_split else ""
        fewest, lacking = sample.curve.smallest_group, sample.unverified
        if lacking and 0 < independent_units(~lacking.is_case, lacking.clusters) < fewest:
            raise InputError(
                f"fewer than {fewest} participants{where} are unverified, and the correction "
                "would show their results. Add `publish: exact` if those may be shown.",
                "verification",
            )
        try:
            classes = classes_of([each.scores for each in everybody], is_verified)
        except NobodyVerifiedError as error:
            raise InputError(
                f"none of {error.args[0]:,} participants{where} with similar results was "
                "verified, so nobody can stand for them, and sensitivity and specificity cannot "
                "be estimated. Verify a random sample of them.",
                "verification",
            ) from None
        of_verified = classes[is_verified]
        weights = (np.bincount(classes) / np.bincount(of_verified))[of_verified]
        first = sum(len(each.weights) for each in made)
        made.append(Verification(weights, own, strata, first, classes=classes))
    return made


def _refuse_selective_verification(study: Study, keys: TableKeys) -> None:
    remedy = "Add `verification: partial` to correct for that. Or add"
    if weighting_key(keys):
        remedy = "Give them a weight of 0, and the others weights that allow for that. Or add"
    elif keys.imputation is not None:
        remedy = "Impute those outcomes too. Or add"
    elif not can_correct(keys):
        remedy = "This block cannot correct for that. You can add"
    for sample in study.samples:
        for which, verified, lacking in _results_by_verification(sample):
            if len(lacking) and (shares := dependence(verified, lacking, len(study.samples))):
                raise InputError(
                    f"{len(lacking):,} rows have no outcome, and that depends on "
                    f"`{sample.curve.score}`: {shares[0]:.0%} of those with {which} results have "
                    f"one, and {shares[1]:.0%} of the rest. Leaving them out biases the results. "
                    f"{remedy} `verification: verified-only`, to publish uncorrected results with "
                    "a warning.",
                    "outcome",
                )


def _results_by_verification(sample: Sample) -> Iterator[tuple[str, Scores, Scores]]:
    """Yield a word for the low results, and the results of the verified and of the unverified."""
    if sample.unverified is None:
        return
    yield "lower", sample.scores, sample.unverified.scores
    if (unclear := sample.indeterminate) and unclear.unverified:
        verified, lacking = (
            np.repeat([0, 1], [len(own.scores) for own in both])
            for both in ((sample, unclear), (sample.unverified, unclear.unverified))
        )
        yield "clear", verified, lacking
