import numpy as np
import pytest
from scipy import special, stats
from sklearn.metrics import roc_auc_score

from benchmarks.designs import JACKKNIFE, SPLIT_PLOT
from data.simulate_readers import reader_study, split_plot
from roc_engine import InputError, readers, roc


def rated(seed, modalities=2):
    study = reader_study(seed, (1.0, 1.4, 0.7)[:modalities], readers=3, cases=9, controls=12)
    return study | {"score": study["score"].round()}


def only(study, rows):
    return {name: column[rows] for name, column in study.items()}


def lists(study):
    return {name: column.tolist() for name, column in study.items()}


def refusal(study, **keys):
    with pytest.raises(InputError) as error:
        readers(**study, **keys)
    return str(error.value)


@pytest.mark.parametrize(("seed", "modalities"), [(1, 2), (2, 2), (3, 3)])
def test_the_test_agrees_with_a_jackknife_on_proc(rscript, seed, modalities):
    study = rated(seed, modalities)
    expected = rscript(JACKKNIFE, lists(study))
    result = readers(**study, degrees_of_freedom="hillis")
    assert {name: result[name] for name in expected} == pytest.approx(expected, rel=1e-10)


def test_delong_covariances_agree_with_proc(rscript):
    study = rated(4)
    covariance = rscript(
        """
        rows <- as.data.frame(input)
        curves <- lapply(split(rows, rows[c("reader", "modality")]), function(cell)
          pROC::roc(cell$outcome, cell$score, levels = c(0, 1), direction = "<"))
        sapply(curves, function(a) sapply(curves, function(b) pROC::cov(a, b, method = "delong")))
        """,
        lists(study),
    )
    contrasts = np.hstack([np.eye(3), -np.eye(3)])
    of_differences = contrasts @ covariance @ contrasts.T
    result = readers(**study, covariance="delong")
    own = [f"1.vs.2.reader.{reader}.difference" for reader in "123"]
    assert [result[f"{name}.se"] ** 2 for name in own] == pytest.approx(of_differences.diagonal())
    shared = max(of_differences[np.triu_indices(3, 1)].mean(), 0)
    variance = np.var([result[name] for name in own], ddof=1) / 3 + shared
    assert result["1.vs.2.difference.se"] ** 2 == pytest.approx(variance)


def test_a_modalitys_interval_uses_its_own_readings_alone():
    study = rated(5)
    own = only(study, study["modality"] == 2)
    scores, outcome = own["score"].reshape(3, -1), own["outcome"][:21]
    areas = np.array([roc_auc_score(outcome, row) for row in scores])
    left_out = [
        [roc_auc_score(np.delete(outcome, k), np.delete(row, k)) for k in range(21)]
        for row in scores
    ]
    cov2 = (20 * np.cov(left_out, ddof=0))[np.triu_indices(3, 1)].mean()
    total = areas.var(ddof=1) + 3 * max(cov2, 0)
    df = 2 * (total / areas.var(ddof=1)) ** 2
    low, high = stats.t.interval(0.9, df, areas.mean(), (total / 3) ** 0.5)
    # By default the interval is of the logit and, for three readers, has fewer degrees of freedom.
    slope = 1 / (areas.mean() * (1 - areas.mean()))
    logits = stats.t.interval(
        0.95, 2 * total / areas.var(ddof=1), special.logit(areas.mean()), slope * (total / 3) ** 0.5
    )
    auc = readers(**study).curves["2"].auc
    assert (auc.low, auc.high) == pytest.approx(special.expit(logits))
    keys = {"level": 0.9, "interval": "wald", "degrees_of_freedom": "hillis"}
    for result in (readers(**study, **keys), alone := readers(**own, **keys)):
        auc = result.curves["2"].auc
        assert (auc, auc.low, auc.high) == pytest.approx((areas.mean(), low, min(high, 1)))
        assert [result[f"2.reader.{reader}.auc"] for reader in "123"] == pytest.approx(areas)
    assert alone.reason("p") == "there is only one modality"


def test_row_order_and_the_way_that_scores_are_written_do_not_matter():
    study = rated(6)
    expected = dict(readers(**study))
    assert dict(readers(**only(study, np.random.default_rng(1).permutation(126)))) == expected
    ids = [f"P{subject:02}" for subject in study["subject"]]
    words = [f"grade {score + 10:.0f}" for score in study["score"]]
    levels = [f"grade {grade}" for grade in range(20)]
    assert dict(readers(**study | {"score": words, "subject": ids}, levels=levels)) == expected
    flipped = readers(**study | {"score": -study["score"]}, direction="lower")
    assert dict(flipped) == expected | {"direction": "lower"}


def test_the_averaged_curve_has_the_mean_area():
    result = readers(**rated(7))
    curve = result.record().series["1.curve"]
    assert np.trapezoid(curve["y"], curve["x"]) == pytest.approx(result["1.auc"], abs=1 / 800)


def test_a_reading_that_is_missing_or_repeated_is_named():
    study = rated(1)
    lacking = refusal(only(study, np.arange(126) != 90))
    assert "`subject` has `7`, which has no score from reader `2` in modality `2`" in lacking
    assert "1 of those 126" in lacking
    blank = refusal(study | {"score": np.where(np.arange(126) == 125, np.nan, study["score"])})
    assert "`21`, which has no score from reader `3` in modality `2`" in blank
    assert "1 for `score`" in blank
    absent = refusal(only(study, (study["reader"] != 2) | (study["modality"] != 1)))
    assert "no score at all from reader `2` in modality `1`" in absent
    slip = refusal(study | {"reader": np.where(np.arange(126) == 0, 11, study["reader"])})
    assert "reader `11` has only 1 of 126 readings" in slip and "spelling" not in lacking
    twice = refusal(only(study, [*range(126), 22]))
    assert "row 127, `subject` has `2`, which already has a score from reader `2`" in twice
    assert "in row 23" in twice


