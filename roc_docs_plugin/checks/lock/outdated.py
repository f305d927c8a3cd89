"""List the stored results whose method, or whose privacy rules, have changed since."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from roc_docs_plugin.config.fingerprints import package_versions
from roc_docs_plugin.config.methods import method_named
from roc_docs_plugin.config.project import RESULTS
from roc_docs_plugin.config.templates import markdown_code
from roc_docs_plugin.pages.block import Block
from roc_docs_plugin.problems import ProblemError
from roc_docs_plugin.site import Site


def outdated_results(site: Site, *, markdown: bool) -> str:
    """Say which stored results their data might now give otherwise, why, and what to do."""
    found = defaultdict(list)
    for block in site.library.blocks:
        with suppress(ProblemError):
            for reason in _reasons(site, block):
                found[reason].append(markdown_code(block.identity) if markdown else block.identity)
    if not found:
        return ""
    lines = ["", *["### Stored results\n"] * markdown]
    lines += [
        "These stored results are shown as they were computed. Their method has changed "
        "since, so the same data may give other numbers."
    ]
    for reason, blocks in found.items():
        lines += [f"\n- {reason}\n  Stored before that: {', '.join(blocks)}."]
    lines += [
        "\nThis does not fail the check. To bring them up to date, run `roc-docs lock` where the "
        f"data are, and commit roc.lock and {RESULTS}/."
    ]
    return "\n".join(lines)


def revealing_results(site: Site, *, markdown: bool) -> str:
    """Say which stored results hold what may not leave, and what to do."""
    found = []
    for block in site.library.blocks:
        with suppress(ProblemError):
            if site.runner.stored.screened_again(site.plan(block).job):
                found.append(markdown_code(block.identity) if markdown else block.identity)
    if not found:
        return ""
    return (
        "\nAn earlier release stored ids, or results about a few people, for "
        f"{', '.join(found)}. The pages leave those out, but roc.lock and {RESULTS}/ have them. "
        "Run `roc-docs lock`, which needs no data for this, and commit both. Your Git history "
        "will still have the old files."
    )


def _reasons(site: Site, block: Block) -> Iterator[str]:
    if not (job := site.plan(block).job).stored:
        return
    stored = site.runner.stored.as_stored(job)
    names = [*stored.record.named(), *stored.record.series, *stored.record.tables]
    for change in stored.later_changes:
        if any(map(change.covers, names)):
            yield f"`{job.method}`, in release {change.release}: {change.reason}"
    for package, now in (
        () if method_named(job.method).changes else package_versions(job.method).items()
    ):
        if package != "engine" and (then := stored.code.get(package, now)) != now:
            yield (
                f"`{job.method}`: {package} went from version {then} to {now}, and does not say "
                "whether its numbers changed."
            )
