"""No block or reference gets past the checks, and no locked value moves unnoticed."""

import subprocess
import sys

import pytest

from roc_docs_plugin.config.project import find_config, load_project
from tests.plugin.hosts.builders import (
    BOTH_HOSTS,
    EVERY_BUILDER,
    PRIVATE,
    configure,
    monorepo,
    passes,
    stops,
)
from tests.plugin.sites import CT, FILE_LINKS, RATINGS, block, study_csv, words

AUC = "`roc:ct.auc:.3f`"


@pytest.fixture
def locked(site):
    configure(site).page(PRIVATE, "The marker beats chance (AUC `roc:a.auc`).").cli("lock")
    return site


@EVERY_BUILDER
def test_a_locked_value_that_moved_stops_a_plain_build(locked, builder):
    passes(locked, builder)
    locked.write("data/study.csv", study_csv(1))
    assert "The marker beats chance" in stops(locked, builder)


def test_it_stops_gh_deploy(locked, tmp_path_factory):
    remote = str(tmp_path_factory.mktemp("remote"))
    for command in (["init", "--bare", remote], ["init"], ["remote", "add", "origin", remote]):
        subprocess.run(["git", *command], check=True, capture_output=True)
    locked.edit("docs/index.md", "id: a", "id: a\ndirection: lower")
    ended = locked.run("mkdocs", "gh-deploy")
    assert ended.returncode == 1 and "roc-docs stopped the build" in ended.stdout
    assert not subprocess.check_output(["git", "-C", remote, "branch"])


def test_it_stops_a_program_that_calls_zensical(locked):
    locked.write("data/study.csv", study_csv(1))
    call = "zensical.build(os.path.abspath('mkdocs.yml'), {'clean': False, 'strict': False})"
    program = f"import os, zensical\n{call}\nopen('deployed', 'w')"
    ended = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert ended.returncode and "The marker beats chance" in ended.stderr
    assert not (locked.root / "deployed").exists()


@pytest.mark.parametrize(("setting", "flags"), [("strict: true", []), ("", ["-cs"]), ("", ["-s"])])
def test_zensicals_strict_mode(locked, setting, flags):
    locked.page(CT, name="new.md")
    assert "not in the lock" in passes(locked, "zensical")
    assert "not in the lock" in stops(configure(locked, setting), "zensical", *flags)


@pytest.mark.parametrize(
    ("plugin", "line"),
    [("include-markdown", '{% include-markdown "ct.txt" %}'), ("macros", "{% include 'ct.txt' %}")],
)
def test_a_block_that_zensical_includes_is_held_to_the_lock(locked, plugin, line):
    settings = "{include_dir: docs}" if plugin == "macros" else "{}"
    configure(locked, plugins=f"[roc-docs, {{{plugin}: {settings}}}]").write("docs/ct.txt", CT)
    assert "no lock can hold it" in stops(locked.page(line, name="b.md"), "zensical")
    (locked.root / "roc.lock").unlink()
    passes(locked, "zensical")
    assert locked.html("b/index.html").select(".roc-block table")


@BOTH_HOSTS
def test_a_folder_that_exclude_docs_takes_back(site, builder):
    configure(site, "exclude_docs: '!/templates/'").page("Home").page(
        PRIVATE, name="templates/a.md"
    )
    assert "Locked 1 block" in site.cli("lock").output
    passes(site, builder, "--strict")
    assert site.html("templates/a/index.html").select(".roc-block table")
    site.write("data/study.csv", study_csv(1))
    assert "docs/templates/a.md:1" in stops(site, builder)


@pytest.mark.parametrize("order", ["monorepo, roc-docs", "roc-docs, monorepo"])
def test_a_monorepos_sub_site(site, order):
    monorepo(site).edit("mkdocs.yml", "monorepo, roc-docs", order)
    assert "Locked 1 block" in site.cli("lock").output
    passes(site, "mkdocs", "--strict")
    value = site.html().select_one(".roc-value")
    assert (value.text, value["href"]) == ("80", "team-a/page/#roc-a")
    site.write("data/study.csv", study_csv(1))
    assert "team/docs/page.md:3" in site.cli("check", status=1).output
    assert "team/docs/page.md:3" in stops(site, "mkdocs")


