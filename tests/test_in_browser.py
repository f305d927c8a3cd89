"""Our own site, and the explorer, in real Chromium."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browsing import served, visitor
from tests.plugin.sites import RATINGS, Folder, block

PROJECT = Path(__file__).parents[1]
GUIDES = ["", *(f"guides/{page.stem}/" for page in sorted((PROJECT / "docs/guides").glob("*.md")))]

pytestmark = pytest.mark.xdist_group("browser")


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return tmp_path_factory.mktemp("browser")


@pytest.fixture(scope="module")
def address(root):
    site = Folder(root)
    for folder in ("docs", "data"):
        shutil.copytree(PROJECT / folder, site.root / folder)
    shutil.copy(PROJECT / "mkdocs.yml", site.root)
    site.edit("mkdocs.yml", "features: [", "features: [navigation.instant, ")
    site.page("[Onward](explorer.md)", name="start.md")
    site.page(block(RATINGS, "show: [summary]"), name="table.md")
    site.page(
        block(RATINGS, "show: [explorer, curve]", "figure: {downloads: [png]}"), name="explorer.md"
    )
    with served(site.root / "site") as url:
        site.edit("mkdocs.yml", "site_name:", f"site_url: {url}\nsite_name:")
        built = site.run("mkdocs", "build")
        assert built.returncode == 0, built.stdout
        yield url


@pytest.fixture(scope="module")
def visit(address, program):
    with visitor(address, program) as opened:
        yield opened


@pytest.mark.usefixtures("address")
def test_every_script_passes_as_downloaded(root, tmp_path, r_with_proc):
    archives = list((root / "site").rglob("*reproduce.zip"))
    assert len(archives) >= len(GUIDES)
    for archive in archives:
        shutil.unpack_archive(archive, folder := tmp_path / archive.stem)
        # R goes first, so that it has nothing that Python wrote.
        for command in ([r_with_proc, "reproduce.R"], [sys.executable, "-E", "reproduce.py"]):
            ended = subprocess.run(command, cwd=folder, input="", capture_output=True, text=True)
            assert ended.returncode == 0, (archive.name, ended.stdout[-2000:], ended.stderr)
            assert not re.search(r"(?m)^NULL", ended.stdout), archive.name


def shown(page):
    return page.locator("[data-field]").all_text_contents()


def test_the_explorer_follows_keys_and_pointer_after_instant_navigation(visit):
    with visit("start/") as page:
        page.wait_for_load_state("networkidle")
        page.evaluate("window.sameDocument = true")
        page.get_by_role("link", name="Onward").click()
        expect(page.locator("circle.roc-cursor")).to_be_visible()
        assert page.evaluate("window.sameDocument")
        assert shown(page) == ["≥\xa04", "86.3%", "77.6%", "44", "13", "7", "45"]
        before = page.locator("circle.roc-cursor").bounding_box()
        page.get_by_role("slider").press("ArrowRight")
        assert shown(page) == ["≥\xa05", "64.7%", "96.6%", "33", "2", "18", "56"]
        after = page.locator("circle.roc-cursor").bounding_box()
        assert after["x"] < before["x"] and after["y"] > before["y"]
        page.mouse.click(before["x"] + 8, before["y"] + 4)
        assert shown(page)[0] == "≥\xa04"
        histograms = page.locator("roc-explorer svg").nth(1).bounding_box()
        page.mouse.click(histograms["x"] + 5, histograms["y"] + 40)
        assert shown(page)[:3] == ["≥\xa01", "100.0%", "0.0%"]


def test_without_javascript_a_figure_stands(visit):
    with visit("explorer/", java_script_enabled=False) as page:
        expect(page.locator("roc-explorer svg").first).to_be_visible()
        expect(page.locator("roc-explorer [type=range]")).to_be_hidden()
        assert shown(page)[1] == "86.3%"


def test_scripts_and_downloads(visit):
    with visit("explorer/") as page:
        page.get_by_text("Reproduce this").click()
        expect(page.locator(".roc-r")).to_be_hidden()
        page.get_by_label("R", exact=True).check()
        expect(page.locator(".roc-r")).to_be_visible()
        expect(page.locator(".roc-python")).to_be_hidden()
        for name, start in (
            ("explorer-reproduce.zip", b"PK"),
            ("explorer-roc-curve.png", b"\x89PNG"),
        ):
            with page.expect_download() as download:
                page.locator(f'a[download="{name}"]').click()
            assert download.value.path().read_bytes().startswith(start)


def test_a_table_that_is_in_its_link_is_saved_as_a_file(visit):
    with visit("table/") as page:
        with page.expect_download() as download:
            page.locator('a[href^="data:"][download="table-summary.csv"]').click()
        assert download.value.suggested_filename == "table-summary.csv"
        saved = download.value.path().read_bytes()
        assert saved.startswith(b"\xef\xbb\xbf") and b",0.89317106" in saved


def test_figures_follow_the_theme_but_print_dark_on_white(visit):
    def colours(page):
        selectors = ("path.roc-series-1", "stroke"), ("text", "fill")
        style = "(element, name) => getComputedStyle(element)[name]"
        return [
            page.locator(f".roc-chart {tag}").first.evaluate(style, name) for tag, name in selectors
        ]

    with visit("explorer/", color_scheme="light") as page:
        light = colours(page)
        page.get_by_title("Switch to dark mode").click()
        expect(page.locator("body")).to_have_attribute("data-md-color-scheme", "slate")
        assert all(a != b for a, b in zip(light, colours(page), strict=True))
        page.emulate_media(media="print")
        assert colours(page) == [light[0], "rgb(28, 28, 28)"]


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize("guide", GUIDES)
def test_guides_fit_a_phone_and_are_accessible(visit, guide, scheme):
    with visit(guide, viewport={"width": 375, "height": 700}, color_scheme=scheme) as page:
        page.locator(".roc-reproduce").first.evaluate("details => details.open = true")
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
        # A block's wide table shows that it scrolls. One written by hand does not, so it must fit.
        own = page.locator("table:not(.roc-grid):has(.roc-value)")
        assert own.evaluate_all("all => all.every(t => t.getBoundingClientRect().right <= 375)")
        violations = Axe().run(page, context=".roc-block, .roc-value").response["violations"]
        serious = [found for found in violations if found["impact"] in ("serious", "critical")]
        assert [(found["id"], found["nodes"][0]["html"][:150]) for found in serious] == []


SEARCHES = {
    "competing risks": "follow-up",
    "censoring": "follow-up",
    "survival": "follow-up",
    "MRMC": "readers",
    "added value": "added-value",
    "meta-analysis": "meta-analysis",
    "predictive value": "predictive-values",
    "prevalence": "predictive-values",
    "verification bias": "biases",
    "external validation": "validating-a-model",
    "sample size": "planning",
    "cutoff": "cutoffs",
    "DeLong": "comparing",
    "decision curve": "beyond-auc",
}


def test_a_search_in_the_fields_words_finds_its_guide_first(visit):
    first = {}
    with visit("") as page:
        box, links = page.locator(".md-search__input"), page.locator("a.md-search-result__link")
        box.click()
        for words in SEARCHES:
            box.fill("")
            box.press_sequentially(words)
            # Each link carries the query that found it.
            query = re.sub("[ -]", "[-+]", words)
            expect(links.first).to_have_attribute("href", re.compile(rf"h={query}(#|$)", re.I))
            first[words] = links.first.get_attribute("href").partition("/?")[0].rpartition("/")[2]
            assert not page.locator("a.md-search-result__link[href*='/validation/']").count()
    assert first == SEARCHES
