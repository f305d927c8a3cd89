"""A made-up study of 60 people, with blocks of every method that reads a file."""

import json
import shutil

import numpy as np

from roc_docs_plugin.config.methods import keys_of, method_names
from roc_docs_plugin.render.views import view_of
from roc_engine.keys.checking import fields
from tests.plugin.sites import block

PEOPLE = 60
_random = np.random.default_rng(12)
IS_ILL = np.arange(PEOPLE) % 2 == 1
# Ten decimals, so that no other number equals one of them by chance.
MEASURED = {
    "marker": _random.normal(20 + 3 * IS_ILL, 3).round(10),
    "other": _random.normal(50 + 5 * IS_ILL, 8).round(10),
    "risk": _random.beta(2 + 2 * IS_ILL, 4 - 2 * IS_ILL).round(10),
    "years": _random.uniform(0.1, 10 - 4 * IS_ILL).round(10),
}
COLUMNS = MEASURED | {
    "patient": [f"P{7000 + i}" for i in range(PEOPLE)],
    "status": np.where(IS_ILL, "ill", "well"),
    "grade": [("mild", "moderate", "severe")[i % 3] for i in range(PEOPLE)],
    "test": np.where(MEASURED["other"] > 52, "yes", "no"),
    # The east has one case.
    "site": [
        "east" if i in (0, 1, 2, 4) else "north" if i < 32 else "south" for i in range(PEOPLE)
    ],
    "family": [f"C{9000 + i // 3}" for i in range(PEOPLE)],
    "fold": [i // 20 for i in range(PEOPLE)],
}
READINGS = {
    "reader": np.repeat(["A", "B", "C"], 2 * PEOPLE),
    "modality": np.tile(np.repeat(["plain", "aided"], PEOPLE), 3),
    "patient": np.tile(COLUMNS["patient"], 6),
    "status": np.tile(COLUMNS["status"], 6),
    "rating": _random.normal(70 + 3 * np.tile(IS_ILL, 6), 3).round(10),
}
# Reader C has only the first forty.
IS_READ = np.arange(6 * PEOPLE) % PEOPLE < np.repeat([PEOPLE, PEOPLE, 40], 2 * PEOPLE)
# In each of three imputed sets, the last ten people have other donors' risks.
SETS = {name: np.tile(own, (3, 1)) for name, own in COLUMNS.items()}
SETS["risk"][:, 50:] = _random.choice(MEASURED["risk"][:50], (3, 10))
SETS = {name: own.ravel() for name, own in SETS.items()} | {"set": np.repeat([1, 2, 3], PEOPLE)}
SECRETS = [*MEASURED.values(), READINGS["rating"]]

FILE = "data: data/study.csv"
OUTCOME = [FILE, "outcome: status", "positive: ill"]
MARKER, RISK = [*OUTCOME, "score: marker"], [*OUTCOME, "score: risk"]
FEW, WEIGHTS = "resamples: 50", "sampling_weight: years"
UNVERIFIED = ["outcome: grade", "positive: severe", "missing_codes: {grade: moderate}"]
UNVERIFIED += ["verification: partial"]
IMPUTED = ["data: data/sets.csv", "imputation: set", *OUTCOME[1:]]
READ = [*OUTCOME[1:], "reader: reader", "modality: modality", "subject: patient", "score: rating"]

BLOCKS = {
    "roc": [
        [*MARKER, FEW, "band: true", "optimism: bootstrap", "smooth: binormal", "bands: [19, 24]"],
        [*MARKER, "group: site", "direction: lower"],
        [*MARKER, "subgroups: [site]", "cutoffs: {y: youden, s: {specificity: 0.9}, g: 21}"],
        [*OUTCOME, "score: [marker, other]", "cluster: family", FEW],
        [*MARKER, "folds: fold"],
        [*MARKER, WEIGHTS, "strata: fold"],
        [FILE, *UNVERIFIED, "score: marker"],
        [*MARKER, FEW, "adjust: [years, test]", "band: simultaneous", "indeterminate: failed"],
        [*OUTCOME, "score: [marker, other]", "margin: 0.1", WEIGHTS, "cluster: family"],
        [*IMPUTED, "score: risk", "subgroups: site"],
    ],
    "accuracy": [
        [*OUTCOME, "test: test", "test_positive: yes"],
        [*OUTCOME, "test: test", "test_positive: yes", WEIGHTS],
        [FILE, *UNVERIFIED, "test: test", "test_positive: yes"],
        [
            *OUTCOME,
            "test: grade",
            "test_positive: severe",
            "indeterminate: moderate",
            "subgroups: site",
        ],
    ],
    "precision-recall": [[*MARKER, FEW]],
    "calibration": [
        [*RISK, "bins: 10"],
        [*RISK, WEIGHTS],
        [*IMPUTED, "score: risk", "subgroups: site"],
        [*RISK, "bins: 12"],
        [*RISK, "group: site"],
        [*RISK, "time: years", "horizon: 4", "subgroups: site"],
    ],
    "decision-curve": [
        RISK,
        [*RISK, WEIGHTS],
        [*RISK, "time: years", "horizon: 4"],
        [*IMPUTED, "score: risk"],
    ],
    "multiclass": [
        [FILE, "outcome: grade", "classes: [mild, moderate, severe]", "score: marker", FEW]
    ],
    "time-dependent": [[*MARKER, "time: years", "horizons: {four: 4}", "cutoffs: {g: 21}"]],
    "model": [
        [*OUTCOME, "predictors: [marker]", "added: [other]", FEW],
        [*OUTCOME, "predictors: [spline(marker, 3), other, marker:other]", "penalty: firth", FEW],
        [*IMPUTED, "predictors: [spline(marker, 3), risk]", "penalty: firth", FEW],
    ],
    "readers": [
        ["data: data/readings.csv", *READ, "cutoffs: {g: 71}"],
        ["data: data/partly.csv", *READ, "cutoffs: {g: 71}"],
    ],
    "describe": [
        [*OUTCOME, "columns: [marker, site]", WEIGHTS],
        [*OUTCOME, "columns: [marker, years, site]", "standardized: true"],
    ],
    "meta-analysis": [["data: data/studies.csv"]],
    "imported": [["data: data/fit.json"]],
}
METHODS_OF_FILES = [name for name in method_names() if "data" in fields(keys_of(name))]


def as_csv(columns):
    rows = zip(*columns.values(), strict=True)
    return "\n".join([",".join(columns), *(",".join(map(str, row)) for row in rows)]) + "\n"


def write_data(site):
    site.write("data/study.csv", as_csv(COLUMNS))
    site.write("data/readings.csv", as_csv(READINGS))
    site.write("data/partly.csv", as_csv({name: own[IS_READ] for name, own in READINGS.items()}))
    site.write("data/sets.csv", as_csv(SETS))
    site.write("data/fit.json", '{"slope": 1.25}')
    site.write(
        "data/studies.csv",
        "tp,fp,fn,tn\n89,25,8,187\n34,27,17,131\n50,5,20,90\n41,30,3,70\n22,4,12,60\n",
    )
    return site


def blocks_of(method, *more):
    """Each of a method's blocks, with all its outputs."""
    show = f"show: [{', '.join(name for name in view_of(method).outputs if name != 'calculator')}]"
    return [
        block(f"id: b{at}", f"method: {method}", *keys, show, *more)
        for at, keys in enumerate(BLOCKS[method])
    ]


def remove_data(site):
    """Leave what a clone of the repository has."""
    for folder in ("data", "site", ".cache"):
        shutil.rmtree(site.root / folder, ignore_errors=True)


def stored_files(site):
    return sorted((site.root / "roc.results").glob("*.json"))


def stored_records(site):
    """By the block's id."""
    stored = (json.loads(path.read_text("utf-8")) for path in stored_files(site))
    return {each["block"].partition("#")[2]: each["result"]["record"] for each in stored}
