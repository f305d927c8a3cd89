"""Write a block's own scripts, from its result alone."""

from collections.abc import Collection, Sequence
from hashlib import sha256
from pathlib import PureWindowsPath
from typing import Any

from msgspec import msgpack, structs

from roc_docs_plugin.compute.computed import Computed, Copy
from roc_docs_plugin.compute.job import Job, data_holders, with_data
from roc_docs_plugin.config.changes import matches_any
from roc_docs_plugin.config.fingerprints import ENGINE, code_versions, package_versions
from roc_docs_plugin.config.methods import DEFAULT_METHOD, keys_of, method_named
from roc_docs_plugin.config.options import DEFAULT_SMALLEST_GROUP, IntendedChange
from roc_docs_plugin.config.templates import render
from roc_docs_plugin.privacy.rows import private_data
from roc_docs_plugin.render.kit import Kit
from roc_docs_plugin.render.literals import Code, as_yaml, keywords, literal
from roc_engine.keys.checking import fields
from roc_engine.keys.data import DATASET_CREDITS, TableKeys
from roc_engine.keys.margins import margins_of
from roc_engine.keys.names import identifier
from roc_engine.keys.sampling import weighting_key
from roc_engine.results.curves import equal_sets
from roc_engine.results.published import published_csv

_WEIGHTED_IN_ONE_SCRIPT = ("roc", "accuracy", "calibration", "decision-curve")


def make_kit(job: Job, computed: Computed, intended: Sequence[IntendedChange]) -> Kit:
    record, copy = computed.record, computed.copy or Copy()
    typed, is_private = _as_a_person_would(job, computed), bool(private_data(job.arguments))
    arguments = typed
    if is_private:
        asks = {name: _asking(name, file.sha256) for name, file in job.files.items()}
        arguments = with_data(typed, asks)
    elif copy.arguments:
        replaced = {*copy.replaces, *copy.arguments}
        arguments = copy.arguments | {k: v for k, v in typed.items() if k not in replaced}
    python, r = _python_script(job, computed, arguments, is_private), _r_script(job, computed)
    values = {name: value for name, value in record.named().items() if not value.withheld}
    reasons = {n: c.reason for c in intended for n in values if c.covers(job.method, n)}
    texts = copy.files | {"reproduce.py": python} | ({"reproduce.R": r} if r else {})
    texts["published.csv"] = published_csv(values, _not_recomputed(computed, values), reasons)
    files = {name: text.encode() for name, text in texts.items()}
    kit = Kit(
        code=named_releases(computed.code),
        later_code=named_releases(package_versions(job.method)) if computed.later_changes else "",
        seed=getattr(computed.keys, "seed", None),
        resamples=record.is_random,
        origins=_origins(job),
        private=is_private,
        is_imported=method_named(job.method).is_imported,
        python=python,
        r=r,
        block=_block_text(job, typed),
        software=computed.software,
        packages=sorted({ENGINE, method_named(job.method).package}),
        datasets=sorted({source["dataset"] for source in job.sources if "dataset" in source}),
        files=files,
        digest="",
    )
    # The download is named by what it holds, so its address is the same without the data.
    content = msgpack.encode([kit, code_versions(job.method)])
    return structs.replace(kit, digest=sha256(content).hexdigest())


def named_releases(versions: dict[str, str]) -> str:
    """Write `roc-docs 0.3.0, bland-altman 1.0.0`."""
    return ", ".join(map(" ".join, versions.items())).replace("engine", "roc-docs", 1)


def _not_recomputed(computed: Computed, names: Collection[str]) -> dict[str, str]:
    """Say why the zip cannot give a value, for each that it cannot."""
    omitted = computed.copy.omits if computed.copy else ()
    reasons = dict.fromkeys(omitted, "it rests on rows that are not published")
    # Where a change has keys for the old way, the script gives them.
    for change in (each for each in computed.later_changes if not each.before.keys):
        why = f"release {change.release} computes it differently. {change.reason}"
        reasons |= dict.fromkeys(filter(change.covers, names), why.strip())
    added = [name for change in computed.later_changes for name in change.before.values]
    why = "it names the method of the earlier release that computed this result"
    return reasons | {name: why for name in names if matches_any(name, added)}


