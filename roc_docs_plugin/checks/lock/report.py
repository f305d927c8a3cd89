"""The changes since a lock: for a terminal, for a pull request, or for the site's readers."""

from collections.abc import Callable, Iterator, Sequence

from roc_docs_plugin.checks.lock.changes import Change, ValueChange
from roc_docs_plugin.checks.lock.sentences import Reading, Sentence, sentences_of
from roc_docs_plugin.config.references import INLINE_VALUE
from roc_docs_plugin.problems import Place, Problem
from roc_docs_plugin.render.views.formatting import in_full

Filled = Callable[[Place, str], str]

_EXAMPLES = 3


def heading(changes: Sequence[Change]) -> str:
    if any(change.is_drift for change in changes):
        what = "Drift: values changed though their blocks and data did not."
    else:
        what = "roc.lock is not current."
    return f"{what} Read the sentences that quote them, then run `roc-docs lock`."


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def digits(change: ValueChange) -> str:
    if change.is_drawn:
        return "the figure changed"
    if change.new.kind == "text":  # a page may put it in other words, such as a method's name
        return "the text changed"
    if not change.printed:
        return "not printed"
    differing = next(((old, new) for old, new in change.printed if old != new), None)
    return (
        f"printed digits changed: {' → '.join(differing)}"
        if differing
        else "printed digits unchanged"
    )


def reads(reading: Reading) -> str:
    if reading.old == reading.new:
        return f"still reads {reading.new}"
    return f"read {reading.old}, now reads {reading.new}"


def tally(change: Change) -> str:
    counts = {"changed": len(change.values), "new": change.added, "gone": change.removed}
    return ", ".join(f"{count} {what}" for what, count in counts.items() if count)


def sentences(changes: Sequence[Change]) -> list[Sentence]:
    values = (value for change in changes for value in change.values)
    return sentences_of(reading for value in values for reading in value.readings)


def listed(change: Change) -> list[ValueChange]:
    """The values that a page prints. If there are none, a few others show what has moved."""
    values = sorted(change.values, key=lambda v: (not v.prints_differently, v.is_drawn))
    printed = [value for value in values if value.printed or value.new.kind == "text"]
    return printed or values[:_EXAMPLES]


def unlisted(change: Change) -> str:
    names = {value.name for value in listed(change)}
    rest = [value for value in change.values if value.name not in names]
    hidden = sum(not value.is_drawn for value in rest)
    parts = [f"{counted(hidden, 'value')} that no page prints"] if hidden else []
    parts += ["the figures"] if hidden < len(rest) else []
    return f"Also changed: {', and '.join(parts)}." if parts else ""


def summary(changes: Sequence[Change]) -> list[str]:
    values = [value for change in changes for value in change.values]
    printing = sum(value.prints_differently for value in values)
    reading = [s for s in sentences(changes) if any(r.old != r.new for r in s.readings)]
    causes = list(dict.fromkeys(cause for c in changes for cause in c.cause.split("; ")))
    return [
        f"Changed: {counted(len(changes), 'block')}, and {counted(len(values), 'value')} in all.",
        f"Now printed differently: {counted(printing, 'value')}, "
        f"and {counted(len(reading), 'sentence')}.",
        f"Why: {'; '.join(causes[:4])}{'; and more' if causes[4:] else ''}.",
    ]


def as_text(changes: Sequence[Change]) -> str:
    """The sentences come last, where a terminal leaves them on the screen."""

    def lines() -> Iterator[str]:
        for change in changes:
            values = f" (values: {tally(change)})" if tally(change) else ""
            label = "drift in " if change.is_drift else ""
            yield f"{change.place}: {label}{change.identity}: {change.cause}{values}"
            for each in listed(change):
                yield f"  {each.name}: {in_full(each.old)} → {in_full(each.new)} ({digits(each)})"
            if rest := unlisted(change):
                yield f"  {rest}"
        if found := sentences(changes):
            yield "\nSentences that quote them:"
        for sentence in found:
            yield f"{sentence.place}: {sentence.text}"
            yield from (f"  {each.reference}: {reads(each)}" for each in sentence.readings)

    return "\n".join(lines())


def as_markdown(changes: Sequence[Change], problems: Sequence[Problem]) -> str:
    from roc_docs_plugin.config.templates import render

    return render(
        "markdown/drift.md.jinja",
        changes=changes,
        problems=problems,
        heading=heading(changes),
        summary=summary(changes),
        sentences=sentences(changes),
        **{f.__name__: f for f in (counted, digits, in_full, listed, reads, tally, unlisted)},
    )


def for_readers(changes: Sequence[Change], since: str, now: str, filled: Filled) -> str:
    """A page of what now reads differently. `filled` prints an inline value that did not move."""
    from roc_docs_plugin.config.templates import markdown_text, render

    def with_both(sentence: Sentence) -> str:
        moved = {each.reference: each for each in sentence.readings if each.old != each.new}
        first, *rest = INLINE_VALUE.split(sentence.text.lstrip("#>-*+ "))
        text = markdown_text(first)
        for reference, words in zip(map(str.strip, rest[::2]), rest[1::2], strict=True):
            if each := moved.get(reference):
                text += (
                    f" <del>{markdown_text(each.old)}</del> <ins>{markdown_text(each.new)}</ins>"
                )
            else:
                text += f" {markdown_text(filled(sentence.place, reference))}"
            text += (" " if words[:1].isspace() else "") + markdown_text(words)
        return text.strip()

    return render(
        "markdown/changes.md.jinja",
        since=since,
        now=now,
        changes=changes,
        sentences=[s for s in sentences(changes) if any(r.old != r.new for r in s.readings)],
        with_both=with_both,
    )
