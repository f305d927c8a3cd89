"""Gather a page's download: its blocks, those that it quotes, and its derived values."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from hashlib import sha256

from roc_docs_plugin.config.fingerprints import PLUGIN, fingerprint, source_fingerprint
from roc_docs_plugin.config.references import REF
from roc_docs_plugin.export.archive import (
    Derivation,
    SharedSource,
    directory_offset,
    page_zip,
    source_zip,
)
from roc_docs_plugin.pages.block import Block
from roc_docs_plugin.problems import ProblemError
from roc_docs_plugin.render.kit import Kit
from roc_docs_plugin.render.rendered import PAGE_DOWNLOAD
from roc_docs_plugin.site import Site
from roc_engine.expressions.as_r import as_r, r_literal
from roc_engine.expressions.syntax import names_in
from roc_engine.keys.names import identifier

# Windows keeps these names for devices, so no folder can have one.
_DEVICES = {"con", "prn", "aux", "nul"}
_DEVICES |= {f"{port}{digit}" for port in ("com", "lpt") for digit in "0123456789¹²³"}


class Download:
    """One page's zip. `shown` may have blocks that the page's file lacks, such as a macro's."""

    def __init__(self, site: Site, page: str, shown: Iterable[Block] = ()) -> None:
        self._site, self._page = site, page
        self.folders: dict[Block, str] = {}
        self._kits: dict[str, Kit] = {}
        self._derivations: dict[tuple[Block, str], Derivation] = {}
        for block in dict.fromkeys(self._blocks(shown)):
            # A block that fails stops the build, and under a server must not take the others along.
            with suppress(ProblemError):
                if site.parts(block).kit is None:
                    continue
                self._add(block)
                site.values(block)
                for name in block.page_keys.derive:
                    self._derive(block, name)
        kits = [(folder, kit.digest) for folder, kit in self._kits.items()]
        self._key = fingerprint(kits, list(self._derivations.values()), source_fingerprint(PLUGIN))
        self.name = f"{self._key[:16]}-{PAGE_DOWNLOAD}"

    @cached_property
    def content(self) -> bytes:
        """Make the zip. The source is nine tenths of it, so the cache holds that once for all."""
        kept, shared = self._site.runner.kept, SharedSource.of(self._kits.values())
        versions = list(map(source_fingerprint, [PLUGIN, *shared.packages]))
        source = kept(fingerprint(shared, versions), lambda: source_zip(shared))
        end, derivations = directory_offset(source), list(self._derivations.values())
        # Another build of zlib may compress the source otherwise, which its directory would show.
        key = fingerprint(self._key, sha256(source[end:]).hexdigest())
        return source[:end] + kept(key, lambda: page_zip(source, self._kits, derivations)[end:])

    def _blocks(self, shown: Iterable[Block]) -> Iterator[Block]:
        """Yield the page's own blocks, and then those that it quotes or takes figures from."""
        site, page = self._site, self._site.library.page(self._page)
        yield from (*page.met_blocks, *shown)
        for quote in page.quotes + page.other_quotes:
            with suppress(ProblemError):
                block, reference = site.target(page.path, quote.reference, quote.place)
                yield from [] if reference.name.startswith(REF) else [block]
        for block in page.met_blocks:
            with suppress(ProblemError):
                yield from (loan.block for loan in site.loans.taken_by(block))

    def _add(self, block: Block) -> str:
        if block not in self.folders:
            kit = self._site.parts(block).kit
            assert kit is not None
            page = (
                "" if block.page == self._page else identifier(block.page.rpartition(".")[0]) + "-"
            )
            # Some file systems ignore case, and a folder must not hide a package.
            taken = {name.casefold() for name in (*self._kits, *kit.packages, *_DEVICES)}
            stem = page + (block.id or "block")
            names = (stem if number == 1 else f"{stem}-{number}" for number in range(1, 10**6))
            self.folders[block] = folder = next(n for n in names if n.casefold() not in taken)
            self._kits[folder] = kit
        return self.folders[block]

    def _derive(self, block: Block, name: str) -> None:
        """Add a derived value, after all that it is made from."""
        site = self._site
        if name not in block.page_keys.derive or (block, name) in self._derivations:
            return
        for operand in site.operands(block, name):
            self._add(operand[0])
            self._derive(*operand)

        node, operands = site.claims.formula(block, name), {}
        for text in names_in(node):
            owner, own_name = site.resolve(block, text)
            operands[text] = [self.folders[owner], own_name]
        in_r = as_r(node, lambda text, _: f"value({', '.join(map(r_literal, operands[text]))})")
        formula, value = block.page_keys.derive[name], site.values(block)[name].plain
        self._derivations[block, name] = Derivation(
            self.folders[block], name, formula, operands, in_r, value
        )