@BOTH_HOSTS
def test_options_inside_a_group(site, builder):
    configure(site, plugins="[{group: {enabled: true, plugins: [{roc-docs: {seed: 7}}]}}]")
    site.page(block("id: a", RATINGS, "interval: bootstrap"), "`roc:a.seed`").cli("lock")
    passes(site, builder, "--strict")
    assert site.html().select_one(".roc-value").text == "7"


def test_the_configuration_is_found_as_properdocs_finds_it(site):
    assert find_config(site.root) == site.root / "mkdocs.yml"
    site.write("properdocs.yml", "INHERIT: mkdocs.yml\ndocs_dir: pages\ntheme: material\n")
    site.write("pages/index.md", f"{CT}\n{AUC}")
    assert load_project(find_config(site.root)).pages == ["index.md"]
    passes(site, "properdocs")
    assert site.html().select_one(".roc-value").text == "0.893"


@BOTH_HOSTS
def test_values_in_a_diagram(site, builder):
    diagram = '```mermaid\ngraph LR\n  A[n = `roc:ct.n`] --> B["p = `roc:ct.auc.p:.3f`"]\n```'
    passes(configure(site).page(diagram, CT), builder)
    assert words(site.html().select_one(".mermaid")) == 'graph LR A[n = 109] --> B["p < 0.001"]'
    site.edit("docs/index.md", "ct.n", "ct.nn")
    assert "docs/index.md:3: " in site.cli("check", status=2).output


@BOTH_HOSTS
@pytest.mark.parametrize(
    ("file", "text", "setting"),
    [
        ("base.yml", "nav:\n  - Area `roc:index.md#ct.auc`: index.md", "INHERIT: base.yml"),
        ("docs/.nav.yml", "nav:\n  - Area `roc:index.md#ct.auc`: index.md", ""),
        ("docs/b.md", "# B\nIt is roc:index.md#ct.auc.", ""),
        ("docs/b.md", "---\ntitle: Area roc:index.md#ct.auc\n---", ""),
    ],
)
def test_a_reference_that_nothing_would_fill(site, builder, file, text, setting):
    configure(site, setting, "[awesome-nav, roc-docs]").page(CT).write(file, text)
    assert stops(site, builder).count(f"{file}:2: ") == 1
    assert f"{file}:2: " in site.cli("check", status=2).output


@BOTH_HOSTS
@pytest.mark.parametrize(
    "text",
    [AUC, "roc:ct.auc", "<code>roc:ct.auc</code>", '<pre class="mermaid">A[roc:ct.auc]</pre>'],
)
def test_the_last_check_reads_what_was_built(site, builder, text):
    configure(site, theme="{name: material, font: false, custom_dir: theme}").page(CT)
    banner = f"{{% block announce %}}{text}{{% endblock %}}"
    site.write("theme/main.html", '{% extends "base.html" %}' + banner)
    assert "roc:ct.auc is printed as it was typed in `site/" in stops(site, builder)


def test_a_reference_without_backticks_in_a_caption(site):
    site.page(block("id: ct", RATINGS, "figure: {caption: The area is roc:ct.auc}"))
    assert "docs/index.md:4: roc:ct.auc is printed as it was typed" in site.failure()


def test_a_macro_may_supply_the_backticks(site):
    configure(site, "extra: {area: roc:ct.auc}  # roc:x.y", "[macros, roc-docs]")
    content = site.page("`{{ area }}` {{ '\\x60' ~ 'roc:ct.n' ~ '\\x60' }}", CT).built()
    assert [value.text for value in content.select(".roc-value")] == ["0.8932", "109"]


