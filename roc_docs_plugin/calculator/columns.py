"""Find the sheets and columns of a reader's table, for them to pick from."""

from contextlib import suppress

from msgspec import structs

from roc_docs_plugin.calculator.form import MOST_VALUES, Form, OfferedColumn, PickedScore
from roc_engine.errors import InputError, KeyPath
from roc_engine.keys.limits import Limits
from roc_engine.keys.spelling import tidy, unguarded
from roc_engine.study.dichotomy import dichotomy
from roc_engine.tables.column import Column
from roc_engine.tables.file import DataFile
from roc_engine.tables.formats import file_table
from roc_engine.tables.formats.decoding import decoded
from roc_engine.tables.formats.footnotes import has_number, is_blank, records
from roc_engine.tables.formats.header import SAMPLED_ROWS, Rows, numbered
from roc_engine.tables.formats.kinds import kind_of
from roc_engine.tables.formats.layout import find_layout


def first_rows(file: DataFile, limits: Limits) -> dict[str, Rows]:
    """Return the top of each sheet that is not empty. A text file is one sheet with no title."""
    kind = kind_of(file)
    if kind == "text":
        text, _ = file.once("text", lambda: decoded(file))
        # Asking for a second column finds the separator that gives one.
        return {"": find_layout(text, {("column",): "2"}, has_header=False).first_rows}
    if kind not in ("xlsx", "xls", "ods"):
        message = f"the calculator reads text and workbooks, which {file.name} is not."
        raise InputError(f"{message} Save the table as CSV.", "data")
    from roc_docs_plugin.calculator.workbooks import open_book

    book = file.once("book", lambda: open_book(file, kind, limits))
    grids = {title: book.grid(title) for title in book.visible or book.titles}
    tops = {
        title: list(map(grid.texts, grid.filled(0)[:SAMPLED_ROWS])) for title, grid in grids.items()
    }
    if not any(tops.values()):
        raise InputError(f"the file {file.name} is empty.", "data")
    return {title: rows for title, rows in tops.items() if rows}


def likely_sheet(tops: dict[str, Rows]) -> str:
    """Return the first sheet with the most rows that could be people. Notes have few or none."""
    return max(tops, key=lambda title: sum(map(has_number, records(tops[title]))))


def choices(
    file: DataFile, sheet: str, top: Rows, header: bool | None, limits: Limits
) -> list[OfferedColumn]:
    """Return a sheet's columns, each with its values if it has few."""
    if header is False:
        names = numbered(max(map(len, top), default=0))
    else:
        names = list(dict.fromkeys(filter(None, likely_header(top))))
    if len(names) < 2:
        raise InputError(
            "a table needs two columns or more: one of outcomes, and one of scores. "
            "If your cases and controls stand apart, choose “Two lists”.",
            "data",
        )
    wanted: dict[KeyPath, str] = {("column", name): name for name in names}
    try:
        table = file_table(file, sheet or None, header, wanted, limits)
    except InputError as error:
        # A column with a fault of its own is in nobody's way until it is picked.
        sound = {k: v for k, v in wanted.items() if all(k != fault.key for fault in error.faults)}
        if len(sound) in (0, len(wanted)):
            raise
        table = file_table(file, sheet or None, header, sound, limits)
    return [
        offer(Column(*table.columns[key], key), name)
        if key in table.columns
        else OfferedColumn(name)
        for key, name in wanted.items()
    ]


def likely_header(top: Rows) -> list[str]:
    """Return the names to offer. From those picked, the engine finds the header for itself."""
    rows = [[unguarded(tidy(cell).strip('"')) for cell in row] for row in top if not is_blank(row)]
    rows = [row for row in rows if sum(map(bool, row)) > 1] or rows
    above_numbers = next((rows[:at] for at, row in enumerate(rows) if has_number(row)), rows)
    # A title may have a number in it, and so may the names.
    likely = above_numbers or [*rows[:1], *(row for row in rows[:5] if not has_number(row))]
    return max(likely, key=lambda row: sum(map(bool, row)), default=[])


def offer(column: Column, name: str) -> OfferedColumn:
    """Offer a column, with its values if it has few."""
    column = column.leniently()
    spellings = column.cells.words().spellings
    values, positive = [], []
    if len(spellings) <= 10 * MOST_VALUES:
        try:
            labels = column.labels()
        except InputError:  # which the analysis reports, if the column is picked
            return OfferedColumn(name, sorted({*map(tidy, spellings)} - {""})[:MOST_VALUES])
        values = labels.words if len(labels.words) <= MOST_VALUES else []
        with suppress(InputError):
            positive = dichotomy(labels, None, None).positive
    return OfferedColumn(name, values, positive)


def fitted(form: Form, offered: list[OfferedColumn]) -> Form:
    """Drop the picks that this table lacks, and make those that it leaves no doubt about."""
    by_name = {choice.name: choice for choice in offered}
    outcome = by_name.get(form.outcome)
    if outcome is None:
        form = structs.replace(form, positive=[], negative=[])
        twofold = [choice for choice in offered if len(choice.values) == 2]
        outcome = twofold[0] if len(twofold) == 1 else OfferedColumn("")
    scores = [score for score in form.scores if score.column in by_name]
    others = [choice for choice in offered if choice is not outcome]
    if not scores and len(others) == 1:
        scores = [PickedScore(others[0].name)]
    return structs.replace(
        form,
        outcome=outcome.name,
        positive=[word for word in form.positive if word in outcome.values] or outcome.positive,
        negative=[word for word in form.negative if word in outcome.values],
        scores=scores,
        group=form.group if form.group in by_name else "",
    )


def still_to_pick(form: Form, offered: list[OfferedColumn]) -> dict[str, str]:
    """Return words for each pick that is lacking, by the name of its control."""
    if any(choice.name == form.outcome and not choice.values for choice in offered):
        return {"outcome": f"an outcome with a few values, which “{form.outcome}” does not have"}
    picks = {
        "outcome": "the outcome",
        "positive": "the value that means a case",
        "scores": "a score",
    }
    return {control: words for control, words in picks.items() if not getattr(form, control)}
