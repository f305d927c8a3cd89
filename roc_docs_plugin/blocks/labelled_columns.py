"""Refuse a name under `labels.columns` or `labels.units` that would label nothing."""

from collections.abc import Iterable, Iterator

from roc_docs_plugin.blocks.block import Block
from roc_docs_plugin.compute.computed import Computed
from roc_docs_plugin.problems import Problem, ProblemError
from roc_engine.errors import suggestion
from roc_engine.keys.columns import asked_columns
from roc_engine.keys.spelling import loose_name
from roc_engine.results.curves import score_name


def check_labelled_columns(block: Block, results: Iterable[Computed]) -> None:
    """Check the labels that a block itself gives, and not those that it inherits.

    `results` are its own and then those of the blocks that start from it, read only as needed.
    """
    labels = block.page_keys.labels
    unknown = [(key, name) for key in ("columns", "units") for name in getattr(labels, key)]
    known: list[str] = []
    for computed in results if unknown else ():
        known += _names(computed)
        loose = set(map(loose_name, known))
        if not (unknown := [(key, name) for key, name in unknown if loose_name(name) not in loose]):
            return
    hints = list(dict.fromkeys(filter(None, known)))
    if unknown:
        raise ProblemError(
            Problem(
                block.line_of("labels", key, name),
                f"`labels.{key}` names `{name}`, but neither this block nor one that starts from "
                f"it uses such a column. {suggestion(name, hints) if hints else 'Remove it.'}",
            )
            for key, name in unknown
        )


def _names(computed: Computed) -> Iterator[str]:
    """The columns that an analysis uses, and their short names."""
    for keys in (computed.keys, *(getattr(computed.keys, "samples", None) or {}).values()):
        for (_, *short), column in asked_columns(keys).items():
            yield from (name for name in (*short, column.given) if isinstance(name, str))
        yield from getattr(keys, "where", None) or ()
    # A data set or a simulation has a score that no key names.
    for curve in computed.record.curves:
        if curve.score:
            yield from (curve.score, score_name(curve))
