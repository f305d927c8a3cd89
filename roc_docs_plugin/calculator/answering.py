"""Turn the form into finished HTML. This is what runs in the reader's browser.

The data are the reader's own, so the result stands before the privacy gate.
"""

import json
from functools import lru_cache
from typing import Any

import msgspec
from markupsafe import Markup
from msgspec import Struct, structs

from roc_docs_plugin.calculator import columns, messages
from roc_docs_plugin.calculator.form import (
    MOST_BYTES,
    MOST_ROWS,
    Form,
    OfferedColumn,
    settings,
)
from roc_docs_plugin.calculator.lists import typed_rows
from roc_docs_plugin.calculator.prepared import with_prepared
from roc_docs_plugin.calculator.runtime import ON_DEMAND
from roc_docs_plugin.compute.computed import Computed
from roc_docs_plugin.config.options import SiteLimits
from roc_docs_plugin.config.presentation import Labels
from roc_docs_plugin.config.templates import environment
from roc_docs_plugin.pages.yaml_text import YamlError, read_yaml
from roc_docs_plugin.render.html import render
from roc_docs_plugin.render.literals import as_yaml
from roc_docs_plugin.render.look import Look
from roc_docs_plugin.render.rendered import standalone_html
from roc_docs_plugin.render.views import view_of
from roc_docs_plugin.render.views.subject import joined
from roc_engine.errors import InputError
from roc_engine.keys.checking import Bare, check
from roc_engine.keys.data import SOURCE_KEYS
from roc_engine.methods.roc.analysis import roc
from roc_engine.methods.roc.keys import RocKeys
from roc_engine.tables.file import DataFile

_LIMITS = SiteLimits(rows=MOST_ROWS, cells=10 * MOST_ROWS, file_bytes=20 * MOST_BYTES)
_NO_WORKBOOKS = "the part that reads workbooks could not be loaded. Try again, or paste the cells."
_NOT_LOADED = {
    "python_calamine": _NO_WORKBOOKS,
    "xlrd": _NO_WORKBOOKS,
    "bs4": "the part that reads accented letters could not be loaded. Try again.",
}


class Request(Struct, frozen=True):
    """What the page sends: the form, and how to show its results."""

    form: Form
    look: Look


class Answer(Struct):
    """What the page gets back: results, a question or an error."""

    form: Form  # with the picks that fit the table
    sheets: list[str] = []
    choices: list[OfferedColumn] | None = None  # None if no table was read
    ask: str = ""  # what is still to be picked
    result: str = ""
    error: str = ""
    control: str = ""  # the name of the one that `ask` or `error` concerns
    needs: list[str] = []  # packages to load before asking again; `error` is for if they fail


def answer(request: str, upload: Any = b"") -> str:
    """Answer a `Request`, in JSON. `upload` is the content of the file that the form names."""
    asked = msgspec.json.decode(request, type=Request)
    found = Answer(asked.form)
    try:
        more = _more_keys(asked.form.more)
        file = _read_table(found, bytes(upload), more) if asked.form.source == "table" else None
        if not found.ask:
            keys, block = _block(found.form, more, asked.look.show)
            found.result = _result(found.form, keys, file, asked.look, block)
    except InputError as error:
        own_words = {word for each in found.choices or () for word in (each.name, *each.values)}
        found.error = str(_macros().error(messages.reworded(error.faults, own_words)))
        found.control = messages.control_of(error.faults[0], found.form)
    except ModuleNotFoundError as error:
        if (module := str(error.name).partition(".")[0]) not in ON_DEMAND:
            raise
        found.needs, found.error = ON_DEMAND[module], str(_macros().error([_NOT_LOADED[module]]))
    found.form = structs.replace(found.form, text="")
    return msgspec.json.encode(found).decode()


def _more_keys(text: str) -> dict[str, Any]:
    if all(line.lstrip()[:1] in ("", "#") for line in text.splitlines()):
        return {}
    try:
        return read_yaml(text, _LIMITS)[0]
    except YamlError as error:
        line = max(error.line, 0) + 1
        raise InputError(f"in “More settings”, line {line}, {error.message}", "more") from None


