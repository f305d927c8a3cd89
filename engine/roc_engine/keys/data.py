"""Declare the keys that say where the rows come from and how to read them."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal

from msgspec import field, structs

from roc_engine.errors import InputError
from roc_engine.keys.declaring import Count, Keys, Label, Score, Size, about, column
from roc_engine.keys.preparing import (
    PREPARING_KEYS,
    DateOrder,
    Definition,
    Join,
    OneRow,
    OtherTable,
    Stacked,
    in_making_order,
    made_from,
)
from roc_engine.keys.simulate import Simulate

Direction = Literal["higher", "lower"]

# The keys of each data source. A block has one source; a new one displaces all of these.
SOURCE_KEYS = ("data", "dataset", "simulate", "counts", "cases", "controls", "samples", "table")

DATASET_CREDITS = {
    "hanley1982": "Hanley and McNeil (1982), Radiology 143:29-36",
    "wdbc": (
        "Wolberg, Mangasarian, Street and Street, Breast Cancer Wisconsin (Diagnostic), "
        "UCI Machine Learning Repository, doi:10.24432/C5DW2B, CC BY 4.0"
    ),
}


class Counts(Keys, frozen=True, kw_only=True):
    """A rating table."""

    scores: Annotated[list[Score | Label], about("The ratings: numbers, or words in order.")]
    controls: Annotated[list[Count], about("How many controls have each rating.")]
    cases: Annotated[list[Count], about("How many cases have each rating.")]

    def __post_init__(self) -> None:
        if not self.scores:
            raise InputError("`scores` needs at least one rating.", "scores")
        for key in ("controls", "cases"):
            if (size := len(getattr(self, key))) != len(self.scores):
                raise InputError(f"`{key}` has {size} counts for {len(self.scores)} scores.", key)
        if len(set(self.scores)) < len(self.scores):
            raise InputError("`scores` lists a rating twice.", "scores")


class Condition(Keys, frozen=True, kw_only=True):
    """A test of one column. A missing cell passes `not`, and no other test."""

    min: Annotated[Score | None, about("At least this.")] = None
    max: Annotated[Score | None, about("At most this.")] = None
    above: Annotated[Score | None, about("More than this.")] = None
    below: Annotated[Score | None, about("Less than this.")] = None
    other_than: Annotated[Label | list[Label] | None, about("Anything but these.")] = field(
        default=None, name="not"
    )

    def __post_init__(self) -> None:
        if all(getattr(self, key) is None for key in self.__struct_fields__):
            raise InputError("a condition needs `min`, `max`, `above`, `below` or `not`.")

    @property
    def bounds(self) -> dict[str, int | float]:
        """Return the limits that are given, the lower ones first."""
        limits = {"min": self.min, "above": self.above, "max": self.max, "below": self.below}
        return {name: limit for name, limit in limits.items() if limit is not None}


Where = dict[str, Label | list[Label] | Condition]

# In a published `where`, this and a digest stand in place of each person's id.
HIDDEN_ID = "hidden id"
# A column may hold ids if it has more different values than half its rows, or than the first of
# these. One with a name like `patient_no` needs only the second.
_MANY_VALUES, _SEVERAL_VALUES = 50, 10
_ID_NAME = r"(?i:(.*[\W_])?(id|mrn|patient|subject|participant)([\W_]?(id|no|nr|number))?)"


def is_hidden_id(label: str) -> bool:
    return label.startswith(HIDDEN_ID)


def is_named_like_an_id(column: str) -> bool:
    return bool(re.fullmatch(_ID_NAME, column))


def has_many_values(column: str, distinct: int, rows: int) -> bool:
    """Tell whether a column has as many different values as a column of ids would."""
    most = _SEVERAL_VALUES if is_named_like_an_id(column) else _MANY_VALUES
    return distinct > min(most, max(rows / 2, 2))


def labels_of(test: str | list[str] | Condition) -> list[str]:
    """List the labels that a test of `where` keeps, or those that its `not` refuses."""
    labels = test.other_than if isinstance(test, Condition) else test
    return [labels] if isinstance(labels, str) else labels or []


GroupOrder = Annotated[
    list[Label] | None,
    about("Values of `group` in the order to show and compare them. Others follow.", reading=True),
]


class TableKeys(Keys, frozen=True, kw_only=True):
    """A table, and which of its rows to use. Subclasses declare its columns with `column`."""

    takes_risk: ClassVar[bool] = False  # whether `score` may be a model's equation
    ranks_scores: ClassVar[bool] = False  # whether only their order counts, so `<0.5` can be read
    takes_weights: ClassVar[bool] = True  # False if the method refuses its `weight`
    rows_are_people: ClassVar[bool] = True  # False if they are results, such as those of studies
    # With `imputation`: `pooled` pools the sets' results, and `original` reads the rows before it.
    imputed_sets: ClassVar[str] = "refused"

    data: Annotated[
        str | None,
        about(
            "A CSV, workbook, SPSS, Stata, SAS or Parquet file. In Python, also a data frame or "
            "a mapping. On a site, the file is outside docs/, and its path starts at the folder "
            "of mkdocs.yml.",
            arrays=True,
        ),
    ] = None
    sheet: Annotated[str | None, about("The sheet of a workbook.", reading=True)] = None
    header: Annotated[
        bool | None,
        about("`false` for a file without column names. They are then 1, 2, 3, …", reading=True),
    ] = None
    encoding: Annotated[
        str | None,
        about(
            "The character set of a text, SPSS, Stata or SAS file, such as `windows-1250`.",
            reading=True,
        ),
    ] = None
    unweighted: Annotated[
        bool | None,
        about("`true` counts each row once in an SPSS file saved with WEIGHT BY.", reading=True),
    ] = None
    dataset: Annotated[
        Literal["hanley1982", "wdbc"] | None, about("A bundled public data set.")
    ] = None
    publish: Annotated[
        bool | Literal["exact"] | None,
        about(
            "`true` lets the rows of a `data` file into the site. `exact` lets out no rows, but "
            "the exact curve and small groups. Default `false`.",
            reading=True,
        ),
    ] = None
    smallest_group: Annotated[
        Size | None,
        about(
            "The fewest people in a group, level, bin or curve's segment of an unpublished file. "
            "On a site, the site's `smallest_group`."
        ),
    ] = None
    missing_codes: Annotated[
        Label | list[Label] | dict[str, Label | list[Label]] | None,
        about(
            "More spellings of missing, such as `-99`: for all columns in use, or by column. "
            "An empty list says that such values are real.",
            reading=True,
        ),
    ] = None
    decimal: Annotated[
        Literal["point", "comma"] | None,
        about(
            "The decimal mark, where a file's numbers leave it open, as `1,234` does.", reading=True
        ),
    ] = None
    dates: Annotated[
        DateOrder | None,
        about(
            "The order in dates such as `03/04/2020`, where a column leaves it open.", reading=True
        ),
    ] = None
    stack: Annotated[
        dict[str, dict[str, Stacked]] | None,
        about(
            "Puts tables below one another: a new column, with each of its labels' table.",
            reading=True,
        ),
    ] = None
    join: Annotated[
        Join | list[Join] | None, about("Adds another table's columns, by id.", reading=True)
    ] = None
    define: Annotated[
        dict[str, Definition] | None,
        about("New columns, each by a formula, `cut` or `recode`.", reading=True),
    ] = None
    where: Annotated[
        Where | None,
        about(
            "Keeps the rows whose columns have these values, or meet these conditions.",
            reading=True,
        ),
    ] = None
    one_row: Annotated[
        OneRow | None,
        about("Of the rows that pass `where`, keeps each person's first or last.", reading=True),
    ] = None
    imputation: Annotated[
        str | None,
        about(
            "The column that numbers a file's imputed sets, whose results are then pooled. "
            "0 is the rows before imputation.",
            reading=True,
        ),
    ] = None

    def __post_init__(self) -> None:
        given = [key for key in SOURCE_KEYS if getattr(self, key, None) is not None]
        # `samples` takes a source as its default, and `cases` and `controls` may name columns.
        sources = [key for key in given if key not in ("samples", "cases", "controls")]
        if sources and sources[0] not in ("data", "dataset"):
            sources += [key for key in given if key in ("cases", "controls")]
        if len(sources) > 1:
            first, second = sources[:2]
            raise InputError(f"`{first}` and `{second}` are both sources. Keep one.", second)
        if self.define:
            in_making_order(self.define)
        if self.stack is not None:
            self._check_stack(self.stack)

    def settled_by(self, result: Mapping[str, Any]) -> "TableKeys":
        """Return the keys for each imputed set, given the result of all the sets together."""
        return self

    def _check_stack(self, stack: dict[str, dict[str, Stacked]]) -> None:
        if len(stack) != 1 or not self.stacked:
            raise InputError(
                "`stack` takes one new column, with a table for each of its labels, as in "
                "`{status: {cancer: {sheet: Cases}, benign: {sheet: Controls}}}`.",
                "stack",
            )
        sharing = [table for table in self.stacked if table.data is None]
        is_used = {
            "data": bool(sharing),
            "dataset": bool(sharing),
            "sheet": any(table.sheet is None for table in sharing),
        }
        for key in (key for key in is_used if getattr(self, key) is not None and not is_used[key]):
            message = f"no table of `stack` uses this `{key}`, so its rows would be left out."
            raise InputError(f"{message} Remove it, or give it a label under `stack`.", key)

    @property
    def named_samples(self) -> "dict[str, SampleKeys]":
        return getattr(self, "samples", None) or {}

    def where_of(self, label: str) -> Where:
        """Return a named sample's tests: its own and, for a table, the default ones."""
        own = self.named_samples[label]
        has_table = not (own.simulate or own.counts) and isinstance(own.cases, str | None)
        return (self.where or {} if has_table else {}) | (own.where or {})

    def of_sample(self, label: str) -> "SampleKeys":
        """Return a named sample's own keys, with the `stack`, `join` and so on that it inherits."""
        own = self.named_samples[label]
        has_rows = own.data is not None or own.dataset is not None or own.stacks_own_files
        if own.simulate or own.counts or not isinstance(own.cases, str | None):
            return own
        return structs.replace(
            own,
            stack=own.stack or (None if has_rows else self.stack),
            join=own.join or (None if has_rows else self.join),
            define=(self.define or {}) | (own.define or {}) or None,
            one_row=own.one_row or self.one_row,
        )

    @property
    def stacked(self) -> list[Stacked]:
        return [table for tables in (self.stack or {}).values() for table in tables.values()]

    @property
    def stacks_own_files(self) -> bool:
        return bool(self.stacked) and all(table.data is not None for table in self.stacked)

    @property
    def joins(self) -> list[Join]:
        return [self.join] if isinstance(self.join, Join) else self.join or []

    @property
    def join_prefixes(self) -> list[str]:
        """List how each join's values begin: `join.`, or `join.1.` and so on if several."""
        count = len(self.joins)
        return ["join."] if count == 1 else [f"join.{at + 1}." for at in range(count)]

    @property
    def own_data(self) -> "list[TableKeys | OtherTable]":
        """List those that give `data`: these keys, and the tables to stack or join."""
        holders: list[TableKeys | OtherTable] = [self, *self.stacked, *self.joins]
        return [holder for holder in holders if holder.data is not None]

    @property
    def has_table(self) -> bool:
        return bool(self.own_data) or self.dataset is not None

    @property
    def is_prepared(self) -> bool:
        return any(getattr(self, key) for key in PREPARING_KEYS)

    @property
    def prepared_names(self) -> list[str]:
        """List the columns that `stack`, `join`, `define` and `one_row` name."""
        define = self.define or {}
        names = [
            *(self.stack or ()),
            *(name for join in self.joins for name in join.pairs),
            *define,
        ]
        names += [name for definition in define.values() for name in made_from(definition)]
        return names + (self.one_row.columns if self.one_row else [])

    @property
    def consent(self) -> bool | Literal["exact"]:
        """Return `publish` as far as every source of the rows allows it."""
        given = {self.publish, *(holder.publish or False for holder in self.own_data)}
        return False if False in given else "exact" if "exact" in given else True


