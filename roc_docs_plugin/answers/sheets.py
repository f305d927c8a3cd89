"""Each page's answers in the cache, under a fingerprint of all that they can depend on.

That is the options, the stored results, and what the pages in scope hold other than prose. The data
files and the methods are known only once the blocks are planned, so a sheet lists those, and is
void if one has changed.
"""

from contextlib import suppress
from functools import cache, cached_property
from hashlib import sha256
from typing import TYPE_CHECKING, Any, TypeVar

from msgspec import Raw, Struct, msgpack, to_builtins

from roc_docs_plugin.config.fingerprints import (
    PLUGIN,
    environment_fingerprint,
    fingerprint,
    source_fingerprint,
    source_is_current,
)
from roc_docs_plugin.pages.library import Library
from roc_docs_plugin.pages.page import Page
from roc_engine.errors import InputError

if TYPE_CHECKING:
    from roc_docs_plugin.site import Site

T = TypeVar("T")

_decoder: Any = cache(msgpack.Decoder)


class AnswerSheet(Struct):
    answers: dict[str, Raw] = {}
    files: dict[str, str] = {}  # each one's SHA-256, or nothing if it is absent
    methods: dict[str, str] = {}  # the fingerprint of each one's code and libraries
    is_saved: bool = True

    def read(self, question: str, kind: type[T]) -> T:
        answer: T = _decoder(kind).decode(self.answers[question])
        return answer

    def write(self, question: str, answer: object) -> None:
        self.answers[question], self.is_saved = Raw(msgpack.encode(answer)), False


class Sheets:
    """A page's scope is itself and the pages that refer to other pages, since those can quote
    its private scores or borrow its figures. The scope of such a page is the whole site.
    """

    def __init__(self, library: Library) -> None:
        self._library, self._project = library, library.project
        self._pages = library.all()
        self._referring = [page for page in self._pages if _may_refer_to_others(page)]
        self._sheets: dict[Page | None, tuple[str, AnswerSheet]] = {}
        self._skeleton = cache(self._skeleton_of)

    def of(self, page: Page | None) -> AnswerSheet | None:
        """A page's sheet, or the whole site's. A draft has none."""
        if page not in self._sheets:
            if page and self._project.is_draft(page.path):
                return None
            scope = self._of_site if _needs_site(page) else self._of_referring
            name = fingerprint(self._of_settings, scope, page and self._skeleton(page))
            self._sheets[page] = name, self._load(name) or AnswerSheet()
        return self._sheets[page][1]

    def _load(self, name: str) -> AnswerSheet | None:
        if entry := self._library.cache.get(name):
            sheet: AnswerSheet = _decoder(AnswerSheet).decode(entry)
            if self._is_current(sheet):
                return sheet
            # It may hold the rows of a file that has since been corrected.
            self._library.cache.drop(name)
        return None

    def _is_current(self, sheet: AnswerSheet) -> bool:
        find = self._library.data_files.find
        try:
            files = {name: find(name, may_be_absent=True).sha256 for name in sheet.files}
            methods = {name: environment_fingerprint(name) for name in sheet.methods}
        except (InputError, ImportError):
            return False  # planning will report it
        return files == sheet.files and methods == sheet.methods

    @property
    def have_new_answers(self) -> bool:
        return not all(sheet.is_saved for _, sheet in self._sheets.values())

    def save(self, site: "Site") -> None:
        # After an edit during the build, an answer may not be that of its fingerprint.
        if self._project.is_outdated() or not source_is_current():
            return
        # A block without a plan names no inputs, so nothing would tell when it is mended.
        if len(site.plans(blocks := self._library.blocks)) < len(blocks):
            return
        of_site, of_referring = _inputs(site, self._pages), _inputs(site, self._referring)
        for page, (name, sheet) in self._sheets.items():
            if not sheet.is_saved:
                own = _inputs(site, [page] if page else [])
                scope = of_site if _needs_site(page) else of_referring
                saved = AnswerSheet(
                    sheet.answers, scope.files | own.files, scope.methods | own.methods
                )
                self._library.cache.put(name, msgpack.encode(saved))

    def _skeleton_of(self, page: Page) -> str:
        """All of a page but its prose."""
        source = page.sources[0]
        return fingerprint(
            page.path,
            page.path in self._library.withheld,
            source.lines[: source.body_start],
            [(block.text, bool(block.problems)) for block in page.blocks],
            list(page.references),
        )

    @cached_property
    def _of_site(self) -> str:
        return fingerprint(*map(self._skeleton, self._pages))

    @cached_property
    def _of_referring(self) -> str:
        return fingerprint(*map(self._skeleton, self._referring))

    @cached_property
    def _of_settings(self) -> str:
        project = self._project
        project.depends_on(project.results_folder)
        stored = {}
        for file in sorted(project.results_folder.glob("*.json")):
            with suppress(OSError):
                stored[file.name] = sha256(file.read_bytes()).hexdigest()
        return fingerprint(source_fingerprint(PLUGIN), to_builtins(project.options), stored)


def _may_refer_to_others(page: Page) -> bool:
    """Another page is always named before a `#`, which YAML can also spell as an escape."""
    texts = [*(block.text for block in page.blocks), *page.references]
    return any("#" in text or "\\" in text for text in texts)


def _needs_site(page: Page | None) -> bool:
    return page is None or _may_refer_to_others(page)


def _inputs(site: "Site", pages: list[Page]) -> AnswerSheet:
    jobs = [plan.job for plan in site.plans(block for page in pages for block in page.blocks)]
    # A stored result stands in for an absent file, and is among the settings.
    files = {n: file.sha256 if file.path else "" for job in jobs for n, file in job.files.items()}
    return AnswerSheet({}, files, {job.method: environment_fingerprint(job.method) for job in jobs})
