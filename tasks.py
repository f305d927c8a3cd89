"""Build the site, or run the tests, the linters or the benchmarks, in a `.venv` made on first use.

python tasks.py site|runtime|test|lint|benchmark|coverage|stubs [ARGUMENTS]

`runtime` downloads the calculator's Python, which needs npm. Where npm is at hand, `site` does that
too, and hosts the copy. Otherwise the site's calculator loads Pyodide's own distribution.
`coverage` simulates the validation page's coverage table again; `--changed` only what moved.
`stubs` rewrites the type stub that editors read. Run it after changing a method's keys.
"""

import os
import shutil
import subprocess
import sys
import venv
from argparse import ArgumentParser
from hashlib import sha256
from pathlib import Path

ROOT = Path(__file__).parent.resolve()
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
STUB = "engine/roc_engine/__init__.pyi"
RUNTIME, HOSTED_RUNTIME = ROOT / ".cache/runtime", "assets/runtime"

# Each task's extra requirements, and the modules that it runs. The last gets the arguments.
TASKS = {
    "site": ("", [["mkdocs", "build", "--strict"]]),
    "runtime": ("", [["roc_docs_plugin", "runtime", str(RUNTIME)]]),
    "test": ("[test]", [["pytest", "-n", "auto", "--dist", "loadgroup"]]),
    "lint": (
        "[lint]",
        [["ruff", "check"], ["ruff", "format", "--check"], ["lint-imports", "--no-logo"], ["mypy"]],
    ),
    "benchmark": ("[benchmark]", [["benchmarks"]]),
    "coverage": ("[test]", [["coverage_study"]]),
    "stubs": ("[lint]", [["engine.write_stub"], ["ruff", "format", STUB]]),
}


def status_of(*arguments: str) -> int:
    path = os.pathsep.join([str(PROGRAMS), os.environ.get("PATH", "")])
    variables = os.environ | {"PATH": path, "NO_MKDOCS_2_WARNING": "1"}
    # import-linter has a program, but no module to run.
    is_program = arguments[0] == "lint-imports"
    start = (
        [str(PROGRAMS / arguments[0])]
        if is_program
        else [str(PROGRAMS / "python"), "-m", arguments[0]]
    )
    command = [*start, *arguments[1:]]
    return subprocess.call(command, cwd=ROOT, env=variables)


def run(*arguments: str) -> None:
    if status := status_of(*arguments):
        sys.exit(status)


def install(extras: str) -> None:
    state = sha256((ROOT / "pyproject.toml").read_bytes() + extras.encode()).hexdigest()[:16]
    done = ENVIRONMENT / f"installed-{state}"
    if not done.exists():
        if not any(PROGRAMS.glob("pip*")):
            venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
        print(f"Installing into {ENVIRONMENT.name} ...", flush=True)
        run("pip", "install", "--quiet", "--editable", f".{extras}")
        done.touch()


def has_runtime() -> bool:
    """Download the calculator's Python, unless the copy is current or npm is not at hand."""
    recipe = (ROOT / f"roc_docs_plugin/{package}/runtime.py" for package in ("calculator", "cli"))
    state = sha256(b"".join(file.read_bytes() for file in recipe)).hexdigest()[:16]
    done = RUNTIME / f".downloaded-{state}"
    if not done.exists() and shutil.which("npm"):
        shutil.rmtree(RUNTIME, ignore_errors=True)
        if status_of("roc_docs_plugin", "runtime", str(RUNTIME)) == 0:
            done.touch()
    return done.exists()


def host_runtime(arguments: list[str]) -> None:
    parser = ArgumentParser(add_help=False)
    parser.add_argument("-d", "--site-dir", default="site")
    site = ROOT / parser.parse_known_args(arguments)[0].site_dir
    shutil.copytree(RUNTIME, site / HOSTED_RUNTIME, ignore=shutil.ignore_patterns(".*"))


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1] not in TASKS:
        sys.exit(__doc__)
    extras, commands = TASKS[sys.argv[1]]
    install(extras)
    hosts_runtime = sys.argv[1] == "site" and has_runtime()
    if hosts_runtime:
        os.environ["ROC_DOCS_RUNTIME"] = HOSTED_RUNTIME
    elif sys.argv[1] == "site":
        print("The calculator will load Python from Pyodide's own distribution.", flush=True)
    for command in commands[:-1]:
        run(*command)
    run(*commands[-1], *sys.argv[2:])
    if hosts_runtime:
        host_runtime(sys.argv[2:])
