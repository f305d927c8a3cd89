"""Read columns from a Parquet file."""

from functools import partial

import pyarrow as pa
import pyarrow.parquet

from roc_engine.errors import InputError, KeyPath
from roc_engine.keys.limits import Limits
from roc_engine.keys.spelling import tidy
from roc_engine.tables.cells import Cells
from roc_engine.tables.file import DataFile
from roc_engine.tables.formats.arrow import arrow_cells
from roc_engine.tables.table import DataTable, Wanted, find_columns


def parquet_table(file: DataFile, wanted: Wanted, limits: Limits) -> DataTable:
    try:
        return _read(file, wanted, limits)
    except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
        problem = "is damaged or cut short"
        if isinstance(error, UnicodeDecodeError) or "UTF8" in str(error):
            problem = "has text that is not in UTF-8, as Parquet requires, or is damaged"
        elif "crypt" in str(error):
            problem = "is encrypted"
        raise InputError(f"the Parquet file {file.name} {problem}.", "data") from error


def _read(file: DataFile, wanted: Wanted, limits: Limits) -> DataTable:
    reader = pyarrow.parquet.ParquetFile(pa.BufferReader(file.content))
    names, facts = reader.schema_arrow.names, reader.metadata
    found = find_columns(names, wanted, file.name)
    in_use = [names[at] for at in set(found.values())]
    # A few bytes can unpack to any size, so the file's own account of itself is checked first.
    groups = [facts.row_group(at) for at in range(facts.num_row_groups)]
    rows = max(facts.num_rows, sum(group.num_rows for group in groups))
    limits.require("rows", rows, f"rows in {file.name}", "data")
    limits.require("cells", rows * len(in_use), f"cells in use in {file.name}", "data")
    chunks = (group.column(at) for group in groups for at in range(group.num_columns))
    size = sum(chunk.total_uncompressed_size for chunk in chunks if chunk.path_in_schema in in_use)
    limits.require("file_bytes", size, f"bytes in {file.name}, once unpacked,", "data")

    columns: dict[KeyPath, tuple[str, Cells]] = {}
    for key, at in found.items():
        read = partial(_cells, file, reader.schema_arrow.field(at), key)
        columns[key] = tidy(names[at]), file.once(("column", at), read)
    return DataTable(columns, names, file.name, identity=file.content, is_file=True)


def _cells(file: DataFile, field: pa.Field, key: KeyPath) -> Cells:
    if pa.types.is_nested(field.type) or pa.types.is_duration(field.type):
        raise InputError(
            f"`{field.name}` in {file.name} holds {field.type}, not numbers or words.", *key
        )
    # As a dictionary, one long word that every row repeats is held once. Reading ahead would leave
    # our bytes with one of Arrow's threads, which aborts a process that exits meanwhile.
    reader = pyarrow.parquet.ParquetFile(
        pa.BufferReader(file.content), read_dictionary=[field.name], pre_buffer=False
    )
    return arrow_cells(reader.read([field.name], use_threads=False).column(field.name))
