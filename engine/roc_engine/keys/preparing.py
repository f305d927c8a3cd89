"""Keys that prepare a table's rows: `stack`, `join`, `define` and `one_row`."""

from collections.abc import Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from typing import Annotated, Literal

from msgspec import Meta

from roc_engine.errors import InputError, listed
from roc_engine.expressions.syntax import names_in, parse_column
from roc_engine.keys.declaring import Keys, Label, Score, about
from roc_engine.keys.spelling import is_missing, loose_name, meaning, meanings, tidy

PREPARING_KEYS = ("stack", "join", "define", "one_row")
ONE_ROW = "one_row"  # in `filtered.one_row`
MOST_DEFINITIONS = 200
_MOST_LEVELS = 100

DateOrder = Literal["day-first", "month-first"]
Columns = str | Annotated[list[str], Meta(min_length=1)]


def as_list(given: str | list[str] | None) -> list[str]:
    return [given] if isinstance(given, str) else given or []


class OtherTable(Keys, frozen=True, kw_only=True):
    """A sheet of the block's workbook, or another file."""

    data: Annotated[str | None, about("Its file, if not the block's.", arrays=True)] = None
    sheet: Annotated[str | None, about("Its sheet.")] = None
    header: Annotated[bool | None, about("As the block's `header`.")] = None
    encoding: Annotated[str | None, about("As the block's `encoding`.")] = None
    decimal: Annotated[Literal["point", "comma"] | None, about("As the block's `decimal`.")] = None
    dates: Annotated[DateOrder | None, about("As the block's `dates`.")] = None
    publish: Annotated[
        bool | Literal["exact"] | None,
        about("As the block's `publish`, for this `data`. Every file must agree."),
    ] = None

    def __post_init__(self) -> None:
        if self.publish is not None and self.data is None:
            raise InputError("`publish` must stand beside the `data` that it publishes.", "publish")


class Stacked(OtherTable, frozen=True, kw_only=True):
    """One of the tables that are put below one another."""

    lacks: Annotated[
        Columns | None, about("Columns that this table does not have. Its rows are blank there.")
    ] = None


class Join(OtherTable, frozen=True, kw_only=True):
    """A table with more columns, and at most one row for each id."""

    by: Annotated[
        Columns | dict[str, str],
        about("The column of ids, a list of columns, or a mapping of ours to the other table's."),
    ]
    columns: Annotated[
        list[str] | dict[str, str] | None,
        about("The columns to take, or a mapping of new name to column. Default: all."),
    ] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.data is None and self.sheet is None:
            raise InputError("`join` needs the other table's `data` or `sheet`.")
        if not self.pairs:
            raise InputError("`by` needs at least one column.", "by")

    @property
    def pairs(self) -> dict[str, str]:
        """Return the other table's name for each column of `by`."""
        return self.by if isinstance(self.by, dict) else {name: name for name in as_list(self.by)}


class CutKeys(Keys, frozen=True, kw_only=True):
    """Bands of a column of numbers."""

    cut: Annotated[str, about("The column to cut into bands.")]
    at: Annotated[
        Score | Annotated[list[Score], Meta(min_length=1)],
        about("The limits, rising. A limit belongs to the band above it."),
    ]
    labels: Annotated[list[Label] | None, about("A label for each band, lowest first.")] = None

    def __post_init__(self) -> None:
        if any(low >= high for low, high in pairwise(self.limits)):
            raise InputError("the limits under `at` must rise.", "at")
        if len(self.levels) != (bands := len(self.limits) + 1):
            raise InputError(f"`at` makes {bands} bands, so `labels` needs {bands}.", "labels")
        _require_levels(self.levels, "labels")

    @property
    def limits(self) -> list[int | float]:
        return self.at if isinstance(self.at, list) else [self.at]

    @property
    def levels(self) -> list[str]:
        limits = [str(limit).removesuffix(".0") for limit in self.limits]
        between = (f"{low} to <{high}" for low, high in pairwise(limits))
        return self.labels or [f"<{limits[0]}", *between, f"≥{limits[-1]}"]


