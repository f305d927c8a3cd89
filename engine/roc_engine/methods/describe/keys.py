"""Declare the keys of `method: describe`."""

from typing import Annotated, ClassVar, Literal

from msgspec import field, structs

from roc_engine.authoring import (
    GroupOrder,
    InputError,
    KeyPath,
    Label,
    OutcomeKeys,
    Role,
    SampledInStratum,
    Samples,
    SamplingWeight,
    StrataColumn,
    about,
    check_splitting,
    check_weighting,
    column,
    identifiers,
    suggestion,
)

_GIVE_SHORT_NAMES = (
    "List each column once, or give short names, as in `columns: {age: Age (years)}`."
)


class DescribeKeys(OutcomeKeys, frozen=True, kw_only=True):
    """The characteristics of a study's participants, overall and by outcome or group."""

    ranks_scores: ClassVar[bool] = True
    needs_outcome: ClassVar[bool] = False
    imputed_sets: ClassVar[str] = "original"
    takes_risk: ClassVar[bool] = True

    score: Annotated[
        str | list[str] | dict[str, str] | None,
        column(
            "Leaves out the rows that lack one of these columns, as an analysis of them does.",
            "number or label",
        ),
    ] = None
    indeterminate: Annotated[
        Label | list[Label] | None,
        about(
            "Results such as `equivocal`. A row with one counts as having a score.", reading=True
        ),
    ] = None
    required: Annotated[
        list[str] | None,
        column(
            "More columns that a row must have. `from` gives those that the other block needs, "
            "such as its `predictors`.",
            "number or label",
        ),
    ] = None
    columns: Annotated[
        list[str] | dict[str, str],
        column(
            "The columns to describe: a list, or a mapping of short name to column.",
            "number or label",
            keep_missing=True,
        ),
    ]
    group: Annotated[
        str | None, column("A column to split the rows by, in place of `outcome`.", "label")
    ] = None
    group_order: GroupOrder = None
    sampling_weight: SamplingWeight = None
    strata: StrataColumn = None
    sampled_in_stratum: SampledInStratum = None
    samples: Samples = None
    categories: Annotated[
        list[str] | dict[str, list[Label]],
        about(
            "Those of `columns` whose numbers are codes, to be counted. "
            "A mapping also gives each one's levels, in order."
        ),
    ] = field(default_factory=list)
    standardized: Annotated[
        bool, about("Adds the standardized differences between the table's two groups.")
    ] = False
    missing: Annotated[
        Literal["complete", "pairwise"],
        about("Must be `complete`: the rows described are those that have every `score`."),
    ] = "complete"

    def __post_init__(self) -> None:
        super().__post_init__()
        check_weighting(self)
        check_splitting(self)
        for key in ("score", "required") if self.imputation is not None else ():
            structs.force_setattr(self, key, None)  # imputation keeps those who lack one
        if not len(self.columns):
            raise InputError("`columns` needs at least one column.", "columns")
        if not isinstance(self.columns, dict):
            if not all(isinstance(name, str) for name in self.columns):
                raise InputError(
                    "`columns` takes names, or a mapping of name to values.", "columns"
                )
            identifiers(self.columns, "columns", _GIVE_SHORT_NAMES)
            # A clean copy renames a column that two keys use. As a mapping, it keeps its name.
            structs.force_setattr(self, "columns", {name: name for name in self.columns})
        for name in self.categories:
            if name not in (known := self.value_names):
                message = f"`{name}` is not one of `columns`. {suggestion(name, known)}"
                raise InputError(message, "categories")
        scores = [self.score, *(own.score for own in self.named_samples.values())]
        if self.missing == "pairwise" and any(score is not None for score in scores):
            raise InputError(
                "with `missing: pairwise` each score has its own rows. Add `missing: complete` to "
                "describe those that have every score, or `score: null` to describe all.",
                "missing",
            )

    @property
    def value_names(self) -> dict[str, str]:
        """Return the word that begins each column's names, by the column as the block has it."""
        names = identifiers(self.columns, "columns", _GIVE_SHORT_NAMES)
        return dict(zip(self.columns, names, strict=True))

    def role_of(self, path: KeyPath, declared: Role) -> Role:
        return "label" if path[0] == "columns" and path[1] in self.categories else declared