@lru_cache(maxsize=1)
def _file(name: str, content: bytes) -> DataFile:
    """Return the file, kept so that other settings for the same table do not parse it again."""
    return DataFile(name, content)


def _read_table(found: Answer, upload: bytes, more: dict[str, Any]) -> DataFile:
    """Note the table's sheets and columns as soon as they are known, whatever fails later."""
    form = found.form
    if not (form.file_name or form.text.strip()):
        raise InputError("there are no data yet. Paste a table, or choose a file.", "data")
    file = _file(form.data_name, upload if form.file_name else form.text.encode())
    tops = columns.first_rows(file, _LIMITS)
    sheet = form.sheet if form.sheet in tops else columns.likely_sheet(tops)
    found.sheets = list(tops) if len(tops) > 1 else []
    found.form = form = structs.replace(form, sheet=sheet if found.sheets else "")
    header = (True if "header" in more else None) if form.has_header else False
    found.choices = columns.choices(file, sheet, tops[sheet], header, _LIMITS)
    if "stack" in more:  # which names its own sheets
        form = structs.replace(form, sheet="")
    given = more | {"data": file, "sheet": form.sheet or None, "header": header}
    found.choices = with_prepared(found.choices, given, tops, _LIMITS)
    found.form = columns.fitted(form, found.choices)
    if lacking := columns.still_to_pick(found.form, found.choices):
        found.ask = f"Choose {joined(list(lacking.values()))}, and compute again."
        found.control = next(iter(lacking))
    return file


def _block(form: Form, more: dict[str, Any], show: list[str]) -> tuple[dict[str, Any], str]:
    """Return the keys to run, and the same keys as a block for a guide."""
    rows, own = typed_rows(form, more, _LIMITS), settings(form)
    for key in more:
        if key in own or key in SOURCE_KEYS:
            message = f"the form above already gives the setting “{key}”."
            raise InputError(f"{message} Take it out of “More settings”.", "more")
    if "cutoffs" not in more:
        own.setdefault("cutoffs", {})
    # The form opens with the default cut-off typed in, which is not yet a choice of the reader's.
    if own.get("cutoffs") == {"youden": "youden"}:
        del own["cutoffs"]
    lines = [
        *(f"{key}: {_in_brackets(value)}" for key, value in rows.items()),
        as_yaml(own),
        form.more,
        f"show: [{', '.join(name for name in show if name != 'calculator')}]",
    ]
    text = "\n".join(filter(None, map(str.rstrip, lines)))
    return rows | own | more, f"```roc-run\n{text}\n```"


def _in_brackets(value: Any) -> str:
    """Write typed values as YAML, which its own writer would take seconds over."""
    if isinstance(value, dict):
        return f"{{{', '.join(f'{key}: {_in_brackets(each)}' for key, each in value.items())}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(_in_brackets, value))}]"
    if isinstance(value, str):
        is_number = isinstance(value, Bare) and value.number() is not None
        return value if is_number else json.dumps(value, ensure_ascii=False)
    return "null" if value is None else repr(value).replace("inf", ".inf")


def _result(form: Form, keys: dict[str, Any], file: DataFile | None, look: Look, block: str) -> str:
    labels = check(Labels, keys.pop("labels", {}))
    look = structs.replace(look, labels=labels, gives_cutoffs="cutoffs" in keys)
    view = view_of("roc")
    # Long lists are slow to check, and have been read already.
    lists = {key: keys.pop(key) for key in ("cases", "controls") if key in keys}
    arguments = msgspec.to_builtins(check(RocKeys, keys)) | lists
    arguments |= view.settles(arguments, look.show, ())
    result = roc(**arguments | ({"data": file} if file else {}), limits=_LIMITS.of_engine)
    computed = Computed(result.record(view.needs(look.show)), json.dumps(arguments))
    subject = look.subject(computed)
    parts = Markup(standalone_html(render(subject, look.show, kit=None)))
    # Here the reader is the author of the analysis.
    advice = [text.replace("`", "") for text in subject.advice()]
    return str(_macros().result(form, advice, parts, block))


def _macros() -> Any:
    return environment().get_template("html/calculator.html.jinja").module
