"""Figures, tables and scripts in Chromium: on a phone, on paper and under a strict policy."""

import re
import subprocess

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from roc_docs_plugin.render.figures.drawing import draw
from tests.browsing import PHONE, served, visitor
from tests.plugin.render import examples
from tests.plugin.sites import RATINGS, Folder, block, study_csv, words

pytestmark = pytest.mark.xdist_group("browser")

LONG_NAME = "serum_concentration_at_the_first_visit_after_enrolment_in_ng_per_ml"
STYLE = "(element, name) => getComputedStyle(element)[name]"
FILLER = "A line of prose.\n\n"


@pytest.fixture(scope="module")
def visit(tmp_path_factory, program):
    site = Folder(tmp_path_factory.mktemp("outputs"))
    schemes = [("light", "default"), ("dark", "slate")]
    palette = [{"media": f"(prefers-color-scheme: {m})", "scheme": name} for m, name in schemes]
    theme = {"name": "material", "font": False, "features": ["content.code.copy"]}
    site.configure(theme=theme | {"palette": palette})
    site.page(block("id: ct", RATINGS, "show: [curve]", "figure: {shade: true}"))
    site.page(block(RATINGS, "show: [explorer]"), FILLER * 30, name="explorer.md")
    site.write("data/sampled.csv", "ill,x,w\n1,2,1\n1,1,4\n0,2,1\n0,1,9\n")
    sampled = ["data: data/sampled.csv", "publish: true", "outcome: ill", "score: x"]
    site.page(block(*sampled, "sampling_weight: w", "show: [explorer]"), name="sampled.md")
    tables = [block(RATINGS, "show: [summary, cutoffs]") + FILLER * n for n in range(1, 8)]
    site.page(*tables, name="tables.md")
    site.write("data/study.csv", study_csv().replace("marker", LONG_NAME))
    study = ["data: data/study.csv", "outcome: status", "positive: ill"]
    site.page(
        block(*study, f"score: [{LONG_NAME}, other]", "show: [summary, comparison]"),
        block(RATINGS, "show: [rates]"),
        name="wide.md",
    )
    figures = [*examples.all_figures(), replace(examples.readers(), title="W" * 90)]
    drawn = "".join(f'<figure class="roc-figure">{draw(each)[0]}</figure>' for each in figures)
    site.page(f'<div class="roc-block">{drawn}</div>', name="figures.md")
    assert site.build() == ""
    with served(site.root / "site") as address, visitor(address, program) as opened:
        yield opened


@pytest.mark.parametrize(
    ("scheme", "media", "curve"),
    [
        ("light", "screen", "rgb(0, 114, 178)"),
        ("dark", "screen", "rgb(92, 179, 240)"),
        ("dark", "print", "rgb(0, 114, 178)"),
    ],
)
def test_figures_keep_their_colours_where_inline_styles_are_forbidden(visit, scheme, media, curve):
    with visit("?csp", color_scheme=scheme) as page:
        page.emulate_media(media=media)
        line = page.locator('.roc-series-1[stroke-width="2.2"]').first
        assert [line.evaluate(STYLE, name) for name in ("stroke", "fill")] == [curve, "none"]
        text = page.locator(".roc-chart text").first
        assert text.evaluate(STYLE, "fill") == page.locator(".roc-block").evaluate(STYLE, "color")
        assert text.evaluate(STYLE, "fontSize") == "13.5px"


def test_the_copy_button_copies_the_script_that_is_shown(visit):
    with visit("", permissions=["clipboard-read", "clipboard-write"]) as page:
        page.get_by_text("Reproduce this").click()
        for tab, script in (("R", ".roc-r"), ("Block", ".roc-yaml"), ("Python", ".roc-python")):
            page.get_by_label(tab, exact=True).check()
            page.locator(f"{script} [data-clipboard-target]").click()
            copied = page.evaluate("navigator.clipboard.readText()")
            assert copied.strip() == page.locator(f"{script} code").text_content().strip()


def swipe(page, x, y, dx, dy):
    touch = page.context.new_cdp_session(page)
    for kind, share in [("touchStart", 0), *(("touchMove", k / 5) for k in range(1, 6))]:
        finger = {"x": x + share * dx, "y": y + share * dy}
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [finger]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


@pytest.mark.parametrize("target", ["svg", "[type=range]"])
def test_a_swipe_scrolls_past_the_explorer(visit, target):
    with visit("explorer/", **PHONE) as page:
        box = page.locator(f"roc-explorer {target}").first.bounding_box()
        swipe(page, box["x"] + 0.95 * box["width"], box["y"] + 15, 0, -100)
        page.wait_for_function("() => scrollY > 0")
        expect(page.locator("[data-field=cutoff]")).to_have_text("≥ 4")


def test_a_tap_or_a_slide_picks_a_cut_off(visit):
    with visit("explorer/", **PHONE) as page:
        page.locator("roc-explorer svg").first.tap(position={"x": 305, "y": 12})
        expect(page.locator("[data-field=cutoff]")).to_have_text("≥ 1")
        box = page.get_by_role("slider").bounding_box()
        swipe(page, box["x"] + 8, box["y"] + 15, box["width"] / 2, 0)
        expect(page.locator("[data-field=cutoff]")).to_have_text("≥ 3")