class LabelledKeys(TableKeys, frozen=True, kw_only=True):
    """A table whose rows each have a true outcome."""

    needs_outcome: ClassVar[bool] = True

    outcome: Annotated[str | None, column("The column of true outcomes.", "label")] = None
    weight: Annotated[
        str | None, column("A column of whole numbers: how often each row counts.", "weight")
    ] = None
    cluster: Annotated[
        str | None,
        column("A column that says which rows belong together, such as a patient.", "id"),
    ] = None


class ClassKeys(LabelledKeys, frozen=True, kw_only=True):
    """A table whose outcome is one of several classes."""

    ranks_scores: ClassVar[bool] = True

    score: Annotated[
        str | dict[str, str] | None,
        column("One column, or a mapping of each class to the column of its score.", "number"),
    ] = None
    classes: Annotated[
        list[Label] | None, about("The outcome's values, in order.", reading=True)
    ] = None


class OutcomeKeys(LabelledKeys, frozen=True, kw_only=True):
    """A table whose outcome is case or control."""

    # The keys besides `positive` that list outcomes, which a clean copy must spell anew.
    OTHER_OUTCOMES: ClassVar[tuple[str, ...]] = ("negative",)

    positive: Annotated[
        Label | list[Label] | None,
        about(
            "The outcome that means a case. Needed unless the outcome is 0/1 or true/false.",
            reading=True,
        ),
    ] = None
    negative: Annotated[
        Label | list[Label] | None,
        about("The outcomes that mean a control. Needed if there is more than one.", reading=True),
    ] = None


