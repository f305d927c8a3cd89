"""Tables as a journal sets them: title above, notes below, and no number broken across lines."""

import copy
import re
from itertools import chain
from typing import NamedTuple

from bs4 import Tag
from bs4.element import NavigableString

from roc_docs_plugin.export.word.markup import element, styled, words
from roc_docs_plugin.render.figures import lettering

# In points, as reference/styles.xml has them. Text is measured in the figures' font, which at 7.8
# is still a little wider than the tables' Arial at 8.5.
_SIZE, _PADDING = 7.8, 8.0
_LONGEST_WORD = 110.0  # a longer one, such as an address, may break
_NAMES = 70.0  # the least for the rows' names, if intervals are to stay beside their estimates
_MOST_ROWS_KEPT = 25  # on one page
_NUMBER = re.compile(r"[<>≤≥~±(\[+−-]?\s*[.,]?\d")
_INTERVAL = re.compile(r" (?=[(\[])")
_ESTIMATE = re.compile(rf"{_NUMBER.pattern}\S* [(\[].{{1,40}}[)\]]\S?")

Grid = list[list[Tag]]


class Width(NamedTuple):
    least: float  # with every line broken that can be
    most: float


def place_tables(page: Tag, room: float) -> None:
    """Set each table to the width of the text, which is `room` points."""
    for table in reversed(page.select("table")):
        holder = table.find_parent(class_=["roc-table", "roc-captioned"])
        notes = holder.select(".roc-note") if holder else []
        for note in notes:
            note.replace_with(styled("Table Note", note.contents))
        if caption := table.select_one(":scope > caption"):
            table.insert_before(styled("Table Caption", caption.extract().contents))
        for detail in table.select("small") if "roc-grid" in _classes(table) else ():
            detail.insert_before(element("br"))
            detail.name, detail.attrs = "span", {"data-custom-style": "Table Detail"}
        grid = _grid(table)
        is_even = len({*map(len, grid)}) == 1 and not table.select("[rowspan], [colspan]")
        if is_even and grid[0]:
            for gap in table.select(".roc-gap"):
                gap.unwrap()
            table.smooth()
            _align(grid)
            parts = _fitting_parts(table, room)
        else:
            parts = [table]
        for part in reversed(parts):
            _style_cells(part)
            if part is not table:
                table.insert_after(part)
        for part in parts[:-1] if notes else parts:
            # Word joins two tables that have no paragraph between them.
            part.insert_after(styled("Table End", ["\xa0"]))


def _classes(tag: Tag) -> list[str]:
    return list(tag.get_attribute_list("class"))


def _grid(table: Tag) -> Grid:
    rows = table.select(":scope > tr, :scope > * > tr")
    return [list(row.select(":scope > th, :scope > td")) for row in rows]


def _is_heading(cell: Tag) -> bool:
    return cell.parent is not None and getattr(cell.parent.parent, "name", "") == "thead"


def _align(grid: Grid) -> None:
    """Align numbers to the right, unless the author has said where they go."""
    for column in list(zip(*grid, strict=True))[1:]:
        body = [cell for cell in column if not _is_heading(cell) and words(cell)]
        if column[0].find_parent("table", class_="roc-grid"):
            is_numbers = "roc-words" not in _classes(column[0])
        else:
            is_numbers = bool(body) and all(_NUMBER.match(words(cell)) for cell in body)
        for cell in column if is_numbers else ():
            if not cell.has_attr("style") and not cell.has_attr("align"):
                cell["align"] = "right"


def _lines(cell: Tag) -> str:
    text = ""
    for part in cell.descendants:
        if isinstance(part, Tag):
            text += "\n" if part.name in ("br", "p", "li") else ""
        else:
            text += str(part).replace("\n", " ")
    return text


def _width(column: tuple[Tag, ...]) -> Width:
    least = most = 0.0
    for cell in column:
        text = _lines(cell)
        is_bold = _is_heading(cell)
        least = max(least, lettering.widest(re.split("[ \n]", text), _SIZE, is_bold))
        # A heading may wrap before the figures under it do.
        if not is_bold:
            most = max(most, lettering.widest(text.split("\n"), _SIZE))
        if cell.img:
            least = _LONGEST_WORD
    least = min(least, _LONGEST_WORD)
    return Width(least + _PADDING, max(least, most) + _PADDING)


def _fitting_parts(table: Tag, room: float) -> list[Tag]:
    """Split a table that is too wide for the page, repeating its first column."""
    widths = _set_intervals(list(zip(*_grid(table), strict=True)), room)
    groups = [[0]]
    for at in range(1, len(widths)):
        if sum(widths[each].least for each in (*groups[-1], at)) > room:
            groups.append([0])
        groups[-1].append(at)
    parts = [table, *(copy.copy(table) for _ in groups[1:])]
    for part, group in zip(parts, groups, strict=True):
        for row in _grid(part):
            for at, cell in enumerate(row):
                if at not in group:
                    cell.extract()
        shares = _shares([widths[at] for at in group], room)
        for given in part.select(":scope > colgroup"):
            given.extract()
        part.insert(0, element("colgroup", (element("col", width=f"{s:.2%}") for s in shares)))
    return parts


def _set_intervals(columns: list[tuple[Tag, ...]], room: float) -> list[Width]:
    """Keep all intervals beside their estimates, or put them all below, and measure the columns.

    Left to itself, Word would break an interval at its hyphen.
    """
    intervals = [list(filter(None, map(_before_interval, own))) for own in [(), *columns[1:]]]
    widths = zip(map(_width, columns), intervals, strict=True)
    names, *rest = (Width(width.most, width.most) if own else width for width, own in widths)
    if max(names.least, min(names.most, _NAMES)) + sum(width.least for width in rest) <= room:
        return [names, *rest]
    for text in chain(*intervals):
        estimate, interval = _INTERVAL.split(text, maxsplit=1)
        text.replace_with(estimate, element("br"), interval)
    return list(map(_width, columns))


def _before_interval(cell: Tag) -> NavigableString | None:
    """Find the text with the space between a cell's estimate and its interval."""
    is_estimate = not _is_heading(cell) and _ESTIMATE.fullmatch(_lines(cell).split("\n")[0].strip())
    return cell.find(string=_INTERVAL) if is_estimate else None


def _shares(widths: list[Width], room: float) -> list[float]:
    """Share out the page's width, first to the columns that need least to stop wrapping."""
    given = [width.least for width in widths]
    wanting = sorted(range(len(widths)), key=lambda at: widths[at].most - widths[at].least)
    for served, at in enumerate(wanting):
        fair = (room - sum(given)) / (len(widths) - served)
        given[at] = min(widths[at].most, given[at] + fair)
    spare = (room - sum(given)) / len(given)
    return [(width + spare) / room for width in given]


def _style_cells(table: Tag) -> None:
    """Style the cells so that a table stays on one page with what follows, unless it is long."""
    grid = _grid(table)
    for at, row in enumerate(grid):
        is_kept = len(grid) <= _MOST_ROWS_KEPT or at < 2 or at >= len(grid) - 2
        for cell in row:
            body = "Table Text Kept" if is_kept else "Table Text"
            if indent := cell.select_one(".roc-indent"):  # a style also indents a second line
                indent.extract()
                body = body.replace("Text", "Level")
            content = cell.contents if words(cell) or cell.img else ["\xa0"]
            cell.append(styled("Table Heading" if _is_heading(cell) else body, content))
            cell.name = "th" if _is_heading(cell) else "td"
