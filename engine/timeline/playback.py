"""Playing a timeline against the clock, a frame's worth of work at a time."""

import math
from collections.abc import Sequence
from typing import Protocol

from chalkstep.engine.contract.algorithm import AnyAlgorithm
from chalkstep.engine.timeline.checkpoints import Stop
from chalkstep.engine.timeline.events import Segment
from chalkstep.engine.timeline.pace import PACES

FRAME_SECONDS = 0.016
FRAME_WORK_SECONDS, MOST_WORK_SECONDS = 0.002, 0.014  # the least and most training per frame
LEAST_SHARE = 0.15  # of a frame for training, however late the pictures make it
LONGEST_GAP_SECONDS = 0.1  # time lost in a stall is not made up for


class Playable(Protocol):
    """A timeline, or several that move as one."""

    @property
    def algorithm(self) -> AnyAlgorithm: ...
    @property
    def stop(self) -> Stop: ...
    @property
    def segments(self) -> Sequence[Segment]: ...
    @property
    def ended(self) -> bool: ...
    @property
    def furthest(self) -> float: ...
    def rewind(self) -> None: ...
    def forward(self, parts: float, step: float = ..., seconds: float = ...) -> None: ...
    def next_phase(self) -> None: ...
    def previous_phase(self) -> None: ...
    def next_step(self) -> float: ...
    def previous_step(self) -> None: ...


class Playback:
    """Either playing at a pace, hurrying to a step, or still."""

    def __init__(self, pace: int) -> None:
        self.pace = pace
        self.playing = False
        self._goal: float | None = None
        self._owed = 0.0
        self._work = FRAME_WORK_SECONDS
        self._ran_out = False

    @property
    def moving(self) -> bool:
        return self.playing or self._goal is not None

    @property
    def racing(self) -> bool:
        """Whether every frame shows another model."""
        return self._goal is not None or (self.playing and PACES[self.pace].racing)

    @property
    def pressed(self) -> bool:
        """Whether the pictures leave training little of each frame."""
        return self._work < MOST_WORK_SECONDS / 2

    def pause(self) -> None:
        self.playing, self._goal, self._ran_out = False, None, False

    def toggle(self, timeline: Playable) -> None:
        """Pause, or play; a run that has ended plays again from its start."""
        if self.moving:
            self.pause()
            return
        if timeline.ended:
            timeline.rewind()
        self.playing, self._owed = True, 1.0

    def resume_if_ran_out(self) -> None:
        """Play on after an edit, if play stopped only because there was nothing left to learn."""
        if self._ran_out:
            self.playing, self._ran_out, self._owed = True, False, 0.0

    def hurry(self, step: float) -> None:
        """Run flat out to a step, or to the end if that comes first."""
        self.pause()
        self._goal = step

    def step(self, timeline: Playable) -> None:
        self.hurry(timeline.next_step() if self._goal is None else self._goal + 1)

    def finish(self, timeline: Playable) -> None:
        """Hurry to the end, or as far as the algorithm's horizon if it has no end."""
        algorithm = timeline.algorithm
        ahead = math.inf if algorithm.constructive else algorithm.horizon
        self.hurry(int(timeline.furthest) + ahead)

    def advance(self, timeline: Playable, seconds: float) -> None:
        """Do the work that is due `seconds` after the last call."""
        seconds, pace = min(seconds, LONGEST_GAP_SECONDS), PACES[self.pace]
        # Training gets as much of each frame as it can without making frames late.
        # Early frames count as late ones do, as some have more to draw than others.
        spare = 1.02 * FRAME_SECONDS - min(max(seconds, FRAME_SECONDS / 2), 1.5 * FRAME_SECONDS)
        work = max(self._work + spare / 2, LEAST_SHARE * seconds, FRAME_WORK_SECONDS)
        self._work = min(work, MOST_WORK_SECONDS)
        if self._goal is not None:
            # If drawing alone makes frames late, hurrying takes half the time, not what is left.
            late = seconds > 2 * FRAME_SECONDS
            timeline.forward(math.inf, self._goal, seconds / 2 if late else self._work)
            if timeline.ended or timeline.stop.state.step >= self._goal:
                self._goal = None
        elif self.playing:
            rate = pace.phases or pace.parts_per_second(
                timeline.segments[timeline.stop.segment].parts
            )
            if math.isinf(rate):
                due = rate
            else:
                due, self._owed = divmod(self._owed + rate * seconds, 1)
            if due and pace.phases:
                timeline.next_phase()
            elif due:
                timeline.forward(due, seconds=self._work)
            if timeline.ended:
                timeline.forward(0)  # to the step that early stopping keeps
                self.playing, self._ran_out = False, timeline.stop.state.status == "converged"
