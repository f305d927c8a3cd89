"""Read each predictor's values, and settle its levels or knots."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np
from msgspec import Struct, field
from msgspec.structs import replace

from roc_engine.authoring import (
    CompleteRows,
    InputError,
    KeyPath,
    NumberCells,
    RiskCells,
    Term,
    log_odds,
    meaning,
    meanings,
    natural_order,
    rows_per_person,
    suggestion,
    term_values,
    unusable,
    without_zeros,
)
from roc_engine.methods.model.forms import EXISTING, KNOT_COUNTS, PredictorForm, partners
from roc_engine.methods.model.keys import ModelKeys
from roc_engine.methods.model.splines import default_knots, round_quantiles, spline_columns
from roc_engine.stats.isolating import isolates_a_few
from roc_engine.stats.ranking import Floats
from roc_engine.stats.sample import Indices

MOST_LEVELS = 50
_LEAST_AROUND = 5  # people whom a default knot is rounded over, even in a published file


class Predictor(Struct, frozen=True):
    key: KeyPath
    form: PredictorForm
    values: Floats  # the column's numbers, each row's index in the levels, or a model's log odds
    parts: "tuple[Predictor, ...]" = ()  # of an interaction, whose `values` mean nothing
    factors: dict[Term, Floats] = field(default_factory=dict)  # of an existing model

    @property
    def name(self) -> str:
        return self.form.term.predictor

    def columns(self) -> Floats:
        """Return the values that its coefficients multiply, a row for each."""
        if self.parts:
            first, second = (part.columns() for part in self.parts)
            return (first[:, None] * second).reshape(-1, len(self.values))
        return columns_of(self.form, self.values)

    def take(self, rows: Indices) -> "Predictor":
        parts = tuple(part.take(rows) for part in self.parts)
        factors = {term: values[rows] for term, values in self.factors.items()}
        return replace(self, values=self.values[rows], parts=parts, factors=factors)


def columns_of(form: PredictorForm, values: Floats) -> Floats:
    """Return `Predictor.columns` for any values of one that is no interaction."""
    if form.levels:
        return np.equal(values, np.arange(1, len(form.levels))[:, None]).astype(np.float64)
    if form.knots:
        return spline_columns(form.term, form.knots, values)
    return term_values(form.term, values)[None]


def read_predictors(rows: CompleteRows, keys: ModelKeys) -> list[Predictor]:
    forms, read = keys.forms, dict[str, Predictor]()
    for key, form in sorted(forms.items(), key=lambda each: len(each[1].parts)):
        if form.parts:
            own = _interaction(rows, key, form, *(read[part.name] for part in form.parts))
        elif form.model:
            own = _existing(rows, key, form)
        elif rows.by_path[key].labels is not None or keys.reference_of(form) is not None:
            own = _category(rows, key, form, keys.reference_of(form))
        else:
            own = _measurement(rows, key, form, keys)
        read[form.name] = own
    predictors = [read[form.name] for form in forms.values()]
    if rows_per_person(keys) == 1:  # imputed sets are each checked by themselves
        _require_no_lone_people(predictors, rows.smallest_group)
    return predictors


def _require_no_lone_people(predictors: list[Predictor], fewest: int) -> None:
    """Refuse the first predictor that, with those before it, fits a few people by themselves."""

    def isolates(count: int) -> bool:
        return isolates_a_few(np.vstack([own.columns() for own in predictors[:count]]).T, fewest)

    if fewest > 1 and isolates(len(predictors)):
        last = next(own for count, own in enumerate(predictors, 1) if isolates(count))
        raise InputError(
            f"`{last.name}` sets fewer than {fewest} people apart, by itself or with the other "
            "predictors, so the coefficients would show their outcomes. Leave it out, or add "
            "`publish: exact` if those may be shown.",
            *last.key,
        )


def _measurement(
    rows: CompleteRows, key: KeyPath, form: PredictorForm, keys: ModelKeys
) -> Predictor:
    variable, column = rows.by_path[key], form.term.column
    values = term_values(Term(column), variable.values)
    if not (is_finite := np.isfinite(term_values(form.term, values))).all():
        raise rows.error(variable, int(is_finite.argmin()), unusable(form.term))
    is_second = _second_of_two(values)
    if is_second is not None:  # a category in numbers
        _require_level_sizes(np.bincount(is_second), rows.smallest_group, f"`{column}`", key)
    fewest = max(rows.smallest_group, _LEAST_AROUND) * rows_per_person(keys)
    if form.knot_count and not form.knots:
        knots = default_knots(values, form.knot_count, fewest)
        if len(knots) < form.knot_count:
            fewer = f"Try `spline({form.term.predictor}, {len(knots)})`, give"
            raise InputError(
                f"`{column}` has too few different values for {form.knot_count} knots. "
                f"{fewer if len(knots) in KNOT_COUNTS else 'Give'} the knots yourself, or list it "
                "without `spline`.",
                *key,
            )
        form = replace(form, knots=knots)
    if form.at is None and (form.knots or partners(form, keys.forms.values())):
        [middle] = round_quantiles(values, [0.5], fewest)
        form = replace(form, at=middle if is_second is None else float(values.min()))
    _require_stretches(form, [values], rows.smallest_group, key)
    return Predictor(key, form, values)


def _second_of_two(values: Floats) -> Indices | None:
    """Mark with 1 the higher of a column's values, if it has just two."""
    is_lowest, is_highest = values == values.min(), values == values.max()
    return is_highest.astype(np.intp) if (is_lowest != is_highest).all() else None


