"""The plugin's options in mkdocs.yml."""

import re
from typing import Annotated, Literal

from msgspec import Meta, field

from roc_docs_plugin.config.changes import matches_any
from roc_docs_plugin.config.style import Preset, StyleKeys
from roc_engine.errors import InputError
from roc_engine.keys.declaring import DEFAULT_SEED, Keys, Seed, Size, about
from roc_engine.keys.limits import Limits

DEFAULT_SMALLEST_GROUP = 5


class SiteLimits(Limits, frozen=True, kw_only=True):
    """Sizes past which a block is refused at once."""

    block_values: Annotated[Size, about("Values in a block's YAML, with aliases expanded.")] = (
        200_000
    )
    depth: Annotated[
        int, Meta(ge=8, le=80), about("Nesting in a block's YAML, a claim, or a chain of blocks.")
    ] = 40

    @property
    def of_engine(self) -> dict[str, int]:
        """Return the engine's limits that differ from its defaults."""
        defaults = Limits()
        given = {name: getattr(self, name) for name in Limits.__struct_fields__}
        return {name: most for name, most in given.items() if most != getattr(defaults, name)}


class IntendedChange(Keys, frozen=True, kw_only=True):
    """Values that this engine computes otherwise than R and the reference values, on purpose."""

    method: Annotated[str, about("The method whose values differ.")] = "roc"
    values: Annotated[list[str], about("Their names, or how those end. `*` stands for anything.")]
    reason: Annotated[str, about("Why, for readers of the validation page and the R scripts.")]

    def covers(self, method: str, name: str) -> bool:
        return method == self.method and matches_any(name, self.values)


class Options(Keys, frozen=True, kw_only=True):
    """Options of the `roc-docs` plugin."""

    enabled: Annotated[bool, about("`false` leaves blocks and inline values as text.")] = True
    seed: Annotated[Seed, about("The seed for resampling, where a block gives none.")] = (
        DEFAULT_SEED
    )
    smallest_group: Annotated[
        Size,
        about("The fewest people that a curve's segment or a bin of an unpublished file may span."),
    ] = DEFAULT_SMALLEST_GROUP
    numbering: Annotated[
        bool, about("Numbers each page's figures and tables. A page's front matter overrides it.")
    ] = False
    style: Annotated[Preset | StyleKeys | None, about("How numbers print.")] = None
    bibliography: Annotated[
        str | None, about("The BibTeX or CSL JSON file whose entries `[@key]` cites.")
    ] = None
    csl: Annotated[
        str | None, about("A journal's style for citations, as a CSL file. Default: the AMA's.")
    ] = None
    formulas: Annotated[
        Literal["mathml"] | None, about("`mathml` typesets formulas when the site builds.")
    ] = None
    validation_page: Annotated[
        str | None,
        about("Generates the validation page at this path, such as `validation.md`."),
    ] = None
    intended_changes: Annotated[
        list[IntendedChange], about("Values that differ from R and their references on purpose.")
    ] = field(default_factory=list)
    data_folders: Annotated[
        list[str], about("Folders outside the project that `data` may read from.")
    ] = field(default_factory=list)
    runtime: Annotated[
        str | None,
        about(
            "Where a calculator loads Python from: an address, or a folder of the built site. "
            "Default: Pyodide's own distribution."
        ),
    ] = None
    cache: Annotated[bool, about("Keeps results between builds.")] = True
    cache_dir: Annotated[str, about("Where, from the folder of mkdocs.yml.")] = (
        ".cache/plugin/roc-docs"
    )
    concurrency: Annotated[
        Size | None, about("The most processes that compute at once. Default: one for each core.")
    ] = None
    limits: Annotated[SiteLimits, about("Sizes past which a block is refused.")] = field(
        default_factory=SiteLimits
    )

    def __post_init__(self) -> None:
        page = self.validation_page
        if page is not None and not re.fullmatch(r"([\w-]+/)*[\w.-]+\.md", page):
            message = "`validation_page` takes a page's path within docs/, such as `validation.md`."
            raise InputError(message, "validation_page")
