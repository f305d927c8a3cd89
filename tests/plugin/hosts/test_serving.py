import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

from roc_docs_plugin.config.project import Project
from tests.plugin.hosts.builders import BOTH_HOSTS, configure
from tests.plugin.sites import STUDY, block, study_csv

ROWS = "status,marker\nwell,1\nwell,3\nill,2\nill,4\n"
LIVE = {"mkdocs": ["--livereload"], "zensical": []}


@contextmanager
def serving(site, builder, *options, start=None):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    command = [sys.executable, *(start or ["-m", builder]), "serve", "-a", address, *options]
    variables = os.environ | {"NO_MKDOCS_2_WARNING": "1"}
    server = subprocess.Popen(command, cwd=site.root, env=variables, start_new_session=True)

    def fetch(page):
        try:
            with build_opener(ProxyHandler({})).open(f"http://{address}/{page}", timeout=30) as got:
                return got.read().decode()
        except HTTPError as error:
            return f"HTTP {error.code}"

    def wait_for(text, page="", is_there=True):
        for _ in range(600):
            assert server.poll() is None
            with suppress(OSError):
                html = fetch(page)
                if text in html if is_there else "<html" in html and text not in html:
                    return html
            time.sleep(0.1)
        raise AssertionError(f"the page never showed {text}")

    try:
        yield wait_for
    finally:
        with suppress(ProcessLookupError):
            os.killpg(server.pid, signal.SIGTERM)
        server.wait()


def test_mkdocs_shows_errors_in_place_and_follows_the_data(site):
    site.page(block("id: a", *STUDY), "`roc:a.auc`")
    with serving(site, "mkdocs", "--livereload") as wait_for:
        wait_for("docs/index.md:3: there is no data file")
        site.write("data/study.csv", ROWS)
        wait_for(">0.7500<")
        site.edit("data/study.csv", "ill,2", "ill,5.5")
        wait_for(">1.0000<")
        site.edit("docs/index.md", "a.auc", "a.acu")
        wait_for("Did you mean `auc`?")


def test_zensical_follows_the_data_and_other_pages(site):
    (site.root / "mkdocs.yml").unlink()
    site.cli("init", ".")
    site.write("data/study.csv", ROWS)
    site.page(block("id: a", *STUDY)).page("`roc:index.md#a.auc`", name="b.md")
    with serving(site, "zensical") as wait_for:
        wait_for(">0.7500<", "b/")
        site.edit("data/study.csv", "ill,2", "ill,5.5")
        wait_for(">1.0000<", "b/")
        site.edit("docs/index.md", "id: a", "id: a\ndirection: lower")
        wait_for(">0.0000<", "b/")
        site.edit("docs/b.md", "a.auc", "a.acu")
        wait_for("Did you mean `auc`?", "b/")


def test_zensical_follows_each_edit_of_the_configuration(site):
    configure(site).page("Text.")
    with serving(site, "zensical") as wait_for:
        wait_for("Text.")
        for word in ("One", "Two", "Three"):
            configure(site, f"copyright: Edit{word}")
            wait_for(f"Edit{word}")


def test_zensical_restarts_under_a_supervisor_as_on_windows(site):
    configure(site).page(block("id: a", *STUDY), "`roc:a.auc`").write("data/study.csv", ROWS)
    (site.root / "mkdocs.yml").rename("my site.yml")
    start = ["-c", "from roc_docs_plugin.hosts.zensical import supervise; supervise()"]
    with serving(site, "zensical", "-f", "my site.yml", start=start) as wait_for:
        wait_for(">0.7500<")
        site.edit("data/study.csv", "ill,2", "ill,5.5")
        wait_for(">1.0000<")


@BOTH_HOSTS
def test_an_option_that_is_mistyped_while_serving_gives_one_line(site, builder, capfd):
    configure(site).page("First.")
    with serving(site, builder, *LIVE[builder]) as wait_for:
        wait_for("First.")
        site.edit("mkdocs.yml", "[roc-docs]", "[{roc-docs: {numberng: true}}]")
        said = ""
        for _ in range(600):
            if "Did you mean `numbering`?" in (said := said + capfd.readouterr().err):
                break
            time.sleep(0.1)
        assert said.count("numberng") == 1 and "Traceback" not in said, said
        assert "\nmkdocs.yml:3: unknown key" in f"\n{said}"
        if builder == "mkdocs":  # Zensical's server ends
            site.page("Second.").edit("mkdocs.yml", "numberng", "numbering")
            wait_for("Second.")


@BOTH_HOSTS
def test_what_has_no_place_in_the_text_heads_the_page(site, builder):
    configure(site).page(block("id: a", *STUDY), "`roc:a.n`").cli("lock")
    site.page("---\ntitle: Is `roc:index.md#a.acu`\n---\nText.", name="b.md")
    site.write("data/study.csv", study_csv(rows=70))
    with serving(site, builder, *LIVE[builder]) as wait_for:
        assert ">70<" in wait_for("roc-docs lock")
        wait_for("no value `acu`", "b/")
        site.edit("docs/b.md", "a.acu`\n---\nText.", "a.n`\n---\nMended.")
        assert "acu`" not in wait_for("Mended.", "b/")
        site.edit("docs/b.md", "`roc:index.md#a.n`", "roc:index.md#a.n")
        wait_for("Put it in backticks", "b/")
        site.edit("roc.lock", "{\n", "{\n<<<<<<< HEAD\n")
        wait_for("merge conflict")


@BOTH_HOSTS
def test_a_blocks_error_shows_once_on_each_page(site, builder):
    faulty = block("id: a", *STUDY, "lvel: 0.9")
    configure(site).page("`roc:a.n` `roc:a.auc`\n", faulty, block("from: a"), "## `roc:a.n`")
    site.page("`roc:index.md#a.n` `roc:index.md#a.auc`", name="b.md")
    with serving(site, builder) as wait_for:
        for page in ("", "b/"):
            assert wait_for("see docs/index.md:9", page).count("Did you mean `level`?") == 1


@BOTH_HOSTS
def test_a_preview_serves_no_copy_of_a_private_file(site, builder):
    configure(site).page(block(*STUDY)).write("docs/x.csv", study_csv())
    with serving(site, builder, *LIVE[builder]) as wait_for:
        wait_for("has the same content")
        wait_for("HTTP 404", "x.csv")
        (site.root / "docs/x.csv").unlink()
        wait_for("has the same content", is_there=False)


def test_a_link_that_is_pointed_elsewhere_is_a_change(site):
    for name in ("a", "b"):
        site.write(name, name)
        os.utime(name, ns=(0, 0))
    (link := site.root / "link").symlink_to("a")
    project = Project.of_folder(site.root)
    project.depends_on(link)
    assert not project.is_outdated()
    link.unlink()
    link.symlink_to("b")
    assert project.is_outdated()
