"""Turn a block's keys into a job: references filled in, keys checked, files found."""

import re
from collections.abc import Callable, Collection, Iterator
from typing import Any

import msgspec

from roc_docs_plugin.compute.job import Job, Taken, data_paths
from roc_docs_plugin.config.methods import DEFAULT_METHOD, keys_of, method_named, working_methods
from roc_docs_plugin.config.options import Options
from roc_docs_plugin.config.presentation import PageKeys
from roc_docs_plugin.pages.block import Block
from roc_docs_plugin.pages.data_files import DataFiles
from roc_docs_plugin.pages.inheritance import Given
from roc_docs_plugin.pages.plan import Found, Plan
from roc_docs_plugin.privacy.digits import printed_number
from roc_docs_plugin.privacy.rows import private_data
from roc_docs_plugin.problems import Collected, Place, Problem, ProblemError
from roc_docs_plugin.render.views import view_of
from roc_docs_plugin.render.views.formatting import in_full
from roc_engine.errors import Fault, InputError, KeyPath, suggestion
from roc_engine.expressions.syntax import OTHERS_VALUE
from roc_engine.keys.checking import ONLY_FOR, Bare, check, choices_of, fields

Lookup = Callable[[str, str, Place], Found]


def make_plan(
    block: Block,
    given: dict[str, Given],
    options: Options,
    files: DataFiles,
    lookup: Lookup,
    lent: list[str],
    quoted: Collection[str],
) -> Plan:
    """Plan a block. Other blocks show its `lent` outputs, and the site uses the `quoted` names."""
    plan, problems = Plan(block, given), Collected()
    method = given["method"].value if "method" in given else DEFAULT_METHOD
    try:
        declared = fields(keys_of(method := str(method)))
        view_of(method)
    except InputError as error:
        raise plan.error(error) from None
    with problems:
        plan.show = _outputs(block, method)
    keys: dict[str, Any] = {"seed": options.seed} if "seed" in declared else {}
    faults: list[Fault] = []
    for key, (value, writer) in given.items():
        if key in declared:
            if choices_of(keys_of(method), key)[0].allows("formulas"):
                value = _with_others_named(value)
            with problems:
                keys[key] = _filled(value, (key,), writer, lookup, plan)
        elif key != "method":
            hint = suggestion(key, [*declared, *fields(PageKeys)])
            users = [other for other in working_methods() if key in fields(keys_of(other))]
            if users:
                hint = f"`method: {method}` has no use for it; `method: {users[0]}` has."
            faults.append(Fault(f"unknown key `{key}`. {ONLY_FOR.get(key, hint)}", (key,)))
    try:
        arguments = msgspec.to_builtins(check(keys_of(method), keys))
    except InputError as error:
        # Without a key that failed above, the rest may only seem not to fit together.
        is_whole = not faults and keys.keys() >= given.keys() - {"method"}
        faults += [f for f in error.faults if is_whole or (f.key and f.key[0] in keys)]
        arguments = keys
    private = [] if faults else private_data(arguments)
    found = {}
    for path, name in data_paths(arguments):
        try:
            found[name] = files.find(name, may_be_absent=bool(private or faults))
        except InputError as error:
            faults += error.under(*path).faults
    problems += plan.error(InputError.of(faults)).problems
    problems.raise_any()
    plan.lent = [name for name in lent if name in view_of(method).outputs]
    view, shown = view_of(method), [*plan.show, *plan.lent]
    needs = {name: [*view.needs([name]), *view.settles(arguments, [name], ())] for name in shown}
    settled = view.settles(arguments, shown, quoted)
    taken = [Taken(at, each.value.text, each.provenance) for at, each in plan.references.items()]
    limits = options.limits.of_engine
    earlier = {
        name: file
        for each in plan.references.values()
        for name, file in each.files.items()
        if file.path
    }
    plan.job = Job(
        method,
        arguments | settled,
        found,
        needs,
        limits,
        taken,
        settled=list(settled),
        earlier_files=earlier,
    )
    plan.spellings += _spellings(keys)
    return plan


def _outputs(block: Block, method: str) -> list[str]:
    view, show = view_of(method), block.page_keys.show
    names = list(view.default) if show is None else [show] if isinstance(show, str) else show
    if len(set(names)) < len(names):
        raise ProblemError.at(block.line_of("show"), "`show` lists an output twice.")
    if unknown := [(i, name) for i, name in enumerate(names) if name not in view.outputs]:
        raise ProblemError(
            Problem(
                block.line_of("show", i),
                f"there is no output `{name}`. {suggestion(name, view.outputs)}",
            )
            for i, name in unknown
        )
    names = list({each: None for name in names for each in (name, *view.outputs[name].brings)})
    for name in block.page_keys.outputs:
        if re.sub(r"-\d+$", "", name) not in names:
            message = f"`show` has no output `{name}`. {suggestion(name, names)}"
            raise ProblemError.at(block.line_of("outputs", name), message)
    # A page that quotes imported numbers always says where they are from.
    return names or (["source"] if method_named(method).is_imported else [])


def _with_others_named(formulas: Any) -> Any:
    """Define each reference inside these formulas as a name of its own, to be filled in."""
    if not isinstance(formulas, dict):
        return formulas
    named: dict[str, Any] = {}
    for name, text in formulas.items():
        if isinstance(text, str) and not re.fullmatch(OTHERS_VALUE, text):
            named |= {each: each for each in re.findall(OTHERS_VALUE, text) if each not in named}
            text = f"({text})" if text.startswith("roc:") else text  # or it would seem one name
        named[name] = text
    return named


def _filled(value: Any, path: KeyPath, writer: Block, lookup: Lookup, plan: Plan) -> Any:
    """Put other blocks' values in place of the references in a key's value."""
    if isinstance(value, dict):
        return {k: _filled(v, (*path, k), writer, lookup, plan) for k, v in value.items()}
    if isinstance(value, list):
        return [_filled(v, (*path, i), writer, lookup, plan) for i, v in enumerate(value)]
    if not (isinstance(value, str) and value.startswith("roc:")):
        return value
    place = writer.line_of(*path)
    found = lookup(writer.page, value, place)
    if found.value.value is None:
        raise ProblemError.at(place, f"`{value}` is {in_full(found.value)}: {found.value.reason}.")
    plan.references[path] = found
    # A reader applies the number that is printed, so that is the one to pass on.
    is_finite = isinstance(found.value.value, int | float)
    return printed_number(found.value, "") if is_finite and found.value.text else found.value.plain


def _spellings(value: Any) -> Iterator[tuple[int | float, str]]:
    """Yield the numbers in mappings that were typed otherwise than Python would print them."""
    if isinstance(value, dict):
        for item in value.values():
            yield from _spellings(item)
    elif isinstance(value, Bare) and "inf" not in value.lower():
        number = value.number()
        if number is not None and value != repr(number).removesuffix(".0"):
            yield number, str(value)
