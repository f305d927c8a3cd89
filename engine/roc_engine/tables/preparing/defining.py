"""Work out defined columns, a whole column at a time.

A missing value spreads as in R. A row that cannot be worked out is only marked, and is an error
if the analysis goes on to use it.
"""

import math
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial, reduce
from typing import Any, Literal

import numpy as np

from roc_engine.errors import InputError
from roc_engine.expressions.as_r import is_numeric
from roc_engine.expressions.syntax import BARE_EQUALITY, KEYWORDS, Node, parse_column
from roc_engine.keys.preparing import CutKeys, Definition, Recode, as_list, in_making_order
from roc_engine.keys.spelling import Meaning, is_missing, loose_name, meaning, tidy
from roc_engine.stats import threads
from roc_engine.stats.distributions import normal_cdf, normal_quantile
from roc_engine.stats.ranking import Floats
from roc_engine.stats.sample import Mask
from roc_engine.tables.cells import NumberCells
from roc_engine.tables.column import Column
from roc_engine.tables.dates import typed_day
from roc_engine.tables.labelled import LabelledCells
from roc_engine.tables.preparing.marked import (
    Flaw,
    Marked,
    flaws,
    marked_dates,
    marked_numbers,
    marked_words,
)

Way = Literal["numbers", "words", "dates"]

