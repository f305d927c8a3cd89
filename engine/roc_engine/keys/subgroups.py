"""Keys that ask for results in each level of other columns."""

from typing import Annotated

from roc_engine.errors import InputError
from roc_engine.keys.declaring import Label, about, column

SubgroupColumns = Annotated[
    str | list[str] | dict[str, str] | None,
    column("Adds the results in each level of these columns.", "label", keep_missing=True),
]
SubgroupOrder = Annotated[
    dict[str, list[Label]], about("For any of `subgroups`, its levels in the order to show.")
]


def check_subgroup_order(subgroups: object, order: dict[str, list[str]]) -> None:
    if order and subgroups is None:
        raise InputError("`subgroup_order` needs `subgroups`.", "subgroup_order")
