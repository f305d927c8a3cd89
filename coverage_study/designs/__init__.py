"""The designs to simulate. Each file gives the figures of the same name."""
