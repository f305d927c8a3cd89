from fractions import Fraction
from math import floor

import pytest

from roc_docs_plugin.render.views.formatting import printed, quoted, tabled
from roc_docs_plugin.render.views.typesetting import as_tex
from roc_engine.results.record import Value


@pytest.mark.parametrize(
    ("value", "spec", "expected"),
    [
        (Value(12000, "count"), "", "12000"),
        (Value(12000, "count"), ",d", "12,000"),
        (Value(0.89317, "number"), "", "0.8932"),
        (Value(-0.00001, "number"), ".3f", "0.000"),
        (Value(0.95, "setting"), "", "0.95"),
        (Value(2e-13, "p"), "", "< 0.0001"),
        (Value(0.0004, "p"), ".3f", "< 0.001"),
        (Value(0.0004, "p"), ".1%", "< 0.1%"),
        (Value(2e-13, "p"), ".1e", "2.0e-13"),
        (Value(0.0, "p"), ".2g", "< 1e-300"),
        (Value(13.527, "threshold", None, "13.5"), "", "13.5"),
        (Value("-Infinity", "threshold"), ".1f", "−∞"),
        (Value(-0.25, "number"), ".1f", "−0.3"),
        # Halves go away from zero, by the decimal value and not by the nearest float.
        (Value(23 / 80, "proportion"), ".1%", "28.8%"),
        (Value(49 / 80, "proportion"), ".1%", "61.3%"),
        (Value(0.125, "number"), ".2f", "0.13"),
        (Value(2.675, "number"), ".2f", "2.68"),
        (Value(249 / 250, "proportion"), ".0%", ">99%"),
        (Value(1 / 250, "proportion"), ".0%", "<1%"),
        (Value(1.0, "proportion"), ".0%", "100%"),
        (Value(None, "number", "why"), ".1f", "not defined"),
    ],
)
def test_inline(value, spec, expected):
    assert printed(value, spec) == expected


def test_a_table_does_not_round_to_perfection():
    values = Value(0.9996, "proportion"), Value(0.99996, "number"), Value(1.0, "proportion")
    assert list(map(tabled, values)) == ["99.96%", "0.99996", "100.0%"]


def test_a_table_marks_the_thousands_of_a_large_measurement_but_not_of_a_year_or_cutoff():
    values = [Value(number, "number") for number in (252429.44, -12000.0, 2014.43)]
    values += [Value(252429.44, "score"), Value(25000.0, "threshold", text="25000")]
    expected = ["252,429.4", "−12,000.0", "2014.4", "252,429.4", "25000"]
    assert [tabled(value, 1) for value in values] == expected


@pytest.mark.parametrize("name", ["ratio.dose", "ratio.high", "ratio.low"])
def test_limits_share_their_digits_whatever_the_estimate_is_called(name):
    numbers = {name: 1.000012, f"{name}.low": 1.000011, f"{name}.high": 1.000013}
    values = {own: Value(number, "number") for own, number in numbers.items()}
    assert quoted(values, f"{name}.ci") == "1.000011 to 1.000013"


def test_every_share_rounds_as_its_exact_fraction_does():
    for n in (16, 40, 80, 160, 240, 400):
        for k in range(1, n):
            tenths = floor(Fraction(1000 * k, n) + Fraction(1, 2))
            assert printed(Value(k / n, "proportion"), ".1%") == f"{tenths // 10}.{tenths % 10}%"


@pytest.mark.parametrize(
    ("text", "tex"),
    [
        ("0.83 to 0.95", r"0.83\text{ to }0.95"),
        ("−0.06 to 0.17", r"-0.06\text{ to }0.17"),
        ("2.0e-13", r"2.0 \times 10^{-13}"),
        ("86.3%", r"86.3\%"),
        ("12,000", "12{,}000"),
        ("not defined", r"\text{not defined}"),
    ],
)
def test_in_a_formula(text, tex):
    assert as_tex(text) == tex
