import random

import pytest

from roc_engine import InputError
from roc_engine.expressions.scalars import NotDefinedError, evaluate
from roc_engine.expressions.syntax import names_in, parse_claim, parse_sum
from roc_engine.results.record import Value
from tests.plugin.sites import CT, RATINGS, block

VALUES = {"a": Value(0.8, "number"), "1.n": Value(3, "count"), "way": Value("higher", "text")}


@pytest.mark.parametrize(
    ("claim", "holds"),
    [
        ("a == 0.7 ± 0.1", True),
        ("a == 0.7 +- 0.09", False),
        ("a == 0.1 + 0.7", True),
        ("a == 0.800001", False),
        ("0.5 < a < 0.7", False),
        ("0.5 < a ≤ 80%", True),
        ("1.n * 2 - 1 == 5", True),
        ("-2 ** 2 == -4 and 2 ^ 3 ^ 2 == 512", True),
        ("a < 0.5 or abs(a - 1) < max(0.1, sqrt(0.09))", True),
        ("way == 'lower'", False),
        ("a != 0.8", False),
        ("not (a < 0.5 or a > 0.9) and if(a > 1, 1 / 0, 2) == 2", True),
        ("missing(1 / 0) and (1 / 0 > 1 or a > 0)", True),
        ("log(0) > 1 and a < 0", False),
        ("logit(a) == log(4) and expit(log(4)) == a and log2(8) + log10(100) == exp(log(5))", True),
        ("qnorm(0.975) == 1.959964 ± 1e-6 and pnorm(1) == 0.841345 ± 1e-6", True),
        ("dnorm(1) == 0.241971 ± 1e-6", True),
    ],
)
def test_claims(claim, holds):
    assert evaluate(parse_claim(claim, 40), VALUES) == holds


@pytest.mark.parametrize(
    "claim",
    [
        "a",
        "a = 1",
        "a < 1 ± 2",
        "(a < 1",
        "__import__('os') == 1",
        "way > 1",
        "a and a > 0",
        "days(a, a) > 0",
        "(" * 99 + "a" + ")" * 99 + " > 0",
        "1+" * 2000 + "1 > 0",
    ],
)
def test_what_is_no_claim(claim):
    with pytest.raises(InputError):
        evaluate(parse_claim(claim, 40), VALUES)


@pytest.mark.parametrize("seed", range(5))
def test_random_text_is_refused_or_agrees_with_python(seed):
    chance, compared = random.Random(seed), 0
    pieces = [
        "a",
        "2.",
        "0.",
        "9e99",
        "+",
        "-",
        "*",
        "/",
        "**",
        "(",
        ")",
        "abs(",
        ",",
        "'",
        "±",
        "%",
        "<",
    ]
    for _ in range(6000):
        text = " ".join(
            chance.choices(pieces, [6, 6, 2, 1] + [2] * 8 + [0.3] * 5, k=chance.randrange(1, 8))
        )
        try:
            node = parse_sum(text, 40)
            ours = evaluate(node, dict.fromkeys(names_in(node), VALUES["a"]))
        except (InputError, NotDefinedError):
            continue
        if not isinstance(ours, str):
            compared += 1
            assert ours == pytest.approx(eval(text, {"a": 0.8}))
    assert compared > 300


def test_a_false_claim_fails_with_its_line_and_values(site):
    site.page(
        CT,
        block(
            RATINGS,
            "cutoffs: {x: 5}",
            "expect:",
            "  - auc > 0.5",
            "  - at.x.tp > roc:ct.at.youden.tp",
        ),
    )
    expected = "docs/index.md:12: the claim `at.x.tp > roc:ct.at.youden.tp` is false: "
    expected += "at.x.tp = 33, roc:ct.at.youden.tp = 44."
    assert expected in site.failure() and expected in site.cli("check", status=1).output
    site.cli("lock", status=1)
    assert not (site.root / "roc.lock").exists()


def test_a_claim_on_an_undefined_value_does_not_hold(site):
    assert (
        "cannot be judged"
        in site.page(
            block("cases: [3, 4]", "controls: [1, 2]", "interval: delong", "expect: auc.low != 0")
        ).failure()
    )


def test_derived_values(site):
    derive = "derive: {missed: cases - at.youden.tp, fpr: 1 - at.youden.specificity, "
    derive += "x: 1 / (missed - 7)}"
    content = site.page(
        block("id: a", RATINGS, derive, "expect: fpr == 13 / 58", "show: []"),
        "`roc:a.missed` `roc:a.fpr:.1%` `roc:a.x`",
    ).built()
    assert content.p.text == "7 22.4% not defined (it divides by zero)"
    assert "is taken" in site.page(block(RATINGS, "derive: {auc: 1}")).failure()
