"""A large locked site: deploying it, saving a page under `serve`, and moving its pages."""

from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from mkdocs.commands.build import build as build_here
from mkdocs.config import load_config

from benchmarks.builds import OURS, Shape, build, build_cold, write_site
from benchmarks.timing import cli, duration, heading, laps, race, row, seconds

PARAGRAPH = (
    "A *marker* is measured in people with and without the condition, as the [methods](index.md) "
    "describe. The **reference standard** was read blind to it, and `unclear` counts as missing. "
)
SHAPES = {
    "Articles": Shape(250, 4, f"{PARAGRAPH * 3}\n\n" * 8),
    "Short pages": Shape(250, 4),
    "Blocks alone": Shape(100, 10, "", has_search=False),
}


def start_serving(site: Path) -> None:
    load_config(str(site / "mkdocs.yml")).plugins.on_startup(command="serve", dirty=False)


def save_a_page(site: Path) -> None:
    """The build that a server runs after an edit, in a process that has built the site before."""
    with (site / "docs/index.md").open("a") as page:
        page.write("\nOne more sentence.\n")
    build_here(load_config(str(site / "mkdocs.yml")))


def over_no_computing(times: list[dict[str, float]]) -> str:
    """A machine's speed drifts over such long runs, so each is compared with its neighbour."""
    own = median(lap["ours"] for lap in times)
    return f"{duration(own)} ({median(lap['ours'] / lap['plain'] for lap in times):.2f}×)"


def large_site(name: str, seed: int, folder: Path) -> None:
    sites = {
        "ours": write_site(folder / "ours", "roc-docs", OURS, SHAPES[name], seed),
        "plain": write_site(folder / "plain", "", "", SHAPES[name], seed),
    }
    cli("lock", folder=sites["ours"])
    cold = seconds(partial(build_cold, sites["ours"]))
    warm = laps({key: partial(build, site) for key, site in sites.items()}, 7)
    size = sum(file.stat().st_size for file in sites["ours"].glob("site/**/*") if file.is_file())
    with ExitStack() as stack:
        savings = {}
        for key, site in sites.items():
            server = stack.enter_context(ProcessPoolExecutor(1, None, start_serving, (site,)))
            savings[key] = lambda server=server, site=site: server.submit(
                save_a_page, site
            ).result()
        race(savings, 1)
        rebuilt = laps(savings, 7)
    plain = median(lap["plain"] for lap in warm)
    times = duration(plain), duration(cold), *map(over_no_computing, (warm, rebuilt))
    row(name, *times, f"{size / 1e6:.0f} MB")


def moved_pages(pages: int, seed: int, folder: Path) -> None:
    site = write_site(folder, "roc-docs", OURS, Shape(pages, 1), seed)
    cli("lock", folder=site)
    check = {"": partial(cli, "check", folder=site)}
    before = race(check, 3)[""]
    (site / "docs/moved").mkdir()
    for page in list(site.glob("docs/*.md")):
        page.rename(site / "docs/moved" / page.name)
    # It fails, as the lock is out of date.
    after = race({"": partial(cli, "check", folder=site, status=1)}, 3)[""]
    row(f"{pages:,}", duration(before), duration(after))


def main(seed: int) -> None:
    columns = ["Pages", "No computing", "Cold", "Warm", "Rebuild after an edit", "Size"]
    heading("A site of 1,000 blocks", columns)
    for name in SHAPES:
        with TemporaryDirectory() as folder:
            large_site(name, seed, Path(folder))
    heading("Checking a site", ["Pages", "`check`", "`check`, once every page has moved"])
    for pages in (30, 300):
        with TemporaryDirectory() as folder:
            moved_pages(pages, seed, Path(folder))
