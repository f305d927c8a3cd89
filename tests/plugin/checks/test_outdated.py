"""A stored result of another package's method, when that package has moved on."""

import shutil

from tests.plugin.methods.outside import installed, run
from tests.plugin.methods.test_example_package import EXAMPLE, PRIVATE
from tests.plugin.sites import block, study_csv


def test_a_package_that_records_no_changes_is_named_with_both_versions(site, tmp_path_factory):
    packages = installed(tmp_path_factory.mktemp("own"), "bland-altman", "bland_altman:METHOD", {})
    [source] = (path for path in EXAMPLE.rglob("bland_altman") if "build" not in path.parts)
    shutil.copytree(source, packages / "bland_altman")
    site.write("data/study.csv", study_csv())
    run(site.page(block(*PRIVATE)), packages, "lock")
    shutil.rmtree(site.root / "data")
    assert "version" not in run(site, packages, "check")
    [metadata] = packages.glob("*/METADATA")
    metadata.write_text(metadata.read_text().replace("Version: 1.0", "Version: 2.0"))
    report = run(site, packages, "check")
    assert "bland-altman went from version 1.0 to 2.0" in report and "index.md#m" in report
