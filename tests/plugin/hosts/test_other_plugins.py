from urllib.parse import urljoin

import pytest

from tests.plugin.sites import CT, FILE_LINKS, RATINGS, block


def working_downloads(site, page):
    links = [link["href"] for link in site.html(page).select(FILE_LINKS)]
    return links and all(urljoin(f"/{page}", link)[1:] in site.output() for link in links)


@pytest.mark.parametrize("order", [1, -1])
def test_macros(site, order):
    site.configure(plugins=["macros", "roc-docs"][::order], extra={"cut": 5})
    loop = "{% for name in ['n', 'cases'] %}\n\n`roc:ct.{{ name }}`\n\n{% endfor %}"
    site.page(
        loop, CT, block("id: made", RATINGS, "cutoffs: {x: {{ cut }} }"), "`roc:made.at.x.tp`"
    )
    assert [value.text for value in site.built().select(".roc-value")] == ["109", "51", "33"]
    site.page(loop, CT, "`roc:ct.acu`")
    assert "docs/index.md:12: " in site.failure()


def test_a_block_that_macros_made_is_never_passed_as_locked(site):
    site.configure(plugins=["macros", "roc-docs"])
    site.page(CT).cli("lock")
    site.write("docs/part.txt", block(RATINGS))
    assert "no lock can hold it" in site.page(CT, "{% include 'part.txt' %}").failure()


@pytest.mark.parametrize("structure", ["suffix", "folder"])
def test_languages(site, structure):
    languages = [
        {"locale": "en", "name": "English", "default": True},
        {"locale": "fr", "name": "Français"},
    ]
    i18n = {"i18n": {"docs_structure": structure, "languages": languages}}
    site.configure(plugins=["roc-docs", i18n], theme="material")
    names = (
        ["index.md", "index.fr.md", "only.md"]
        if structure == "suffix"
        else ["en/index.md", "fr/index.md", "en/only.md"]
    )
    for name, rule in zip(names, (4, 5, 3), strict=True):
        site.page(block("id: a", RATINGS, f"cutoffs: {{x: {rule}}}"), "`roc:a.at.x.tp`", name=name)
    site.cli("lock")
    assert site.run("mkdocs", "build", "--strict").returncode == 0
    for page, expected in (
        ("index.html", "44"),
        ("fr/index.html", "33"),
        ("fr/only/index.html", "46"),
    ):
        assert site.html(page).select_one(".roc-value").text == expected and working_downloads(
            site, page
        )


def test_blog_excerpts_have_their_own_posts_numbers(site):
    site.configure(plugins=["blog", "roc-docs"], theme="material")
    site.write("parts/quote.md", "`roc:a.at.x.tp`")
    site.page("# Home").page("# Blog", name="blog/index.md")
    for day, rule in ((2, 4), (1, 5)):
        post = f"---\ndate: 2026-01-0{day}\n---\n# Post {day}\n", '--8<-- "parts/quote.md"\n'
        site.page(
            *post,
            block("id: a", RATINGS, f"cutoffs: {{x: {rule}}}"),
            "<!-- more -->\n\nRest.",
            name=f"blog/posts/{day}.md",
        )
    assert site.run("mkdocs", "build", "--strict").returncode == 0
    for page in ("blog/index.html", "blog/archive/2026/index.html"):
        values = site.html(page).select(".roc-value")
        assert [value.text for value in values] == ["44", "33"] and working_downloads(site, page)
        assert values[0]["href"].endswith("post-2/#roc-a")


def test_offline(site):
    site.configure(plugins=["search", "offline", "roc-docs"], theme="material")
    site.page(CT, name="sub/a.md").built("sub/a.html")
    assert working_downloads(site, "sub/a.html")


def test_the_validation_page_lists_no_draft(site):
    site.configure(plugins=["blog", {"roc-docs": {"validation_page": "v.md"}}], theme="material")
    site.page(CT).page(
        "---\ndate: 2026-01-01\ndraft: true\n---\n# Post\n", CT, name="blog/posts/secret.md"
    )
    assert site.run("mkdocs", "build", "--strict").returncode == 0
    assert (
        "index.md#ct" in site.html("v/index.html").text
        and "secret" not in site.html("v/index.html").text
    )
