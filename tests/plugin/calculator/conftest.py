import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

from roc_docs_plugin.cli.runtime import copy_runtime
from tests.browsing import served
from tests.plugin.hosts.builders import configure, passes
from tests.plugin.sites import RATINGS, STUDY, Folder, block

THEME = """
  name: material
  font: false
  features: [navigation.instant]
  palette:
    - {media: "(prefers-color-scheme: light)", scheme: default}
    - {media: "(prefers-color-scheme: dark)", scheme: slate}"""


@pytest.fixture(scope="session")
def runtime(program, tmp_path_factory):
    """A copy of the browser's Python. No test loads Pyodide's own distribution."""
    program("npm")
    folder = tmp_path_factory.mktemp("runtime")
    copy_runtime(folder)
    return folder


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    root = tmp_path_factory.mktemp("served")
    with served(root) as address:
        yield root, address


@pytest.fixture(scope="session")
def built(server, runtime):
    """Builds a site, once, and gives its address, which is under a sub-path."""
    root, address = server

    def build(builder, options="{runtime: python}"):
        name = builder if "runtime" in options else "default"
        url = f"{address}{name}/site/"
        if not (root / name).exists():
            plugins = f"[{{roc-docs: {options}}}]"
            site = configure(Folder(root / name), f"site_url: {url}", plugins, THEME)
            site.page("# Home\n\n[Onward](try/it.md)")
            site.page(
                "# Try it\n",
                block(RATINGS, "show: [calculator]", "figure: {caption: Our *own* words}"),
                name="try/it.md",
            )
            site.page("# Private\n", block(*STUDY, "show: [calculator]"), name="try/private.md")
            site.page("# Last\n", name="try/zero.md")
            passes(site, builder)
            shutil.copytree(runtime, root / name / "site/python")
        return url

    return build


@pytest.fixture(scope="module")
def visit(built, server, program):
    """Opens a page, whose `sent` has every request. None can leave this machine."""
    with sync_playwright() as playwright:
        path = program("chromium", "chromium-browser", "google-chrome")
        local_only = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        browser = playwright.chromium.launch(executable_path=path, args=[local_only])

        @contextmanager
        def opened(page_path="try/it/", url=None, **settings):
            permissions = ["clipboard-read", "clipboard-write"]
            with browser.new_context(permissions=permissions, **settings) as context:
                page = context.new_page()
                page.sent, page.errors = [], []
                context.on("request", lambda request: page.sent.append(request))
                page.on("pageerror", lambda error: page.errors.append(error))
                page.goto((url or built("mkdocs")) + page_path)
                yield page
                assert not page.errors

        yield opened
