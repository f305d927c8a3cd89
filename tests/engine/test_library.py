"""What a Python user meets: arrays by position, frames, plots, printing and help."""

import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from matplotlib.figure import Figure
from sklearn import metrics

import roc_engine as engine
from roc_engine import roc

RANDOM = np.random.default_rng(1)
Y = RANDOM.random(120) < 0.4
X = RANDOM.normal(size=120) + Y
RISK = 1 / (1 + np.exp(1 - X))
METHODS = [name for name in engine.__all__ if hasattr(getattr(engine, name), "declared_keys")]


def drawn(result, **options):
    """Each line in the legend, by its label."""
    ax = result.plot(ax=Figure().subplots(), **options)
    assert ax.get_xlabel()
    return {line.get_label(): line for line in ax.lines if line.get_label()[0] != "_"}


def area(line):
    return np.trapezoid(line.get_ydata(), line.get_xdata())


@pytest.mark.parametrize("method", ["roc", "precision_recall", "calibration", "decision_curve"])
def test_two_arrays_are_the_outcome_and_the_score(method):
    function = getattr(engine, method)
    named = function(outcome=Y, score=RISK)
    assert function(Y, RISK) == named
    assert function({"y": Y, "x": RISK}, outcome="y", score="x") == named
    assert function("y", "x", data={"y": Y, "x": RISK}) == named


def test_two_arrays_give_what_scikit_learn_gives():
    assert roc(pd.Series(Y), list(X)).auc == pytest.approx(metrics.roc_auc_score(Y, X))
    assert engine.accuracy(Y, X > 0)["f1"] == pytest.approx(metrics.f1_score(Y, X > 0))


@pytest.mark.parametrize(
    "arguments", [(pd.DataFrame({"y": Y}), "y"), ("study.csv", "y"), ({"y": Y}, "y", "x")]
)
def test_other_positional_arguments_are_refused_with_the_right_call(arguments):
    with pytest.raises(TypeError, match=r"roc\(outcome, score\) with two arrays"):
        roc(*arguments)


def test_an_argument_is_not_given_twice():
    with pytest.raises(TypeError, match="`score` both"):
        roc(Y, X, score=X)


def test_a_frame_holds_every_value_unrounded():
    result = roc(Y, {"a": X, "b": -X}, cutoffs={"low": 0, "p": 9})
    frame = result.to_frame()
    assert list(frame.dtypes[:5]) == [float] * 5
    found = {}
    for name, row in frame.iterrows():
        for column, cell in row.drop("reason").dropna().items():
            found[name if column in ("value", "text") else f"{name}.{column}"] = cell
    assert found == {name: value for name, value in result.items() if value is not None}
    assert frame.reason["a.at.p.ppv"] == result.reason("a.at.p.ppv") is not None
    assert result.curves["a"].to_frame().low["auc"] == result["a.auc.low"]


def test_an_estimate_shows_its_interval_and_is_still_a_number():
    # The rating table of Hanley and McNeil, with the interval that pROC's ci.auc gives.
    result = roc(dataset="hanley1982", interval="delong")
    assert repr(result.auc) == "0.8932 (0.8330 to 0.9534)"
    assert "  0.8932 (0.8330 to 0.9534), SE 0.03072" in repr(result)
    assert float(str(result.auc)) == float(f"{result.auc}") == result["auc"]
    assert pickle.loads(pickle.dumps(result.auc)).low == result["auc.low"]


def test_a_printed_cutoff_gives_the_printed_counts():
    result = roc(Y, 1000 + X / 1000)
    lines = dict(line.split(maxsplit=1) for line in repr(result.at["youden"]).splitlines())
    assert np.sum(1000 + X[Y] / 1000 >= float(lines["threshold"])) == int(lines["tp"])


def test_a_notebook_gets_a_table_in_which_text_stays_text():
    result = roc([0, 0, 1, 1], ["<b>", "<b>", "<b>", "<i>"], levels=["<b>", "<i>"])
    page = BeautifulSoup(result._repr_html_(), "html.parser")
    rows = {row.th.text: [cell.text for cell in row("td")] for row in page("tr")}
    assert (rows["auc"][0], rows["at.youden.threshold"][0]) == ("0.7500", "<i>")
    assert result.notes[0].text in page.p.text


def test_the_area_under_a_drawn_curve_is_the_one_in_its_legend():
    result = roc(Y, {"$1 or $2": X, "_b": -X})
    lines = drawn(result, linestyle=":")
    auc = metrics.roc_auc_score(Y, X)
    assert list(map(area, lines.values())) == pytest.approx([auc, 1 - auc])
    assert next(iter(lines)).startswith(rf"\$1 or \$2: AUC {auc:.3f} (")
    assert {line.get_linestyle() for line in lines.values()} == {":"}
    [(label, line)] = drawn(list(result.curves.values())[1], label="Reversed").items()
    assert (label[:13], area(line)) == ("Reversed: AUC", pytest.approx(1 - auc))


