"""Name and pair the curves of several scores in several groups. Each is `GROUP.SCORE`."""

from collections.abc import Sequence
from itertools import combinations

from msgspec import structs

from roc_engine.results.record import Curve


def in_group(curve: Curve, name: str, label: str) -> Curve:
    """Return a score's curve, as it is known in one group or named sample."""
    if not curve.name:
        return structs.replace(curve, name=name, label=label)
    return structs.replace(curve, name=f"{name}.{curve.name}", label=f"{curve.score}, {label}")


def is_crossed(curve: Curve) -> bool:
    """Tell whether this is one of several scores in one of the groups."""
    return "." in curve.name


def group_name(curve: Curve) -> str:
    """Return the name of a curve's group or sample, in a study that has those."""
    return curve.name.partition(".")[0]


def group_label(curve: Curve) -> str:
    return curve.label.removeprefix(f"{curve.score}, ") if is_crossed(curve) else curve.label


def score_name(curve: Curve) -> str:
    """Return the name of a curve's score. It is empty unless the curve is crossed."""
    return curve.name.partition(".")[2]


def aliases(curve: Curve) -> list[str]:
    """List what a key may call this curve, the most specific first."""
    if not is_crossed(curve):
        return [curve.name, curve.label]
    return [curve.name, score_name(curve), curve.score, group_name(curve), group_label(curve)]


def compared_pairs(curves: Sequence[Curve]) -> list[tuple[int, int]]:
    """List every pair; or, if crossed, those within a group and then those of one score."""
    pairs = list(combinations(range(len(curves)), 2))
    if not is_crossed(curves[0]):
        return pairs
    return [
        (i, j)
        for shared in (group_name, score_name)
        for i, j in pairs
        if shared(curves[i]) == shared(curves[j])
    ]


def equal_sets(curves: Sequence[Curve]) -> dict[str, list[int]]:
    """Return the sets of three or more curves that are tested at once, by the name of the test."""
    sets: dict[str, list[int]] = {}
    for at, curve in enumerate(curves):
        names = [f"all_equal.in.{group_name(curve)}", f"all_equal.of.{score_name(curve)}"]
        for name in names if is_crossed(curve) else ["all_equal"]:
            sets.setdefault(name, []).append(at)
    return {name: members for name, members in sets.items() if len(members) > 2}
