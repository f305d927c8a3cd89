"""Keys of `method: imported`."""

from typing import Annotated, Literal

from roc_engine.authoring import Keys, about


class ImportedKeys(Keys, frozen=True, kw_only=True):
    """Numbers that another program computed, to be quoted, claimed on and locked."""

    data: Annotated[
        str,
        about(
            "A JSON file, or a CSV of `name` and `value`. On a site, the file is outside docs/, "
            "and its path starts at the folder of mkdocs.yml.",
            arrays=True,
        ),
    ]
    publish: Annotated[
        bool | None,
        about("`true` puts the file itself in the download. Default `false`.", reading=True),
    ] = None
    decimal: Annotated[
        Literal["point", "comma"] | None,
        about("The decimal mark, where a CSV leaves it open, as `1,234` does.", reading=True),
    ] = None
