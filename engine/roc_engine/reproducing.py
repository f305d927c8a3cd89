"""Find the data and check the values for a block's `reproduce.py`."""

import hashlib
import io
import sys
from collections.abc import Mapping
from pathlib import Path

from roc_engine.errors import InputError
from roc_engine.keys.data import TableKeys
from roc_engine.machine import unix_line_ends
from roc_engine.results.published import read_published
from roc_engine.results.record import Value
from roc_engine.results.result import Result
from roc_engine.study.clean import clean_copy
from roc_engine.tables.file import DataFile

EXPORT = "--export"


def ask_for(name: str, sha256: str) -> DataFile:
    """Find an unpublished data file: on the command line, in the zip's folders, or by asking."""
    paths = [argument for argument in sys.argv[1:] if argument != EXPORT]
    paths += [str(path) for path in (Path(name), Path("..", name)) if path.exists()]
    if not paths and sys.stdin and sys.stdin.isatty():
        paths.append(input(f"Where is {name}? ").strip().strip("\"'"))
    complaints = []
    for path in paths:
        try:
            return _with_line_ends(name, DataFile.open(path).content, sha256)
        except InputError as error:
            complaints.append(str(error))
    print(
        *complaints,
        f"The data are not published. Get {name} from the authors, and put it in this folder "
        f"or give its path:\n    python reproduce.py PATH\nIts SHA-256 must be {sha256}.",
        sep="\n",
        file=sys.stderr,
    )
    raise SystemExit(2)


def _with_line_ends(name: str, content: bytes, sha256: str) -> DataFile:
    """Return the file that was analysed, even if Git has since changed its line ends."""
    unix = unix_line_ends(content)
    for form in (content, unix, unix.replace(b"\n", b"\r\n")):
        if hashlib.sha256(form).hexdigest() == sha256:
            return DataFile(name, form, sha256)
    found = hashlib.sha256(content).hexdigest()
    raise InputError(f"this is not the {name} that was analysed: its SHA-256 is {found}.")


def check_published(result: Result, path: str = "published.csv") -> None:
    """Print each value, and exit with status 1 if one differs from the published one.

    With `--export` on the command line, also write the clean CSV that `reproduce.R` reads.
    """
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    published = read_published(Path(path))
    computed = result.record({word for name in published for word in name.split(".")}).named()
    width, checked, differing = max(map(len, published), default=0), 0, 0
    for name, row in published.items():
        value = computed.get(name, Value(None, "number", "it was not computed"))
        if row.not_recomputed:
            print(f"{name:{width}}  {row.value}  (as published: {row.not_recomputed})")
            continue
        line = f"{name:{width}}  {value.plain if value.reason is None else 'not defined'}"
        checked += 1
        if name not in computed or not row.matches(value):
            differing += 1
            line += f"  DIFFERS from the published {row.value or 'not defined'}"
        print(line)
    if EXPORT in sys.argv[1:] and isinstance(result.inputs, TableKeys):
        clean = clean_copy(result.inputs, result.limits)
        _export(clean.files | clean.filter_files)
    if differing or not checked:
        raise SystemExit(f"{differing} of {checked} values differ from those published.")
    print(f"All {checked} values match those published.")


def _export(files: Mapping[str, bytes]) -> None:
    # In a folder of their own, as the original may well be called data.csv.
    folder = Path("clean")
    folder.mkdir(exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
        print(f"Wrote {folder / name} for reproduce.R.")
