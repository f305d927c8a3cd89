"""Read a column's cells as dates, counted in days from 1 January 1970."""

import re
from datetime import datetime, timedelta

import numpy as np

from roc_engine.keys.spelling import is_missing, meaning, tidy
from roc_engine.stats.ranking import Floats
from roc_engine.tables.column import Column

Parts = dict[str, str]

_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
# The day is that of the local clock, so a time zone is read past.
_TIME = (
    r"(?:[t :](?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:\.\d+)?))? ?(?P<half>[ap]m)?"
    r" ?(?:z|utc|[-+]\d\d:?(?:\d\d)?)?)?"
)
_YEAR = r"(?P<year>(?:19|2[01])\d\d)"
_FORMS = [
    re.compile(form + _TIME, re.ASCII | re.IGNORECASE)
    for form in (
        _YEAR + r"[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
        _YEAR + r"(?P<month>\d\d)(?P<day>\d\d)",
        r"(?P<first>\d\d?)[-/.] ?(?P<then>\d\d?)[-/.] ?" + _YEAR,
        r"(?P<day>\d\d?)\.?[-/ ]?(?P<month>[a-z]{3,9})\.?[-/ ]?" + _YEAR,
        r"(?P<month>[a-z]{3,9})\.? (?P<day>\d\d?),? " + _YEAR,
    )
]

NO_DATE = (
    "which is not a date from 1900 to 2199. Write it as 2020-03-04, with the year in full. "
    "Columns that hold numbers of days are subtracted, without `days`."
)


def typed_day(text: str) -> float | None:
    """Return the day of a date that is typed as 2020-03-04, if there is such a day."""
    return _moment(_parts(text), "")


def read_dates(column: Column) -> Floats:
    """Return each row's moment in days, with NaN for a blank and infinity for what is no date.

    The time of day is the fraction.
    """
    cells = column.cells.words()
    words = [
        tidy(w) if rows else "" for w, rows in zip(cells.spellings, cells.tally(), strict=True)
    ]
    is_blank = [is_missing(word) or meaning(word) in column.missing_codes for word in words]
    forms = [{} if blank else _parts(word) for word, blank in zip(words, is_blank, strict=True)]
    order = column.date_order or _settled_order(column, forms)
    moments = np.array([_moment(parts, order) for parts in forms], float)
    moments[np.isnan(moments) & ~np.array(is_blank)] = np.inf
    return moments[cells.codes]


def _parts(word: str) -> Parts:
    found = next(filter(None, (form.fullmatch(word) for form in _FORMS)), None)
    return {name: part.lower() for name, part in found.groupdict("").items()} if found else {}


def _settled_order(column: Column, forms: list[Parts]) -> str:
    """Say whether days or months come first, as a date such as 25/03/2020 shows."""
    proofs: dict[str, int] = {}
    doubt, first_row = None, column.cells.words().first_row
    for code, parts in enumerate(forms):
        if "first" in parts:
            read = {order: _moment(parts, order) for order in ("day-first", "month-first")}
            fitting = [order for order, moment in read.items() if moment is not None]
            if len(fitting) == 1:
                proofs.setdefault(fitting[0], code)
            elif doubt is None and len(set(read.values())) == 2:
                doubt = code
    if len(proofs) == 2:
        earlier, later = sorted(map(first_row, proofs.values()))
        raise column.error(
            later,
            f"but {column.place(earlier)} has day and month the other way round. "
            "Write the column's dates in one order.",
        )
    if doubt is not None and not proofs:
        raise column.error(
            first_row(doubt),
            "which may have the day or the month first. "
            "Say which with `dates: day-first` or `dates: month-first`.",
        )
    return next(iter(proofs), "")


def _moment(parts: Parts, order: str) -> float | None:
    if not parts:
        return None
    day, month = parts.get("day") or parts["first"], parts.get("month") or parts["then"]
    if "first" in parts and order == "month-first":
        day, month = month, day
    if month.isalpha():
        month = next((str(at) for at, name in enumerate(_MONTHS, 1) if name.startswith(month)), "0")
    hour = int(parts["hour"] or 0)
    if parts["half"]:
        hour = hour % 12 + 12 * (parts["half"] == "pm")
    try:
        moment = datetime(int(parts["year"]), int(month), int(day), hour, int(parts["minute"] or 0))
    except ValueError:
        return None
    seconds = timedelta(seconds=min(float(parts["second"] or 0), 59.999))
    return (moment + seconds - datetime(1970, 1, 1)) / timedelta(days=1)
