"""Read the named values in a JSON or CSV file, as R, Python and spreadsheets write them."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from roc_engine.authoring import (
    CellError,
    Column,
    DataFile,
    InputError,
    Limits,
    Scalar,
    TableKeys,
    as_number,
    decoded,
    fetch,
    is_missing,
    is_sheet_error,
    kind_of,
    meaning,
    tidy,
)

# R's write.csv leaves the column of row names unnamed, and calls a bare vector `x`.
_OTHER_HEADERS = (("", "value"), ("", "x"))
# The fields that name a data frame's rows: jsonlite's own, and broom's.
_ROW_NAMES = ("name", "_row", "term")
_MOST_NAMED_ROWS = 30


class ImportedValue(NamedTuple):
    name: str  # as the file spells it
    value: Scalar
    place: str  # for messages


class _Object(list[tuple[str, Any]]):
    """A JSON object that keeps a repeated key, so that the repeat can be reported."""


def entries(file: DataFile, decimal: Any, limits: Limits) -> Iterator[ImportedValue]:
    if kind_of(file) != "text":
        raise InputError(
            f"{file.name} is not text. Save it as JSON, or as a CSV of `name` and `value`.",
            "data",
        )
    text = decoded(file).text.decode("utf-8-sig")
    if file.name.lower().endswith(".json") or text.lstrip().startswith(("{", "[")):
        return _of_json(file.name, text)
    return _of_csv(file, TableKeys(data=file, decimal=decimal), limits)  # type: ignore[arg-type]


def as_rows(name: str, place: str) -> InputError:
    what = f"`{name}`" if name else "the list"
    return InputError(
        f"in {place}, {what} has so many entries that they look like rows of data. "
        "Write only summaries to this file, each with a name.",
        "data",
    )


def _of_json(source: str, text: str) -> Iterator[ImportedValue]:
    try:
        content = json.loads(text, object_pairs_hook=_Object)
        if not isinstance(content, list):
            raise InputError(f'{source} must name its values, as in `{{"auc": 0.9}}`.', "data")
        yield from _flattened(content, "", source)
    except json.JSONDecodeError as error:
        message = f"in {source}, line {error.lineno}, the JSON is not valid: {error.msg}."
        raise InputError(message, "data") from None
    except RecursionError:
        raise InputError(f"{source} is nested too deeply. Flatten it.", "data") from None


def _flattened(node: Any, name: str, source: str) -> Iterator[ImportedValue]:
    if not isinstance(node, list):
        yield ImportedValue(name, _of_text(node) if isinstance(node, str) else node, source)
    elif not node:  # R's NULL
        if name:
            yield ImportedValue(name, None, source)
    else:
        for key, child in node if isinstance(node, _Object) else _items(node, name, source):
            yield from _flattened(child, ".".join(filter(None, [name, key])), source)


def _of_text(text: str) -> Scalar:
    """Read text that may be a number: jsonlite writes NA, Inf and mixed vectors as text."""
    word = tidy(text)
    if is_missing(word):
        return None
    return word if "," in word or (number := as_number(word)) is None else number


def _items(items: list[Any], name: str, source: str) -> list[tuple[str, Any]]:
    """Name a list's items, or else number them from 1. R boxes a scalar as a list of one."""
    if all(isinstance(item, _Object) for item in items):
        # In a data frame, jsonlite leaves out the fields that are NA.
        fields: dict[str, Any] = dict.fromkeys(key for item in items for key, _ in item)
        rows = [fields | dict(item) for item in items]
        for label in _ROW_NAMES:
            if all(isinstance(row.get(label), str) for row in rows):
                if fields.keys() - {"_row"} == {"name", "value"}:
                    return [(row["name"], row["value"]) for row in rows]
                if len(rows) > _MOST_NAMED_ROWS:
                    raise as_rows(name, source)
                return [(row.pop(label), _Object(row.items())) for row in rows]
        items = [_Object(row.items()) for row in rows]
    if len(items) == 1:
        return [("", items[0])]
    return [(str(number), item) for number, item in enumerate(items, 1)]


def _of_csv(file: DataFile, keys: TableKeys, limits: Limits) -> Iterator[ImportedValue]:
    names, column = _columns(keys, limits)
    try:
        numbers, absent = column.cells.numbers(keys.decimal)
    except CellError as error:
        raise column.error(error.row, error.problem) from None
    for row, (name, word) in enumerate(zip(_words(names), _words(column), strict=True)):
        place = f"{file.name}, {column.place(row)}"
        value: Scalar = None if is_missing(word) else word
        if is_sheet_error(word):
            message = f"in {place}, `{name}` is `{word}`, a spreadsheet's error. Mend the cell."
            raise InputError(message, "data")
        if word.casefold() in ("true", "false"):
            value = bool(meaning(word))
        elif absent is None or not absent[row]:
            value = numbers[row].item()
        yield ImportedValue(name, value, place)


def _columns(keys: TableKeys, limits: Limits) -> list[Column]:
    def find(name: str, value: str) -> list[Column]:
        return list(
            fetch(keys, {("data", "name"): name, ("data", "value"): value}, limits)[1].values()
        )

    try:
        return find("name", "value")
    except InputError:
        for header in _OTHER_HEADERS:
            with suppress(InputError):
                return find(*header)
        raise


def _words(column: Column) -> Iterator[str]:
    cells = column.cells.words()
    return (tidy(cells.spellings[code]) for code in cells.codes)
