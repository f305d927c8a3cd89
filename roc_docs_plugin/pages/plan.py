"""Hold a block's settled keys: the job that computes it, and where each key came from."""

from typing import NamedTuple

from roc_docs_plugin.compute.job import File, Job, Provenance
from roc_docs_plugin.pages.block import Block
from roc_docs_plugin.pages.inheritance import Given
from roc_docs_plugin.problems import Problem, ProblemError
from roc_docs_plugin.render.look import Spellings
from roc_engine.errors import Fault, InputError, KeyPath
from roc_engine.results.record import Value


class Found(NamedTuple):
    """A value of another block."""

    block: Block
    value: Value
    provenance: Provenance
    files: dict[str, File]  # those that it rests on


class Plan:
    job: Job

    def __init__(self, block: Block, given: dict[str, Given]) -> None:
        self.block, self.given = block, given
        self.show: list[str] = []
        self.lent: list[str] = []  # outputs that other blocks show
        self.references: dict[KeyPath, Found] = {}
        self.spellings: Spellings = []

    def error(self, error: InputError) -> ProblemError:
        """Place each of the engine's faults at the line of its key."""
        return ProblemError(map(self._problem, error.faults))

    def _problem(self, fault: Fault) -> Problem:
        given = self.given.get(str(fault.key[0])) if fault.key else None
        if given is None or given.by is self.block:
            return Problem(self.block.line_of(*fault.key), fault.message)
        inherited = f"`{fault.key[0]}` comes from {given.by.line_of(*fault.key)}."
        return Problem(self.block.line_of("from"), f"{fault.message} ({inherited})")
