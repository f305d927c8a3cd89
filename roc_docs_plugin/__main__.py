"""The process of `roc-docs`, or of `python -m roc_docs_plugin`."""

from roc_docs_plugin import process


def run() -> None:
    process.tune()
    from roc_docs_plugin.cli import main

    main(prog_name="roc-docs")


if __name__ == "__main__":
    run()
