"""The simulated patients of the manuscript that `roc-docs init --paper` starts."""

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
