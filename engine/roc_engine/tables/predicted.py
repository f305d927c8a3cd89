"""Make a column of the risks that a model predicts from other columns."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from roc_engine.errors import InputError, KeyPath, listed
from roc_engine.keys.equation import Equation, Term
from roc_engine.keys.spelling import in_formula
from roc_engine.stats.intervals import expit
from roc_engine.stats.ranking import Floats
from roc_engine.stats.sample import Indices, Mask, Scores
from roc_engine.tables.cells import NumberCells, Numbers, WordCells, if_any
from roc_engine.tables.column import Column

_MOST_NAMED = 4  # predictors in a curve's label


def risk_column(
    model: Equation, predictors: Mapping[str, Column], needed: Sequence[Column], key: KeyPath
) -> Column:
    """Make the column, named by a mapping of scores or else after the predictors."""
    first, count = next(iter(predictors.values())), len(model.predictors)
    summed = " + ".join(model.predictors)
    name = f"model of {summed}" if count <= _MOST_NAMED else f"model of {count} predictors"
    if isinstance(key[-1], str) and len(key) > 1:
        name = key[-1]
    cells = RiskCells(model, predictors, needed)
    return Column(name, cells, key, first.source, first.place, asked=summed)


def log_odds(model: Equation, values: Mapping[Term, Floats]) -> Floats:
    """Sum term by term, so that rows with the same predictors tie exactly."""
    terms = model.coefficients.items()
    products = (math.prod((values[each] for each in t.factors), start=size) for t, size in terms)
    return np.asarray(sum(products, model.intercept))


def risks(model: Equation, values: Mapping[Term, Floats]) -> Floats:
    """Work out the risks from the values of the model's `factors`."""
    return expit(log_odds(model, values))


def term_values(term: Term, numbers: Scores) -> Floats:
    """Return a numeric term's values. Those that it cannot have are not finite."""
    # Through its text a float32 0.7 is 0.7, as it is in a published copy.
    values = (numbers.astype(str) if numbers.dtype == np.float32 else numbers).astype(np.float64)
    with np.errstate(all="ignore"):
        values = np.log(values) if term.is_log else values
        if term.knot is None:
            return values
        excess = np.maximum(values - (np.log(term.knot) if term.is_log else term.knot), 0)
        return np.asarray(excess * excess * excess)


def unusable(term: Term) -> str:
    """Say what is wrong with a value for which `term_values` is not finite."""
    if not term.is_log:
        return "but that is not finite. Mend the cell, or give it a value with `define`."
    column = in_formula(term.column)
    return (
        "but a logarithm needs a finite number above 0. Leaving such people out would bias the "
        f"result, so give the model a new column, as in `define: {{logged: log({column} + 1)}}`."
    )


class RiskCells(Struct, frozen=True):
    """Risks that are worked out when read, so that only the rows that pass `where` are checked."""

    model: Equation
    predictors: Mapping[str, Column]
    needed: Sequence[Column]  # a row that lacks one of these is left out, whatever its predictors

    @property
    def measurements(self) -> list[Column]:
        """List the predictors that are not categories."""
        return [self.predictors[t.column] for t in self.model.factors if t.level is None]

    def __len__(self) -> int:
        return len(next(iter(self.predictors.values())).cells)

    def take(self, rows: Indices) -> "RiskCells":
        predictors = {name: column.take(rows) for name, column in self.predictors.items()}
        return replace(self, predictors=predictors, needed=[c.take(rows) for c in self.needed])

    def numbers(self, decimal: str | None = None) -> Numbers:
        values, absent = self.factors()
        return Numbers(np.where(absent, np.nan, risks(self.model, values)), if_any(absent))

    def factors(self) -> tuple[dict[Term, Floats], Mask]:
        """Return the values of the model's factors, and the rows that lack any."""
        values, absent = dict[Term, Floats](), np.zeros(len(self), bool)
        faults: list[tuple[Column, Mask, str]] = []
        for name, column in self.predictors.items():
            terms = [term for term in self.model.factors if term.column == name]
            if levels := {term: term.level for term in terms if term.level is not None}:
                labels = column.labels()
                gaps, known = labels.absent, list(levels.values())
                for term, level in levels.items():
                    values[term] = labels.among(labels.named(level)).astype(np.float64)
                faults.append((column, ~labels.among(labels.named(known)), _unseen(known)))
            for term in (term for term in terms if term.level is None):
                numbers, gaps = column.numbers()
                own = term_values(term, numbers)
                values[term] = np.where(is_finite := np.isfinite(own), own, 0.0)
                faults.append((column, ~is_finite, unusable(term)))
            if gaps is not None:
                absent |= gaps
        for column, is_faulty, problem in faults:
            self._refuse(column, np.flatnonzero(is_faulty & ~absent), problem)
            absent |= is_faulty
        return values, absent

    def _refuse(self, column: Column, rows: Indices, problem: str) -> None:
        for other in self.needed if len(rows) else ():
            if (lacking := other.take(rows).labels(ids=True).absent) is not None:
                rows = rows[~lacking]
        if len(rows):
            raise column.error(int(rows[0]), problem)

    def words(self) -> WordCells:
        """Return the risks as text. Faults are left to be reported when the rows are used."""
        try:
            return NumberCells(*self.numbers()).words()
        except InputError:
            return WordCells(np.zeros(len(self), np.int8), [""])


def _unseen(known: list[str]) -> str:
    return (
        f"a level that the model never saw: it knows {listed(known)}. Mend the cell, or "
        "`recode` it under `define`. If the model is not meant for such people, say so in `where`."
    )
