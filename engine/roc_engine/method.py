"""A method: the one object that a package registers under `roc_docs.methods`."""

from msgspec import Struct


class Method(Struct, frozen=True, kw_only=True):
    """Where a method's parts are. Each loads when it is first needed, so naming them is free.

    Code is named as `module:attribute`, and a file as `package:name`.

    Attributes:
        keys: The `Keys` class that declares a block's analysis keys.
        compute: The function that takes those keys as keywords, made with `takes`. None for a
            method that has no values, and only shows other blocks' figures.
        view: The `View` that turns its values into tables, figures and words, or a function
            that returns it.
        r_template: A Jinja template of an R script that recomputes the values.
        references: A YAML file of published values, for the validation page.
        changes: A YAML file that lists each release's changes to its numbers.
        carrying: A `Carrying`, if it matters on which rows another block's value was found.
        is_imported: It reads another program's results, so nothing may call them recomputed.

    >>> Method(
    ...     keys="bland_altman.keys:AgreementKeys",
    ...     compute="bland_altman.analysis:bland_altman",
    ...     view="bland_altman.view:VIEW",
    ... ).package
    'bland_altman'
    """

    keys: str
    compute: str | None
    view: str
    r_template: str | None = None
    references: str | None = None
    changes: str | None = None
    carrying: str | None = None
    is_imported: bool = False

    @property
    def package(self) -> str:
        """Name the top-level package of the code that computes."""
        return (self.compute or __name__).partition(":")[0].partition(".")[0]
