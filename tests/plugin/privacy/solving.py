"""Draw a study with tiny groups and blanks, and solve for them as a curious reader would.

The unknowns are the numbers of people with each combination of labels, outcome and test result.
Every published count is a sum of those. A proportion is taken to give both its numerator and its
denominator, as its digits do, and any other estimate to give its numbers of cases and controls.
A small set is found out if one of its counts is a linear combination of what is published.
"""

import itertools
import re

import numpy as np

FEWEST = 5
REGIONS = {"Leeds": "north", "York": "north", "Rome": "north", "Paris": "south", "Lyon": "south"}
LABELS = {
    "site": list(REGIONS),
    "sex": ["F", "M", ""],
    "stage": ["early", "late", "odd", "queer", ""],
    "age": ["known", ""],
    "other": ["known", ""],
    "marker": ["known", ""],
}
ATTRIBUTES = LABELS | {"status": ["ill", "well"], "test": ["yes", "no"]}
KINDS = dict(zip(ATTRIBUTES, np.array([*itertools.product(*ATTRIBUTES.values())]).T, strict=True))
KINDS["region"] = np.array([REGIONS[site] for site in KINDS["site"]])
ILL, POSITIVE = KINDS["status"] == "ill", KINDS["test"] == "yes"
EVERYBODY = ILL | ~ILL


def unclear(labels):
    """Return, for each test with indeterminate results, the test that it copies and whose are."""
    return {
        "seldom": ("test", labels["age"] == ""),
        "often": ("test", (labels["site"] == "Paris") & (labels["sex"] == "F")),
        "again": ("retest", (labels["stage"] == "late") & (labels["sex"] == "M")),
    }


UNCLEAR = unclear(KINDS)
SCORED = {"marker": "marker", "other": "other", "test": "marker", "retest": "other"}
SCORED |= {name: SCORED[copied] for name, (copied, _) in UNCLEAR.items()}


def draw_study(seed, size=120):
    """Return columns in which some labels are common, and the others have up to seven people."""
    random = np.random.default_rng(seed)

    def column(common, *rare):
        few = [label for label in rare for _ in range(random.choice([0, 1, 1, 2, 3, 4, 7]))]
        return random.permutation([*few, *random.choice(common, size - len(few))])

    people = {
        "site": column(["Leeds", "York", "Paris"], "Rome", "Lyon"),
        "sex": column(["F", "M"], ""),
        "stage": column(["early", "late"], "odd", "queer", ""),
        **{name: column(["known"], "") for name in ("age", "other", "marker")},
        "status": random.choice(["ill", "well"], size),
    }
    marker = random.normal(19.5 + 3 * (people["status"] == "ill"), 3).round(4)
    people["test"] = np.where(marker >= 21, "yes", "no")
    people["region"] = np.array([REGIONS[site] for site in people["site"]])
    # Every score has the same people on each side of its cut-off.
    measured = {
        "marker": marker,
        "other": (21 + (marker - 21) * random.uniform(0.5, 2, size)).round(6),
        "age": random.normal(60, 9, size).round(2),
    }
    blanked = {name: np.where(people[name] == "", "", own) for name, own in measured.items()}
    absent = people["marker"] == ""
    columns = people | blanked
    columns["risk"] = np.where(absent, "", (1 / (1 + np.exp((21 - marker) / 3))).round(6))
    columns["test"] = np.where(absent, "", people["test"])
    columns["retest"] = np.where(people["other"] == "", "", people["test"])
    columns["years"] = random.uniform(0.1, 9, size).round(3)
    columns["grade"] = random.choice(["mild", "moderate", "severe"], size)
    for name, (copied, among) in unclear(people).items():
        columns[name] = np.where(among & (columns[copied] != ""), "unclear", columns[copied])
    columns["share"] = random.choice([1, 2.5], size)
    return people, columns