@BOTH_HOSTS
def test_examples_stay_allowed(site, builder):
    carried = block(
        "from: ct", "cutoffs: {x: roc:ct.at.youden.threshold}", "expect: [roc:ct.auc > 0.5]"
    )
    examples = [
        "<!-- roc-docs: validation -->\n",
        "# Use ``roc:a.b``\n\n## Or `` `roc:c.d` ``\n",
        f"``roc:e.f`` <code>roc:g.h</code> <!-- roc:i.j -->\n\n````\n{CT}roc:k.l\n````\n",
        "````markdown\n```mermaid\nA[`roc:m.n`]\n```\n````\n",
        "The word proc:x.y, and <https://example.org/roc:x.y>.\n",
    ]
    configure(site, plugins="[search, roc-docs]").page("Home").write("docs/x.html", "roc:x.y")
    passes(site.page("---\nk: v\n# roc:no.such\n---", *examples, CT, carried, name="b.md"), builder)
    site.cli("check")


def test_a_page_that_never_met_the_extension(site):
    configure(site, "hooks: [hook.py]").page(CT)
    site.write("hook.py", "def on_config(config):\n    config.markdown_extensions.pop()\n")
    assert "docs/index.md:1: this page was converted without roc-docs" in stops(site, "mkdocs")


def test_a_last_check_that_finds_no_pages_has_not_passed(site):
    configure(site, "hooks: [hook.py]").page(CT)
    site.write("hook.py", "import os\ndef on_post_build(config):\n    os.rename('site', 'out')\n")
    assert "cannot be checked" in stops(site, "mkdocs")


@BOTH_HOSTS
def test_a_reference_never_becomes_a_posts_address(site, builder):
    configure(site, plugins="[blog, roc-docs]").page("Home").page("# Blog", name="blog/index.md")
    site.page(f"---\ndate: 2026-01-01\n---\n# Area {AUC}\n", CT, name="blog/posts/a.md")
    assert "docs/blog/posts/a.md:4: this reference would be part" in stops(site, builder)
    site.edit("docs/blog/posts/a.md", "date:", "slug: area\ndate:")
    passes(site, builder)
    assert site.html("blog/2026/01/01/area/index.html").title.text.startswith("Area 0.893")


def test_the_title_is_filled_in_when_social_cards_read_it(site):
    # The social plugin starts a card's thread at this priority, before the page is converted.
    site.write(
        "hook.py",
        "from mkdocs.plugins import event_priority\n@event_priority(-100)\n"
        "def on_page_markdown(markdown, page, **_):\n"
        "    print('card:', page.title, '|', page.meta['description'])\n",
    )
    configure(site, "hooks: [hook.py]").page("---\ndescription: Home\n---\n")
    site.page(f"---\ndescription: Is {AUC}\n---\n# *Area* {AUC}\n", CT, name="b.md")
    assert "card: *Area* 0.893 | Is 0.893" in passes(site, "mkdocs")
    assert site.html("b/index.html").title.text.startswith("Area 0.893")


def test_a_formula_in_a_fence(site):
    fences = "- {name: math, class: arithmatex, format: !!python/name:"
    configure(site).edit(
        "mkdocs.yml", "- {name: mermaid, class: mermaid, format: !!python/name:", fences
    )
    content = site.page("```math\ns = `roc:ct.at.youden.sensitivity:.1%`\n```", CT).built()
    assert words(content.select_one(".arithmatex")) == r"s = 86.3\%"


def test_print_site_has_the_tables_figures_and_downloads(site):
    configure(site, plugins="[roc-docs, print-site]").page("# Home")
    passes(site.page("# A\n", block("id: ct", RATINGS), AUC, name="deep/er/a.md"), "mkdocs")
    printed = site.html("print_page/index.html")
    assert printed.select(".roc-block svg") and "0.833 to 0.953" in words(printed)
    links = [link["href"].removeprefix("../") for link in printed.select(FILE_LINKS)]
    assert links and set(links) <= set(site.output())


@BOTH_HOSTS
@pytest.mark.parametrize("fault", ["", "`roc:no.such`"])
def test_every_build_is_finished(site, builder, fault):
    site.write(
        "spy/sitecustomize.py",
        "from roc_docs_plugin.compute.cache import Cache\n"
        "Cache.prune = lambda *_: print('FINISHED')\n",
    )
    ended = configure(site).page(CT, f"Text. {fault}").run(builder, "build", PYTHONPATH="spy")
    assert (ended.returncode, ended.stdout.count("FINISHED")) == (1 if fault else 0, 1)
