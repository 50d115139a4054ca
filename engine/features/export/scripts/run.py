"""The stretch of a run that a script repeats, and the loop that walks through it."""

from copy import copy
from dataclasses import dataclass
from typing import Any

from chalkstep.engine.base.arithmetic import counted
from chalkstep.engine.contract.algorithm import AnyAlgorithm
from chalkstep.engine.contract.records import Job
from chalkstep.engine.features.export.scripts.script import Script, filled, literal
from chalkstep.engine.session.session import Session
from chalkstep.engine.timeline.checkpoints import Stop
from chalkstep.engine.timeline.timeline import Timeline

STOPPING_RULES = ("tolerance", "patience")  # a script is simply told how many steps to take


@dataclass(frozen=True, eq=False)
class Run:
    """The experiment at the position to export."""

    algorithm: AnyAlgorithm
    job: Job[Any]
    state: Any
    timeline: Timeline  # a copy, whose position is ours to move
    segment: int
    uncovered: bool  # whether the test rows may be shown

    @property
    def step_name(self) -> str:
        return self.algorithm.step_name_for(self.job.settings)

    @property
    def position(self) -> str:
        state = self.state
        if state.part:
            part = f"{self.algorithm.part_name} {state.part:,}"
            return f"after {part} of {self.step_name} {state.step + 1:,}"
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

    def stretches(self, script: Script, *followed: str) -> list[Stop]:
        """Where each stretch between live edits begins, as far back as the script can follow.

        It follows changes to the settings named. Any other edit is where it has to start.
        """
        timeline, first = self.timeline, 0
        before = timeline.first.job.settings
        for number, event in enumerate(timeline.events[: self.segment], 1):
            changed = set(before.differences(event.settings)) - {*followed, *STOPPING_RULES}
            effects = {before.declared()[key].effect for key in changed} - {"view"}
            if event.patch or event.edits or effects:
                first = number
            before = event.settings
        stops = []
        for segment in range(first, self.segment + 1):
            timeline.go(segment, timeline.segments[segment].tick)
            stops.append(timeline.stop)
        if stops[0].tick:
            script.warn(
                "The run was edited on the way, which a short script cannot repeat. So this one "
                "takes up Chalkstep's numbers as they stood just after that edit, "
                f"{counted(stops[0].state.step, self.step_name)} in."
            )
        return stops


def run_of(session: Session) -> Run:
    """A run that is only being revealed, and has shown nothing yet, is taken at its end."""
    moment, algorithm = session.moment(), session.algorithm
    assert session.timeline is not None
    timeline, state = copy(session.timeline), moment.state
    segment = timeline.stop.segment
    if algorithm.constructive and not state.step:
        timeline.go(*timeline.frontier)
        state = timeline.stop.state
    uncovered = session.cover.look(moment.job.dataset) is not None
    return Run(algorithm, moment.job, state, timeline, segment, uncovered)


@dataclass(frozen=True)
class Loop:
    """A training loop. Places are (step, part), and the first rate is where the loop begins."""

    rates: dict[tuple[int, int], float]
    end: tuple[int, int]
    set_rate: str = "rate"  # what to assign a new rate to
    step: str = "epoch"
    part: str = "batch"

    @classmethod
    def over(
        cls, run: Run, stops: list[Stop], rates: list[float], set_rate: str = "rate"
    ) -> "Loop":
        places = {(s.state.step, s.state.part): rate for s, rate in zip(stops, rates, strict=True)}
        before = [None, *places.values()]
        changes = {
            at: new for (at, new), old in zip(places.items(), before, strict=False) if new != old
        }
        step, part = run.step_name, run.algorithm.part_name
        return cls(changes, (run.state.step, run.state.part), set_rate, step, part)

    @property
    def first_rate(self) -> float:
        return next(iter(self.rates.values()))

    def source(
        self, body: str, each: str = "", among: str = "", *, counted: bool = False, last: str = ""
    ) -> str:
        """`body` once a step, or once for `each` of `among` in every step.

        They are `counted` if the body needs that. `last` is source for the last step.
        """
        begin, *later = self.rates
        midway = any(place[1] for place in (*self.rates, self.end))
        here = f"({self.step}, {self.part})" if midway else self.step
        if later:
            body = f"if {here} in new_rates:\n    {self.set_rate} = new_rates[{here}]\n{body}"
        if begin[1] or self.end[1]:
            test = f"not {begin} <= {here} < {self.end}" if begin[1] else f"{here} >= {self.end}"
            body = f"if {test}:  # Chalkstep's run is part-way through\n    continue\n{body}"
        if among:
            header = (
                f"{self.part}, {each} in enumerate({among})"
                if midway or counted
                else f"{each} in {among}"
            )
            body = filled("for $header:\n    $body", header=header, body=body)
        steps = ([str(begin[0])] if begin[0] else []) + [
            last or str(self.end[0] + bool(self.end[1]))
        ]
        new_rates = {at if midway else at[0]: self.rates[at] for at in later}
        return filled(
            """
            $schedule
            for $step in range($steps):
                $body
            """,
            schedule=(
                f"new_rates = {literal(new_rates)}  # as changed on the way" if later else ""
            ),
            step=self.step,
            steps=", ".join(steps),
            body=body,
        )
