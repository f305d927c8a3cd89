"""Split the rows of one table into samples: one for each score in each group."""

from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from roc_engine.errors import InputError
from roc_engine.keys.data import StudyKeys
from roc_engine.keys.limits import Limits
from roc_engine.keys.names import curve_names
from roc_engine.keys.spelling import without_zeros
from roc_engine.results.curves import in_group
from roc_engine.results.record import Curve
from roc_engine.stats.sample import Indices, Mask, Sample, Study
from roc_engine.study.markers import Marker
from roc_engine.study.natural_order import natural_order
from roc_engine.study.scored import ScoredRows
from roc_engine.tables.cells import Codes, either, if_any
from roc_engine.tables.column import ColumnLabels

_USE_SAMPLES = "Name the groups yourself with `samples`, each with its own `where`."


class TableStudy(NamedTuple):
    """What one table gives a study."""

    scored: ScoredRows
    study: Study
    unused: Mask | None  # the rows that are in no curve

    def used(self) -> Indices:
        """Return the places in their table of the rows that are used."""
        rows = self.scored.rows
        return rows.positions()[rows.picks(self.unused)]


def split_rows(
    scored: ScoredRows, limits: Limits, *, pairwise: bool = False, order: list[str] | None = None
) -> TableStudy:
    """Split the rows into samples. `order` has the groups that come first."""
    group = scored.rows.columns.get(("group",))
    if group is None or group.labels is None:
        return _by_score(scored, pairwise)
    return _by_group(scored, group.labels, limits, pairwise, order)


def _without_scores(markers: list[Marker], pairwise: bool) -> Mask | None:
    """Return the rows that lack any score, or with `pairwise` every score."""
    no_score, *gaps = (marker.missing for marker in markers)
    for gap in gaps:
        if not pairwise:
            no_score = either(no_score, gap)
        elif no_score is not None:
            no_score = None if gap is None else if_any(no_score & gap)
    return no_score


def _by_score(scored: ScoredRows, pairwise: bool) -> TableStudy:
    no_score = _without_scores(scored.markers, pairwise)
    samples = _samples(scored, no_score, pairwise)
    study = Study(samples, paired=len(samples) > 1, excluded=scored.rows.excluded(no_score))
    return TableStudy(scored, study, scored.rows.lost(no_score))


def _by_group(
    scored: ScoredRows, group: ColumnLabels, limits: Limits, pairwise: bool, first: list[str] | None
) -> TableStudy:
    rows, markers = scored.rows, scored.markers
    title, size = group.column.title, len(group.words)
    limits.require("curves", size, f"groups of {title}", "group")
    limits.require("curves", size * len(markers), f"scores × groups of {title}", "group")
    no_score, is_case = _without_scores(markers, pairwise), scored.outcome.is_positive
    fewest = np.full(size, rows.count())  # people among each group's cases, or its controls
    are_apart = pairwise or markers[0].indeterminate is not None
    for marker in markers if are_apart else markers[:1]:
        lost = either(rows.lost(either(no_score, marker.numbers.absent)), rows.outcome.absent)
        for side in (is_case, ~is_case):
            picks = rows.picks(either(lost, ~side))
            fewest = np.minimum(fewest, _people(group.codes[picks], rows.clusters_at(picks), size))
    whole = fewest > 0
    asked = group.named(first)
    group.require(asked, "group_order")
    order = natural_order(group.words, [*map(group.meanings.index, asked), *group.in_own_order()])
    lacking = np.count_nonzero(~whole)
    if not whole.any():
        _samples(scored, no_score, pairwise)  # says so, if all the rows together lack an outcome
    tiny = np.median(np.bincount(group.codes + 1)[1:]) <= 2 and rows.weight is None
    if not whole.any() or (lacking > 2 and (tiny or lacking > size / 2)):
        raise InputError(
            f"{lacking} of the {size} groups of {title} lack cases or controls. "
            "`group` takes a column with a few large groups; for an id, use `cluster`.",
            "group",
        )
    # Left out before any comparison, so that the tests are of the groups that can be shown.
    if not (whole := whole & (fewest >= rows.smallest_group)).any():
        raise InputError(
            f"no group of {title} has {rows.smallest_group} cases and {rows.smallest_group} "
            "controls, which a file that is not published needs. Merge some groups, or add "
            "`publish: exact` if their results may be shown.",
            "group",
        )
    left_out = [group.words[code] for code in order if not whole[code]]
    codes = [code for code in order if whole[code]]
    names = curve_names([without_zeros(group.words[at]) for at in codes], "group", _USE_SAMPLES)
    samples = [
        replace(sample, curve=in_group(sample.curve, name, group.words[code]))
        for name, code in zip(names, codes, strict=True)
        for sample in _samples(scored, no_score, pairwise, among=group.codes == code)
    ]
    dropped = np.append(~whole, False)[group.codes]
    excluded = rows.excluded(no_score, left_out=dropped)
    shared = rows.cluster is not None
    study = Study(samples, clusters_shared=shared, excluded=excluded, left_out=left_out)
    return TableStudy(scored, study, either(rows.lost(no_score), if_any(dropped)))


