"""Blocks and inline values, wherever Markdown lets them stand."""

from urllib.parse import urljoin

import markdown
import pytest

from tests.plugin.sites import CT, FILE_LINKS, RATINGS, block, words

AUC = "`roc:ct.auc:.3f`"


def nested(margin):
    return block("id: ct", RATINGS, "show: [summary]", margin=margin)


@pytest.mark.parametrize(
    ("page", "container"),
    [
        ("Text right above.\n" + CT + "Text right below.", "[role=main]"),
        ("!!! note\n\n" + nested("    "), ".admonition"),
        ("??? note\n" + nested("    "), "details.note"),
        ('=== "A"\n\n    text\n\n=== "B"\n\n' + nested("    "), ".tabbed-block"),
        ("1. item\n\n" + nested("    ") + "2. next", "li"),
        ("- " + nested("  ")[2:], "li"),
        ("> quote\n>\n" + nested("> "), "blockquote"),
        ("!!! note\n\n    - item\n\n" + nested("        "), ".admonition li"),
        ("!!! note\n\n" + nested("\t"), ".admonition"),
        ('<div class="x" markdown>\n' + CT + "</div>", ".x"),
        ('<div class="x">\n' + CT + "</div>", ".x"),
        (CT.replace("```", "~~~~").replace("roc-run", " roc-run "), "[role=main]"),
        ("\ufeff" + CT.replace("\n", "\r\n"), "[role=main]"),
        ('!!! note\n\n    --8<-- "parts/ct.md"', ".admonition"),
    ],
)
def test_a_block_stays_in_its_container(site, page, container):
    site.write("parts/ct.md", CT)
    site.page(page, f"\nIt is {AUC}.").build()
    html = site.html()
    assert "0.833 to 0.953" in words(html.select_one(f"{container} > .roc-block table"))
    assert "It is 0.893." in words(html) and not html.select("p .roc-block")


@pytest.mark.parametrize(
    "page",
    [
        f"````markdown\n{CT}{AUC}\n````",
        f"~~~\n{CT}{AUC}\n~~~",
        "Text.\n\n" + nested("    ") + f"    {AUC}",
        f"!!! note\n\n    ````\n{nested('    ')}    {AUC}\n    ````",
    ],
)
def test_a_quoted_block_stays_text(site, page):
    content = site.page(page).built()
    assert (
        not content.select(".roc-block")
        and "```roc-run" in content.pre.text
        and AUC in content.pre.text
    )
    site.cli("check")


def test_what_is_commented_out_does_not_run(site):
    content = site.page(
        f"<!--\n{block('nonsense')}\n`roc:no.such`\n-->\n\nText <!-- `roc:a.b` -->."
    ).built()
    assert words(content) == "Text ."


@pytest.mark.parametrize(
    ("text", "selector", "expected"),
    [
        (f"| a |\n|---|\n| {AUC} |", "td", "0.893"),
        (f"## Area {AUC}", "h2", "Area 0.893"),
        (f"**{AUC}**", "strong", "0.893"),
        (f"[area {AUC}](index.md)", "p > a", "area 0.893"),
        (f'!!! note "Area {AUC}"\n    x', ".admonition-title", "Area 0.893"),
        (f"<table><tr>\n\n    <td>{AUC}</td></tr></table>", "td", "0.893"),
        ("$s = `roc:ct.at.youden.sensitivity:.1%`$", ".arithmatex script", r"s = 86.3\%"),
        (f"$$\nA = {AUC}\n$$", ".arithmatex script", "A = 0.893"),
        (f"x[^1]\n\n[^1]: Area {AUC}", ".footnote .roc-value", "0.893"),
        ("``roc:no.such``", "p code", "roc:no.such"),
        ("<code>roc:no.such</code>", "p code", "roc:no.such"),
        ("`` `roc:no.such` ``", "p code", "`roc:no.such`"),
        ("`roc:ct.auc.ci:.3f`", ".roc-value", "0.833 to 0.953"),
    ],
)
def test_inline_values_before_their_block(site, text, selector, expected):
    content = site.page(text, "\n", CT).built()
    assert words(content.select_one(selector)) == expected
    assert not content.select("a a") and "\ufdd0" not in str(content)


