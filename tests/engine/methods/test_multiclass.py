import numpy as np
import pytest
from scipy.special import softmax
from scipy.stats import norm
from sklearn.metrics import roc_auc_score

from roc_engine import InputError, multiclass, roc
from roc_engine.stats import resampling
from roc_engine.stats.streams import Stream

NAMES = ["a", "b", "c"]
BY_CLASS = {"outcome": "kind", "score": dict(zip(NAMES, NAMES, strict=True))}
ORDERED = {"outcome": "kind", "score": "grade", "classes": NAMES}


def rows(seed=1, sizes=(30, 50, 40)):
    index = np.repeat(range(3), sizes)
    noise = Stream(seed, "test").normal(0, 3 * len(index)).reshape(-1, 3)
    chances = softmax(noise.round() + np.eye(3)[index], axis=1)
    columns = dict(zip(NAMES, chances.T, strict=True))
    return columns | {"kind": np.array(NAMES)[index], "grade": noise[:, 0] + index}


def test_aucs_are_scikit_learns():
    data = rows()
    result, chances = multiclass(data, **BY_CLASS), np.column_stack([data[name] for name in NAMES])
    assert result.auc == pytest.approx(roc_auc_score(data["kind"], chances, multi_class="ovo"))
    each = roc_auc_score(data["kind"], chances, multi_class="ovr", average=None)
    assert [result.curves[name].auc for name in NAMES] == pytest.approx(each)
    assert result.macro_auc == pytest.approx(each.mean())
    curve = result.record().series["b.curve"]
    assert np.trapezoid(curve["y"], curve["x"]) == pytest.approx(each[1])


def test_aucs_are_procs(rscript):
    data = rows()
    code = """
    one <- pROC::multiclass.roc(input$kind, input$grade, direction = "<")
    each <- pROC::multiclass.roc(input$kind, with(input, cbind(a, b, c)), direction = ">")
    c(one$auc, sapply(one$rocs, pROC::auc), each$auc)
    """
    ordered = multiclass(data, **ORDERED)
    found = [ordered[name] for name in ("auc", "a.vs.b.auc", "a.vs.c.auc", "b.vs.c.auc")]
    expected = rscript(code, {name: column.tolist() for name, column in data.items()})
    assert [*found, multiclass(data, **BY_CLASS).auc] == pytest.approx(expected, abs=1e-12)
    later = roc_auc_score(data["kind"] != "a", data["grade"])
    assert ordered["b.or_later.auc"] == pytest.approx(later)


def test_the_order_is_never_guessed():
    data = rows()
    with pytest.raises(InputError, match="needs `classes`"):
        multiclass(data, outcome="kind", score="grade")
    right, backwards = (multiclass(data, **ORDERED | {"classes": NAMES[::way]}) for way in (1, -1))
    assert backwards.auc == pytest.approx(1 - right.auc)
    assert "direction" in [note.code for note in backwards.notes]
    turned = multiclass(data | {"grade": -data["grade"]}, direction="lower", **ORDERED)
    assert dict(turned) == dict(right) | {"direction": "lower"}


@pytest.mark.parametrize("bootstrap", [False, True])
def test_row_order_and_chunk_size_change_nothing(monkeypatch, bootstrap):
    data = rows()
    keys = BY_CLASS | {"resamples": 100, "bootstrap": bootstrap}
    expected = dict(multiclass(data, **keys))
    monkeypatch.setattr(resampling, "CHUNK_CELLS", 1500)
    turned = {name: column[::-1] for name, column in data.items()}
    assert dict(multiclass(turned, **keys)) == expected


def test_a_pairs_error_is_delongs_even_with_copies_in_clusters():
    data = rows()
    expected = roc(controls=data["grade"][:30], cases=data["grade"][30:80]).auc.se
    copied = {name: column.repeat(4) for name, column in data.items()}
    keys = ORDERED | {"cluster": np.arange(120).repeat(4)}
    assert multiclass(copied, **keys)["a.vs.b.auc.se"] == pytest.approx(expected)
    result = multiclass(copied, **keys, bootstrap=True)
    # 2,000 resamples give an SD to within 1.6%, and the bootstrap divides by n, not n − 1.
    assert result["a.vs.b.auc.se"] == pytest.approx(expected, rel=0.07)


@pytest.mark.parametrize("step", [0, 1.5, 20])
def test_a_pairs_interval_is_that_of_roc(step):
    data = rows()
    data["grade"] = data["grade"] + step * (data["kind"] == "b")
    expected = roc(controls=data["grade"][:30], cases=data["grade"][30:80])
    result = multiclass(data, **ORDERED)
    for part in ("se", "low", "high", "method"):
        assert result[f"a.vs.b.auc.{part}"] == pytest.approx(expected[f"auc.{part}"])


@pytest.mark.parametrize("name", ["auc", "macro_auc", "a.auc", "a.vs.c.auc"])
def test_the_errors_of_means_are_the_bootstraps(name):
    found, resampled = (multiclass(rows(), **BY_CLASS, bootstrap=way) for way in (False, True))
    assert found[f"{name}.se"] == pytest.approx(resampled[f"{name}.se"], rel=0.06)


def test_the_interval_covers():
    truth = norm.cdf(np.array([1, 2, 1]) / 2**0.5).mean()
    aucs = [multiclass(rows(i), **ORDERED).auc for i in range(300)]
    covered = np.mean([auc.low <= truth <= auc.high for auc in aucs])
    assert covered == pytest.approx(0.95, abs=0.038)  # three Monte Carlo errors


def test_a_class_of_one_row_leaves_the_other_pairs_their_intervals():
    result = multiclass(rows(sizes=(30, 30, 1)), **BY_CLASS)
    assert "fewer than two participants" in result.reason("auc.low")
    assert result["a.vs.b.auc.low"] < result["a.vs.b.auc"]
