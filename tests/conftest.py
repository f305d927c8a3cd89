import json
import os
import shutil
import subprocess

import pytest

# Tests edit the XML that openpyxl writes, which differs where lxml is installed.
os.environ["OPENPYXL_LXML"] = "False"


def _lacking(message):
    """A test that needs something missing is skipped, but never in CI."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(message)


@pytest.fixture(scope="session")
def program():
    """Find a program."""

    def find(*names):
        found = next(filter(None, map(shutil.which, names)), None)
        return found or _lacking(f"{names[0]} is not installed")

    return find


@pytest.fixture(scope="session")
def require_r(program):
    """Make sure that R has these packages."""

    def require(*packages):
        code = "; ".join(f"library({package})" for package in packages)
        if subprocess.run([program("Rscript"), "-e", code], capture_output=True).returncode:
            _lacking(f"R lacks {' or '.join(packages)}")

    return require


@pytest.fixture(scope="session")
def r_with_proc(program, require_r):
    require_r("pROC", "jsonlite")
    return program("Rscript")


@pytest.fixture(scope="session")
def rscript(r_with_proc, tmp_path_factory):
    """Run R code with `data` bound to `input`, and return its last value."""

    def run(code, data=None):
        folder = tmp_path_factory.mktemp("r")
        (folder / "input.json").write_text(json.dumps(data))
        (folder / "oracle.R").write_text(
            "input <- jsonlite::read_json('input.json', simplifyVector = TRUE, "
            "simplifyDataFrame = FALSE, simplifyMatrix = FALSE)\n"
            f"output <- suppressMessages({{\n{code}\n}})\n"
            "jsonlite::write_json(output, 'output.json', digits = I(17), auto_unbox = TRUE, "
            "na = 'null')\n"
        )
        ended = subprocess.run(
            [r_with_proc, "oracle.R"], cwd=folder, capture_output=True, text=True
        )
        assert ended.returncode == 0, ended.stderr
        return json.loads((folder / "output.json").read_text())

    return run