def _people(groups: Codes, clusters: Indices | None, size: int) -> Indices:
    """Count each group's rows, or its clusters."""
    if clusters is not None:
        groups = np.unique(clusters.astype(np.int64) * size + groups) % size
    return np.bincount(groups, minlength=size)


def _samples(
    scored: ScoredRows, no_score: Mask | None, pairwise: bool, among: Mask | None = None
) -> list[Sample]:
    """Make a sample for each score, of all the rows or of one group's."""
    rows, outcome, markers = scored
    outside = either(None if among is None else ~among, rows.outcome.absent)
    shared = rows.picks(either(rows.lost(no_score), outside))
    positive, negative = " or ".join(outcome.positive), " or ".join(outcome.negative)
    samples = []
    for marker in markers:
        gap, picks, present = marker.missing if pairwise else no_score, shared, None
        unscored = either(gap, marker.is_indeterminate)
        if unscored is not None and unscored is not no_score and unscored[shared].any():
            picks, present = rows.picks(either(rows.lost(unscored), outside)), ~unscored[shared]
        true_auc = marker.true_auc
        if true_auc is not None and marker.direction == "lower":
            true_auc = 1 - true_auc
        column = marker.column
        sample = Sample(
            Curve(marker.name, column, column, positive, negative, rows.smallest_group),
            marker.numbers.values[picks],
            outcome.is_positive[picks],
            marker.direction,
            present,
            rows.clusters_at(picks),
            marker.levels,
            rows.excluded(gap) if among is None else rows.excluded_from_group(gap, among),
            true_auc,
            rows.identity_at(picks),
            rows.variables(picks, other_than=StudyKeys),
            marker.risks.model if marker.risks else None,
            is_lost=None if outcome.is_lost is None else outcome.is_lost[picks],
        )
        if (is_unclear := marker.is_indeterminate) is not None:
            picks = rows.picks(either(either(rows.lost(gap), outside), ~is_unclear))
            is_case, clusters = outcome.is_positive[picks], rows.clusters_at(picks)
            unclear = Sample(sample.curve, np.zeros(len(is_case)), is_case, clusters=clusters)
            lacking = _unverified(scored, marker, sample, either(gap, ~is_unclear), among)
            sample = replace(sample, indeterminate=replace(unclear, unverified=lacking))
        _require_both(scored, sample)
        unverified = _unverified(scored, marker, sample, unscored, among)
        samples.append(replace(sample, unverified=unverified))
    return samples


def _unverified(
    scored: ScoredRows, marker: Marker, sample: Sample, no_score: Mask | None, among: Mask | None
) -> Sample | None:
    """Make a sample of the rows that lack only their outcome, if any row lacks that."""
    rows = scored.rows
    if (absent := rows.outcome.absent) is None:
        return None
    others = ~absent if among is None else ~(absent & among)
    for why, gap in rows.gaps(no_score).items():
        if why != "outcome" and gap is not None:
            others |= gap
    picks = rows.picks(others)
    scores, clusters = marker.numbers.values[picks], rows.clusters_at(picks)
    return Sample(
        sample.curve, scores, np.zeros(len(scores), bool), sample.direction, None, clusters
    )


def _require_both(scored: ScoredRows, sample: Sample) -> None:
    cases = np.count_nonzero(sample.is_case)
    if cases and sample.is_control.any():
        return
    if sample.is_lost is not None:
        problem = "is followed without the event to" if cases else "has the event by"
        raise InputError(f"nobody {problem} the `horizon`. Is it in the unit of `time`?", "horizon")
    outcome = scored.rows.outcome
    message = (
        f"there are no {'controls' if cases else 'cases'}: "
        f"{outcome.column.title} has {outcome.summary()}"
    )
    if sample.excluded:
        lost = ", ".join(f"{count:,} for `{why}`" for why, count in sample.excluded.items())
        message += f", and `{sample.curve.score}` loses rows with a missing value ({lost})"
    if sample.indeterminate and (unclear := len(sample.indeterminate.is_case)):
        message += f", and {unclear:,} results are indeterminate"
    raise InputError(f"{message}.", "outcome")
