"""A page with every output of every method, for the tests that hold for them all."""

import re
from pathlib import Path

import yaml

from roc_docs_plugin.cli.cohort import cohort_csv
from roc_docs_plugin.config.methods import method_names
from roc_docs_plugin.render.views import view_of
from tests.plugin.sites import block

DATA = Path(__file__).parents[3] / "data"
COLUMNS = "age_y", "sex_c", "centre_c", "treated_c", "marker_x", "noise_x"
LABELS = {
    "columns": dict(
        zip(COLUMNS, ["age", "sex", "centre", "earlier treatment", "CRP", "ESR"], strict=True)
    ),
    "units": {"age_y": "years", "marker_x": "mg/L", "noise_x": "mm/h"},
}
COHORT = {
    "data": "data/cohort.csv",
    "outcome": "biopsy",
    "positive": "disease",
    "where": {"age_y": {"min": 17.5}, "treated_c": {"not": "yes"}},
    "labels": LABELS,
}
ONE, TWO = COHORT | {"score": "marker_x"}, COHORT | {"score": ["marker_x", "noise_x"]}
RISKS = {
    "simulate": {"seed": 1, "n": 300, "prevalence": 0.2, "distribution": "risk", "auc": 0.8}
    | {"scores": {"A": {"slope": 1}, "B": {"slope": 0.6}}}
}
BY_HORIZON = {
    "data": "data/simulated-follow-up.csv",
    "define": {"risk": "1 - 0.68 ^ (size / 20)", "large": "size > 20"},
    "score": "risk",
} | {"time": "years", "time_unit": "years", "horizon": 4.5}
BY_HORIZON |= {"outcome": "status", "positive": "relapse", "competing": "death"}
FEW = {"resamples": 100}
RULES = {"cutoff_1": 12.5, "youden": "youden", "cost_1": {"miss_cost": 2.5}}
BLOCKS = [
    ONE | FEW | {"cutoffs": RULES, "optimism": True, "subgroups": ["sex_c", "centre_c"]},
    ONE | FEW | {"bands": [8.5, 14], "smooth": True, "band": True, "prevalence": 0.025},
    TWO | FEW | {"partial": {"specificity": [0.85, 1]}, "margin": 0.05, "permutation": True},
    TWO | {"group": "sex_c", "cutoffs": {"cutoff_1": 12.5}, "missing": "pairwise"},
    ONE | {"folds": "centre_c"},
    ONE | FEW | {"adjust": ["age_y", "sex_c"], "band": "simultaneous", "indeterminate": "failed"},
    {"cases": [3.5, 5, 6, 7], "controls": [1, 2, 3, 4]},
    {"method": "accuracy", "table": {"tp": 45, "fp": 10, "fn": 5, "tn": 90}},
    COHORT | {"method": "accuracy", "test": "sex_c", "test_positive": "Male", "group": "centre_c"},
    COHORT
    | {"method": "accuracy", "test": "centre_c", "test_positive": "East", "indeterminate": "West"}
    | {"subgroups": "sex_c"},
    COHORT
    | {"method": "accuracy", "test": "centre_c", "test_positive": "East", "indeterminate": "West"}
    | {"group": "sex_c", "margin": 0.125},
    TWO | FEW | {"method": "precision-recall"},
    RISKS | {"method": "calibration"},
    BY_HORIZON | {"method": "calibration", "subgroups": "large"},
    BY_HORIZON | {"method": "decision-curve"},
    RISKS | {"method": "decision-curve", "thresholds": {"low": 0.125, "high": 0.4}},
    COHORT | {"method": "describe", "columns": ["age_y", "sex_c", "marker_x"]},
    COHORT | FEW | {"method": "model", "predictors": ["age_y", "sex_c"], "added": ["marker_x"]},
    COHORT
    | {"method": "model", "resamples": 20, "penalty": "firth", "per": {"noise_x": 2.5}}
    | {"predictors": ["spline(log(marker_x), 3)", "sex_c", "noise_x", "marker_x:sex_c"]},
    FEW
    | {"method": "multiclass", "data": "data/cohort.csv", "outcome": "centre_c"}
    | {"classes": ["East", "North", "West"], "score": "marker_x", "labels": LABELS},
    {"method": "sample-size", "auc": 0.8, "prevalence": 0.25, "width": 0.1, "power": 0.8},
    {"method": "sample-size", "auc": 0.8, "against": 0.75, "correlation": 0.5, "power": 0.8}
    | {"ratio": 1.5, "cluster_size": 2.5, "icc": 0.2},
    {"method": "sample-size", "sensitivity": 0.8, "prevalence": 0.25, "width": 0.1},
    {"method": "simulation", "repeats": 1200}
    | {"simulate": {"seed": 1, "cases": 10, "controls": 10, "auc": 0.95}},
    {"method": "time-dependent", "data": "data/simulated-follow-up.csv", "time": "years"}
    | {"time_unit": "years", "outcome": "status", "positive": "relapse", "competing": "death"}
    | {"score": ["marker", "size"], "horizons": {"early": 1.5, "late": 3}}
    | {"cutoffs": {"cutoff_1": 15.5}},
    {"method": "readers", "data": "data/simulated-readers.csv", "reader": "reader"}
    | {"modality": "modality", "subject": "patient", "outcome": "fracture", "score": "rating"}
    | {"cutoffs": {"cutoff_1": 3}},
    {"method": "meta-analysis", "data": "data/simulated-studies.csv", "study": "study"},
    {"method": "meta-analysis", "data": "data/simulated-studies.csv", "study": "study"}
    | {"group": "setting"},
    {"method": "formula", "variable": "prevalence", "range": [0, 1], "at": {"rare": 0.025}}
    | {"define": {"ratio": 2.5, "PPV": "expit(logit(prevalence) + log(ratio))"}}
    | {"percent": ["prevalence", "PPV"]},
]
# These print only what other blocks or programs have made.
WITHOUT_WORDS = {"imported", "panels"}
INSTALLED = set(method_names())


def write_data(site):
    _, *lines = cohort_csv().splitlines()
    rows = [f"{line},{10 + (at * 37) % 23}" for at, line in enumerate(lines)]
    header = ",".join(["patient", *COLUMNS[:5], "biopsy", COLUMNS[5]])
    site.write("data/cohort.csv", "\n".join([header, *rows]))
    for file in DATA.glob("simulated-*.csv"):
        site.write(f"data/{file.name}", file.read_bytes())


def showing_all(keys):
    outputs = view_of(keys.get("method", "roc")).outputs
    show = [name for name in outputs if name not in ("calculator", "reproduce")]
    return block(yaml.safe_dump(keys | {"show": show}, sort_keys=False))


def every_output(site, style):
    """The built blocks, less their scripts."""
    write_data(site)
    site.configure({"style": style, "validation_page": None})
    content = site.page(*map(showing_all, BLOCKS)).built()
    for unread in content.select(".roc-reproduce, .roc-downloads"):
        unread.decompose()
    for number in content.select("span[title]"):
        number.unwrap()
    content.smooth()
    # An equation is for a program to read, and so has the file's names and Python's numbers.
    for equation in content.find_all(string=re.compile("^Risk = logistic")):
        equation.extract()
    return content.select(".roc-block")
