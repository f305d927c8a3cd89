"""Table 1, against R and against arithmetic."""

import numpy as np
import pytest

from roc_docs_plugin.privacy.small_sets import without_small_sets
from roc_engine import DataFile, InputError, describe

STATISTICS = ("mean", "sd", "min", "q1", "median", "q3", "max")


def private(columns, smallest_group=5, **keys):
    """The first column groups the others."""
    lines = [columns, *zip(*columns.values(), strict=True)]
    file = DataFile("study.csv", "\n".join(",".join(map(str, line)) for line in lines).encode())
    group, *others = columns
    return describe(file, group=group, columns=others, smallest_group=smallest_group, **keys)


def released(result):
    return without_small_sets(result.record(), result.inputs).values


def withheld(result):
    return {name for name, value in released(result).items() if value.withheld}


def test_measurements_agree_with_r(rscript):
    random = np.random.default_rng(3)
    samples = [random.lognormal(size=n).round(1).tolist() for n in (2, 3, 4, 5, 6, 7, 40)]
    expected = rscript("lapply(input, function(x) unname(c(mean(x), sd(x), quantile(x))))", samples)
    for sample, numbers in zip(samples, expected, strict=True):
        result = describe(
            {"g": ["a"] * (len(sample) + 1), "x": [*sample, None]}, group="g", columns=["x"]
        )
        assert [result[f"a.x.{name}"] for name in STATISTICS] == pytest.approx(numbers, rel=1e-12)
        assert (result["x.n"], result["x.missing"]) == (len(sample), 1)


def test_shares_are_of_the_rows_with_a_value_and_weights_repeat_rows():
    data = {"ill": [1, 1, 1, 0, 0], "er": ["ER+", "ER-", None, "ER+", "ER+"], "w": [3, 1, 2, 1, 1]}
    result = describe(data, outcome="ill", columns=["er"], weight="w")
    assert (result["n"], result["cases.n"], result["cases.er.missing"]) == (8, 6, 2)
    assert (result["er.ER_pos.share"], result["cases.er.ER_pos.share"]) == (5 / 6, 3 / 4)
    assert (result["controls.er.ER_neg.n"], result["er.ER_neg.label"]) == (0, "ER-")


def test_zeros_and_ones_are_counted_even_if_one_of_them_is_absent():
    result = describe({"ill": [0, 1, 1], "smokes": [0, 0, 0]}, outcome="ill", columns=["smokes"])
    assert (result["smokes.0.n"], result["smokes.1.n"]) == (3, 0)


def test_listed_levels_keep_their_order_and_their_names():
    keys = {"outcome": "ill", "columns": ["pain"], "categories": {"pain": ["none", "mild", "bad"]}}
    result = describe({"ill": [0, 1, 1], "pain": ["bad", "None", "bad"]}, **keys)
    counts = [(name, n) for name, n in result.items() if name[:5] == "pain." and name[-2:] == ".n"]
    assert counts[1:] == [("pain.none.n", 1), ("pain.mild.n", 0), ("pain.bad.n", 2)]
    with pytest.raises(InputError, match="row 2, `pain` has `awful`, but its `categories` are"):
        describe({"ill": [0, 1], "pain": ["bad", "awful"]}, **keys)


def test_categories_may_mix_numbers_and_words():
    result = describe({"births": [1, 2, 2, "3+"]}, columns=["births"], categories=["births"])
    assert (result["births.2.share"], result["births.3.label"]) == (0.5, "3+")


def test_codes_are_categories_if_all_have_labels(tmp_path):
    import pandas
    import pyreadstat

    frame = pandas.DataFrame({"sex": [1, 2, 2, None], "age": [40, 50, 90, 60]})
    labels = {"sex": {1: "male", 2: "female"}, "age": {90: "90 or over"}}
    pyreadstat.write_sav(frame, tmp_path / "study.sav", variable_value_labels=labels)
    result = describe(tmp_path / "study.sav", columns=["sex", "age"])
    assert (result["sex.female.n"], result["sex.missing"], result["age.mean"]) == (2, 1, 60)


def test_a_group_without_values_keeps_its_names():
    result = describe({"g": ["a", "b"], "x": [2, None]}, group="g", columns=["x"])
    assert result.reason("b.x.mean") == "nobody has a value"
    assert (result["a.x.mean"], result.reason("a.x.sd")) == (2, "there is only one value")


