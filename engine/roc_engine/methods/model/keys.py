"""Declare the keys of `method: model`."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Annotated, Any, ClassVar, Literal, TypeVar

from msgspec import Meta, structs

from roc_engine.authoring import (
    DEFAULT_SEED,
    Equation,
    InputError,
    KeyPath,
    Label,
    Level,
    OutcomeKeys,
    Positive,
    Resamples,
    Seed,
    Value,
    about,
    asked_columns,
    column,
    curve_names,
    loose_name,
    suggestion,
    tidy,
)
from roc_engine.methods.model.forms import (
    EXISTING,
    LOG,
    PredictorForm,
    partners,
    read_forms,
    rejoined,
    with_parts,
)

T = TypeVar("T")


class ModelKeys(OutcomeKeys, frozen=True, kw_only=True, dict=True):
    """A logistic regression that combines several columns into one risk."""

    imputed_sets: ClassVar[str] = "pooled"
    FORMULA_KEYS: ClassVar[tuple[str, ...]] = ("predictors", "added")

    predictors: Annotated[
        list[str],
        Meta(min_length=1),
        column(
            "What to combine: columns of numbers or categories, `log(COLUMN)`, `spline(COLUMN)`, "
            "interactions such as `age:sex`, and an existing model's `risk`.",
            "number or label",
        ),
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
    per: Annotated[
        dict[str, Positive] | None,
        about("The step that an odds ratio is for, by column. For a logarithm, 2 is a doubling."),
    ] = None
    at: Annotated[
        dict[str, float] | None,
        about(
            "The value from which a spline or an interaction is measured, by column. "
            "Default: a round number near the median."
        ),
    ] = None
    penalty: Annotated[
        Literal["firth"] | None,
        about("`firth` keeps the coefficients finite where predictors separate the groups."),
    ] = None
    level: Level = 0.95
    resamples: Resamples = 500
    seed: Seed = DEFAULT_SEED

    def __post_init__(self) -> None:
        # First, since whatever asks for the columns reads these lists once and for all.
        self._separate_logs("predictors")
        if self.added is not None:
            self._separate_logs("added")
        super().__post_init__()
        if self.cluster is not None:
            raise InputError(
                "the model's intervals and its test need independent rows, so it cannot take "
                "`cluster`. Keep one row of each cluster with `where`.",
                "cluster",
            )
        self._check_names()
        self._check_numbers()

    def _separate_logs(self, key: str) -> None:
        """Turn `log(ca125)` into the column `ca125` and an entry in `log`."""
        given = getattr(self, key)
        is_list = isinstance(given, list | tuple) and len(given) > 0
        if not is_list or not all(isinstance(name, str) for name in given):
            raise InputError(f"`{key}` takes a list of the names of columns in `data`.", key)
        items = []
        for item in rejoined(name if Equation.parse(name) else tidy(name) for name in given):
            if (logged := LOG.fullmatch(item)) and "):" not in item.replace(" ", ""):
                item = logged[1]
                structs.force_setattr(self, "log", [*(self.log or []), item])
            items.append(item)
        structs.force_setattr(self, key, items)

    def _check_names(self) -> None:
        forms, known = self._typed, list[set[str]]()
        for path, form in forms.items():
            columns = {loose_name(part.term.column) for part in form.parts or [form]}
            if columns in known:
                what = "an existing model" if form.model else f"`{form.term.column}`"
                raise InputError(f"{what} is in the model twice. List it once.", *path)
            known.append(columns)
            for own, part in forms.items():
                if part in form.parts and (path[0], own[0]) == ("predictors", "added"):
                    message = (
                        f"`{part.term.column}` is only in `added`. Move its interaction there."
                    )
                    raise InputError(message, *path)
        names = [form.term.column for form in forms.values() if not (form.parts or form.model)]
        for key in ("log", "reference", "per", "at"):
            for name in getattr(self, key) or ():
                if loose_name(name) not in map(loose_name, names):
                    message = f"`{key}` names `{name}`, which is not a predictor."
                    raise InputError(f"{message} {suggestion(name, names)}", key)

    def _check_numbers(self) -> None:
        forms = self.forms
        for path, form in forms.items():
            name = form.term.column
            if form.per is not None and form.knot_count:
                raise InputError(f"`{name}` is a spline, so it has no one odds ratio.", "per")
            if form.at is not None and not (form.knot_count or partners(form, forms.values())):
                raise InputError(f"`{name}` is in no spline or interaction. Remove it here.", "at")
            if not form.term.is_log:
                continue
            if form.per is not None and form.per <= 1:
                message = f"the step of `log({name})` is a ratio above 1, such as 2 for a doubling."
                raise InputError(message, "per")
            if min(form.knots, default=1) <= 0 or (form.at is not None and form.at <= 0):
                message = (
                    f"give the knots and `at` of `log({name})` as values of `{name}`, above 0."
                )
                raise InputError(message, *path)

    @cached_property
    def _typed(self) -> dict[KeyPath, PredictorForm]:
        items: dict[KeyPath, str] = {
            (key, at): item
            for key in self.FORMULA_KEYS
            for at, item in enumerate(getattr(self, key) or ())
        }
        return read_forms(items, self.log or ())

    @property
    def forms(self) -> dict[KeyPath, PredictorForm]:
        """Return every predictor as far as the keys say, by the place where it is listed."""
        typed = self._typed
        labels = (form.term.predictor for form in typed.values())
        names = curve_names(labels, "predictors", "Rename the column.")
        named = {
            path: structs.replace(form, name=name, per=_of(self.per, form), at=_of(self.at, form))
            for (path, form), name in zip(typed.items(), names, strict=True)
        }
        return with_parts(named)

    def forms_of(self, values: Mapping[str, Value]) -> dict[KeyPath, PredictorForm]:
        """Return every predictor as it was fitted, from the values of a record."""
        return self._fitted(lambda name: values[name].value if name in values else None)

    def _fitted(self, value: Callable[[str], Any]) -> dict[KeyPath, PredictorForm]:
        equation, forms = Equation.parse(value("risk")), self.forms
        assert equation is not None
        for path, form in forms.items():
            own = (term for term in equation.factors if term.column == form.term.column)
            is_number = form.knot_count or value(f"coefficient.{form.name}") is not None
            levels = () if is_number else tuple(t.level for t in own if t.level is not None)
            knots = (value(f"term.{form.name}.knot.{at + 1}") for at in range(form.knot_count))
            at = value(f"term.{form.name}.at")
            forms[path] = structs.replace(form, levels=levels, knots=tuple(knots), at=at)
        return with_parts(forms)

    def settled_by(self, result: Mapping[str, Any]) -> "ModelKeys":
        """Return these keys with the knots and the `at` of a result, to fit other rows alike."""
        forms = self._fitted(result.get)
        lists = {key: [*own] for key in self.FORMULA_KEYS if (own := getattr(self, key))}
        for (key, place), form in forms.items():
            if form.knots:
                knots = ", ".join(map(repr, form.knots))
                lists[str(key)][int(place)] = f"spline({form.term.predictor}, {knots})"
        at = {form.term.column: form.at for form in forms.values() if form.at is not None}
        return structs.replace(self, **lists, at=at or None)

    def columns_in(self, path: KeyPath, item: object) -> dict[KeyPath, object]:
        if path[0] not in self.FORMULA_KEYS:
            return {path: item}
        form = self._typed[path]
        if form.model:
            return {(*path, EXISTING, name): name for name in form.model.columns}
        return {} if form.parts else {path: form.term.column}

    @property
    def columns(self) -> list[object]:
        """List the predictors' columns, in the order that a clean copy has them."""
        asked = asked_columns(self).items()
        return [column.given for path, column in asked if path[0] in self.FORMULA_KEYS]

    def reference_of(self, form: PredictorForm) -> str | None:
        return _of(self.reference, form)


def _of(by_column: Mapping[str, T] | None, form: PredictorForm) -> T | None:
    given = {loose_name(name): value for name, value in (by_column or {}).items()}
    return None if form.parts else given.get(loose_name(form.term.column))
