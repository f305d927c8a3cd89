"""Read columns from a text file."""

from functools import partial
from importlib.util import find_spec

from roc_engine.keys.limits import Limits
from roc_engine.keys.spelling import tidy
from roc_engine.tables.file import DataFile
from roc_engine.tables.formats.body import Body
from roc_engine.tables.formats.decoding import decoded, require_distinct_labels
from roc_engine.tables.formats.footnotes import Roles
from roc_engine.tables.formats.header import require_header, require_numbers
from roc_engine.tables.formats.layout import find_layout, with_tabs
from roc_engine.tables.formats.tail import table_end
from roc_engine.tables.table import DataTable, Wanted, find_columns

# Up to this size every column is kept, so that no later block parses the file again.
_KEEP_ALL_BYTES = 1 << 26
# Python splits a smaller file in less time than Arrow takes to load.
_ARROW_FROM_BYTES = 1 << 16


def delimited_table(
    file: DataFile, header: bool | None, wanted: Wanted, limits: Limits, encoding: str | None
) -> DataTable:
    """Return the wanted columns of a text file."""
    if encoding is not None:  # what is parsed of the file in another encoding must not be reused
        file = file.once(("in", encoding), partial(DataFile, file.name, file.content))
    text, is_assumed = file.once("text", lambda: decoded(file, encoding))
    source = f"{file.name} (read as Windows-1252)" if is_assumed else file.name
    layout = find_layout(text, wanted, has_header=header is not False)
    if cell := layout.aligned_cell:
        text = file.once(("text", cell), lambda: with_tabs(text, cell))
    if header is False:
        require_numbers(wanted, len(layout.names), source)
    found = find_columns(layout.names, wanted, source)
    roles = Roles.of(found)
    end = file.once((layout, roles), lambda: table_end(text, layout, roles))
    splitter = Body if len(text) < _ARROW_FROM_BYTES else _body_type()
    body = file.once((layout, end), lambda: splitter(source, text, layout, end))
    if lacking := set(found.values()) - set(body.columns):
        is_small = len(text) <= _KEEP_ALL_BYTES
        body.parse(set(range(len(layout.names))) if is_small else lacking, limits)
    table = DataTable(
        {key: (tidy(layout.names[at]), body.columns[at]) for key, at in found.items()},
        layout.names,
        source,
        body.place,
        file.content,
        is_file=True,
        after_gaps=body.after_gaps,
    )
    if header is None:
        require_header(table, layout.first_rows, f"line {layout.lines_before}")
    if is_assumed:
        require_distinct_labels(table)
    return table


def _body_type() -> type[Body]:
    """Choose Arrow to split a large file, except in a browser, whose Python does not have it."""
    if find_spec("pyarrow") is None:
        return Body
    from roc_engine.tables.formats.arrow_body import ArrowBody

    return ArrowBody
