"""All that reproduces one block: its folder in the page's zip, and what the page says of it."""

from msgspec import Struct


class Kit(Struct, frozen=True):
    code: str  # the packages that computed, with their versions
    later_code: str  # those in the zip, if a stored result's method has changed since
    seed: int | None
    resamples: bool
    origins: list[str]
    private: bool
    is_imported: bool
    python: str
    r: str | None
    block: str
    software: dict[str, str]  # the versions of Python and of each library
    packages: list[str]  # those whose source the script imports
    datasets: list[str]
    files: dict[str, bytes]
    digest: str
