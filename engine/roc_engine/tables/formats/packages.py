"""SPSS, Stata and SAS files, with their labels and declared missing values."""

import io
from functools import partial
from typing import Any

import numpy as np
import pyreadstat

from roc_engine.errors import InputError
from roc_engine.keys.limits import Limits
from roc_engine.keys.spelling import tidy
from roc_engine.tables.cells import Cells, NumberCells
from roc_engine.tables.file import DataFile
from roc_engine.tables.formats.kinds import PackageKind
from roc_engine.tables.formats.stored import stored_cells
from roc_engine.tables.labelled import LabelledCells
from roc_engine.tables.table import Table, Wanted, find_columns

_READERS: dict[PackageKind, tuple[str, Any]] = {
    "sav": ("SPSS", pyreadstat.read_sav),
    "por": ("SPSS", pyreadstat.read_por),
    "dta": ("Stata", pyreadstat.read_dta),
    "sas7bdat": ("SAS", pyreadstat.read_sas7bdat),
    "xport": ("SAS", pyreadstat.read_xport),
}
_XPORT_RECORD = 80  # bytes


def package_table(file: DataFile, kind: PackageKind, wanted: Wanted, limits: Limits) -> Table:
    facts = file.once("facts", lambda: _read(file, kind, metadataonly=True)[1])
    names = [name or "" for name in facts.column_names]
    found = find_columns(names, wanted, file.name)
    rows = facts.number_rows or 0  # not every format states it
    limits.require("rows", rows, f"rows in {file.name}", "data")
    limits.require("cells", rows * len(found), f"cells in use in {file.name}", "data")
    in_use = sorted({names[at] for at in found.values()})
    read = file.once(tuple(in_use), partial(_columns, file, kind, in_use))
    columns = {key: (tidy(names[at]), read[names[at]]) for key, at in found.items()}
    labels = {key: tidy(facts.column_labels[at] or "") for key, at in found.items()}
    return Table(
        columns, names, file.name, identity=file.content, is_file=True, variable_labels=labels
    )


def _read(file: DataFile, kind: PackageKind, **options: object) -> Any:
    package, read = _READERS[kind]
    problem = f"the {package} file {file.name} is damaged or cut short. Save it again."
    if _is_cut_short(file.content, kind):
        raise InputError(problem, "data")
    try:
        return read(io.BytesIO(file.content), output_format="dict", **options)
    except Exception as error:  # a damaged file can raise nearly anything
        raise InputError(problem, "data") from error


def _is_cut_short(content: bytes, kind: PackageKind) -> bool:
    """ReadStat would just leave out a transport file's last rows, or Stata's value labels."""
    if kind == "xport":
        return len(content) % _XPORT_RECORD != 0
    return content.startswith(b"<stata_dta>") and b"</stata_dta>" not in content[-100:]


def _columns(file: DataFile, kind: PackageKind, names: list[str]) -> dict[str, Cells]:
    values, facts = _read(file, kind, usecols=names)
    columns: dict[str, Cells] = {}
    for name in names:
        if not len(values[name]):
            raise InputError(f"the file {file.name} has no rows.", "data")
        cells = _cells(list(values[name]), facts.readstat_variable_types[name])
        labels = facts.variable_value_labels.get(name, {})
        if labels:
            cells = LabelledCells.of(cells, {_code(code): str(labels[code]) for code in labels})
        columns[name] = cells
    return columns


def _cells(values: list[Any], stored_as: str) -> Cells:
    cells = stored_cells(values)
    # Stata's default type has single precision, where 0.7 is 0.699999988.
    if stored_as == "float" and isinstance(cells, NumberCells) and cells.values.dtype.kind == "f":
        return NumberCells(cells.values.astype(np.float32), cells.masked)
    return cells


def _code(value: object) -> str:
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
