"""A model or a cut-off, applied to an edited copy of the file that it came from."""

import pytest

from tests.plugin.methods.test_model_outputs import STUDY
from tests.plugin.pages.test_applied_models import BOTH, FIT, HEADER, LINES, OTHER, RISK
from tests.plugin.sites import block, words

FIRST = [line for line in LINES if line.startswith("first")]
SECOND = [line for line in LINES if line.startswith("second")]
APPLIED = block("id: applied", *OTHER, BOTH, "cutoffs: {}", "show: [summary]")


def with_copy(site, lines):
    site.write("data/study.csv", STUDY)
    site.write("data/other.csv", HEADER + "".join(lines))
    return site


@pytest.mark.parametrize(
    ("lines", "score", "is_seen"),
    [
        (FIRST[9:], "score: new", True),
        (FIRST + SECOND[:9], "score: new", True),
        # Among so many new rows, a marker with as many ties as `new` would hide the copied ones.
        (FIRST[:99] + SECOND, RISK, True),
        (SECOND, "score: new", False),
    ],
    ids=["deleted", "added", "mixed", "new"],
)
def test_both_models_are_apparent_and_the_cutoff_is_not_carried(site, lines, score, is_seen):
    chosen = block("id: own", "from: fit", "method: roc", score, "show: []")
    taken = "cutoffs: {x: roc:own.at.youden.threshold}"
    new = block("id: new", *OTHER, score, taken, "show: []")
    page = with_copy(site, lines).page(FIT, APPLIED, chosen, new, "It is `roc:new.at.x.origin`.")
    text = words(page.built())
    assert ("full (apparent)" in text, "base (apparent)" in text) == (is_seen, is_seen)
    assert f"It is {'chosen' if is_seen else 'carried'}." in text


def test_the_mark_stays_without_the_files(site):
    with_copy(site, FIRST[9:]).page(FIT, APPLIED).cli("lock")
    for name in ("other", "study"):
        (site.root / f"data/{name}.csv").unlink()
        assert "full (apparent)" in words(site.built())
        site.cli("check")


def test_one_row_less_is_recognized_without_the_models_file(site):
    with_copy(site, FIRST[1:]).page(FIT, APPLIED).cli("lock")
    (site.root / "data/study.csv").unlink()
    text = words(site.built())
    assert "full (apparent)" in text and "base (apparent)" in text
