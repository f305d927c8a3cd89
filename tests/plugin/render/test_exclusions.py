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
    assert exclusions(analysis()) == ["Rows excluded: 1 without an outcome and 1 without a score."]
    assert selection(analysis()) == []


def test_the_filter_in_words():
    chosen = analysis(where=ADULTS | {"site": ["Leeds", "York"]})
    assert exclusions(chosen) == [
        "Of 9 rows, 6 had age of at least 18 and site Leeds or York.",
        "Rows excluded: 1 without a value for age or site, 1 without an outcome and "
        "1 without a score.",
    ]
    assert selection(chosen) == ["Rows: age ≥ 18; site Leeds or York"]


def test_other_conditions():
    chosen = analysis(where={"age": {"above": 0.5, "max": 50}, "site": {"not": ["Hull", "NA"]}})
    assert exclusions(chosen) == [
        "Of 9 rows, 5 had age above 0.5 and at most 50 and site recorded and other than Hull.",
        "Rows excluded: 1 without a value for age.",
    ]
    assert selection(chosen) == ["Rows: age > 0.5 and ≤ 50; site recorded and not Hull"]


def test_each_sample_has_its_own_filter():
    samples = {"north": {"where": {"site": "York"}}, "west": {"where": {"site": "Leeds"}}}
    chosen = analysis(where=ADULTS, samples=samples)
    assert exclusions(chosen)[:2] == [
        "For north, of 9 rows, 3 had age of at least 18 and site York.",
        "For west, of 9 rows, 3 had age of at least 18 and site Leeds.",
    ]
    assert selection(chosen) == [
        "Rows: age ≥ 18",
        "Rows for north: site York",
        "Rows for west: site Leeds",
    ]


def test_a_sample_without_a_table_has_no_filter():
    samples = {"own": {}, "typed": {"cases": [1, 2], "controls": [0]}}
    assert selection(analysis(where=ADULTS, samples=samples)) == ["Rows for own: age ≥ 18"]


def test_a_declared_column_is_named():
    assert exclusions(subject(agreement(DATA, first="x", second="age"))) == [
        "Rows excluded: 1 without a value for x and 1 without a value for age."
    ]


def test_one_cluster_is_singular():
    york = analysis(where={"site": "York"}, cluster="site")
    assert york.sizes(york.curves[0]) == "2 cases and 2 controls in 1 cluster"