_READERS = {"numbers": marked_numbers, "words": marked_words, "dates": marked_dates}
_ORDERS = {"<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal}
_OPERATORS: dict[str, Callable[..., Any]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "**": np.power,
    "negative": np.negative,
    "abs": np.abs,
    "sqrt": np.sqrt,
    "round": lambda x, places: np.rint(x * 10**places) / 10**places,
    "log": np.log,
    "log2": np.log2,
    "log10": np.log10,
    "exp": np.exp,
    "logit": lambda share: np.log(share / (1 - share)),
    "expit": lambda x: 1 / (1 + np.exp(-x)),
    "pnorm": normal_cdf,
    "qnorm": lambda share: normal_quantile(np.where((share < 0) | (share > 1), np.nan, share)),
    "dnorm": lambda z: np.exp(-z * z / 2) / math.sqrt(math.tau),
    "min": lambda *columns: reduce(np.minimum, columns),
    "max": lambda *columns: reduce(np.maximum, columns),
}
_KEEPING_ZEROS = "Leaving such people out would bias the result, so give them a value, as in"


class Definitions:
    """A table's defined columns. `sources` are its other columns, by their loose names."""

    def __init__(
        self,
        define: Mapping[str, Definition],
        sources: Mapping[str, Column],
        size: int,
        place: Callable[[int], str],
    ) -> None:
        self.sources, self.size, self.place = sources, size, place
        self.names = {loose_name(name): name for name in in_making_order(define)}
        self.formulas = {
            loose_name(name): parse_column(given) if isinstance(given, str) else given
            for name, given in define.items()
        }
        self.known: dict[tuple[str, Way], Marked] = {}
        self.are_numbers: dict[str, bool] = {}

    def read_operands(self) -> None:
        """Read on several threads the source columns that are surely taken for numbers."""
        nodes = (n for own in self.formulas.values() if isinstance(own, Node) for n in own.walk())
        operands = (n.operands for n in nodes if n.kind in ("series", *_OPERATORS, *_ORDERS))
        names = {loose_name(n.text) for own in operands for n in own if n.kind == "name"}

        def read(name: str) -> None:
            with suppress(InputError):  # which is raised if the column is used
                self.sources[name].raw_numbers()

        if threads.thread_count(self.size) > 1:
            threads.each(read, sorted(names & self.sources.keys()), self.size)

    def read(self, name: str, way: Way) -> Marked:
        """Return a source column or a defined one, which is worked out only once."""
        if ((name := loose_name(name)), way) not in self.known:
            if name in self.formulas:
                with np.errstate(all="ignore"):
                    marked = _Formula(self, self.names[name]).column(self.formulas[name], way)
            else:
                marked = _READERS[way](self.sources[name])
            self.known[name, way] = marked._replace(flaws=_flaws_of([marked]))
        return self.known[name, way]

    def gives_numbers(self, node: Node) -> bool:
        """Tell whether an expression is numbers or truths, rather than labels."""
        if node.kind == "if" and not is_numeric(node):
            return all(b.text == "NA" or self.gives_numbers(b) for b in node.operands[1:])
        if node.kind != "name":
            return is_numeric(node)
        if (formula := self.formulas.get(name := loose_name(node.text))) is not None:
            if name not in self.are_numbers:
                self.are_numbers[name] = isinstance(formula, Node) and self.gives_numbers(formula)
            return self.are_numbers[name]
        if isinstance(self.sources[name].cells, LabelledCells):
            return False
        return not self.read(name, "numbers").flaws


class _Formula:
    """One definition, whose name its errors give."""

    def __init__(self, table: Definitions, name: str) -> None:
        self.table, self.name = table, name

    def fail(self, problem: str, row: int | None = None) -> InputError:
        place = "" if row is None else f"in {self.table.place(row)}, "
        return InputError(f"{place}`{self.name}` {problem}", "define", self.name)

    def constant(self, value: float) -> Floats:
        return np.broadcast_to(np.float64(value), self.table.size)

    def column(self, formula: Node | CutKeys | Recode, way: Way) -> Marked:
        if isinstance(formula, Node) and way == "words" and is_numeric(formula):
            return _spelled(self.table.read(self.name, "numbers"), formula.is_test)
        if isinstance(formula, Node):
            return self.read(formula, way)
        labels = self.cut(formula) if isinstance(formula, CutKeys) else self.recode(formula)
        return labels if way == "words" else self.reread(labels, way)

    def read(self, node: Node, way: Way) -> Marked:
        if node.kind == "name":
            return self.table.read(node.text, way)
        if node.kind == "constant" and node.text == "NA":
            return Marked(self.constant(np.nan), words=[] if way == "words" else None)
        if node.kind == "if" and not (way == "words" and is_numeric(node)):
            return self.choice(node, way)
        if way == "dates":
            return self.dates(node)
        if node.kind == "text":
            label = Marked(self.constant(np.nan if is_missing(node.text) else 0), words=[node.text])
            return label if way == "words" else self.reread(label, way)
        numbers = self.numbers(node)
        return numbers if way == "numbers" else _spelled(numbers, node.is_test)

    def reread(self, labels: Marked, way: Way) -> Marked:
        """Read labels as numbers or dates, as those of a file would be."""
        column = Column(self.name, labels.as_cells(), ("define", self.name), "", self.table.place)
        read = _READERS[way](column)
        if way == "numbers":
            problem = "has a label where a number is needed. Change its definition."
            found = tuple(Flaw(flaw.rows, partial(self.fail, problem)) for flaw in read.flaws)
            read = read._replace(flaws=found)
        return read._replace(flaws=labels.flaws + read.flaws)

    def numbers(self, node: Node) -> Marked:
        kind, parts = node.kind, node.operands
        if kind in ("number", "constant"):
            return Marked(self.constant(node.number if kind == "number" else node.text == "true"))
        if kind == "if":
            return self.choice(node, "numbers")
        if kind == "missing":
            read = self.read(parts[0], "numbers" if self.table.gives_numbers(parts[0]) else "words")
            return Marked(np.isnan(read.values).astype(float), read.flaws)
        if kind == "days":
            start, end = (self.read(part, "dates") for part in parts)
            return Marked(np.floor(end.values) - np.floor(start.values), _flaws_of([start, end]))
        if kind == "not":
            test = self.truths(parts[0])
            return Marked(1 - test.values, test.flaws)
        if kind == "chain":
            return reduce(partial(_settled_by, 0), map(self.comparison, parts))
        if kind == "series" and parts[1].kind in KEYWORDS:
            tests = map(self.truths, [parts[0], *(step.operands[0] for step in parts[1:])])
            return reduce(partial(_settled_by, parts[1].kind == "or"), tests)
        if kind == "series":
            result = self.read(parts[0], "numbers")
            for step in parts[1:]:
                result = self.apply(step.kind, [result, self.read(step.operands[0], "numbers")])
            return result
        return self.apply(kind, [self.read(part, "numbers") for part in parts])

    def apply(self, kind: str, operands: list[Marked]) -> Marked:
        inputs = [operand.values for operand in operands]
        values, found = _OPERATORS[kind](*inputs), _flaws_of(operands)
        if (is_finite := np.isfinite(values)).all():
            return Marked(values, found)
        # An infinite score may stay so, and a missing one stays missing.
        is_flawed = ~is_finite & ~reduce(np.logical_or, map(np.isnan, inputs))
        is_flawed &= np.isnan(values) | ~reduce(np.logical_or, map(np.isinf, inputs))

        def error(row: int) -> InputError:
            return self.fail(_no_result(kind, [float(each[row]) for each in inputs]), row)

        return Marked(np.where(is_flawed, np.nan, values), found + flaws(is_flawed, error))

    def truths(self, node: Node) -> Marked:
        values, found, _ = self.read(node, "numbers")
        if node.is_test:
            return Marked(values, found)
        is_other = (values != 0) & (values != 1) & ~np.isnan(values)
        problem = (
            "needs true or false for `and`, `or`, `not` and `if`. Compare the value, as in `x > 0`."
        )
        found += flaws(is_other, partial(self.fail, problem))
        return Marked(np.where(is_other, np.nan, values), found)

    def choice(self, node: Node, way: Way) -> Marked:
        """Apply `if`. Only the branch that a row takes needs to have a value there."""
        test = self.truths(node.operands[0])
        yes, no = (self.read(branch, way) for branch in node.operands[1:])
        is_yes, is_no = test.values == 1, test.values == 0
        words = None if yes.words is None else [*yes.words, *(no.words or ())]
        otherwise = np.where(is_no, no.values + len(yes.words or ()), np.nan)
        found = test.flaws + _among(yes.flaws, is_yes) + _among(no.flaws, is_no)
        return Marked(np.where(is_yes, yes.values, otherwise), found, words)

    def dates(self, node: Node) -> Marked:
        if node.kind in ("min", "max"):
            return self.apply(node.kind, [self.read(part, "dates") for part in node.operands])
        if not node.is_date or (day := typed_day(node.text)) is None:
            raise self.fail(
                "needs a column of dates here, or a real date in quotes, as '2020-03-04'."
            )
        return Marked(self.constant(day))

    def comparison(self, node: Node) -> Marked:
        sides = node.operands[:2]
        has_label = any(side.kind == "text" for side in sides)
        are_dates = any(side.is_date for side in sides)
        are_numbers = node.kind in _ORDERS or bool(node.operands[2:]) or are_dates
        if are_numbers or (not has_label and all(map(self.table.gives_numbers, sides))):
            read = [self.read(part, "dates" if are_dates else "numbers") for part in node.operands]
            left, right, *tolerance = (np.floor(x.values) if are_dates else x.values for x in read)
            if node.kind in _ORDERS:
                holds = _ORDERS[node.kind](left, right)
            else:
                slack = tolerance[0] * (1 + 1e-12) if tolerance else BARE_EQUALITY
                holds = ((left == right) | (abs(left - right) <= slack)) == (node.kind == "==")
        else:
            read = [self.label(sides[0], sides[1]), self.label(sides[1], sides[0])]
            index: dict[Meaning, int] = {}
            left, right = (_by_meaning(each, index) for each in read)
            holds = (left == right) == (node.kind == "==")
        if any(side.kind == "constant" and side.text == "NA" for side in sides):
            raise self.fail("compares with `NA`, which is never true. Write `missing(COLUMN)`.")
        absent = reduce(np.logical_or, (np.isnan(each.values) for each in read))
        return Marked(np.where(absent, np.nan, holds), _flaws_of(read))

    def label(self, node: Node, other: Node) -> Marked:
        """Read one side of `==` as words. A label that the other side never has is misspelt."""
        read = self.read(node, "words")
        if node.kind not in ("text", "number") or other.kind != "name" or not read.words:
            return read
        [word], column = read.words, self.as_column(other.text)
        labels = column.labels(ids=True)
        [meant] = named = labels.named(word)
        if node.kind == "text":
            labels.require(named, "define", self.name)
        return read._replace(words=[str(meant)])

    def as_column(self, name: str) -> Column:
        """Return a column's words, with the value labels that its codes may have."""
        source = self.table.sources.get(loose_name(name))
        if source and isinstance(source.cells, LabelledCells):
            return source
        cells = self.table.read(name, "words").as_cells()
        place = (source.source, source.place) if source else ("", self.table.place)
        return Column(name, cells, ("define", self.name), *place)

    def cut(self, bands: CutKeys) -> Marked:
        values, found, _ = self.table.read(bands.cut, "numbers")
        band = np.searchsorted(bands.limits, values, "right")
        return Marked(np.where(np.isnan(values), np.nan, band), found, bands.levels)

    def recode(self, recoding: Recode) -> Marked:
        column = self.as_column(recoding.recode)
        labels, values = column.labels(), np.full(self.table.size, np.nan)
        for level, given in enumerate(map(as_list, recoding.to.values())):
            values[labels.among(labels.named(given))] = level
            if any(is_missing(tidy(word)) for word in given):
                values[labels.codes < 0] = level
        problem = f"which `{self.name}` does not list. Add it under one of the labels of `to`."
        unlisted = flaws(
            np.isnan(values) & (labels.codes >= 0), lambda at: column.error(at, problem)
        )
        found = self.table.read(recoding.recode, "words").flaws
        return Marked(values, found + unlisted, recoding.levels)


def _spelled(numbers: Marked, is_test: bool) -> Marked:
    """Turn numbers, or truths, into words."""
    if is_test:
        return numbers._replace(words=["false", "true"])
    cells = NumberCells(numbers.values + 0.0).words()
    codes = np.where(np.isnan(numbers.values), np.nan, cells.codes)
    return Marked(codes, numbers.flaws, list(cells.spellings))


def _no_result(kind: str, operands: list[float]) -> str:
    if kind == "/" and operands[1] == 0:
        return f"divides by zero. {_KEEPING_ZEROS} `if(b == 0, VALUE, a / b)`."
    numbers = " and ".join(f"{operand:g}" for operand in operands)
    if kind in ("log", "log2", "log10"):
        return f"takes the logarithm of {numbers}. {_KEEPING_ZEROS} `{kind}(x + 1)`."
    return f"applies `{kind}` to {numbers}, which has no result. Mend the cell or the formula."


def _settled_by(decisive: int, first: Marked, second: Marked) -> Marked:
    """Apply `or`, which one true test settles, or `and`. The second is not needed where it is."""
    is_settled = first.values == decisive
    values = np.where(
        is_settled | (second.values == decisive), decisive, first.values + second.values
    )
    found = first.flaws + _among(second.flaws, ~is_settled)
    return Marked(values if decisive else np.minimum(values, 1), found)


def _among(found: Iterable[Flaw], rows: Mask) -> tuple[Flaw, ...]:
    return tuple(own for flaw in found for own in flaws(flaw.rows & rows, flaw.error))


def _flaws_of(operands: Iterable[Marked]) -> tuple[Flaw, ...]:
    """Gather the operands' flaws, keeping those that mark a row which no earlier one does."""
    kept: list[Flaw] = []
    for flaw in (flaw for operand in operands for flaw in operand.flaws):
        if not kept or (flaw.rows & ~reduce(np.logical_or, (own.rows for own in kept))).any():
            kept.append(flaw)
    return tuple(kept)


def _by_meaning(labels: Marked, index: dict[Meaning, int]) -> Floats:
    numbers = [index.setdefault(meaning(tidy(word)), len(index)) for word in labels.words or [""]]
    return np.array(
        numbers if len(numbers) == 1 else np.take([-1, *numbers], labels.as_cells().codes)
    )
