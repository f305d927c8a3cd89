"""Refuse a definition that names people: a site prints its formulas, and only `where` hides ids."""

from collections.abc import Iterator

import numpy as np

from roc_engine.errors import InputError
from roc_engine.expressions.syntax import Node
from roc_engine.keys.columns import id_columns
from roc_engine.keys.data import TableKeys, has_many_values, is_named_like_an_id
from roc_engine.keys.limits import Limits
from roc_engine.keys.preparing import CutKeys, Recode, as_list
from roc_engine.keys.spelling import as_number, loose_name
from roc_engine.stats.sample import Indices
from roc_engine.study.imputed_sets import count_sets
from roc_engine.tables.fetching import fetch
from roc_engine.tables.preparing.defining import Definitions

_COMMON = 10  # rows


def refuse_defined_ids(keys: TableKeys, limits: Limits) -> None:
    """Refuse a definition, used or not, that reads a column of ids other than by `missing`."""
    table = fetch(keys, {}, limits)[0]
    preparation = table.preparation
    assert preparation is not None
    definitions, declared = preparation.definitions, set(map(loose_name, id_columns(keys)))
    joined_by = {loose_name(name) for join in keys.joins for name in join.pairs}
    sets = count_sets(keys, table, limits)
    for name, formula in definitions.formulas.items():
        for column, label in _uses(formula):
            is_id = (loose := loose_name(column)) in declared
            if not is_id and loose in definitions.sources:
                is_suspect = loose in joined_by or is_named_like_an_id(column)
                is_id = is_suspect and has_many_values(
                    column, len(tally := _tally(definitions, column, sets)), tally.sum()
                )
            if is_id or (label is not None and _is_someones(definitions, column, label, sets)):
                raise InputError(
                    f"`{definitions.names[name]}` uses `{column}`, which looks like a column of "
                    "ids, and a page prints its formulas. Pick people by id in `where`, which "
                    "hides the ids. If it is a measurement, compare it with `<=` or `>=`.",
                    "define",
                    definitions.names[name],
                )


def _uses(formula: Node | CutKeys | Recode) -> Iterator[tuple[str, str | None]]:
    """Yield each column whose values are read, with any label that it is matched against."""
    if isinstance(formula, CutKeys):
        yield formula.cut, None
    elif isinstance(formula, Recode):
        yield from (
            (formula.recode, own) for given in formula.to.values() for own in as_list(given)
        )
    elif formula.kind == "name":
        yield formula.text, None
    elif formula.kind != "missing" or formula.operands[0].kind != "name":
        for operand in formula.operands:
            yield from _uses(operand)
        if formula.kind in ("==", "!="):
            for side, other in (formula.operands[:2], formula.operands[1::-1]):
                labels = [node.text for node in other.walk() if node.kind in ("text", "number")]
                names = [column for column, _ in _uses(side)] if side.kind in ("name", "if") else []
                yield from ((name, label) for name in names for label in labels)


def _tally(definitions: Definitions, column: str, sets: int) -> Indices:
    """Count the rows that have each of a column's values, in one of so many imputed sets."""
    is_number = definitions.gives_numbers(Node("name", text=column))
    values = definitions.read(column, "numbers" if is_number else "words").values
    return -(-np.unique(values[~np.isnan(values)], return_counts=True)[1] // sets)


def _is_someones(definitions: Definitions, column: str, label: str, sets: int) -> bool:
    """Tell whether a label is an id, a name or a date of birth, rather than 0 or `<0.5`."""
    numbers = definitions.read(column, "numbers").values
    numbers = numbers[~np.isnan(numbers)]
    if (number := as_number(label)) is None:
        is_remark = 2 * len(numbers) > definitions.size and not any(map(str.isdigit, label))
        if is_remark or label[:1] in "<>≤≥":
            return False
    # A measurement has fractions, or repeats more than ids do.
    elif number == 0 or (numbers % 1).any() or (numbers == number).sum() >= sets * _COMMON / 2:
        return False
    # Codes for diagnoses are many too, but most people have a common one.
    tally = _tally(definitions, column, sets)
    is_mostly_rare = 2 * tally[tally < _COMMON].sum() > tally.sum()
    return bool(is_mostly_rare) and has_many_values(column, len(tally), tally.sum())