class Recode(Keys, frozen=True, kw_only=True):
    """New labels for a column's values."""

    recode: Annotated[str, about("The column to give new labels.")]
    to: Annotated[
        dict[str, Label | list[Label]],
        about("Each new label, with the values that it stands for. Every value must be listed."),
    ]

    def __post_init__(self) -> None:
        _require_levels(self.levels, "to")
        seen = set()
        for level, given in self.to.items():
            for meant, label in meanings(given).items():
                if meant in seen:
                    raise InputError(f"`to` lists `{label}` twice.", "to", level)
                seen.add(meant)

    @property
    def levels(self) -> list[str]:
        return list(self.to)


def _require_levels(levels: list[str], key: str) -> None:
    if len({meaning(tidy(level)) for level in levels}) < max(len(levels), 1):
        raise InputError(f"`{key}` needs labels that all differ.", key)
    if gaps := [level for level in levels if is_missing(tidy(level))]:
        raise InputError(f"{listed(gaps)} means missing, and cannot be a label.", key)


class OneRow(Keys, frozen=True, kw_only=True):
    """One row for each person: the first or the last."""

    per: Annotated[Columns, about("The column of ids, or a list of columns.")]
    first: Annotated[
        Columns | None, about("Keeps the earliest date or lowest number. More columns break ties.")
    ] = None
    last: Annotated[Columns | None, about("Keeps the latest date or highest number.")] = None

    def __post_init__(self) -> None:
        if (self.first is None) == (self.last is None):
            raise InputError("`one_row` takes exactly one of `first` and `last`.")

    @property
    def end(self) -> str:
        return "last" if self.first is None else "first"

    @property
    def order(self) -> list[str]:
        return as_list(self.first or self.last)

    @property
    def columns(self) -> list[str]:
        return [*as_list(self.per), *self.order]


Definition = Label | CutKeys | Recode


def made_from(definition: Definition) -> list[str]:
    """List the columns that a definition names."""
    if isinstance(definition, str):
        return names_in(parse_column(definition))
    return [definition.cut if isinstance(definition, CutKeys) else definition.recode]


def in_making_order(define: Mapping[str, Definition]) -> list[str]:
    """List the defined columns, each after those that it is made from. Refuse faulty ones."""
    if len(define) > MOST_DEFINITIONS:
        raise InputError(f"`define` is past the limit of {MOST_DEFINITIONS} columns.", "define")
    names, needs = {loose_name(name): name for name in define}, {}
    for name, definition in define.items():
        if names[loose_name(name)] != name:
            raise InputError(f"`{name}` is defined twice. Keep one.", "define", name)
        try:
            used = made_from(definition)
        except InputError as error:
            raise error.under("define", name) from None
        if any(each.startswith("roc:") for each in used):
            message = "a formula of columns cannot quote another block's value."
            raise InputError(f"{message} To apply a cut-off, use `cutoffs`.", "define", name)
        needs[name] = [names[own] for own in map(loose_name, used) if own in names]
    try:
        order = list(TopologicalSorter(needs).static_order())
    except CycleError as error:
        name = error.args[1][0]
        message = f"`{name}` is made from itself. Give the new column a name of its own."
        raise InputError(message, "define", name) from None
    depths: dict[str, int] = {}
    for name in order:
        own = parse_column(given).depth if isinstance(given := define[name], str) else 1
        depths[name] = own + max((depths[other] for other in needs[name]), default=0)
        if depths[name] > _MOST_LEVELS:
            message = f"`{name}`, with the columns behind it, is past the limit of {_MOST_LEVELS}"
            raise InputError(f"{message} levels. Simplify the formulas.", "define", name)
    return order


def behind(define: Mapping[str, Definition], column: str) -> Iterator[str]:
    """Yield a column's name, and those of all that it is made from, each once."""
    by_name, seen = {loose_name(name): name for name in define}, set()
    for name in (names := [column]):
        if (own := loose_name(name)) not in seen:
            seen.add(own)
            names += made_from(define[by_name[own]]) if own in by_name else []
            yield by_name.get(own, name)
