"""What goes into a page's download: its blocks, those that it quotes, and its derived values."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import Protocol

from roc_docs_plugin.compute.runner import Runner
from roc_docs_plugin.config.fingerprints import PLUGIN, fingerprint, source_fingerprint
from roc_docs_plugin.config.references import REF, Reference
from roc_docs_plugin.config.templates import r_literal
from roc_docs_plugin.export.archive import Common, Derivation, zip_end, zip_start
from roc_docs_plugin.export.kit import Kit
from roc_docs_plugin.export.source import literal
from roc_docs_plugin.pages.block import Block
from roc_docs_plugin.pages.borrowing import Loans
from roc_docs_plugin.pages.claims.claims import Claims
from roc_docs_plugin.pages.claims.translation import as_source
from roc_docs_plugin.pages.library import Library
from roc_docs_plugin.problems import Place, ProblemError
from roc_docs_plugin.render.rendered import Rendered
from roc_engine.keys.names import identifier
from roc_engine.results.record import Value


class Results(Protocol):
    """What a download needs of the site."""

    library: Library
    runner: Runner
    claims: Claims
    loans: Loans

    def parts(self, block: Block) -> Rendered: ...
    def values(self, block: Block) -> dict[str, Value]: ...
    def operands(self, block: Block, name: str) -> list[tuple[Block, str]]: ...
    def resolve(self, block: Block, name: str) -> tuple[Block, str]: ...
    def target(self, page: str, text: str, place: Place) -> tuple[Block, Reference]: ...


class Download:
    def __init__(self, site: Results, page: str, blocks: list[Block]) -> None:
        self._site, self._page, self.blocks = site, page, blocks
        self.folders: dict[Block, str] = {}
        self._kits: dict[str, Kit] = {}
        self._derivations: dict[tuple[Block, str], Derivation] = {}
        for block in blocks:
            # A block that fails stops the build, and under a server must not take the others along.
            with suppress(ProblemError):
                if site.parts(block).kit is None:
                    continue
                self._add(block)
                site.values(block)
                for name in block.page_keys.derive:
                    self._derive(block, name)
        kits = [(folder, kit.digest) for folder, kit in self._kits.items()]
        self.key = fingerprint(kits, list(self._derivations.values()))

    @cached_property
    def stretches(self) -> dict[str, bytes]:
        """The zip's bytes by their keys in the cache, where pages share the first stretch."""
        common, derivations = Common.of(self._kits.values()), list(self._derivations.values())
        shared = fingerprint(common, *map(source_fingerprint, (PLUGIN, *common.packages)))
        kept = self._site.runner.kept
        return {
            shared: kept(shared, lambda: zip_start(common)),
            self.key: kept(self.key, lambda: zip_end(common, self._kits, derivations)),
        }

    @property
    def content(self) -> bytes:
        return b"".join(self.stretches.values())

    def _add(self, block: Block) -> str:
        if block not in self.folders:
            kit = self._site.parts(block).kit
            assert kit is not None
            page = (
                "" if block.page == self._page else identifier(block.page.rpartition(".")[0]) + "-"
            )
            # Some file systems ignore case, and a folder must not hide a package.
            taken = {name.casefold() for name in (*self._kits, *kit.packages)}
            stem = page + (block.id or "block")
            names = (stem if number == 1 else f"{stem}-{number}" for number in range(1, 10**6))
            self.folders[block] = folder = next(n for n in names if n.casefold() not in taken)
            self._kits[folder] = kit
        return self.folders[block]

    def _derive(self, block: Block, name: str) -> None:
        """After all that it is made from."""
        site = self._site
        if name not in block.page_keys.derive or (block, name) in self._derivations:
            return
        for operand in site.operands(block, name):
            self._add(operand[0])
            self._derive(*operand)

        def source(quoted: Callable[[str], str]) -> str:
            def operand(text: str) -> str:
                owner, own_name = site.resolve(block, text)
                return f"value({quoted(self.folders[owner])}, {quoted(own_name)})"

            return as_source(site.claims.formula(block, name), operand, quoted)

        formula, value = block.page_keys.derive[name], site.values(block)[name].plain
        self._derivations[block, name] = Derivation(
            self.folders[block], name, formula, source(literal), source(r_literal), value
        )


class Downloads:
    def __init__(self, site: Results) -> None:
        self._site = site
        self._made: dict[str, Download] = {}
        self._further: dict[str, list[Block]] = {}

    def of(self, path: str, *needed: Block) -> Download:
        """A page's download. `needed` may be blocks that no file has, such as a macro's."""
        made = self._made.get(path)
        if made is None or not all(block in made.blocks for block in needed):
            site, page = self._site, self._site.library.page(path)
            self._further.setdefault(path, []).extend(needed)
            blocks = [*page.met_blocks, *self._further[path]]
            for quote in page.quotes + page.other_quotes:
                with suppress(ProblemError):
                    block, reference = site.target(path, quote.reference, quote.place)
                    blocks += [] if reference.name.startswith(REF) else [block]
            for block in page.met_blocks:
                with suppress(ProblemError):
                    blocks += [loan.block for loan in site.loans.taken_by(block)]
            self._made[path] = Download(site, path, list(dict.fromkeys(blocks)))
        return self._made[path]
