"""Declare the keys of `method: model`."""

import re
from typing import Annotated

from msgspec import Meta, structs

from roc_engine.authoring import (
    DEFAULT_SEED,
    Equation,
    InputError,
    Label,
    Level,
    OutcomeKeys,
    Resamples,
    Seed,
    Term,
    about,
    column,
    loose_name,
    suggestion,
    tidy,
)
from roc_engine.methods.model.names import term_names

_LOG = re.compile(r"log\((.+)\)")


class ModelKeys(OutcomeKeys, frozen=True, kw_only=True):
    """A logistic regression that combines several columns into one risk."""

    predictors: Annotated[
        list[str],
        Meta(min_length=1),
        column("The columns to combine: numbers, categories, or `log(COLUMN)`.", "number or label"),
    ]
    added: Annotated[
        list[str] | None,
        Meta(min_length=1),
        column("More predictors, which are tested for what they add.", "number or label"),
    ] = None
    log: Annotated[
        list[str] | None,
        about("Predictors to take the natural logarithm of: the same as listing `log(COLUMN)`."),
    ] = None
    reference: Annotated[
        dict[str, Label] | None,
        about(
            "The level that a category's others are compared with, by column. Default: the "
            "first. A column of numbers that is named here is read as a category."
        ),
    ] = None
    level: Level = 0.95
    resamples: Resamples = 500
    seed: Seed = DEFAULT_SEED

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.cluster is not None:
            raise InputError(
                "the model's intervals and its test need independent rows, so it cannot take "
                "`cluster`. Keep one row of each cluster with `where`.",
                "cluster",
            )
        self._separate_logs("predictors")
        if self.added is not None:
            self._separate_logs("added")
        self._check_names()

    def _separate_logs(self, key: str) -> None:
        """Turn `log(ca125)` into the column `ca125` and an entry in `log`."""
        given = getattr(self, key)
        is_list = isinstance(given, list | tuple) and len(given) > 0
        if not is_list or not all(isinstance(name, str) for name in given):
            raise InputError(f"`{key}` takes a list of the names of columns in `data`.", key)
        columns = []
        for name in map(tidy, given):
            if logged := _LOG.fullmatch(name):
                name = logged[1].strip()
                structs.force_setattr(self, "log", [*(self.log or []), name])
            columns.append(name)
        structs.force_setattr(self, key, columns)

    def _check_names(self) -> None:
        known: list[str] = []
        for key, columns in (("predictors", self.predictors), ("added", self.added or [])):
            for at, name in enumerate(columns):
                if loose_name(name) in map(loose_name, known):
                    raise InputError(f"`{name}` is in the model twice. List it once.", key, at)
                known.append(name)
        for key, names in (("log", self.log), ("reference", self.reference)):
            for name in names or ():
                if loose_name(name) not in map(loose_name, known):
                    message = f"`{key}` names `{name}`, which is not a predictor."
                    raise InputError(f"{message} {suggestion(name, known)}", key)

    def term_of(self, column: str) -> Term:
        return Term(column, loose_name(column) in map(loose_name, self.log or []))

    @staticmethod
    def names_in(risk: str) -> dict[Term, str]:
        """List the terms of a result's `risk`, each with the name of its values."""
        equation = Equation.parse(risk)
        assert equation is not None
        return term_names(equation.coefficients)

    def reference_of(self, column: str) -> str | None:
        given = {loose_name(name): level for name, level in (self.reference or {}).items()}
        return given.get(loose_name(column))
