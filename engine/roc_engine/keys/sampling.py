"""Keys of a study whose participants were sampled, or verified, with unequal chances."""

from typing import Annotated, Literal

from roc_engine.errors import InputError
from roc_engine.keys.checking import ONLY_FOR, fields
from roc_engine.keys.columns import reading_keys
from roc_engine.keys.data import SOURCE_KEYS, TableKeys
from roc_engine.keys.declaring import about, column
from roc_engine.keys.outline import default_of

SamplingWeight = Annotated[
    str | None,
    column("A column of sampling weights: one over each row's chance of being sampled.", "number"),
]
StrataColumn = Annotated[
    str | None,
    column("With `sampling_weight`, a column of the strata that were sampled separately.", "label"),
]
SampledInStratum = Annotated[
    str | None,
    column(
        "For a file with only part of a weighted sample: a column of how many rows, or clusters, "
        "were sampled in each row's stratum. By default they are counted before `where`.",
        "number",
        keep_missing=True,
    ),
]
VerificationChoice = Annotated[
    Literal["partial", "verified-only"] | None,
    about(
        "For rows without an outcome. `partial` corrects for verification that depended on the "
        "result, and `verified-only` leaves those rows out."
    ),
]
VerifiedOnly = Annotated[
    Literal["partial", "verified-only"] | None,
    about("`verified-only` leaves out rows without an outcome, even if that depends on the score."),
]

DESIGN_KEYS = ("sampling_weight", "strata", "sampled_in_stratum")

# What weighted analyses honour, besides the keys that read a table. A new key is refused until it
# is listed here, so that none can ignore the weights unnoticed.
_HONOURED = {
    *("data", "dataset", "smallest_group"),
    *("outcome", "cluster", "score", "test", "direction", "group", "level", "prevalence"),
    *("cutoffs", "optimism", "margin", "resamples", "seed"),
    *("bins", "thresholds", "range", "columns", "categories", "required", "standardized"),
}
_NEEDS_BOTH = "Leaving out either would bias the results, so this analysis needs other software."
# For the keys that cannot simply be removed.
_REMEDIES = {
    **dict.fromkeys(SOURCE_KEYS, "Give the rows as `data`."),
    **dict.fromkeys(("imputation", "indeterminate", "time", "horizon", "competing"), _NEEDS_BOTH),
    "samples": "Put the samples in one table, and use `group`.",
    "weight": "Give each person a row of their own.",
    "verification": "Give the unverified a weight of 0, and the others weights that allow for it.",
}


def weighting_key(keys: object) -> str | None:
    """Name the key that weights a block's participants, if one does."""
    if getattr(keys, "sampling_weight", None) is not None:
        return "sampling_weight"
    return "verification" if getattr(keys, "verification", None) == "partial" else None


def can_correct(keys: TableKeys) -> bool:
    """Tell whether the method corrects for verification, and can with these rows."""
    corrects = fields(type(keys))["verification"].type is VerificationChoice
    return corrects and getattr(keys, "indeterminate", None) is None


def refuse_partial(verification: str | None) -> None:
    """Refuse the correction, in a method that can only leave the unverified out."""
    if verification == "partial":
        raise InputError(ONLY_FOR["verification"].replace("Only", "only"), "verification")


def check_weighting(keys: TableKeys) -> None:
    """Refuse the keys that cannot allow for sampling weights or for partial verification."""
    weighting, declared = weighting_key(keys), fields(type(keys))
    for key in DESIGN_KEYS if weighting != "sampling_weight" else ():
        if getattr(keys, key) is not None:
            raise InputError(f"`{key}` needs `sampling_weight`. Add that, or remove this.", key)
    if weighting is None:
        return
    if weighting == "verification":
        honoured, cause = {"verification", "weight"}, "`verification: partial`"
    else:
        honoured, cause = {*DESIGN_KEYS}, "`sampling_weight`"
        honoured |= {"verification"} if getattr(keys, "verification", "") != "partial" else set()
    honoured |= {*_HONOURED, *reading_keys(type(keys))} - {"indeterminate", "imputation"}
    for key in (key for key in declared if key not in honoured):
        given, default = getattr(keys, declared[key].name), default_of(declared[key])
        if not (isinstance(given, type(default)) and given == default):
            remedy = _REMEDIES.get(key, f"Remove `{key}`.")
            raise InputError(f"this `{key}` cannot allow for {cause}. {remedy}", key)
