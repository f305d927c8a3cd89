"""The validation page: reference values beside this engine's, and the site's own blocks."""

from contextlib import suppress
from decimal import Decimal
from typing import Any, NamedTuple

from roc_docs_plugin.compute.job import Job
from roc_docs_plugin.config.changes import MethodChange
from roc_docs_plugin.config.fingerprints import versions_of
from roc_docs_plugin.config.methods import (
    DEFAULT_METHOD,
    method_named,
    method_yaml,
    working_methods,
)
from roc_docs_plugin.config.templates import render
from roc_docs_plugin.hosts.sections.coverage_figures import section as coverage
from roc_docs_plugin.pages.block import Block
from roc_docs_plugin.pages.claims import claims_of
from roc_docs_plugin.problems import Place, Problem, ProblemError
from roc_docs_plugin.render.literals import as_yaml
from roc_docs_plugin.render.scripts import named_releases
from roc_docs_plugin.site import Site
from roc_engine.errors import InputError
from roc_engine.results.rounding import places_of


class ReferenceRow(NamedTuple):
    name: str
    words: str
    published: str
    computed: Any
    intended: str | None  # why it may differ

    @property
    def agrees(self) -> bool:
        """Tell whether it agrees to within half a unit in the last published place."""
        tolerance = Decimal(5).scaleb(-places_of(self.published) - 1)
        is_number = isinstance(self.computed, int | float)
        return is_number and abs(Decimal(self.computed) - Decimal(self.published)) <= tolerance


class ReferenceCase(NamedTuple):
    method: str
    title: str
    source: str
    settings: str
    rows: list[ReferenceRow]


class Listed(NamedTuple):
    block: Block
    address: str
    method: str
    seeds: list[str]
    claims: list[str]
    stored_by: str  # the releases that computed a result whose data are absent
    later_changes: list[MethodChange]
    is_imported: bool


def comparisons(site: Site, place: Place) -> list[ReferenceCase]:
    """Compute each method's reference cases with this engine."""
    cases = [
        (name, case)
        for name in working_methods()
        if (file := method_named(name).references)
        for case in method_yaml(file)
    ]
    jobs = [Job(method, case["keys"], is_for_site=False) for method, case in cases]
    site.runner.prepare([(job, None) for job in jobs])
    found = []
    for (method, case), job in zip(cases, jobs, strict=True):
        try:
            values = site.runner.computed(job).record.values
        except InputError as error:
            raise ProblemError.at(place, f"the reference case “{case['title']}”: {error}") from None
        rows = []
        for name, (words, published) in case["values"].items():
            changes = site.project.options.intended_changes
            reason = next((each.reason for each in changes if each.covers(method, name)), None)
            computed = values[name].value if name in values else None
            rows.append(ReferenceRow(name, words, published, computed, reason))
        # A case that brings its rows along would fill the page with them.
        keys = {key: value for key, value in case["keys"].items() if key != "data"}
        settings = as_yaml(({} if method == DEFAULT_METHOD else {"method": method}) | keys)
        found.append(ReferenceCase(method, case["title"], case["source"], settings, rows))
    return found


def _listed(site: Site, block: Block, page: str) -> Listed:
    plan, record = site.plan(block), site.computed(block).record
    drawn = (keys.get("simulate", {}) for keys in plan.job.sources)
    seeds = [f"data {keys['seed']}" for keys in drawn if "seed" in keys]
    if record.is_random and "seed" in record.values:
        seeds.append(f"resampling {record.values['seed'].value}")
    address = block.address_from(page)
    if not plan.show and method_named(plan.job.method).compute:
        address = f"{address.partition('#')[0]}#{block.settings_anchor}"
    is_imported = method_named(plan.job.method).is_imported
    computed = site.computed(block)
    stored_by = named_releases(computed.code) if plan.job.absent and not is_imported else ""
    stored = stored_by, computed.later_changes
    return Listed(block, address, plan.job.method, seeds, claims_of(block), *stored, is_imported)


def markdown(site: Site, page: str, place: Place) -> str:
    compared = comparisons(site, place)
    differing = [(case, row) for case in compared for row in case.rows if not row.agrees]
    if wrong := [(case, row) for case, row in differing if not row.intended]:
        raise ProblemError(
            Problem(
                place,
                f"the engine gives {row.name} = {row.computed} for “{case.title}”, but the "
                f"reference value is {row.published}. If that is meant, list `{row.name}` for "
                f"`method: {case.method}` under the `intended_changes` option.",
                is_failed_check=True,
            )
            for case, row in wrong
        )
    blocks = []
    for other in site.library.all():
        for block in () if other.path in site.library.withheld else other.blocks:
            with suppress(ProblemError):
                blocks.append(_listed(site, block, page))
    return render(
        "markdown/validation.md.jinja",
        versions=versions_of(DEFAULT_METHOD),
        compared=compared,
        total=sum(len(case.rows) for case in compared),
        differing=len(differing),
        intended=site.project.options.intended_changes,
        blocks=blocks,
        coverage=coverage.markdown(),
        places_of=places_of,
    )
