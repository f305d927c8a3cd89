"""Refuse a name under `labels.columns`, `units` or `levels` that would label nothing."""

from collections.abc import Iterable, Iterator

from roc_docs_plugin.compute.computed import Computed
from roc_docs_plugin.pages.block import Block
from roc_docs_plugin.problems import Problem, ProblemError
from roc_engine.errors import suggestion
from roc_engine.keys.columns import asked_columns
from roc_engine.keys.data import TableKeys
from roc_engine.keys.spelling import loose_name
from roc_engine.methods.formula.keys import FormulaKeys
from roc_engine.results.curves import score_name


def check_labelled_columns(block: Block, results: Iterable[Computed]) -> None:
    """Check the labels that a block itself gives against the site's results, read as needed.

    Another block's column will do, as labels pass on through `from`, or are copied from block to
    block. A file's header will not, as the file may be absent.
    """
    labels = block.page_keys.labels
    unknown = [(k, name) for k in ("columns", "units", "levels") for name in getattr(labels, k)]
    if not unknown:
        return
    known: dict[str, str] = {}
    try:
        for computed in results:
            known |= {loose_name(name): name for name in _names(computed) if name}
            if not (unknown := [each for each in unknown if loose_name(each[1]) not in known]):
                return
    except ProblemError:
        return  # The block that fails may be the one that uses them, and it reports its own error.
    raise ProblemError(
        Problem(
            block.line_of("labels", key, name),
            f"`labels.{key}` names `{name}`, but no block uses such a column. "
            + suggestion(name, known.values()),
        )
        for key, name in unknown
    )


def _names(computed: Computed) -> Iterator[str]:
    """Yield the columns that an analysis uses, and their short names."""
    for keys in (computed.keys, *(getattr(computed.keys, "samples", None) or {}).values()):
        for (_, *short), column in asked_columns(keys).items():
            yield from (name for name in (*short, column.given) if isinstance(name, str))
        yield from getattr(keys, "where", None) or ()
        yield from keys.prepared_names if isinstance(keys, TableKeys) else ()
    yield from computed.keys.names if isinstance(computed.keys, FormulaKeys) else ()
    # A data set or a simulation has a score that no key names.
    for curve in computed.record.curves:
        if curve.score:
            yield from (curve.score, score_name(curve))
