"""The part of a run that an exported script repeats."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

from chalkstep.engine.base.arithmetic import counted
from chalkstep.engine.contract.learning import Learning
from chalkstep.engine.contract.records import Job
from chalkstep.engine.contract.script import Script


@dataclass(frozen=True, eq=False)
class Stretch:
    """How things stood at the start of the run, or just after a live edit."""

    job: Job[Any]
    state: Any


@dataclass(frozen=True, eq=False)
class Run:
    """The experiment at the position to export."""

    algorithm: Learning[Any, Any]
    job: Job[Any]
    state: Any
    step_name: str
    part_name: str
    uncovered: bool  # whether the test rows may be shown
    find_stretches: Callable[[Collection[str]], list[Stretch]]

    @property
    def position(self) -> str:
        state = self.state
        if state.part:
            return f"after {self.part_name} {state.part:,} of {self.step_name} {state.step + 1:,}"
        if state.step:
            return f"after {self.step_name} {state.step:,}"
        return "at its start" if state.status == "running" else "at its end"

    @property
    def result(self) -> dict[str, Any]:
        return self.algorithm.result(self.state, self.job)

    def warn_if_unfinished(self, script: Script, why: str) -> None:
        """Say so, if the script does all the work while the run has shown only some."""
        if self.state.status == "running":
            script.warn(f"{why}, so this is compared with where Chalkstep's run will end.")

    def stretches(self, script: Script, *followed: str) -> list[Stretch]:
        """The stretches between live edits, as far back as the script can follow.

        It follows changes to the settings named. Any other edit is where it has to start. Name
        the rules for stopping too, since a script is simply told how many steps to take.
        """
        stretches = self.find_stretches(followed)
        start = stretches[0].state
        if start.step or start.part:
            script.warn(
                "The run was edited on the way, which a short script cannot repeat. So this one "
                "takes up Chalkstep's numbers as they stood just after that edit, "
                f"{counted(start.step, self.step_name)} in."
            )
        return stretches
