"""Read a file of any format. A format's library loads only when a file needs it."""

from collections.abc import Collection

from roc_engine.errors import InputError, KeyPath
from roc_engine.keys.limits import Limits
from roc_engine.tables.file import DataFile
from roc_engine.tables.formats.delimited import delimited_table
from roc_engine.tables.formats.kinds import kind_of
from roc_engine.tables.table import DataTable, Wanted


def file_table(
    file: DataFile,
    sheet: str | None,
    header: bool | None,
    wanted: Wanted,
    limits: Limits,
    *,
    encoding: str | None = None,
    ids: Collection[KeyPath] = (),
) -> DataTable:
    """Return the wanted columns of a file of any kind. `ids` are the keys that name ids."""
    limits.require("file_bytes", len(file.content), f"bytes in {file.name}", "data")
    kind = file.once("kind", lambda: kind_of(file))
    if encoding is not None and kind in ("xlsx", "xls", "ods", "parquet", "por"):
        raise InputError(
            f"{file.name} stores its character set, so `encoding` has no use. Remove it.",
            "encoding",
        )
    if kind in ("xlsx", "xls", "ods"):
        from roc_engine.tables.formats.workbook import workbook_table

        return workbook_table(file, kind, sheet, header, wanted, limits, ids)
    if sheet is not None:
        raise InputError(
            f"`sheet` needs a workbook (xlsx, xls or ods), which {file.name} is not.", "sheet"
        )
    if kind == "text":
        return delimited_table(file, header, wanted, limits, encoding)
    if header is False:
        raise InputError(
            f"{file.name} stores its columns' names, so `header: false` has no use. Remove it.",
            "header",
        )
    if kind == "parquet":
        from roc_engine.tables.formats.parquet import parquet_table

        return parquet_table(file, wanted, limits)
    from roc_engine.tables.formats.packages import package_table

    return package_table(file, kind, wanted, limits, encoding)