def test_a_private_file_has_no_extremes_and_only_scores():
    values = private({"g": "a" * 9, "x": range(11, 20)}).record().values
    assert "x.min" not in values and "a.x.max" not in values
    assert {values[f"x.{name}"].kind for name in ("mean", "sd", "median", "q1", "q3")} == {"score"}
    assert [values[f"x.{name}"].value for name in ("q1", "median", "q3")] == [13, 15, 17]


@pytest.mark.parametrize(
    ("values", "names"),
    [
        ([2, 2, 2, 3, 4, 5, 6, 7, 8], {"q1"}),
        ([2, 3, 4, 8, 8, 8, 8], {"median", "q3"}),
        # An extreme that five people share is nobody's own.
        ([2, 3, 4, 5, 8, 8, 8, 8, 8], set()),
        ([7] * 9, set()),
        # Five statistics would give all five values.
        ([2, 3, 5, 8, 13], {"q1", "q3"}),
        ([2, 3, 5, 8], {"mean", "sd", "median", "q1", "q3"}),
    ],
)
def test_what_would_give_an_extreme_is_withheld(values, names):
    result = private({"g": "a" * len(values), "x": values})
    sizes = {"a.n", "a.x.n", "a.x.missing"} if len(values) < 5 else set()
    assert withheld(result) == {f"{at}x.{name}" for at in ("", "a.") for name in names} | sizes


def test_publish_exact_shows_a_quartile_that_is_the_minimum():
    assert private({"g": "a" * 9, "x": [2, 2, 2, 3, 4, 5, 6, 7, 8]}, publish="exact")["x.q1"] == 2


def test_a_column_with_a_groups_name_is_told_to_take_another():
    data = {"ill": [0, 1], "cases": [3, 4]}
    with pytest.raises(InputError, match=r"as in `columns: \{cases_column: cases\}`"):
        describe(data, outcome="ill", columns=["cases"])
    result = describe(data, outcome="ill", columns={"cases_column": "cases"})
    assert result["cases.cases_column.mean"] == 4


def test_a_small_group_cannot_be_had_by_subtraction():
    result = private({"g": "a" + "b" * 8 + "c" * 9, "x": range(2, 20), "sex": "FM" * 9})
    hidden = withheld(result)
    assert {"a.x.mean", "a.x.median", "a.sex.F.n", "b.x.mean", "b.x.sd", "b.sex.F.n"} <= hidden
    assert [released(result)[name].value for name in ("x.mean", "b.x.median", "c.x.mean")] == [
        10.5,
        6.5,
        15,
    ]


def test_small_groups_that_hide_each_other_cost_no_large_one():
    result = private({"g": "aaabbb" + "c" * 9, "x": range(2, 17)})
    assert {name[0] for name in withheld(result)} == {"a", "b"}


def test_people_are_counted_by_cluster():
    columns = {"g": "a" * 12, "x": range(2, 14), "who": [10, 20, 30] * 4}
    assert "x.mean" in withheld(private(columns, cluster="who"))


def test_rare_levels_of_a_private_file_are_not_named():
    result = private({"g": "a" * 13, "cause": ["gout"] * 10 + ["kuru", "kuru", "rabies"]})
    assert (result["cause.gout.n"], result["cause.rare_levels.n"]) == (10, 3)
    assert "kuru" not in repr(result.record())


@pytest.mark.parametrize(
    "columns",
    [
        {"g": "a" * 8, "code": [f"P70{row}" for row in range(8)]},
        {"g": "a" * 8, "patient_id": range(700, 708)},
        {"g": [f"P70{row}" for row in range(8)], "x": range(8)},
    ],
)
def test_ids_are_refused_without_being_quoted(columns):
    with pytest.raises(InputError, match="ids") as refusal:
        private(columns)
    assert "70" not in str(refusal.value)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"columns": []}, "at least one column"),
        ({"columns": ["x", "x"]}, "List each column once"),
        ({"columns": ["x"], "categories": ["y"]}, "`y` is not one of `columns`"),
        ({"columns": ["x"], "score": "x", "missing": "pairwise"}, "each score has its own rows"),
        ({"columns": ["top"]}, "row 2, `top` has `inf`, which has no mean"),
    ],
)
def test_refused_keys(keys, message):
    with pytest.raises(InputError, match=message):
        describe({"ill": [0, 1], "x": [3, 4], "top": [2, np.inf]}, outcome="ill", **keys)
