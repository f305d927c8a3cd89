"""If `check` passes, the build passes."""

import pytest

from roc_docs_plugin.hosts import built_page
from tests.plugin.hosts.builders import configure
from tests.plugin.sites import CT, RATINGS, block

# Without the plugin, only Zensical can build it.
EITHER_BUILDER = pytest.mark.parametrize("plugins", ["[roc-docs]", "[]"], ids=["both", "zensical"])
BANNER = '{% extends "base.html" %}{% block announce %}roc:ct.auc{% endblock %}'
# The command, with workers for any amount of work, and no second try if one dies.
EAGER = """
from roc_docs_plugin.cli import main
from roc_docs_plugin.compute import workers
workers.FORK_SECONDS, workers.BrokenExecutor = 1e-9, ()
main()
"""


def files(site):
    found = (path for path in site.root.rglob("*") if ".cache" not in path.parts)
    return {path: path.is_file() and path.read_bytes() for path in found}


def test_a_validation_page_that_would_stop_the_build(site, release):
    site.configure({"validation_page": "validation.md"})
    site.page(block(RATINGS, "show: []"))
    ended = site.run("roc_docs_plugin", "check", "--markdown", **release())
    assert ended.returncode == 1 and "but the reference value is 0.030724" in ended.stdout


@EITHER_BUILDER
def test_a_fault_that_only_converting_meets(site, plugins):
    configure(site, plugins=plugins).page(CT, "<!-- roc-docs: valdation -->")
    [line] = site.cli("check", status=2).output.splitlines()
    assert line.startswith("docs/index.md:7: there is no section `valdation`.")


@EITHER_BUILDER
def test_a_fault_in_the_built_pages(site, plugins):
    configure(site, plugins=plugins, theme="{name: material, font: false, custom_dir: theme}")
    site.page(CT).write("theme/main.html", BANNER)
    site.write("site/index.html", "The last good build.")
    before = files(site)
    assert "roc:ct.auc is printed as it was typed in `site/" in site.cli("check", status=2).output
    assert files(site) == before


def test_a_sound_site_is_left_as_it_was(site):
    configure(site).page(CT).write("site/index.html", "The last good build.")
    before = files(site)
    assert site.cli("check").output.startswith("Checked 1 block")
    assert files(site) == before


def test_a_fault_that_only_zensical_has(site):
    configure(site, plugins="[{roc-docs: {validation_page: validation.md}}]").page(CT)
    assert "mkdocs.yml:1: Zensical cannot add a page" in site.cli("check", status=2).output


@pytest.mark.parametrize(
    ("settings", "cause"),
    [({"plugins": []}, "Add `roc-docs` to `plugins`"), ({"theme": "absent"}, "theme name")],
)
def test_a_site_that_no_builder_would_build(site, settings, cause):
    site.configure(**settings)
    report = site.page(CT).cli("check", status=2).output
    assert report.startswith("mkdocs.yml:1: MkDocs cannot build the site") and cause in report


def test_a_site_that_has_failed_already_is_not_built(site, monkeypatch):
    monkeypatch.delattr(built_page, "trial_build")
    assert "auc > 1" in site.page(block(RATINGS, "expect: [auc > 1]")).cli("check", status=1).output


def test_the_trial_can_start_workers(site):
    site.configure({"validation_page": "validation.md", "concurrency": 2, "cache": False})
    site.page(CT).write("eager.py", EAGER)
    ended = site.run("eager", "check")
    assert ended.returncode == 0, ended.stdout
