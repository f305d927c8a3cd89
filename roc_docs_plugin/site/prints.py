"""Tell the privacy gate which of a block's scores the site prints, and to what digits."""

from msgspec.structs import replace

from roc_docs_plugin.compute.computed import Computed
from roc_docs_plugin.compute.job import Job, Printing
from roc_docs_plugin.pages.uses import ANY_DIGITS
from roc_docs_plugin.privacy.gate import Prints, gated, is_score, screened
from roc_docs_plugin.render.look import Look
from roc_docs_plugin.render.views.formatting import prose_formats, table_formats
from roc_docs_plugin.render.views.showing import printed_formats
from roc_docs_plugin.render.views.typesetting import styled


def through_gate(computed: Computed, job: Job) -> Computed:
    """Return what may leave of a job's result. If its rows are public, only ids are held back."""
    if (printing := job.printing) is None:
        return screened(computed, job) if job.is_for_site else computed
    passed = gated(computed, job, lambda own: _prints(own, printing))
    return replace(passed, quoted=quoted_scores(passed, printing))


def quoted_scores(computed: Computed, printing: Printing) -> dict[str, list[str]]:
    """Pick the quotes that the gate has a say in."""
    values, quoted = computed.record.named(), printing.quoted.items()
    return {name: specs for name, specs in quoted if name in values and values[name].is_on_scale}


def _prints(computed: Computed, printing: Printing) -> Prints:
    scores = {name: value for name, value in computed.record.named().items() if is_score(value)}
    settings = printing.labels, printing.figure, printing.tables, printing.outputs, printing.style
    look = Look(printing.show, *settings, gives_cutoffs=printing.gives_cutoffs)
    # What the block itself states is nobody's score, and prints as it was typed.
    found = [name for name, value in scores.items() if not value.given]
    prints = Prints(printed_formats(look.subject(computed), look.show, found), {}, {})
    with styled(printing.style):
        for name in scores.keys() & printing.quoted.keys():
            value, specs = scores[name], set(printing.quoted[name])
            prints.quoted[name] = {f for s in specs - {ANY_DIGITS} for f in prose_formats(value, s)}
            if ANY_DIGITS in specs:
                prints.used[name] = set(table_formats(value))
    return prints