def _python_script(job: Job, computed: Computed, arguments: dict[str, Any], asks: bool) -> str:
    method = method_named(job.method)
    module, _, function = str(method.compute).partition(":")
    return render(
        "python/block.py.jinja",
        software=computed.software,
        module=ENGINE if method.package == ENGINE else module,
        function=function,
        arguments=keywords(arguments),
        asks=asks,
    )


def _r_script(job: Job, computed: Computed) -> str | None:
    """Write the R script, if there is one. A template renders as nothing for keys that R lacks."""
    if (template := method_named(job.method).r_template) is None or computed.record.is_withheld:
        return None
    copy = computed.copy or Copy()
    if job.method in _WEIGHTED_IN_ONE_SCRIPT and weighting_key(computed.keys):
        template = "r/weighted.R.jinja"
    script = render(
        template,
        keys=computed.keys,
        record=computed.record,
        sources=copy.sources,
        folder="" if copy.files else "clean/",
        identifier=identifier,
        equal_sets=equal_sets,
        margins_of=margins_of,
    )
    if script.strip() and "imputations" in computed.record.values:
        column, level = (
            copy.sources[0]["columns"]["imputation"],
            getattr(computed.keys, "level", 0.95),
        )
        return render("r/imputed.R.jinja", script=script, column=column, level=level)
    return script if script.strip() else None


def _as_a_person_would(job: Job, computed: Computed) -> dict[str, Any]:
    """Return the arguments without the defaults, but with the seed if it mattered."""
    declared = fields(keys_of(job.method))
    defaults = {key: field.default_factory for key, field in declared.items()}
    arguments = {
        key: value
        for key, value in computed.arguments.items()
        if not (callable(factory := defaults[key]) and factory() == value)
    }
    if "seed" in declared and computed.record.is_random:
        arguments.setdefault("seed", declared["seed"].default)
    return arguments | ({"limits": job.limits} if job.limits else {})


def _block_text(job: Job, arguments: dict[str, Any]) -> str:
    """Write a block with this analysis and no references, for a reader to start from."""
    keys = with_data(arguments, {path: _file_name(path) for path in job.files})
    keys.pop("limits", None)
    if keys.get("smallest_group") == DEFAULT_SMALLEST_GROUP:
        del keys["smallest_group"]
    return as_yaml(keys if job.method == DEFAULT_METHOD else {"method": job.method} | keys)


def _file_name(path: str) -> str:
    """Return a file's name without its folders, which are the author's own affair."""
    return PureWindowsPath(path).name


def _asking(path: str, sha256: str) -> Code:
    return Code(
        f'ask_for(\n        {literal(_file_name(path))},\n        sha256="{sha256}",\n    )'
    )


def _origins(job: Job) -> list[str]:
    def origin(keys: dict[str, Any]) -> str | None:
        if "data" in keys:
            state = "published" if keys.get("publish") is True else "not published"
            return f"{_file_name(keys['data'])} ({state}; SHA-256 {job.files[keys['data']].sha256})"
        if "dataset" in keys:
            return (
                f"the bundled data set {keys['dataset']}, from {DATASET_CREDITS[keys['dataset']]}"
            )
        if "simulate" in keys:
            seed = keys["simulate"].get("seed")
            return "simulated" if seed is None else f"simulated with seed {seed}"
        if "counts" in keys or "table" in keys:
            return "the counts given in the page"
        return "the scores given in the page" if isinstance(keys.get("cases"), list) else None

    found = [
        origin(keys) and (f"{at[1]}: " if at[:1] == ("samples",) else "") + str(origin(keys))
        for at, keys in data_holders(job.arguments)
    ]
    has_rows = issubclass(keys_of(job.method), TableKeys)
    typed = "the values" if has_rows else "none, only the settings"
    return list(dict.fromkeys(filter(None, found))) or [f"{typed} given in the page"]
