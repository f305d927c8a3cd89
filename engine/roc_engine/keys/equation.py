"""A fitted logistic model as one line of text, which can stand wherever a score's column can."""

import json
import re
from dataclasses import dataclass, field
from typing import NamedTuple

_BARE = r"[^\W\d]\w*"
_QUOTED = r'"(?:[^"\\\x00-\x1f]|\\["\\]|\\u[0-9a-f]{4})*"'
_NAME = rf"{_BARE}|{_QUOTED}"
_NUMBER = r"[0-9]+(?:\.[0-9]+)?(?:e[-+]?[0-9]{1,3})?"
_FACTOR = (
    rf"\s*\*\s*(?:log\(({_NAME})\)|\[({_NAME})\s*=\s*(\w+|{_QUOTED})\]"
    rf"|max\(log\(({_NAME})\)\s*-\s*log\(({_NUMBER})\),\s*0\)\^3"
    rf"|max\(({_NAME})\s*([-+])\s*({_NUMBER}),\s*0\)\^3|({_NAME}))"
)
_TERM = rf"\s*([-+])\s*({_NUMBER})((?:{_FACTOR}){{1,2}})"
_EQUATION = (
    rf"logistic\((?P<intercept>-?{_NUMBER})(?P<terms>(?:{_TERM})+)\)"
    rf"(?: apparent in (?P<curves>\[{_QUOTED}(?:, {_QUOTED})*\]))?"
)


class Term(NamedTuple):
    """A column's number, its natural logarithm, or whether it has a level.

    With a `knot`, it is the cube of the excess over that knot. `times` makes it a product.
    """

    column: str
    is_log: bool = False
    level: str | None = None
    knot: float | None = None  # in the column's own units
    times: "Term | None" = None

    @property
    def predictor(self) -> str:
        """Return the term's name as `predictors` lists it."""
        return f"log({self.column})" if self.is_log else self.column

    @property
    def factors(self) -> "list[Term]":
        return [self._replace(times=None), self.times] if self.times else [self]

    def __str__(self) -> str:
        if self.times:
            return " * ".join(map(str, self.factors))
        column = _spelled(self.column, _BARE)
        if self.level is not None:
            level = _spelled(self.level, r"\w+")
            return f"[{column} = {level}]"
        if self.knot is None:
            return f"log({column})" if self.is_log else column
        if self.is_log:
            return f"max(log({column}) - log({_number(self.knot)}), 0)^3"
        return f"max({column} {'+' if self.knot < 0 else '-'} {_number(abs(self.knot))}, 0)^3"


class FittedEquation(str):
    """An equation's text, from a fit in this process. It knows the rows that it was fitted to."""

    # Their `Sample`, with this equation's risks as its scores, then those of any model within it.
    rows: tuple[object, ...] = ()
    table: object = None  # kept alive, since a data frame is known by its address


@dataclass(frozen=True)
class Equation:
    """A logistic model's intercept and terms. A reference level has a term of 0.

    >>> text = "logistic(-2.5 + 0.5 * log(ca125) + 0 * [sex = F] - 0.25 * [sex = M])"
    >>> model = Equation.parse(text)
    >>> model.columns, str(model) == text
    (['ca125', 'sex'], True)
    """

    intercept: float
    coefficients: dict[Term, float]
    apparent_in: tuple[str, ...] = ()  # the curves that have people whom it was fitted to
    fitted_rows: tuple[object, ...] = field(default=(), compare=False)

    @classmethod
    def parse(cls, text: object) -> "Equation | None":
        """Read an equation from text. Return None for anything else, such as a column's name."""
        # The pattern is slow to compile, and most scores are a column's name.
        if not isinstance(text, str) or not text.startswith("logistic("):
            return None
        if not (found := re.fullmatch(_EQUATION, text)):
            return None
        coefficients: dict[Term, float] = {}
        for sign, size, product, *_ in re.findall(_TERM, found["terms"]):
            term, *other = map(_factor, re.findall(_FACTOR, product))
            term = term._replace(times=other[0]) if other else term
            coefficients[term] = coefficients.get(term, 0.0) + float(sign + size)
        curves = tuple(json.loads(found["curves"] or "[]"))
        rows = text.rows if isinstance(text, FittedEquation) else ()
        return cls(float(found["intercept"]), coefficients, curves, rows)

    @property
    def factors(self) -> list[Term]:
        """List the terms, with each product taken apart."""
        return list(dict.fromkeys(each for term in self.coefficients for each in term.factors))

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(term.column for term in self.factors))

    @property
    def predictors(self) -> list[str]:
        return list(dict.fromkeys(term.predictor for term in self.factors))

    def __str__(self) -> str:
        terms = "".join(
            f" {'-' if size < 0 else '+'} {_number(abs(size))} * {term}"
            for term, size in self.coefficients.items()
        )
        text = f"logistic({_number(self.intercept)}{terms})"
        curves = json.dumps(self.apparent_in, ensure_ascii=False)
        return f"{text} apparent in {curves}" if self.apparent_in else text


def _factor(groups: tuple[str, ...]) -> Term:
    logged, category, level, log_cubed, log_knot, cubed, sign, knot, plain = groups
    if log_cubed:
        return Term(_read(log_cubed), True, knot=float(log_knot))
    if cubed:
        return Term(_read(cubed), knot=-float(sign + knot))
    return Term(_read(logged or category or plain), bool(logged), _read(level) if level else None)


def _number(number: float) -> str:
    return repr(number + 0.0).removesuffix(".0")


def _spelled(word: str, bare: str) -> str:
    return word if re.fullmatch(bare, word) else json.dumps(word, ensure_ascii=False)


def _read(word: str) -> str:
    return str(json.loads(word)) if word.startswith('"') else word
