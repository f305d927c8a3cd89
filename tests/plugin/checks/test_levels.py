import pytest

from tests.plugin.sites import RATINGS, block

BLOCKS = block("id: a", RATINGS, "level: 0.9", "show: []") + block("id: b", RATINGS, "show: []")
INLINE = {
    "CI90": "`roc:a.auc.ci`",
    "LOW90": "`roc:a.auc.low:.2f`",
    "HIGH90": "`roc:a.auc.high:.2f`",
    "OTHER95": "`roc:b.auc.ci`",
    "ESTIMATE": "`roc:a.auc`",
}


def write(site, text):
    for name, inline in INLINE.items():
        text = text.replace(f"<{name}>", inline)
    return site.page(f"{text}\n", BLOCKS)


@pytest.mark.parametrize(
    "text",
    [
        "The AUC was <ESTIMATE> (95% CI <CI90>).",
        "(95 % confidence interval, <LOW90> to <HIGH90>)",
        "(95% confidence interval [CI]: <LOW90>–<HIGH90>)",
        "CI95 = [<LOW90>, <HIGH90>]",
        "CI<sub>95%</sub> <CI90>",
        "IC 95&nbsp;% : <CI90>",
        "**95%-CI** <CI90>",
        "95%CI <CI90>",
        "95% C.I. <CI90>",
        r"$95\%\ \text{CI}$ <CI90>",
        "The 95 per cent DeLong interval for the AUC runs from\n<LOW90> to <HIGH90>.",
        "The lower 95% confidence limit was <LOW90>.",
        "The AUC (95% CI) was <ESTIMATE> (<CI90>).",
        "It lies in <CI90> (95% CI).",
        "It is between <LOW90> and <HIGH90> with 95% confidence.",
        "The 95% CIs were <OTHER95> for one and <CI90> for the other.",
        "95% CI <OTHER95>, 95% CI <CI90>",
        "`roc:b.level:.0%` CI <CI90>",
        "The one-sided 90% lower limit is <LOW90>.",
        "| Test | AUC (95% CI) |\n|---|---|\n| CT | <ESTIMATE> (<CI90>) |",
        "Test | 95% CI\n---|---\nCT | <LOW90> to <HIGH90>",
        "| | CT |\n|---|---|\n| 95% CI | <CI90> |",
        block(RATINGS, "figure:", "  caption: 'Ratings (95% CI <CI90>)'"),
    ],
)
def test_a_label_with_another_level_fails(site, text):
    [line] = write(site, text).cli("check", status=1).output.splitlines()
    assert "labels `roc:a.auc." in line and "two-sided 90% interval" in line


@pytest.mark.parametrize(
    "text",
    [
        "The AUC was <ESTIMATE> (90% CI <CI90>; 95% CI <OTHER95>).",
        "It is <CI90>, 95% CI <OTHER95>.",
        "It is <CI90> (90% CI) or <OTHER95> (95% CI).",
        "The 95% CI is <OTHER95>, and <CI90> is narrower.",
        "They gave a 95% CI of 0.71 to 0.99, and ours is <CI90>.",
        "The 95% CI of the paper is wider than <CI90>.",
        "Others give a 95% CI. <CI90> is ours.",
        "We found <CI90>, 95% intervals being too wide.",
        "It has 95% specificity (CI <CI90>).",
        "The one-sided 95% lower confidence limit is <LOW90>.",
        "`roc:a.level:.0%` CI <CI90>",
        "`95% CI` <CI90>",
        "    95% CI <CI90>",
        "| 95% CI | 90% CI |\n|---|---|\n| <OTHER95> | <CI90> |",
        "| Test | 95% CI | Narrower |\n|---|---|---|\n| CT | <OTHER95> | <CI90> |",
        "| Test | 95% CI |\n|---|---|\n| CT | <CI90> (90% CI) |\n| MR | <CI90> (90%) |",
    ],
)
def test_a_label_that_is_right_or_belongs_elsewhere_passes(site, text):
    write(site, text).cli("check")


def test_the_message_gives_the_line_and_both_remedies(site):
    assert write(site, "# CT\n\n95% CI <CI90>").cli("check", status=1).output == (
        'docs/index.md:3: "95% CI" labels `roc:a.auc.ci`, which is from a two-sided 90% interval. '
        "Write 90%, or set `level: 0.95` in the block at docs/index.md:5.\n"
    )


def test_fix_does_not_pass_limits_that_it_put_under_the_wrong_label(site):
    site.page("The AUC (95% CI 0.843 to 0.944).\n", block("id: a", RATINGS, "level: 0.9"))
    assert '"95% CI" labels' in site.cli("check", "--fix", status=1).output
