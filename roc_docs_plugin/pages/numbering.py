"""A page's figures and tables in order, and the references to them."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress

from roc_docs_plugin.pages.block import Block
from roc_docs_plugin.pages.library import Library
from roc_docs_plugin.problems import Place, ProblemError
from roc_docs_plugin.render.figures.chart import Figure
from roc_docs_plugin.render.views.parts import Shown, Table
from roc_engine.errors import suggestion


class Numbering:
    def __init__(self, library: Library, outline: Callable[[Block], list[Shown]]) -> None:
        self._library, self._outline = library, outline
        self._numbers: dict[str, dict[tuple[Block, str], str]] = {}

    def is_on(self, page: str) -> bool:
        from mkdocs.utils.meta import get_data  # `roc-docs run` has no need of MkDocs

        source = self._library.page(page).sources[0]
        front_matter = get_data("\n".join([*source.lines[: source.body_start], ""]))[1]
        is_on = front_matter.get("numbering", self._library.project.options.numbering)
        if not isinstance(is_on, bool):
            message = "`numbering` is `true` or `false`, without quotes."
            raise ProblemError.at(source.place_of("numbering"), message)
        return is_on

    def of(self, block: Block) -> dict[str, str]:
        """Return “Figure 2” or “Table 1” for each of a block's numbered parts, by its id."""
        if block.page not in self._numbers:
            self._numbers[block.page] = self._count(block.page) if self.is_on(block.page) else {}
        return {
            part: text for (own, part), text in self._numbers[block.page].items() if own is block
        }

    def _count(self, path: str) -> dict[tuple[Block, str], str]:
        numbers, counts = {}, Counter[str]()
        for block in self._library.page(path).blocks:
            with suppress(ProblemError):  # it is reported at its block
                for each in self._outline(block):
                    if isinstance(each.part, Table | Figure):
                        kind = "Table" if isinstance(each.part, Table) else "Figure"
                        counts[kind] += 1
                        numbers[block, each.id] = f"{kind} {counts[kind]}"
        return numbers

    def reference(self, block: Block, part: str, place: Place) -> str:
        if not self.is_on(block.page):
            message = (
                f"`{block.page}` does not number its figures and tables. Add `numbering: true` to "
                "its front matter, or to the plugin's options."
            )
            raise ProblemError.at(place, message)
        self._outline(block)  # a faulty block's own error says more
        if part not in (numbers := self.of(block)):
            message = f"`{block.id}` shows no figure or table `{part}`. {suggestion(part, numbers)}"
            raise ProblemError.at(place, message)
        return numbers[part]
