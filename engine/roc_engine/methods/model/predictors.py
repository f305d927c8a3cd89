"""Read each predictor as the terms that it gives the model."""

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from roc_engine.authoring import (
    CompleteRows,
    InputError,
    KeyPath,
    NumberCells,
    Term,
    meaning,
    meanings,
    natural_order,
    suggestion,
    term_values,
    unusable,
    without_zeros,
)
from roc_engine.methods.model.keys import ModelKeys
from roc_engine.stats.ranking import Floats
from roc_engine.stats.sample import Indices

MOST_LEVELS = 50


class Predictor(Struct, frozen=True):
    key: KeyPath
    terms: list[Term]  # one for a number; for a category one for each level, the reference first
    values: Floats  # the numbers, or each row's index in `terms`

    @property
    def name(self) -> str:
        return self.terms[0].predictor

    @property
    def is_category(self) -> bool:
        return self.terms[0].level is not None

    @property
    def estimated(self) -> list[Term]:
        """List the terms that have a coefficient to estimate."""
        return self.terms[1:] if self.is_category else self.terms

    def of(self, term: Term) -> Floats:
        if not self.is_category:
            return self.values
        return np.equal(self.values, self.terms.index(term)).astype(np.float64)

    def take(self, rows: Indices) -> "Predictor":
        return replace(self, values=self.values[rows])


def read_predictors(rows: CompleteRows, keys: ModelKeys) -> list[Predictor]:
    return [
        _read(rows, (key, at), keys.term_of(name), keys.reference_of(name))
        for key, names in (("predictors", keys.predictors), ("added", keys.added or []))
        for at, name in enumerate(names)
    ]


def _read(rows: CompleteRows, key: KeyPath, term: Term, reference: str | None) -> Predictor:
    variable = rows.by_path[key]
    if variable.labels is not None or reference is not None:
        if term.is_log:
            raise InputError(f"`{term.column}` is a category, so it has no logarithm.", *key)
        return _category(rows, key, term.column, reference)
    values = term_values(term, variable.values)
    if not (is_finite := np.isfinite(values)).all():
        raise rows.error(variable, int(is_finite.argmin()), unusable(term))
    if rows.smallest_group > 1 and len(sizes := np.unique(values, return_counts=True)[1]) == 2:
        _require_level_sizes(sizes, rows.smallest_group, term.column, key)  # a category in numbers
    return Predictor(key, [term], values)


def _category(rows: CompleteRows, key: KeyPath, column: str, reference: str | None) -> Predictor:
    variable, labels = rows.by_path[key], rows.read.columns[key].labels
    cells = NumberCells(variable.values).words()
    used, codes = np.unique(variable.values if labels else cells.codes, return_inverse=True)
    if len(used) > MOST_LEVELS:
        raise InputError(
            f"`{column}` has {len(used):,} levels, and a category may have {MOST_LEVELS}. "
            "Merge some, or leave it out if it is an id.",
            *key,
        )
    words = [without_zeros((labels.words if labels else cells.spellings)[code]) for code in used]
    order = natural_order(words)
    if reference is not None:
        meant = labels.named(reference) if labels else meanings(reference)
        if not any(meaning(word) in meant for word in words):
            message = f"no row in use has `{reference}` for `{column}`."
            raise InputError(f"{message} {suggestion(reference, words)}", "reference")
        order.sort(key=lambda at: meaning(words[at]) not in meant)
    _require_level_sizes(np.bincount(codes), rows.smallest_group, column, key)
    terms = [Term(column, level=words[at]) for at in order]
    return Predictor(key, terms, np.argsort(order)[codes].astype(np.float64))


def _require_level_sizes(sizes: Indices, fewest: int, column: str, key: KeyPath) -> None:
    if sizes.min() < fewest:
        raise InputError(
            f"a level of `{column}` has only {sizes.min()} of the rows, so its coefficient would "
            f"tell of those few people. In a file that is not published, each level needs "
            f"{fewest}. Merge it with another by `recode` under `define`.",
            *key,
        )
