"""What a build asks of the site, answered from the last build wherever only prose has changed.

A build that finds every answer plans no block and reads no result, and never loads `Site`.
"""

from collections.abc import Callable, Iterable
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, TypeVar

from msgspec.structs import replace

from roc_docs_plugin.answers.sheets import Sheets
from roc_docs_plugin.compute.job import File
from roc_docs_plugin.config.project import Project
from roc_docs_plugin.pages.block import Block
from roc_docs_plugin.pages.data_files import PrivateFile
from roc_docs_plugin.pages.library import Library
from roc_docs_plugin.pages.page import Page

if TYPE_CHECKING:
    from roc_docs_plugin.site import Site

T = TypeVar("T")


class Answers:
    def __init__(self, project: Project) -> None:
        self.project, self.library = project, Library(project)
        self.kept = cache(self.library.cache.get)
        self._sheets: Sheets | None = None
        self._planned_first: list[Block] | None = None

    @cached_property
    def site(self) -> "Site":
        from roc_docs_plugin.site import Site

        site = Site(self.library)
        # The gate lets out what the pages read so far quote, so drafts must always come after.
        site.plans(self._planned_first or ())
        return site

    def recall(self) -> None:
        """Take up the last build's answers, and compute the other pages at once, on all cores."""
        pages = [page for page in self.library.all() if page.path not in self.library.withheld]
        if self._planned_first is None:  # a site in several languages is built once for each
            self._planned_first = [block for page in pages for block in page.blocks]
            self._sheets = Sheets(self.library) if self.project.options.cache else None
        self._prepare(b for page in pages if not self._is_recalled(page) for b in page.blocks)

    def meet(self, page: Page, blocks: list[Block]) -> None:
        """Note the blocks in the text that Markdown got, which another plugin may have changed."""
        if self.library.generated_on(page):
            self._sheets = None  # no file has those, so no fingerprint holds them
        if not self._is_recalled(page):
            self._prepare(blocks)

    def _is_recalled(self, page: Page) -> bool:
        sheet = self._sheets and self._sheets.of(page)
        return bool(sheet and sheet.answers)

    def _prepare(self, blocks: Iterable[Block]) -> None:
        if wanted := list(blocks):
            self.site.prepare(wanted, render=True)

    def ask(
        self,
        page: Page | None,
        question: str,
        kind: type[T],
        work: Callable[["Site"], T],
        lasts: Callable[[T], bool] = lambda _: True,
    ) -> T:
        """The answer to a question about one page, or with no page, about the whole site.

        It is kept unless `work` raises or `lasts` refuses it. It must not depend on prose or on
        line numbers, as it outlives both.
        """
        sheet = self._sheets and self._sheets.of(page)
        if sheet and question in sheet.answers:
            return sheet.read(question, kind)
        answer = work(self.site)
        if sheet and lasts(answer):
            sheet.write(question, answer)
        return answer

    def private_files(self) -> list[PrivateFile]:
        blocks = self.library.blocks

        def work(site: "Site") -> list[tuple[str, int, File]]:
            numbers = {block: number for number, block in enumerate(blocks)}
            # The cache names no folder of this machine.
            return [
                (name, numbers[block], replace(file, path=None))
                for name, block, file in site.private_files()
            ]

        found = self.ask(None, "private files", list[tuple[str, int, File]], work)
        find = partial(self.library.data_files.find, may_be_absent=True)
        return [PrivateFile(n, blocks[at], replace(f, path=find(n).path)) for n, at, f in found]

    def finish(self, *, has_problems: bool) -> None:
        """End a build. Only one without problems leaves its answers to the next."""
        jobs = self.ask(None, "jobs", set[str], lambda site: site.jobs())
        if self._sheets and self._sheets.have_new_answers and not has_problems:
            self._sheets.save(self.site)
        self.library.cache.prune(jobs)