class YesNoKeys(OutcomeKeys, frozen=True, kw_only=True):
    """Cases and controls with the results of a yes/no test."""

    test: Annotated[
        str | list[str] | dict[str, str] | None,
        column("The column of results, a list of columns, or short name to column.", "label"),
    ] = None
    test_positive: Annotated[
        Label | list[Label] | dict[str, Label | list[Label]] | None,
        about(
            "The result that is positive, for all tests or for each. "
            "Needed unless results are 0/1, true/false or as the outcome.",
            reading=True,
        ),
    ] = None
    test_negative: Annotated[
        Label | list[Label] | dict[str, Label | list[Label]] | None,
        about("The results that are negative, if more than one.", reading=True),
    ] = None
    group: Annotated[
        str | None, column("A column that splits the rows into independent groups.", "label")
    ] = None
    group_order: GroupOrder = None
    missing: Annotated[
        Literal["complete", "pairwise"],
        about("With several tests: keep rows that have them all, or use each test's own rows."),
    ] = "complete"

    def __post_init__(self) -> None:
        super().__post_init__()
        check_splitting(self)


class SampleKeys(OutcomeKeys, frozen=True, kw_only=True):
    """Cases and controls with their scores."""

    takes_risk: ClassVar[bool] = True

    simulate: Annotated[Simulate | None, about("Synthetic data.")] = None
    counts: Annotated[Counts | None, about("A rating table.")] = None
    cases: Annotated[
        list[Score | Label | None] | str | None,
        column("The cases' scores, or with `data` their column.", "number"),
    ] = None
    controls: Annotated[
        list[Score | Label | None] | str | None,
        column("The controls' scores, or with `data` their column.", "number"),
    ] = None
    score: Annotated[
        str | list[str] | dict[str, str] | None,
        column("A column, a list of columns, or a mapping of short name to column.", "number"),
    ] = None
    direction: Annotated[
        Direction | list[Direction] | dict[str, Direction] | None,
        about("Which scores indicate a case, for all scores or for each. Default `higher`."),
    ] = None
    levels: Annotated[
        list[Label] | dict[str, list[Label]] | None,
        about(
            "The words of a text rating from lowest to highest, for all scores or for each.",
            reading=True,
        ),
    ] = None


Samples = Annotated[
    dict[str, SampleKeys] | None,
    about("Independent samples by name. Keys given beside `samples` are their defaults."),
]


class StudyKeys(SampleKeys, frozen=True, kw_only=True):
    """One or more curves: by score, and by group or sample."""

    group: Annotated[
        str | None, column("A column that splits the rows into independent curves.", "label")
    ] = None
    group_order: GroupOrder = None
    samples: Samples = None
    missing: Annotated[
        Literal["complete", "pairwise"],
        about("With several scores: keep rows that have them all, or use each score's own rows."),
    ] = "complete"

    def __post_init__(self) -> None:
        super().__post_init__()
        check_splitting(self)


def check_splitting(keys: TableKeys) -> None:
    """Refuse a `group`, `group_order` and `samples` that do not go together."""
    group, order, samples = (
        getattr(keys, key, None) for key in ("group", "group_order", "samples")
    )
    if order is not None and group is None:
        raise InputError("`group_order` needs `group`. Add that, or remove this.", "group_order")
    if samples is not None and group is not None:
        raise InputError("`group` and `samples` both split the rows. Keep one.", "group")
    if samples is not None and not samples:
        raise InputError("`samples` needs at least one sample.", "samples")
