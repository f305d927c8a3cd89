"""Figures and tables that one block shows of another's, as `method: panels` does."""

from collections import defaultdict
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from roc_docs_plugin.config.methods import method_names
from roc_docs_plugin.config.references import Reference
from roc_docs_plugin.pages.block import Block
from roc_docs_plugin.pages.library import Library
from roc_docs_plugin.problems import Place, ProblemError
from roc_docs_plugin.render.views import view_of
from roc_engine.errors import InputError


class Loan(NamedTuple):
    block: Block
    id: str  # of the part
    place: Place  # where it is asked for

    @property
    def output(self) -> str:
        name, _, number = self.id.rpartition("-")
        return name if number.isdigit() else self.id


class Loans:
    def __init__(self, library: Library) -> None:
        self._library = library

    def taken_by(self, block: Block) -> list[Loan]:
        method = block.keys.get("method")
        if method is None or method not in method_names():
            return []
        try:
            key = view_of(method).borrows
        except InputError:  # planning reports a method that does not load
            return []
        listed = block.keys.get(key) if key else None
        loans = []
        listed = dict(enumerate(listed)) if isinstance(listed, list) else listed
        for at, text in listed.items() if isinstance(listed, dict) else ():
            place = block.line_of(str(key), at)
            reference = Reference.parse(f"roc:{str(text).removeprefix('roc:')}", place)
            source = self._library.block(block.page, reference.page, reference.id, place)
            loans.append(Loan(source, reference.name, place))
        return loans

    def outputs_lent_by(self, block: Block) -> list[str]:
        """List a block's outputs that others show, which are computed even if it hides them."""
        on_its_page = self._lent(self._library.page(block.page).met_blocks)
        return sorted(self._on_site[block] | on_its_page[block])

    @cached_property
    def _on_site(self) -> dict[Block, set[str]]:
        pages = self._library.all() if self._library.project.confined else []
        return self._lent([block for page in pages for block in page.blocks])

    def _lent(self, blocks: list[Block]) -> dict[Block, set[str]]:
        lent = defaultdict(set)
        for block in blocks:
            with suppress(ProblemError):
                for loan in self.taken_by(block):
                    lent[loan.block].add(loan.output)
        return lent
