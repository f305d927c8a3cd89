"""Nothing needs SciPy, which the calculator's Python does not have."""

import re
import subprocess
import sys
from pathlib import Path

PROJECT = Path(__file__).parents[2]
SCRIPT = """
import sys

from roc_engine import roc
from tests.engine.settings import EVERY_SETTING

for title, keys in EVERY_SETTING.items():
    roc(**keys).record([])
    assert "scipy" not in sys.modules, title
"""


def test_no_setting_of_a_roc_block_loads_scipy():
    ended = subprocess.run([sys.executable, "-c", SCRIPT], cwd=PROJECT, capture_output=True)
    assert ended.returncode == 0, ended.stderr.decode()


def test_no_source_file_imports_scipy():
    """This also covers the settings that are not in `EVERY_SETTING`, and the other methods."""
    files = [*PROJECT.glob("engine/roc_engine/**/*.py"), *PROJECT.glob("roc_docs_plugin/**/*.py")]
    importing = re.compile(r"^\s*(from|import) scipy\b", re.MULTILINE)
    assert files and not [file for file in files if importing.search(file.read_text("utf-8"))]
