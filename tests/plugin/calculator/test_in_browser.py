"""The calculator in real Chromium, on a copy of Pyodide that is served from this machine."""

from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import roc_engine
from roc_docs_plugin.calculator.runtime import DEFAULT_RUNTIME
from tests.browsing import PHONE
from tests.plugin.calculator.driving import LOADING, auc, compute, finish, paste, result
from tests.plugin.calculator.reading import assert_as_printed, run_copied
from tests.plugin.hosts.builders import EVERY_BUILDER
from tests.plugin.sites import study_csv

pytestmark = pytest.mark.xdist_group("calculator")

WDBC = (Path(roc_engine.__file__).parent / "tables/bundled/wdbc.csv").read_text("utf-8")
WORKBOOK = Path(__file__).parents[2] / "engine/tables/files/study.xlsx"


@EVERY_BUILDER
def test_pasted_data_give_what_the_command_line_gives_and_go_nowhere(visit, built, site, builder):
    text, url = WDBC.replace(",", "\t").replace("mean_radius", "ourmarker"), built(builder)
    with visit("", url) as page:
        page.wait_for_load_state("networkidle")
        page.click("article a:text('Onward')")
        expect(page.locator("[name=compute]")).to_be_visible()
        assert "0.893" in result(page) and "<em>own</em>" in result(page)
        paste(page, text)
        assert page.input_value("[name=text]") == text
        assert not [r for r in page.sent if "/python/" in r.url or r.url.endswith(".zip")]

        compute(page)
        page.select_option("[name=outcome]", "diagnosis")
        page.check("[name=positive] [value=malignant]")
        for score in ("ourmarker", "mean_texture"):
            page.check(f".roc-scores [value={score}]")
        page.fill("[name=cutoffs]", "youden, 15")
        page.fill("[name=prevalence]", "10%")
        loaded = len(page.sent)
        assert "Done" in compute(page)

        assert auc(page) == "0.938"  # pROC gives 0.937517
        site.write("data/pasted.txt", text)
        assert_as_printed(result(page), run_copied(site, result(page)))
        assert len(page.sent) == loaded
        for request in page.sent:
            assert request.url.removeprefix("blob:").startswith((url.split(builder)[0], "data:"))
            assert request.method == "GET" and "?" not in request.url
            assert "ourmarker" not in f"{request.url} {request.headers}"
        assert "ourmarker" not in str(page.context.storage_state())
        expect(page.locator("roc-explorer .roc-cursor")).to_have_count(4)


def test_lists_counts_files_and_downloads(visit):
    with visit() as page:
        page.check("[value=lists]")
        paste(page, "2.5\n4.5\n5.5", "cases")
        page.fill("[name=controls]", "1.5, 3.5")
        compute(page)
        assert auc(page) == "0.833"
        page.select_option("[name=direction]", "lower")
        expect(page.locator(".roc-outdated")).to_be_visible()
        compute(page)
        assert auc(page) == "0.167" and not page.locator(".roc-outdated").count()

        page.check("[value=counts]")
        page.select_option("[name=direction]", "higher")
        page.fill("[name=ratings]", "1 2 3")
        page.fill("[name=control_counts]", "150000 40000 10000")
        page.fill("[name=case_counts]", "1000 2000 7000")
        compute(page)
        assert auc(page) == "0.890"
        for kind, content in (("CSV", "0.89"), ("SVG", "<svg")):
            with page.expect_download() as saving:
                page.locator(f".roc-downloads a:text('{kind}')").first.click()
            assert saving.value.suggested_filename.endswith(kind.lower())
            assert content in saving.value.path().read_text("utf-8")
        page.click("[name=copy]")
        assert "cases: [1000, 2000, 7000]" in page.evaluate("navigator.clipboard.readText()")

        # In Windows-1252, as Excel saves it.
        content = "état;dose\n0;1,5\n1;2,5\n0;3,5\n1;4,5\n1;5,5\n".encode("cp1252")
        dropped = page.evaluate_handle(
            """bytes => {
              const transfer = new DataTransfer();
              transfer.items.add(new File([new Uint8Array(bytes)], "own.csv"));
              return transfer;
            }""",
            list(content),
        )
        page.dispatch_event("roc-calculator form", "drop", {"dataTransfer": dropped})
        compute(page)
        assert auc(page) == "0.833" and "état" in result(page)

        page.dispatch_event("roc-calculator form", "drop", {"dataTransfer": dropped})
        expect(page.locator(".roc-outdated")).to_be_visible()

        for kind in (".xlsx", ".xls", ".ods"):
            page.set_input_files("[name=file]", WORKBOOK.with_suffix(kind))
            compute(page)
            page.select_option("[name=sheet]", "data")
            compute(page)
            page.select_option("[name=outcome]", "y")
            page.check("[name=positive] [value=ill]")
            page.check(".roc-scores [value=x]")
            assert "Done" in compute(page) and auc(page) == "1.000"


