"""Tell the author what changed since the lock, in a terminal or a pull request."""

import re
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher

from roc_docs_plugin.checks.lock.changes import Change
from roc_docs_plugin.checks.lock.entries import FIGURE
from roc_docs_plugin.checks.lock.parts import PartChange, Reworded
from roc_docs_plugin.checks.lock.sentences import Reading, Sentence, by_sentence
from roc_docs_plugin.config.templates import markdown_text, render
from roc_docs_plugin.problems import Problem
from roc_docs_plugin.render.views.formatting import in_full

_MOST_LINES = 6  # for one table or paragraph
_WORD = r"[<>−]?\w+(?:[.,·]\d+)*%?|."


def heading(changes: Sequence[Change]) -> str:
    """Say in one line what is wrong, and what to do."""
    if any(change.is_drift for change in changes):
        what = "Drift: values changed though their blocks and data did not."
    else:
        what = "roc.lock is not current."
    return f"{what} Read what changed, then run `roc-docs lock`."


def counted(count: int, noun: str) -> str:
    """Write `1 block` or `2 blocks`."""
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def marked(old: str, new: str, swap: Callable[[str, str], str], same: Callable[[str], str]) -> str:
    """Merge two texts. What differs goes through `swap`, and the rest through `same`."""
    before, after = re.findall(_WORD, old), re.findall(_WORD, new)
    pieces, phrases = [], 0
    for kind, start, end, first, last in SequenceMatcher(None, before, after, False).get_opcodes():
        was, now = "".join(before[start:end]), "".join(after[first:last])
        pieces.append(same(now) if kind == "equal" else swap(was, now))
        phrases += kind != "equal" and any(map(str.isalpha, was + now))
    # A sentence that was reworded in several places is easier to read whole.
    return swap(old, new) if phrases > 1 else "".join(pieces)


def struck_out(old: str, new: str) -> str:
    """Write a sentence in Markdown, with its former words struck out."""

    def same(text: str) -> str:
        return " ".join(map(markdown_text, text.split(" ")))

    def swap(was: str, now: str) -> str:
        both = {"del": was, "ins": now}.items()
        return " ".join(f"<{tag}>{same(text)}</{tag}>" for tag, text in both if text)

    return marked(old, new, swap, same)


def sentences(changes: Sequence[Change]) -> dict[Sentence, list[Reading]]:
    """Collect the author's sentences that read differently."""
    return by_sentence(reading for change in changes for reading in change.readings)


def _listed(changes: Sequence[Change]) -> list[Change]:
    """Pick the blocks that get a line. Drift that changes nothing printed is only counted."""
    loud = [c for c in changes if c.parts or c.readings or c.removed or not c.is_drift]
    return sorted(loud or changes[:1], key=lambda change: not change.parts)


def _why(change: Change) -> str:
    counts = {"new": change.added, "gone": change.removed}
    tally = ", ".join(f"{counted(n, 'value')} {what}" for what, n in counts.items() if n)
    return "; ".join(change.causes) + (f" ({tally})" if tally else "")


def _first_texts(part: PartChange) -> tuple[list[Reworded], str]:
    more = len(part.texts) - _MOST_LINES
    return (part.texts[:_MOST_LINES], f"and {more} more") if more > 1 else (part.texts, "")


def _reasons(changes: Sequence[Change]) -> list[str]:
    return list(dict.fromkeys(reason for change in changes for reason in change.reasons))


def _total(changes: Sequence[Change]) -> str:
    """Count the values that moved. If none prints differently, show one of them."""
    values = [(change, value) for change in changes for value in change.values]
    if not values:
        return ""
    blocks = counted(len({change.identity for change, _ in values}), "block")
    total = f"In all, {counted(len(values), 'value')} changed, in {blocks}."
    if any(change.parts or change.readings for change in changes):
        return f"{total} Those not shown above keep their printed digits, or are not printed."
    change, (name, old, new) = min(values, key=lambda each: each[1].name.startswith(FIGURE))
    example = f"{name} of {change.identity}: {in_full(old)} → {in_full(new)}"
    return f"{total} Each keeps its printed digits, or is not printed. One is {example}."


def as_text(changes: Sequence[Change]) -> str:
    """Write the report for a terminal: sentences, then tables and figures, then one count."""

    def quoting() -> Iterator[str]:
        for sentence, readings in sentences(changes).items():
            yield f"{sentence.place}: {sentence.text}"
            yield from (f"  {r.reference}: read {r.old}, now reads {r.new}" for r in readings)

    def blocks() -> Iterator[str]:
        for change in _listed(changes):
            label = "drift in " if change.is_drift else ""
            yield f"{change.place}: {label}{change.identity}: {_why(change)}"
            for part in change.parts:
                yield f"  {part.name}"
                texts, more = _first_texts(part)
                for where, old, new in texts:
                    both = marked(old, new, "[{} → {}]".format, str)
                    yield f"    {where}: {old} → {new}" if where else f"    {both}"
                yield from [f"    {more}"] if more else []

    sections = {
        "Sentences that read differently:": list(quoting()),
        "Blocks, with each table and figure that changed:": list(blocks()),
        "Reasons that the software's authors give:": [f"- {each}" for each in _reasons(changes)],
    }
    filled = ["\n".join([title, *lines]) for title, lines in sections.items() if lines]
    return "\n\n".join(filter(None, [*filled, _total(changes)])).replace("\xa0", " ")


def as_markdown(changes: Sequence[Change], problems: Sequence[Problem]) -> str:
    """Write the report for a pull request."""
    return render(
        "markdown/drift.md.jinja",
        changes=_listed(changes),
        problems=problems,
        heading=heading(changes),
        sentences=sentences(changes),
        reasons=_reasons(changes),
        total=_total(changes),
        why=_why,
        first_texts=_first_texts,
        counted=counted,
        struck_out=struck_out,
    )
