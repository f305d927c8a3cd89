import pytest
from click.testing import CliRunner

from roc_docs_plugin.cli import main
from tests.plugin.sites import RATINGS, block, words

CT = block("id: ct", RATINGS, "show: []")

# Every number here is meant as typed, though several are values of the ratings too.
ARTICLE = """\
---
version: 0.893
---
# 0.893 notes, revised in 2019

## 3.85 Methods

Hanley and McNeil (1982), Radiology 143:29-36, doi:10.1148/radiology.143.1.7063747, and
<https://example.org/0.893> or [this](https://example.org/?auc=0.893) describe the method [51, 58].
We report 95% confidence intervals and 95% CIs, take p < 0.05 as significant, and planned for 90%
power. An AUC of 0.5 is chance, and one above 0.80 is often called good; we wanted a sensitivity
of at least 85%. Smith et al. (2004) found an AUC of 0.89 with a specificity of 78%.
Readers had 4 years' training, the mean age was 58 years, and 51% were women. Of the invited
hospitals, 86% replied. Scans took 3.85 minutes, used 0.893 mg of contrast, and cost $86.3.
See Section 3.85, Table 4 and page 109, made with version 0.893.1 on 13/07/2021 at 7:45.
Follow-up was complete in 86.3%, and the hazard ratio was 0.89 (95% CI 0.83 to 0.95).
The inter-reader kappa was 0.833, and mean haemoglobin was 21.8 g/dL.

Code is `auc = 0.893`, and this AUC is meant: 0.893<!-- typed -->.

```python
auc = 0.893
```

    auc = 0.893

<img src="x.png" width="0.893"> <!-- 0.893 -->

"""


def test_an_article_raises_no_false_alarm(site):
    site.page(
        ARTICLE,
        CT,
        block(
            "id: w", "dataset: wdbc", "score: [mean_radius, mean_area, mean_texture]", "show: []"
        ),
    )
    [line] = site.cli("check").output.splitlines()
    assert "Checked 2 blocks" in line


@pytest.mark.parametrize(
    ("typed", "fixed"),
    [
        ("It came to 0.893.", "It came to `roc:ct.auc:.3f`."),
        ("It came to **89.3%**!", "It came to **`roc:ct.auc:.1%`**!"),
        ("The AUC was 0.89, or so.", "The AUC was `roc:ct.auc:.2f`, or so."),
        ("(95% CI 0.833–0.953)", "(95% CI `roc:ct.auc.low:.3f`–`roc:ct.auc.high:.3f`)"),
        ("It had 86% sensitivity.", "It had `roc:ct.at.youden.sensitivity:.0%` sensitivity."),
        (
            "Specificity was\n77.6% here.",
            "Specificity was\n`roc:ct.at.youden.specificity:.1%` here.",
        ),
        ("We read 109 images.", "We read `roc:ct.n` images."),
        (
            "| a | PPV |\n|---|---|\n| x | 77.2% |",
            "| a | PPV |\n|---|---|\n| x | `roc:ct.at.youden.ppv:.1%` |",
        ),
    ],
)
def test_fix_rewrites_the_number_and_no_other_byte(site, typed, fixed):
    def page(text):
        return f"\ufeff# Étude  \n\n\ttab\n\n{text}\n\n{CT}end".replace("\n", "\r\n").encode()

    site.write("docs/index.md", page(typed))
    assert "the typed number" in site.cli("check", status=1).output
    site.cli("check", "--fix")
    assert (site.root / "docs/index.md").read_bytes() == page(fixed)


@pytest.mark.parametrize(
    ("blocks", "text", "advice"),
    [
        (CT + block("id: twin", RATINGS), "0.893", "`roc:ct.auc:.3f` or `roc:twin.auc:.3f`"),
        (block(RATINGS), "0.893", "an id"),
        (CT, ".893", "`roc:ct.auc:.3f`"),
    ],
)
def test_fix_leaves_what_it_cannot_be_sure_of(site, blocks, text, advice):
    site.page(f"The AUC is {text} here.\n", blocks)
    assert advice in site.cli("check", "--fix", status=1).output
    assert f"is {text} here" in (site.root / "docs/index.md").read_text()


