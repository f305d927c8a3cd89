"""The same pages under roc-docs, markdown-exec and Quarto, and with no computing at all."""

import shutil
import sys
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from benchmarks.timing import command, duration, heading, race, row, seconds

PROSE = "A marker is measured in people with and without the condition. " * 6

OURS = """```roc-run
id: b{number}
simulate: {{seed: {seed}, n: 240, prevalence: 0.3, auc: 0.77}}
```

The AUC is `roc:b{number}.auc:.3f`.
"""

MARKDOWN_EXEC = """```python exec="on" html="on"
import io
import matplotlib.pyplot as plt
import numpy as np
from confidenceinterval import roc_auc_score
from sklearn.metrics import roc_curve

y = np.repeat([0, 1], [168, 72])
score = np.random.default_rng({seed}).normal(y * 1.045)
auc, (low, high) = roc_auc_score(y, score)
print(f"<table><tr><td>{{auc:.3f}}</td><td>{{low:.3f}} to {{high:.3f}}</td></tr></table>")
figure, axes = plt.subplots(figsize=(5, 5))
axes.plot(*roc_curve(y, score)[:2], label=f"AUC {{auc:.3f}}")
axes.plot([0, 1], [0, 1], "--")
axes.set(xlabel="1 - specificity", ylabel="Sensitivity")
axes.legend()
figure.savefig(svg := io.StringIO(), format="svg")
plt.close(figure)
print(svg.getvalue())
```
"""

QUARTO = """```{{r}}
#| echo: false
#| message: false
set.seed({seed})
y <- rep(0:1, c(168, 72))
curve <- pROC::roc(y, rnorm(240, y * 1.045), ci = TRUE)
knitr::kable(t(as.numeric(curve$ci)))
plot(curve)
```
"""


@dataclass(frozen=True)
class Shape:
    pages: int = 25
    blocks: int = 4  # on each page
    prose: str = PROSE  # before each block
    has_search: bool = True


def write_pages(folder: Path, block: str, shape: Shape, seed: int, suffix: str = "md") -> None:
    """Each block has other data."""
    folder.mkdir(parents=True)
    for page in range(shape.pages):
        first = seed + shape.blocks * page
        blocks = [block.format(number=n, seed=first + n) for n in range(shape.blocks)]
        sections = (f"## Part {n}\n\n{shape.prose}\n\n{text}" for n, text in enumerate(blocks))
        name = f"page{page}" if page else "index"
        (folder / f"{name}.{suffix}").write_text(f"# Page {page}\n\n" + "\n".join(sections))


def write_site(folder: Path, plugin: str, block: str, shape: Shape, seed: int) -> Path:
    write_pages(folder / "docs", block, shape, seed)
    plugins = ", ".join(filter(None, ["search" if shape.has_search else "", plugin]))
    (folder / "mkdocs.yml").write_text(
        f"site_name: Benchmark\ntheme: material\nplugins: [{plugins}]\n"
        "markdown_extensions: [pymdownx.superfences]\n"
    )
    return folder


def build(site: Path) -> None:
    command(sys.executable, "-m", "mkdocs", "build", "--strict", folder=site)


def build_cold(site: Path) -> None:
    """The last build's folders are moved away, since deleting them is no part of a build."""
    away = Path(mkdtemp(prefix=".old-", dir=site))
    for folder in filter(Path.exists, (site / ".cache", site / "site")):
        folder.rename(away / folder.name)
    build(site)


def main(seed: int) -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        ours = write_site(folder / "ours", "roc-docs", OURS, Shape(), seed)
        peer = write_site(folder / "peer", "markdown-exec", MARKDOWN_EXEC, Shape(), seed)
        plain = write_site(folder / "plain", "", "", Shape(), seed)
        times = race(
            {
                "No computing": lambda: build(plain),
                "roc-docs, cold": lambda: build_cold(ours),
                "roc-docs, warm": lambda: build(ours),
                "markdown-exec": lambda: build(peer),
            },
            9,
        )
        assert all(
            (site / "site/page24/index.html").read_text().count("<svg") > 4 for site in (ours, peer)
        )
        if shutil.which("quarto"):
            write_pages(site := folder / "quarto", QUARTO, Shape(), seed, "qmd")
            settings = "project: {type: website}\nexecute: {freeze: auto}\n"
            settings += "format: {html: {fig-format: svg}}\n"
            (site / "_quarto.yml").write_text(settings)
            for state in ("cold", "frozen"):
                times[f"Quarto, {state}"] = seconds(
                    lambda: command("quarto", "render", folder=site)
                )
    heading(
        "A site of 100 blocks",
        ["Builder", "Time", "Over no computing", "Over roc-docs, cold"],
    )
    for builder, taken in times.items():
        ratios = (f"{taken / times[base]:.2f}×" for base in ("No computing", "roc-docs, cold"))
        row(builder, duration(taken), *ratios)
