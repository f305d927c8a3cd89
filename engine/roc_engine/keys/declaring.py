"""Define the base class, annotations and common types with which keys are declared."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta, Struct

from roc_engine.errors import KeyPath

DEFAULT_SEED = 1

Role = Literal["label", "id", "weight", "number or label", "number"]


class Keys(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A set of keys. `__post_init__` raises `InputError` for a combination that makes no sense."""

    # The keys whose items may be more than a column's name, as `spline(age)` is.
    FORMULA_KEYS: ClassVar[tuple[str, ...]] = ()

    def columns_in(self, path: KeyPath, item: object) -> dict[KeyPath, object]:
        """Return the columns that one item of a key needs. Override it with `FORMULA_KEYS`."""
        return {path: item}

    def role_of(self, path: KeyPath, declared: Role) -> Role:
        """Return how a column is read. Override it if another key decides that."""
        return declared


def about(description: str, *, arrays: bool = False, reading: bool = False) -> Meta:
    """Describe a key that names no column.

    Args:
        description: What the key means, for the reference page and `help`.
        arrays: Python callers may pass their own objects, which are not checked.
        reading: The key only describes or selects a table's rows, as `where` and `positive` do.
    """
    return Meta(description=description, extra={"arrays": arrays, "reading": reading})


def column(description: str, role: Role, *, keep_missing: bool = False) -> Meta:
    """Describe a key that names a column, or a list or mapping of columns.

    Python callers may pass the values instead of a name.

    Args:
        description: What the key means, for the reference page and `help`.
        role: How the cells are read. An `id` is replaced by its rank, also when it is published.
            A `weight` repeats its row. `number or label` reads numbers if most cells hold one.
        keep_missing: Keep a row that lacks this value, rather than count it as `excluded.KEY`.
    """
    extra = {"arrays": True, "role": role, "keep_missing": keep_missing}
    return Meta(description=description, extra=extra)


# A value of a column. Python's 1 and True are kept as text, and match as they would in a file.
Label = Annotated[str, Meta(extra={"label": True})]
# The only kind of number that may be infinite. Integers stay exact.
Score = int | Annotated[float, Meta(extra={"infinite": True})]
Count = Annotated[int, Meta(ge=0)]
Size = Annotated[int, Meta(ge=1)]
Positive = Annotated[float, Meta(gt=0)]
Proportion = Annotated[float, Meta(ge=0, le=1)]
Probability = Annotated[float, Meta(gt=0, lt=1)]

Level = Annotated[Probability, about("The confidence level of every interval.")]
Resamples = Annotated[int, Meta(ge=20), about("How many resamples a bootstrap draws.")]
Seed = Annotated[
    int, Meta(ge=0, lt=2**53), about("The seed for resampling. On a site, the site's `seed`.")
]
