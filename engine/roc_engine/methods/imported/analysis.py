"""Take another program's results as they are."""

import re
from collections import defaultdict

from roc_engine.authoring import (
    EXACT_INTEGERS,
    DataFile,
    Findings,
    InputError,
    Limits,
    Result,
    Undefined,
    Value,
    identifier,
    opened,
    stored,
    takes,
)
from roc_engine.methods.imported.keys import ImportedKeys
from roc_engine.methods.imported.reading import ImportedValue, as_rows, entries

MOST_VALUES = 500
MOST_NUMBERED = 10

_P_VALUE = re.compile(r"(.*[._])?p([._]?value)?", re.IGNORECASE)
_NOT_GIVEN = Undefined("the imported file has no value for it")


@takes(ImportedKeys)
def imported(keys: ImportedKeys, limits: Limits) -> Result:
    """Read the named values in a JSON or CSV file. Nothing is computed.

    >>> from roc_engine import DataFile
    >>> imported(DataFile("fit.json", b'{"age": {"odds_ratio": [1.04]}}'))["age.odds_ratio"]
    1.04
    """
    file = opened(keys.data, limits)
    if not isinstance(file, DataFile):
        raise InputError("`data` takes the path of a JSON or CSV file.", "data")
    findings, numbered = Findings("imported"), defaultdict[str, set[int]](set)
    for entry in entries(file, keys.decimal, limits):
        name = _name(entry)
        if name in findings.values:
            message = f"in {entry.place}, a second value is named `{name}`. Rename one."
            raise InputError(message, "data")
        for number in re.finditer(r"(?<![^.])[0-9]+(?![^.])", name):
            numbered[series := name[: number.start()].rstrip(".")].add(int(number[0]))
            if len(numbered[series]) > MOST_NUMBERED:
                raise as_rows(series, file.name)
        if len(findings.values) == MOST_VALUES:
            raise as_rows("", file.name)
        findings.put(name, _value(name, entry))
    if not findings.values:
        raise InputError(f"the file {file.name} has no values.", "data")
    _check_intervals(findings.values, file.name)
    return Result(findings)


def _name(entry: ImportedValue) -> str:
    name = ".".join(filter(None, map(identifier, entry.name.split("."))))
    if not name:
        message = f"in {entry.place}, a value has no name. Give it one with a letter or digit."
        raise InputError(message, "data")
    return name


def _value(name: str, entry: ImportedValue) -> Value:
    value = entry.value
    if isinstance(value, bool):
        return stored(str(value).lower(), "text")
    if isinstance(value, str):
        return stored(value, "text")
    if value is None or value != value:
        return stored(_NOT_GIVEN, "number")
    if _P_VALUE.fullmatch(name) and 0 <= value <= 1:
        return stored(float(value), "p")
    # R writes a count of 100,000 as 1e+05, and cannot tell 1.0 from 1.
    is_whole = abs(value) < EXACT_INTEGERS and value == int(value)
    return stored(int(value) if is_whole else float(str(value)), "number")


def _check_intervals(values: dict[str, Value], source: str) -> None:
    for stem in (name.removesuffix(".low") for name in values if name.endswith(".low")):
        low, high = (
            values[f"{stem}.low"].plain,
            values.get(f"{stem}.high", values[f"{stem}.low"]).plain,
        )
        if isinstance(low, int | float) and isinstance(high, int | float) and low > high:
            raise InputError(
                f"in {source}, `{stem}.low` is above `{stem}.high`. Swap them or, if they are not "
                "the limits of an interval, rename them.",
                "data",
            )
