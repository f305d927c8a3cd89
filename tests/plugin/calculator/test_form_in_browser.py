"""A new user's pastes, slips and settings, in Chromium at the width of a phone."""

from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from tests.browsing import PHONE
from tests.plugin.calculator.driving import LOADING, auc, compute, finish, paste, result
from tests.plugin.calculator.reading import assert_as_printed, run_copied
from tests.plugin.calculator.test_answering import CLEAN, ROWS, workbook
from tests.plugin.sites import study_csv

pytestmark = pytest.mark.xdist_group("calculator")

MESSAGE = "form [role=alert]"


@pytest.fixture(scope="module")
def loaded(visit):
    """One page for most tests, as starting Python takes seconds."""
    with visit(**PHONE) as page:
        page.click("summary:text('More settings')")
        yield page


@pytest.fixture
def page(loaded):
    for name in ("cutoffs", "prevalence", "more"):
        loaded.fill(f"[name={name}]", "youden" * (name == "cutoffs"))
    return loaded


def give_lists(page, cases, controls="1\n2\n3"):
    page.check("[value=lists]")
    page.select_option("[name=direction]", "higher")
    page.fill("[name=cases]", cases)
    page.fill("[name=controls]", controls)


def give_table(page, text, *scores):
    page.check("[value=table]")
    page.click("[name=clear]")
    page.fill("[name=text]", text)
    compute(page)
    page.select_option("[name=outcome]", "status")
    page.select_option("[name=group]", "")
    page.check("[name=positive] [value=ill]")
    for box in page.locator(".roc-scores input").all():
        box.set_checked(box.get_attribute("value") in scores)


def direction_of(page, score):
    return page.get_by_label(f"Direction of {score}")


def assert_told_at(page, control):
    """The message and its control are on the screen together."""
    expect(page.locator(MESSAGE)).to_be_in_viewport(ratio=1)
    expect(page.locator(MESSAGE)).to_be_focused()
    expect(page.locator(f"form [name={control}]")).to_be_in_viewport()


def test_three_scores_groups_exact_intervals_and_smoothing(page, site):
    lines = study_csv().splitlines()
    text = "".join(f"{line},{at * 7 % 31 if at else 'third'}\n" for at, line in enumerate(lines))
    site.write("data/pasted.txt", text)
    give_table(page, text, "marker", "other", "third")
    assert "Done" in compute(page) and "AUCs are equal" in result(page)
    assert_as_printed(result(page), run_copied(site, result(page)))
    give_table(page, text, "marker")
    page.select_option("[name=group]", "site")
    page.fill("[name=more]", "proportions: exact\nsmooth: maximum-likelihood")
    assert "Done" in compute(page) and "unpaired" in result(page)
    assert_as_printed(result(page), run_copied(site, result(page)))


def test_thousands_and_decimal_commas_are_read_as_in_a_table(page):
    give_lists(page, "1 200\n950\n2 400\n1 750\n880", "300\n450\n1 020\n610\n520")
    assert "Done" in compute(page) and auc(page) == "0.920"
    assert "5 cases and 5 controls" in page.inner_text("[data-part=result]")
    give_lists(page, "2,5\n1,204\n3,5", "1,5\n0,5")
    assert "Done" in compute(page) and auc(page) == "0.833"


@pytest.mark.parametrize(
    ("cases", "said"),
    [
        ("12, 15, 18,20, 22", "18,20 may be one number or two"),
        ("1\t12.5\n2\t15.1\n3\t18.0", "line 1 has more than one value"),
        ("3\n999\n4\n999\n5\n999", "looks like a code for missing"),
    ],
)
def test_a_doubtful_list_is_refused_at_its_box(page, cases, said):
    give_lists(page, cases)
    assert said in compute(page)
    assert_told_at(page, "cases")


def test_a_direction_is_remembered_and_a_wrong_one_is_told_first(page):
    give_table(page, study_csv(), "marker", "other")
    direction_of(page, "marker").select_option("lower")
    page.uncheck(".roc-scores [value=marker]")
    compute(page)
    page.check(".roc-scores [value=marker]")
    expect(direction_of(page, "marker")).to_have_value("lower")
    compute(page)
    expect(page.locator(".roc-warnings p", has_text="below 0.5")).to_be_in_viewport()
    assert result(page).index("below 0.5") < result(page).index("<table")
    direction_of(page, "marker").select_option("higher")


def test_messages_speak_of_the_form_and_stand_by_their_control(page):
    give_table(page, CLEAN + "unsure,3\n", "marker")
    said = compute(page)
    assert "ticked neither as a case nor as a control" in said and "positive" not in said
    assert_told_at(page, "negative")
    page.check("[value=counts]")
    page.fill("[name=ratings]", "1, 2, 3")
    page.fill("[name=case_counts]", "1, 2")
    assert "“Cases with each” needs as many counts" in compute(page)
    assert_told_at(page, "case_counts")
    give_lists(page, "3\n5\n6")
    page.fill("[name=cutoffs]", "<=5")
    assert "higher in cases" in compute(page)
    assert_told_at(page, "cutoffs")
    page.fill("[name=cutoffs]", ">=5")
    assert compute(page).strip() == "Done."
    expect(page.locator("[data-field=cutoff]")).to_have_text("≥ 5")


