"""Apply the author's `figure`, `tables` and `outputs` keys to the parts that a view made."""

import re
from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from roc_docs_plugin.config.presentation import Remark, TableLook
from roc_docs_plugin.render.figures.chart import (
    Annotation,
    Axis,
    Chart,
    Figure,
    FigureStyle,
    Flow,
    Panels,
)
from roc_docs_plugin.render.views.citing import uncited
from roc_docs_plugin.render.views.parts import Explorer, Part, Shown, Table, on_one_line
from roc_docs_plugin.render.views.ranges import with_ranges
from roc_docs_plugin.render.views.subject import Subject
from roc_engine.errors import InputError, suggestion
from roc_engine.keys.spelling import loose_name


def table_look(subject: Subject[Any], *names: str) -> TableLook:
    """Return the block's settings, overridden by those of these outputs."""
    look = subject.table
    for own in filter(None, map(subject.outputs.get, names)):
        given = {key: getattr(own, key) for key in TableLook.__struct_fields__}
        look = replace(look, **{k: v for k, v in given.items() if v is not None})
    return look


def main_figure(shown: Sequence[Shown]) -> str | None:
    """Pick the part that `figure`'s words go to: the first square chart, or else the first."""
    figures = [each for each in shown if isinstance(each.part, Figure | Explorer)]
    square = [each for each in figures if isinstance(each.part, Chart) and each.part.aspect == 1]
    return next((each.id for each in square or figures), None)


def with_choices(shown: list[Shown], subject: Subject[Any]) -> list[Shown]:
    _check_parts(shown, subject)
    _check_columns(shown, subject)
    main = main_figure(shown)

    def chosen(each: Shown) -> Part:
        if isinstance(each.part, Table):
            look = table_look(subject, each.output, each.id)
            table = with_columns(each.part, look.columns, subject.style.p_letter)
            if (look.intervals or subject.style.intervals) == "below":
                return table
            return replace(table, rows=[list(map(on_one_line, row)) for row in table.cells])
        if isinstance(each.part, Explorer):
            curve = _chart(each.part.curve, subject, each.id == main)
            bars = _chart(each.part.distribution, subject, False)
            return replace(each.part, curve=curve, distribution=bars)
        if isinstance(each.part, Panels | Flow):
            keys, figure = subject.figure, each.part
            if each.id == main:
                title, caption = keys.title or figure.title, keys.caption or figure.caption
                figure = replace(figure, title=title, caption=caption)
            return replace(figure, look=_look(subject))
        return (
            _chart(each.part, subject, each.id == main)
            if isinstance(each.part, Chart)
            else each.part
        )

    # An output's figures, such as one for each horizon, are there to be compared.
    ranged = next((each.output for each in shown if each.id == main), None)

    def finished(each: Shown) -> Part:
        part = chosen(each)
        if each.output == ranged and isinstance(part, Figure | Explorer):
            part = with_ranges(part, subject.figure)
        if each.id == main and isinstance(own := getattr(part, "curve", part), Chart):
            _check_annotations(own, subject.figure.annotations)
        return part

    return [each._replace(part=finished(each)) for each in shown]


def _look(subject: Subject[Any]) -> FigureStyle:
    keys = subject.figure
    colours = tuple(colour.lower() for colour in keys.colours)
    marks = subject.style.decimal_mark, subject.style.leading_zero
    return FigureStyle(keys.width, keys.dpi, colours, keys.greyscale, *marks)


def _chart(chart: Chart, subject: Subject[Any], is_main: bool) -> Chart:
    keys = subject.figure

    def axis(own: Axis, label: str | None) -> Axis:
        words = label if is_main and label else own.label
        return replace(own, label=words, percent=own.percent or (keys.percent and own.is_share))

    y = axis(chart.y, keys.y_label) if isinstance(chart.y, Axis) else chart.y
    chart = replace(chart, x=axis(chart.x, keys.x_label), y=y, look=_look(subject))
    if not is_main:
        return chart
    remarks = [Annotation(each.x, each.y, each.text, "centre") for each in keys.annotations]
    return replace(
        chart,
        title=keys.title or chart.title,
        caption=keys.caption or chart.caption,
        annotations=[*chart.annotations, *remarks],
    )


def _check_annotations(chart: Chart, remarks: Sequence[Remark]) -> None:
    """Refuse an annotation that lies beyond the axes, and so would not be drawn."""
    for at, remark in enumerate(remarks):
        for key, place, axis in (("x", remark.x, chart.x), ("y", remark.y, chart.y)):
            if isinstance(axis, Axis) and not axis.low <= place <= axis.high:
                message = (
                    f"this annotation is off the plot: `{key}` runs from {axis.low:g} to "
                    f"{axis.high:g}. Use the data's units, also on percent axes."
                )
                raise InputError(message, "figure", "annotations", at, key)


def _check_parts(shown: Sequence[Shown], subject: Subject[Any]) -> None:
    """Refuse settings for a part that is not there, such as `cutoffs-3` of two tables."""
    for name in subject.outputs:
        output = name.rpartition("-")[0]
        ids = [e.id for e in shown if e.output == output and isinstance(e.part, Table | Figure)]
        if ids and name not in {each.id for each in shown}:
            message = f"`{output}` has no figure or table `{name}`. It has `{'`, `'.join(ids)}`."
            raise InputError(message, "outputs", name)


def _matches(name: str, heading: str) -> bool:
    """Tell whether a name means a heading. `All (n = 20)` can be named without its count."""
    forms = (uncited(heading), heading.partition(" (n\xa0=")[0])
    return loose_name(name.replace("-", "−")) in (loose_name(f.replace("-", "−")) for f in forms)


def kept_columns(table: Table, names: Sequence[str] | None) -> Sequence[int]:
    """Pick the columns to keep. A table that has none of the named ones stays whole."""
    others = list(enumerate(table.header))[1:]
    picked = [at for name in names or () for at, heading in others if _matches(name, heading)]
    return [0, *dict.fromkeys(picked)] if picked else range(len(table.header))


def with_columns(table: Table, names: Sequence[str] | None, p_letter: str = "p") -> Table:
    kept = kept_columns(table, names)
    header = [re.sub(r"\bp$", p_letter, table.header[at]) for at in kept]
    return replace(table, header=header, rows=[[row[at] for at in kept] for row in table.rows])


def _check_columns(shown: Sequence[Shown], subject: Subject[Any]) -> None:
    looks: dict[tuple[str, ...], TableLook] = {("tables",): subject.table}
    looks |= {("outputs", name): own for name, own in subject.outputs.items()}
    for path, look in looks.items():
        own = [each.part for each in shown if path[-1] in ("tables", each.id, each.output)]
        headings = [heading for part in own if isinstance(part, Table) for heading in part.header]
        for at, name in enumerate(look.columns or () if own else ()):
            if not any(_matches(name, heading) for heading in headings):
                message = f"no table here has the column `{name}`. {suggestion(name, headings)}"
                raise InputError(message, *path, "columns", at)
