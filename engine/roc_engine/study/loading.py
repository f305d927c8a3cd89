"""Load the samples or the rows of an analysis, from its keys."""

from roc_engine.keys.data import SampleKeys, StudyKeys, TableKeys, YesNoKeys
from roc_engine.keys.limits import Limits
from roc_engine.stats.sample import Study
from roc_engine.study.apparent import with_apparent
from roc_engine.study.complete import CompleteRows, complete_rows
from roc_engine.study.named_samples import combined, sample_studies
from roc_engine.study.pooled import pooled_rows
from roc_engine.study.scored import ScoredRows, read_scored
from roc_engine.study.splitting import TableStudy, split_rows
from roc_engine.study.weighting import with_weights
from roc_engine.study.yes_no import read_tests


def load_study(keys: SampleKeys, limits: Limits) -> Study:
    """Load one sample for each score, in each group or named sample.

    `study.pairs()` says which to compare, and `study.design` how.
    """
    if isinstance(keys, StudyKeys) and keys.samples is not None:
        return with_weights(with_apparent(combined(sample_studies(keys, limits))), keys)
    return with_weights(with_apparent(table_study(keys, limits).study), keys)


def table_study(keys: SampleKeys, limits: Limits) -> TableStudy:
    scored = read_scored(keys, limits)
    if isinstance(keys, StudyKeys):
        return split_as_asked(scored, keys, limits)
    return split_rows(scored, limits)


def load_test(keys: YesNoKeys, limits: Limits) -> Study:
    """Load a sample for each test in each group, whose scores are 1 if positive and else 0."""
    return with_weights(split_as_asked(read_tests(keys, limits)[0], keys, limits).study, keys)


def load_rows(keys: TableKeys, limits: Limits) -> CompleteRows:
    """Load the rows that pass `where` and have every column of `keys`. There is at least one.

    >>> from typing import Annotated
    >>> from roc_engine.keys.declaring import column
    >>> class HeightKeys(TableKeys, frozen=True, kw_only=True):
    ...     height: Annotated[str, column("The column of heights.", "number")]
    >>> rows = load_rows(HeightKeys(data={"cm": [170, None, 182]}, height="cm"), Limits())
    >>> rows["height"].values.tolist(), dict(rows.excluded)
    ([170, 182], {'height': 1})
    """
    return (pooled_rows if keys.named_samples else complete_rows)(keys, limits)


def split_as_asked(scored: ScoredRows, keys: StudyKeys | YesNoKeys, limits: Limits) -> TableStudy:
    return split_rows(scored, limits, pairwise=keys.missing == "pairwise", order=keys.group_order)