def test_a_number_that_was_once_true_is_reported_until_it_is_mended(site):
    site.page("The AUC is 0.893.\n", CT).cli("lock")
    site.edit("docs/index.md", RATINGS, "dataset: wdbc\nscore: mean_radius")
    for command, status in (("check", 1), ("lock", 0), ("lock", 0), ("check", 1)):
        output = site.cli(command, status=status).output
        assert "docs/index.md:1: the typed number 0.893 was a locked value" in output
    site.cli("check", "--fix")
    site.cli("lock")
    assert "0.893" not in (site.root / "roc.lock").read_text()


def test_fix_changes_no_printed_digit(site):
    """13/16 is exactly 81.25%, which authors round either way. Only one way is ours."""
    test = block("id: t", "method: accuracy", "table: {tp: 13, fn: 3, fp: 1, tn: 2}", "show: []")
    sentences = ["Sensitivity was 81.2%.", "Sensitivity was 81.3%."]
    site.page("\n\n".join(sentences) + "\n", test).cli("check", "--fix", status=1)
    assert (site.root / "docs/index.md").read_text().count("`roc:t.sensitivity:.1%`") == 1
    assert [words(paragraph) for paragraph in site.built().select("p")][:2] == sentences


@pytest.mark.parametrize("minus", "-−")
def test_fix_takes_either_minus_sign(site, minus):
    derived = block("id: ct", RATINGS, "derive: {shortfall: auc - 1}", "show: []")
    site.page(f"The shortfall was {minus}0.1068.\n", derived).cli("check", "--fix")
    assert "was `roc:ct.shortfall:.4f`." in (site.root / "docs/index.md").read_text()


@pytest.mark.parametrize(
    "text",
    [
        "The specificity of the rating by this one reader was 86.3%.",
        "Of those invited, 86.3% gave consent.",
        "The correlation between the readers was 0.893.",
        "Of the 51 patients with a family history, most were young.",
        "We aimed to recruit 109 patients.",
        "The old assay has an AUC of 0.893 according to its package insert.",
        "## An AUC of 0.893",
        "An AUC of 0.893\n---",
        "The slope was 0.893.",
        "[AUC 0.893]\n\n[AUC 0.893]: https://example.org",
    ],
)
def test_fix_never_ties_another_fact_to_a_value(site, text):
    site.page(f"{text}\n", CT)
    assert CliRunner().invoke(main, ["check", "--fix"], catch_exceptions=False).exit_code < 2
    assert (site.root / "docs/index.md").read_text().startswith(text)


def test_no_end_of_an_interval_is_left_behind(site):
    site.page("The AUC was 0.89 (95% CI 0.83 to 0.95).\n", CT).cli("check", "--fix")
    assert (
        "(95% CI `roc:ct.auc.low:.2f` to `roc:ct.auc.high:.2f`)"
        in (site.root / "docs/index.md").read_text()
    )
    assert (
        "0.95 is a computed"
        in site.page("From `roc:ct.auc.low` to 0.95.\n", CT).cli("check", status=1).output
    )


def test_limits_without_their_percent_sign_are_found(site):
    site.page("| Sensitivity | 86.3% (74.3–93.2) |\n", CT)
    for options in (["--fix"], []):
        output = site.cli("check", *options, status=1).output
        assert "74.3 is a computed" in output and "93.2 is a computed" in output


def test_a_page_that_only_quotes_a_block(site):
    site.page(CT, name="a.md").page("The AUC was 0.893 (`roc:a.md#ct.auc.ci`).").cli(
        "check", "--fix"
    )
    assert "was `roc:a.md#ct.auc:.3f` (" in (site.root / "docs/index.md").read_text()


def test_every_former_value_is_remembered(site):
    text = ""
    for data, auc in (
        (RATINGS, "0.893"),
        ("dataset: wdbc\nscore: mean_radius", "0.938"),
        ("cases: [2]\ncontrols: [1]", ""),
    ):
        text += f"The AUC is {auc}.\n\n"
        site.page(text, block("id: ct", data, "show: []")).cli("lock")
    assert site.cli("check", status=1).output.count("was a locked value") == 2
