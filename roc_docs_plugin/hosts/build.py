"""Run the checks that every builder makes during one build of a site."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from html import escape, unescape
from pathlib import Path

from mkdocs.utils import clean_directory

from roc_docs_plugin.checks.leaks import PrivateFiles, leaks
from roc_docs_plugin.checks.leftovers import leftovers, may_have_leftovers, reference_in_address
from roc_docs_plugin.checks.lock.verdict import Verdict, blocks_past_the_lock, lock_verdict
from roc_docs_plugin.config.fingerprints import note_source
from roc_docs_plugin.config.project import Project, files_under
from roc_docs_plugin.problems import Collected, Place, Problem, ProblemError
from roc_docs_plugin.site import Site
from roc_docs_plugin.site.runner import EDITED


class Build:
    """One build of a site, and the problems that it has met."""

    def __init__(self, project: Project, output: Path, *, is_serving: bool) -> None:
        note_source()
        self.project, self.output, self.is_serving = project, output, is_serving
        self.site = Site(project)
        self.library = self.site.library
        self.verdict = Verdict()
        self._general = Collected()  # problems that concern every page
        self._by_page: dict[str, Collected] = defaultdict(Collected)
        self._converted: set[str] = set()

    def problems_of(self, page: str) -> Collected:
        return self._by_page[page]

    @property
    def problems(self) -> list[Problem]:
        return [*self._general, *(each for found in self._by_page.values() for each in found)]

    @property
    def has_general_problems(self) -> bool:
        return bool(self._general)

    @property
    def has_failed(self) -> bool:
        return bool(self.problems) or self.verdict.has_moved_values

    @property
    def report(self) -> str:
        return "\n".join(filter(None, [str(ProblemError(self.problems)), self.verdict.report]))

    @property
    def advice(self) -> str:
        """Write the advice about the converted pages, for the terminal."""
        pages = (page for page in self.library.seen if page.path in self._converted)
        return "\n".join(map(str, self.site.advice(b for page in pages for b in page.blocks)))

    def check_sources(self) -> None:
        """Check the site's files, whether or not its pages were converted yet."""
        found = Collected()
        pages = self.library.all(found)
        of_pages = {problem for page in pages for problem in page.problems}
        self._general += [problem for problem in found if problem not in of_pages]
        self._general += leaks(self.library, self.site.private_files())
        with self._general:
            self.verdict = lock_verdict(self.site)

    def note_conversion(self, path: str, url: str) -> None:
        self._converted.add(path)
        with (problems := self.problems_of(path)):
            page = self.library.page(path)
            problems += [*page.problems, *reference_in_address(page, url)]

    def forget(self, path: str) -> None:
        """Judge a page afresh, if it was converted before."""
        if path in self._converted:
            self.problems_of(path).clear()
            self.library.forget(path)

    def check_conversions(self, pages: Iterable[str] = ()) -> None:
        """Check the converted text. `pages` are those that the builder publishes."""
        self.site.runner.finish()
        if self.site.runner.was_edited:
            config = self.project.config_file or self.project.docs
            self._general.append(Problem(Place(config.name, 1), EDITED))
        self._general += blocks_past_the_lock(self.library)
        self._general += self._private_files().in_pages()
        skipped = set(pages) - self._converted
        for page in self.library.seen:
            if page.path in skipped and (page.blocks or page.quotes):
                message = (
                    "this page was converted without roc-docs, so its blocks and values are as "
                    "typed. Check for a plugin or hook that replaces `markdown_extensions`."
                )
                first = page.blocks[0] if page.blocks else page.quotes[0]
                self._general.append(Problem(first.place, message))

    def _private_files(self) -> PrivateFiles:
        return PrivateFiles(self.library, self.site.private_files())

    def check_output(self, complete: Callable[[str, bytes], bytes] = lambda _, html: html) -> None:
        """Check what was really written. `complete` may first mend each page."""
        copied, suspects = set(self.project.files), {}
        names = [n for n in files_under(self.output) if n.endswith(".html") and n not in copied]
        for name in sorted(names):
            file = self.output / name
            if may_have_leftovers(html := complete(name, file.read_bytes())):
                suspects[self.project.shown(file)] = html.decode(errors="replace")
        if self._converted and not names:
            message = "the built pages are not here, so they cannot be checked. Check `site_dir`."
            self._general.append(Problem(Place(self.project.shown(self.output), 1), message))
        # After other problems, the same faults would be listed twice.
        has_problems = bool(self.problems)
        copies = self.remove_copies()
        if not has_problems:
            self._general += [*copies, *leftovers(self.library, suspects)]

    def remove_copies(self) -> list[Problem]:
        """Delete each copy of a private file from the site folder, whatever put it there."""
        files = (self.output / name for name in files_under(self.output))
        private = self._private_files()
        copies = private.copies(files)
        for copy in copies:
            # A link may lead out of the folder, and even to the author's only copy.
            if copy.resolve().is_relative_to(self.output.resolve()) and not private.is_original(
                copy
            ):
                copy.unlink(missing_ok=True)
        return list(copies.values())

    def discard_output(self) -> None:
        """Leave nothing of a failed build that could be uploaded."""
        clean_directory(str(self.output))
        self.remove_copies()  # that spares hidden files

    def finish(self) -> None:
        self.site.prune_cache()

    def with_notice(self, page: str, html: str) -> str:
        """Head a page of the preview with advice, and any fault that it does not show in place."""
        problems = [*self._general, *self.problems_of(page)]
        shown = unescape(html) if problems else ""
        lines = [str(each) for each in ProblemError(problems).problems if str(each) not in shown]
        parts = [f"<p>{escape(line)}</p>" for line in lines]
        if self.verdict.report:
            heading, _, details = map(escape, self.verdict.report.partition("\n\n"))
            # Unlike code, a paragraph of the notice wraps and keeps its line ends.
            listing = "".join(f"<p>{section}</p>" for section in details.split("\n\n"))
            parts.append(f"<details><summary>{heading}</summary>{listing}</details>")
        notice = f'<div class="roc-error" role="alert">{"".join(parts)}</div>' if parts else ""
        blocks = (block for own in self.library.seen if own.path == page for block in own.blocks)
        if advice := "".join(f"<p>{escape(str(each))}</p>" for each in self.site.advice(blocks)):
            heading = "<p><strong>For the author. The built site leaves this out.</strong></p>"
            notice += f'<div class="roc-warnings" role="note">{heading}{advice}</div>'
        if not notice:
            return html
        return f'<div class="roc-block" data-search-exclude>{notice}</div>\n{html}'
