"""Following an inline number, in real Chromium."""

import pytest
from playwright.sync_api import expect

from tests.browsing import PHONE, served, visitor
from tests.plugin.sites import CT, RATINGS, Folder, block

pytestmark = pytest.mark.xdist_group("browser")


@pytest.fixture(scope="module")
def visit(tmp_path_factory, program):
    site = Folder(tmp_path_factory.mktemp("values"))
    site.configure(theme={"name": "material", "font": False})
    hidden = block("id: h", RATINGS, "derive: {twice: 2 * auc}", "show: []")
    prose = "The area is `roc:ct.auc:.2f`, and twice that is `roc:h.twice:.1f`.\n"
    site.page("Filler.\n\n" * 60, prose, "Filler.\n\n" * 60, CT, hidden)
    assert site.run("mkdocs", "build").returncode == 0
    with served(site.root / "site") as address, visitor(address, program) as opened:
        yield opened


@pytest.mark.parametrize("how", ["mouse", "touch", "keyboard"])
def test_a_number_tells_its_name_value_and_source_in_place(visit, how):
    with visit("?csp", **(PHONE if how == "touch" else {})) as page:
        number, note = page.locator(".roc-value").first, page.locator(":popover-open")
        number.scroll_into_view_if_needed()
        assert "underline" in number.evaluate("n => getComputedStyle(n).textDecorationLine")
        place = page.evaluate("scrollY")
        {"mouse": number.click, "touch": number.tap, "keyboard": lambda: number.press("Enter")}[
            how
        ]()
        expect(note).to_contain_text("ct.auc = 0.893171061528")
        expect(note).to_contain_text("hanley1982")
        box, width = note.bounding_box(), page.viewport_size["width"]
        assert page.evaluate("scrollY") == place and 0 <= box["x"] <= width - box["width"]
        page.keyboard.press("Escape")
        expect(note).to_have_count(0)
        if how == "keyboard":
            expect(number).to_be_focused()


def test_a_derived_number_of_a_hidden_block_offers_its_scripts(visit):
    with visit("") as page:
        page.locator(".roc-value").last.click()
        note = page.locator(":popover-open")
        expect(note).to_contain_text("2 * auc")
        with page.expect_download() as download:
            note.get_by_text("Download").click()
        assert download.value.path().read_bytes().startswith(b"PK")


def test_without_javascript_a_number_leads_to_its_block(visit):
    with visit("", java_script_enabled=False) as page:
        page.locator(".roc-value").first.click()
        expect(page.locator("#roc-ct")).to_be_in_viewport()


def test_a_hidden_blocks_number_leads_to_its_settings(visit):
    with visit("") as page:
        page.locator(".roc-value").last.click()
        page.get_by_text("See its settings").click()
        expect(page.locator("#roc-h--settings code")).to_be_in_viewport()


def test_a_number_in_a_table_tells_its_name_value_and_source(visit):
    with visit("?csp") as page:
        page.locator("td").get_by_text("0.893").click()
        note = page.locator(":popover-open")
        expect(note).to_contain_text("ct.auc = 0.893171061528")
        expect(note).to_contain_text("hanley1982")
