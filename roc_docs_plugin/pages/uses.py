"""Which of a block's values the site quotes, and in which formats. The privacy gate asks."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from roc_docs_plugin.config.references import INLINE_VALUE, Reference
from roc_docs_plugin.pages.block import Block
from roc_docs_plugin.pages.claims import claims_of
from roc_docs_plugin.pages.library import Library
from roc_docs_plugin.problems import Place, ProblemError
from roc_engine.errors import InputError
from roc_engine.expressions.syntax import OTHERS_VALUE, names_in, parse_claim, parse_sum

# In place of a format, for a claim or a derivation: whatever digits are printed will do.
ANY_DIGITS = "any"


class Uses:
    """The site's uses of each block's values. A faulty use is reported at its own line."""

    def __init__(self, library: Library) -> None:
        self._library, self._depth = library, library.project.options.limits.depth
        self._formats: dict[Block, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        self._seen: set[object] = set()

    def of(self, block: Block) -> dict[str, list[str]]:
        library = self._library
        if not self._seen and library.project.confined:
            for page in library.all():
                if page.path not in library.withheld:
                    self._read_page(page.path)
        self._read_page(block.page)
        self._read_block(block)
        return {name: sorted(specs) for name, specs in sorted(self._formats[block].items())}

    def _read_page(self, path: str) -> None:
        if path not in self._seen:
            self._seen.add(path)
            page = self._library.page(path)
            for quote in page.quotes + page.other_quotes:
                self._refer(path, quote.reference)
            for block in page.blocks:
                self._read_block(block)

    def _read_block(self, block: Block) -> None:
        if block in self._seen:
            return
        self._seen.add(block)
        for text in _texts(block.keys):
            whole = [text] if text.startswith("roc:") else []
            for reference in INLINE_VALUE.findall(text) or whole + re.findall(OTHERS_VALUE, text):
                self._refer(block.page, reference.strip())
        with suppress(ProblemError):
            expressions = [(parse_claim, claim) for claim in claims_of(block)]
            expressions += [(parse_sum, text) for text in block.page_keys.derive.values()]
            for parse, text in expressions:
                with suppress(InputError):
                    for name in names_in(parse(text, self._depth)):
                        self._use(block, name, ANY_DIGITS)

    def _refer(self, page: str, text: str, spec: str | None = None) -> None:
        with suppress(ProblemError):
            place = Place(page, 0)
            reference = Reference.parse(text, place)
            block = self._library.block(page, reference.page, reference.id, place)
            self._use(block, reference.name, reference.format if spec is None else spec)

    def _use(self, block: Block, name: str, spec: str) -> None:
        if name.startswith("roc:"):
            self._refer(block.page, name, spec)
        elif name.endswith(".ci"):
            for limit in ("low", "high"):
                self._use(block, name.removesuffix("ci") + limit, spec)
        elif spec not in self._formats[block][name]:
            self._formats[block][name].add(spec)
            # A derived value that only renames another prints as that one does.
            with suppress(ProblemError, InputError):
                if name in block.page_keys.derive:
                    node = parse_sum(block.page_keys.derive[name], self._depth)
                    if node.kind == "name":
                        self._use(block, node.text, spec)


def _texts(keys: Any) -> Iterator[str]:
    """Yield every text in a block, but for its expressions."""
    if isinstance(keys, str):
        yield keys
    elif isinstance(keys, list):
        for item in keys:
            yield from _texts(item)
    elif isinstance(keys, dict):
        for key, item in keys.items():
            if key not in ("expect", "derive"):
                yield from _texts(item)
