"""Join a site's blocks, their values and their parts. This core knows no builder."""

import posixpath
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any

from msgspec import convert, to_builtins

from roc_docs_plugin.compute.job import Job
from roc_docs_plugin.compute.stored import needs_data
from roc_docs_plugin.config.presentation import FigureKeys, Labels, OutputKeys
from roc_docs_plugin.config.references import filled_in
from roc_docs_plugin.pages.block import Block
from roc_docs_plugin.pages.borrowing import Loan
from roc_docs_plugin.pages.data_files import PrivateFile
from roc_docs_plugin.pages.labelled_columns import check_labelled_columns
from roc_docs_plugin.pages.page import Page
from roc_docs_plugin.pages.plan import Plan
from roc_docs_plugin.privacy.rows import private_data
from roc_docs_plugin.problems import Collected, Problem, ProblemError
from roc_docs_plugin.render.look import Borrowed, Look
from roc_docs_plugin.render.rendered import Rendered
from roc_docs_plugin.render.views import view_of
from roc_docs_plugin.site.values import SiteValues
from roc_engine.errors import suggestion


class Site(SiteValues):
    """A site's values, with how each block looks and what concerns all the blocks together."""

    def look(self, block: Block) -> Look:
        def make() -> Look:
            plan, keys = self.plan(block), block.page_keys
            return Look(
                plan.show,
                convert(self._labels(block, lambda each: self._words(each, "labels")), Labels),
                convert(self._words(block, "figure"), FigureKeys),
                keys.tables,
                convert(self._words(block, "outputs"), dict[str, OutputKeys]),
                self.style,
                plan.spellings,
                self.project.options.intended_changes,
                list(map(self._borrowed, self.loans.taken_by(block))),
                "cutoffs" in plan.given,
            )

        return self._memo.once(block, "its look", make)

    def _words(self, block: Block, key: str) -> Any:
        words = to_builtins(getattr(block.page_keys, key))
        return filled_in(words, lambda text: self.quote(block.page, text, block.line_of(key)).text)

    def _borrowed(self, loan: Loan) -> Borrowed:
        if loan.output not in self.plan(loan.block).lent:
            outputs = view_of(self.plan(loan.block).job.method).outputs
            message = f"`{loan.block.id}` has no output `{loan.id}`. {suggestion(loan.id, outputs)}"
            raise ProblemError.at(loan.place, message)
        look, lent = self.look(loan.block), self.plan(loan.block).lent
        return Borrowed(self.computed(loan.block), look, loan.id, lent)

    def parts(self, block: Block) -> Rendered:
        """Return a block's parts as HTML, and its scripts."""
        return self._memo.once(
            block,
            "its parts",
            lambda: self._run(block, lambda job: self.runner.rendered(job, self.look(block))),
        )

    def advice(self, blocks: Iterable[Block]) -> list[Problem]:
        """List what the author of these blocks should look into. Readers never see it."""
        found = []
        for block in blocks:
            with suppress(ProblemError):
                computed = self.computed(block)
                if any(note.advice for note in computed.record.notes):
                    texts = self.look(block).subject(computed).advice()
                    found += [Problem(block.place, f"advice: {text}") for text in texts]
        return found

    def start(self, blocks: Iterable[Block]) -> None:
        """Begin to compute and render, on all cores, while the builder converts its pages."""
        self.runner.start(self._wanted(blocks, render=True))

    def prepare(self, blocks: Iterable[Block], *, render: bool) -> None:
        """Compute ahead, on all cores. Any problem is met again by whoever asks for the block."""
        self.runner.prepare(self._wanted(blocks, render=render))

    def _wanted(self, blocks: Iterable[Block], *, render: bool) -> list[tuple[Job, Look | None]]:
        wanted: list[tuple[Job, Look | None]] = []
        for block in blocks:
            with suppress(ProblemError):
                wanted.append((self.plan(block).job, self.look(block) if render else None))
        return wanted

    def plans(self, blocks: Iterable[Block]) -> list[Plan]:
        """Plan each block, skipping invalid ones."""
        plans = []
        for block in blocks:
            with suppress(ProblemError):
                plans.append(self.plan(block))
        return plans

    def private_files(self) -> list[PrivateFile]:
        """List the data files that some block analyses without publishing their rows."""
        return [
            PrivateFile(name, plan.block, plan.job.files[name])
            for plan in self.plans(self.library.blocks)
            for name in private_data(plan.job.arguments)
        ]

    def prune_cache(self) -> None:
        """Drop from the cache what the site no longer needs."""
        self.runner.prune(plan.job for plan in self.plans(self.library.blocks))

    def check_block(self, block: Block) -> None:
        """Raise all that is wrong with a block, its derived values and its claims."""
        problems = Collected()
        for step in (
            self.values,
            self.check_claims,
            self.look,
            self._check_labels,
            self._check_files,
        ):
            with problems:
                step(block)
        problems.raise_any()

    def _check_files(self, block: Block) -> None:
        """Refuse a stored result of another version of a file than the first that uses it."""
        job = self.plan(block).job
        for name in job.absent:
            first, digest = self._first_uses.get(_normal(name), (block, None))
            if digest not in (None, job.files[name].portable_sha256):
                cause = (
                    "this block's result was stored from another version of it than the result of "
                    f"the block at {first.place}, as happens when branches are merged."
                )
                raise self.plan(block).error(needs_data(job, cause, name))

    @cached_property
    def _first_uses(self) -> dict[str, tuple[Block, str]]:
        return {
            _normal(name): (block, file.portable_sha256)
            for name, block, file in reversed(self.private_files())
        }

    def _check_labels(self, block: Block) -> None:
        def nearest_first() -> Iterator[Block]:
            yield block
            yield from self.library.page(block.page).blocks
            yield from (other for page in self.library.all() for other in page.blocks)

        check_labelled_columns(block, map(self.computed, nearest_first()))

    def check_all(self, problems: Collected, *, render: bool = False) -> list[Page]:
        """Compute every page, and note all that a build would."""
        pages = self.library.all(problems)
        self.prepare((block for page in pages for block in page.blocks), render=render)
        for page in pages:
            for block in page.blocks:
                with problems:
                    self.check_block(block)
                with problems:
                    if render:
                        self.parts(block)
            for quote in page.quotes:
                with problems:
                    self.quote(page.path, quote.reference, quote.place)
        return pages


def _normal(path: str) -> str:
    return posixpath.normpath(path.replace("\\", "/"))
