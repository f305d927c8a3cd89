"""What a model's block prints, and what it keeps back."""

from pathlib import Path

import pytest

from roc_docs_plugin.render.views import view_of
from tests.plugin.sites import block, words

STUDY = (Path(__file__).parents[3] / "data/simulated-added-value.csv").read_text()
ROWS = ["data: data/study.csv", "outcome: disease"]
MODEL = ["method: model", *ROWS, "predictors: [age, smoking, log(usual)]", "resamples: 20"]
EVERY_OUTPUT = f"show: [{', '.join(view_of('model').outputs)}]"


@pytest.fixture
def site(site):
    site.write("data/study.csv", STUDY)
    return site


def test_the_corrected_auc_leads_and_the_test_is_the_likelihood_ratio(site):
    keys = ["added: [new]", "reference: {smoking: never}", EVERY_OUTPUT]
    content = site.page(block(*MODEL, *keys)).built()
    text = words(content)
    assert [words(th) for th in content.select("th")[:2]] == ["Model", "Corrected AUC"]
    assert text.index("The corrected AUC was") < text.index("The apparent AUC was")
    assert "likelihood-ratio test" in text and "DeLong's test" not in text
    _, corrected, _, apparent = content.select_one("tbody tr").select("th, td")
    assert " to " in words(corrected) and " to " not in words(apparent)
    assert "for smoking (current versus never)" in text and "per unit of log(usual)" in text


@pytest.mark.usefixtures("r_with_proc")
def test_both_scripts_reproduce_it(site):
    awkward = STUDY.replace("never", "+").replace("former", "<5 é").replace(",new,", ",new 1,")
    site.write("data/study.csv", awkward.replace(",60,", ",,"))
    site.page(
        block(*MODEL, "added: [new 1]", "publish: true", "where: {hospital: first}"),
        block(*MODEL, "added: [hospital, echo]", "reference: {hospital: second}"),
        block(*MODEL[:3], "predictors: [smoking]", "publish: true"),
        block(*MODEL, "added: [echo]", "publish: true", "where: {age: {min: 58, max: 59}}"),
    )
    assert "8 passed, 0 failed, 0 skipped." in site.cli("verify").output
    assert words(site.built()).count("Bartlett's correction factor") == 1


def test_it_builds_without_its_private_file(site):
    site.page(block("id: fit", *MODEL, "added: [new]", EVERY_OUTPUT)).cli("lock")
    before = words(site.built())
    assert "each segment spans at least 5 participants" in before
    (site.root / "data/study.csv").unlink()
    assert words(site.built().select_one("table")) in before


def test_a_private_file_has_no_coefficient_of_a_few_people(site):
    site.write("data/study.csv", STUDY + "first,0,50,pipe,9,9,9\nfirst,1,50,pipe,8,9,9\n")
    assert "index.md:5: a level of `smoking` has only 2" in site.page(block(*MODEL)).failure()
    assert "pipe versus" in words(site.page(block(*MODEL, "publish: exact")).built())
    site.write("data/study.csv", "disease,x\n" + "0,0\n1,0\n" * 20 + "0,1\n1,1\n")
    assert "`x` has only 2" in site.page(block(*MODEL[:3], "predictors: [x]")).failure()


def test_the_manuals_python_example_runs(monkeypatch, capsys):
    monkeypatch.chdir(root := Path(__file__).parents[3])
    page = (root / "docs/manual/models.md").read_text("utf-8")
    exec(page.partition("```python\n")[2].partition("```")[0], {})
    assert len(list(map(float, capsys.readouterr().out.split()))) == 3


def test_its_flow_speaks_of_outcomes_and_predictors(site):
    header, first, second, third, *rest = STUDY.splitlines(keepends=True)
    lacking = [first.replace(",0,", ",,"), second.replace("never", ""), third.rpartition(",")[0]]
    site.write("data/study.csv", header + "".join(lacking) + ",\n" + "".join(rest))
    fit = [
        "id: fit",
        *MODEL[:3],
        "predictors: [spline(age), smoking]",
        "added: [echo]",
        "resamples: 20",
    ]
    applied = ["method: calibration", *ROWS, "score: roc:fit.risk"]
    content = site.page(*(block(*own, "show: [flow]") for own in (fit, applied))).built()
    fitted, judged = (words(figure) for figure in content.select("figure"))
    for reason in ("an outcome", "a value for age or smoking", "a value for echo"):
        assert f"Without {reason} (n = 1)" in fitted
    assert "Analysed (n = 997)" in fitted and "Without a value for a predictor (n = 2)" in judged
    assert not any(word in fitted + judged for word in ("index test", "reference standard"))