def test_a_workbook_opens_on_its_data_and_shows_every_column(page):
    names = [f"marker_{number}" for number in range(12)]
    table = [["status", *names], *([status, *[score] * 12] for status, score in ROWS)]
    content = workbook(notes=[["Read me"], ["Version", 2]], data=table)
    page.set_input_files("[name=file]", {"name": "a.xlsx", "mimeType": "", "buffer": content})
    assert "Choose" in compute(page)
    expect(page.locator("[name=sheet]")).to_have_value("data")
    assert page.locator(".roc-scores span").all_inner_texts()[-12:] == names
    assert page.locator(".roc-scores").evaluate("list => list.scrollHeight == list.clientHeight")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_cases_come_before_controls(page):
    give_lists(page, "3\n5\n6")
    compute(page)
    names = page.locator("form textarea").evaluate_all("boxes => boxes.map((box) => box.name)")
    assert [name for name in names if name.startswith("c")] == [
        *("cases", "controls"),
        *("case_counts", "control_counts"),
    ]
    headings = [words for words in page.locator("thead").all_inner_texts() if "Controls" in words]
    assert headings and all(words.index("Cases") < words.index("Controls") for words in headings)


def test_the_explorer_shows_focus_has_the_prevalence_and_saves_its_mark(page):
    def saved(number):
        with page.expect_download() as saving:
            page.locator("roc-explorer a:text('SVG')").nth(number).click()
        picture = ElementTree.parse(saving.value.path()).getroot()
        return picture, " ".join(" ".join(picture.itertext()).split())

    give_lists(page, "3\n5\n6\n8", "1\n2\n4\n7")
    page.fill("[name=cutoffs]", "5")
    page.fill("[name=prevalence]", "7%")
    compute(page)
    expect(page.locator("roc-explorer [type=number]")).to_have_value("7")
    # Both rates are 3/4, so the PPV is 21 / (21 + 93).
    expect(page.locator("roc-explorer output")).to_contain_text("PPV 18.4%")
    for number in (0, 1):
        assert "≥ 5: sensitivity 75.0%, specificity 75.0%" in saved(number)[1]

    slider = page.get_by_role("slider")
    slider.press("ArrowRight")
    expect(slider).to_have_css("outline-style", "solid")
    for number, place in enumerate(("cx", "x1")):
        picture, text = saved(number)
        assert "≥ 6 Sensitivity 50.0%, specificity 75.0%" in text
        shown = page.locator(".roc-cursor").nth(number).get_attribute(place)
        assert picture.find("*[@class='roc-cursor']").get(place) == shown


def test_a_stray_key_does_not_leave_the_page(page):
    give_lists(page, "3\n5\n6")
    compute(page)
    sent = len(page.sent)
    for _ in ("on the results", "on the page"):
        page.keyboard.type("np.,")
        page.click("h1", position={"x": 5, "y": 5})
    page.wait_for_timeout(300)
    assert page.url.endswith("try/it/") and len(page.sent) == sent and auc(page)


def test_the_form_survives_back_and_a_reload_but_stays_in_its_tab(visit):
    def assert_kept():
        expect(page.locator("[name=text]")).to_have_value(study_csv())
        expect(page.locator("[name=cases]")).to_have_value("1 200")
        expect(page.locator("[name=cutoffs]")).to_have_value(">=5")
        expect(page.locator(".roc-scores [value=marker]")).to_be_checked()
        expect(direction_of(page, "marker")).to_have_value("lower")
        expect(page.locator("[name=positive] [value=ill]")).to_be_checked()
        expect(page.locator(".roc-outdated")).to_be_visible()

    with visit("try/private/") as page:
        page.wait_for_load_state("networkidle")
        give_lists(page, "1 200")
        page.check("[value=table]")
        direction_of(page, "marker").select_option("lower")
        page.fill("[name=text]", study_csv())
        page.fill("[name=cutoffs]", ">=5")
        page.locator("a.md-nav__link:has-text('Try it')").last.click()
        expect(page.locator("h1")).to_have_text("Try it")
        expect(page.locator("[name=cases]")).to_have_value("")  # another page's own example
        page.go_back()
        assert_kept()
        page.reload()
        assert_kept()
        other = page.context.new_page()
        other.goto(page.url)
        expect(other.locator("[name=compute]")).to_be_visible()
        assert other.input_value("[name=text]") == ""
        assert "P7000" not in str(page.context.storage_state())

        file = {"name": "own.csv", "mimeType": "text/csv", "buffer": CLEAN.encode()}
        page.set_input_files("[name=file]", file)
        page.reload()
        assert "Choose own.csv again" in finish(page) and page.input_value("[name=text]") == ""


def test_a_stalled_download_says_so_and_typing_meanwhile_hides_nothing(visit):
    with visit(**PHONE) as page:
        held = []
        page.clock.install()
        page.context.route("**/python/*.wasm", lambda route: held.append(route))
        page.check("[value=table]")
        paste(page, CLEAN)
        page.click("[name=compute]")
        status = page.locator("form [role=status]")
        expect(status).to_have_text("Downloading Python…", timeout=LOADING)
        page.clock.fast_forward(16_000)
        expect(status).to_contain_text("stalled")
        page.fill("[name=text]", CLEAN + "well,1\n")
        page.fill("[name=prevalence]", "10%")
        while not held:
            page.wait_for_timeout(50)
        held[0].continue_()
        said = finish(page)
        assert "Choose the value that means a case" in said and "stalled" not in said
        expect(page.locator("[name=positive] [value=ill]")).to_be_visible()
        expect(page.locator("[name=prevalence]")).to_be_focused()
        expect(page.locator("[name=prevalence]")).to_have_value("10%")
