import pytest

from roc_docs_plugin.cli.runtime import copy_runtime


@pytest.fixture(scope="session")
def runtime(program, tmp_path_factory):
    """A copy of the browser's Python. No test loads Pyodide's own distribution."""
    program("npm")
    folder = tmp_path_factory.mktemp("runtime")
    copy_runtime(folder)
    return folder
