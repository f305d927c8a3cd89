"""Simulated cohorts, and each estimate straight from its definition."""

import numpy as np

KEYS = {"time": "time", "outcome": "status", "positive": 1}


def cohort(seed, rows, *, competing=False, ties=False, link=0):
    """The event's hazard is exp(a), a competing one's 0.3, and censoring's 0.5 exp(link a)."""
    random = np.random.default_rng(seed)
    a = random.normal(size=rows)
    b = 0.5 * a + random.normal(size=rows)
    rates = [0.5 * np.exp(link * a), np.exp(a), np.full(rows, 0.3)][: 2 + competing]
    times = random.exponential(1 / np.array(rates))
    data = {"time": times.min(axis=0), "status": times.argmin(axis=0), "a": a, "b": b}
    if ties:
        data |= {"time": np.ceil(4 * data["time"]) / 4, "a": a.round(), "b": b.round(1)}
    return data


def uncensored(time, is_censored, at):
    """Just before `at`."""
    chance = 1.0
    for when in np.unique(time[is_censored & (time < at)]):
        censored = np.sum(is_censored & (time == when))
        chance *= 1 - censored / (censored + np.sum(time > when))
    return chance


def groups(data, horizon):
    time, status = data["time"], data["status"]
    is_followed = (time > horizon) | ((time == horizon) & (status == 0))
    return (status == 1) & (time <= horizon), is_followed | (status == 2)


def weights(data, horizon):
    time, is_censored = data["time"], data["status"] == 0
    inverse = np.array([1 / uncensored(time, is_censored, min(t, horizon)) for t in time])
    return [inverse * group for group in groups(data, horizon)]


def wins(score):
    return (score[:, None] > score) + (score[:, None] == score) / 2


def auc(data, horizon):
    cases, controls = weights(data, horizon)
    return cases @ wins(data["a"]) @ controls / cases.sum() / controls.sum()


def concordance(data, until=None):
    """With its standard error. Uno's if `until` is given."""
    time, is_event = data["time"], data["status"] == 1
    outlasts = (time[:, None] < time) | ((time[:, None] == time) & ~is_event)
    chance = np.array([uncensored(time, data["status"] == 0, t) for t in time])
    pairs = np.where(outlasts, 1, (data["status"] == 2) * chance[:, None] / chance)
    pairs *= is_event[:, None]
    if until is not None:
        pairs *= ((time <= until) / chance**2)[:, None]
    share = (pairs * wins(data["a"])).sum() / pairs.sum()
    errors = pairs * (wins(data["a"]) - share) / pairs.sum()
    return share, np.linalg.norm(errors.sum(axis=0) + errors.sum(axis=1))
