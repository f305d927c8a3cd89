"""Find the columns that an author names in a table's header, and read them from a frame."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from roc_engine.errors import Fault, InputError, KeyPath, did_you_mean, suggestion
from roc_engine.keys.spelling import as_number, loose_name, tidy
from roc_engine.tables.arrays import cells_of, library_of
from roc_engine.tables.cells import Cells

if TYPE_CHECKING:
    from roc_engine.tables.preparing.prepared import Preparation

Wanted = Mapping[KeyPath, str]

OUTCOME = ("outcome",)


def _row_number(row: int) -> str:
    return f"row {row + 1}"


class DataTable(NamedTuple):
    """The columns that were asked for, each with its name as the source spells it."""

    columns: dict[KeyPath, tuple[str, Cells]]
    header: Sequence[str] = ()  # every column's name
    source: str = ""  # for messages
    place: Callable[[int], str] = _row_number
    identity: Hashable = None  # equal for tables with the same rows
    is_file: bool = False
    indexes: Sequence[Any] = ()  # pandas' row labels
    after_gaps: Sequence[int] = ()  # the rows, from 0, that come right after a blank line
    hidden: Sequence[int] = ()  # the rows that a workbook hides
    variable_labels: Mapping[KeyPath, str] = {}
    weighted_by: str = ""  # the column of an SPSS file's WEIGHT BY
    preparation: "Preparation | None" = None  # how `stack`, `join` and `define` made it


def find_columns(header: Sequence[str], wanted: Wanted, source: str) -> dict[KeyPath, int]:
    """Find each wanted column's position. An exact name wins over another spelling of it."""
    names = list(map(tidy, header))
    loose = list(map(loose_name, names))
    found, faults = {}, []
    for key, name in wanted.items():
        exact, near = tidy(name), loose_name(name)
        matches = [at for at, other in enumerate(names) if other == exact]
        matches = matches or [at for at, other in enumerate(loose) if other == near]
        if len(matches) == 1:
            found[key] = matches[0]
        elif matches:
            numbers = " and ".join(str(at + 1) for at in matches[:2])
            message = f"columns {numbers} of {source} are both named `{name}`. Rename one."
            faults.append(Fault(message, key))
        else:
            faults.append(
                Fault(f"there is no column `{name}` in {source}. {_hint(name, names)}", key)
            )
    if faults:
        raise InputError.of(faults)
    return found


def _hint(name: str, header: list[str]) -> str:
    names = list(filter(None, header))
    # A first row with numbers in it may be someone's record, which no message lists.
    if did_you_mean(name, names) or all(as_number(cell) is None for cell in header):
        return suggestion(name, names)
    return "If the file has no row of column names, add `header: false` and number them from 1."


def named_in(row: Sequence[str], wanted: Wanted) -> int:
    """Count the wanted names in a row. The header is the first row with the most."""
    present = set(map(loose_name, row))
    return sum(loose_name(name) in present for name in wanted.values())


def frame_table(frame: Any, wanted: Wanted, source: str = "`data`") -> DataTable:
    """Read columns of a pandas or Polars frame, an Arrow table, a record array or a mapping."""
    library, identity = library_of(frame), id(frame)
    if library == "polars" and hasattr(frame, "collect"):
        frame = frame.collect()
    if isinstance(frame, Mapping):
        labels = list(frame)
    elif hasattr(frame, "column_names" if library == "pyarrow" else "columns"):
        labels = list(frame.column_names if library == "pyarrow" else frame.columns)
    elif not (labels := getattr(getattr(frame, "dtype", None), "names", None) or []):
        raise InputError(
            "`data` takes a file's path, a data frame or a mapping of columns, "
            f"not {type(frame).__name__}. Give arrays as `outcome` and `score`.",
            "data",
        )
    header = list(map(str, labels))
    found = find_columns(header, wanted, source)
    series = {key: frame[labels[at]] for key, at in found.items()}
    columns = {key: (tidy(header[at]), cells_of(series[key], key)) for key, at in found.items()}
    indexes = [frame.index] if library == "pandas" else row_indexes(list(series.values()))
    return DataTable(columns, header, source, identity=identity, indexes=indexes)


def row_indexes(columns: list[Any]) -> list[Any]:
    """Return the row labels of those columns that are pandas series."""
    return [column.index for column in columns if hasattr(column, "iloc")]