def _category(
    rows: CompleteRows, key: KeyPath, form: PredictorForm, reference: str | None
) -> Predictor:
    column = form.term.column
    lacks = {"logarithm": form.term.is_log, "spline": form.knot_count, "`per`": form.per}
    for what in (
        what for what, is_asked in (lacks | {"`at`": form.at is not None}).items() if is_asked
    ):
        raise InputError(f"`{column}` is a category, so it has no {what}.", *key)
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
    _require_level_sizes(np.bincount(codes), rows.smallest_group, f"`{column}`", key)
    form = replace(form, levels=tuple(words[at] for at in order))
    return Predictor(key, form, np.argsort(order)[codes].astype(np.float64))


def _existing(rows: CompleteRows, key: KeyPath, form: PredictorForm) -> Predictor:
    assert form.model is not None
    read = {path: each.column for path, each in rows.read.columns.items()}
    own = {name: read[(*key, EXISTING, name)] for name in form.model.columns}
    every_row, _ = RiskCells(form.model, own, list(read.values())).factors()
    factors = {term: values[rows.picks] for term, values in every_row.items()}
    return Predictor(key, form, log_odds(form.model, factors), factors=factors)


def _interaction(
    rows: CompleteRows, key: KeyPath, form: PredictorForm, *parts: Predictor
) -> Predictor:
    form = replace(form, parts=tuple(part.form for part in parts))
    first, second = codes = [
        part.values.astype(np.intp) if part.form.levels else _second_of_two(part.values)
        for part in parts
    ]
    if first is not None and second is not None:
        width = second.max() + 1
        sizes = np.bincount(first * width + second, minlength=(first.max() + 1) * width)
        if not sizes.all():
            raise InputError(
                f"nobody has one of the combinations of `{parts[0].name}` and `{parts[1].name}`. "
                "Merge levels by `recode` under `define`, or leave the interaction out.",
                *key,
            )
        _require_level_sizes(sizes, rows.smallest_group, f"`{form.term.column}`", key)
    for part, groups in zip(parts, reversed(codes), strict=True):
        if groups is not None:
            each = (part.values[groups == code] for code in range(groups.max() + 1))
            _require_stretches(part.form, each, rows.smallest_group, key)
    return Predictor(key, form, np.zeros(len(rows)), parts)


def _require_stretches(
    form: PredictorForm, groups: Iterable[Floats], fewest: int, key: KeyPath
) -> None:
    """Refuse knots between which a curve would rest on nobody, or follow a few people."""
    for values in groups if form.knots else ():
        for low, high in pairwise(form.knots):
            if (size := np.count_nonzero((low <= values) & (values <= high))) < max(fewest, 1):
                needs = f" In a file that is not published, it needs {fewest}." if size else ""
                raise InputError(
                    f"a curve of `{form.term.column}` has {size} of the rows between its knots "
                    f"{low:g} and {high:g}.{needs} Use fewer knots, or move them.",
                    *key,
                )


def _require_level_sizes(sizes: Indices, fewest: int, of: str, key: KeyPath) -> None:
    if sizes.min() < fewest:
        raise InputError(
            f"a level of {of} has only {sizes.min()} of the rows, so its coefficient would "
            f"tell of those few people. In a file that is not published, each level needs "
            f"{fewest}. Merge it with another by `recode` under `define`.",
            *key,
        )
