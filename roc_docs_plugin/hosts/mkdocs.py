"""Build under MkDocs and ProperDocs, as a plugin."""

import re
import time
from collections.abc import Iterable, Mapping
from html import escape
from itertools import count
from pathlib import Path
from shutil import rmtree
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Any

from markdown import Markdown
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import Abort, PluginError
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority, get_plugin_logger
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page
from mkdocs.utils import clean_directory, get_relative_url

from roc_docs_plugin.config import internals
from roc_docs_plugin.config.files import WriteError, is_disk_full
from roc_docs_plugin.config.project import EXTENSION, checked_options, refuse_zensical_toml
from roc_docs_plugin.config.references import INLINE_VALUE
from roc_docs_plugin.config.templates import render
from roc_docs_plugin.hosts.build import Build
from roc_docs_plugin.hosts.host import POLL_SECONDS, asset
from roc_docs_plugin.hosts.inline import front_matter
from roc_docs_plugin.hosts.mkdocs_project import Unmerged, project_of
from roc_docs_plugin.hosts.steps import Steps, tied
from roc_docs_plugin.problems import Problem, ProblemError
from roc_docs_plugin.render.rendered import filled, placed, slot
from roc_docs_plugin.site import Site

log = get_plugin_logger("roc-docs")

ASSETS = "assets/roc-docs"


