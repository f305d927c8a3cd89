"""What is wrong, and where."""

from collections.abc import Iterable
from typing import NamedTuple


class Place(NamedTuple):
    file: str  # from the project's folder, with forward slashes
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class Problem(NamedTuple):
    place: Place
    message: str
    is_failed_check: bool = False  # the input is fine, but something that should hold does not

    def __str__(self) -> str:
        return f"{self.place}: {self.message}"


class ProblemError(Exception):
    """Problems in the order of their files and lines, each once."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = sorted(dict.fromkeys(problems), key=lambda problem: problem.place)
        super().__init__("\n".join(map(str, self.problems)))

    @classmethod
    def at(cls, place: Place, message: str) -> "ProblemError":
        return cls([Problem(place, message)])


class Collected(list[Problem]):
    """A list of problems.

    `with collected:` notes a `ProblemError` and goes on, so that one run reports them all.
    """

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> bool:
        if isinstance(error, ProblemError):
            self.extend(error.problems)
        return isinstance(error, ProblemError)

    def raise_any(self) -> None:
        if self:
            raise ProblemError(self)
