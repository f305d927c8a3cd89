"""A private file's content reaches no site folder, whatever carries it there."""

import base64
import io
import re
import shutil
import zipfile

import pytest

from roc_docs_plugin.checks.leaks import leaks
from roc_docs_plugin.config.project import load_project
from roc_docs_plugin.site import Site
from tests.plugin.hosts.builders import (
    BOTH_HOSTS,
    EVERY_BUILDER,
    PRIVATE,
    configure,
    monorepo,
    passes,
    stops,
)
from tests.plugin.sites import STUDY, block, study_csv

ROWS = study_csv()
A_SCORE = ROWS.split("\n")[5].split(",")[2].rstrip("0").encode()


def found(site):
    loaded = Site(load_project(site.root / "mkdocs.yml"))
    return "\n".join(map(str, leaks(loaded.library, loaded.private_files())))


@EVERY_BUILDER
def test_a_copy_in_docs_stops_the_build_and_empties_the_old_site(site, builder):
    passes(configure(site).page(PRIVATE), builder)
    site.write("docs/files/notes.txt", ROWS.replace("\n", "\r\n"))
    message = "docs/index.md:1: `docs/files/notes.txt` has the same content as the private file"
    assert message in stops(site, builder)
    assert (site.root / "docs/files/notes.txt").exists()


@pytest.mark.parametrize("original", ["\n", "\r\n"])
@pytest.mark.parametrize("copy", ["\n", "\r\n", "\r"])
def test_line_ends_make_no_difference(site, original, copy):
    configure(site).page(PRIVATE).write("data/study.csv", ROWS.replace("\n", original))
    site.write("docs/x", ROWS.replace("\n", copy))
    assert "`docs/x` has the same content" in found(site)


@BOTH_HOSTS
def test_a_copy_in_the_theme(site, builder):
    configure(site, theme="{name: material, font: false, custom_dir: theme}").page(PRIVATE)
    site.write("theme/assets/x.csv", ROWS)
    assert "`theme/assets/x.csv` has the same content" in stops(site, builder)


@pytest.mark.parametrize("folder", ["docs", "team/docs"])
@pytest.mark.parametrize("order", ["monorepo, roc-docs", "roc-docs, monorepo"])
def test_a_file_in_a_monorepos_pages(site, folder, order):
    monorepo(site).edit("mkdocs.yml", "monorepo, roc-docs", order)
    shutil.move(site.root / "data/study.csv", site.root / folder)
    site.edit("team/docs/page.md", "data/study.csv", f"{folder}/study.csv")
    assert re.search(rf"team/docs/page.md:\d: `{folder}/study.csv`", stops(site, "mkdocs"))


@BOTH_HOSTS
@pytest.mark.parametrize(
    "page",
    [
        '```\n--8<-- "data/study.csv"\n```',
        '!!! note\n\n    --8<-- "data/study.csv:2"',
        "{% include 'rows.txt' %}",
    ],
)
def test_a_page_that_includes_the_file(site, builder, page):
    configure(site, plugins="[{macros: {include_dir: parts}}, roc-docs]")
    site.page(PRIVATE).page("# B\n", page, name="b.md").write("parts/rows.txt", ROWS)
    assert re.search(r"docs/b.md:\d: this page holds all the rows", stops(site, builder))
    assert not kept(site)


def test_a_copy_that_a_hook_writes_last(site):
    configure(site, "hooks: [hook.py]").page(PRIVATE)
    copying = "shutil.copy('data/study.csv', config.site_dir + '/.rows')"
    site.write("hook.py", f"import shutil\ndef on_post_build(config):\n    {copying}\n")
    assert "`site/.rows` has the same content" in stops(site, "mkdocs")
    assert not list((site.root / "site").iterdir())


def test_the_file_itself_is_never_deleted(site):
    configure(site).page(PRIVATE).write("site/old.txt", "")
    (site.root / "site/.data").symlink_to(site.root / "data")
    assert "has the same content" in site.run("mkdocs", "build").stdout
    assert (site.root / "data/study.csv").read_text() == ROWS


@BOTH_HOSTS
def test_what_is_no_leak(site, builder):
    configure(site, "exclude_docs: old.csv").write("docs/old.csv", ROWS)
    site.write("docs/other.csv", study_csv(1))
    site.write("data/public.csv", study_csv(1))
    public = block("data: data/public.csv", *STUDY[1:], "publish: true")
    passes(site.page(PRIVATE, public, '--8<-- "data/study.csv:1:1"'), builder)
    assert "other.csv" in site.output() and "old.csv" not in site.output()


def kept(site):
    """The files of the site and of Zensical's cache that have a score, even in a download."""

    def has_score(content):
        links = re.findall(rb"application/zip;base64,([\w+/=]+)", content)
        zips = [content] if content.startswith(b"PK") else map(base64.b64decode, links)
        archives = [zipfile.ZipFile(io.BytesIO(packed)) for packed in zips]
        inner = [archive.read(name) for archive in archives for name in archive.namelist()]
        return any(A_SCORE in text for text in [content, *inner])

    files = [*(site.root / "site").rglob("*"), *(site.root / ".cache").glob("*")]
    return [file.name for file in files if file.is_file() and has_score(file.read_bytes())]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("zensical", ["zensical"]),
        ("mkdocs", ["mkdocs", "--dirty"]),
        ("zensical", ["mkdocs", "--dirty"]),
    ],
)
@pytest.mark.parametrize("fault", ["", "`roc:no.such`"])
def test_rows_that_were_published_do_not_stay(site, first, second, fault):
    configure(site).page("Home").page(block(*STUDY, "publish: true"), name="old.md")
    passes(site, first)
    assert kept(site)
    (site.root / "docs/old.md").unlink()
    (stops if fault else passes)(site.page(PRIVATE, f"Text. {fault}"), *second)
    assert not kept(site)
