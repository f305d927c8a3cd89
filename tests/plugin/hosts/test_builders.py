"""The site that `init` writes, under each real builder."""

import re
from urllib.request import urlopen

import pytest

from tests.plugin.sites import RATINGS, STUDY, block, words

ROWS = "status,marker\nwell,1\nwell,3\nill,2\nill,4\n"


@pytest.fixture
def site(site):
    (site.root / "mkdocs.yml").unlink()
    site.cli("init", ".")
    site.write("data/study.csv", ROWS)
    site.write("parts/ct.md", block("id: ct", RATINGS, "cutoffs: {x: 4}"))
    site.page(
        "# A\n",
        block("id: a", *STUDY, "show: [summary, explorer]"),
        '--8<-- "parts/ct.md"',
        name="guides/a.md",
    )
    front = "---\ntitle: Area `roc:guides/a.md#a.auc:.2f`\n---"
    site.page(front, "`roc:guides/a.md#a.auc` `roc:guides/a.md#ct.at.x.tp`", name="b.md")
    site.cli("lock")
    return site


def build(site, builder, *options, **variables):
    ended = site.run(builder, "build", *options, **variables)
    assert ended.returncode == 0, ended.stdout
    return [value.text for value in site.html("b/index.html").select(".roc-value")]


def blocks(site):
    """What each block says, and the bytes of the page's downloads."""
    page, downloads = site.html("guides/a/index.html"), set()
    for link in page.select("a[download]"):
        address = link["href"]
        downloads.add(
            urlopen(address).read()
            if address.startswith("data:")
            else (site.root / "site/guides/a" / address).resolve().read_bytes()
        )
    return downloads, [
        (words(shown), [svg.decode_contents() for svg in shown.select("svg")])
        for shown in page.select(".roc-block")
    ]


@pytest.mark.parametrize("builder", ["properdocs", "zensical"])
def test_the_same_pages_give_the_same_blocks(site, builder):
    assert build(site, "mkdocs", "--strict") == ["0.7500", "44"]
    expected = blocks(site)
    assert build(site, builder, "--strict") == ["0.7500", "44"]
    assert blocks(site) == expected
    page = site.html("b/index.html")
    assert page.title.text.startswith("Area 0.75")
    assert page.select_one("a.roc-value")["href"] == "../guides/a/#roc-a"
    assert ".roc-block" in str(page.select("style")) or page.select("link[href$='roc-docs.css']")
    assert "0.893171" in words(site.html("validation/index.html"))


def test_zensical_never_keeps_an_old_number(site):
    (site.root / "roc.lock").unlink()
    assert build(site, "zensical") == ["0.7500", "44"]
    site.edit("parts/ct.md", "x: 4", "x: 5")
    assert build(site, "zensical") == ["0.7500", "33"]
    site.edit("data/study.csv", "ill,2", "ill,5")
    assert build(site, "zensical") == ["1.0000", "33"]
    site.edit("docs/guides/a.md", "id: a", "id: a\ndirection: lower")
    assert build(site, "zensical") == ["0.0000", "33"]


def test_zensical_sees_a_new_engine(site, release):
    build(site, "zensical")
    ended = site.run("zensical", "build", **release())
    assert ended.returncode and "the engine changed" in ended.stdout


@pytest.mark.parametrize(
    ("builder", "old", "new", "message"),
    [
        (
            "zensical",
            "!!python/name:roc_docs_plugin.extension.build",
            "fixed",
            "would keep old numbers",
        ),
        ("mkdocs", "plugins:\n", "plugins: []\nextra:\n unused:\n", "needs its plugin"),
    ],
)
def test_a_configuration_that_could_go_stale_is_an_error(site, builder, old, new, message):
    site.edit("mkdocs.yml", old, new)
    ended = site.run(builder, "build")
    assert ended.returncode and message in ended.stdout and "Traceback" not in ended.stdout


def test_zensical_reports_every_error_with_its_line(site):
    site.page("`roc:guides/a.md#a.acu`\n\n`roc:x.y`", name="b.md")
    ended = site.run("zensical", "build")
    assert ended.returncode and "Traceback" not in ended.stdout
    assert set(re.findall(r"docs/b\.md:\d", ended.stdout)) == {"docs/b.md:1", "docs/b.md:3"}


def test_zensical_leaves_no_refused_data_file_in_the_site(site):
    site.write("docs/private.csv", ROWS)
    site.page(block("data: docs/private.csv", *STUDY[1:]), name="b.md")
    assert (
        "Move it out" in site.run("zensical", "build").stdout and "private.csv" not in site.output()
    )


@pytest.mark.parametrize("builder", ["mkdocs", "zensical"])
def test_enabled_false_turns_the_extension_off_too(site, builder):
    site.edit("mkdocs.yml", "formulas: mathml", "enabled: false")
    assert build(site, builder) == [] and site.html("b/index.html").select("p > code")
