"""The simulated patients of the manuscripts that `roc-docs init` starts."""

import math
from random import Random
from statistics import NormalDist

_SEED, _PATIENTS = 3, 480


def cohort_csv() -> str:
    """Simulate the cohort from `random()`, whose stream is the same in every Python."""
    uniform = Random(_SEED).random

    def normal(mean: float, sd: float) -> float:
        return NormalDist(mean, sd).inv_cdf(uniform())

    lines = ["patient,age,sex,centre,treated,marker,biopsy"]
    for number in range(1, _PATIENTS + 1):
        is_ill = uniform() < 0.3
        age = min(max(round(normal(58 if is_ill else 50, 17)), 14), 92)
        sex = "Female" if uniform() < 0.52 else "Male"
        centre = ("East", "North", "West")[int(3 * uniform())]
        treated = "yes" if uniform() < 0.04 else "no"
        marker = f"{math.exp(normal(2.8 if is_ill else 2.15, 0.38)):.1f}"
        biopsy = "disease" if is_ill else "no disease"
        results = ["" if uniform() < 0.02 else result for result in (marker, biopsy)]
        lines.append(",".join([f"simulated-{number}", str(age), sex, centre, treated, *results]))
    return "\n".join(lines) + "\n"


def model_cohorts() -> dict[str, str]:
    """Simulate a prediction model's two cohorts, by the name of their file."""
    return {
        "data/simulated-development.csv": _admissions(10, 1200, "ABC", baseline=-2.4),
        # The predictors act alike here, but the complication is rarer.
        "data/simulated-validation.csv": _admissions(2, 1800, "DEF", baseline=-2.9),
    }


def _admissions(seed: int, patients: int, hospitals: str, baseline: float) -> str:
    uniform = Random(seed).random

    def normal(mean: float, sd: float) -> float:
        return NormalDist(mean, sd).inv_cdf(uniform())

    lines = ["patient,hospital,age,sex,diabetes,crp,platelets,complication"]
    for number in range(1, patients + 1):
        hospital = hospitals[(uniform() > 0.1) * (1 + (uniform() > 0.5))]  # the first is small
        age = min(max(round(normal(56, 18)), 15), 96)
        is_male, has_diabetes = uniform() < 0.5, uniform() < 0.05 + age / 400
        crp, platelets = round(math.exp(normal(3, 0.9)), 1), max(round(normal(250, 70)), 20)
        log_odds = baseline + 0.08 * max(age - 55, 0) + 0.35 * is_male + 0.7 * has_diabetes
        log_odds += 0.8 * math.log(crp / 20) - 0.005 * (platelets - 250)
        outcome = "yes" if uniform() < 1 / (1 + math.exp(-log_odds)) else "no"
        found = ["" if uniform() < 0.01 else result for result in (crp, platelets, outcome)]
        known = [age, "Male" if is_male else "Female", "yes" if has_diabetes else "no"]
        lines.append(",".join(map(str, [f"simulated-{seed}-{number}", hospital, *known, *found])))
    return "\n".join(lines) + "\n"
