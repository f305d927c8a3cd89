"""The engine gives the same values in WebAssembly, whose indexes have 32 bits, as here."""

import json
import subprocess
from pathlib import Path
from pkgutil import resolve_name

import pytest
import yaml

import roc_engine
from roc_docs_plugin.config.methods import method_file, method_named, method_names
from tests.engine.settings import EVERY_SETTING

pytestmark = pytest.mark.xdist_group("calculator")

TIED = {"scores": [1, 2, 3], "controls": [150000, 40000, 10000], "cases": [1000, 2000, 7000]}
EVEN = {"scores": [1, 2, 3], "controls": [300000, 90000, 10000], "cases": [20000, 80000, 300000]}
ROWS = {"y": [0, 0, 1, 1, 1], "a": [1, 2, 2, 3, 1], "b": [2, 1, 3, 2, 2], "n": [70000] * 5}
PAIRED = {"data": ROWS, "outcome": "y", "score": ["a", "b"], "weight": "n"}
FEW = {"resamples": 20}

REFERENCES = {
    f"{name}: {case['title']}": (name, case["keys"])
    for name in method_names()
    if (file := method_named(name).references)
    for case in yaml.safe_load(method_file(file))
}
LARGE = {
    "tied": ("roc", {"counts": TIED}),
    "tied, two large groups": ("roc", {"counts": EVEN, "interval": "hanley-mcneil"}),
    "tied, resampled": ("roc", {"counts": TIED, "interval": "bootstrap", "band": True, **FEW}),
    "tied, every rule": (
        "roc",
        {
            "counts": EVEN,
            "prevalence": 0.1,
            "cutoffs": {"a": "closest", "b": 2, "c": {"sensitivity": 0.9}, "d": {"miss_cost": 3}},
            "partial": {"specificity": [0.8, 1]},
            "optimism": True,
            **FEW,
        },
    ),
    "tied, paired": ("roc", PAIRED),
    "tied, precision and recall": ("precision-recall", {"counts": EVEN, **FEW}),
    "the band": ("roc", {"dataset": "wdbc", "score": "mean_radius", "band": True}),
}
CASES = REFERENCES | LARGE | {title: ("roc", keys) for title, keys in EVERY_SETTING.items()}

SCRIPT = """
import json
from pkgutil import resolve_name

import numpy

assert numpy.intp().itemsize == 4
found = {{}}
for title, (function, keys) in json.loads({cases!r}).items():
    try:
        values = resolve_name(function)(**keys).record([]).values
        found[title] = {{name: value.value for name, value in values.items()}}
    except Exception as error:
        found[title] = repr(error)
json.dumps(found)
"""


@pytest.fixture(scope="module")
def in_pyodide(program, runtime, tmp_path_factory):
    """Each case's values, or the error that it ended in."""
    cases = {title: (method_named(name).compute, keys) for title, (name, keys) in CASES.items()}
    script = tmp_path_factory.mktemp("pyodide") / "cases.py"
    script.write_text(SCRIPT.format(cases=json.dumps(cases)), "utf-8")
    runner, engine = Path(__file__).with_name("run_in_pyodide.mjs"), Path(roc_engine.__file__)
    command = [program("node"), runner, runtime, engine.parents[1], script]
    ended = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert ended.returncode == 0, ended.stderr[-3000:]
    return json.loads(ended.stdout.splitlines()[-1])


@pytest.mark.parametrize("title", CASES)
def test_every_value_matches(in_pyodide, title):
    method, keys = CASES[title]
    values = resolve_name(method_named(method).compute)(**keys).record([]).values
    here = {
        name: pytest.approx(v.value, rel=1e-9, abs=1e-12) if type(v.value) is float else v.value
        for name, v in values.items()
    }
    assert in_pyodide[title] == here


def test_large_tied_counts_give_the_share_of_pairs_in_order(in_pyodide):
    pairs = sum(
        cases * controls * ((high > low) + (high == low) / 2)
        for high, cases in enumerate(TIED["cases"])
        for low, controls in enumerate(TIED["controls"])
    )
    assert in_pyodide["tied"]["auc"] == pytest.approx(pairs / (10_000 * 200_000), rel=1e-12)
