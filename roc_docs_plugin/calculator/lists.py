"""Read the boxes of “Two lists” and “Counts of ratings”.

This module only cuts a box into cells, and refuses what could be cut in two ways. What a cell
means is left to the engine's rules for tables.
"""

import csv
import io
import re
from itertools import pairwise
from typing import Any

from msgspec import structs

from roc_docs_plugin.calculator.form import LABELS, Form
from roc_engine.errors import InputError
from roc_engine.keys.checking import Bare, check
from roc_engine.keys.columns import AskedColumn
from roc_engine.keys.data import TableKeys
from roc_engine.keys.limits import Limits
from roc_engine.keys.spelling import tidy, without_zeros
from roc_engine.study.table_rows import read_rows
from roc_engine.tables.file import DataFile
from roc_engine.tables.numerals import number_pattern

_LISTS = ("cases", "controls")
_NUMBER = re.compile("|".join(number_pattern(mark).removeprefix("(?i)") for mark in ".,"), re.I)
_ONE_ON_EACH_LINE = "Put each value on a line of its own, or put semicolons between them."


def typed_rows(form: Form, more: dict[str, Any], limits: Limits) -> dict[str, Any]:
    """Return the keys that hold the two lists or the rating table, if the form uses either."""
    if form.source == "counts":
        return {"counts": _rating_table(form)}
    if form.source != "lists":
        return {}
    are_words = "levels" in more
    lists = {box: cells(getattr(form, box), box, are_words=are_words) for box in _LISTS}
    if are_words:
        return {box: [cell for cell in own.values() if cell] for box, own in lists.items()}
    if "decimal" not in more:
        for box, own in lists.items():
            _refuse_ids(own, box)
    return _scores(lists, more, limits)


def cells(text: str, box: str, *, are_words: bool = False) -> dict[str, str]:
    """Cut a box's text into cells, each under its place, such as "line 3".

    Several lines are a column, with one cell on each, unless they end in commas.
    """
    lines = [line.strip() for line in text.rstrip().splitlines()]
    filled = list(filter(None, lines))
    if not filled:
        raise InputError(f"{LABELS[box]} is empty. Type or paste its values.", box)
    if all(line.endswith(",") for line in filled[:-1]):
        values = filter(None, map(str.strip, _split(" ".join(filled), box, are_words)))
        return {f"value {at}": value for at, value in enumerate(values, 1)}
    column = {f"line {at}": line.rstrip(",;") for at, line in enumerate(lines, 1)}
    for place, line in column.items():
        if "\t" in line or ";" in line or (not are_words and _has_several_numbers(line)):
            raise InputError(
                f"in {LABELS[box]}, {place} has more than one value: `{tidy(line)[:40]}`. "
                "Put one on each line, with no other column, such as ids, beside them.",
                box,
            )
    return column


def _has_several_numbers(line: str) -> bool:
    if ("," not in line and " " not in line) or _NUMBER.fullmatch(tidy(line).replace("−", "-")):
        return False
    return all(re.search(r"\d", piece) for piece in re.split(r"[, ]+", line))


def _split(line: str, box: str, are_words: bool) -> list[str]:
    """Cut one line at its separator, unless that may also stand inside a number."""
    line = line.rstrip(",")
    if re.search(r"[\t;]", line):
        return re.split(r"[\t;]", line)
    if re.search(r",\s|\s,", line):
        pieces, unclear = line.split(","), r"\d,\d+"
    elif " " not in line or (are_words and "," in line):
        pieces, unclear = line.split(","), r"\d,0\d\d\b"
    else:
        pieces = line.split(" ")
        doubts = [] if all("," in piece for piece in pieces if piece) else [r"\d,\d+"]
        if not re.search(r"(?<![\d.,])\d{4}", line):  # which shows that thousands have no spaces
            doubts += [r"(?<![\d.,])\d\d? \d{3}\b", r"\d 0\d\d\b"]
        unclear = "|".join(doubts)
    if unclear and (found := re.search(unclear, line)):
        start = re.split(r"[ ,]", line[: found.start()])[-1]
        raise InputError(
            f"in {LABELS[box]}, `{start}{found[0]}` may be one number or two. {_ONE_ON_EACH_LINE}",
            box,
        )
    return pieces


