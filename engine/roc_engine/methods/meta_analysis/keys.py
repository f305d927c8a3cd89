"""Declare the keys of `method: meta-analysis`."""

from typing import Annotated, ClassVar, Literal

from roc_engine.authoring import (
    Count,
    GroupOrder,
    InputError,
    Label,
    Level,
    Proportions,
    TableKeys,
    about,
    check_splitting,
    column,
)

CELLS = ("tp", "fp", "fn", "tn")


class MetaAnalysisKeys(TableKeys, frozen=True, kw_only=True):
    """The summary accuracy of a test, from one two-by-two table for each study."""

    rows_are_people: ClassVar[bool] = False  # each is a study's published counts

    tp: Annotated[
        str | list[Count], column("True positives: a column, or a list of counts.", "number")
    ] = "tp"
    fp: Annotated[str | list[Count], column("False positives, likewise.", "number")] = "fp"
    fn: Annotated[str | list[Count], column("False negatives, likewise.", "number")] = "fn"
    tn: Annotated[str | list[Count], column("True negatives, likewise.", "number")] = "tn"
    study: Annotated[
        str | list[Label] | None,
        column(
            "The studies' names: a column, or a list. Default 1, 2, 3, …",
            "label",
            keep_missing=True,
        ),
    ] = None
    group: Annotated[
        str | list[Label] | None,
        column("What splits the studies into groups to compare: a column, or a list.", "label"),
    ] = None
    group_order: GroupOrder = None
    interval: Annotated[
        Literal["t", "wald"],
        about("The intervals and tests. `t` allows for how few the studies are; `wald` does not."),
    ] = "t"
    level: Level = 0.95
    proportions: Proportions = "auto"

    def __post_init__(self) -> None:
        super().__post_init__()
        check_splitting(self)
        if self.dataset is not None:
            raise InputError("no bundled data set is a table of studies. Use `data`.", "dataset")
        named = [key for key in (*CELLS, "study", "group") if isinstance(getattr(self, key), str)]
        if not self.has_table and named:
            raise InputError(
                f"without `data`, `{named[0]}` needs a list with one entry for each study, "
                "in square brackets.",
                named[0],
            )
        if self.has_table and not set(named) & set(CELLS):
            raise InputError("`data` and the lists of counts are both sources. Keep one.", "data")
