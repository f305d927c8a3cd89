"""Find results that were typed into prose, and put inline values in their place."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from roc_docs_plugin.checks.lock.file import Lock
from roc_docs_plugin.checks.lock.pairing import locked_entries
from roc_docs_plugin.checks.typed_numbers.evidence import Evidence, evidence, measure_of
from roc_docs_plugin.checks.typed_numbers.mentions import MARK, Mention, mentions
from roc_docs_plugin.config.files import write_atomically
from roc_docs_plugin.pages.block import Block
from roc_docs_plugin.pages.page import Page
from roc_docs_plugin.pages.source import LINE_END, Source
from roc_docs_plugin.problems import Place, Problem, ProblemError
from roc_docs_plugin.render.views.formatting import printed
from roc_docs_plugin.site import Site
from roc_engine.errors import InputError
from roc_engine.results.record import Value


class Match(NamedTuple):
    block: Block
    name: str
    value: Value
    is_stale: bool  # it matches the locked value, and no longer the computed one


class Finding(Struct, frozen=True):
    page: str
    source: Source
    mention: Mention
    matches: tuple[Match, ...]
    is_certain: bool

    @property
    def inline_values(self) -> list[str]:
        spec = f":{self.mention.format}" if self.mention.format else ""

        def inline(match: Match) -> str:
            page = "" if match.block.page == self.page else f"{match.block.page}#"
            return f"`roc:{page}{match.block.id or 'ID'}.{match.name}{spec}`"

        return list(map(inline, self.matches))

    @property
    def is_fixable(self) -> bool:
        return self.is_certain and self.mention.is_plain and bool(self.matches[0].block.id)

    @property
    def problem(self) -> Problem:
        first, typed = self.matches[0], self.mention.text
        what = "was a locked value, which has changed" if first.is_stale else "is a computed value"
        remedy = f"Write {' or '.join(self.inline_values[:4])}"
        if first.block.id is None:
            remedy += f", after giving the block at {first.block.place} an id"
        message = f"the typed number {typed} {what}. {remedy}. If you mean it, write {typed}{MARK}."
        return Problem(
            Place(self.source.name, self.mention.line + 1), message, is_failed_check=True
        )


class _Known(NamedTuple):
    """A block's values, now or as they were locked."""

    block: Block
    values: dict[str, Value]
    names: list[str]  # those that prose might have typed
    is_stale: bool


def typed_numbers(site: Site, pages: list[Page], lock: Lock | None) -> list[Finding]:
    entries = locked_entries(site, pages, lock) if lock else {}
    # A snippet's number is looked at for every page that includes it, and reported once.
    findings: dict[tuple[str, int, int], Finding] = {}
    for page in pages:
        blocks = blocks_of(site, page)
        known = [each for block in blocks for each in _known(site, block, lock, entries)]
        if not known:
            continue
        for source in prose_files(page):
            for mention in mentions(source):
                if finding := _finding(page.path, source, mention, known):
                    certain = finding.is_certain and source is page.sources[0]
                    findings[source.name, mention.line, mention.start] = replace(
                        finding, is_certain=certain
                    )
    return list(findings.values())


def prose_files(page: Page) -> list[Source]:
    """List a page's own file, and those of its snippets that are prose."""
    own, *snippets = page.sources
    return [own, *(s for s in snippets if s.name.endswith((".md", ".markdown", ".txt")))]


def blocks_of(site: Site, page: Page) -> list[Block]:
    """List the blocks that a page has or quotes."""
    blocks = list(page.blocks)
    for quote in page.quotes:
        with suppress(ProblemError):
            blocks.append(site.target(page.path, quote.reference, quote.place)[0])
    return list(dict.fromkeys(blocks))


def _known(
    site: Site, block: Block, lock: Lock | None, entries: dict[Block, str]
) -> Iterator[_Known]:
    with suppress(ProblemError):
        values = site.values(block)
        names = [
            name
            for name in (*site.record(block).values, *block.page_keys.derive)
            if values[name].kind not in ("setting", "text")
            and not name.endswith(("midpoint", "df"))
        ]
        yield _Known(block, values, names, False)
        if lock and block in entries:
            entry = lock.blocks[entries[block]]
            old = {name: entry.value(name, values[name]) for name in names if name in entry.values}
            moved = [name for name in old if not entry.agrees(name, values[name])]
            yield _Known(block, old, moved, True)
            for name in (name for name in names if name in entry.typed):
                for former in entry.typed[name]:
                    yield _Known(
                        block, old | {name: Value(former, values[name].kind)}, [name], True
                    )


def _finding(page: str, source: Source, mention: Mention, known: list[_Known]) -> Finding | None:
    ranked: dict[tuple[Evidence, bool, int], list[Match]] = defaultdict(list)
    for block, values, names, is_stale in known:
        for name in (name for name in names if mention.rounds(values[name])):
            if strength := evidence(mention, name, values):
                rank = strength, not is_stale, _parts_named(mention, name)
                ranked[rank].append(Match(block, name, values[name], is_stale))
    if not ranked:
        return None
    best = max(ranked)
    # With an id before without: two blocks often give one value.
    matches = sorted(ranked[best], key=lambda match: match.block.id is None)
    is_certain = len(matches) == 1 and best[0] >= Evidence.CLEAR
    if not matches[0].is_stale and not mention.is_whole:
        is_certain &= _prints_alike(matches[0].value, mention)
    if mention.digits == 2 and not mention.is_whole:
        # Among several AUCs, say, two digits could as well be a slip for another.
        last = matches[0].name.rpartition(".")[2], measure_of(matches[0].name)
        names = [name for each in known if not each.is_stale for name in each.names]
        is_certain &= sum((n.rpartition(".")[2], measure_of(n)) == last for n in names) == 1
    return Finding(page, source, mention, tuple(matches), is_certain)


def _prints_alike(value: Value, mention: Mention) -> bool:
    """Tell whether the inline value would print the typed digits. A half rounds either way."""
    try:
        text = printed(value, mention.format)
    except InputError:
        return False
    return text.replace("−", "-") == mention.text.replace("−", "-")


def _parts_named(mention: Mention, name: str) -> int:
    """Count how many of the curve's and the cut-off's names the sentence has."""
    parts = [part for part in name.split(".")[:-1] if part not in ("at", "vs")]
    patterns = (rf"\b{re.escape(part).replace('_', '.')}\b" for part in parts)
    return sum(bool(re.search(pattern, mention.context, re.I)) for pattern in patterns)


def fix(findings: list[Finding]) -> list[Finding]:
    """Rewrite the unambiguous findings, and no other byte. Returns those that were rewritten."""
    fixed = [finding for finding in findings if finding.is_fixable and finding.source.path]
    for path in dict.fromkeys(finding.source.path for finding in fixed):
        assert path is not None
        text = path.read_bytes().decode()
        mark = "\ufeff" if text.startswith("\ufeff") else ""
        pieces = LINE_END.split(text.removeprefix(mark))
        own = [finding for finding in fixed if finding.source.path == path]
        if pieces[::2] != own[0].source.lines:  # edited in the meantime
            fixed = [finding for finding in fixed if finding.source.path != path]
            continue
        for finding in sorted(own, key=lambda finding: -finding.mention.start):
            mention, line = finding.mention, pieces[2 * finding.mention.line]
            pieces[2 * mention.line] = (
                line[: mention.start] + finding.inline_values[0] + line[mention.end :]
            )
        write_atomically(path.resolve(), (mark + "".join(pieces)).encode())
    return fixed
