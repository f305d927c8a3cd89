"""Read how each predictor enters the model: as it is, as a spline, or times another."""

import math
import re
from collections.abc import Iterable, Iterator
from itertools import pairwise, product

from msgspec import Struct
from msgspec.structs import replace

from roc_engine.authoring import Equation, InputError, KeyPath, Term, curve_names, loose_name

EXISTING = "existing"  # the name of another model's log odds
KNOT_COUNTS = range(3, 8)
_USUAL_KNOTS = 4
_NUMBER = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]{1,2})?"
_SPLINE = re.compile(rf"spline\(\s*(.+?)\s*((?:,\s*{_NUMBER}\s*)*)\)")
LOG = re.compile(r"log\(\s*(.+?)\s*\)")


class PredictorForm(Struct, frozen=True):
    """A predictor without its values. The rows settle its `levels`, and any `knots` not given."""

    term: Term  # its column or, for an interaction or a model, only a name
    name: str = ""  # as in `odds_ratio.NAME`
    levels: tuple[str, ...] = ()  # of a category, the reference first
    knot_count: int = 0
    knots: tuple[float, ...] = ()
    at: float | None = None  # the value that a spline or an interaction is measured from
    per: float | None = None
    parts: "tuple[PredictorForm, ...]" = ()  # of an interaction
    model: Equation | None = None

    @property
    def is_curved(self) -> bool:
        return bool(self.knot_count) or any(part.knot_count for part in self.parts)

    @property
    def step(self) -> float:
        """Return what its odds ratios are for, on the scale of its coefficients."""
        if self.per is None:
            return math.prod(part.step for part in self.parts)
        return math.log(self.per) if self.term.is_log else self.per

    @property
    def endings(self) -> list[str]:
        """List what follows `coefficient.NAME` for each of its coefficients."""
        if self.parts:
            return [a + b for a, b in product(*(part.endings for part in self.parts))]
        if self.levels:
            return [f".{name}" for name in self.level_names[1:]]
        return [f".{number}" for number in range(1, self.knot_count)] or [""]

    @property
    def level_names(self) -> list[str]:
        remedy = f"Rename that level of `{self.term.column}`."
        return curve_names(self.levels, "predictors", remedy)


def rejoined(items: Iterable[str]) -> list[str]:
    """Undo YAML's splitting of `[spline(age, 35, 50, 65)]` at its commas."""
    whole: list[str] = []
    for item in items:
        if whole and "spline(" in whole[-1] and whole[-1].count("(") > whole[-1].count(")"):
            whole[-1] += f", {item}"
        else:
            whole.append(item)
    return whole


def read_forms(items: dict[KeyPath, str], logged: Iterable[str]) -> dict[KeyPath, PredictorForm]:
    """Read the listed predictors. `a:b` is an interaction if both are listed, else a column."""
    forms: dict[KeyPath, PredictorForm] = {}
    # Those with fewer colons come first, so an interaction finds its parts.
    for path, item in sorted(items.items(), key=lambda each: each[1].count(":")):
        singles = {_column_key(f.term): f for f in forms.values() if not (f.parts or f.model)}
        for sides in _sides(item):
            first, second = (singles.get(_column_key(_single(side, path).term)) for side in sides)
            if first and second:
                forms[path] = _interaction(path, sides, (first, second))
                break
        else:
            forms[path] = form = _single(item, path)
            if _column_key(form.term) in map(loose_name, logged):
                forms[path] = replace(form, term=form.term._replace(is_log=True))
    return {path: forms[path] for path in items}


def _column_key(term: Term) -> str:
    return loose_name(term.column)


def _sides(item: str) -> Iterator[tuple[str, str]]:
    for colon in re.finditer(":", item):
        sides = item[: colon.start()].strip(), item[colon.end() :].strip()
        if all(side.count("(") == side.count(")") for side in sides):
            yield sides


def _interaction(
    path: KeyPath, sides: tuple[str, str], parts: tuple[PredictorForm, PredictorForm]
) -> PredictorForm:
    if parts[0] == parts[1]:
        raise InputError("an interaction needs two predictors. For a curve, use `spline`.", *path)
    for side, part in zip(sides, parts, strict=True):
        typed = _single(side, path)
        is_other_spline = typed.knot_count and not (part.knot_count and "," not in side)
        if typed != part and (typed.term.is_log > part.term.is_log or is_other_spline):
            raise InputError(
                f"an interaction takes each predictor as the model has it, which is not `{side}`. "
                f"Write `{':'.join(part.term.column for part in parts)}`.",
                *path,
            )
    return PredictorForm(Term(":".join(part.term.predictor for part in parts)), parts=parts)


def _single(item: str, path: KeyPath) -> PredictorForm:
    if model := Equation.parse(item):
        return PredictorForm(Term(EXISTING), model=model)
    spline = _SPLINE.fullmatch(item)
    inner = spline[1] if spline else item
    logged = LOG.fullmatch(inner)
    term = Term(logged[1], True) if logged else Term(inner)
    if not spline:
        return PredictorForm(term)
    numbers = tuple(map(float, spline[2].split(",")[1:])) or (_USUAL_KNOTS,)
    if len(numbers) == 1 and numbers[0] in KNOT_COUNTS:
        return PredictorForm(term, knot_count=int(numbers[0]))
    if len(numbers) not in KNOT_COUNTS or any(low >= high for low, high in pairwise(numbers)):
        raise InputError(
            f"`{item}` needs 3 to 7 knots: either how many, as in `spline(age, 3)`, or each of "
            "them from the lowest up, as in `spline(age, 35, 50, 65)`.",
            *path,
        )
    return PredictorForm(term, knot_count=len(numbers), knots=numbers)


def with_parts(forms: dict[KeyPath, PredictorForm]) -> dict[KeyPath, PredictorForm]:
    """Give each interaction its parts as they now are."""
    singles = {form.term: form for form in forms.values()}
    return {
        path: replace(form, parts=tuple(singles[part.term] for part in form.parts))
        for path, form in forms.items()
    }


def partners(form: PredictorForm, forms: Iterable[PredictorForm]) -> list[PredictorForm]:
    """List the predictors with which one interacts."""
    pairs = (other.parts for other in forms if form.name in (part.name for part in other.parts))
    return [part for pair in pairs for part in pair if part.name != form.name]
