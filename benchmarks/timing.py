"""Timers, and the Markdown tables that they fill."""

import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

Work = Callable[[], object]
PEER_COLUMNS = ["roc-docs", "Peers", "Our speed over the fastest"]


def seconds(work: Work) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def laps(runners: Mapping[str, Work], rounds: int) -> list[dict[str, float]]:
    """Runners take turns, so that a busy moment hits them all."""
    return [{name: seconds(work) for name, work in runners.items()} for _ in range(rounds)]


def race(runners: Mapping[str, Work], rounds: int) -> dict[str, float]:
    """Median times."""
    times = laps(runners, rounds)
    return {name: statistics.median(lap[name] for lap in times) for name in runners}


def command(*arguments: object, folder: Path | None = None, status: int = 0) -> str:
    variables = os.environ | {"NO_MKDOCS_2_WARNING": "1"}
    words = list(map(str, arguments))
    ended = subprocess.run(words, cwd=folder, env=variables, capture_output=True, text=True)
    if ended.returncode != status:
        raise SystemExit(f"{' '.join(words)} failed:\n{ended.stdout}{ended.stderr}")
    return ended.stdout


def cli(*arguments: object, folder: Path, status: int = 0) -> str:
    program = shutil.which("roc-docs", path=Path(sys.executable).parent)
    return command(program, *arguments, folder=folder, status=status)


def has_r(*packages: str) -> bool:
    code = "cat(all(nzchar(sapply(commandArgs(TRUE), function(p) system.file(package = p)))))"
    return bool(shutil.which("Rscript")) and command("Rscript", "-e", code, *packages) == "TRUE"


def duration(time_taken: float) -> str:
    return f"{time_taken:.3g} s" if time_taken >= 0.9995 else f"{time_taken * 1000:.3g} ms"


def heading(title: str, columns: Sequence[str]) -> None:
    print(f"\n## {title}\n")
    row(*columns)
    print("|" + "---|" * len(columns))


def against_peers(work: str, own: float, peers: Mapping[str, float]) -> None:
    """A row under `PEER_COLUMNS`."""
    others = ", ".join(f"{name} {duration(taken)}" for name, taken in peers.items())
    lead = f"{min(peers.values()) / own:.1f}×" if peers else ""
    row(work, duration(own), others or "none installed", lead)


def row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)
