import random

import pytest

from roc_docs_plugin.pages.scanner import scan
from tests.plugin.sites import CT, RATINGS, STUDY, block, study_csv


@pytest.mark.parametrize(
    ("lines", "line", "message"),
    [
        ([RATINGS, "intervall: logit"], 3, "Did you mean `interval`?"),
        ([RATINGS, "shwo: [curve]"], 3, "Did you mean `show`?"),
        ([RATINGS, "show:", "  - summary", "  - curv"], 5, "Did you mean `curve`?"),
        ([RATINGS, "figure:", "  titel: x"], 4, "Did you mean `title`?"),
        ([RATINGS, "figure: {curves: {x: y}}"], 3, "no curve `x`"),
        ([RATINGS, "method: acuracy"], 3, "Did you mean `accuracy`?"),
        (["dataset: wdbc", "score: mean_radis"], 3, "Did you mean `mean_radius`?"),
        ([*STUDY[1:], "data: data/stdy.csv"], 5, "Did you mean `study.csv`?"),
        ([*STUDY[:2], "positive: il", STUDY[3]], 4, "`ill`"),
        (
            [RATINGS, "cutoffs:", "  a: 3", "  b: {value: 2, prespecifed: true}"],
            5,
            "`prespecified`",
        ),
        ([RATINGS, "cutoffs: {a: 3", "level: 0.9"], 3, "not valid YAML"),
        ([RATINGS, "cutoffs: {a:3}"], 3, "space after its colon"),
        ([RATINGS, "level: 0.9", "level: 0.8"], 4, "given twice"),
        ([RATINGS, "labels: {marker: !!python/name:os.system }"], 3, "no `!` tags"),
        (["id: 1st", RATINGS], 2, "cannot be an id"),
        (["id: ct", RATINGS], 2, "is taken by the block at docs/index.md:1"),
        (["from: cr"], 2, "no block on this page has the id `cr`"),
        (["from: other.md#ct"], 2, "no page `other.md`"),
        ([RATINGS, "cutoffs: {a: roc:ct.at.youden.treshold}"], 3, "`at.youden.threshold`?"),
        ([], 1, "empty"),
        (["a: " + "[" * 60 + "]" * 60], 2, "past the limit of 40 levels"),
        (
            [
                "a: &a [1, 1, 1, 1]",
                *(
                    f"{b}: &{b} [{f'*{a}, ' * 9}]"
                    for a, b in zip("abcdefg", "bcdefgh", strict=True)
                ),
            ],
            7,
            "200,000 values",
        ),
        (["simulate: {seed: 1, n: 1e12, prevalence: 0.5, auc: 0.7}"], 2, "raise `rows`"),
    ],
)
def test_a_fault_in_a_block_names_its_line(site, lines, line, message):
    site.write("data/study.csv", study_csv())
    report = site.page(CT, block(*lines)).failure()
    [reported] = [text for text in report.splitlines() if text.startswith("docs/")][:1]
    assert reported.startswith(f"docs/index.md:{line + 6}: ") and message in reported


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("`roc:ct.acu`", "Did you mean `auc`?"),
        ("`roc:cts.auc`", "Did you mean `ct`?"),
        ("`roc:far.auc`", "Did you mean `sub/b.md#far`?"),
        ("`roc:b.md#far.auc`", "Did you mean `sub/b.md`?"),
        ("`roc:auc`", "Write `roc:ID.NAME`"),
        ("`roc:ct.auc:3 places`", "not a number format"),
        ("`roc:ct.auc:d`", "is for whole numbers"),
        ("`roc:ct.auc:2`", "has no type"),
        ("`roc:ct.auc:.2`", "has no type"),
        ("`roc:ct.auc:.999999999f`", "not a number format"),
        ("<div>`roc:ct.acu`</div>", "Did you mean `auc`?"),
        ("```roc_run\ndataset: wdbc\n```", "is not `roc-run`"),
        ("```roc-run\ndataset: wdbc", "never closed"),
    ],
)
def test_a_fault_in_prose_names_its_line(site, text, message):
    site.page(block("id: far", RATINGS), name="sub/b.md")
    report = site.page("---\ntitle: T\n---", CT, text).failure()
    assert any(
        line.startswith("docs/index.md:10: ") and message in line for line in report.splitlines()
    )
    assert message in site.cli("check", status=2).output


def test_one_build_reports_them_all_once(site):
    site.write("parts/bad.md", "Intro.\n\n" + block("id: bad", RATINGS, "lvel: 0.9", "show: [x]"))
    site.page(CT, '--8<-- "parts/bad.md"', "`roc:bad.auc` and `roc:ct.nn`", block("from: bad"))
    site.page("`roc:index.md#ct.x`\n\n`roc:index.md#ct.x`", name="b.md")
    places = [line.split(": ")[0] for line in site.failure().splitlines()[1:]]
    assert places == [
        "docs/b.md:1",
        "docs/b.md:3",
        "docs/index.md:8",
        "parts/bad.md:6",
        "parts/bad.md:7",
    ]
    assert not (site.root / "site/index.html").exists()


def test_a_misspelt_option(site):
    site.write(
        "mkdocs.yml", "site_name: T\nplugins:\n  - roc-docs:\n      limits:\n        row: 5\n"
    )
    assert (
        "mkdocs.yml:5: unknown key `row` in `limits`. Did you mean `rows`?"
        in site.page("x").cli("check", status=2).output
    )


def test_a_limit_can_be_changed(site):
    site.configure({"limits": {"rows": 100}})
    assert "past the limit of 100" in site.page(CT).failure()


@pytest.mark.parametrize("seed", range(10))
def test_the_scanner_on_random_pages(seed):
    pieces = [
        "```",
        "````",
        "~~~",
        "roc-run",
        "`",
        "``",
        "`roc:a.b`",
        "> ",
        "- ",
        "    ",
        "\t",
        "\n",
        "\n",
        "\n\n",
        "<!--",
        "-->",
        "<code>",
        "\\",
        "x",
        "!!! note",
    ]
    chance = random.Random(seed)
    for _ in range(400):
        lines = "".join(chance.choices(pieces, k=chance.randrange(40))).split("\n")
        found = scan(lines)
        fenced = [line for fence in found.fences for line in range(fence.start, fence.end + 1)]
        assert fenced == sorted(set(fenced)) and len(found.prose) == len(lines)
        assert all("roc" in lines[fence.start] for fence in found.fences)
        for span in found.spans:
            assert lines[span.line][span.start : span.end].strip("` ") == span.reference


@pytest.mark.parametrize("seed", range(5))
def test_the_scanner_sees_the_fences_that_markdown_sees(seed):
    import markdown

    pieces = [
        block("a: 1"),
        "````\n" + block("a: 2") + "````\n",
        "```python\nx\n```\n",
        "~~~\n```\n~~~\n",
        "text\n",
        "    code\n",
    ]
    chance = random.Random(seed)
    for _ in range(40):
        text = ""
        for _ in range(6):
            opening, margin = chance.choice(
                [("", ""), ("!!! note\n\n", "    "), ("- item\n\n", "    "), ("", "> ")]
            )
            text += (
                "para\n\n"
                + opening
                + "".join(margin + line for line in chance.choice(pieces).splitlines(True))
                + "\n"
            )
        settings = {"pymdownx.highlight": {"use_pygments": False}}
        html = markdown.markdown(
            text,
            extensions=["admonition", "pymdownx.superfences", *settings],
            extension_configs=settings,
        )
        assert len(scan(text.split("\n")).fences) == html.count('class="language-roc-run"')
