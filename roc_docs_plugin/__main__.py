"""The process of `roc-docs`, or of `python -m roc_docs_plugin`."""

from roc_docs_plugin.compute.own_process import settle


def run() -> None:
    """Run the command line."""
    settle()
    from roc_docs_plugin.cli import main

    main(prog_name="roc-docs")


if __name__ == "__main__":
    run()
