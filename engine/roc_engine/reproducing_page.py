"""Run each block's script and check the derived values, for a page's `reproduce.py`."""

import argparse
import contextlib
import io
import runpy
import sys
from pathlib import Path
from typing import Any

from roc_engine.errors import InputError

DIFFERS, CANNOT_RUN = 1, 2


class PageRun:
    """A page's scripts and values. It needs only Python, so it can say what else is missing."""

    def __init__(self, script: str, python: str) -> None:
        parser = argparse.ArgumentParser(description="Check every number on the page.")
        parser.add_argument("files", nargs="*", help="the paths of unpublished data files")
        parser.add_argument("--only", metavar="FOLDER", help="run this block alone")
        parser.add_argument("--export", action="store_true", help="write the rows that R reads")
        self._asked = parser.parse_args()
        self._root, self._python = Path(script).resolve().parent, python
        self._statuses: dict[str, int] = {}
        self._derived: dict[tuple[str, str], Any] = {}
        self._unconfirmed: set[tuple[str, str]] = set()  # values that rest on published ones alone
        # Each block's script runs in its own folder.
        files = [str(Path(file).resolve()) for file in self._asked.files]
        sys.argv[1:] = [*files, "--export"] if self._asked.export else files
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)

    def run(self, folder: str) -> None:
        if self._asked.only not in (None, folder):
            return
        print(f"\n== {folder}")
        self._statuses[folder] = 0
        try:
            with contextlib.chdir(self._root / folder):
                runpy.run_path("reproduce.py", run_name="__main__")
        except ModuleNotFoundError as error:
            print(
                f"The package {error.name} is not installed. With Python {self._python}, run\n"
                "    python -m pip install -r requirements.txt\n"
                "or let uv fetch both:\n    uv run reproduce.py",
                file=sys.stderr,
            )
            raise SystemExit(CANNOT_RUN) from None
        except InputError as error:
            print(error, file=sys.stderr)
            self._statuses[folder] = CANNOT_RUN
        except SystemExit as stop:
            if isinstance(stop.code, str):
                print(stop.code, file=sys.stderr)
            self._statuses[folder] = stop.code if isinstance(stop.code, int) else DIFFERS

    def value(self, folder: str, name: str) -> Any:
        """Return a derived value or a published one, and note if no script confirmed it."""
        from roc_engine.results.published import read_published

        if (folder, name) in self._derived:
            return self._derived[folder, name]
        row = read_published(self._root / folder / "published.csv").get(name)
        if self._statuses.get(folder) != 0 or (row and row.not_recomputed):
            self._unconfirmed.add((folder, name))
        return None if row is None else row.plain

    def derive(
        self, folder: str, name: str, formula: str, operands: dict[str, list[str]], published: Any
    ) -> None:
        """Work out a formula again. `operands` has the folder and name of each value in it."""
        from roc_engine.expressions.scalars import derived
        from roc_engine.expressions.syntax import MOST_CHARACTERS, parse_sum
        from roc_engine.results.record import Value
        from roc_engine.results.tolerance import agree

        plain = {text: self.value(*at) for text, at in operands.items()}
        values = {t: Value(v, "text" if isinstance(v, str) else "number") for t, v in plain.items()}
        result = derived(parse_sum(formula, MOST_CHARACTERS), values).plain
        self._derived[folder, name] = result
        lacking = [text for text, at in operands.items() if tuple(at) in self._unconfirmed]
        if lacking:
            self._unconfirmed.add((folder, name))
        if folder in self._statuses:
            line = f"{folder}.{name} = {formula} = {'not defined' if result is None else result}"
            if not agree(result, published, "number"):
                self._statuses[folder] = DIFFERS
                line += f"  DIFFERS from the published {published}"
            elif lacking:
                line = f"{folder}.{name} is not checked, as {lacking[0]} was not confirmed."
            print(line)

    def finish(self) -> None:
        verdict = [
            f"{words}: {', '.join(folders)}."
            for status, words in ((DIFFERS, "Values differ in"), (CANNOT_RUN, "Not recomputed"))
            if (folders := [folder for folder, own in self._statuses.items() if own == status])
        ]
        if verdict:
            print(f"\n{' '.join(verdict)}", file=sys.stderr)
            raise SystemExit(min(filter(None, self._statuses.values())))
        if not self._statuses:
            raise SystemExit(f"There is no block `{self._asked.only}`.")
        print("\nEvery value matches the published one.")