def test_values_in_titles_attributes_and_search(site):
    site.configure(plugins=["search", "roc-docs"], theme="material")
    front = f"---\ndescription: Area {AUC}\n---\n"
    site.page(
        front,
        f"# Area {AUC}",
        f'[x](#area-ct-auc "Is {AUC}")',
        "\n",
        block("id: ct", RATINGS),
        name="a.md",
    )
    content, html = site.built("a/index.html"), site.html("a/index.html")
    assert html.title.text.startswith("Area 0.893") and content.h1["id"] == "area-ct-auc"
    assert html.select_one("meta[name=description]")["content"] == "Area 0.893"
    assert content.select_one("p a")["title"] == "Is 0.893"
    index = site.output()["search/search_index.json"].decode()
    assert "Area 0.893" in index and "specificity" not in index


@pytest.mark.parametrize("directories", [True, False])
@pytest.mark.parametrize("theme", ["mkdocs", "material", "readthedocs"])
def test_links_and_downloads_under_a_sub_path(site, directories, theme):
    base = "https://example.org/project/v1/"
    site.configure(
        site_url=base, use_directory_urls=directories, theme=theme, validation={"anchors": "warn"}
    )
    site.page(CT, name="deep/er/a b.md").page("It is `roc:deep/er/a b.md#ct.auc`.", name="b.md")
    assert site.build() == ""
    pages = (
        ("deep/er/a b/index.html", "b/index.html")
        if directories
        else ("deep/er/a b.html", "b.html")
    )
    files = site.output()
    links = [
        link["href"] for link in site.html(pages[0]).select(f"{FILE_LINKS}, link[href*=roc-docs]")
    ]
    assert len(links) == 2 and all(
        urljoin(base + pages[0], link).removeprefix(base) in files for link in links
    )
    value = site.html(pages[1]).select_one("a.roc-value")
    target = pages[0].removesuffix("index.html").replace(" ", "%20")
    assert (value.text, urljoin(base + pages[1], value["href"])) == (
        "0.8932",
        f"{base}{target}#roc-ct",
    )
    assert site.html(pages[0]).select_one("#roc-ct")


def test_the_plugins_name_is_all_the_configuration(site):
    site.write("mkdocs.yml", "site_name: Test\nplugins: [roc-docs]\n")
    content = site.page(block("id: ct", RATINGS), block(RATINGS), AUC).built()
    ids = [element["id"] for element in content.select("[id]")]
    assert len(content.select("svg")) == 2 and "roc-ct" in ids and len(set(ids)) == len(ids)


def test_plain_python_markdown(site):
    site.page("x")
    html = markdown.markdown(f"It is {AUC}.\n\n{CT}", extensions=["roc_docs_plugin.extension"])
    assert ">0.893</a>" in html and 'href="data:application/zip;base64,' in html


def test_a_disabled_plugin_leaves_text(site):
    site.configure({"enabled": False})
    assert site.page(AUC).built().code.text == "roc:ct.auc:.3f"


@pytest.mark.parametrize(
    ("opening", "margin", "container"),
    [
        ("!!!note\n\n", "    ", ".admonition"),
        ('???note "x"\n\n', "    ", "details.note"),
        ("- !!! note\n\n", " " * 8, "li .admonition"),
        ("x[^1]\n\n[^1]: note\n\n", "    ", ".footnote li"),
        ("term\n:   meaning\n\n", "    ", "dd"),
    ],
)
def test_rarer_containers(site, opening, margin, container):
    assert site.page(opening + nested(margin)).built().select(f"{container} > .roc-block table")


