"""Cohorts with light and heavy censoring, dropout that depends on the score, and competing events.

The scores `a` and `b` are equally good: each is one half of what drives the event's hazard.
"""

from functools import cache, partial

import numpy as np

from coverage_study import Design, covers, rejects
from roc_engine import time_dependent

HORIZON = 1
GRID = np.arange(-6, 6, 0.04) + 0.02


@cache
def truths(hazard, effect, competing, dropout, is_rounded):
    """Return the values of the score `a` in the population, by quadrature."""
    density = np.exp(-(GRID**2) / 2) / np.exp(-(GRID**2) / 2).sum()
    rates = hazard * np.exp(effect * np.add.outer(GRID, GRID))
    leaving = rates + competing
    grades = np.unique(GRID.round() if is_rounded else GRID, return_inverse=True)[1]

    def risk(time):
        return density * ((rates / leaving * -np.expm1(-leaving * time)) @ density)

    def pairs(cases, controls):
        cases, controls = np.bincount(grades, cases), np.bincount(grades, controls)
        return np.array([cases @ (controls.cumsum() - controls / 2), cases.sum() * controls.sum()])

    def concordance(times, fading):
        risks = [risk(time) for time in times]
        agreeing, total = sum(
            pairs(late - early, density - (early + late) / 2) * np.exp(-fading * time)
            for early, late, time in zip(
                risks, risks[1:], (times[1:] + times[:-1]) / 2, strict=False
            )
        )
        return agreeing / total

    cases = risk(HORIZON)
    controls, high = density - cases, 0.48 + 0.02 * is_rounded < GRID
    agreeing, total = pairs(cases, controls)
    steps = np.append(0, np.geomspace(1e-5, 1, 150))
    return {
        "auc": agreeing / total,
        "sensitivity": cases[high].sum() / cases.sum(),
        "specificity": controls[~high].sum() / controls.sum(),
        "ppv": cases[high].sum() / density[high].sum(),
        "npv": controls[~high].sum() / density[~high].sum(),
        "uno": concordance(steps * HORIZON, 0),
        # What it is if everyone drops out at the typical rate, whatever their score.
        "harrell": concordance(steps * 30, 2 * dropout),
    }


def cohort(rng, size, hazard=0.5, effect=1, competing=0, dropout=0.5, link=0, is_rounded=False):
    a, b = rng.normal(size=(2, size))
    rates = [dropout * np.exp(link * a), hazard * np.exp(effect * (a + b))]
    times = rng.exponential(1 / np.array([*rates, np.full(size, competing + 1e-12)]))
    time, status = times.min(axis=0), times.argmin(axis=0)
    scores = {"a": a.round(), "b": b.round()} if is_rounded else {"a": a, "b": b}
    result = time_dependent(
        time=time,
        outcome=status,
        positive=1,
        competing=2 if 2 in status else None,
        score=scores,
        horizons={"h": HORIZON},
        cutoffs={"c": {"a": 0.48}},
    )
    truth = truths(hazard, effect, competing, dropout, is_rounded)
    at_cutoff = {
        "Sensitivity": "sensitivity",
        "Specificity": "specificity",
        "Positive predictive value": "ppv",
        "Negative predictive value": "npv",
    }
    harrell = {
        "Harrell's C": covers(result, "a.concordance", truth["harrell"]),
        "Test of two Harrell's Cs": rejects(result, "a.vs.b.concordance.p"),
    }
    return {
        "The AUC at a horizon": covers(result, "a.at.h.auc", truth["auc"]),
        **{
            words: covers(result, f"a.at.h.at.c.{name}", truth[name])
            for words, name in at_cutoff.items()
        },
        # Dropout that depends this much on a score is all but always found, and rules it out.
        **(harrell if abs(link) < 0.5 else {}),
        "Uno's C": covers(result, "a.concordance.uno", truth["uno"]),
        "Test of two AUCs": rejects(result, "a.vs.b.at.h.p"),
        "Test of two Uno's Cs": rejects(result, "a.vs.b.concordance.uno.p"),
    }


METHOD = "time-dependent"
DESIGNS = [
    Design("60 people, a competing event", partial(cohort, size=60, competing=0.3)),
    Design("200 people, about 15 events", partial(cohort, size=200, hazard=0.03, effect=1.2)),
    Design("300 people, tied scores", partial(cohort, size=300, is_rounded=True)),
    Design("300 people, high scores drop out a little more", partial(cohort, size=300, link=0.2)),
    Design(
        "1,000 people, high scores drop out more", partial(cohort, size=1000, dropout=0.7, link=0.5)
    ),
    Design(
        "400 people, low scores drop out more, a competing event",
        partial(cohort, size=400, competing=0.3, link=-0.5),
    ),
]