def test_a_subject_has_one_truth():
    study = rated(1)
    study["outcome"][44] = 0
    assert "row 45, `subject` has `3`, which is a control here and a case in row 3" in refusal(
        study
    )


def test_a_subject_without_any_outcome_is_excluded():
    study = rated(1)
    unknown = study["subject"] == 4
    result = readers(**study | {"outcome": np.where(unknown, np.nan, study["outcome"])})
    assert (result.subjects, result["excluded.outcome"]) == (20, 6)
    assert result.p == readers(**only(study, ~unknown)).p


def test_what_is_no_reader_study_is_refused():
    study = rated(1)
    assert "only reader" in refusal(only(study, study["reader"] == 1))
    assert "clusters" in refusal(study, cluster=study["subject"])
    assert "`weight` has no use" in refusal(study, weight=study["subject"])
    assert "one column" in refusal(study | {"score": {"a": study["score"], "b": study["score"]}})


def test_degenerate_studies_keep_every_name_and_give_reasons():
    study = rated(1)
    scores = study["score"].reshape(2, 3, -1)
    same = readers(**study | {"score": scores[[0, 0]].ravel()})
    assert same["1.vs.2.difference"] == 0 and "no variation" in same.reason("p")
    one_case = readers(**only(study, study["subject"] >= 9))
    assert "two cases" in one_case.reason("1.auc.low")
    # Readers who all agree are one reader, whose test is a z test.
    alike = readers(**study | {"score": scores[:, [0, 0, 0]].ravel()})
    z = alike["1.vs.2.difference"] / alike["1.vs.2.reader.1.difference.se"]
    assert alike.p == pytest.approx(2 * stats.norm.sf(abs(z))) and alike.df is None
    assert list(same) == list(one_case) == list(alike) == list(readers(**study))


def test_a_reader_who_reversed_the_scale_is_named():
    study = reader_study(1)
    study["score"] *= np.where(study["reader"] == 4, -1, 1)
    notes = [note.text for note in readers(**study).notes]
    assert len(notes) == 2 and all("below 0.5 (Reader 4)" in note for note in notes)


@pytest.mark.parametrize("separation", [0.3, 2, 20])
def test_one_readers_auc_has_the_interval_of_any_auc(separation):
    study = reader_study(1, [separation], readers=2, cases=20, controls=25)
    own = only(study, study["reader"] == 1)
    result, alone = readers(**study, covariance="delong"), roc(own["outcome"], own["score"])
    for name in ("auc.low", "auc.high", "auc.method"):
        assert result[f"1.reader.1.{name}"] == pytest.approx(alone[name])


@pytest.mark.parametrize(("modalities", "blocks"), [(2, 3), (3, 2)])
def test_a_split_plot_agrees_with_an_analysis_of_variance_in_r(rscript, modalities, blocks):
    study = split_plot(reader_study(1, (1.0, 1.6, 0.7)[:modalities], 6, 18, 24), blocks)
    expected = rscript(SPLIT_PLOT, lists(study))
    result = readers(**study, cutoffs={"x": 1})
    assert {name: result[name] for name in expected} == pytest.approx(expected, rel=1e-10)
    assert (result["design"], result["blocks"], len(expected)) == ("split-plot", blocks, 6)


def test_readers_with_subjects_of_their_own_have_the_paired_t_test():
    result = readers(**split_plot(reader_study(2, (1.0, 1.6)), 5))
    areas = [[result[f"{way}.reader.{reader}.auc"] for reader in "12345"] for way in "12"]
    assert result.p == pytest.approx(stats.ttest_rel(*areas).pvalue) and result.df == 4


@pytest.mark.parametrize("direction", ["higher", "lower"])
def test_one_readers_rates_are_those_of_any_cutoff(direction):
    study, keys = split_plot(rated(3), 3), {"cutoffs": {"x": 1}, "direction": direction}
    result, own = readers(**study, **keys), only(study, study["reader"] == 2)
    own = only(own, own["modality"] == 1)
    alone = roc(own["outcome"], own["score"], **keys)
    for name in ("sensitivity", "sensitivity.low", "specificity", "specificity.high"):
        assert result[f"1.reader.2.at.x.{name}"] == pytest.approx(alone[f"at.x.{name}"])
    each = [result[f"1.reader.{reader}.at.x.specificity"] for reader in "123"]
    assert result["1.at.x.specificity"] == pytest.approx(np.mean(each))


def test_readers_who_miss_no_case_are_as_sure_as_one_of_them():
    result = readers(**rated(1), cutoffs={"all": -9})
    assert result["1.at.all.sensitivity.low"] == pytest.approx(9 / (9 + stats.norm.isf(0.025) ** 2))


def test_a_chosen_cutoff_and_a_reader_without_cases_are_refused():
    study = rated(1)
    assert "chooses no cut-off" in refusal(study, cutoffs={"x": "youden"})
    assert "`high` is no number" in refusal(study, cutoffs={"x": "high"})
    lacking = only(study, (study["reader"] != 3) | (study["outcome"] == 0))
    assert "reader `3` in modality `1` has no cases" in refusal(lacking)