def test_the_slider_shows_keyboard_focus(visit):
    with visit("explorer/") as page:
        expect(page.get_by_role("slider")).to_have_css("outline-style", "none")
        page.get_by_label("Prevalence").press("Shift+Tab")
        expect(page.get_by_role("slider")).to_have_css("outline-style", "solid")


def test_a_phone_shows_the_slider_with_the_counts(visit):
    with visit("explorer/", **PHONE) as page:
        for part in ("[type=range]", "table"):
            expect(page.locator(f"roc-explorer {part}")).to_be_in_viewport(ratio=1)


def test_predictive_values_at_the_readers_prevalence(visit):
    with visit("explorer/") as page:
        prevalence, shown = page.get_by_label("Prevalence"), page.locator("output")
        # Of 51 cases 44 are positive, and of 58 controls 13. So at 10% the PPV is
        # 44 × 58 / (44 × 58 + 9 × 13 × 51), and the NPV 9 × 45 × 51 / (9 × 45 × 51 + 7 × 58).
        prevalence.fill("10")
        expect(shown).to_have_text("PPV 30.0%, NPV 98.1%")
        prevalence.fill("0.001")
        expect(shown).to_have_text("PPV <0.1%, NPV >99.9%")
        page.get_by_role("slider").press("Home")
        expect(shown).to_contain_text("NPV not defined")
        prevalence.fill("120")
        expect(shown).to_contain_text("Enter 0 to 100")


def test_predictive_values_allow_for_sampling_weights(visit):
    with visit("sampled/") as page:
        # At 2 the weighted rates are 1/5 and 9/10, although each count is 1.
        page.get_by_label("Prevalence").fill("50")
        expect(page.locator("output")).to_have_text("PPV 66.7%, NPV 52.9%")


def test_a_wide_table_shows_that_it_scrolls_and_keeps_its_row_names(visit):
    with visit("wide/", **PHONE) as page:
        scroller = page.locator(".roc-scroll").last
        scroller.scroll_into_view_if_needed()
        box = scroller.bounding_box()
        edge = {"x": box["x"] + box["width"] - 3, "y": box["y"] + 2, "width": 2, "height": 2}
        paper = page.screenshot(clip=edge | {"x": 2})
        assert page.screenshot(clip=edge) != paper
        scroller.evaluate("element => element.scrollLeft = 9999")
        assert scroller.evaluate("element => element.scrollLeft") > 30
        assert page.screenshot(clip=edge) == paper
        for kept in ("tbody th", "caption span"):
            assert scroller.locator(kept).first.bounding_box()["x"] == pytest.approx(
                box["x"], abs=1
            )


def test_long_column_names_wrap(visit):
    with visit("wide/", **PHONE) as page:
        cells = page.locator(".roc-grid th", has_text=LONG_NAME).all()
        assert cells and all(cell.bounding_box()["width"] < 160 for cell in cells)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


def printed_pages(page, program):
    command = [program("pdftotext"), "-layout", "-", "-"]
    ended = subprocess.run(command, input=page.pdf(format="A4"), capture_output=True, check=True)
    return ended.stdout.decode().split("\f")


def test_only_scripts_that_the_reader_opened_are_printed(visit, program):
    with visit("tables/") as page:
        assert "Reproduce this" not in "".join(printed_pages(page, program))
        page.get_by_text("Reproduce this").nth(1).click()
        assert "".join(printed_pages(page, program)).count("Reproduce this") == 1


def test_a_small_table_is_printed_with_its_caption(visit, program):
    with visit("tables/") as page:
        captions = page.locator("caption").all_text_contents()
        sheets = printed_pages(page, program)
    # Each of these tables has one row, with one of these in it.
    rows = [len(re.findall(r"higher values|\b86\.3%|\b3\.85\b", sheet)) for sheet in sheets]
    assert rows == [sum(map(sheet.count, set(captions))) for sheet in sheets]
    assert sum(rows) == len(captions) and len(sheets) > 3


def test_the_explorer_shows_its_title_caption_and_downloads(tmp_path):
    keys = "show: [explorer]", "figure: {title: The title, caption: ER+ <40}"
    figure = Folder(tmp_path).page(block(RATINGS, *keys)).built().select_one("roc-explorer figure")
    assert "The title" in figure.svg.text
    assert words(figure.figcaption).startswith("ER+ <40") and figure.select("a[download]")


@pytest.mark.parametrize("settings", [PHONE, {}], ids=["phone", "desktop"])
def test_every_kind_of_figure_fits_the_page(visit, settings):
    with visit("figures/?csp", **settings) as page:
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        # Paired forest plots name their rows once side by side, and twice when stacked.
        names = page.locator("text:visible", has_text="Lindqvist 2017")
        expect(names).to_have_count(2 if settings else 1)
        panels = page.locator(".roc-figure").nth(-2)
        a, b = (panels.locator(f"text:text-is('{own}'):visible").bounding_box() for own in "AB")
        assert b["y"] > a["y"] + 300 if settings else b["y"] == a["y"]
