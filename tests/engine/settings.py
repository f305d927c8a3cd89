"""Blocks of `method: roc` that between them use every setting of its statistics."""

from typing import Literal

from roc_engine.keys.checking import fields, shapes
from roc_engine.keys.data import TableKeys
from roc_engine.methods.roc.keys import RocKeys

_SIZE = 120
ROWS = {
    "y": [row % 2 for row in range(_SIZE)],
    **{
        name: [row * step % 53 + 15 * (row % 2) for row in range(_SIZE)]
        for name, step in (("a", 7), ("b", 11), ("c", 19))
    },
    "site": ["north" if row < 50 else "south" for row in range(_SIZE)],
    "third": [row // 2 % 3 for row in range(_SIZE)],
    "family": [row // 4 for row in range(_SIZE)],
    "n": [1 + row % 3 for row in range(_SIZE)],
}
_ONE = {"data": ROWS, "outcome": "y", "score": "a", "resamples": 30}
_ONE["cutoffs"] = {"fixed": 30, "best": "youden"}
_DESIGNS = {
    "three scores": _ONE | {"score": ["a", "b", "c"]},
    "groups": _ONE | {"group": "site"},
}
_WITH_VALUES = {
    "cluster": "family",
    "weight": "n",
    "subgroups": "third",
    "folds": "third",
    "margin": 0.05,
    "prevalence": 0.1,
    "bands": [20, 40],
    "partial": {"specificity": [0.8, 1]},
    "cutoffs": {"a": "youden", "b": "closest", "c": {"sensitivity": 0.9}, "d": {"miss_cost": 3}},
}


def _choices(key):
    """The words that a key offers, and `true` if it is a switch."""
    for shape in shapes(fields(RocKeys)[key].type):
        if shape.base is Literal or shape.base is bool:
            yield from shape.arguments or [True]


_OF_ANALYSIS = [key for key in fields(RocKeys) if key not in fields(TableKeys)]
_SETTINGS = [
    *_WITH_VALUES.items(),
    *((key, word) for key in _OF_ANALYSIS for word in _choices(key)),
]
EVERY_SETTING = {
    f"{design}, {key}: {value}": keys | {key: value}
    for design, keys in _DESIGNS.items()
    for key, value in _SETTINGS
} | {"simulated": {"simulate": {"seed": 1, "n": 80, "prevalence": 0.4, "auc": 0.8}}}
