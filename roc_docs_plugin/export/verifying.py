"""Run a block's scripts as a reader would: from its page's zip, in an empty folder."""

import io
import re
import shutil
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal, NamedTuple

from roc_docs_plugin.compute.job import Job

_R_CANNOT_CHECK = 3


class Run(NamedTuple):
    """How one script ended. It is `absent` if the method has none, `skipped` if it cannot run."""

    language: str
    status: Literal["passed", "failed", "skipped", "absent"]
    detail: str


def _rscripts() -> Iterator[str | None]:
    """Yield Rscript from the PATH, then from the registry, where R's Windows installer puts it."""
    yield shutil.which("Rscript")
    if sys.platform == "win32":
        import winreg

        for hive in (winreg.HKEY_CURRENT_USER, winreg.HKEY_LOCAL_MACHINE):
            with suppress(OSError), winreg.OpenKey(hive, r"SOFTWARE\R-core\R") as key:
                home = winreg.QueryValueEx(key, "InstallPath")[0]
                yield shutil.which("Rscript", path=Path(home, "bin"))


@cache
def _rscript() -> str | None:
    """Find an R that has pROC."""
    for program in filter(None, _rscripts()):
        if subprocess.run([program, "-e", "library(pROC)"], capture_output=True).returncode == 0:
            return program
    return None


def verify(job: Job, archive: bytes, block: str, languages: tuple[str, ...]) -> list[Run]:
    """Run one block's script in each language. `block` is its folder in the archive."""
    with (
        TemporaryDirectory(prefix="roc-docs-") as name,
        zipfile.ZipFile(io.BytesIO(archive)) as bundle,
    ):
        bundle.extractall(folder := Path(name))
        r_script = folder / block / "reproduce.R"
        has_r = r_script.exists()
        needs_export = has_r and "R" in languages and b'"clean/' in r_script.read_bytes()
        runs = []
        if "Python" in languages or needs_export:
            # -E keeps PYTHONPATH out, so that the engine that runs is the zip's.
            command = [sys.executable, "-E", "-B", "-X", "utf8", "reproduce.py", "--only", block]
            command += ["--export"] if needs_export else []
            command += [file.path for file in job.files.values() if file.path]
            runs.append(_run("Python", command, folder))
        if "R" in languages:
            if not has_r:
                runs.append(Run("R", "absent", "pROC and base R do not cover this analysis"))
            elif program := _rscript():
                command = [program, "--no-save", "--no-restore", "reproduce.R", block]
                runs.append(_run("R", command, folder))
            else:
                runs.append(Run("R", "skipped", "R with pROC is not installed"))
        return runs


def _run(language: str, command: list[str], folder: Path) -> Run:
    ended = subprocess.run(
        command,
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )
    lines = ended.stdout.strip().splitlines()
    if ended.returncode == 0:
        tally = next((line for line in reversed(lines) if re.search(r"\d values ", line)), "")
        return Run(language, "passed", tally.removeprefix("PASSED. "))
    if language == "R" and ended.returncode == _R_CANNOT_CHECK:
        return Run(language, "skipped", next(line for line in lines if "R cannot" in line))
    differing = [re.sub(" +", " ", line) for line in lines if "DIFFERS" in line]
    return Run(language, "failed", "\n    ".join(differing[:20] or lines[-10:]))