READINGS = {"reader": np.arange(240) // 120, "scan": ["CT", "MR"] * 120}
READINGS |= {"who": np.arange(240) % 120 // 2, "y": np.tile(Y[:60].repeat(2), 2)}
READINGS |= {"x": RANDOM.normal(size=240) + READINGS["y"]}


@pytest.mark.parametrize(
    ("method", "keys", "count"),
    [
        ("precision_recall", {"outcome": Y, "score": X}, 1),
        ("model", {"data": {"y": Y, "x": X}, "outcome": "y", "predictors": ["x"]}, 1),
        ("multiclass", {"outcome": Y + (X > 1) * Y * 1, "score": X, "classes": [0, 1, 2]}, 2),
        ("time_dependent", {"outcome": Y, "score": X, "time": 9 - X, "horizons": [8, 9]}, 2),
        (
            "readers",
            {"data": READINGS, "outcome": "y", "score": "x"}
            | {"reader": "reader", "modality": "scan", "subject": "who"},
            2,
        ),
    ],
)
def test_each_methods_curve_has_the_area_that_it_states(method, keys, count):
    lines = drawn(getattr(engine, method)(**keys))
    assert len(lines) == count
    for label, line in lines.items():
        stated = float(label.partition(" (")[0].split()[-1])
        assert area(line) == pytest.approx(stated, abs=0.003)


def test_calibration_draws_its_bins():
    [line] = drawn(engine.calibration(Y, RISK, bins=2)).values()
    low = np.median(RISK) > RISK
    halves = [[RISK[rows].mean(), Y[rows].mean()] for rows in (low, ~low)]
    assert line.get_xydata() == pytest.approx(np.array(halves))


def test_a_decision_curve_draws_the_net_benefit():
    lines = drawn(engine.decision_curve(Y, RISK))
    assert list(lines) == ["score", "Treat all", "Treat none"]
    risk, benefit = lines["score"].get_xydata()[20]
    treated = risk <= RISK
    assert benefit == pytest.approx(np.mean(treated * np.where(Y, 1, -risk / (1 - risk))))


def test_a_meta_analysis_draws_its_studies_and_their_summary():
    result = engine.meta_analysis(tp=[8, 16, 40], fn=[2, 4, 10], fp=[1, 2, 5], tn=[9, 18, 45])
    ax = result.plot(ax=Figure().subplots())
    assert ax.collections[0].get_offsets().data == pytest.approx(np.array([[0.1, 0.8]] * 3))
    assert drawn(result)["Summary"].get_xydata()[0] == pytest.approx([0.1, 0.8], abs=1e-5)


def test_a_sample_size_draws_the_power_that_it_reaches():
    result = engine.sample_size(auc=0.65, power=0.8)
    sizes, powers = drawn(result)["Power"].get_data()
    assert np.interp(result["cases.unrounded"], sizes, powers) == pytest.approx(0.8, abs=0.01)


def test_a_method_without_a_curve_says_so():
    with pytest.raises(TypeError, match="`accuracy` has no curve"):
        engine.accuracy(Y, X > 0).plot()


def test_a_curve_that_is_not_defined_is_no_empty_picture():
    ordered = engine.multiclass(Y * 1 + (X > 1), X, classes=[0, 1, 2])
    with pytest.raises(ValueError, match="not defined"):
        drawn(ordered.curves["0"])  # everybody is in the first class or a later one


def test_heavy_libraries_load_only_when_they_are_needed(tmp_path):
    (tmp_path / "a.csv").write_text("y,x\n0,1\n0,3\n1,2\n1,4\n")
    code = """if True:
        import sys, roc_engine
        result = roc_engine.roc("a.csv", outcome="y", score="x")
        repr(result), result._repr_html_()
        assert not {"matplotlib", "pandas", "pyarrow"} & set(sys.modules)
        import matplotlib; matplotlib.use("agg")
        assert result.plot().figure is not result.plot().figure
        assert "roc_docs_plugin" not in sys.modules
    """
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)


@pytest.mark.parametrize("name", METHODS)
def test_help_speaks_of_python_alone(name):
    text = " ".join(getattr(engine, name).__doc__.split())
    assert not [words for words in ("mkdocs", "docs/", "On a site") if words in text]


@pytest.mark.parametrize("name", sorted({*METHODS} - {"describe", "imported", "simulate"}))
def test_help_cites_each_methods_papers(name):
    text = getattr(engine, name).__doc__
    assert text.index("\nReturns\n") < text.index("\nReferences\n") < text.index("\nExamples\n")
