"""The filter and the excluded rows, in words."""

from roc_docs_plugin.config.presentation import FigureKeys, Labels
from roc_docs_plugin.render.views.exclusions import exclusions, selection
from roc_docs_plugin.render.views.subject import Subject
from roc_engine import roc
from tests.engine.data.test_declared_columns import agreement

DATA = {
    "y": [0, 1, 0, 1, 0, 1, None, 0, 1],
    "x": [1, 2, 3, 4, 5, 6, 7, 8, None],
    "age": [20, 30, 40, 50, 10, None, 60, 70, 80],
    "site": ["Leeds", "Leeds", "York", "York", "York", "York", "York", "Hull", "Leeds"],
}
ADULTS = {"age": {"min": 18}}


def subject(result):
    return Subject(result.inputs, result.record(), Labels(), FigureKeys())


def analysis(**keys):
    return subject(roc(DATA, outcome="y", score="x", **keys))


def test_no_filter_and_no_zero_counts():
    excluded = "We excluded 1 participant without an outcome and 1 without a score."
    assert exclusions(analysis()) == [excluded]
    assert selection(analysis()) == []


def test_the_filter_in_words():
    chosen = analysis(where=ADULTS | {"site": ["Leeds", "York"]})
    assert exclusions(chosen) == [
        "Of 9 participants, we selected the 6 whose age was at least 18 and whose site was "
        "“Leeds” or “York”.",
        "We excluded 1 participant without a value for age or site, 1 without an outcome and "
        "1 without a score.",
    ]
    assert selection(chosen) == exclusions(chosen)[:1]


def test_other_conditions():
    chosen = analysis(where={"age": {"above": 0.5, "max": 50}, "site": {"not": ["Hull", "NA"]}})
    assert exclusions(chosen) == [
        "Of 9 participants, we selected the 5 whose age was above 0.5 and at most 50 and whose "
        "site was recorded and not “Hull”.",
        "We excluded 1 participant without a value for age.",
    ]


def test_a_filter_that_everybody_passes():
    data = {"y": [0, 1, 0, 1], "x": [1, 2, 3, 4], "age": [20, 30, 40, 50]}
    everybody = subject(roc(data, outcome="y", score="x", where=ADULTS))
    said = "We selected participants whose age was at least 18, which left all 4."
    assert selection(everybody) == [said]


def test_each_sample_has_its_own_filter():
    samples = {"north": {"where": {"site": "York"}}, "west": {"where": {"site": "Leeds"}}}
    assert selection(analysis(where=ADULTS, samples=samples)) == [
        f"For the {name} sample, of 9 participants, we selected the 3 whose age was at least 18 "
        f"and whose site was “{site}”."
        for name, site in (("north", "York"), ("west", "Leeds"))
    ]


def test_a_sample_without_a_table_has_no_filter():
    samples = {"own": {}, "typed": {"cases": [1, 2], "controls": [0]}}
    assert selection(analysis(where=ADULTS, samples=samples)) == [
        "For the own sample, of 9 participants, we selected the 7 whose age was at least 18."
    ]


def test_a_declared_column_is_named():
    assert exclusions(subject(agreement(DATA, first="x", second="age"))) == [
        "We excluded 1 participant without a value for x and 1 without a value for age."
    ]


def test_one_cluster_is_singular():
    york = analysis(where={"site": "York"}, cluster="site")
    assert york.sizes(york.curves[0]) == "2 cases and 2 controls in 1 cluster"
