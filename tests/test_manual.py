"""What the manual shows is what the product does."""

import re
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[1] / "docs"


def test_the_home_page_shows_the_source_of_its_own_example():
    page = (DOCS / "index.md").read_text("utf-8")
    source = re.search(r"(?s)````markdown\n(.*?)````", page)[1]
    assert page.count(source) == 2


def test_an_example_that_is_shown_and_then_run_is_the_same_block():
    shown_then_run = r"````markdown\n(```roc-run\n[^`]*```\n)````\n\n(```roc-run\n[^`]*```\n)"
    pairs = [
        pair
        for page in DOCS.glob("manual/*.md")
        for pair in re.findall(shown_then_run, page.read_text("utf-8"))
    ]
    assert len(pairs) > 20
    assert [shown for shown, run in pairs if shown != run] == []


def test_the_python_examples_run():
    examples = re.findall(
        r"(?s)```python\n(.*?)```", (DOCS / "manual/python.md").read_text("utf-8")
    )
    names = {}
    exec("\n".join(examples), names)
    # The small paired example, whose statistic is √1.5.
    assert names["result"]["a.vs.b.statistic"] == pytest.approx(1.5**0.5)


def title_of(page):
    text = page.read_text("utf-8")
    return re.search(r"(?m)^(?:title: |# )(.+)", text)[1].strip("\"'")


def test_a_link_that_names_a_page_gives_its_title():
    """A capital letter marks a name, where lower case is part of the sentence."""
    wrong = [
        (page.name, words, title_of(page.parent / target))
        for page in [*DOCS.rglob("*.md"), DOCS.parent / "README.md"]
        for words, target in re.findall(
            r"\[([A-Z][^]]*)\]\(([\w./-]+\.md)\)", page.read_text("utf-8")
        )
        if not title_of(page.parent / target).startswith(words)
    ]
    assert wrong == []
