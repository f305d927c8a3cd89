"""`python -m benchmarks [PART …]`. With no part, the tables of the manual's page on speed."""

import compileall
import os
import platform
import random
import sys
from importlib import import_module
from pathlib import Path

from roc_engine.machine import core_count

FILES = sorted(Path(__file__).parent.glob("[a-z]*.py"))
PARTS = [file.stem for file in FILES if "\ndef main(" in file.read_text("utf-8")]
USUAL_PARTS = ["statistics", "commands", "builds", "sites", "papers"]

if unknown := set(sys.argv[1:]) - set(PARTS):
    sys.exit(f"There is no part {unknown.pop()}. Choose from {', '.join(PARTS)}.")
for package in ("engine", "roc_docs_plugin"):
    compileall.compile_dir(Path(__file__).parents[1] / package, quiet=1)
# New data for each run, so that nothing can be tuned to it.
seed = int(os.environ.get("SEED") or random.randrange(10**6))
print(
    f"{platform.machine()}, {core_count()} cores, Python {platform.python_version()}, SEED={seed}"
)
for part in sys.argv[1:] or USUAL_PARTS:
    import_module(f"benchmarks.{part}").main(seed)
