"""Run any method on each imputed set of a file, and pool what it finds.

The method first runs on all the sets together. That makes the choices which every set must share,
such as a cut-off, and draws the curves. It then runs on each set, for the estimates.
"""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from msgspec import structs

from roc_engine.errors import InputError
from roc_engine.keys.data import TableKeys
from roc_engine.keys.imputation import SharedBySets, in_set
from roc_engine.keys.limits import Limits
from roc_engine.pooling.series import pooled_series, pooled_table
from roc_engine.pooling.values import pooled_values
from roc_engine.results.findings import Findings
from roc_engine.results.record import Note
from roc_engine.results.result import Result
from roc_engine.tables.source import opened

R = TypeVar("R", bound=Result)

# The sets together give no interval or test, so their resamples would be wasted.
_QUICKEST = {"resamples": 20, "optimism": False}
_FEW_SETS = 20


def pooled(analyse: Callable[[Any, Limits], R], keys: TableKeys, limits: Limits) -> R:
    """Analyse a file of imputed sets."""
    keys, shared = structs.replace(keys, data=opened(keys.data, limits)), SharedBySets()
    quickest = {key: value for key, value in _QUICKEST.items() if hasattr(keys, key)}
    together = analyse(in_set(structs.replace(keys, **quickest), None, shared), limits)
    if not shared.numbers:
        raise InputError("`imputation` needs a table with a row for each person.", "imputation")
    together.inputs = keys
    keys, sets = keys.settled_by(together), []
    for number in shared.numbers:
        try:
            own = analyse(in_set(keys, number, shared), limits)._findings
        except InputError as error:
            faults = [
                f._replace(message=f"imputed set {number}: {f.message}") for f in error.faults
            ]
            raise InputError.of(faults) from None
        own.samples.clear()
        sets.append(own)
    return type(together)(_findings(together._findings, sets, getattr(keys, "level", 0.95)))


def _findings(together: Findings, sets: list[Findings], level: float) -> Findings:
    first, count = sets[0], len(sets)
    fewest = max((curve.smallest_group for curve in first.curves), default=0)
    values, rules = pooled_values(together.values, sets, level, fewest)
    findings = Findings(
        first.method,
        values=values,
        curves=first.curves,
        notes=_notes(sets),
        late_notes=first.late_notes,
        of_rows=first.of_rows,
        inside=together.inside,
        curve_points=together.curve_points,
        samples=together.samples,
        limits=first.limits,
    )
    withheld = {note.curve for note in findings.notes if note.code == "withheld"}
    hidden = tuple(f"{curve}." if curve else "" for curve in withheld)
    for name in first.series:
        each = [own.series[name] for own in sets]
        series = partial(pooled_series, together.series[name], each, level)
        findings.series[name] = dict if name.startswith(hidden) else series
    for name in first.tables:
        table = partial(pooled_table, together.tables[name], count)
        findings.tables[name] = list if name.startswith(hidden) else table
    findings.add("imputations", count, "count")
    tests = "".join(
        f" Joint tests were pooled by the {rule} rule, and their χ² is {rule} times its degrees of "
        "freedom."
        for rule in rules
    )
    findings.note(
        "imputed",
        f"Results were pooled over {count:,} imputed data sets by Rubin's rules, from the variance "
        "that the stated methods gave in each. AUCs and proportions were pooled on the logit "
        f"scale, and counts are rounded means.{tests}",
        advice=f"Impute {_FEW_SETS} sets or more, for steadier results."
        if count < _FEW_SETS
        else "",
    )
    return findings


def _notes(sets: list[Findings]) -> list[Note]:
    """Keep one of each note: the first set's that warns, if any does."""
    kept: dict[tuple[str, str | None, int], Note] = {}
    for own in sets:
        seen = Counter[tuple[str, str | None]]()
        for note in own.notes:
            seen[note.code, note.curve] += 1
            key = note.code, note.curve, seen[note.code, note.curve]
            if key not in kept or (kept[key].severity, note.severity) == ("passed", "warning"):
                kept[key] = note
    return list(kept.values())