class RocDocsPlugin(BasePlugin):  # type: ignore[type-arg,no-untyped-call]
    serves_files = True

    def __init__(self) -> None:
        self._is_serving = self._is_building = False

    def load_config(self, options: dict[str, Any], config_file_path: str | None = None) -> Any:
        config_file = Path(config_file_path or "mkdocs.yml")
        try:
            refuse_zensical_toml(config_file.parent)
            self._options = checked_options(options, config_file)
        except ProblemError as error:
            # A running server prints a traceback for any exception but `Abort`.
            raise (Abort if self._is_serving else PluginError)(str(error)) from None
        return super().load_config({}, config_file_path)

    def on_startup(self, *, command: str, dirty: bool) -> None:
        self._is_serving = command == "serve"

    @event_priority(100)
    def on_config(self, config: MkDocsConfig) -> None:
        # The configuration may name the extension for Zensical's sake.
        extensions: list[Any] = config.markdown_extensions
        extensions[:] = [
            extension
            for extension in extensions
            if extension != EXTENSION and not isinstance(extension, Steps)
        ]
        extensions.append(Steps(self))
        for listed, name in ((config.extra_css, "css"), (config.extra_javascript, "js")):
            if f"{ASSETS}/roc-docs.{name}" not in listed:
                listed.append(f"{ASSETS}/roc-docs.{name}")
        self._unmerged = Unmerged(config.docs_dir, config.nav)

    @event_priority(100)
    def on_pre_build(self, *, config: MkDocsConfig) -> None:
        if internals.is_further_language(config.plugins):
            return
        project = project_of(config, self._options, self._unmerged)
        self._build = Build(project, Path(config.site_dir), is_serving=self._is_serving)
        # Even with `--dirty`: any page or its navigation may hold a number that moved.
        clean_directory(config.site_dir)
        # That spares hidden folders, and an interrupted build by 0.2.0 left downloads in this one.
        rmtree(self._build.output / ".roc-docs", ignore_errors=True)
        self._is_building, self._logged, self._page = True, "", ""
        self._embedded: list[tuple[str, Mapping[str, bytes]]] = []
        self._written: set[str] = set()
        self._urls: dict[str, str] = {}
        self._retitled: set[str] = set()

    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> None:
        path = self._options.validation_page
        if path and files.get_file_from_path(path) is None:
            content = render("site/validation.md.jinja")
            files.append(File.generated(config, path, content=content))

    def on_nav(self, nav: Any, /, *, config: MkDocsConfig, files: Files) -> None:
        """Compute all the pages at once. By now other plugins have settled which there are."""
        build, published = self._build, {file.src_uri for file in files.documentation_pages()}
        build.library.withheld = set(build.project.pages) - published
        pages = (page for page in build.library.all() if page.path in published)
        build.site.start(block for page in pages for block in page.blocks)

    # After macros and inherited front matter, and before social cards (-100) read the title.
    @event_priority(-90)
    def _fill_front_matter(self, markdown: str, /, *, page: Page, **_: Any) -> None:
        site, path = self._build.site, page.file.src_uri
        with self._build.problems_of(path):
            site.library.page(path, markdown.split("\n"))
            # Themes put front matter into a page as it is.
            page.meta.update(front_matter(site, path, dict(page.meta), escape))
            # Until the page is converted, its title may be its first heading as typed.
            if isinstance(title := page.title, str) and INLINE_VALUE.search(title):
                page.title = front_matter(site, path, {"title": title}, escape)["title"]
                self._retitled.add(path)

    @event_priority(-100)
    def _tie(self, markdown: str, /, *, page: Page, **_: Any) -> str:
        self._page = page.file.src_uri
        self._urls[self._page] = page.url
        return tied(markdown, self._page)

    on_page_markdown = CombinedEvent(_fill_front_matter, _tie)

    @event_priority(100)
    def on_page_content(self, html: str, /, *, page: Page, **_: Any) -> None:
        # MkDocs checks links against the ids that it saw, and it never sees inside a block.
        whole = filled(html, block=lambda number: self._embedded[int(number)][0])
        ids = re.findall(r' id="(roc-[^"]+)"', whole)
        page.present_anchor_ids = (page.present_anchor_ids or set()) | set(ids)
        if page.file.src_uri in self._retitled:
            self._retitled.remove(page.file.src_uri)
            del page.title

    def locate(self, md: Markdown, page: str | None, lines: list[str]) -> tuple[Site, str]:
        self._converting = path = page or self._page
        self._build.note_conversion(path, self._urls.get(path, ""))
        return self._build.site, path

    def embed(self, html: str, files: Mapping[str, bytes]) -> str:
        # Passing finished blocks through Markdown and the search index would double a build.
        self._embedded.append((html, files))
        return slot("block", len(self._embedded) - 1)

    def finished(self, html: str) -> str:
        return html

    def report(self, problems: Iterable[Problem]) -> None:
        self._build.problems_of(self._converting).extend(problems)

    def on_env(self, env: Any, /, *, config: MkDocsConfig, files: Files) -> None:
        """Check the pages once all are converted, and before any is written."""
        build = self._build
        if not internals.is_further_language(config.plugins):
            build.check_sources()
        build.check_conversions(file.src_uri for file in files.documentation_pages())
        self._judge()
        if not internals.is_further_language(config.plugins) and (advice := build.advice):
            log.info(advice)
        for file in files if self._is_serving else ():
            if file.page and file.page.content is not None:
                file.page.content = build.with_notice(file.src_uri, file.page.content)

    def _judge(self) -> None:
        build = self._build
        if build.has_failed and not self._is_serving:
            raise PluginError(f"roc-docs stopped the build:\n{build.report}")
        if build.report != self._logged:
            self._logged = build.report
            (log.error if build.has_failed else log.warning)(build.report)

    @event_priority(100)
    def on_post_page(self, output: str, /, *, page: Page, config: MkDocsConfig) -> str:
        return self._with_blocks(output, page.url)

    def _with_blocks(self, html: str, url: str) -> str:
        """Put the blocks into a built page, and write the files that they link to."""

        def block(number: str) -> str:
            own, files = self._embedded[int(number)]

            def address(name: str) -> str:
                self._write(name, files[name])
                return f"{assets}/{name}"

            return placed(own, next(numbers), address, root)

        numbers, assets, root = count(1), get_relative_url(ASSETS, url), get_relative_url(".", url)
        return filled(html, block=block)

    def _write(self, name: str, content: bytes) -> None:
        if name not in self._written:
            folder = self._build.output / ASSETS
            if not self._written:
                folder.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
            self._written.add(name)

    # Before other plugins read the site's folder.
    @event_priority(100)
    def _write_assets(self, *, config: MkDocsConfig) -> None:
        for name in ("roc-docs.css", "roc-docs.js"):
            self._write(name, asset(name).encode())

    # After every other plugin has written its files, and after the builds of further languages.
    @event_priority(-1000)
    def _check_output(self, *, config: MkDocsConfig) -> None:
        if internals.is_further_language(config.plugins):
            return
        self._build.check_output(self._completed)
        self._judge()
        self._is_building = False
        self._build.finish()

    def _completed(self, name: str, html: bytes) -> bytes:
        """Put the blocks into a page that a plugin such as print-site made from ours."""
        if b"<!--roc-docs block " in html:
            html = self._with_blocks(html.decode(), name).encode()
            (self._build.output / name).write_bytes(html)
        return html

    on_post_build = CombinedEvent(_write_assets, _check_output)

    def on_build_error(self, *, error: Exception) -> None:
        if self._is_building:
            self._is_building = False
            self._build.discard_output()
            self._build.finish()
        if isinstance(error, OSError) and is_disk_full(error):
            # A preview or an export is built in a temporary folder, whose name would mean nothing.
            build = self._build
            is_own = build.output.is_relative_to(build.project.root)
            log.error(WriteError(build.output if is_own else Path("the built site"), error))
            raise Abort("Aborted.") from None

    def on_serve(self, server: Any, /, **_: Any) -> None:
        """Rebuild when a data file, a snippet or the lock changes, or a missing one appears.

        The server can watch only what exists, so it watches one file that we touch.
        """
        folder = TemporaryDirectory(prefix="roc-docs-")
        server.watch(folder.name)

        def watch() -> None:
            reported = None
            while True:
                time.sleep(POLL_SECONDS)
                if (build := self._build) is not reported and build.project.is_outdated():
                    reported = build
                    Path(folder.name, "changed").write_text(str(time.time_ns()))

        Thread(target=watch, daemon=True).start()