class Reader:
    """Somebody who has one block's values, and knows how many people have each label."""

    def __init__(self, people, keys, values):
        self.keys, self.values = keys, {n: v for n, v in values.items() if not v.withheld}
        self.withheld = values.keys() - self.values.keys()
        self.truth = np.zeros(len(ILL))
        for person in zip(*(people[name] for name in ATTRIBUTES), strict=True):
            self.truth[np.ravel_multi_index(
                [own.index(label) for own, label in zip(ATTRIBUTES.values(), person, strict=True)],
                [len(own) for own in ATTRIBUTES.values()],
            )] += 1  # fmt: skip
        self.is_table = keys.get("method") == "describe"
        self.is_pairwise = keys.get("missing") == "pairwise"
        self.used = EVERYBODY if self.is_table or self.is_pairwise else KINDS["marker"] != ""
        self.unnamed = {
            column: ~np.isin(
                KINDS[column], ["", *(x for x in labels if f"{column}.{x}.label" in values)]
            )
            for column, labels in (LABELS | {"region": ["north", "south"]}).items()
        }
        self.published = [row for name in self.values for row in self._sums(name)]

    def _people(self, words):
        """Return whom a name is about, and the column that it names last."""
        among, column = self.used, None
        for word in [*words, *filter(UNCLEAR.__contains__, [str(self.keys.get("test"))])]:
            if word in SCORED and not self.is_table:
                among = among & (KINDS[SCORED[word]] != "")
                if word in UNCLEAR and not {"worst", "best"} & {*words}:
                    among = among & (UNCLEAR[word][1] == ("indeterminate" in words))
            elif word in KINDS:
                column = word
            elif word in ("cases", "controls"):
                among = among & ((word == "cases") == ILL)
            elif word == "rare_levels":
                among = among & self.unnamed[column]
            for own in (own for own in ("site", "region", "sex", "stage") if word in KINDS[own]):
                among = among & (KINDS[own] == word)
        return among, column

    def _sums(self, name):
        """Yield the sums that one value gives away."""
        value, words = self.values[name], re.sub(r"\.(low|high|se)$", "", name).split(".")
        is_of_rows = {"rows", "selected", "filtered", "excluded", "resamples"} & {*words}
        if value.kind in ("setting", "text") or is_of_rows or name.startswith("all_equal"):
            return
        if "vs" in words:
            at = words.index("vs")
            sides = [self._people(words[:at])[0], self._people(words[at + 1 :])[0]]
            sides = [sides[0] & sides[1]] if self.is_pairwise else sides
            if words[-1] not in ("n", "df"):
                yield from (side & outcome for side in sides for outcome in (ILL, ~ILL))
            return
        (among, column), last = self._people(words), words[-1]
        present = among & (KINDS[column] != "") if column else among
        cells = {
            "n": present,
            "missing": among & ~present,
            "cases": among,
            "controls": among,
            "tp": among & ILL & POSITIVE,
            "fn": among & ILL & ~POSITIVE,
            "fp": among & ~ILL & POSITIVE,
            "tn": among & ~ILL & ~POSITIVE,
        }
        # The bins, horizons and classes of the other methods are not picked out by a label.
        is_own_split = {"bin", "thresholds", "counts", "four", "mild", "moderate", "severe"} & {
            *words
        }
        if last in cells and not is_own_split:
            assert value.value == self.truth @ cells[last], f"the reader misreads {name}"
            yield cells[last]
        elif words[-2:] == ["indeterminate", "share"]:
            yield present
        elif {"worst", "best"} & {*words}:
            yield among & (ILL if last == "sensitivity" else ~ILL)
        elif last == "share":
            yield from (present, self._people(words[:-2])[0] & (KINDS[column] != ""))
        elif last in ("sensitivity", "specificity") and not is_own_split:
            yield from (cells[x] for x in (("tp", "fn") if last == "sensitivity" else ("tn", "fp")))
        elif last == "smd":  # as good as the shares that it is made from
            if words[-2] != column:
                yield from (present & ILL, present & ~ILL)
        elif not self.is_table:
            yield from (among & ILL, among & ~ILL)
        elif last == "mean" and not any(n.endswith(f".{column}.mean") for n in self.withheld):
            # With every group's mean and the total's, the groups' sizes can be solved for.
            yield present

    def small_sets(self):
        """Yield each set of a few people, by its column and label."""
        for column, labels in LABELS.items():
            sets = {label or "blank": KINDS[column] == label for label in labels}
            if self.is_table and column in self.keys["columns"]:
                sets["rare"] = self.unnamed[column] & (column in ("site", "sex", "stage"))
            for label, among in sets.items():
                among = among & self.used
                if self.is_pairwise:
                    among = among & ((KINDS["marker"] != "") | (KINDS["other"] != ""))
                if 0 < self.truth @ among < FEWEST:
                    yield column, label, among

    def secrets(self):
        """Yield the counts that must not be found, each with its name."""
        results = {
            "cases": ILL,
            "true positives": ILL & POSITIVE,
            "false positives": ~ILL & POSITIVE,
        }
        by = self.keys.get("group")
        for column, label, among in self.small_sets():
            own = dict(results)
            if self.is_table and by:
                others = self.keys["columns"] if column == by else [by]
                own = {f"{c} {x}": KINDS[c] == x for c in others for x in LABELS[c]}
            for what, has in own.items():
                if len({*has[among & self._possible]}) == 2:  # else everybody is alike in it
                    yield f"{what} among {column} {label}", among & has
        # So are the test results of a level's few cases, or of its few controls.
        for column in ("site", "sex", "stage"):
            for label, side in itertools.product(LABELS[column], (ILL, ~ILL)):
                if 0 < self.truth @ (among := self.used & side & (KINDS[column] == label)) < FEWEST:
                    yield f"results of one outcome in {column} {label}", among & POSITIVE

    @property
    def _possible(self):
        """The kinds of people that there can be, since the reader knows which labels occur."""
        occur = [np.isin(KINDS[c], KINDS[c][(self.truth > 0) & self.used]) for c in LABELS]
        return np.logical_and.reduce(occur)

    def found_out(self):
        """List the secrets that follow from what is published."""
        sizes = [self.used & (KINDS[column] == x) for column, own in LABELS.items() for x in own]
        possible, secrets = self._possible, dict(self.secrets())
        known = np.unique(np.array([*self.published, *sizes])[:, possible], axis=0).astype(float)
        wanted = np.array([*secrets.values(), ILL])[:, possible].astype(float)
        weights = np.linalg.lstsq(known.T, wanted.T, rcond=1e-9)[0]
        misses = abs(known.T @ weights - wanted.T).max(axis=0)
        return [name for name, miss in zip(secrets, misses, strict=False) if miss < 1e-6]