def _refuse_ids(column: dict[str, str], box: str) -> None:
    """Refuse `1,12`, `2,15`, `3,18`, whose rising starts may be a column of ids."""
    filled = list(filter(None, column.values()))
    starts = [int(found[1]) for cell in filled if (found := re.match(r"(\d{1,9})[, ]\d", cell))]
    if len(starts) == len(filled) > 2 and all(a < b for a, b in pairwise(starts)):
        mark = "comma" if "," in "".join(filled) else "point"
        raise InputError(
            f"in {LABELS[box]}, `{filled[0][:40]}` and those after it may each be an id and a "
            "score. If so, paste the scores alone. If each is one number, say which decimal "
            f"mark you use, as in `decimal: {mark}`.",
            box,
        )


def _scores(
    lists: dict[str, dict[str, str]], more: dict[str, Any], limits: Limits
) -> dict[str, list[float | None]]:
    """Read both lists as one column of a table, so that every rule for a table's cells holds."""
    rows = [(box, place, cell) for box, own in lists.items() for place, cell in own.items()]
    text = io.StringIO()
    lines = ((box, cell) if cell else () for box, _, cell in rows)
    csv.writer(text, delimiter="\t").writerows([("list", "score"), *lines])
    keys = check(TableKeys, {key: more[key] for key in ("missing_codes", "decimal") if key in more})
    file: Any = DataFile("lists", text.getvalue().encode())
    asked: Any = {
        ("outcome",): AskedColumn("list", "label"),
        ("score",): AskedColumn("score", "number"),
    }
    try:
        table = read_rows(structs.replace(keys, data=file, header=True), asked, limits)
    except InputError as error:
        if not (found := re.match(r"in lists, line (\d+), `score` (.*)", str(error))):
            raise
        box, place, _ = rows[int(found[1]) - 2]
        problem = re.sub(r", or mark them .*?`where`", "", found[2])
        raise InputError(f"in {LABELS[box]}, {place} {problem}", box) from None
    read = table.columns["score",]
    absent = [False] * len(read.values) if read.absent is None else read.absent.tolist()
    scores: dict[str, list[float | None]] = {box: [] for box in lists}
    boxes = (box for box, _, cell in rows if cell)
    for box, score, is_absent in zip(boxes, read.values.tolist(), absent, strict=True):
        scores[box].append(None if is_absent else score)
    for box, own in scores.items():
        if own.count(None) == len(own):
            raise InputError(f"every value in {LABELS[box]} is missing.", box)
    return scores


def _rating_table(form: Form) -> dict[str, list[Any]]:
    words = filter(None, cells(form.ratings, "ratings", are_words=True).values())
    ratings = [Bare(word.replace("−", "-")) for word in words]
    return {"scores": ratings} | {
        key: _counts(getattr(form, box), box, len(ratings))
        for key, box in (("cases", "case_counts"), ("controls", "control_counts"))
    }


def _counts(text: str, box: str, ratings: int) -> list[int]:
    counts = []
    for place, cell in cells(text, box).items():
        # With a point, 1.000 could be one or a thousand.
        if re.fullmatch(r"\d{1,15}|\d{1,3}([ ,'’]\d{3}){1,4}", count := without_zeros(tidy(cell))):
            counts.append(int(re.sub(r"\D", "", count)))
        elif cell:
            message = f"in {LABELS[box]}, {place} has `{cell[:40]}`, which is not a count."
            raise InputError(f"{message} Write a whole number, such as 0 or 1200.", box)
    if len(counts) != ratings:
        raise InputError(
            f"{LABELS[box]} needs as many counts as there are ratings, which is {ratings}, "
            f"but has {len(counts)}. Write 0 for a rating that nobody has.",
            box,
        )
    if not any(counts):
        raise InputError(f"{LABELS[box]} needs at least one count above 0.", box)
    return counts
