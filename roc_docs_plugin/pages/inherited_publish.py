"""Take an inherited `publish` away from a block that uses more than its parent published."""

from copy import deepcopy

from roc_docs_plugin.compute.job import data_holders
from roc_docs_plugin.pages.block import Block
from roc_docs_plugin.pages.inheritance import Given, from_anywhere, method_of, sources
from roc_docs_plugin.privacy.rows import HasExcluded, Keys, stays_within


def with_publish_settled(
    block: Block, keys: dict[str, Given], parent: dict[str, Given], has_excluded: HasExcluded
) -> dict[str, Given]:
    """Return a block's keys, without an inherited `publish` that may not pass to it."""
    inherited = {key: given.value for key, given in keys.items() if given.by is not block}
    private = _unpublished(inherited)
    # On another page, the same `roc:ID.risk` may be a model of other columns.
    child, before = (
        {key: from_anywhere(value, by.page, block.page) for key, (value, by) in each.items()}
        for each in (keys, parent)
    )
    child, before = (each | {"method": method_of(each)} for each in (child, before))
    if private == inherited or stays_within(child, before, has_excluded, sources):
        return keys
    return {
        key: Given(private[key], given.by) if key in inherited else given
        for key, given in keys.items()
        if key in private or key not in inherited
    }


def _unpublished(keys: Keys) -> Keys:
    private = deepcopy(keys)
    for _, holder in data_holders(private):
        holder.pop("publish", None)
    return private
