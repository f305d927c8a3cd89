"""Read and write `roc.lock`: each block's fingerprints, and its values after the privacy gate."""

import json
from pathlib import Path

import msgspec
from msgspec import Struct, field

from roc_docs_plugin.config.files import write_atomically
from roc_docs_plugin.config.project import Project
from roc_docs_plugin.problems import Place, ProblemError
from roc_engine.results.record import INFINITIES, Scalar, Value
from roc_engine.results.rounding import rounded
from roc_engine.results.tolerance import agree

FORMAT = 2


class Entry(Struct, frozen=True, omit_defaults=True):
    """What the lock holds of one block."""

    block: str
    data: str
    values: dict[str, Scalar]
    printed: dict[str, str] = field(default_factory=dict)  # how thresholds printed
    places: dict[str, int] = field(default_factory=dict)  # the decimals kept of private scores
    # Former values that prose still has typed, so that locking again does not hide them.
    typed: dict[str, list[Scalar]] = field(default_factory=dict)
    revision: int = 0  # how many changes its method had had when its values were computed

    def value(self, name: str, like: Value | None = None) -> Value:
        """Return a locked value, to print as its namesake of today does and with no more digits."""
        locked, text = self.values[name], self.printed.get(name)
        kind = like.kind if like else "number"
        if isinstance(locked, str) and locked not in INFINITIES:
            kind = "text"
        elif like and (places := places_kept(like)) is not None:
            locked, text = no_finer(locked, places), like.text and text
        if locked is None:  # only a small count has a text, such as "<5"
            return Value(None, kind, "as locked", text, withheld=text is not None)
        return Value(locked, kind, None, text)

    def agrees(self, name: str, value: Value) -> bool:
        """Tell whether a value is as it was locked."""
        if name not in self.values:
            return False
        old, new = self.values[name], value.value
        then, now = self.places.get(name), places_kept(value)
        if then == now or not isinstance(old, int | float) or not isinstance(new, int | float):
            return agree(old, new, value.kind)
        # Prose now prints a private score with other digits, so only the shorter can be compared.
        unit = 10.0 ** -min(places for places in (then, now) if places is not None)
        return abs(old - new) < unit * (1 - 1e-9)


class Lock(Struct, frozen=True):
    """The content of `roc.lock`."""

    format: int
    versions: dict[str, str]
    blocks: dict[str, Entry]


class _Header(Struct):
    format: int


def places_kept(value: Value) -> int | None:
    """Return the decimals to which the gate rounded a value, if it did."""
    return value.printable.places if value.printable and not value.given else None


def no_finer(value: Scalar, places: int | None) -> Scalar:
    """Round a number to so many decimals, if there is a limit."""
    return (
        float(rounded(value, places)) if isinstance(value, float) and places is not None else value
    )


def read_lock(project: Project, path: Path | None = None) -> Lock | None:
    """Read the site's own lock, or the one at `path`. Return None if there is none."""
    path = path or project.lock_file
    place = Place(project.shown(path), 1)
    try:
        parsed = json.loads(path.read_text("utf-8-sig"))
        if not 1 <= (found := msgspec.convert(parsed, _Header).format) <= FORMAT:
            message = f"this lock has format {found}, and this roc-docs reads {FORMAT}. Upgrade it."
            raise ProblemError.at(place, message)
        return msgspec.convert(parsed, Lock)
    except FileNotFoundError:
        return None
    except (OSError, ValueError, msgspec.ValidationError) as error:
        raise ProblemError.at(
            place._replace(line=getattr(error, "lineno", 1)),
            f"the lock cannot be read: {getattr(error, 'msg', error)}. After a merge conflict, "
            "restore either side of it and run `roc-docs lock`.",
        ) from None


def write_lock(project: Project, lock: Lock) -> None:
    """Write the lock sorted and with one value a line, so that a diff shows just what changed."""
    plain = msgspec.to_builtins(lock)
    parts = {key: json.loads(json.dumps(plain[key], sort_keys=True)) for key in plain}
    text = json.dumps(parts, indent=1, ensure_ascii=False) + "\n"
    write_atomically(project.lock_file, text.encode())
