"""Hold each built-in method to its numbers of an earlier revision.

Once a change is in the method's changes.yml, move the snapshot forward:

    python -m tests.plugin.changes.snapshot
"""

import json
import sys
from contextlib import chdir
from pathlib import Path
from pkgutil import resolve_name
from zlib import crc32

import yaml

from roc_docs_plugin.config.changes import changes_of
from roc_docs_plugin.config.methods import method_named
from roc_engine.results.tolerance import agree

SNAPSHOT = Path(__file__).with_name("snapshot.json")
DATA = Path(__file__).parents[1] / "compute/released/format-1/data"
ANALYSES = yaml.safe_load(Path(__file__).with_name("analyses.yml").read_text("utf-8"))
del ANALYSES["shared"]


def summed(column):
    """Give a column's length, and a sum that changes with any entry and with their order."""
    numbers = (x if isinstance(x, int | float) else crc32(repr(x).encode()) % 997 for x in column)
    return [len(column), sum(float(x) * (1 + at / len(column)) for at, x in enumerate(numbers))]


def numbers_of(method, keys):
    """Run an analysis. Each value, and each column of a series or table, becomes a list."""
    with chdir(DATA):
        record = resolve_name(method_named(method).compute)(**keys).record()
    found = {name: [value.value] for name, value in record.values.items()}
    for name, columns in record.series.items():
        found |= {f"{name} {column}": summed(numbers) for column, numbers in columns.items()}
    for name, rows in record.tables.items():
        for column in dict.fromkeys(column for row in rows for column in row):
            found[f"{name} {column}"] = summed([row[column].value for row in rows if column in row])
    return {
        name: [float(f"{x:.12g}") if isinstance(x, float) else x for x in own]
        for name, own in found.items()
    }


def take(method):
    """Make today's snapshot of a method."""
    analyses = {json.dumps(keys): numbers_of(method, keys) for keys in ANALYSES[method]}
    return {"revision": len(changes_of(method)), "analyses": analyses}


def unrecorded(then, now, changes):
    """List what moved, came or went between two snapshots, that no change between them covers."""
    later, found = changes[then["revision"] :], []
    for keys in then["analyses"].keys() & now["analyses"].keys():
        old, new = then["analyses"][keys], now["analyses"][keys]
        for name in old.keys() | new.keys():
            # A table's column has the name of its table, and that of its cells.
            names = name.partition(" ")[0], name.replace(" ", ".1.")
            if not _is_same(name, old.get(name), new.get(name)) and not any(
                change.covers(each) for change in later for each in names
            ):
                found.append(f"{name}: {old.get(name)} → {new.get(name)} in {keys}")
    return sorted(found)


def _is_same(name, old, new):
    kind = "p" if f".{name}".endswith(".p") else "number"
    return bool(old and new) and all(
        repr(a) == repr(b) or agree(a, b, kind) for a, b in zip(old, new, strict=True)
    )


def move_forward(file):
    """Write today's snapshot. If a change is not recorded, list that and write nothing."""
    then, now = json.loads(file.read_text("utf-8")), {method: take(method) for method in ANALYSES}
    faults = [
        f"{method}: {fault}"
        for method in sorted(then.keys() & now.keys())
        for fault in unrecorded(then[method], now[method], changes_of(method))
    ]
    if not faults:
        # One name a line, so that a diff shows what moved.
        text = json.dumps(now, indent=0, ensure_ascii=False)
        text = text.replace("[\n", "[").replace("\n]", "]").replace(",\n", ", ")
        file.write_text(text.replace('], "', '],\n"') + "\n", "utf-8", newline="\n")
    return faults


if __name__ == "__main__":
    if faults := move_forward(SNAPSHOT):
        sys.exit("\n".join([*faults, "Add these to the method's changes.yml, as a new entry."]))
