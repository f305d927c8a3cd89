"""The public data sets that come with the engine."""

import csv
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from roc_engine.errors import InputError, suggestion


class Defaults(NamedTuple):
    outcome: str
    positive: str
    score: str | None


DEFAULTS = {
    "hanley1982": Defaults("truth", "abnormal", "rating"),
    "wdbc": Defaults("diagnosis", "malignant", None),
}


def load_dataset(name: str) -> dict[str, NDArray[Any]]:
    """Return the columns of a bundled data set, `hanley1982` or `wdbc`, by name."""
    if name not in DEFAULTS:
        raise InputError(f"there is no data set `{name}`. {suggestion(name, DEFAULTS)}", "dataset")
    return {column: values.copy() for column, values in shared_dataset(name).items()}


@cache
def shared_dataset(name: str) -> dict[str, NDArray[Any]]:
    text = (Path(__file__).parent / "bundled" / f"{name}.csv").read_text("utf-8")
    columns: dict[str, NDArray[Any]] = {}
    for column, *cells in zip(*csv.reader(text.splitlines()), strict=True):
        number = np.int64 if "".join(cells).isdigit() else np.float64
        columns[column] = np.array(cells, str if column == DEFAULTS[name].outcome else number)
        columns[column].flags.writeable = False
    return columns