@pytest.mark.parametrize(
    ("margin", "before", "after"),
    [(8, "- a\n    - b\n", "    - c\n- d"), (3, "1. one\n", "2. two")],
)
def test_a_list_keeps_the_shape_that_it_has_around_a_fence(site, margin, before, after):
    def shape(fence):
        content = site.page(before + fence + after).built()
        return [
            (len(item.find_parents("li")), len(item.find_previous_siblings("li")))
            for item in content.select("li")
        ]

    assert shape(nested(" " * margin)) == shape(nested(" " * margin).replace("roc-run", "yaml"))


def test_a_comment_that_starts_within_a_line_hides_its_block(site):
    assert words(site.page(f"Text <!-- old\n{CT}draft\n-->").built()) == "Text"


def test_a_stray_backtick_takes_no_value(site):
    assert (
        site.page(f"- Youden`s index\n- AUC {AUC}\n", CT).built().select_one(".roc-value").text
        == "0.893"
    )


@pytest.mark.parametrize(
    "text",
    [
        "`ROC:ct.auc`",
        f"{AUC}{AUC}",
        "<details>\n\n" + block(RATINGS, margin="    ") + "\n</details>",
    ],
)
def test_nothing_is_printed_raw(site, text):
    assert "docs/index.md:" in site.page(text, "\n", CT).failure()


def test_a_value_in_the_navigation_is_refused(site):
    site.configure(nav=[{"AUC `roc:index.md#ct.auc`": "index.md"}])
    assert "cannot stand here" in site.page(CT).run("mkdocs", "build").stdout


def test_snippets_beside_their_page(site):
    snippets = "markdown_extensions:\n  - pymdownx.snippets: {base_path: !relative }\n"
    site.write("mkdocs.yml", f"site_name: T\nplugins: [roc-docs]\n{snippets}")
    site.write("docs/sub/part.txt", CT)
    site.page('--8<-- "part.txt"', name="sub/a.md").page("`roc:sub/a.md#ct.n`")
    assert "Locked 1 block" in site.cli("lock").output and site.built().a.text == "109"


def test_a_word_in_front_matter_stays_text(site):
    site.configure(theme="material")
    counts = """counts: {scores: [none, '<b "x"'], controls: [9, 1], cases: [1, 9]}"""
    site.page(
        "---\ndescription: At `roc:a.at.youden.threshold`\n---", block("id: a", counts)
    ).built()
    assert site.html().select_one("meta[name=description]")["content"] == 'At <b "x"'


@pytest.mark.parametrize(
    "fence", ['```yaml title="A `b`"', "```{.yaml title='`b`'}", '~~~ yaml title="`b`"']
)
def test_a_block_after_a_fence_with_a_backtick_in_its_title(site, fence):
    content = site.page(f"{fence}\nx\n{fence[:3]}\n", CT, AUC, "\n```\ny\n```").built()
    assert content.select_one(".roc-value").text == "0.893" and content.select(".roc-block table")
    assert "Locked 1 block" in site.cli("lock").output


def test_a_block_that_only_markdown_takes_for_a_fence_is_refused(site):
    # SuperFences does not take the first line for a fence, so the block is not inside one.
    assert "would be printed as code" in site.page("~~~ a ?!\n", CT, "~~~").failure()


@pytest.mark.parametrize("bullet", ["a.", "A)", "B. ", "iv.", "IV.", "#.", "1)"])
def test_a_block_in_a_fancy_list(site, bullet):
    names = ("fancylists", "saneheaders", "superfences")
    site.configure(markdown_extensions=[f"pymdownx.{name}" for name in names])
    content = site.page(f"{bullet} item\n\n{nested('    ')}\n    {AUC}").built()
    assert content.select("li > .roc-block table") and content.select("li .roc-value")


def test_fences_that_keep_their_tabs(site):
    site.configure(markdown_extensions=[{"pymdownx.superfences": {"preserve_tabs": True}}])
    assert site.page(CT, f"````\n{CT}````").built().select(".roc-block table")


def test_an_attribute_without_a_value(site):
    assert site.page("[x](index.md){ download }\n", CT).built().p.a.has_attr("download")
