"""The one gate through which a private file's result leaves the author's machine.

Pages, downloads, the cache, the lock and the stored results hold only what passes. It treats every
method alike, by the kinds of its values and by what it says of its series.
"""

from collections.abc import Collection
from contextlib import suppress

from msgspec.structs import astuple, replace

from roc_docs_plugin.compute.computed import Computed
from roc_docs_plugin.compute.job import Job, Printing
from roc_docs_plugin.config.presentation import FigureKeys
from roc_docs_plugin.render.views.formatting import (
    Watched,
    check_format,
    in_prose,
    places_in,
    printed_number,
    tabled,
)
from roc_docs_plugin.render.views.hidden_columns import with_values
from roc_docs_plugin.render.views.showing import printed_formats
from roc_docs_plugin.render.views.subject import Subject
from roc_docs_plugin.render.views.typesetting import styled
from roc_engine.errors import InputError
from roc_engine.results.record import Printable, Record, Value

# In place of a format, for a claim or a derivation: whatever digits are let out will do.
ANY_DIGITS = "any"

_UNPRINTED = "the data are not published, and no page prints it"


def gated(computed: Computed, job: Job) -> Computed:
    """Only what the site prints. A stored result can pass again, and then only loses."""
    if job.printing is None:
        return computed
    record = computed.record

    def is_kept(name: str) -> bool:
        return name.rpartition(".")[2] in job.extras and name not in record.of_rows

    record = replace(
        record,
        series={name: columns for name, columns in record.series.items() if is_kept(name)},
        tables={name: rows for name, rows in record.tables.items() if is_kept(name)},
        withheld=record.of_rows,
    )
    printing, quoted = job.printing, quoted_scores(record, job.printing)
    settings = printing.tables, printing.outputs, printing.style
    subject = Subject(
        computed.keys,
        record,
        printing.labels,
        FigureKeys(curves=printing.curves),
        *settings,
        gives_cutoffs=printing.gives_cutoffs,
    )
    formats = printed_formats(subject, printing.show)
    with styled(printing.style):
        for name, value in record.named().items():
            for spec in quoted.get(name, ()):
                formats.setdefault(name, set()).update(_formats_in_prose(value, spec))

    named = record.named().items()
    record = with_values(record, {name: _released(v, formats.get(name, ())) for name, v in named})
    return replace(computed, record=record, quoted=quoted)


def quoted_scores(record: Record, printing: Printing) -> dict[str, list[str]]:
    """Those of the quotes that the gate has a say in."""
    values = record.named()
    quoted = printing.quoted.items()
    return {name: specs for name, specs in quoted if name in values and values[name].is_on_scale}


def _formats_in_prose(value: Value, spec: str) -> set[str]:
    if spec:
        return {spec}
    with suppress(InputError):
        in_prose(watched := Watched(*astuple(value)))
    return watched.formats


def _released(value: Value, specs: Collection[str]) -> Value:
    if not value.is_on_scale or not isinstance(value.value, int | float):
        return value
    numbers = _numbers(value, set(specs) - {ANY_DIGITS})
    if ANY_DIGITS in specs and all(number is None for number in numbers.values()):
        if value.printable is not None:
            return value
        tabled(watched := Watched(value.value, value.kind, text=value.text))
        numbers |= _numbers(value, watched.formats)
    places = {spec: places_in(value, spec) for spec in numbers if numbers[spec] is not None}
    printable = Printable(numbers, max(places.values(), default=0))
    if value.given:
        return replace(value, alike=None, printable=printable)
    if not places:
        return Value(None, value.kind, _UNPRINTED, withheld=True, printable=printable)
    finest = numbers[max(places, key=places.__getitem__)]
    return Value(finest, value.kind, text=value.text if "" in places else None, printable=printable)


def _numbers(value: Value, specs: Collection[str]) -> dict[str, int | float | None]:
    numbers = {}
    for spec in sorted(specs):
        # A format that is wrong, or that needs absent data, is reported at its sentence.
        with suppress(InputError):
            check_format(spec)
            numbers[spec] = printed_number(value, spec)
    return numbers
