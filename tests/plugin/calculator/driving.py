"""Use the calculator in a browser, and read what it says."""

from playwright.sync_api import expect

LOADING = 120_000  # ms; a busy machine starts Python slowly


def paste(page, text, name="text"):
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.focus(f"[name={name}]")
    page.keyboard.press("Control+V")


def finish(page):
    """What the calculator says once it is no longer busy."""
    expect(page.locator("[name=cancel]")).to_be_hidden(timeout=LOADING)
    return " ".join(
        page.locator("roc-calculator form :is([role=status], [role=alert])").all_inner_texts()
    )


def compute(page):
    page.click("[name=compute]")
    return finish(page)


def result(page):
    return page.inner_html("[data-part=result]")


def auc(page):
    assert "Your results" in result(page)
    return page.locator(".roc-table td").first.inner_text()
