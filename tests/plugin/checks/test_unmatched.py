import pytest

from tests.plugin.sites import RATINGS, block

CT = block("id: ct", RATINGS, "show: []")


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("The AUC was 0.983.", "0.983"),
        ("The **AUC** of the ratings is **0.98**.", "0.98"),
        ("It did well (AUC = 0.983, 95% CI `roc:ct.auc.ci`).", "0.983"),
        ("The area under the ROC curve (AUC) was\n98.3%.", "98.3%"),
        ("CT had an AUC of 0.80.", "0.80"),
        ("The AUC was 0.863.", "0.863"),  # the sensitivity's digits
        ("| Test | AUC |\n|---|---|\n| CT | 0.983 |", "0.983"),
    ],
)
def test_a_slip_is_listed_without_failing(site, text, number):
    site.page(f"{text}\n", CT)
    assert f"the typed number {number} is called the AUC" in site.cli("check").output
    report = site.cli("check", "--markdown").stdout.replace("\\", "")
    assert f"{number} is called the AUC" in report.partition("### Worth a look")[2]


@pytest.mark.parametrize(
    "text",
    [
        "Smith et al. found an AUC of 0.983.",
        "| Study | AUC |\n|---|---|\n| Smith (2004) | 0.983 |",
        "The AUC was 0.983<!-- typed -->.",
        "If the AUC were 0.983, we could stop. Suppose that the AUC is 0.75.",
        "We planned for an AUC of 0.85.",
        "An AUC of 0.75 means that three pairs in four are in order.",
        "We call an AUC above 0.95 excellent.",
        "The difference in AUC was 0.052.",
        "The AUC was good, and kappa was 0.71.",
        "The AUC was 0.9.",
    ],
)
def test_other_numbers_are_not_listed(site, text):
    assert "called the AUC" not in site.page(f"{text}\n", CT).cli("check").output


def test_a_number_that_was_locked_is_reported_once(site):
    site.page("The AUC is 0.893.\n", CT).cli("lock")
    site.edit("docs/index.md", RATINGS, "dataset: wdbc\nscore: mean_radius")
    assert site.cli("check", status=1).output.count("the typed number") == 1