def test_a_private_example_takes_a_readers_rows(visit):
    with visit("try/private/") as page:
        assert page.input_value("[name=text]") == ""
        expect(page.locator("[name=positive] [value=ill]")).to_be_checked()
        paste(page, study_csv(1) + "P1,ill,clotted,1,north,C1\n")
        assert "line 82, marker has clotted, which is not a number" in compute(page)
        page.click("summary:text('More settings')")
        page.fill("[name=more]", "missing_codes: clotted")
        assert "Done" in compute(page)
        page.select_option("[name=group]", "site")
        expect(page.locator(".roc-outdated")).to_be_visible()
        assert "Done" in compute(page) and "unpaired" in result(page)
        page.select_option("[name=group]", "")
        assert "Done" in compute(page)


@pytest.mark.parametrize(
    "missing", ["pyodide.mjs", "*.wasm", "python_stdlib.zip", "*-lock.json", "numpy-*"]
)
def test_a_runtime_that_does_not_load_keeps_the_data_and_can_be_tried_again(visit, missing):
    with visit() as page:
        page.context.route(f"**/python/{missing}", lambda route: route.fulfill(status=404))
        page.fill("[name=text]", "y,x\n0,1\n1,2\n0,3\n1,4")
        assert "Python could not be loaded from http://127.0.0.1" in compute(page)
        assert page.input_value("[name=text]").endswith("1,4")
        page.errors.clear()  # Pyodide's own complaints
        if missing == "numpy-*":
            page.context.unroute(f"**/python/{missing}")
            page.click("button:text('Try again')")
            assert "Done" in finish(page) and auc(page) == "0.750"


def test_the_default_runtime_is_asked_only_for_its_files(visit, built, runtime):
    def serve(route):
        file = runtime / route.request.url.removeprefix(DEFAULT_RUNTIME)
        route.fulfill(path=file, headers={"Access-Control-Allow-Origin": "*"})

    with visit(url=built("mkdocs", "{}")) as page:
        page.context.route(f"{DEFAULT_RUNTIME}*", serve)
        assert "Done" in compute(page) and auc(page) == "0.893"
        assert any(request.url.startswith(DEFAULT_RUNTIME) for request in page.sent)


def test_a_long_run_can_be_cancelled_and_too_much_is_refused_at_once(visit):
    with visit() as page:
        huge = {"name": "a.csv", "mimeType": "text/csv", "buffer": b"1,2\n" * 1_250_001}
        page.set_input_files("[name=file]", huge)
        assert "past the calculator's limit of 5 MB" in finish(page)
        assert not [request for request in page.sent if "/python/" in request.url]
        page.check("[value=lists]")
        for name in ("cases", "controls"):
            page.fill(f"[name={name}]", " ".join(map(str, range(20_000))))
        page.click("summary:text('More settings')")
        page.fill("[name=more]", "band: true\nresamples: 100000")
        page.click("[name=compute]")
        expect(page.locator("form [role=status]")).to_have_text("Computing…", timeout=LOADING)
        expect(page.locator("roc-calculator progress")).to_be_visible()
        page.click("[name=cancel]")
        assert "Cancelled" in finish(page)
        page.fill("[name=more]", "")
        assert "Done" in compute(page) and auc(page) == "0.500"


def test_the_keyboard_alone_will_do_on_a_phone_in_the_dark(visit):
    with visit(color_scheme="dark", **PHONE) as page:
        assert page.get_attribute("body", "data-md-color-scheme") == "slate"

        def tab_to(selector):
            for _ in range(40):
                page.keyboard.press("Tab")
                if page.locator(f"{selector}:focus").count():
                    return
            pytest.fail(f"Tab never reaches {selector}")

        tab_to("[name=text]")
        page.keyboard.press("Control+A")
        page.keyboard.type("status,a_marker_with_a_very_long_name\nwell,1\nill,2\nwell,3\nill,4")
        tab_to("[name=compute]")
        page.keyboard.press("Enter")
        assert "Choose the value that means a case" in finish(page)
        tab_to("[name=positive] [value=ill]")
        page.keyboard.press("Space")
        tab_to("[name=cutoffs]")
        page.keyboard.press("Enter")
        assert "Done" in finish(page) and auc(page) == "0.750"
        expect(page.locator("[data-part=result]")).to_be_focused()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        found = Axe().run(page, context="roc-calculator")
        assert found.violations_count == 0, found.generate_report()
