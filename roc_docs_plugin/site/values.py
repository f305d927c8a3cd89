"""Take a block's keys to its values, and those to their text in a sentence."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from msgspec import convert, structs, to_builtins

from roc_docs_plugin.compute import provenance
from roc_docs_plugin.compute.computed import Computed, NotStoredError
from roc_docs_plugin.compute.job import Job, Printing, Provenance
from roc_docs_plugin.compute.stored import needs_data
from roc_docs_plugin.compute.stored_ids import masked
from roc_docs_plugin.config.methods import keys_of
from roc_docs_plugin.config.presentation import FigureKeys, Labels, OutputKeys
from roc_docs_plugin.config.project import Project
from roc_docs_plugin.config.references import OWN_REF, REF, Reference
from roc_docs_plugin.config.style import style_of
from roc_docs_plugin.pages import inheritance
from roc_docs_plugin.pages.as_written import key_values, label_values
from roc_docs_plugin.pages.block import Block
from roc_docs_plugin.pages.borrowing import Loans
from roc_docs_plugin.pages.claims import Claims
from roc_docs_plugin.pages.data_files import DataFiles
from roc_docs_plugin.pages.inherited_labels import labels_kept
from roc_docs_plugin.pages.inherited_publish import with_publish_settled
from roc_docs_plugin.pages.inherited_rows import as_analysed
from roc_docs_plugin.pages.library import Library
from roc_docs_plugin.pages.memo import Memo
from roc_docs_plugin.pages.numbering import Numbering
from roc_docs_plugin.pages.plan import Found, Plan
from roc_docs_plugin.pages.planning import make_plan
from roc_docs_plugin.pages.uses import Uses
from roc_docs_plugin.privacy.rows import private_data
from roc_docs_plugin.problems import Place, ProblemError
from roc_docs_plugin.render.look import Look, as_typed
from roc_docs_plugin.render.views import formatting
from roc_docs_plugin.render.views.parts import Shown
from roc_docs_plugin.render.views.showing import parts_of
from roc_docs_plugin.render.views.typesetting import styled
from roc_docs_plugin.site.runner import Runner
from roc_engine.errors import InputError, did_you_mean, suggestion
from roc_engine.expressions.syntax import names_in
from roc_engine.keys.checking import fields
from roc_engine.results.record import Record, Value

T = TypeVar("T")


class Quoted(NamedTuple):
    text: str
    block: Block | None  # None for a reference to the author's own figure or table
    reference: Reference
    values: list[Value]  # none for a reference to a figure or a table


class SiteValues:
    """Everything is worked out on demand and once, and raises `ProblemError` if it cannot be.

    With `is_own_view`, results are for the author's eyes, and stand before the privacy gate.
    """

    def __init__(self, project: Project, *, is_own_view: bool = False) -> None:
        self.project, self._is_own_view = project, is_own_view
        self.library, self.runner = Library(project), Runner(project)
        self._data_files = DataFiles(project, self.runner.stored)
        self._memo, self._uses = Memo(project.options.limits.depth), Uses(self.library)
        self.claims = Claims(self.value, self._memo, project.options.limits.depth)
        self.style, self.loans = style_of(project.options.style), Loans(self.library)
        self.numbering = Numbering(self.library, self._outline)

    def plan(self, block: Block) -> Plan:
        def make() -> Plan:
            options, lent = self.project.options, self.loans.outputs_lent_by(block)
            given, used = self._given(block), self._uses.of(block)
            plan = make_plan(block, given, options, self._data_files, self._found, lent, used)
            try:
                plan.job = self._behind_gate(plan, used)
            except InputError as error:
                raise plan.error(error) from None
            return plan

        return self._memo.once(block, "its keys", make)

    def _behind_gate(self, plan: Plan, used: dict[str, list[str]]) -> Job:
        """Tell a private job what the site prints of it, and find any stored result."""
        job = plan.job
        if self._is_own_view:
            return structs.replace(job, is_for_site=False)
        if not private_data(job.arguments):
            return job
        arguments = dict(job.arguments)
        if "smallest_group" in fields(keys_of(job.method)):
            arguments.setdefault("smallest_group", self.project.options.smallest_group)
        block, shown = plan.block, sorted({*plan.show, *plan.lent})
        printing = Printing(block.identity, shown, used, self.style, **settings_of(plan))
        if any(
            look.columns for look in (block.page_keys.tables, *block.page_keys.outputs.values())
        ):
            printing = self._with_columns(block, printing)
        job = structs.replace(job, arguments=arguments, printing=printing)
        if not job.absent:
            return job
        return self.runner.stored.standing_in(job)

    def _with_columns(self, block: Block, printing: Printing) -> Printing:
        """Tell the gate which columns are kept, and so the words in their headings."""
        keys, labels = (
            block.page_keys,
            self._labels(block, lambda b: to_builtins(b.page_keys.labels)),
        )
        unworded = dict.fromkeys(("title", "caption", "notes"))
        outputs = {name: structs.replace(own, **unworded) for name, own in keys.outputs.items()}
        figure = structs.replace(printing.figure, curves=keys.figure.curves)
        words = {"labels": convert(labels, Labels), "figure": figure}
        return structs.replace(printing, tables=keys.tables, outputs=outputs, **words)

    def _labels(self, block: Block, own: Callable[[Block], dict[str, Any]]) -> dict[str, Any]:
        """Return a block's `own` labels, over those that it inherits."""
        if (parent := self._parent(block)) is None:
            return own(block)
        kept = labels_kept(self._labels(parent, own), self._given(parent), self._given(block))
        # A label that is given as `null` is taken back.
        written = block.keys.get("labels") or ()
        return {key: label for key, label in kept.items() if key not in written} | own(block)

    def _parent(self, block: Block) -> Block | None:
        if not isinstance(name := block.keys.get("from"), str):
            return None
        page, _, parent = name.removeprefix("roc:").rpartition("#")
        return self.library.block(block.page, page or None, parent, block.line_of("from"))

    def _given(self, block: Block) -> dict[str, inheritance.Given]:
        def make() -> dict[str, inheritance.Given]:
            if block.problems:
                raise ProblemError(block.problems)
            if (found := self._parent(block)) is None:
                return inheritance.merged(block, {})
            # A fault in the parent is reported there, and not again in every block that uses it.
            parent = as_analysed(block, self.plan(found).given, lambda: self.computed(found))
            keys = inheritance.merged(block, parent)

            def has_excluded(reasons: set[str]) -> bool:
                names = tuple(f"excluded.{reason}" for reason in reasons)
                counts = self.computed(found).record.values.items() if names else ()
                return any(count.value for name, count in counts if name.endswith(names))

            return with_publish_settled(block, keys, self._given(found), has_excluded)

        return self._memo.once(block, "from", make)

    def _found(self, page: str, text: str, place: Place) -> Found:
        block, reference = self.target(page, text, place)
        value = self.value(block, reference.name, place)
        if value.printable and value.kind == "threshold":
            self.quote(page, text, place)  # its printed form is what is taken
        job = self.plan(block).job
        files = job.earlier_files | job.files
        return Found(block, value, self._provenance(block, reference.name), files)

    def _provenance(self, block: Block, name: str) -> Provenance:
        if name in self._named(block):
            return provenance.provenance_of(name, self.plan(block).job, self.computed(block))
        operands = self.operands(block, name)
        each = [self._provenance(*operand) for operand in operands]
        # A threshold in other units keeps its direction, unless its sign is turned.
        scales = [
            (own.direction, at) for own, at in zip(each, operands, strict=True) if own.direction
        ]
        if len(scales) != 1:
            return provenance.joined(each)
        [(direction, operand)] = scales
        ends = [self.value(*at, block.place).plain for at in (operand, (block, name))]
        is_turned = len({isinstance(end, int | float) and end < 0 for end in ends}) > 1
        return provenance.joined(each, None if is_turned else direction)

    def operands(self, block: Block, name: str) -> list[tuple[Block, str]]:
        """Return the values that a derived one is made from."""
        return [self.resolve(block, each) for each in names_in(self.claims.formula(block, name))]

    def resolve(self, block: Block, name: str, place: Place | None = None) -> tuple[Block, str]:
        """Find whose value a name in a block's expression is, and what it is called there."""
        if not name.startswith("roc:"):
            return block, name
        other, reference = self.target(block.page, name, place or block.place)
        return other, reference.name

    def target(self, page: str, text: str, place: Place) -> tuple[Block, Reference]:
        reference = Reference.parse(text, place)
        return self.library.block(page, reference.page, reference.id, place), reference

    def _run(self, block: Block, run: Callable[[Job], T]) -> T:
        plan = self.plan(block)
        try:
            return run(plan.job)
        except InputError as error:
            raise plan.error(error) from None

    def computed(self, block: Block) -> Computed:
        """Return a block's result, from behind the gate."""

        def make() -> Computed:
            computed = self._run(block, self.runner.computed)
            # A block without an id is known by a hash of its keys, from which one could be guessed.
            if not block.id and masked(block.keys, computed.arguments) != block.keys:
                message = "`where` names people by id here, so the block needs a name of its own"
                message += " to be locked under. Add a line such as `id: study`."
                raise ProblemError.at(block.line_of("where"), message)
            return computed

        return self._memo.once(block, "its result", make)

    def record(self, block: Block) -> Record:
        return as_typed(self.computed(block).record, self.plan(block).spellings)

    def _named(self, block: Block) -> dict[str, Value]:
        return self._memo.once(block, "its values", lambda: self.record(block).named())

    def value(self, block: Block, name: str, place: Place) -> Value:
        """Return one value of a block, or of the block that `roc:ID.NAME` names from its page."""
        block, name = self.resolve(block, name, place)
        computed = self._named(block)
        if name in computed:
            if computed[name].is_unprinted:
                return self._let_out(block, name, "", place)[name]
            return computed[name]
        if name in block.page_keys.derive:
            return self.claims.derived(block, name)
        self._explain_lack(block, name, place)
        hint = suggestion(name, [*computed, *block.page_keys.derive])
        raise ProblemError.at(place, f"`{block.id or 'this block'}` has no value `{name}`. {hint}")

    def values(self, block: Block) -> dict[str, Value]:
        """Return all the values of a block, with those that it derives."""
        computed = self._named(block)
        return self._memo.once(block, "derive", lambda: self.claims.all_derived(block, computed))

    def quotable(self, block: Block) -> dict[str, Value]:
        """Return a block's values, and the labels and engine version, which are not locked."""
        version = Value(self.computed(block).record.engine, "text")
        labels = label_values(self._labels(block, lambda b: to_builtins(b.page_keys.labels)))
        unlocked = labels | {"engine": version}
        return self.values(block) | unlocked | self.values(block)

    def check_claims(self, block: Block) -> None:
        if block.page_keys.expect:
            self.claims.check(block, key_values(self.plan(block)))

    def quote(self, page: str, text: str, place: Place) -> Quoted:
        """Return an inline value, as it prints."""
        if (own := Reference.parse(text, place)).name == OWN_REF:
            own = own._replace(page=self.library.path(page, own.page, place))
            number = self.numbering.own_reference(own.page or "", own.id, place)
            return Quoted(number, None, own, [])
        block, reference = self.target(page, text, place)
        values, name, spec = self._named(block), reference.name, reference.format
        if name not in values and not (name.endswith(".ci") and f"{name[:-3]}.low" in values):
            if name.startswith(REF):
                number = self.numbering.reference(block, name.removeprefix(REF), place)
                return Quoted(number, block, reference, [])
            if name not in (values := self.quotable(block)):
                self._explain_lack(block, name, place)
        try:
            with styled(self.style):
                try:
                    printed = formatting.quoted(values, name, spec)
                except NotStoredError:
                    values = self._let_out(block, name, spec, place)
                    printed = formatting.quoted(values, name, spec)
                behind = [values[part] for part in formatting.parts(values, name)]
                return Quoted(printed, block, reference, behind)
        except InputError as error:
            raise ProblemError.at(place, f"`{text}`: {error}") from None

    def _explain_lack(self, block: Block, name: str, place: Place) -> None:
        """Explain a name that is lacking as its group was left out, or its result is old."""
        job, computed = self.plan(block).job, self.computed(block)
        first, record = name.partition(".")[0], computed.record
        if not any(own.partition(".")[0] == first for own in record.values):
            for note in (note for note in record.notes if note.code == "group-left-out"):
                hint = did_you_mean(name, self._named(block))
                raise ProblemError.at(place, f"there is no value `{name}`. {note.text}{hint}")
        name = name.removesuffix(".ci") + ".low" if name.endswith(".ci") else name
        is_later = any(change.covers(name) for change in computed.later_changes)
        if job.stored and (is_later or job.settled):
            cause = f"its result, stored by roc-docs {computed.record.engine}, has no `{name}`."
            hint = did_you_mean(name, self._named(block))
            raise ProblemError.at(place, f"{needs_data(job, cause)}{hint}")

    def _let_out(self, block: Block, name: str, spec: str, place: Place) -> dict[str, Value]:
        """Pass the result through the gate again, for a quote such as a macro's."""
        if name not in self._named(block) and name in block.page_keys.derive:
            [(block, original)] = self.operands(block, name)
            return {name: self._let_out(block, original, spec, place)[original]}
        job = self.plan(block).job
        if job.absent:
            cause = (
                f"`{name}` was not stored with the digits that its format or `style` asks for, "
                "as no page printed them."
            )
            raise ProblemError.at(place, str(needs_data(job, cause)))
        quoted = {part: [spec] for part in formatting.parts(self._named(block), name)}
        printing = Printing(f"{block.identity}.{name}:{spec}", [], quoted, self.style)
        return self.runner.computed(structs.replace(job, printing=printing)).record.named()

    def _outline(self, block: Block) -> list[Shown]:
        """Make a block's parts without the author's words, which may refer to a part."""
        look = Look(self.plan(block).show, **settings_of(self.plan(block)), style=self.style)
        return self._run(block, lambda _: parts_of(look.subject(self.computed(block)), look.show))


def settings_of(plan: Plan) -> dict[str, Any]:
    """Gather the settings that decide which numbers a block prints, and to how many digits."""
    block = plan.block

    def of(look: Any) -> Any:
        unset = {"title", "caption", "notes", "columns"} & {*look.__struct_fields__}
        return structs.replace(look, **dict.fromkeys(unset))

    outputs = {name: of(own) for name, own in block.page_keys.outputs.items()}
    return {
        "gives_cutoffs": "cutoffs" in plan.given,
        "figure": FigureKeys(annotate=block.page_keys.figure.annotate),
        "tables": of(block.page_keys.tables),
        "outputs": {n: o for n, o in outputs.items() if o != OutputKeys()},
    }
